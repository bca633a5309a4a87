"""Evidence from how names are written."""

import unicodedata
from collections.abc import Callable
from functools import cache

import numpy as np

from sameas.engine.arrays import (
    Floats,
    Ints,
    Sparse,
    column_counts,
    group_max,
    spans,
    sparse,
    unit_sparse_rows,
    with_values,
)
from sameas.engine.candidates import Sides, sharing_keys
from sameas.engine.default.features import Features, unordered
from sameas.engine.japanese import needs_readings, readings
from sameas.engine.pairs import Pairs
from sameas.engine.spelling import bags, folded, grams, numbers, romanised, tf_idf
from sameas_loaders.graph import Graph

CANDIDATES = 8


class Names:
    """Every name of both graphs, source first. Entities are numbered the same way."""

    def __init__(self, source: Graph, target: Graph) -> None:
        entities = source.entities + target.entities
        distinct = [sorted({name.text.strip() for name in item.names} - {""}) for item in entities]
        self.texts = [text for texts in distinct for text in texts]
        self.counts = np.fromiter(map(len, distinct), np.int64, len(distinct))
        self.starts = np.cumsum(self.counts) - self.counts
        self.owners = np.repeat(np.arange(len(entities)), self.counts)
        self.sources = len(source)
        self.one_each = bool((self.counts == 1).all())
        self.ownership = sparse(
            self.owners, np.arange(len(self.texts)), 1, (len(entities), len(self.texts))
        )
        self.folded = [folded(text) for text in self.texts]
        first = int(self.counts[: self.sources].sum())
        self.latin = [
            *_in_latin(self.folded[:first], source, target),
            *_in_latin(self.folded[first:], target, source),
        ]

    def pooled(self, by_name: Sparse) -> Sparse:
        """The keys that any name of an entity has."""
        matrix = by_name if self.one_each else self.ownership @ by_name
        return with_values(matrix, matrix.data > 0)

    def sides(self, by_entity: Sparse) -> tuple[Sparse, Sparse]:
        return by_entity[: self.sources], by_entity[self.sources :]

    def ends(self, pairs: Pairs) -> tuple[Ints, Ints]:
        return pairs.rows, pairs.columns + self.sources

    def named(self, pairs: Pairs) -> Floats:
        left, right = self.ends(pairs)
        return ((self.counts[left] > 0) & (self.counts[right] > 0)).astype(np.float32)

    def best(self, pairs: Pairs, compare: Callable[[Pairs], Floats]) -> tuple[Floats, Floats]:
        """For each end, the best that one of its names does against the whole entity at the other.

        `compare` scores (name, entity) pairs, which come in no order. This costs the sum of the two
        ends' names, where comparing name with name would cost their product.
        """
        results = []
        for own, other in (self.ends(pairs), self.ends(pairs)[::-1]):
            which, names = spans(self.starts[own], self.counts[own])
            codes = names * len(self.counts) + other[which]
            values = compare(Pairs(codes, (len(self.texts), len(self.counts))))
            results.append(group_max(which, values, len(pairs), 0))
        return results[0], results[1]


class Spelling:
    def __init__(self, names: Names) -> None:
        self._names = names
        squeezed = [text.replace(" ", "") for text in names.latin]
        spellings = {
            "equal": bags([text.replace(" ", "")] for text in names.folded),
            "equal_romanised": bags([text] if text else [] for text in squeezed),
        }
        parts = {
            "grams": tf_idf(grams(squeezed, (2, 3))),
            "words": tf_idf(bags(text.split() for text in names.latin)),
        }
        self._equal_sides = {
            name: names.sides(names.pooled(keys)) for name, keys in spellings.items()
        }
        self._squares = {name: with_values(part, part.data**2) for name, part in parts.items()}
        self._unions = {name: names.pooled(part) for name, part in parts.items()}
        self._numbers = names.sides(names.pooled(bags(map(numbers, names.texts))))
        self._number_counts = np.concatenate([np.diff(side.indptr) for side in self._numbers])
        self._scripts = names.sides(
            unit_sparse_rows(names.pooled(bags(map(_scripts, names.folded))))
        )
        lengths = np.log1p(np.fromiter(map(len, squeezed), np.float32, len(squeezed)))
        self._lengths = group_max(names.owners, lengths, len(names.counts), 0)
        self._squeezed = squeezed
        equal = self._equal_sides["equal"]
        once = (column_counts(equal[0]) == 1) & (column_counts(equal[1]) == 1)
        self._unique = with_values(equal[0], once[equal[0].indices]), equal[1]
        self._repeated = max(map(_repeated, equal))
        # Names that repeat within a graph show how often they would by chance between the two.
        by_chance = self._repeated * min(side.nnz for side in equal)
        self._coincidence = min(1, by_chance / max(1, int(once.sum())))

    def candidates(self, among: Sides, asking: Sides) -> Pairs:
        keys = self._names.sides(tf_idf(self._names.pooled(grams(self._squeezed, (3, 6)))))
        found = sharing_keys(*keys, CANDIDATES, among, asking)
        for sides in self._equal_sides.values():
            found |= sharing_keys(*sides, CANDIDATES, among, asking)
        return found

    def features(self, pairs: Pairs) -> Features:
        names, (left, right) = self._names, self._names.ends(pairs)
        found: Features = {
            "named": np.ones(len(pairs)),
            "script": pairs.sparse_dots(*self._scripts),
        }
        for name, sides in self._equal_sides.items():
            found[name] = np.minimum(pairs.sparse_dots(*sides), 1)
        for name, squares in self._squares.items():
            covered = names.best(pairs, lambda p: p.sparse_dots(squares, self._unions[name]))  # noqa: B023
            found |= unordered(name, *covered)
        shared, counts = pairs.sparse_dots(*self._numbers), self._number_counts
        found["numbers_shared"] = np.minimum(shared, 2)
        found |= unordered(
            "numbers_alone", np.sign(counts[left] - shared), np.sign(counts[right] - shared)
        )
        found |= unordered("length", self._lengths[left], self._lengths[right])
        found["repeated"] = np.full(len(pairs), np.sqrt(self._repeated))
        found["unique"] = np.minimum(pairs.sparse_dots(*self._unique), 1) * (1 - self._coincidence)
        named = names.named(pairs)
        return {name: values * named for name, values in found.items()}


def _in_latin(texts: list[str], graph: Graph, other: Graph) -> list[str]:
    return readings(texts) if needs_readings(graph, other) else list(map(romanised, texts))


def _repeated(keys: Sparse) -> float:
    """The share of names that another entity of the same graph has too."""
    return np.count_nonzero(column_counts(keys)[keys.indices] > 1) / (keys.nnz + 10)


def _scripts(text: str) -> set[str]:
    return {"LATIN"} if text.isascii() else set(map(_script, text)) - {""}


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0] if letter.isalpha() else ""
