"""The `sameas.*` procedures for servers that allow no jar: the same statements, the same rows.

A node is a `neo4j.graph.Node` or its element id, fresh from a query.
"""

from collections.abc import Mapping
from typing import Any

from neo4j import Driver, Record
from neo4j.graph import Node

from sameas_loaders.errors import SameasError
from sameas_loaders.store import database

AnyNode = Node | str


def matches(driver: Driver, node: AnyNode) -> list[Record]:
    return _read(driver, "matches", node=node)


def cluster(driver: Driver, node: AnyNode) -> list[Record]:
    return _read(driver, "cluster", node=node)


def neighbors(driver: Driver, node: AnyNode) -> list[Record]:
    return _read(driver, "neighbors", node=node)


def explain(driver: Driver, node: AnyNode, other: AnyNode | None = None) -> list[Record]:
    return _read(driver, "explain", node=node, other=other)


def relations(driver: Driver, source: str | None = None, target: str | None = None) -> list[Record]:
    return _read(driver, "relations", source=source, target=target)


def runs(driver: Driver, source: str | None = None, target: str | None = None) -> list[Record]:
    return _read(driver, "runs", source=source, target=target)


def review_list(
    driver: Driver, source: str | None = None, target: str | None = None, limit: int = 100
) -> list[Record]:
    return _read(driver, "review_list", source=source, target=target, limit=limit)


def review_accept(driver: Driver, source: AnyNode, target: AnyNode, by: str = "unknown") -> Record:
    return _write(driver, "review_decide", source=source, target=target, by=by, decision="accepted")


def review_reject(driver: Driver, source: AnyNode, target: AnyNode, by: str = "unknown") -> Record:
    return _write(driver, "review_decide", source=source, target=target, by=by, decision="rejected")


def review_undo(driver: Driver, source: AnyNode, target: AnyNode) -> Record:
    return _write(driver, "review_undo", source=source, target=target)


def align(
    driver: Driver, source: str, target: str, config: Mapping[str, Any] | None = None
) -> Record:
    return _write(driver, "align", source=source, target=target, config=dict(config or {}))


def jobs(driver: Driver, limit: int = 100) -> list[Record]:
    return _read(driver, "jobs", limit=limit)


def _read(driver: Driver, name: str, /, **arguments: object) -> list[Record]:
    database.check_format(driver)
    return database.fetch(driver, f"procedures/{name}", **_with_ids(arguments))


def _write(driver: Driver, name: str, /, **arguments: object) -> Record:
    database.check_format(driver)
    if rows := database.execute(driver, f"procedures/{name}", **_with_ids(arguments)):
        return rows[0]
    raise SameasError("One of the two nodes no longer exists.")


def _with_ids(arguments: dict[str, object]) -> dict[str, object]:
    return {k: v.element_id if isinstance(v, Node) else v for k, v in arguments.items()}
