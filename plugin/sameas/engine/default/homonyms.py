"""Entities of one graph with one name, such as two Frankfurts, are ranked by their facts."""

import numpy as np

from sameas.engine.arrays import Floats, group_ranks
from sameas.engine.default.features import Features
from sameas.engine.default.safeguards import FACTS
from sameas.engine.ordering import hashes
from sameas.engine.pairs import Pairs
from sameas_loaders.graph import Graph

STEEPNESS = 5
"""The least log-odds that a homonym loses for each unit of shared information that it is behind."""


class Homonyms:
    """The scorer is not monotone, and where it is sure of two pairs it may prefer the worse."""

    def __init__(self, graphs: tuple[Graph, Graph], exclusive: tuple[bool, bool]) -> None:
        self._exclusive, self._groups = exclusive, []
        for graph in graphs:
            names = [item.name.casefold() for item in graph.entities]
            _, groups, sizes = np.unique(hashes(names), return_inverse=True, return_counts=True)
            named = np.fromiter(map(bool, names), bool, len(names))
            self._groups.append(np.where(named & (sizes[groups] > 1), groups, -1))

    def restrain(self, pairs: Pairs, log_odds: Floats, features: Features) -> Floats:
        """Put a candidate below a homonym that shares more facts and lacks no more."""
        if not (kinds := [kind for kind in FACTS if f"{kind}.shared" in features]):
            return log_odds
        shared, lacking = (
            np.sum([features[f"{kind}.{name}"] for kind in kinds], axis=0)
            for name in ("shared_information", "lacking_min")
        )
        result = log_odds.copy()
        for side in np.flatnonzero(self._exclusive).tolist():
            groups = self._groups[1 - side][pairs.ends[1 - side]]
            chosen = np.flatnonzero(groups >= 0)
            codes = pairs.ends[side][chosen] * pairs.shape[1 - side] + groups[chosen]
            contests = np.unique(codes, return_inverse=True)[1]
            first = group_ranks(contests, shared[chosen]) == 0
            best = chosen[first][np.argsort(contests[first])][contests]
            gap = shared[best] - shared[chosen]
            behind = (gap > 1e-3) & (lacking[chosen] >= lacking[best])
            limit = np.where(behind, log_odds[best] - STEEPNESS * gap, np.inf)
            result[chosen] = np.minimum(result[chosen], limit)
        return result
