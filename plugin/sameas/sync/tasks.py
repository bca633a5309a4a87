"""Bringing one alignment up to date, with every way that can end as an `Outcome`."""

import time
from dataclasses import dataclass, field, replace
from typing import Literal

from neo4j import Driver
from neo4j.exceptions import DriverError, Neo4jError

from sameas.exchange import read_pairs
from sameas.links import BusyError, Changes, MassRemovalError, update
from sameas.sync.config import Task
from sameas_loaders.errors import SameasError

RETRY_AFTER = (5, 30)
"""Seconds before each new attempt, once the driver's own retries have run out."""

Status = Literal["published", "unchanged", "dry run", "busy", "stopped", "failed"]
EXIT_CODES: dict[Status, int] = {"failed": 1, "stopped": 3, "busy": 4}


@dataclass(frozen=True)
class Outcome:
    source: str
    target: str
    status: Status
    changes: Changes = field(default_factory=Changes)
    run_id: str | None = None
    reconsidered: int = 0
    """How many entities the run worked on."""
    seconds: float = 0
    error: str | None = None
    job_id: str | None = None


def exit_code(outcomes: list[Outcome]) -> int:
    """0 if every alignment is current, else the code of the gravest outcome."""
    return min((EXIT_CODES[o.status] for o in outcomes if o.status in EXIT_CODES), default=0)


def perform(driver: Driver, task: Task) -> Outcome:
    start = time.perf_counter()
    for pause in (*RETRY_AFTER, None):
        try:
            outcome = _attempt(driver, task)
            break
        except SameasError as error:
            outcome = Outcome(task.source, task.target, _status(error), error=str(error))
            if pause is None or not _transient(error):
                break
            time.sleep(pause)
    return replace(outcome, seconds=round(time.perf_counter() - start, 3))


def _attempt(driver: Driver, task: Task) -> Outcome:
    seeds = read_pairs(task.seeds) if task.seeds else []
    graphs = task.source, task.target
    run = update(driver, *graphs, task.settings, seeds=seeds, policy=task.policy)
    if isinstance(run, Changes):
        return Outcome(*graphs, "unchanged", run)
    if task.policy.dry_run:
        return Outcome(*graphs, "dry run", run.changes, None, run.reconsidered)
    return Outcome(*graphs, "published", run.changes, run.id, run.reconsidered)


def _status(error: SameasError) -> Status:
    if isinstance(error, BusyError):
        return "busy"
    return "stopped" if isinstance(error, MassRemovalError) else "failed"


def _transient(error: SameasError) -> bool:
    cause = error.__cause__
    # A commit whose answer was lost is a DriverError too. A whole run is safe to repeat.
    return isinstance(cause, DriverError) or (
        isinstance(cause, Neo4jError) and cause.is_retryable()
    )
