"""Which pair in review to ask about first: the one whose answer settles the most."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heapify, heappop, heappush
from typing import NamedTuple

import numpy as np
import polars as pl

from sameas.engine.arrays import Ints
from sameas.explanation import PAIR, Explainer
from sameas_loaders.store import database, export
from sameas_loaders.store.database import Tx

UPHELD = 0.3
"""The share of a pair's doubt that goes when verification agrees with it."""


class _Question(NamedTuple):
    source: str
    target: str
    chance: float
    """That the pair or one of its runners-up is accepted."""
    helps: dict[str, float]
    """For each neighbour of the source, the chance that this answer gets it a link."""


def worth(pairs: pl.DataFrame, edges: Sequence[pl.DataFrame]) -> pl.DataFrame:
    """The links that an answer on each pair in review should add to those of the pairs before it.

    An answer brings a link with some chance. The next run takes it as certain, which is news by
    1 - confidence, and evidence for each open pair of the two nodes' neighbours. One of those
    with confidence q is then taken to be linked with chance × (1 - confidence) × √q.

    `pairs` are rows of `LINK_SCHEMA`, and the result has the most useful first. `edges` holds
    each graph's `edge_table`.
    """
    schema = {"source": pl.String, "target": pl.String, "worth": pl.Float64}
    return pl.DataFrame(list(_greedily(_questions(_open(pairs), edges))), schema, orient="row")


def read_worth(explainer: Explainer, links: pl.DataFrame) -> pl.DataFrame:
    """The worth of stored pairs. Only the edges between nodes without a link are read."""
    pairs = _open(links)

    def read(tx: Tx) -> list[pl.DataFrame]:
        edges = []
        for graph, end in zip(explainer.graphs, PAIR, strict=True):
            ids = graph.locator.locate(tx, pairs[end].unique())
            _, triples = export.edges(tx, list(ids.values()), loaded=graph.loaded)
            edges.append(edge_table(list(ids), triples))
        return edges

    return worth(links, database.read(explainer.driver, read))


def edge_table(keys: list[str], triples: Ints) -> pl.DataFrame:
    """Each node and neighbour once, in both directions."""
    nodes = pl.Series(keys, dtype=pl.String)
    heads, tails = np.vstack([triples[:, ::2], triples[:, ::-2]]).T
    edges = pl.DataFrame({"node": nodes[heads], "neighbour": nodes[tails]})
    return edges.filter(pl.col("node") != pl.col("neighbour")).unique()


def _open(pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs in review, and the other candidates of which neither node has a link."""
    linked = pairs.filter(status="linked")
    free = (~pl.col(end).is_in(linked[end].implode()) for end in PAIR)
    candidate = pl.all_horizontal(pl.col("status") == "unlinked", pl.col("confidence") > 0, *free)
    return pairs.filter((pl.col("status") == "review") | candidate)


def _questions(pairs: pl.DataFrame, edges: Sequence[pl.DataFrame]) -> list[_Question]:
    confidence = pl.col("confidence")
    doubt = (1 - confidence.sum().over("source")).clip(0)
    upheld = pl.col("verification").is_in(["confirmed", "corrected"]).fill_null(False)
    asked = pairs.with_columns(chance=1 - doubt * (1 - UPHELD * upheld)).filter(status="review")
    around = pairs.select(next_source="source", next_target="target", q="confidence")
    left = edges[0].select(source="node", next_source="neighbour")
    right = edges[1].select(target="node", next_target="neighbour")
    helped = (
        asked.join(left, on="source")
        .join(around, on="next_source")
        .join(right, on=["target", "next_target"])
        .group_by(*PAIR, "next_source")
        .agg(help=(pl.col("chance") * (1 - confidence) * pl.col("q").sqrt()).sum().clip(0, 1))
    )
    helps = defaultdict[tuple[str, str], dict[str, float]](dict)
    for source, target, neighbour, chance in helped.sort("next_source").iter_rows():
        helps[source, target][neighbour] = chance
    rows = asked.sort(-confidence, *PAIR).select(*PAIR, "chance").iter_rows()
    return [_Question(s, t, chance, helps[s, t]) for s, t, chance in rows]


def _greedily(questions: list[_Question]) -> Iterator[tuple[str, str, float]]:
    """Count each source once, so that the answers spread out rather than settle one corner again.

    A gain can only fall, so it is worked out afresh only when it comes to the top.
    """
    unsettled = defaultdict[str, float](lambda: 1)

    def gain(question: _Question) -> float:
        chances = question.helps | {question.source: question.chance}
        return round(sum(chance * unsettled[source] for source, chance in chances.items()), 9)

    heapify(heap := [(-gain(question), place) for place, question in enumerate(questions)])
    while heap:
        stale, place = heappop(heap)
        question = questions[place]
        if (fresh := gain(question)) < -stale:
            heappush(heap, (-fresh, place))
            continue
        yield question.source, question.target, fresh
        unsettled[question.source] = 0
        for source, chance in question.helps.items():
            unsettled[source] *= 1 - chance
