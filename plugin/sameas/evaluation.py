"""How good ranked links are, measured against gold pairs."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass

import polars as pl

from sameas_loaders.errors import SameasError

CALIBRATION_BINS = 10
# Two candidates tie when they agree in all of these that the links have.
TIE_COLUMNS = ("confidence", "score", "name_evidence", "neighbour_evidence", "attribute_evidence")


@dataclass(frozen=True)
class Scores:
    """Ranking figures count a tie at its expected value, as if it were broken at random."""

    gold: int
    linked: int
    """The linked pairs that the gold can judge."""
    hits: dict[int, float]
    """Hits@k: the share of gold pairs that are among their source's first k candidates."""
    mrr: float
    tied: int
    """The gold pairs that tie with another candidate."""
    hits1_worst: float
    hits1_best: float
    precision: float
    recall: float
    f1: float
    wrong_share: float
    """Wrong links for each source entity."""
    review_share: float
    ece: float | None
    """The expected calibration error of the first candidates, if they have a confidence."""

    @property
    def hits1(self) -> float:
        return self.hits[1]

    @property
    def hits10(self) -> float:
        return self.hits[10]

    def figures(self) -> dict[str, float]:
        """Every figure by name, as `sameas evaluate` prints them."""
        rest = {name: value for name, value in asdict(self).items() if value is not None}
        return {f"hits{k}": share for k, share in rest.pop("hits").items()} | rest


def evaluate(
    links: pl.DataFrame,
    gold: Iterable[tuple[str, str]],
    complete: bool = False,
    ks: Iterable[int] = (),
) -> Scores:
    """Score an alignment's `links`, or its `relations`, of which each rank 1 counts as linked.

    Unless the gold is `complete`, a pair is judged only if one of its ends is in the gold.
    Hits@1 and Hits@10 are always given, and `ks` adds others.
    """
    truth = set(gold)
    rows = judged(links, truth, complete)
    found, best = rows.filter("right"), rows.filter(rank=1)
    linked = rows.filter(status="linked")
    correct, sources = int(linked["right"].sum()), max(1, links["source"].n_unique())
    # One row for each place that a gold pair could take in its tie, weighted by its chance.
    places = found.select(
        place=pl.int_ranges("first", pl.col("first") + pl.col("ties")),
        chance=1 / pl.col("ties") / len(truth),
    ).explode("place")
    return Scores(
        gold=len(truth),
        linked=len(linked),
        hits={
            k: float(places.filter(pl.col("place") <= k)["chance"].sum())
            for k in sorted({1, 10, *ks})
        },
        mrr=float((places["chance"] / places["place"]).sum()),
        tied=len(found.filter(pl.col("ties") > 1)),
        hits1_worst=len(found.filter(first=1, ties=1)) / len(truth),
        hits1_best=len(found.filter(first=1)) / len(truth),
        precision=correct / max(1, len(linked)),
        recall=correct / len(truth),
        f1=2 * correct / (len(linked) + len(truth)),
        wrong_share=(len(linked) - correct) / sources,
        review_share=len(best.filter(status="review")) / sources,
        ece=_calibration_error(best) if "confidence" in links.columns else None,
    )


def judged(links: pl.DataFrame, gold: Iterable[tuple[str, str]], complete: bool) -> pl.DataFrame:
    """The candidates that the gold can judge, with `right`, and each tie's `first` rank."""
    ends = {"source": pl.String, "target": pl.String}
    truth = pl.DataFrame(list(set(gold)), ends, orient="row").with_columns(right=True)
    if truth.is_empty():
        raise SameasError("The gold holds no pairs.")
    if "status" not in links.columns:
        links = links.with_columns(status=pl.when(rank=1).then(pl.lit("linked")))
    measures = [column for column in TIE_COLUMNS if column in links.columns]
    # A confidence that rounds to nothing says nothing about order, so there the rank stands.
    ranked = pl.col(measures[0]) == 0 if measures else pl.lit(True)
    tie = ["source", *measures, "alone"]
    rows = (
        links.filter(pl.col("target") != "")
        .sort("rank")
        .unique(["source", "target"], keep="first")
        .with_columns(alone=pl.when(ranked).then("rank"))
        .with_columns(first=pl.col("rank").min().over(tie), ties=pl.len().over(tie))
        .join(truth, on=["source", "target"], how="left")
        .with_columns(pl.col("right").fill_null(False))
    )
    known = [pl.col(end).is_in(truth[end].implode()) for end in ("source", "target")]
    return rows if complete else rows.filter(pl.any_horizontal(known))


def _calibration_error(best: pl.DataFrame) -> float:
    confidence = pl.col("confidence")
    bins = (confidence * CALIBRATION_BINS).floor().clip(upper_bound=CALIBRATION_BINS - 1)
    gaps = best.group_by(bin=bins).agg(gap=(confidence - pl.col("right")).sum().abs())
    return float(gaps["gap"].sum()) / max(1, len(best))
