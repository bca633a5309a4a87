"""Which pair in review to ask about first: the one whose answer settles the most."""

import polars as pl

PAIR = ["source", "target"]


def read_worth(explainer, links: pl.DataFrame) -> pl.DataFrame:
    return links.filter(status="review").select(*PAIR, worth="confidence")
