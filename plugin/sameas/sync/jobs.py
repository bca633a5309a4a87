"""The queue that `CALL sameas.align` fills."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from neo4j import Driver

from sameas.links import BusyError
from sameas.links.lease import Writer
from sameas.sync.config import Config, Task, checked
from sameas.sync.tasks import Outcome, perform
from sameas_loaders.errors import unknown
from sameas_loaders.store import database

OPTIONS = {"method": "method", "precision": "precision", "manyToOne": "many_to_one"}
"""What a job may set, and the setting's name in Python."""
MOST_DEATHS = 3
"""A job that is too large for the memory must not kill its worker for ever."""
_STATES = {"busy": "queued", "failed": "failed", "stopped": "failed"}


def run_jobs(driver: Driver, config: Config) -> Iterator[Outcome]:
    """Run the waiting jobs, oldest first, unless another worker is doing so."""
    if not database.fetch(driver, "links/read_jobs"):
        return
    database.prepare(driver, "links/schema")
    with suppress(BusyError), Writer(driver).holding("jobs", wait=0) as writer:
        for (job,) in database.fetch(driver, "links/read_jobs"):
            job["deaths"] = job.get("deaths", 0) + (job["state"] == "running")
            started = {"state": "running", "deaths": job["deaths"]}
            writer.execute("links/update_job", id=job["id"], properties=started)
            outcome = replace(_run(driver, config, job), job_id=job["id"])
            state = _STATES.get(outcome.status, "done")
            result = {"state": state, "runId": outcome.run_id, "error": outcome.error}
            writer.execute("links/update_job", id=job["id"], properties=result)
            yield outcome


def _run(driver: Driver, config: Config, job: dict[str, Any]) -> Outcome:
    task = Task(job.get("source", ""), job.get("target", ""))
    task = next((listed for listed in config.tasks if listed.name == task.name), task)
    given = {setting: job[option] for option, setting in OPTIONS.items() if option in job}
    values, problems = checked(given, tuple(given))
    problems += [unknown("option", name, OPTIONS) for name in job["options"] if name not in OPTIONS]
    if job["deaths"] >= MOST_DEATHS:
        problems.append(f"{MOST_DEATHS} workers died while they ran this job.")
    if problems:
        return Outcome(task.source, task.target, "failed", error=" ".join(problems))
    return perform(driver, replace(task, settings=replace(task.settings, **values)))
