"""Three outcomes for a pair: linked, review or unlinked."""

import numpy as np

from sameas.engine.arrays import Bools, Floats, group_max, group_sum
from sameas.engine.pairs import Pairs

WORTH_A_LOOK = 0.2
TIE = 0.9
"""Candidates with at least this share of the best one's confidence tie with it."""


def doubtful(
    pairs: Pairs, confidence: Floats, linked: Bools, exclusive: tuple[bool, bool]
) -> Bools:
    """Pairs worth a person's look, alone or as one of a tie, whose ends are still free."""
    free, weight = ~linked, confidence
    for end, size, one_partner in zip(pairs.ends, pairs.shape, exclusive, strict=True):
        if one_partner:
            free = free & (group_sum(end, linked, size)[end] == 0)
        tied = confidence >= TIE * group_max(end, confidence, size)[end]
        weight = np.maximum(weight, tied * group_sum(end, confidence * tied, size)[end])
    return free & (weight >= WORTH_A_LOOK)
