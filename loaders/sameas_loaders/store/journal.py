"""Changes to a loaded graph that are all or nothing, however large they are.

A change that fits one transaction is one transaction. A larger one marks the graph as `writing`
and stores, with each transaction, the steps that undo it. The writer holds a lock that dies with
its connection, so whoever gets the lock and finds the mark knows to undo the rest.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from uuid import uuid4

from neo4j import Driver

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph
from sameas_loaders.progress import track
from sameas_loaders.store import catalog, database
from sameas_loaders.store.catalog import GraphInfo
from sameas_loaders.store.database import BATCH, Tx, run
from sameas_loaders.store.difference import Change, Contents, Difference, Step, chunks
from sameas_loaders.store.vocabulary import Vocabulary

TRANSACTION_BYTES = 128 * 2**20


@contextmanager
def exclusive(driver: Driver, name: str) -> Iterator[GraphInfo | None]:
    """Wait to be the only writer of a graph, and give it as its last finished write left it."""
    with database.session(driver) as session:
        lock = session.begin_transaction(timeout=0)
        try:
            run(lock, "graphs/lock", graph=name)
            yield recover(driver, name)
        finally:
            lock.close()


def settled(driver: Driver, name: str) -> GraphInfo:
    """Find a graph, once no load of it is under way or cut off."""
    info = catalog.everything(driver).get(name)
    if info and not info.writing:
        return info
    if info:
        with exclusive(driver, name) as info:
            if info:
                return info
    return catalog.find(driver, name)


def tidy(driver: Driver) -> None:
    """Undo the loads that were cut off, without waiting for those that are under way."""
    for info in catalog.everything(driver).values():
        if info.writing:
            with suppress(SameasError):
                with database.session(driver) as session:
                    probe = session.begin_transaction(timeout=1)
                    run(probe, "graphs/lock", graph=info.name)
                    probe.rollback()
                settled(driver, info.name)


def apply(driver: Driver, old: GraphInfo | None, new: GraphInfo, changes: Iterable[Change]) -> None:
    """Make `changes`, and replace `old` by `new`. The caller holds `exclusive`."""
    # A graph that had no finished load before is undone by removing it, so it needs no journal.
    meanwhile = replace(old or replace(new, entities=None), revision=new.revision, writing=True)
    numbered = list(enumerate(changes))
    *parts, last = _transactions(numbered) or [[]]

    def write(tx: Tx, part: Sequence[tuple[int, Change]]) -> None:
        for number, change in part:
            _take(tx, new.name, change.forward())
            if old and part is not last:
                step = json.dumps(change.backward(), ensure_ascii=False)
                run(tx, "graphs/push_undo", graph=new.name, number=number, step=step)
        if part is last:
            catalog.save(tx, new)

    if parts:
        _fenced(driver, new.name, old, partial(catalog.save, info=meanwhile))
    for part in track([*parts, last], "Writing"):
        _fenced(driver, new.name, meanwhile if parts else old, partial(write, part=part))


def recover(driver: Driver, name: str) -> GraphInfo | None:
    """Undo a load that was cut off, or finish such a drop. The caller holds the lock."""
    info = catalog.everything(driver).get(name)
    if not (info and info.writing):
        _repeat(driver, "graphs/discard_undo", name)
        return info
    # A writer that is still alive but has lost its lock stops at the new revision.
    claimed = replace(info, revision=new_revision())
    _fenced(driver, name, info, partial(catalog.save, info=claimed))
    if claimed.entities is None:
        _remove(driver, claimed)
        return None

    def undo(tx: Tx) -> bool:
        for (step,) in run(tx, "graphs/pop_undo", graph=name):
            _take(tx, name, Step(*json.loads(step)))
            return True
        catalog.save(tx, replace(claimed, writing=False))
        return False

    while _fenced(driver, name, claimed, undo):
        pass
    sweep(driver, name)
    return replace(claimed, writing=False)


def sweep(driver: Driver, name: str) -> int:
    """Delete the retired nodes that nothing holds, and count the rest. The caller has the lock."""
    _repeat(driver, "graphs/purge", name)
    [(retired,)] = database.fetch(driver, "graphs/count_retired", graph=name)
    return int(retired)


def purge(driver: Driver, name: str) -> None:
    """Delete the retired nodes that nothing holds any more, as after their links have gone."""
    with exclusive(driver, name):
        sweep(driver, name)


def new_revision() -> str:
    return uuid4().hex


def _remove(driver: Driver, info: GraphInfo) -> None:
    vocabulary = Vocabulary.parse(info.layout)
    stored = database.read(driver, partial(Contents.read, name=info.name))
    nothing = Contents.of(Graph.of([]), info.name, vocabulary)

    def write(tx: Tx, part: Sequence[tuple[int, Change]]) -> None:
        for _, change in part:
            _take(tx, info.name, change.forward())

    changes = list(enumerate(Difference(stored, nothing, vocabulary).changes()))
    for part in track(_transactions(changes), "Removing"):
        _fenced(driver, info.name, info, partial(write, part=part))
    sweep(driver, info.name)
    _fenced(driver, info.name, info, lambda tx: run(tx, "graphs/forget", graph=info.name))


def _transactions(changes: list[tuple[int, Change]]) -> list[list[tuple[int, Change]]]:
    sizes = (change.size for _, change in changes)
    return [changes[part] for part, _ in chunks(sizes, TRANSACTION_BYTES)]


def _take(tx: Tx, name: str, step: Step) -> None:
    run(tx, f"graphs/{step.statement}", graph=name, **step.parameters)


def _fenced(
    driver: Driver, name: str, expected: GraphInfo | None, work: Callable[[Tx], object]
) -> object:
    """Run `work` in a transaction, unless someone else has written the graph since `expected`."""

    def checked(tx: Tx) -> object:
        revisions = [revision for (revision,) in run(tx, "graphs/fence", graph=name)]
        if revisions != ([expected.revision] if expected else []):
            raise SameasError(f"Another command took over the graph {name!r}. Try again.")
        return work(tx)

    return database.write(driver, checked)


def _repeat(driver: Driver, statement: str, name: str) -> None:
    while database.execute(driver, statement, graph=name, limit=BATCH)[0]["deleted"]:
        pass
