"""The graphs that a database holds, one `SameasGraph` node each."""

from dataclasses import dataclass, field, fields
from typing import Literal

from neo4j import Driver

from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.store import database

MAX_NAME_LENGTH = 100


@dataclass(frozen=True)
class GraphInfo:
    name: str
    kind: Literal["loaded", "defined"]
    layout: str = field(repr=False)
    """As JSON, the `Vocabulary` of a loaded graph or the `Definition` of a defined one."""
    revision: str = field(repr=False)
    """Changes whenever someone starts to write the graph."""
    writing: bool = field(default=False, repr=False)
    """A load is under way, or was cut off."""
    committed: bool = field(default=False, repr=False)
    """That load has written everything, and must no longer be undone."""
    entities: int | None = None
    """None until the first load has finished, and once a drop has begun."""
    triples: int | None = None
    """Both counts are from the last `load` or `define`."""
    labels: list[str] = field(default_factory=list)
    """Those that select a defined graph, where Cypher can read them."""


def everything(driver: Driver) -> dict[str, GraphInfo]:
    """All graphs by name, including those whose first load has not finished."""
    database.check_format(driver)
    known = {item.name for item in fields(GraphInfo)}
    return {
        graph["name"]: GraphInfo(**{key: graph[key] for key in known & graph.keys()})
        for (graph,) in database.fetch(driver, "graphs/list")
    }


def list_graphs(driver: Driver) -> list[GraphInfo]:
    return [info for info in everything(driver).values() if info.entities is not None]


def find(driver: Driver, name: str) -> GraphInfo:
    graphs = {info.name: info for info in list_graphs(driver)}
    if name not in graphs:
        advice = "" if graphs else " Make one with `sameas load` or `sameas define`."
        raise SameasError(unknown("graph", name, graphs) + advice)
    return graphs[name]


def save(tx: database.Tx, info: GraphInfo) -> None:
    database.run(tx, "graphs/save", graph=info.name, properties=vars(info))


def check_name(name: str) -> None:
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
        raise SameasError(
            f"A graph's name must have 1 to {MAX_NAME_LENGTH} printable characters, "
            f"unlike {name[: MAX_NAME_LENGTH + 1]!r}."
        )
