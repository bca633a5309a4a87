"""The alignments that the scorer learns from: the benchmarks, bent into what users have."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.datasets import Regions, World, dataset, thinned
from sameas.engine.arrays import group_ranks
from sameas.engine.candidates import sharing_keys
from sameas.engine.spelling import bags, romanised, tf_idf
from sameas_loaders.graph import Attribute, Graph, Name, entity

Pair = tuple[str, str]
OVERLAPS = (0, 0, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 0.75, 0.9, 1, 1)
SMALL_OVERLAPS = (0, 0.2, 0.5, 0.5, 0.75, 0.75, 0.9, 1, 1, 1)
SIZES = {(1, 12): 40, (12, 400): 24, (400, 3000): 10}
"""How many samples of each range of sizes a benchmark gives."""


def scenarios(data: Path, name: str) -> Iterator[World]:
    rng = random.Random(name)
    raw, translated = dataset(data, name), dataset(data, name, translated=True)
    yield from _whole(raw, translated, rng)
    partners = {(0, s): raw.target.entities[raw.target.positions[t]].names for s, t in raw.gold}
    regions, versions = Regions(raw), [raw, raw, raw, translated, raw.renamed(partners)]
    relatives = _relatives(raw)
    for (least, most), count in SIZES.items():
        for _ in range(count if raw.unknown else count // 2):
            size = round(least * (most / least) ** rng.random())
            version = rng.choice(versions)
            world = _bent(version, regions.sample(size, rng), relatives, rng)
            if len(world.source) and len(world.target):
                yield world
                if version is not raw and not world.seeds and size < 1000:
                    yield merged(world, rng)


def merged(world: World, rng: random.Random) -> World:
    """Both sides as one graph, in which some partners are one node and the rest are duplicates."""
    share = rng.choice([0.03, 0.15, 0.5])
    fused = {f"1{t}": f"0{s}" for s, t in world.gold if rng.random() > share}
    entities, edges = [], []
    for side, graph in enumerate(world.graphs):
        own = [item._replace(key=f"{side}{item.key}") for item in graph.entities]
        keys = [fused.get(item.key, item.key) for item in own]
        entities += [item for item in own if item.key not in fused]
        edges += [(keys[h], graph.relations[r], keys[t]) for h, r, t in graph.triples.tolist()]
    one = Graph.of(entities, edges)
    return World(one, one, [(f"0{s}", f"1{t}") for s, t in world.gold if f"1{t}" not in fused])


def _relatives(world: World) -> dict[Pair, Pair]:
    """For each pair, another whose English name has the most in common with its own."""
    names = [world.target.entities[world.target.positions[key]].name for _, key in world.gold]
    words = tf_idf(bags([romanised(name).split() for name in names]))
    pairs = sharing_keys(words, words, 2)
    pairs = pairs[pairs.rows != pairs.columns]
    pairs = pairs[group_ranks(pairs.rows, pairs.sparse_dots(words, words)) == 0]
    return {world.gold[i]: world.gold[j] for i, j in zip(*pairs.ends, strict=True)}


def _whole(raw: World, translated: World, rng: random.Random) -> Iterator[World]:
    yield raw.keeping(thinned(raw.gold, 0.98, rng) | raw.unknown)
    yield raw.keeping(thinned(raw.gold, 0.6, rng))
    if raw.unknown:
        yield translated.keeping(thinned(raw.gold, 0.92, rng) | raw.unknown)
        yield raw.keeping(thinned(raw.gold, 0.25, rng))
        yield raw.keeping(thinned(raw.gold, 0.01, rng))
    yield _seeded(_nameless(raw.keeping(thinned(raw.gold, 0.95, rng)), 1, rng), 0.2, rng)


def _bent(
    whole: World, pairs: list[Pair], relatives: dict[Pair, Pair], rng: random.Random
) -> World:
    """A sample, with some of the ways in which users' graphs differ from the benchmarks."""
    overlap = rng.choice(SMALL_OVERLAPS if len(pairs) < 12 else OVERLAPS)
    keys = thinned(pairs, overlap, rng, rng.choice([0.5, 0.5, 0.5, 0.1, 0.98]))
    decoys = rng.choice([0, 0.1, 0.4])
    for pair in pairs:
        if pair in relatives and (1, pair[1]) not in keys and rng.random() < decoys:
            keys.add((1, relatives[pair][1]))
    world = whole.keeping(keys)
    world = _with_namesakes(world, whole, pairs, rng.choice([0, 0, 0, 0.01, 0.08]), rng)
    if rng.random() < 0.3:
        world = replace(
            world,
            source=_literals(world.source, whole.source),
            target=_literals(world.target, whole.target),
        )
    kept = rng.choice([(1, 1), (1, 1), (1, 1), (1, 0.5), (1, 0.25), (0.6, 0.6), (0, 0)])
    world = replace(
        world,
        source=_sparser(world.source, kept[0], rng),
        target=_sparser(world.target, kept[1], rng),
    )
    if len(pairs) > 12 and any(kept) and rng.random() < 0.2:
        return _seeded(_nameless(world, rng.choice([0.3, 1, 1]), rng), rng.choice([0.05, 0.3]), rng)
    return _seeded(world, rng.choice([0.1, 0.9]), rng) if rng.random() < 0.15 else world


def _with_namesakes(
    world: World, whole: World, pairs: list[Pair], share: float, rng: random.Random
) -> World:
    """Let some things take the names of others. In DBpedia every name is unique."""
    names = {}
    for pair in pairs:
        if rng.random() < share:
            other = rng.choice(pairs)
            for side, graph in enumerate(whole.graphs):
                names[side, pair[side]] = graph.entities[graph.positions[other[side]]].names
    return world.renamed(names)


def _literals(graph: Graph, whole: Graph) -> Graph:
    """Edges that leave the sample become attributes, with the far end's name as the value."""
    inside = np.zeros(len(whole), bool)
    inside[[whole.positions[key] for key in graph.keys]] = True
    values = defaultdict(list)
    for head, relation, tail in whole.triples[
        inside[whole.triples[:, 0]] & ~inside[whole.triples[:, 2]]
    ].tolist():
        values[whole.keys[head]].append(
            Attribute(whole.relations[relation].name, whole.entities[tail].name)
        )
    return replace(
        graph, entities=[entity(e.key, e.names, (), values[e.key]) for e in graph.entities]
    )


def _sparser(graph: Graph, share: float, rng: random.Random) -> Graph:
    return replace(
        graph, triples=graph.triples[np.array([rng.random() < share for _ in graph.triples], bool)]
    )


def _nameless(world: World, share: float, rng: random.Random) -> World:
    keys = [(side, key) for side, graph in enumerate(world.graphs) for key in graph.keys]
    none: tuple[Name, ...] = ()
    return world.renamed({key: none for key in keys if rng.random() < share})


def _seeded(world: World, share: float, rng: random.Random) -> World:
    return replace(world, seeds=frozenset(pair for pair in world.gold if rng.random() < share))
