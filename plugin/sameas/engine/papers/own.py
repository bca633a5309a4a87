"""A user's own scores or embeddings, as the base that a paper's method improves."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sameas.engine.arrays import Floats, Ints, unit_rows
from sameas.engine.pairs import Pairs
from sameas.engine.papers.similarity import Similarity, from_views
from sameas.engine.problem import Problem
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph


@dataclass(frozen=True, eq=False)
class BaseScores:
    """Another method's scores by (source key, target key), on any scale."""

    scores: Mapping[tuple[str, str], float]
    minimise: bool = False
    """Whether they are distances rather than similarities."""

    def similarity(self, problem: Problem) -> Similarity:
        """Scaled to run from 0 to 1. A pair that is not listed counts as the worst that is."""
        if not isinstance(self.scores, Mapping) or not all(map(_is_pair, self.scores)):
            raise SameasError("Base scores must be a mapping by (source key, target key).")
        rows = _positions((source for source, _ in self.scores), problem.source, "source")
        columns = _positions((target for _, target in self.scores), problem.target, "target")
        values = _numbers(list(self.scores.values()), 1, "Each base score must be a finite number.")
        values = (-values if self.minimise else values)[np.lexsort((columns, rows))]
        values = (values - values.min()) / (np.ptp(values) or 1)
        listed = Pairs.of(rows, columns, problem.shape)
        return Similarity(listed, lambda pairs: listed.carry(values, pairs))


@dataclass(frozen=True, eq=False)
class BaseEmbeddings:
    """Another method's vectors by key, in one space for both graphs, to compare by cosine."""

    source: Mapping[str, ArrayLike]
    target: Mapping[str, ArrayLike]

    def similarity(self, problem: Problem) -> Similarity:
        """An entity without a vector is similar to nothing."""
        if not isinstance(self.source, Mapping) or not isinstance(self.target, Mapping):
            raise SameasError("Base embeddings must be two mappings of vectors by key.")
        rows = _positions(self.source, problem.source, "source")
        columns = _positions(self.target, problem.target, "target")
        rule = "Base embeddings must be vectors of finite numbers, all of one length."
        vectors = unit_rows(_numbers([*self.source.values(), *self.target.values()], 2, rule))
        left, right = (np.zeros((size, vectors.shape[1]), np.float32) for size in problem.shape)
        left[rows], right[columns] = np.split(vectors, [len(rows)])
        return from_views([(1, (left, right))], problem.device)


def _is_pair(key: object) -> bool:
    return isinstance(key, tuple) and len(key) == 2


def _positions(keys: Iterable[str], graph: Graph, side: str) -> Ints:
    try:
        positions = np.array([graph.positions[key] for key in keys], np.int64)
    except KeyError as error:
        raise SameasError(f"The base names {error}, which is no key of the {side} graph.") from None
    if not len(positions):
        raise SameasError(f"The base has nothing for the {side} graph.")
    return positions


def _numbers(values: object, dimensions: int, rule: str) -> Floats:
    try:
        numbers = np.array(values, np.float64)
    except (TypeError, ValueError):
        raise SameasError(rule) from None
    if numbers.ndim != dimensions or not numbers.size or not np.isfinite(numbers).all():
        raise SameasError(rule)
    return numbers
