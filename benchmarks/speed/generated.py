"""Pairs of graphs of any size: two noisy and incomplete views of one made-up world."""

import random
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.datasets import World
from sameas_loaders.graph import Entity, Graph, Name, Relation

OVERLAP = 0.9
"""The share of each side's entities that have a partner."""
SEEN = 0.8
"""The share of the edges among its entities that each side knows."""
TRIPLES_PER_ENTITY, RELATIONS = 5, 200
MISSPELT, RENAMED = 0.35, 0.02
"""The shares of the target's names that differ a little, and that have nothing in common."""


def generate(size: int, words: Sequence[str], seed: int = 0) -> World:
    """`size` entities a side. `words` is running text, in which common words repeat."""
    rng, chance = np.random.default_rng(seed), random.Random(seed)
    shared = round(OVERLAP * size)
    total, vocabulary = 2 * size - shared, sorted(set(words))

    def name() -> str:
        common = chance.choices(words, k=chance.choice([1, 1, 2]))
        return " ".join([*common, chance.choice(vocabulary)])

    def retold(text: str) -> str:
        draw = chance.random()
        return name() if draw < RENAMED else _misspelt(text, chance) if draw < MISSPELT else text

    names = [name() for _ in range(total)]
    edges = _edges(total, round(1.15 * TRIPLES_PER_ENTITY * size / SEEN * (total / size) ** 2), rng)
    graphs = []
    for side, texts, members in (
        ("s", names, np.arange(size)),
        ("t", map(retold, names), np.arange(total - size, total)),
    ):
        keys = rng.permutation(total).tolist()
        entities = [Entity(f"{side}{k}", (Name(t),)) for k, t in zip(keys, texts, strict=True)]
        relations = [Relation(f"{side}-P{number}") for number in rng.permutation(RELATIONS)]
        graph = Graph(entities, relations, rng.permutation(edges)).take(members)
        graphs.append(replace(graph, triples=graph.triples[: TRIPLES_PER_ENTITY * size]))
    source, target = graphs
    return World(source, target, list(zip(source.keys[-shared:], target.keys, strict=False)))


def with_hub(world: World) -> World:
    """One pair of partners gets an edge from every other entity."""
    graphs = []
    for graph, key in zip(world.graphs, world.gold[0], strict=True):
        hub = graph.positions[key]
        added = [(spoke, 0, hub) for spoke in range(len(graph)) if spoke != hub]
        graphs.append(replace(graph, triples=np.unique(np.vstack([graph.triples, added]), axis=0)))
    return replace(world, source=graphs[0], target=graphs[1])


def with_namesakes(world: World, count: int) -> World:
    """`count` pairs of partners all get the same name."""
    ends = (end for pair in world.gold[:count] for end in enumerate(pair))
    return world.renamed(dict.fromkeys(ends, (Name("John Smith"),)))


def _edges(entities: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Degrees and the use of relations follow power laws, the tails' more steeply."""

    def skewed(choices: int, exponent: float) -> np.ndarray:
        weights = rng.permutation(np.arange(10, choices + 10) ** -exponent)
        return rng.choice(choices, count, p=weights / weights.sum())

    shape = entities, RELATIONS, entities
    cells = skewed(entities, 0.4), skewed(RELATIONS, 1.5), skewed(entities, 0.9)
    return np.column_stack(np.unravel_index(np.unique(np.ravel_multi_index(cells, shape)), shape))


def _misspelt(text: str, chance: random.Random) -> str:
    first, _, rest = text.partition(" ")
    at = chance.randrange(len(text))
    return chance.choice(
        [
            text[:at] + chance.choice("aeiouklmnrst") + text[at + 1 :],
            text[:at] + text[at + 1 :],
            f"{rest}, {first}",
            f"{first[0]}. {rest}",
            rest,
            f"{text} ({chance.randrange(1900, 2025)})",
        ]
    )
