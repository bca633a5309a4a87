"""One pass over the listed alignments and the queue, and a worker that keeps making passes."""

import logging
import time
from collections.abc import Iterator
from threading import Event

from neo4j import Driver

from sameas.sync.config import Config
from sameas.sync.jobs import run_jobs
from sameas.sync.tasks import Outcome, perform
from sameas_loaders.errors import SameasError

POLL_SECONDS = 2.0


def sync(
    driver: Driver, config: Config, *, full: bool = False, dry_run: bool = False
) -> list[Outcome]:
    """Bring each listed alignment up to date, then run the queued jobs.

    One that fails does not stop the others. `full` aligns everything anew, changed or not.
    A dry run leaves the queue alone.
    """
    tasks = config.with_policy(incremental=not full, dry_run=dry_run).tasks
    outcomes = [perform(driver, task) for task in tasks]
    return outcomes if dry_run else [*outcomes, *run_jobs(driver, config)]


def work(driver: Driver, config: Config, stop: Event | None = None) -> Iterator[Outcome]:
    """Sync now and then on schedule, and run jobs as they come, until `stop` is set."""
    stop = stop or Event()
    due = time.monotonic()
    while not stop.is_set():
        if time.monotonic() >= due:
            due = time.monotonic() + 60 * config.every_minutes
            yield from (perform(driver, task) for task in config.tasks)
        try:
            yield from run_jobs(driver, config)
        except SameasError as error:  # A worker outlives a server that is down for a while.
            logging.getLogger("sameas").warning("The queue could not be read. %s", error)
        stop.wait(min(POLL_SECONDS, max(0, due - time.monotonic())))
