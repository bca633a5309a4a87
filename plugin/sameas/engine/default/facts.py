"""Evidence from facts that two entities share, or should share and do not.

A fact is (owner, role, value). For an edge, the role is the relation with its direction and the
value is the neighbour. For an attribute, they are the property and its value. An anchor is a
source value and a target value that are the same with some probability.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sameas.engine.arrays import (
    Floats,
    Ints,
    Sparse,
    find,
    group_max,
    group_ranks,
    group_sum,
    spans,
    sparse,
    unit_sparse_rows,
    with_values,
)
from sameas.engine.candidates import Sides, sharing_keys
from sameas.engine.default.features import Features, unordered
from sameas.engine.pairs import Pairs
from sameas.engine.ranking import Scored
from sameas.engine.spelling import tf_idf
from sameas.engine.workers import in_threads

CANDIDATES = 8
MARKS_PER_FACT = 8


@dataclass(frozen=True)
class Facts:
    owners: Ints
    roles: Ints
    values: Ints
    shape: tuple[int, int]
    """How many entities and roles there are."""

    @cached_property
    def shares(self) -> Floats:
        """Facts that differ only in their role add up to one."""
        return 1 / _repeats(self.owners, self.values)

    @cached_property
    def crowds(self) -> Floats:
        """How many entities have each fact's value."""
        return group_sum(self.values, self.shares, 0)[self.values]

    @cached_property
    def peers(self) -> Floats:
        """How many have it in the same role."""
        return _repeats(self.values, self.roles)

    @cached_property
    def degrees(self) -> Floats:
        return group_sum(self.owners, self.shares, self.shape[0])

    @cached_property
    def profiles(self) -> Sparse:
        """The roles of each entity."""
        return tf_idf(sparse(self.owners, self.roles, 1, self.shape))

    @cached_property
    def held(self) -> Sparse:
        """The same without weights."""
        return with_values(self.profiles, self.profiles.data > 0)


class Anchored:
    """One side's facts, once for each anchor of their value, sorted by owner and anchor."""

    def __init__(self, facts: Facts, values: Ints, chances: Floats) -> None:
        by_value = np.argsort(values, kind="stable")
        counts = np.bincount(values, minlength=facts.values.max(initial=0) + 1)
        which, places = spans((np.cumsum(counts) - counts)[facts.values], counts[facts.values])
        self.stride = max(1, len(values))
        codes = facts.owners[which] * self.stride + by_value[places]
        order = np.argsort(codes, kind="stable")
        which, self.codes = which[order], codes[order]
        self.facts, self.anchors = facts, self.codes % self.stride
        self.owners, self.roles = facts.owners[which], facts.roles[which]
        self.shares, self.crowds, self.peers = (
            facts.shares[which],
            facts.crowds[which],
            facts.peers[which],
        )
        self.chances = chances[self.anchors]
        self.counts = np.bincount(self.owners, minlength=facts.shape[0])
        self.starts = np.cumsum(self.counts) - self.counts
        self._marks = np.zeros(2 ** (MARKS_PER_FACT * len(codes)).bit_length(), bool)
        self._marks[self._mark(self.codes)] = True
        firsts = np.flatnonzero(np.diff(self.codes, prepend=-1))
        self._runs = np.zeros(len(codes), np.int32)
        self._runs[firsts] = np.diff(firsts, append=len(codes))

    def having(self, owners: Ints, anchors: Ints) -> tuple[Ints, Ints]:
        """The facts that each owner has with its anchor: which was asked, and the fact."""
        wanted = owners * self.stride + anchors
        # Most are not there, which a table of hashes tells far sooner than a search.
        asked = np.flatnonzero(self._marks[self._mark(wanted)])
        first = find(self.codes, wanted[asked])
        asked, first = asked[first >= 0], first[first >= 0]
        again, facts = spans(first, self._runs[first])
        return asked[again], facts

    def _mark(self, codes: Ints) -> Ints:
        """Fibonacci hashing."""
        return (codes * -0x61C8864680B583EB >> 32) & (len(self._marks) - 1)

    def total(self, weights: Floats) -> Floats:
        return group_sum(self.owners, weights * self.chances, self.facts.shape[0])

    def keys(self) -> Sparse:
        weights = np.sqrt(self.chances / np.sqrt(self.peers))
        return sparse(self.owners, self.anchors, weights, (self.facts.shape[0], self.stride))


class Matches(NamedTuple):
    """Each pair of facts that a pair of entities has in common."""

    pairs: Ints
    facts: tuple[Ints, Ints]


def match(pairs: Pairs, sides: tuple[Anchored, Anchored]) -> Matches:
    """Walk the facts of the end that has fewer, so that a hub costs no more than its partner."""
    left_walks = sides[0].counts[pairs.rows] <= sides[1].counts[pairs.columns]
    parts = []
    for side, chosen in enumerate((np.flatnonzero(left_walks), np.flatnonzero(~left_walks))):
        own, other = sides[side], sides[1 - side]
        owners, others = pairs.ends[side][chosen], pairs.ends[1 - side][chosen]
        which, facts = spans(own.starts[owners], own.counts[owners])
        hit, found = other.having(others[which], own.anchors[facts])
        both = facts[hit], found
        parts.append((chosen[which[hit]], both[side], both[1 - side]))
    places, left, right = map(np.concatenate, zip(*parts, strict=True))
    return Matches(places, (left, right))


class Expected(NamedTuple):
    """What one side's entities expect of a partner."""

    surprise: Floats
    """For each role, if the partner lacks a fact."""
    clash: Floats
    """For each role, if the partner also has the corresponding role, with another value."""
    totals: Features
    """For each entity, if the partner lacks all its facts."""
    claims: Sparse
    """Each entity's clashes, by the other side's roles."""


class Comparison:
    """The facts of both graphs under one round's anchors, and what its links say about roles."""

    def __init__(
        self, facts: tuple[Facts, Facts], alike: Sparse, anchors: Scored, links: Scored
    ) -> None:
        ends = anchors.pairs.ends
        left, right = in_threads(lambda i: Anchored(facts[i], ends[i], anchors.values), (0, 1))
        self.sides, self._links = (left, right), links
        seen = match(links.pairs, self.sides)
        weights = links.values[seen.pairs] * left.chances[seen.facts[0]]
        together = sparse(
            left.roles[seen.facts[0]], right.roles[seen.facts[1]], weights, alike.shape
        )
        self._chances = []
        for side, end in zip(self.sides, links.pairs.ends, strict=True):
            linked = group_sum(end, links.values, side.facts.shape[0])[side.owners]
            self._chances.append(group_sum(side.roles, linked * side.chances, side.facts.shape[1]))
        # A likeness of names counts as one sighting, and one is taken off so that no link vouches
        # for itself.
        counts = with_values(together, np.maximum(together.data - 1, 0)) + alike
        counts.sort_indices()
        roles = Pairs.stored_in(counts)
        scale = np.sqrt((self._chances[0][roles.rows] + 1) * (self._chances[1][roles.columns] + 1))
        self.roles = Scored(roles, np.minimum(counts.data / scale, 1))
        self._expected = list(in_threads(lambda i: self._expect(i, seen, weights), (0, 1)))
        best = roles.matrix(self.roles.values * roles.top(self.roles.values, 2))
        best.eliminate_zeros()
        self._translated = left.facts.profiles @ best
        self._translated.sort_indices()

    def candidates(self, among: Sides, asking: Sides) -> Pairs:
        left, right = (unit_sparse_rows(side.keys()) for side in self.sides)
        return sharing_keys(left, right, CANDIDATES, among, asking)

    def features(self, pairs: Pairs) -> Features:
        (left, right), found = self.sides, match(pairs, self.sides)
        a, b = found.facts

        def total(weights: Floats) -> Floats:
            return group_sum(found.pairs, weights, len(pairs))

        shared = left.chances[a] * left.shares[a] * right.shares[b]
        roles = Pairs(
            left.roles[a] * self.roles.pairs.shape[1] + right.roles[b], self.roles.pairs.shape
        )
        aligned = left.chances[a] * np.sqrt(self.roles.pairs.carry(self.roles.values, roles))
        telling = aligned / np.sqrt(left.peers[a] * right.peers[b])
        crowds = np.sqrt(left.crowds[a] * right.crowds[b])
        size = np.sqrt(pairs.shape[0] * pairs.shape[1])
        counts = {
            "shared": total(shared),
            "shared_rare": total(shared / crowds),
            "shared_information": total(shared * np.log(np.maximum(size / crowds, 1))) / 4,
            "aligned": total(aligned),
            "aligned_rare": total(telling),
        }
        against = [self._against(side, pairs, found) for side in (0, 1)]
        for name in against[0]:
            counts |= unordered(name, against[0][name], against[1][name])
        features = {
            name: np.log(1 + np.maximum(values, 0, dtype=np.float32))
            for name, values in counts.items()
        }
        features["strongest"] = group_max(found.pairs, np.sqrt(telling), len(pairs), 0)
        features["profile"] = np.sqrt(pairs.sparse_dots(self._translated, right.facts.profiles))
        present = (left.facts.degrees[pairs.rows] > 0) | (right.facts.degrees[pairs.columns] > 0)
        return {name: values * present for name, values in features.items()}

    def _against(self, side: int, pairs: Pairs, found: Matches) -> Features:
        """The facts of one end that the other lacks, weighed by how often partners share them."""
        own, other, expected = self.sides[side], self.sides[1 - side], self._expected[side]
        facts, end = found.facts[side], pairs.ends[side]
        matched = own.chances[facts] * other.shares[found.facts[1 - side]]

        def shared(weights: Floats) -> Floats:
            return group_sum(found.pairs, matched * weights, len(pairs))

        stakes = _stakes(own, expected.surprise, facts)
        tables = (expected.claims, other.facts.held)[:: 1 - 2 * side]
        return {
            "degree": own.facts.degrees[end],
            **{name: expected.totals[name][end] - shared(stakes[name]) for name in stakes},
            "clash": pairs.sparse_dots(*tables)
            - shared(expected.clash[own.roles[facts]] * own.shares[facts]),
        }

    def _expect(self, side: int, seen: Matches, weights: Floats) -> Expected:
        """From the facts that the links were `seen` to share."""
        own, other = self.sides[side], self.sides[1 - side]
        kept = group_sum(
            own.roles[seen.facts[side]],
            weights * other.shares[seen.facts[1 - side]],
            own.facts.shape[1],
        )
        usual = (kept.sum() + 1) / (self._chances[side].sum() + 2)
        surprise = -np.log1p(-(kept + 2 * usual) / (self._chances[side] + 2.1))
        totals = {name: own.total(at) for name, at in _stakes(own, surprise, slice(None)).items()}
        counterparts, clash = self._clashes(side, kept)
        claims = sparse(
            own.owners,
            counterparts[own.roles],
            clash[own.roles] * own.shares * own.chances,
            (own.facts.shape[0], other.facts.shape[1]),
        )
        return Expected(surprise, clash, totals, claims)

    def _clashes(self, side: int, kept: Floats) -> tuple[Ints, Floats]:
        """Each role's counterpart, and how rarely partners differ when both have it."""
        own, held = self.sides[side], self.sides[1 - side].facts.held
        (links, chances), ends = self._links, self.roles.pairs.ends
        by_role = np.full(len(kept), -1)
        best = group_ranks(ends[side], self.roles.values) == 0
        by_role[ends[side][best]] = ends[1 - side][best]
        known = np.flatnonzero(by_role >= 0)
        offered = held @ sparse(by_role[known], known, 1, (held.shape[1], len(kept)))
        asked = sparse(own.owners, own.roles, own.chances, own.facts.shape)
        tested = chances @ asked[links.ends[side]].multiply(offered[links.ends[1 - side]])
        rarity = -np.log1p(-np.minimum((kept + 1) / (np.maximum(tested, kept) + 1.5), 0.995))
        return np.maximum(by_role, 0), rarity * (by_role >= 0)


def _stakes(side: Anchored, surprise: Floats, facts: Ints | slice) -> Features:
    """What these facts count against a partner that lacks them."""
    shares = side.shares[facts]
    return {
        "lacking": shares,
        "lacking_rare": shares / side.crowds[facts],
        "surprise": shares * surprise[side.roles[facts]],
    }


def _repeats(first: Ints, second: Ints) -> Floats:
    codes = first * (second.max(initial=0) + 1) + second
    _, places, counts = np.unique(codes, return_inverse=True, return_counts=True)
    return counts[places].astype(np.float32)
