"""The alignments that a database holds: listing them, reading their links, dropping them."""

from dataclasses import dataclass
from functools import partial

import polars as pl
from neo4j import Driver

from sameas.links.pair import BY_PEOPLE, MAYBE, NOT_SAME, SAME, Pair, live_links, mapped
from sameas.links.plan import ENDS
from sameas.links.publishing import exclusive, find_alignment, finish_cut_off, publishing
from sameas.links.runs import RunRecord, find_run, list_runs, read_alignments, read_table
from sameas.results import LINK_SCHEMA
from sameas_loaders.store import database
from sameas_loaders.store.database import BATCH, Tx

_PROVENANCE = ["method", "run_id", "conflict", "decided_by", "decided_at"]
STORED_SCHEMA = pl.Schema(LINK_SCHEMA | dict.fromkeys(_PROVENANCE, pl.String()))
DISPLACED = "another partner was accepted"


@dataclass(frozen=True)
class AlignmentInfo:
    """The counts are those of its current run."""

    name: str
    source: str
    target: str
    linked: int
    review: int
    run_id: str


def list_alignments(driver: Driver) -> list[AlignmentInfo]:
    finish_cut_off(driver)
    runs = {run.id: (run.linked, run.review) for run in list_runs(driver)}
    return [
        AlignmentInfo(a.name, a.source, a.target, *runs.get(a.current, (0, 0)), a.current)
        for a in read_alignments(driver).values()
    ]


def current_run(driver: Driver, source: str, target: str) -> RunRecord | None:
    """The run whose links are stored. None if every run has been rolled back."""
    finish_cut_off(driver)
    return find_run(driver, find_alignment(driver, source, target).current)


def entity_names(driver: Driver, run: RunRecord) -> dict[str, dict[str, str]]:
    """The names that a run saw, by graph and key."""
    entities = read_table(driver, run, "entities")
    return {
        graph: dict(entities.filter(side=side).select("key", "name").rows())
        for side, graph in [("source", run.source), ("target", run.target)]
    }


def stored_links(
    driver: Driver, source: str, target: str, *, rejected: bool = False
) -> pl.DataFrame:
    """The links between two graphs as they stand now, with decisions and users' own links.

    The rows follow `STORED_SCHEMA`. The current run's other candidates come after each source's
    links, as unlinked. Rejected pairs come last, with the status `rejected`, and only on request.
    """
    pair = Pair.open(driver, source, target)
    run = current_run(driver, source, target)
    links = database.read(driver, lambda tx: _read(tx, pair))
    names = entity_names(driver, run) if run else {source: {}, target: {}}
    if run:
        others = read_table(driver, run, "candidates").with_columns(status=pl.lit("unlinked"))
        if run.source != source:
            others = others.with_columns(source="target", target="source", rank=None, replaced=None)
        others = others.drop_nulls("source").join(links, on=["source", "target"], how="anti")
        links = pl.concat([links, others], how="diagonal_relaxed")
    standing = pl.col("status").cast(pl.Enum(["linked", "review", "unlinked", "rejected"]))
    return (
        links.filter(pl.lit(rejected) | (pl.col("status") != "rejected"))
        .sort("source", standing, -pl.col("confidence"), "rank", "target", nulls_last=True)
        .with_columns(
            rank=pl.int_range(1, pl.len() + 1).over("source"),
            source_name=mapped("source", names[source]),
            target_name=mapped("target", names[target]),
        )
        .select(STORED_SCHEMA.names())
        .cast(STORED_SCHEMA)
    )


def drop_alignments(driver: Driver, graph: str) -> None:
    """Remove a graph's alignments with their links, decisions and runs. Users' own links stay."""
    for state in read_alignments(driver).values():
        if graph in (state.source, state.target):
            pair = Pair.open(driver, state.source, state.target)
            with exclusive(driver, pair.name) as holder, publishing(holder) as writer:
                for part in database.read(driver, partial(_owned, pair=pair)).iter_slices(BATCH):
                    writer.execute("links/drop_links", links=part.to_dicts())
                writer.execute("links/drop_alignment", alignment=pair.name)


def _owned(tx: Tx, pair: Pair) -> pl.DataFrame:
    live = live_links(tx)
    columns = ["id", *ENDS]
    decided = live.join(pair.between(tx, live.filter(BY_PEOPLE)), on="id", how="semi")
    # A decision outlives its entity, and then only the link itself says where it belongs.
    return pl.concat([live.filter(alignment=pair.name).select(columns), decided.select(columns)])


def _read(tx: Tx, pair: Pair) -> pl.DataFrame:
    live = live_links(tx).filter(BY_PEOPLE | (pl.col("alignment") == pair.name))
    links = pair.between(tx, live.filter(pl.col("conflict").ne_missing(DISPLACED)))
    rows = database.run(tx, "links/read_details", ids=links["id"].to_list())
    given = ["source", "target", "rank", "status", "source_name", "target_name"]
    schema = {"id": pl.String()} | {k: v for k, v in STORED_SCHEMA.items() if k not in given}
    details = pl.DataFrame([tuple(row) for row in rows], schema, orient="row")
    status = pl.col("type").replace({SAME: "linked", MAYBE: "review", NOT_SAME: "rejected"})
    return (
        links.select("id", "source", "target", status=status, rank=pl.lit(None, pl.Int32))
        .join(details, on="id")
        .drop("id")
    )
