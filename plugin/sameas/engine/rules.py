"""What the user knows, as pairs that are settled and pairs that are ruled out."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, product

import numpy as np

from sameas.engine.arrays import Bools, Sparse
from sameas.engine.codes import identifier
from sameas.engine.pairs import Pairs
from sameas.engine.spelling import bags
from sameas.settings import SIDES, Knowledge, Settings
from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.graph import Graph


@dataclass(frozen=True)
class Rules:
    seeds: Pairs
    rejected: Pairs
    exclusive: tuple[bool, bool] = (True, True)
    """Whether a source entity, and a target entity, has at most one partner."""
    one_graph: bool = False
    focus: tuple[Bools, Bools] | None = None
    identifiers: tuple[tuple[Sparse, Sparse], ...] = ()
    """For each identifier, the values that each side's entities have."""
    types: tuple[Sparse, Sparse] | None = None
    """The allowed pairings of types that each side's entities take part in."""

    def free(self) -> tuple[Bools, Bools]:
        """The entities of each side that can still take a partner."""
        free = np.ones(self.seeds.shape[0], bool), np.ones(self.seeds.shape[1], bool)
        for side, end, exclusive in zip(free, self.seeds.ends, self.exclusive, strict=True):
            side[end] = not exclusive
        return free

    def allow(self, pairs: Pairs) -> Pairs:
        """Those of `pairs` that are open to a method."""
        rows, columns = pairs.ends
        sources, targets = self.free()
        keep = sources[rows] & targets[columns] & ~pairs.within(self.rejected | self.seeds)
        if self.one_graph:
            keep &= rows != columns
        for sides in self.identifiers:
            keep &= (pairs.sparse_dots(*sides) > 0) | ~np.logical_and(*_have_any(pairs, sides))
        if self.types:
            listed = np.logical_or(*_have_any(pairs, self.types))
            keep &= (pairs.sparse_dots(*self.types) > 0) | ~listed
        return pairs[keep]


def make_rules(source: Graph, target: Graph, settings: Settings, knowledge: Knowledge) -> Rules:
    graphs, one_graph = (source, target), source is target
    exclusive = not one_graph, not (one_graph or settings.many_to_one)
    for pair in sorted(knowledge.seeds):
        for key, graph, side in zip(pair, graphs, SIDES, strict=True):
            if key not in graph.positions:
                raise SameasError(f"A seed names {key!r}, which is not a key of the {side} graph.")
    seeds, rejected = (_by_key(known, *graphs) for known in (knowledge.seeds, knowledge.rejected))
    identifiers = tuple(_identifier(graphs, properties) for properties in settings.identifiers)
    types = _type_pairings(graphs, settings.match_types) if settings.match_types else None
    focus = None
    if knowledge.focus:
        focus = _among(source, knowledge.focus[0]), _among(target, knowledge.focus[1])
    seeds = seeds[~seeds.within(rejected)]
    given = Rules(seeds, rejected, exclusive, one_graph, focus, identifiers, types)
    return Rules(
        seeds | _identified(given), rejected, exclusive, one_graph, focus, identifiers, types
    )


def _identified(rules: Rules) -> Pairs:
    """Pairs with an equal identifier, unless it points to more partners than an entity may have."""
    found: list[tuple[int, int]] = []
    for left, right in rules.identifiers:
        holders = (side.T.tolil().rows for side in (left, right))
        for sources, targets in zip(*holders, strict=True):
            # The first two are enough to show a conflict, or to tie a group of duplicates together.
            found += chain(product(sources, targets[:2]), product(sources[:2], targets))
    rows, columns = np.array(found, np.int64).reshape(-1, 2).T
    pairs = rules.allow(Pairs.of(rows, columns, rules.seeds.shape))
    keep = np.ones(len(pairs), bool)
    for end, exclusive in zip(pairs.ends, rules.exclusive, strict=True):
        keep &= (np.bincount(end)[end] == 1) | (not exclusive)
    return pairs[keep]


def _identifier(graphs: tuple[Graph, Graph], properties: tuple[str, str]) -> tuple[Sparse, Sparse]:
    values = chain(*map(_values, graphs, properties, SIDES))
    both = bags([filter(None, map(identifier, own)) for own in values])
    return both[: len(graphs[0])], both[len(graphs[0]) :]


def _values(graph: Graph, wanted: str, side: str) -> list[list[str]]:
    known = {name for item in graph.entities for name, _ in item.attributes}
    if wanted in known:
        return [[value for name, value in e.attributes if name == wanted] for e in graph.entities]
    if wanted == "key":
        return [[key] for key in graph.keys]
    raise SameasError(
        f"{unknown(f'{side} property', wanted, known)} An identifier is written SOURCE=TARGET "
        "where its names differ, and 'key' stands for a graph's keys."
    )


def _type_pairings(
    graphs: tuple[Graph, Graph], pairings: tuple[tuple[str, str], ...]
) -> tuple[Sparse, Sparse]:
    rows: list[list[int]] = []
    for side, graph in enumerate(graphs):
        known = {kind for item in graph.entities for kind in item.types}
        listed = defaultdict(list)
        for number, pairing in enumerate(pairings):
            if pairing[side] not in known:
                raise SameasError(unknown("label or type", pairing[side], known))
            listed[pairing[side]].append(number)
        rows += (
            [number for kind in item.types for number in listed[kind]] for item in graph.entities
        )
    both = bags(rows)
    return both[: len(graphs[0])], both[len(graphs[0]) :]


def _by_key(keys: Iterable[tuple[str, str]], source: Graph, target: Graph) -> Pairs:
    found = [
        (source.positions[left], target.positions[right])
        for left, right in keys
        if left in source.positions and right in target.positions
    ]
    rows, columns = np.array(found, np.int64).reshape(-1, 2).T
    pairs = Pairs.of(rows, columns, (len(source), len(target)))
    return pairs | pairs.transposed() if source is target else pairs


def _among(graph: Graph, keys: frozenset[str]) -> Bools:
    return np.array([key in keys for key in graph.keys], bool)


def _have_any(pairs: Pairs, sides: tuple[Sparse, Sparse]) -> tuple[Bools, Bools]:
    return np.diff(sides[0].indptr)[pairs.rows] > 0, np.diff(sides[1].indptr)[pairs.columns] > 0
