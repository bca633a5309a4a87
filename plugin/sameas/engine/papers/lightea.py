"""LightEA (Mao et al., EMNLP 2022) without seeds: three-view label propagation, repeated."""

import numpy as np

from sameas.engine.arrays import Floats, sparse, unit_rows
from sameas.engine.papers.features import Both
from sameas.engine.papers.levels import Level
from sameas.engine.papers.seu import DEPTH
from sameas.engine.papers.similarity import Similarity, from_views, mutual_best, transport
from sameas_loaders.tensors import Tensors

ROUNDS = 2
LABEL_WIDTH = 256
LABEL_WEIGHT = 0.25


def lightea(level: Level, tensors: Both[Tensors]) -> Similarity:
    """Names are the first labels. Then each mutual best pair gets a random label of its own."""
    names = [(1.0, level.features), *((1.0, view) for view in _both(tensors, level.features))]
    by_name = similarity = from_views(names, level.device)
    random = np.random.default_rng(0)
    for _ in range(ROUNDS):
        linked = mutual_best(transport(similarity.scored)).pairs
        left, right = (np.zeros((size, LABEL_WIDTH), np.float32) for size in linked.shape)
        # Random vectors this long are nearly orthogonal, so they stand in for one-hot labels.
        labels = unit_rows(random.standard_normal((len(linked), LABEL_WIDTH)))
        left[linked.rows] = right[linked.columns] = labels
        views = ((1.0, view) for view in _both(tensors, (left, right)))
        similarity = by_name.mixed(from_views(views, level.device), LABEL_WEIGHT)
    return similarity


def _both(tensors: Both[Tensors], labels: Both[Floats]) -> list[Both[Floats]]:
    return list(zip(*map(propagate, tensors, labels), strict=True))


def propagate(tensors: Tensors, labels: Floats) -> list[Floats]:
    """The entities' labels after each hop.

    A hop uses three views of the triples: entity to entity, entity to relation, and relation to
    entity. A relation and its reverse are two relations.
    """
    size, kinds = len(labels), 2 * len(tensors.graph.relations)
    heads, relations, tails = np.concatenate([tensors.triples, tensors.triples[:, ::-1]]).T
    relations = 2 * relations + (np.arange(len(relations)) >= len(tensors.triples))
    neighbours = sparse(heads, tails, 1, (size, size))
    has, reaches = (
        sparse(heads, relations, 1, (size, kinds)),
        sparse(relations, tails, 1, (kinds, size)),
    )
    hops, entities = [], labels
    of_relations = np.zeros((kinds, labels.shape[1]), np.float32)
    for _ in range(DEPTH):
        spread = neighbours @ entities + has @ of_relations
        entities, of_relations = unit_rows(spread), unit_rows(reaches @ entities)
        hops.append(entities)
    return hops
