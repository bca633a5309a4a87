"""Making a kept run's links the stored ones. A new run, a rollback and a repair all end here.

The alignment first notes the run as pending. Its links then change in transactions that each hold
all the changes to the nodes that they touch, so a reader finds a node's old link or its new one.
A publish that is cut off leaves the note, and whoever comes next publishes that run again.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from functools import partial

import polars as pl
from neo4j import Driver

from sameas.links.clusters import components
from sameas.links.lease import BusyError, Writer
from sameas.links.pair import MAYBE, SAME, Pair, alignment_name
from sameas.links.plan import ENDS, Changes, Plan, count_decisions, make_plan
from sameas.links.proposals import PROPOSAL_SCHEMA
from sameas.links.runs import (
    NO_RUN,
    AlignmentState,
    RunRecord,
    find_run,
    list_runs,
    read_alignments,
    read_table,
)
from sameas_cypher import escape, statement
from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.progress import track
from sameas_loaders.store import database, journal
from sameas_loaders.store.database import Tx

LINKS_PER_TRANSACTION = 10_000
LONGEST_PUBLISH = 3600


@contextmanager
def exclusive(driver: Driver, name: str) -> Iterator[Writer]:
    """Be the only writer of an alignment, with no publish left unfinished."""
    database.prepare(driver, "links/schema")
    with Writer(driver).holding(name) as writer:
        _finish_pending(writer, name)
        finish_cut_off(driver)
        yield writer


def publishing(writer: Writer) -> AbstractContextManager[Writer]:
    """Alignments publish in turn, because a cluster can hold links of several."""
    return writer.holding("publishing", LONGEST_PUBLISH) if writer.leases else nullcontext(writer)


def finish_cut_off(driver: Driver) -> None:
    """Finish every publish that was cut off. One whose writer still has its lease is left."""
    for state in read_alignments(driver).values():
        if state.pending is not None:
            with suppress(BusyError), Writer(driver).holding(state.name, wait=0) as writer:
                _finish_pending(writer, state.name)


def rollback(
    driver: Driver, source: str, target: str, to: str | None = None, *, dry_run: bool = False
) -> Changes:
    """Restore the links of the run `to`, by default the one before the current run.

    Undoing an alignment's first run removes its links. Decisions stay as they are.
    """
    name = find_alignment(driver, source, target).name
    with nullcontext(Writer(driver)) if dry_run else exclusive(driver, name) as writer:
        state = find_alignment(driver, source, target)
        runs = {r.id: r for r in list_runs(driver) if r.alignment_name == state.name}
        if to is None:
            if state.current == NO_RUN:
                raise SameasError(f"Every run of {state.name} has been rolled back already.")
            to = runs[state.current].previous
            if to not in (NO_RUN, *runs):
                raise SameasError(f"The current run of {state.name} is the oldest that is kept.")
        elif to not in runs:
            raise SameasError(unknown(f"kept run of {state.name} with the id", to, runs))
        return restore(writer, Pair.open(driver, source, target), runs.get(to))


def restore(writer: Writer, pair: Pair, run: RunRecord | None) -> Changes:
    """Publish a kept run, or no links at all. A writer without a lease only counts."""
    pair = pair.starting_at(run.source) if run else pair
    with publishing(writer) as publisher:
        plan = _plan_of(writer.driver, pair, run)
        state = find_alignment(writer.driver, pair.source, pair.target)
        if writer.leases and (
            plan.changes.any or state.pending is not None or state.current != _id(run)
        ):
            publisher.execute("links/set_pending", alignment=pair.name, runId=_id(run))
            publish(publisher, pair, plan, run)
    return plan.changes


def publish(writer: Writer, pair: Pair, plan: Plan, run: RunRecord | None) -> None:
    """Carry out the plan of the pending run, and make that run the current one."""
    _carry_out(writer, pair, plan)
    last = plan
    # A decision that came after the plan could not displace the links that were still to come.
    while last.adds and database.read(writer.driver, count_decisions) != last.decisions:
        last = _plan_of(writer.driver, pair, run)
        _carry_out(writer, pair, last)
    relations = read_table(writer.driver, run, "relations").filter(rank=1).to_dicts() if run else []
    writer.execute("links/finish_publish", alignment=pair.name, runId=_id(run), relations=relations)
    if len(plan.remove):
        for graph in {pair.source, pair.target}:
            journal.purge(writer.driver, graph)


def find_alignment(driver: Driver, source: str, target: str) -> AlignmentState:
    states, name = read_alignments(driver), alignment_name(source, target)
    if name not in states:
        advice = "" if states else " Make one with `sameas align`."
        raise SameasError(unknown("alignment", name, states) + advice)
    return states[name]


def _finish_pending(writer: Writer, name: str) -> None:
    state = read_alignments(writer.driver).get(name)
    if state and state.pending is not None:
        pair = Pair.open(writer.driver, state.source, state.target)
        restore(writer, pair, find_run(writer.driver, state.pending))


def _plan_of(driver: Driver, pair: Pair, run: RunRecord | None) -> Plan:
    proposals = read_table(driver, run, "proposals") if run else PROPOSAL_SCHEMA.to_frame()
    many_to_one = bool(run and run.settings["many_to_one"])
    return database.read(driver, lambda tx: make_plan(tx, pair, proposals, many_to_one))


def _carry_out(writer: Writer, pair: Pair, plan: Plan) -> None:
    # Links of other alignments make room first, and are let through last.
    _retype(writer, plan.retype.filter(type=MAYBE))
    for remove, create in track(_transactions(plan), "Publishing"):
        writer.write(partial(_replace, pair=pair, remove=remove, create=create))
    _retype(writer, plan.retype.filter(type=SAME))


def _id(run: RunRecord | None) -> str:
    return run.id if run else NO_RUN


def _transactions(plan: Plan) -> list[tuple[pl.DataFrame, pl.DataFrame]]:
    """Split the removals and creations so that those which share a node stay together."""
    ends = pl.concat([plan.remove.select(ENDS), plan.create.select(ENDS)])
    group = components(ends, pl.col("start"), pl.col("end"))
    batch = (group.rank("min") - 1) // LINKS_PER_TRANSACTION
    of_removal, of_creation = batch.head(len(plan.remove)), batch.slice(len(plan.remove))
    return [
        (plan.remove.filter(of_removal == number), plan.create.filter(of_creation == number))
        for number in batch.unique().sort()
    ]


def _replace(tx: Tx, pair: Pair, remove: pl.DataFrame, create: pl.DataFrame) -> None:
    ends = remove.select(ENDS).to_dict(as_series=False)
    database.run(tx, "links/remove_links", alignment=pair.name, **ends)
    shared = {
        "alignment": pair.name,
        "sourceGraph": pair.source,
        "targetGraph": pair.target,
        "loaded": pair.loaded,
    }
    # An element id holds only within a transaction. The statement checks those of loaded graphs.
    for (kind,), links in (create if pair.loaded else pair.locate(tx, create)).group_by("type"):
        columns = links.drop("type", "sourceGraph", "targetGraph").to_dict(as_series=False)
        tx.run(statement("links/create_links", type=escape(kind)), columns | shared).consume()


def _retype(writer: Writer, links: pl.DataFrame) -> None:
    for part in links.select(*ENDS, "runId", "type", "conflict").iter_slices(LINKS_PER_TRANSACTION):
        writer.execute("links/retype_links", links=part.to_dicts())
