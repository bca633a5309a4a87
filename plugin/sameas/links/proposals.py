"""The engine's candidates as the links that a run proposes, under their names in Neo4j."""

import polars as pl

from sameas.links.pair import MAYBE, SAME
from sameas.results import RUNNERS_UP

DIGITS = 4
TOLERANCE = 0.01
"""A link whose confidence moves by less is left alone, with the evidence that it has."""

PROPOSAL_SCHEMA = pl.Schema(
    {
        "type": pl.String(),
        "sourceKey": pl.String(),
        "targetKey": pl.String(),
        "runId": pl.String(),
        "method": pl.String(),
        "confidence": pl.Float64(),
        "consistency": pl.Float64(),
        "verification": pl.String(),
        "verificationScore": pl.Float64(),
        "replaced": pl.String(),
        "nameEvidence": pl.Float64(),
        "neighborEvidence": pl.Float64(),
        "attributeEvidence": pl.Float64(),
        "runnersUp": pl.List(pl.String),
        "runnersUpConfidence": pl.List(pl.Float64),
    }
)
Pairs = frozenset[tuple[str, str]]


def among(pairs: Pairs, source: str = "source", target: str = "target") -> pl.Expr:
    """Whether a row's pair is one of `pairs`."""
    table = pl.DataFrame(list(pairs), {source: pl.String, target: pl.String}, orient="row")
    return pl.struct(source, target).is_in(table.to_struct().implode())


def propose(candidates: pl.DataFrame, run_id: str, method: str, seeds: Pairs) -> pl.DataFrame:
    """Rows of `PROPOSAL_SCHEMA` for the candidates that are linked or in review."""
    candidates = candidates.drop_nulls("target").with_columns(pl.col(pl.Float64).round(DIGITS))
    chosen = candidates.filter(pl.col("status") != "unlinked")
    best = candidates.filter(pl.col("rank") <= 1 + RUNNERS_UP)
    runners_up = (
        chosen.select("source", chosen="target")
        .join(best.select("source", "target", "rank", "confidence"), on="source")
        .filter(pl.col("target") != pl.col("chosen"))
        .sort("rank")
        .group_by("source", "chosen")
        .agg(
            runnersUp=pl.col("target").head(RUNNERS_UP),
            runnersUpConfidence=pl.col("confidence").head(RUNNERS_UP),
        )
        .rename({"chosen": "target"})
    )
    return (
        chosen.join(runners_up, on=["source", "target"], how="left", maintain_order="left")
        .with_columns(
            type=pl.col("status").replace({"linked": SAME, "review": MAYBE}),
            sourceKey="source",
            targetKey="target",
            runId=pl.lit(run_id),
            method=pl.when(among(seeds)).then(pl.lit("seed")).otherwise(pl.lit(method)),
            verificationScore="verification_score",
            nameEvidence="name_evidence",
            neighborEvidence="neighbour_evidence",
            attributeEvidence="attribute_evidence",
        )
        .select(PROPOSAL_SCHEMA.names())
    )


def carry_over(new: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
    """`new`, with the row from `old` wherever that says the same, so it is not written again."""
    same = ["type", "sourceKey", "targetKey", "method", "verification"]
    kept = (
        old.join(new.select(*same, now="confidence"), on=same, nulls_equal=True)
        .filter((pl.col("confidence") - pl.col("now")).abs() < TOLERANCE)
        .drop("now")
    )
    return pl.concat([kept, new.join(kept, on=["sourceKey", "targetKey"], how="anti")])
