"""Changes to a loaded graph that are all or nothing, however large they are.

The writer marks the graph as `writing`, and stores with each transaction but the last the steps
that undo it. It holds a lock that dies with its connection, so whoever gets the lock and finds
the mark knows that the writer has gone, and settles what it left.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from uuid import uuid4

from neo4j import Driver
from neo4j.exceptions import DriverError, Neo4jError

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph
from sameas_loaders.progress import track
from sameas_loaders.store import catalog, database
from sameas_loaders.store.catalog import GraphInfo
from sameas_loaders.store.database import BATCH, Tx, run
from sameas_loaders.store.difference import Change, Contents, Difference, Step, chunks
from sameas_loaders.store.vocabulary import Vocabulary

# As estimated in `difference`. It suits a server with 512 MB of heap.
TRANSACTION_BYTES = 32 * 2**20


@contextmanager
def exclusive(driver: Driver, name: str) -> Iterator[GraphInfo | None]:
    """Wait to be the only writer of a graph, and give it as its last finished write left it."""
    with database.session(driver) as session:
        lock = session.begin_transaction(timeout=0)
        try:
            run(lock, "graphs/lock", graph=name)
            yield settle(driver, name)
        finally:
            with suppress(DriverError, Neo4jError):  # A lost connection has released it.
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
    """Make `changes` and replace `old` by `new`, or do neither. The caller holds `exclusive`."""
    marked = replace(old or replace(new, entities=None), revision=new.revision, writing=True)
    parts = _transactions(changes) or [[]]

    def write(tx: Tx, number: int) -> None:
        _make(tx, new.name, parts[number])
        if number == len(parts) - 1:
            # The mark outlasts this commit, which readers can see in part while it is applied.
            catalog.save(tx, replace(new, writing=True, committed=True))
        elif old:  # A first load is undone by removing the graph.
            for offset, change in enumerate(parts[number]):
                step = json.dumps(change.backward(), ensure_ascii=False)
                order = sum(map(len, parts[:number])) + offset
                run(tx, "graphs/push_undo", graph=new.name, number=order, step=step)

    try:
        _fenced(driver, new.name, old, partial(catalog.save, info=marked))
        for number in track(range(len(parts)), "Writing"):
            _fenced(driver, new.name, marked, partial(write, number=number))
    finally:
        with suppress(SameasError):  # If the server has gone, the next command settles it.
            settle(driver, new.name)


def settle(driver: Driver, name: str) -> GraphInfo | None:
    """Undo a load that did not commit, or finish a drop, and unmark. The caller has the lock."""
    info = catalog.everything(driver).get(name)
    if not (info and info.writing):
        return info
    # A writer that is still alive but has lost its lock stops at the new revision.
    claimed = replace(info, revision=new_revision())
    _fenced(driver, name, info, partial(catalog.save, info=claimed))
    if claimed.entities is None:
        _remove(driver, claimed)
        return None

    def pop(tx: Tx) -> bool:
        steps = run(tx, "graphs/pop_undo", graph=name, wanted=not claimed.committed)
        if steps and not claimed.committed:
            _take(tx, name, Step(*json.loads(steps[0]["step"])))
        return bool(steps)

    while _fenced(driver, name, claimed, pop):
        pass
    unmarked = replace(claimed, writing=False, committed=False)
    _fenced(driver, name, claimed, partial(catalog.save, info=unmarked))
    sweep(driver, name)
    return unmarked


def sweep(driver: Driver, name: str) -> int:
    """Delete the retired nodes that nothing holds, and count the rest. The caller has the lock."""
    while database.execute(driver, "graphs/purge", graph=name, limit=BATCH)[0]["deleted"]:
        pass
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
    for part in track(_transactions(Difference(stored, nothing, vocabulary).changes()), "Removing"):
        _fenced(driver, info.name, info, partial(_make, name=info.name, changes=part))
    sweep(driver, info.name)
    _fenced(driver, info.name, info, lambda tx: run(tx, "graphs/forget", graph=info.name))


def _transactions(changes: Iterable[Change]) -> list[list[Change]]:
    listed = list(changes)
    return [listed[part] for part, _ in chunks((item.size for item in listed), TRANSACTION_BYTES)]


def _make(tx: Tx, name: str, changes: list[Change]) -> None:
    for change in changes:
        _take(tx, name, change.forward())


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
