"""UDCEA's four views and their weighted sum (its Eq. 2 to 5)."""

from collections.abc import Iterator, Mapping

import numpy as np

from sameas.engine.arrays import Floats, sparse, unit_rows
from sameas.engine.papers.features import Both, semantic
from sameas.engine.papers.levels import Features, Level, entity_level
from sameas.engine.papers.similarity import Similarity, from_views
from sameas.engine.problem import Problem
from sameas_loaders.names import term_name
from sameas_loaders.tensors import Tensors

WEIGHTS = {"names": 1.0, "structure": 0.75, "values": 0.75, "attributes": 0.15}
VALUE_LETTERS = 100


def udcea(
    problem: Problem,
    tensors: Both[Tensors],
    weights: Mapping[str, float] = WEIGHTS,
    features: Features = semantic,
) -> Similarity:
    """The matrix S. The paper goes on with S + Sᵀ, which is left out: it reads the row order."""
    views = _views(problem, entity_level(problem, tensors, features), features)
    weighted = ((weights[name], view) for name, view in views if name in weights)
    return from_views(weighted, problem.device)


def _views(
    problem: Problem, level: Level, features: Features
) -> Iterator[tuple[str, Both[Floats]]]:
    yield "names", level.features
    yield "structure", level.spread(level.features)
    attributes = [[entity.attributes for entity in graph.entities] for graph in problem.graphs]
    if not all(map(any, attributes)):
        return
    values = [[[a.value[:VALUE_LETTERS] for a in own] for own in side] for side in attributes]
    yield "values", _mean_vectors(values, problem, features)
    names = {key: term_name(key) for key in {a.property for s in attributes for o in s for a in o}}
    properties = [[[names[a.property] for a in own] for own in side] for side in attributes]
    yield "attributes", _mean_vectors(properties, problem, features)


def _mean_vectors(
    texts: list[list[list[str]]], problem: Problem, features: Features
) -> Both[Floats]:
    """For each side and entity, the direction of the mean vector of its texts."""
    distinct = [sorted({text for own in side for text in own}) for side in texts]
    tables = features((distinct[0], distinct[1]), problem.encode)
    means = []
    for side, known, table in zip(texts, distinct, tables, strict=True):
        column = {text: i for i, text in enumerate(known)}
        rows = np.repeat(np.arange(len(side)), [len(own) for own in side])
        columns = np.array([column[text] for own in side for text in own])
        means.append(unit_rows(sparse(rows, columns, 1, (len(side), len(known))) @ table))
    return means[0], means[1]
