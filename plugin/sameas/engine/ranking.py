"""What a method hands to the decision: ranked candidates, and how far they were checked."""

from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from sameas.engine.arrays import Floats, Ints, group_sum
from sameas.engine.pairs import Pairs


class Scored(NamedTuple):
    pairs: Pairs
    values: Floats


class Outcome(IntEnum):
    NOT_NEEDED = 0
    CONFIRMED = 1
    CORRECTED = 2
    UNRESOLVED = 3


class Verification(NamedTuple):
    """One entry for each source entity."""

    outcome: Ints
    score: Floats
    """The verifier's score of the final pick, or NaN."""
    replaced: Ints
    """The target that a correction replaced, or -1."""

    @classmethod
    def skipped(cls, size: int) -> "Verification":
        return cls(np.full(size, Outcome.NOT_NEEDED), np.full(size, np.nan), np.full(size, -1))


@dataclass(frozen=True)
class Ranking:
    entities: Scored
    """Only the order within each source's row matters."""
    relations: Scored
    consistency: Floats
    verification: Verification


def consistency(first: Scored, refined: Scored) -> Floats:
    """ERAlign's Cons(i): the cosine between row i of the first scores and of the refined ones."""
    size = first.pairs.shape[0]
    products = first.pairs.carry(first.values, refined.pairs) * refined.values
    lengths = [
        np.sqrt(group_sum(pairs.rows, values**2, size)) for pairs, values in (first, refined)
    ]
    cosine = group_sum(refined.pairs.rows, products, size) / np.maximum(
        lengths[0] * lengths[1], 1e-300
    )
    clipped: Floats = np.clip(cosine, 0, 1)
    return clipped
