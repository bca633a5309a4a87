"""An order for entities that comes from their content alone, so that ids and rows cannot matter."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from sameas.engine.arrays import Ints, distinct, group_ranks
from sameas_loaders.graph import Graph

Hashes = NDArray[np.uint64]
MAX_DEPTH = 8


def ordered(graph: Graph) -> Graph:
    """With entities, relations and triples sorted by content, and no idle relation."""
    entities, relations = colours(graph)
    # Only what nothing tells apart is left to its key. The hash hides any order that keys have.
    graph = graph.take(np.lexsort((hashes(graph.keys), entities)))
    used = distinct(graph.triples[:, 1])
    used = used[np.lexsort((hashes(graph.relations[r].key for r in used), relations[used]))]
    moved = np.zeros(len(graph.relations), np.int64)
    moved[used] = np.arange(len(used))
    triples = graph.triples.copy()
    triples[:, 1] = moved[triples[:, 1]]
    return Graph(
        graph.entities, [graph.relations[r] for r in used], triples[np.lexsort(triples.T[::-1])]
    )


def twins(graph: Graph, known: Ints) -> Ints:
    """For each entity, how many (itself included) nothing tells apart, given the `known` ones."""
    _, classes, sizes = np.unique(colours(graph, known)[0], return_inverse=True, return_counts=True)
    return sizes[classes]


def colours(graph: Graph, known: Ints | None = None) -> tuple[Hashes, Hashes]:
    """Weisfeiler-Leman hashes of entities and relations: own content, then that of neighbours."""
    entities = hashes(_content(graph))
    relations = hashes(relation.name for relation in graph.relations)
    if known is not None:
        entities[known] = known
    heads, kinds, tails = graph.triples.T
    classes = 0
    for _ in range(MAX_DEPTH):
        edges = _mix(_mix(_mix(entities[heads]) + relations[kinds]) + entities[tails])
        entities, relations = _mix(entities), _mix(relations)
        np.add.at(entities, heads, edges)
        np.add.at(entities, tails, _mix(edges))
        np.add.at(relations, kinds, edges)
        before, classes = classes, len(distinct(entities))
        if classes in (before, len(entities)):
            break
    return entities, relations


def tags(graph: Graph) -> Hashes:
    """A random number for each entity that stays when others come and go, unless namesakes do."""
    own = hashes(item.name for item in graph.entities)
    places = group_ranks(np.unique(own, return_inverse=True)[1], np.zeros(len(own)))
    return _mix(own + places.astype(np.uint64))


def hashes(texts: Iterable[str]) -> Hashes:
    return np.fromiter((xxh3_64_intdigest(text.encode()) for text in texts), np.uint64)


def _content(graph: Graph) -> Iterable[str]:
    for _, names, types, attributes in graph.entities:
        yield "\0".join([*(name.text for name in names), *types, *map("\1".join, attributes)])


def _mix(values: Hashes) -> Hashes:
    """The finaliser of SplitMix64 (Steele, Lea and Flood, 2014)."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))
