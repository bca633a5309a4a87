"""People's decisions on pairs, by the graphs' own keys. They outlast runs and rollbacks."""

from dataclasses import dataclass
from functools import cache
from getpass import getuser

from neo4j import Driver

from sameas.links import procedures
from sameas.links.publishing import finish_cut_off
from sameas.links.stored import current_run, entity_names
from sameas_loaders.errors import SameasError
from sameas_loaders.store import catalog, database, locator
from sameas_loaders.store.database import Tx

Node = tuple[str, str]
"""A graph's name, and a key in it."""


@dataclass(frozen=True)
class Doubt:
    """A pair that waits for a decision."""

    source: Node
    target: Node
    source_name: str
    target_name: str
    confidence: float
    conflict: str | None
    """Why a likely link was held back, if it was."""


def pending(
    driver: Driver, source: str | None = None, target: str | None = None, limit: int = 100
) -> list[Doubt]:
    """The pairs in review, likeliest first: all, or those of one graph, or those of two."""
    for graph in filter(None, [source, target]):
        catalog.find(driver, graph)
    finish_cut_off(driver)

    @cache
    def names(*graphs: str) -> dict[str, dict[str, str]]:
        run = current_run(driver, *graphs)
        return entity_names(driver, run) if run else {graph: {} for graph in graphs}

    doubts = []
    for row in procedures.review_list(driver, source, target, limit):
        link = row["link"]
        a, b = ((link[f"{end}Graph"], link[f"{end}Key"]) for end in ("source", "target"))
        if source not in (None, a[0]):
            a, b = b, a
        a_name, b_name = (names(a[0], b[0])[graph].get(key, "") for graph, key in (a, b))
        doubts.append(Doubt(a, b, a_name, b_name, row["confidence"], row["conflict"]))
    return doubts


def accept(driver: Driver, source: Node, target: Node, by: str | None = None) -> str:
    """Link two nodes for good. Returns `accepted`, or `unchanged` if they were already."""
    return _call(driver, "review_decide", source, target, decision="accepted", by=by or getuser())


def reject(driver: Driver, source: Node, target: Node, by: str | None = None) -> str:
    """Keep two nodes apart for good. Returns `rejected`, or `unchanged` if they were already."""
    return _call(driver, "review_decide", source, target, decision="rejected", by=by or getuser())


def undo(driver: Driver, source: Node, target: Node) -> str:
    """Take back the decision on two nodes, and restore the links that it displaced."""
    return _call(driver, "review_undo", source, target)


def _call(driver: Driver, statement: str, source: Node, target: Node, **parameters: str) -> str:
    locators = {graph: locator(driver, graph) for graph, _ in (source, target)}

    def find(tx: Tx, graph: str, key: str) -> str:
        if found := locators[graph].locate(tx, [key]):
            return found[key]
        raise SameasError(f"The graph {graph!r} has no node with the key {key!r}.")

    def decide(tx: Tx) -> str:
        ends = {"source": find(tx, *source), "target": find(tx, *target)}
        [row] = database.run(tx, f"procedures/{statement}", **ends, **parameters)
        return str(row["outcome"])

    database.prepare(driver, "links/schema")
    outcome, _, reason = database.write(driver, decide).partition(": ")
    if outcome == "refused":
        raise SameasError(f"Nothing was changed for {source[1]!r} and {target[1]!r}: {reason}.")
    return outcome
