"""Reading a whole graph out of Neo4j."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from neo4j import Driver

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph, Relation
from sameas_loaders.names import term_name
from sameas_loaders.store import catalog, database, export, journal
from sameas_loaders.store.catalog import GraphInfo
from sameas_loaders.store.database import Tx
from sameas_loaders.store.definition import Definition
from sameas_loaders.store.locating import DefinedLocator, LoadedLocator, Locator
from sameas_loaders.store.nodes import PRESENT, to_entity
from sameas_loaders.store.vocabulary import Vocabulary

ATTEMPTS = 5


@dataclass(frozen=True)
class StoredGraph:
    name: str
    graph: Graph
    locator: Locator
    ids: list[str]
    """Each entity's element id when it was read: a hint, since ids are reused."""

    def locate(self, tx: Tx, keys: Iterable[str]) -> dict[str, str]:
        """Map keys to element ids in `tx`, leaving out nodes that went or (keyless) changed."""
        return self.locator.locate(tx, keys)

    def identify(self, tx: Tx, ids: Iterable[str]) -> dict[str, str]:
        """Map element ids from `tx` to keys, leaving out nodes that are not in the graph."""
        return self.locator.identify(tx, ids)


def read_graph(driver: Driver, name: str) -> StoredGraph:
    """Read a loaded or defined graph. It waits for a load, and never gives part of one."""
    for _ in range(ATTEMPTS):
        info = journal.settled(driver, name)
        reader = _read_loaded if info.kind == "loaded" else _read_defined
        # Isolation is only read committed, so a load that began meanwhile shows through.
        try:
            stored = database.read(driver, partial(reader, info=info))
        except SameasError:
            if catalog.everything(driver).get(name) == info:
                raise
        else:
            if catalog.everything(driver).get(name) == info:
                return stored
    raise SameasError(f"The graph {name!r} was loaded again each time it was read. Try later.")


def _read_defined(tx: Tx, info: GraphInfo) -> StoredGraph:
    definition = Definition.parse(info.layout)
    nodes = export.defined_nodes(tx, definition)
    types, triples = export.edges(tx, list(nodes), loaded=False)
    # neosemantics puts a namespace first, as in `sch__birthPlace`.
    relations = [Relation(type_, term_name(type_.rpartition("__")[2])) for type_ in types]
    graph = Graph(definition.entities(nodes), relations, triples)
    last_seen = dict(zip(graph.keys, nodes, strict=True))
    return StoredGraph(info.name, graph, DefinedLocator(definition, last_seen), list(nodes))


def _read_loaded(tx: Tx, info: GraphInfo) -> StoredGraph:
    vocabulary = Vocabulary.parse(info.layout)
    entities = {
        id_: to_entity(node, vocabulary)
        for id_, node in export.loaded_nodes(tx, info.name, PRESENT)
    }
    types, triples = export.edges(tx, list(entities), loaded=True)
    graph = Graph(list(entities.values()), list(map(vocabulary.relation, types)), triples)
    return StoredGraph(info.name, graph, LoadedLocator(info.name), list(entities))
