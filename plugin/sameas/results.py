"""What the engine gives back."""

from dataclasses import dataclass

import polars as pl

RUNNERS_UP = 4

LINK_SCHEMA = pl.Schema(
    {
        "source": pl.String,
        "target": pl.String,
        "rank": pl.Int32,
        "confidence": pl.Float64,
        "status": pl.String,  # linked, review or unlinked
        "source_name": pl.String,
        "target_name": pl.String,
        "consistency": pl.Float64,
        "verification": pl.String,  # not needed, confirmed, corrected or unresolved
        "verification_score": pl.Float64,
        "replaced": pl.String,  # the target that a correction replaced
        # What each kind of evidence adds to the pair's log-odds.
        "name_evidence": pl.Float64,
        "neighbour_evidence": pl.Float64,
        "attribute_evidence": pl.Float64,
    }
)
RELATION_SCHEMA = pl.Schema(
    {"source": pl.String, "target": pl.String, "rank": pl.Int32, "score": pl.Float64}
)


@dataclass(frozen=True)
class Alignment:
    """The ranked candidates of each source entity, by the graphs' own keys."""

    links: pl.DataFrame
    """Rows of `LINK_SCHEMA`: up to `max(top_k, 1 + RUNNERS_UP)` for each source entity.

    A source without a candidate has one row with a null target. A source has several linked
    rows only from seeds, or among the duplicates of one graph.
    """
    relations: pl.DataFrame
    """Rows of `RELATION_SCHEMA`, by relation key."""
    overlap: tuple[float, float]
    """The estimated share of source entities, and of target entities, that have a partner."""
    timings: dict[str, float]
    """Seconds for each stage."""

    @property
    def linked(self) -> pl.DataFrame:
        return self.links.filter(status="linked")

    @property
    def review(self) -> pl.DataFrame:
        return self.links.filter(status="review")
