"""The verbs for graphs in Neo4j: load, define, export, list, drop and query."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from neo4j import Driver

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph
from sameas_loaders.readers import Files, ReadOptions, read_files
from sameas_loaders.store import catalog, database, journal, read_graph
from sameas_loaders.store.catalog import GraphInfo
from sameas_loaders.store.defining import Defined, define_graph
from sameas_loaders.store.loading import Loaded, remove_graph, write_graph

if TYPE_CHECKING:
    from sameas_loaders.tensors import Tensors


@dataclass(frozen=True)
class Dropped:
    graph: str
    retired: int
    """Loaded nodes that stay, because they hold something that a user added."""


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[tuple[Any, ...]]
    changes: dict[str, int]
    """What the statement wrote, such as `nodes_created`."""


def load(
    driver: Driver,
    contents: Files | Graph,
    graph: str,
    options: ReadOptions = ReadOptions(),
    *,
    replace: bool = False,
) -> Loaded:
    """Make `graph` equal to files, or to what `read_files` gave. Nodes that stay keep their links.

    Without `replace`, it refuses to remove most of the entities, as the wrong file would.
    """
    if not isinstance(contents, Graph):
        contents = read_files(contents, options)
    return write_graph(driver, graph, contents, replace=replace)


def define(
    driver: Driver,
    graph: str,
    labels: str | Sequence[str],
    key: str | None = None,
    names: str | Sequence[str] = (),
) -> Defined:
    """Make `graph` of the nodes that have any of `labels`, without changing or copying them.

    A name property is `title`, or `Movie.title` for one label. What is not given is proposed.
    """
    return define_graph(driver, graph, _listed(labels), key, _listed(names))


def export_tensors(driver: Driver, graph: str) -> "Tensors":
    """The adjacency, dual-graph and triple tensors of a graph, with the map back to its keys."""
    from sameas_loaders.tensors import Tensors  # scipy would slow down `query`.

    return Tensors(read_graph(driver, graph).graph)


def list_graphs(driver: Driver) -> list[GraphInfo]:
    journal.tidy(driver)
    return catalog.list_graphs(driver)


def drop(driver: Driver, graph: str) -> Dropped:
    """Remove a graph and its alignments. Whatever a user made stays."""
    from sameas.links import drop_alignments

    journal.settled(driver, graph)
    drop_alignments(driver, graph)
    return Dropped(graph, remove_graph(driver, graph))


def query(driver: Driver, cypher: str, parameters: Mapping[str, Any] | None = None) -> Table:
    """Run one statement. It is never retried, since it may not be safe to repeat."""
    if not cypher.strip():
        raise SameasError("The Cypher statement is empty.")
    with suppress(SameasError):  # Plain Cypher works on any database, whatever its format.
        _settle(driver)
    with database.session(driver) as session:
        result = session.run(cypher, dict(parameters or {}))
        columns, rows = list(result.keys()), list(map(tuple, result))
        counters = vars(result.consume().counters)
    changes = {name: count for name, count in counters.items() if not name.startswith("_")}
    return Table(columns, rows, changes)


def _settle(driver: Driver) -> None:
    """Undo the loads and finish the publishes that were cut off."""
    journal.tidy(driver)
    if any(row["pending"] is not None for row in database.fetch(driver, "links/read_alignments")):
        from sameas.links import finish_cut_off

        finish_cut_off(driver)


def _listed(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
