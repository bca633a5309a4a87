"""Writing a graph into Neo4j, and taking it out again."""

import dataclasses
from functools import partial

from neo4j import Driver

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph
from sameas_loaders.store import catalog, database, journal
from sameas_loaders.store.catalog import GraphInfo
from sameas_loaders.store.difference import Contents, Difference
from sameas_loaders.store.vocabulary import Vocabulary

MAX_KEY_BYTES = 7500  # With the graph's name, a key must fit the 8 KB of an index entry.
FEW = 10


@dataclasses.dataclass(frozen=True)
class Loaded:
    graph: str
    entities: int
    triples: int
    entities_added: int
    entities_changed: int
    entities_removed: int
    triples_added: int
    triples_removed: int
    retired: int
    """Nodes that are no longer in the graph, but stay for a link or something a user added."""


def write_graph(driver: Driver, name: str, graph: Graph, *, replace: bool = False) -> Loaded:
    """Make the stored graph `name` equal to `graph`, writing only what differs.

    Without `replace`, it refuses to remove most of the entities, as the wrong file would.
    """
    catalog.check_name(name)
    _check_keys(graph)
    database.prepare(driver)
    with journal.exclusive(driver, name) as old:
        if old and old.kind != "loaded":
            raise SameasError(
                f"The graph {name!r} is defined over your own nodes. "
                "Choose another name, or drop it first."
            )
        stored = database.read(driver, partial(Contents.read, name=name))
        vocabulary = Vocabulary.parse(old.layout) if old else Vocabulary()
        vocabulary = vocabulary.covering(graph, *stored.names_in_use())
        difference = Difference(stored, Contents.of(graph, name, vocabulary), vocabulary)
        if not replace:
            _check_loss(name, len(difference.retired), len(stored.nodes))
        changes = list(difference.changes())
        if changes or not old or old.layout != vocabulary.dump():
            new = GraphInfo(
                name,
                "loaded",
                vocabulary.dump(),
                journal.new_revision(),
                entities=len(graph),
                triples=len(graph.triples),
            )
            journal.apply(driver, old, new, changes)
        return Loaded(
            name,
            len(graph),
            len(graph.triples),
            entities_added=len(difference.created) + len(difference.revived),
            entities_changed=len(difference.changed),
            entities_removed=len(difference.retired),
            triples_added=len(difference.new_edges),
            triples_removed=len(difference.old_edges),
            retired=journal.sweep(driver, name),
        )


def remove_graph(driver: Driver, name: str) -> int:
    """Remove what `load` or `define` made, and count the nodes that stay for a user's sake."""
    with journal.exclusive(driver, name) as info:
        if info and info.kind == "loaded":
            dropped = dataclasses.replace(info, writing=True, entities=None)
            database.write(driver, partial(catalog.save, info=dropped))
            journal.settle(driver, name)
        else:
            database.execute(driver, "graphs/forget", graph=name)
        return journal.sweep(driver, name)


def _check_keys(graph: Graph) -> None:
    if not graph.entities:
        raise SameasError("There is nothing to load: the input holds no entities.")
    longest = max(graph.keys, key=lambda key: len(key.encode()))
    if len(longest.encode()) > MAX_KEY_BYTES:
        raise SameasError(
            f"The key that starts with {longest[:40]!r} is longer than {MAX_KEY_BYTES:,} bytes."
        )


def _check_loss(name: str, lost: int, stored: int) -> None:
    if lost > stored / 2 and (lost >= FEW or lost == stored):
        raise SameasError(
            f"This would remove {lost:,} of the {stored:,} entities of the graph {name!r}, since a "
            "load makes a graph equal to its files. Name all its files in one load, choose "
            "another name, or pass --replace."
        )
