"""Evidence from what names mean, for the entities that cheaper evidence leaves open."""

import numpy as np
import torch
from torch.nn.functional import normalize

from sameas.engine.arrays import Floats, Ints, group_sum
from sameas.engine.candidates import Sides, nearest
from sameas.engine.default.features import Features, unordered
from sameas.engine.default.names import Names
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem

CANDIDATES = 15
CHUNK = 4096
# The mean of a few names says more about them than about their language, so it is shrunk.
MEAN_PRIOR = 30


class Meaning:
    def __init__(self, problem: Problem, names: Names, among: Sides, asking: Sides) -> None:
        self._names = names
        self._encoded = np.zeros(len(names.counts), bool)
        self._encoded[np.concatenate([among[0], among[1] + names.sources])] = True
        self._encoded &= names.counts > 0
        chosen = np.flatnonzero(self._encoded[names.owners])
        with problem.timed("encode"):
            vectors = problem.encode([names.texts[i] for i in chosen.tolist()])
        sources = int(np.searchsorted(names.owners[chosen], names.sources))
        self._by_name = np.concatenate([_centred(side) for side in np.split(vectors, [sources])])
        # Only what was encoded has a row, since that is a small part of large graphs.
        self._name_rows = np.cumsum(self._encoded[names.owners]) - 1
        self._entity_rows = np.cumsum(self._encoded) - 1
        self._by_entity = _pooled(self._by_name, self._entity_rows[names.owners[chosen]])
        encoded = [np.flatnonzero(side) for side in np.split(self._encoded, [names.sources])]
        tables = self._by_entity[: len(encoded[0])], self._by_entity[len(encoded[0]) :]
        left, right = (
            np.flatnonzero(np.isin(side, askers))
            for side, askers in zip(encoded, asking, strict=True)
        )
        found = nearest(*tables, CANDIDATES, problem.device, asking=(left, right))
        self.candidates = Pairs.of(encoded[0][found.rows], encoded[1][found.columns], problem.shape)
        self._crowding = self._mean_of_nearest(found.dots(*tables))

    def features(self, pairs: Pairs) -> Features:
        left, right = self._names.ends(pairs)
        encoded = self._encoded[left] & self._encoded[right]
        similarity = np.zeros(len(pairs), np.float32)
        similarity[encoded] = np.maximum(*self._names.best(pairs[encoded], self._similarity))
        crowding = self._crowding[left] * encoded, self._crowding[right] * encoded
        return {
            "encoded": encoded.astype(np.float32),
            "meaning": similarity,
            **unordered("crowding", *crowding),
        }

    def _similarity(self, pairs: Pairs) -> Floats:
        """Of (name, entity) pairs."""
        shape = len(self._by_name), len(self._by_entity)
        codes = self._name_rows[pairs.rows] * shape[1] + self._entity_rows[pairs.columns]
        return Pairs(codes, shape).dots(self._by_name, self._by_entity)

    def _mean_of_nearest(self, similarity: Floats) -> Floats:
        """How close an entity is to the other graph at large: CSLS (Conneau et al., 2018)."""
        ends, size = np.concatenate(self._names.ends(self.candidates)), len(self._encoded)
        totals = group_sum(ends, np.tile(similarity, 2), size)
        return totals / np.maximum(np.bincount(ends, minlength=size), CANDIDATES)


def _centred(vectors: Floats) -> Floats:
    """Less their mean, which is mostly their language."""
    table = torch.from_numpy(vectors)
    mean = table.sum(0, dtype=torch.float32) / (len(table) + MEAN_PRIOR)
    return torch.cat([normalize(rows - mean).half() for rows in torch.split(table, CHUNK)]).numpy()


def _pooled(by_name: Floats, owners: Ints) -> Floats:
    """The mean direction of each entity's names."""
    entities = int(owners.max(initial=-1)) + 1
    if entities == len(by_name):
        return by_name
    totals = torch.zeros(entities, by_name.shape[1], dtype=torch.float16)
    totals.index_add_(0, torch.from_numpy(owners), torch.from_numpy(by_name))
    return normalize(totals, eps=1e-4, out=totals).numpy()
