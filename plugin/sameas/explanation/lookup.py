"""From what a user types to the alignments and nodes that it means."""

import polars as pl
from neo4j import Driver

from sameas.explanation.explainer import Explainer
from sameas.explanation.result import Explanation
from sameas.links import RunRecord, finish_cut_off, list_runs
from sameas_loaders.errors import SameasError
from sameas_loaders.store import catalog, database

MOST_MATCHES = 20

Place = tuple[Explainer, int]
"""An alignment, and 0 for its source or 1 for its target."""


def explain(
    driver: Driver, node: str, other: str | None = None, *, graph: str | None = None
) -> list[Explanation]:
    """Explain two nodes, or one node and its best partner, in each alignment that has them.

    A node is given by its key or else its name. `graph` is the graph of the first.
    """
    explainers = [Explainer(driver, run) for run in current_runs(driver, graph)]
    places = [(e, side) for e in explainers for side in range(len({*e.graph_names}))]
    firsts = _find(node, [(e, side) for e, side in places if graph in (None, e.graph_names[side])])
    everywhere = [(e, side) for e in explainers for side in (0, 1)]
    seconds = {place: [None] for place in everywhere} if other is None else _find(other, everywhere)
    pairs = [
        (explainer, (second, key) if side else (key, second))
        for (explainer, side), keys in firsts.items()
        for key in keys
        for second in seconds[explainer, 1 - side]
        if key != second or not explainer.within_one_graph
    ]
    if not pairs:
        raise SameasError(f"{node!r} and {other!r} are not on the two sides of any alignment.")
    if len(pairs := list(dict.fromkeys(pairs))) > MOST_MATCHES:
        raise SameasError(f"That would explain {len(pairs):,} pairs. Give keys instead of names.")
    return [explainer.explain(*keys) for explainer, keys in pairs]


def current_runs(
    driver: Driver, source: str | None = None, target: str | None = None
) -> list[RunRecord]:
    """The current run of every alignment, or of those that the named graphs take part in."""
    named = [name for name in (source, target) if name is not None]
    for name in named:
        catalog.find(driver, name)
    finish_cut_off(driver)
    runs = [
        run
        for run in list_runs(driver, source, target)
        if run.state == "current" and (target is None or {*named} == {run.source, run.target})
    ]
    if not runs:
        subject = f" of {' and '.join(map(repr, named))}" if named else ""
        raise SameasError(f"There is no alignment{subject}. Make one with `sameas align`.")
    return runs


def only_run(driver: Driver, source: str | None = None, target: str | None = None) -> RunRecord:
    """The current run of two graphs, which need not be named if there is only one choice."""
    first, *others = runs = current_runs(driver, source, target)
    if others:
        choices = "; ".join(sorted(f"{run.source} {run.target}" for run in runs))
        raise SameasError(f"There are several alignments. Name the two graphs of one: {choices}.")
    return first


def _find(text: str, places: list[Place]) -> dict[Place, list[str]]:
    """The keys that a text stands for in each place: itself, or those of nodes with that name."""
    found = {place: _located(text, place) for place in places}
    names = {(e, side): e.names[side] for e, side in places}
    if text and not any(found.values()):
        named = pl.col("name").str.to_lowercase() == text.lower()
        found = {place: names[place].filter(named)["key"].to_list() for place in places}
    if not any(found.values()):
        alike = pl.concat(names.values())["name"].unique().sort()
        alike = alike.filter(alike.str.to_lowercase().str.contains(text.lower(), literal=True))
        hint = f" Names that hold it: {', '.join(map(repr, alike[:5]))}." if len(alike) else ""
        raise SameasError(f"No aligned node has the key or name {text!r}.{hint}")
    return found


def _located(key: str, place: Place) -> list[str]:
    explainer, side = place
    locator = explainer.graphs[side].locator
    return list(database.read(explainer.driver, lambda tx: locator.locate(tx, [key])))
