"""Sinkhorn's scaling on the candidate list: scores in, shares of a one-to-one matching out."""

import numpy as np
import torch

from sameas.engine.arrays import Floats, group_max, group_sum
from sameas.engine.pairs import Pairs

MOMENTUM = 0.8


def sinkhorn(pairs: Pairs, logits: Floats, rounds: int = 10) -> Floats:
    """ERAlign's Eq. 3: exp(logits), divided in turn by its row sums and its column sums."""
    best = group_max(pairs.rows, logits, pairs.shape[0])[pairs.rows]
    mass = np.exp((logits - best).astype(np.float64))
    for _ in range(rounds):
        for end, size in zip(pairs.ends, pairs.shape, strict=True):
            mass /= np.maximum(group_sum(end, mass, size), 1e-300)[end]
    return mass


def partial_sinkhorn(
    pairs: Pairs, log_odds: Floats, exclusive: tuple[bool, bool] = (True, True), rounds: int = 40
) -> Floats:
    """The probability of each pair, when any entity may also have no partner.

    Solves p_ij = exp(2 log_odds_ij) u_i v_j, where u_i = 1 - Σ_j p_ij and v_j = 1 - Σ_i p_ij are
    the chances of having none. The factor 2 makes up for both ends paying for one pair: a likely
    pair without rivals keeps its odds, and two rivals share in the ratio of theirs. On a side
    that is not exclusive, pairs do not compete.
    """
    ends = [
        end if one else np.arange(len(pairs))
        for end, one in zip(pairs.ends, exclusive, strict=True)
    ]
    sizes = [size if one else len(pairs) for size, one in zip(pairs.shape, exclusive, strict=True)]
    values = np.exp(2 * np.clip(log_odds, -40, 40).astype(np.float64))
    weights = Pairs(ends[0] * sizes[1] + ends[1], (sizes[0], sizes[1])).matrix(values)
    transposed, free, step = weights.T, np.zeros(sum(sizes)), np.zeros(sum(sizes))
    for _ in range(rounds):
        # Half steps on both sides at once, with momentum, converge in tens of rounds where
        # Sinkhorn's own take thousands. `free` holds the logarithms of u and v.
        u, v = np.split(torch.from_numpy(free).exp().numpy(), sizes[:1])
        totals = torch.from_numpy(np.concatenate([weights @ v, transposed @ u]))
        aim = -totals.add_(1).log_().numpy()  # Several times faster than NumPy's.
        step = (aim - free) / 2 + MOMENTUM * step
        free += step
    u, v = np.split(np.exp(free), sizes[:1])
    mass = values * u[ends[0]] * v[ends[1]]
    sums = [
        (group_sum(end, mass, len(alone)) + alone)[end]
        for end, alone in zip(ends, (u, v), strict=True)
    ]
    probability: Floats = mass / np.maximum(*sums)
    return probability
