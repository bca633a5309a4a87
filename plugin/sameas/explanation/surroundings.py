"""A stored graph read a few nodes at a time, for people to look at."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from neo4j import Driver

from sameas_loaders.graph import Entity
from sameas_loaders.names import local_name
from sameas_loaders.store import database, export, journal, locator
from sameas_loaders.store.database import Tx
from sameas_loaders.store.definition import Definition
from sameas_loaders.store.nodes import PRESENT, Node, to_entity
from sameas_loaders.store.vocabulary import Vocabulary, inverse

MOST_RELATIONSHIPS = 1000
UNSHARED_SHOWN = 6


class Edge(NamedTuple):
    type: str
    outgoing: bool


@dataclass(frozen=True)
class Neighbour:
    entity: Entity
    edges: list[Edge]
    linked: bool
    """Whether it has a partner in the other graph."""


@dataclass(frozen=True)
class Side:
    """One of a pair's two entities, among its neighbours."""

    graph: str
    entity: Entity
    neighbours: int
    shared: int
    """How many neighbours are linked to a neighbour of the other entity."""
    cut: bool
    """Whether the counts stop at the entity's first `MOST_RELATIONSHIPS`."""
    unshared: list[Neighbour]
    """A few of the other neighbours."""


def label(entity: Entity) -> str:
    return entity.name or entity.key


def titled(entity: Entity) -> str:
    """With its key, which tells namesakes apart."""
    return f"{entity.name} ({entity.key})" if entity.name else entity.key


class GraphView:
    def __init__(self, driver: Driver, name: str) -> None:
        info = journal.settled(driver, name)
        self.name, self.labels, self.locator = name, info.labels, locator(driver, name)
        self.loaded = info.kind == "loaded"
        self._layout = (Vocabulary if self.loaded else Definition).parse(info.layout)

    def entities(self, tx: Tx, ids: Iterable[str]) -> dict[str, Entity]:
        """By element id, and without the nodes that are not in this graph."""
        if not (ids := sorted(set(ids))):
            return {}
        if isinstance(self._layout, Definition):
            nodes = export.members(tx, self._layout, ids)
            return dict(zip(nodes, self._layout.entities(nodes), strict=True))
        [columns] = database.run(tx, "graphs/read_defined", ids=ids)
        nodes = {
            id_: Node(labels, dict(zip(names, values, strict=True)))
            for id_, labels, names, values in zip(*columns, strict=True)
        }
        return {
            id_: to_entity(node, self._layout)
            for id_, node in nodes.items()
            if PRESENT in node.labels and node.properties["graph"] == self.name
        }

    def side(self, tx: Tx, node: str, other: str | None, other_graph: "GraphView") -> Side:
        """The node with this element id, as seen beside `other`."""
        [(neighbours, shared, cut, rest)] = database.run(
            tx,
            "review/read_neighbors",
            node=node,
            graph=self.name,
            labels=self.labels,
            other=other,
            otherGraph=other_graph.name,
            otherLabels=other_graph.labels,
            limit=MOST_RELATIONSHIPS,
            shown=UNSHARED_SHOWN,
        )
        entities = self.entities(tx, [node, *(id_ for id_, _, _ in rest)])
        unshared = [
            Neighbour(entities[id_], sorted({Edge(*edge) for edge in edges}), linked)
            for id_, edges, linked in rest
            if id_ in entities
        ]
        return Side(self.name, entities[node], neighbours, shared, cut, unshared)

    def relation_types(self, keys: Iterable[str]) -> list[str]:
        """What these relations of the graph's files are called in Neo4j."""
        types = inverse(self._layout.types) if isinstance(self._layout, Vocabulary) else {}
        return [types.get(key, local_name(key)) for key in keys]
