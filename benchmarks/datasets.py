"""The public benchmarks as pairs of graphs, and simulated overlaps and sizes of them."""

import random
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from sameas.exchange import read_pairs
from sameas_loaders.graph import Graph, Name
from sameas_loaders.readers import read_files

FOLDERS = {
    "zh": "dbp15k/zh_en",
    "ja": "dbp15k/ja_en",
    "fr": "dbp15k/fr_en",
    "srprs-fr": "srprs/en_fr",
    "srprs-de": "srprs/en_de",
}
Key = tuple[int, str]
"""A side (0 or 1) and an entity's key there."""


@dataclass(frozen=True)
class World:
    source: Graph
    target: Graph
    gold: list[tuple[str, str]]
    unknown: frozenset[Key] = frozenset()
    """Entities that may have a partner which the gold does not list."""
    seeds: frozenset[tuple[str, str]] = frozenset()

    @classmethod
    def with_partial_gold(
        cls, source: Graph, target: Graph, gold: list[tuple[str, str]]
    ) -> "World":
        everyone = {
            (side, key) for side, graph in enumerate((source, target)) for key in graph.keys
        }
        known = {end for pair in gold for end in enumerate(pair)}
        return cls(source, target, gold, frozenset(everyone - known))

    @property
    def graphs(self) -> tuple[Graph, Graph]:
        return self.source, self.target

    def keeping(self, keys: set[Key]) -> "World":
        source, target = (
            graph.take(np.array(sorted(graph.positions[key] for s, key in keys if s == side), int))
            for side, graph in enumerate(self.graphs)
        )
        gold = [(s, t) for s, t in self.gold if (0, s) in keys and (1, t) in keys]
        return World(source, target, gold, self.unknown & keys)

    def renamed(self, names: dict[Key, tuple[Name, ...]]) -> "World":
        source, target = (
            replace(
                graph,
                entities=[
                    e._replace(names=names[side, e.key]) if (side, e.key) in names else e
                    for e in graph.entities
                ],
            )
            for side, graph in enumerate(self.graphs)
        )
        return replace(self, source=source, target=target)


@cache
def dataset(data: Path, name: str, translated: bool = False) -> World:
    folder = data / FOLDERS[name]
    if translated:
        return dataset(data, name).renamed(_translations(folder))
    source, target = (read_files([folder / f"triples_{side}"]) for side in (1, 2))
    return World.with_partial_gold(source, target, read_pairs(folder / "ref_ent_ids"))


def thinned(
    pairs: list[tuple[str, str]], overlap: float, rng: random.Random, lean: float = 0.5
) -> set[Key]:
    """Drop partners until `overlap` of each side has one. `lean` of the rest are sources."""
    keys: set[Key] = set()
    for pair in pairs:
        ends = list(enumerate(pair))
        keys.update(
            ends if rng.random() < overlap / (2 - overlap) else [ends[rng.random() >= lean]]
        )
    return keys


class Regions:
    """Samples of a world that hang together, as the entities of a real graph do."""

    def __init__(self, world: World) -> None:
        self._pairs = world.gold
        number = {end: i for i, pair in enumerate(world.gold) for end in enumerate(pair)}
        self._next: dict[int, list[int]] = defaultdict(list)
        for side, graph in enumerate(world.graphs):
            ends = np.array([number.get((side, key), -1) for key in graph.keys])[
                graph.triples[:, ::2]
            ]
            for head, tail in ends[(ends >= 0).all(axis=1)].tolist():
                self._next[head].append(tail)
                self._next[tail].append(head)

    def sample(self, size: int, rng: random.Random) -> list[tuple[str, str]]:
        jump, reached, seen = rng.choice([0.01, 0.05, 0.3]), [], set()
        while len(reached) < size:
            options = reached and rng.random() > jump and self._next[rng.choice(reached[-200:])]
            step = rng.choice(options) if options else rng.randrange(len(self._pairs))
            if step not in seen:
                seen.add(step)
                reached.append(step)
        return [self._pairs[i] for i in reached]


def _translations(folder: Path) -> dict[Key, tuple[Name, ...]]:
    file = next(folder.glob("translated_?"))
    side = int(file.name[-1])
    keys, texts = (
        dict(line.split("\t", 1) for line in path.read_text(encoding="utf-8").split("\n") if line)
        for path in (folder / f"ent_ids_{side}", file)
    )
    return {(side - 1, keys[number]): (Name(text.strip()),) for number, text in texts.items()}
