"""How many of a run's links are right, estimated from a random sample that a person checks."""

from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import Any

import polars as pl
from neo4j import Driver
from scipy.stats import hypergeom

from sameas.explanation import PAIR, only_run
from sameas.links import RunRecord, stored_links
from sameas_loaders.errors import SameasError
from sameas_loaders.store import database

SAMPLE, LARGEST_SAMPLE = 100, 10_000
LEVEL = 0.95


@dataclass(frozen=True)
class Audit:
    source: str
    target: str
    run_id: str
    """The run that was current when the sample was drawn."""
    population: int
    """The links that it was drawn from: all that were accepted by a run, and not by a person."""
    sample: pl.DataFrame
    """In the order drawn: source, target, confidence, and `right`, which is null until answered."""

    @cached_property
    def reached(self) -> pl.DataFrame:
        """The start of the sample in which answers outnumber gaps the most. Only it counts.

        Any start is a random sample too. Stray answers further on are not: they may come from
        someone who went through the weakest links.
        """
        steps = (1 if answer is not None else -1 for answer in self.sample["right"])
        leads = list(accumulate(steps, initial=0))
        return self.sample.head(max(range(len(leads)), key=lambda size: (leads[size], size)))

    @property
    def answered(self) -> int:
        return self.reached["right"].count()

    @property
    def skipped(self) -> int:
        return self.reached["right"].null_count()

    @property
    def right(self) -> int:
        return int(self.reached["right"].sum())

    @property
    def unanswered(self) -> list[tuple[str, str]]:
        return self.sample.filter(pl.col("right").is_null()).select(PAIR).rows()

    @property
    def precision(self) -> float | None:
        return self.right / self.answered if self.answered else None

    @cached_property
    def interval(self) -> tuple[float, float]:
        """People skip the hard pairs, so it allows for all of those being wrong, or right."""
        worst, best = (
            precision_interval(right, len(self.reached), self.population)
            for right in (self.right, self.right + self.skipped)
        )
        return worst[0], best[1]

    def __str__(self) -> str:
        if self.precision is None:
            return f"No precision yet. Answer the {len(self.sample):,} links in the order drawn."
        low, high = self.interval
        skipped = f" and {self.skipped:,} skipped" if self.skipped else ""
        return (
            f"Precision {self.precision:.1%} ({LEVEL:.0%} interval: {low:.1%} to {high:.1%}). "
            f"Right: {self.right:,} of {self.answered:,} answers{skipped}, "
            f"in a sample of {len(self.sample):,} from {self.population:,} links."
        )

    def judged_by(self, links: pl.DataFrame, run: RunRecord) -> "Audit":
        """With the answers that the decisions among these stored links give."""
        decided = links.drop_nulls("decided_at").select(*PAIR, "status")
        if run.source == run.target:
            decided = pl.concat([decided, decided.with_columns(source="target", target="source")])
        accepted = decided.filter(status="linked")
        # To accept another partner is to answer that this one is wrong.
        single = [] if run.source == run.target else PAIR[: 1 if run.settings["many_to_one"] else 2]
        displaced = pl.any_horizontal(
            False, *(pl.col(end).is_in(accepted[end].implode()) for end in single)
        )
        answer = pl.coalesce(pl.col("status") == "linked", pl.when(displaced).then(False))
        sample = self.sample.join(decided, on=PAIR, how="left", maintain_order="left").select(
            *PAIR, "confidence", right=answer
        )
        return replace(self, sample=sample)


def draw_audit(
    driver: Driver,
    source: str | None = None,
    target: str | None = None,
    size: int = SAMPLE,
    *,
    seed: int | None = None,
) -> Audit:
    """Draw a sample of the accepted links, in place of the alignment's earlier one.

    To answer, accept or reject its pairs, on the review page or in any other way.
    """
    if not 1 <= size <= LARGEST_SAMPLE:
        raise SameasError(f"A sample must have from 1 to {LARGEST_SAMPLE:,} links, not {size:,}.")
    run = only_run(driver, source, target)
    links = stored_links(driver, run.source, run.target).filter(
        pl.col("decided_at").is_null(), ~pl.col("method").is_in(["seed", "user"]), status="linked"
    )
    if links.is_empty():
        raise SameasError("There is nothing to audit: no link was accepted by a run alone.")
    sample = links.sample(min(size, len(links)), shuffle=True, seed=seed)
    stored = {
        "alignment": run.alignment_name,
        "source": run.source,
        "target": run.target,
        "runId": run.id,
        "population": len(links),
        "sourceKeys": sample["source"].to_list(),
        "targetKeys": sample["target"].to_list(),
        "confidences": sample["confidence"].to_list(),
    }
    database.prepare(driver, "review/schema")
    database.execute(driver, "review/write_audit", audit=stored)
    return _parse(stored)


def read_audit(
    driver: Driver, source: str | None = None, target: str | None = None
) -> Audit | None:
    """The alignment's latest sample with the answers so far, or None if none was drawn."""
    run = only_run(driver, source, target)
    audit = stored_sample(driver, run)
    return audit and audit.judged_by(
        stored_links(driver, run.source, run.target, rejected=True), run
    )


def stored_sample(driver: Driver, run: RunRecord) -> Audit | None:
    """Without its answers, and with its pairs turned as the run has them."""
    rows = database.fetch(driver, "review/read_audit", alignment=run.alignment_name)
    if not rows:
        return None
    stored = rows[0]["audit"]
    if stored["source"] != run.source:
        keys = {"sourceKeys": stored["targetKeys"], "targetKeys": stored["sourceKeys"]}
        stored |= {"source": run.source, "target": run.target, **keys}
    return _parse(stored)


def precision_interval(right: int, answered: int, population: int) -> tuple[float, float]:
    """The exact interval for a sample drawn without replacement.

    It holds each share of right links under which the answers lie in neither tail of the
    hypergeometric distribution, and so shrinks to a point when every link has been checked.
    """
    tail, counts = (1 - LEVEL) / 2, range(right, population - (answered - right) + 1)
    low = bisect_left(
        counts, True, key=lambda k: bool(hypergeom.sf(right - 1, population, k, answered) > tail)
    )
    past = bisect_left(
        counts, True, key=lambda k: bool(hypergeom.cdf(right, population, k, answered) <= tail)
    )
    return counts[low] / population, counts[past - 1] / population


def _parse(stored: dict[str, Any]) -> Audit:
    sample = pl.DataFrame(
        {
            "source": stored["sourceKeys"],
            "target": stored["targetKeys"],
            "confidence": stored["confidences"],
        }
    ).with_columns(right=pl.lit(None, pl.Boolean))
    return Audit(stored["source"], stored["target"], stored["runId"], stored["population"], sample)
