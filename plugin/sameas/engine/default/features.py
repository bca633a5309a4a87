"""Named numbers that describe each candidate pair to the scorer. Zero means no evidence."""

from collections.abc import Callable

import numpy as np

from sameas.engine.arrays import Floats, best_rival, group_max
from sameas.engine.pairs import Pairs
from sameas.engine.workers import in_threads

Features = dict[str, Floats]
CHUNK = 20_000
ROUNDING = 1e-4


def unordered(name: str, left: Floats, right: Floats) -> Features:
    """A figure of each end, in a form that is the same whichever graph is the source."""
    return {f"{name}_min": np.minimum(left, right), f"{name}_max": np.maximum(left, right)}


def leads(name: str, pairs: Pairs, values: Floats, exclusive: tuple[bool, bool]) -> Features:
    """How far each pair is ahead of the best other candidate of each of its ends."""
    margins = []
    for end, size, one_partner in zip(pairs.ends, pairs.shape, exclusive, strict=True):
        rival = best_rival(end, values, size)
        if not one_partner:  # An equal is then a fellow duplicate, not a rival.
            below = values < group_max(end, values, size)[end] - ROUNDING
            rival = np.where(below, rival, group_max(end[below], values[below], size, 0)[end])
        margins.append(values - rival)
    return unordered(f"{name}_lead", *margins)


def in_chunks(compute: Callable[[Pairs], Features], pairs: Pairs) -> Features:
    """As float32, in threads, and in parts so that what `compute` needs on the way stays small."""
    found: Features = {}
    parts = [slice(start, start + CHUNK) for start in range(0, max(1, len(pairs)), CHUNK)]
    results = in_threads(lambda part: compute(Pairs(pairs.codes[part], pairs.shape)), parts)
    for part, features in zip(parts, results, strict=True):
        for name, values in features.items():
            if name not in found:
                found[name] = np.empty(len(pairs), np.float32)
            found[name][part] = values
    return found


class Remembered:
    """Computes features only for the pairs that the previous call did not have."""

    def __init__(self, compute: Callable[[Pairs], Features]) -> None:
        self._compute = compute
        self._pairs: Pairs | None = None
        self._features: Features = {}

    def __call__(self, pairs: Pairs) -> Features:
        known = self._pairs or Pairs.none(pairs.shape)
        places = known.find(pairs)
        new = places < 0
        places[new] = len(known) + np.arange(np.count_nonzero(new))
        for name, values in self._compute(pairs[new]).items():
            values = values.astype(np.float32, copy=False)
            self._features[name] = np.append(self._features.get(name, values[:0]), values)[places]
        self._pairs = pairs
        return dict(self._features)
