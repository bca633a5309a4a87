"""What a base method gives: a similarity for any pair, and the pairs where it is highest."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch

from sameas.engine.arrays import Floats, group_ranks
from sameas.engine.candidates import nearest
from sameas.engine.pairs import Pairs
from sameas.engine.papers.features import Both
from sameas.engine.ranking import Scored
from sameas.engine.sinkhorn import sinkhorn

CANDIDATES = 25
SKETCH_WIDTH = 768
TEMPERATURE = 0.02


@dataclass(frozen=True, eq=False)
class Similarity:
    """Values are on the scale of a cosine, which the temperature is chosen for."""

    pairs: Pairs
    of: Callable[[Pairs], Floats]

    @cached_property
    def scored(self) -> Scored:
        return Scored(self.pairs, self.of(self.pairs))

    def mixed(self, other: "Similarity", share: float) -> "Similarity":
        return Similarity(
            self.pairs | other.pairs,
            lambda pairs: (1 - share) * self.of(pairs) + share * other.of(pairs),
        )


def from_views(views: Iterable[tuple[float, Both[Floats]]], device: torch.device) -> Similarity:
    """The weighted mean of each view's dot products.

    Candidates are searched in a sketch of all views, and then scored in the views themselves.
    """
    weights, kept, sketches = [], [], list[Floats]()
    for seed, (weight, sides) in enumerate(views):
        weights.append(weight)
        kept.append((sides[0].astype(np.float16), sides[1].astype(np.float16)))
        parts = [_sketch(side, seed) * weight**0.5 for side in sides]
        sketches = [a + b for a, b in zip(sketches, parts, strict=True)] if sketches else parts

    def similarity(pairs: Pairs) -> Floats:
        mean: Floats = np.average([pairs.dots(*view) for view in kept], 0, weights)
        return mean.astype(np.float32)

    left, right = (sketch[:, : max(view[0].shape[1] for view in kept)] for sketch in sketches)
    return Similarity(nearest(left, right, CANDIDATES, device), similarity)


def _sketch(vectors: Floats, seed: int) -> Floats:
    """Columns added up with random signs, which keeps dot products in expectation."""
    signs = np.random.default_rng(seed).choice(np.array([-1, 1], np.float32), vectors.shape[1])
    sketch = np.zeros((len(vectors), SKETCH_WIDTH), np.float32)
    for start in range(0, vectors.shape[1], SKETCH_WIDTH):
        block = slice(start, start + SKETCH_WIDTH)
        sketch[:, : len(signs[block])] += vectors[:, block] * signs[block]
    return sketch


def transport(scores: Scored) -> Scored:
    """ERAlign's Eq. 6, 7, 10 and 11: Sinkhorn(scores / τ)."""
    return Scored(scores.pairs, sinkhorn(scores.pairs, scores.values / TEMPERATURE))


def mutual_best(scores: Scored, k: int = 1) -> Scored:
    """The pairs among the best `k` of both their row and their column."""
    pairs, values = scores
    kept = (group_ranks(pairs.rows, values) < k) & (group_ranks(pairs.columns, values) < k)
    return Scored(pairs[kept], values[kept])
