"""What is kept of each run: its record, and the tables that can restore its links."""

import json
from dataclasses import dataclass, fields
from datetime import datetime
from io import BytesIO
from typing import Any, NamedTuple

import polars as pl
from neo4j import Driver

from sameas.links.lease import Writer
from sameas.links.plan import Changes
from sameas.results import Alignment
from sameas_loaders.store import database

ROWS_PER_PART = 200_000
NO_RUN = ""
"""The id of the time before an alignment's first run."""


@dataclass(frozen=True)
class RunRecord:
    id: str
    alignment_name: str
    source: str
    target: str
    state: str
    """publishing, current, replaced or rolled back; or dry run, which is never stored."""
    previous: str
    """The id of the run that was current before this one."""
    started_at: datetime
    version: str
    settings: dict[str, Any]
    """The fields of `Settings`."""
    entities: tuple[int, int]
    reconsidered: int
    """How many of the entities the run worked on: fewer than all when it was incremental."""
    seeds: int
    rejections: int
    linked: int
    review: int
    changes: Changes
    overlap: tuple[float, float]
    histogram: list[int]
    """Source entities by the confidence of their best candidate, in equal bins from 0 to 1."""
    timings: dict[str, float]

    @property
    def properties(self) -> dict[str, Any]:
        """The record as Neo4j holds it."""
        return {
            **{name: getattr(self, name) for name in _PLAIN},
            **vars(self.changes),
            "alignment": self.alignment_name,
            "startedAt": self.started_at,
            "method": self.settings["method"],
            "model": self.settings["model"],
            "manyToOne": self.settings["many_to_one"],
            "settings": json.dumps(self.settings, ensure_ascii=False),
            "timings": json.dumps(self.timings),
            "entities": list(self.entities),
            "overlap": list(self.overlap),
        }


_PLAIN = [
    *("id", "source", "target", "state", "previous", "version", "reconsidered"),
    *("seeds", "rejections", "linked", "review", "histogram"),
]


@dataclass(frozen=True)
class Run(RunRecord):
    """A run that has just been made."""

    alignment: Alignment
    difference: pl.DataFrame
    """The links that it removes and creates: change, type, source, target and confidence."""


class AlignmentState(NamedTuple):
    name: str
    source: str
    target: str
    current: str = NO_RUN
    pending: str | None = None
    """The run that is being published, or whose publish was cut off."""
    digest: str | None = None
    """Stands for all the input of the latest run."""


def read_alignments(driver: Driver) -> dict[str, AlignmentState]:
    database.check_format(driver)
    rows = database.fetch(driver, "links/read_alignments")
    return {row["name"]: AlignmentState(*row) for row in rows}


def list_runs(
    driver: Driver, source: str | None = None, target: str | None = None
) -> list[RunRecord]:
    """The kept runs, newest first: all, or those of one graph, or those of two."""
    database.check_format(driver)
    rows = database.fetch(driver, "procedures/runs", source=source, target=target)
    return [_parse(row["details"]) for row in rows]


def find_run(driver: Driver, run_id: str) -> RunRecord | None:
    return next((run for run in list_runs(driver) if run.id == run_id), None)


def write_table(writer: Writer, run: RunRecord, name: str, table: pl.DataFrame) -> None:
    """Keep a table as Parquet, in parts that suit a property."""
    for part, start in enumerate(range(0, max(len(table), 1), ROWS_PER_PART)):
        table.slice(start, ROWS_PER_PART).write_parquet(parquet := BytesIO())
        writer.execute(
            "links/write_table", **_address(run, name), part=part, parquet=parquet.getvalue()
        )


def read_table(driver: Driver, run: RunRecord, name: str) -> pl.DataFrame:
    """One of a run's tables: proposals, candidates, relations or entities."""
    parts = database.fetch(driver, "links/read_table", **_address(run, name))
    return pl.concat(pl.read_parquet(BytesIO(parquet)) for (parquet,) in parts)


def read_alignment(driver: Driver, run: RunRecord) -> Alignment:
    """All that the engine gave in a kept run, with the candidates of unlinked entities."""
    tables = (read_table(driver, run, name) for name in ("candidates", "relations"))
    return Alignment(next(tables), next(tables), run.overlap, run.timings)


def _address(run: RunRecord, table: str) -> dict[str, str]:
    return {"alignment": run.alignment_name, "runId": run.id, "name": table}


def _parse(stored: dict[str, Any]) -> RunRecord:
    return RunRecord(
        **{name: stored[name] for name in _PLAIN},
        alignment_name=stored["alignment"],
        started_at=stored["startedAt"].to_native(),
        settings=json.loads(stored["settings"]),
        timings=json.loads(stored["timings"]),
        entities=tuple(stored["entities"]),
        overlap=tuple(stored["overlap"]),
        changes=Changes(**{item.name: stored[item.name] for item in fields(Changes)}),
    )
