"""A run through the database: read, align, keep the run, publish the difference."""

import json
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from secrets import token_hex

import numpy as np
import polars as pl
from neo4j import Driver

from sameas.links.inputs import VERSION, Inputs
from sameas.links.lease import Writer
from sameas.links.pair import MAYBE, SAME, Pair
from sameas.links.plan import Changes, Plan, make_plan
from sameas.links.proposals import PROPOSAL_SCHEMA, among, carry_over, propose
from sameas.links.publishing import exclusive, publish, publishing, restore
from sameas.links.runs import (
    NO_RUN,
    Run,
    RunRecord,
    find_run,
    read_alignments,
    read_table,
    write_table,
)
from sameas.results import Alignment
from sameas.settings import Settings
from sameas_loaders.errors import SameasError
from sameas_loaders.store import database

HISTOGRAM_BINS = 20
ALWAYS_REMOVABLE = 2
"""So few links are no large share, however small the alignment."""


class MassRemovalError(SameasError):
    """A run would remove more links than its policy allows, and was not published."""


@dataclass(frozen=True)
class Policy:
    """How `update` treats the run before it. The defaults suit a job that nobody watches."""

    incremental: bool = True
    """Work only on what has changed, and make no run if nothing has."""
    max_removal: float = 0.25
    """The share of the accepted links that one run may remove."""
    keep_runs: int | None = None
    """How many runs the alignment keeps from now on. None leaves that as it is."""
    dry_run: bool = False


def align(
    driver: Driver,
    source: str,
    target: str,
    settings: Settings = Settings(),
    *,
    seeds: Iterable[tuple[str, str]] = (),
    dry_run: bool = False,
) -> Run:
    """Align two graphs in full, and make the stored links equal to the result.

    Decisions and users' own links count as knowledge, beside the (source key, target key) `seeds`.
    A dry run says what would change, and writes nothing.
    """
    policy = Policy(incremental=False, max_removal=1, dry_run=dry_run)
    run = update(driver, source, target, settings, seeds=seeds, policy=policy)
    assert isinstance(run, Run)
    return run


def update(
    driver: Driver,
    source: str,
    target: str,
    settings: Settings = Settings(),
    *,
    seeds: Iterable[tuple[str, str]] = (),
    policy: Policy = Policy(),
) -> Run | Changes:
    """Bring an alignment up to date.

    If its input has not changed there is no run, and the result counts the links that had to be
    put back, as after their nodes were deleted and made again.
    """
    name = Pair.open(driver, source, target).name
    with nullcontext(Writer(driver)) if policy.dry_run else exclusive(driver, name) as writer:
        clock = _Clock()
        with clock.timing("export"):
            inputs = Inputs.read(driver, (source, target), settings, seeds)
            digest, state = inputs.digest, read_alignments(driver).get(name)
            previous = find_run(driver, state.current) if state else None
        if policy.incremental and state and state.digest == digest:
            return restore(writer, inputs.pair, previous)
        return _run(writer, inputs, previous, policy, clock)


class _Clock:
    def __init__(self) -> None:
        self.started_at = datetime.now(UTC)
        self.timings: dict[str, float] = {}

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.timings[stage] = time.perf_counter() - start


def _run(
    writer: Writer, inputs: Inputs, previous: RunRecord | None, policy: Policy, clock: _Clock
) -> Run:
    driver, pair, settings = writer.driver, inputs.pair, inputs.settings
    alignment, reconsidered = inputs.solve(driver, previous if policy.incremental else None)
    clock.timings |= alignment.timings
    with clock.timing("publish"), publishing(writer) as publisher:
        run_id = token_hex(6)
        old = read_table(driver, previous, "proposals") if previous else PROPOSAL_SCHEMA.to_frame()
        proposals = propose(alignment.links, run_id, settings.method, inputs.seeds).filter(
            ~among(inputs.decided.seeds, "sourceKey", "targetKey")
        )
        if previous and previous.source == pair.source:
            proposals = carry_over(proposals, old)
        elif previous:
            old = old.rename({"sourceKey": "targetKey", "targetKey": "sourceKey"})
        _guard(inputs, old, proposals, policy.max_removal)
        plan = database.read(
            driver, lambda tx: make_plan(tx, pair, proposals, settings.many_to_one)
        )
        record = RunRecord(
            id=run_id,
            alignment_name=pair.name,
            source=pair.source,
            target=pair.target,
            state="dry run" if policy.dry_run else "publishing",
            previous=previous.id if previous else NO_RUN,
            started_at=clock.started_at,
            version=VERSION,
            settings=asdict(settings),
            entities=(len(inputs.graphs[0]), len(inputs.graphs[1])),
            reconsidered=reconsidered,
            seeds=len(inputs.knowledge.seeds),
            rejections=len(inputs.knowledge.rejected),
            linked=len(plan.wanted.filter(type=SAME)) + plan.by_people,
            review=len(plan.wanted.filter(type=MAYBE)),
            changes=plan.changes,
            overlap=(float(alignment.overlap[0]), float(alignment.overlap[1])),
            histogram=_histogram(alignment),
            timings=clock.timings,
        )
        if not policy.dry_run:
            write_table(writer, record, "proposals", proposals)
            write_table(writer, record, "candidates", alignment.links)
            write_table(writer, record, "relations", alignment.relations)
            write_table(writer, record, "entities", inputs.entities)
            writer.execute("links/write_run", run=record.properties, digest=inputs.digest)
            publish(publisher, pair, plan, record)
            writer.execute("links/prune_runs", alignment=pair.name, keep=policy.keep_runs)
    if not policy.dry_run:
        writer.execute("links/write_timings", id=run_id, timings=json.dumps(clock.timings))
        record = replace(record, state="current")
    return Run(**vars(record), alignment=_as_published(alignment, plan), difference=plan.difference)


def _guard(inputs: Inputs, old: pl.DataFrame, new: pl.DataFrame, max_removal: float) -> None:
    before, after = (
        set(links.filter(type=SAME).select("sourceKey", "targetKey").rows()) for links in (old, new)
    )
    lost = before - after - inputs.decided.seeds - inputs.decided.rejected
    if len(lost) > max(max_removal * len(before), ALWAYS_REMOVABLE):
        source, target = inputs.graphs
        gone = sum(s not in source.positions or t not in target.positions for s, t in lost)
        raise MassRemovalError(
            f"This would remove {len(lost):,} of the {len(before):,} links of {inputs.pair.name}, "
            f"more than the {max_removal:.0%} allowed; {gone:,} of them have lost an entity. "
            "Nothing was changed. If this is right, sync with --force or raise max_removal."
        )


def _histogram(alignment: Alignment) -> list[int]:
    best = alignment.links.filter(rank=1)["confidence"].fill_null(0).to_numpy()
    return [int(count) for count in np.histogram(best, HISTOGRAM_BINS, (0, 1))[0]]


def _as_published(alignment: Alignment, plan: Plan) -> Alignment:
    held = frozenset(plan.wanted.drop_nulls("conflict").select("sourceKey", "targetKey").rows())
    status = pl.when(among(held)).then(pl.lit("review")).otherwise("status")
    return replace(alignment, links=alignment.links.with_columns(status=status))
