"""What a report says."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl
from neo4j import Driver
from scipy.stats import binomtest

from sameas.audit import LEVEL, Audit, stored_sample
from sameas.evaluation import Scores, evaluate, judged
from sameas.explanation import PAIR
from sameas.explanation.surroundings import GraphView
from sameas.links import RunRecord, stored_links
from sameas.links.pair import SAME, mapped
from sameas.links.runs import find_run, read_table
from sameas.links.stored import entity_names
from sameas_loaders.errors import SameasError

SAMPLED = 10
GOLD_EDGES = [step / 10 for step in range(1, 10)]
AUDIT_EDGES = [0.7, 0.8, 0.9, 0.95, 0.99]
"""An audit sees only links, and so only high confidences."""


class Bin(NamedTuple):
    """Pairs of about one confidence, and the share of them that is right, with its interval."""

    pairs: int
    confidence: float
    right: float
    low: float
    high: float


@dataclass(frozen=True)
class Report:
    """Tables of pairs have the columns source, target, their names and confidence."""

    run: RunRecord
    counts: dict[str, int]
    """Pairs that are linked, in review, accepted and rejected, and sources that have no link."""
    samples: dict[str, pl.DataFrame]
    """Random pairs that are linked, and that are in review."""
    relations: pl.DataFrame
    previous: RunRecord | None
    gained: pl.DataFrame
    lost: pl.DataFrame
    """What this run links and the previous did not, and the reverse, other than by decisions."""
    audit: Audit | None
    scores: Scores | None
    calibration: list[Bin]
    """From the gold if there is any, or else from the audit."""


def gather(
    driver: Driver, run: RunRecord, gold: Iterable[tuple[str, str]] | None, complete: bool
) -> Report:
    links = stored_links(driver, run.source, run.target, rejected=True)
    decided = links.drop_nulls("decided_at")
    standing = {status: links.filter(status=status) for status in ("linked", "review")}
    sample = stored_sample(driver, run)
    audit = sample and sample.judged_by(links, run)
    scores, calibration = None, []
    if gold is not None:
        gold = list(gold)
        scores = evaluate(links.filter(pl.col("status") != "rejected"), gold, complete)
        calibration = _gold_calibration(driver, run, gold, complete)
    elif audit:
        calibration = _bins(audit.reached.drop_nulls("right"), AUDIT_EDGES)
    previous = find_run(driver, run.previous)
    now, before = (
        _proposed(driver, item, run).join(decided, on=PAIR, how="anti")
        for item in (run, previous or run)
    )
    ends = PAIR if run.source == run.target else ["source"]
    return Report(
        run=run,
        counts={
            **{status: len(pairs) for status, pairs in standing.items()},
            "accepted": len(decided.filter(status="linked")),
            "rejected": len(decided.filter(status="rejected")),
            "alone": max(
                0, run.entities[0] - pl.concat(standing["linked"].select(ends)).n_unique()
            ),
        },
        samples={
            status: pairs.sample(min(SAMPLED, len(pairs)), seed=0).sort(-pl.col("confidence"))
            for status, pairs in standing.items()
        },
        relations=_relations(driver, run),
        previous=previous,
        gained=now.join(before, on=PAIR, how="anti"),
        lost=before.join(now, on=PAIR, how="anti"),
        audit=audit,
        scores=scores,
        calibration=calibration,
    )


def _proposed(driver: Driver, run: RunRecord, like: RunRecord) -> pl.DataFrame:
    """The pairs that a run linked, in the direction of the run `like`."""
    names = entity_names(driver, run)
    keys = ["sourceKey", "targetKey"][:: 1 if run.source == like.source else -1]
    return (
        read_table(driver, run, "proposals")
        .filter(type=SAME)
        .select("confidence", source=keys[0], target=keys[1])
        .with_columns(
            source_name=mapped("source", names[like.source]),
            target_name=mapped("target", names[like.target]),
        )
        .sort(-pl.col("confidence"), *PAIR)
    )


def _relations(driver: Driver, run: RunRecord) -> pl.DataFrame:
    best = read_table(driver, run, "relations").filter(rank=1).sort(-pl.col("score"), "source")
    return best.select(
        *(
            pl.Series(end, GraphView(driver, graph).relation_types(best[end]), pl.String)
            for end, graph in zip(PAIR, (run.source, run.target), strict=True)
        ),
        "score",
    )


def _gold_calibration(
    driver: Driver, run: RunRecord, gold: list[tuple[str, str]], complete: bool
) -> list[Bin]:
    candidates = read_table(driver, run, "candidates")
    if not {source for source, _ in gold}.intersection(candidates["source"]):
        raise SameasError(
            f"The gold names no node of {run.source!r} where it should. Its first column holds "
            "keys of the graph that you name first."
        )
    return _bins(judged(candidates, gold, complete).filter(rank=1), GOLD_EDGES)


def _bins(answers: pl.DataFrame, edges: list[float]) -> list[Bin]:
    bins = answers.group_by(bin=pl.sum_horizontal(pl.col("confidence") >= edge for edge in edges))
    rows = bins.agg(pl.len(), pl.mean("confidence"), pl.sum("right")).sort("bin").drop("bin").rows()
    return [
        Bin(pairs, confidence, right / pairs, *binomtest(right, pairs).proportion_ci(LEVEL))
        for pairs, confidence, right in rows
    ]
