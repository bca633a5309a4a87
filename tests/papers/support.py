"""Small random graphs, and an encoder for the tests that do not depend on meaning."""

import random
from dataclasses import replace

import numpy as np
import torch
from hypothesis import strategies as st

from sameas.engine.arrays import unit_rows
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem
from sameas.engine.ranking import Scored
from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity

CPU = torch.device("cpu")
rngs = st.integers(0, 10**6).map(np.random.default_rng)


def by_letters(texts):
    """Counts of hashed letter trigrams."""
    vectors = np.zeros((len(texts), 127), np.float32)
    for row, text in zip(vectors, texts, strict=True):
        for start in range(len(text)):
            row[int.from_bytes(text[start : start + 3].encode()) % len(row)] += 1
    return unit_rows(vectors)


def word(rng):
    return "".join(rng.choice(list("abdeikmorsu"), 7))


def random_graph(rng, size=8, kinds=3, edges=14):
    """It may have loops, parallel edges and entities without an edge."""
    entities = [entity(f"e{i}", [Name(word(rng))]) for i in range(size)]
    relations = [Relation(f"r{i}", word(rng)) for i in range(kinds)]
    triples = rng.integers(0, [size, kinds, size], (edges, 3))
    return Graph.of(entities, [(f"e{h}", relations[r], f"e{t}") for h, r, t in triples])


def with_attributes(graph, rng):
    def some():
        return [Attribute(name, word(rng)) for name in ("born", "city") if rng.random() < 0.8]

    entities = [entity(item.key, item.names, (), some()) for item in graph.entities]
    return replace(graph, entities=entities)


def noisy_copy(graph, rng, renamed=0.2, dropped=0.1):
    """The same keys, with some names that say nothing and some edges missing."""
    entities = [
        item._replace(names=(Name(word(rng)),)) if rng.random() < renamed else item
        for item in graph.entities
    ]
    return Graph(entities, graph.relations, graph.triples[rng.random(len(graph.triples)) > dropped])


def shuffled(graph, seed):
    """The graph with new keys and in a new order, and the old key of each new one."""
    luck = random.Random(seed)
    keys = {item.key: f"{luck.getrandbits(60)}" for item in [*graph.entities, *graph.relations]}
    entities = [item._replace(key=keys[item.key]) for item in graph.entities]
    relations = [item._replace(key=keys[item.key]) for item in graph.relations]
    edges = [(entities[h].key, relations[r], entities[t].key) for h, r, t in graph.triples]
    luck.shuffle(entities)
    luck.shuffle(edges)
    return Graph.of(entities, edges), {new: old for old, new in keys.items()}


def problem_of(source, target):
    return Problem(source, target, by_letters, CPU)


def listed(matrix, kept=None):
    """A dense matrix on a candidate list, by default of all its cells."""
    cells = np.ones(matrix.shape) if kept is None else kept
    pairs = Pairs.of(*np.nonzero(cells), matrix.shape)
    return Scored(pairs, matrix[pairs.ends])


def dense(scored):
    return scored.pairs.matrix(scored.values).toarray()


def unit(vectors):
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def neighbour_triples(graph):
    """T' of ERAlign."""
    triples = set(map(tuple, graph.triples.tolist()))
    return sorted(triples | {(t, r, h) for h, r, t in triples})


def dual_triples(graph):
    touches = {(h, r) for h, r, _ in neighbour_triples(graph)}
    return sorted((p, i, q) for i, p in touches for j, q in touches if i == j)


def edge_weights(triples, counted, size, total):
    """The numerators of ERAlign's Eq. 1, with |T_r| taken from the `counted` triples."""
    weights = np.zeros((size, size))
    for i, r, j in triples:
        weights[i, j] += max(np.log(total / sum(kind == r for _, kind, _ in counted)), 1e-6)
    return weights


def shares(weights):
    return weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
