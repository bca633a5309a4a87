"""Which links must wait for review, so that each cluster stands for one thing."""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sameas.links.pair import both_ways

JOINS_ONE_GRAPH = "joins two nodes of one graph"
CROSSES_REJECTION = "crosses a rejection"


def components(edges: pl.DataFrame, one: pl.Expr, other: pl.Expr) -> pl.Series:
    """Number each edge by its connected component. `one` and `other` give its ends."""
    ends = pl.concat([edges.select(end.alias("end")) for end in (one, other)])["end"]
    nodes = (ends.rank("dense") - 1).to_numpy().reshape(2, -1)
    size = int(nodes.max(initial=0)) + 1
    graph = coo_array((np.ones(len(edges), bool), (nodes[0], nodes[1])), shape=(size, size))
    return pl.Series(connected_components(graph, directed=False)[1][nodes[0]])


def conflicts(links: pl.DataFrame, rejections: pl.DataFrame) -> pl.Series:
    """For each link, why it must be held back, or null.

    Links join clusters from the strongest down, as in Kruskal's algorithm, so the link that would
    complete a bad chain is its weakest. A null confidence marks a link by a person, which stands.
    """
    links = links.with_row_index().with_columns(
        cluster=components(links, pl.col("start"), pl.col("end"))
    )
    members, rejections = _members(links), both_ways(rejections.select("start", "end"))
    doubtful = _doubtful_clusters(members, rejections).implode()

    clusters: dict[str, _Cluster] = {}
    for node, graph, group in (
        members.filter(pl.col("cluster").is_in(doubtful)).select("node", "graph", "group").rows()
    ):
        cluster = clusters.setdefault(node, _Cluster({node}))
        if graph is not None:
            cluster.groups[graph].add(group)
    for node, other in rejections.rows():
        if node in clusters:
            clusters[node].rejected.add(other)

    reasons: list[str | None] = [None] * len(links)
    strongest_first = links.filter(pl.col("cluster").is_in(doubtful)).sort(
        "confidence", "start", "end", descending=True, nulls_last=False
    )
    for index, start, end, confidence in strongest_first.select(
        "index", "start", "end", "confidence"
    ).rows():
        small, large = sorted([clusters[start], clusters[end]], key=lambda c: len(c.nodes))
        if small is not large:
            reasons[index] = None if confidence is None else large.objection(small)
            if reasons[index] is None:
                large.absorb(small)
                clusters.update(dict.fromkeys(small.nodes, large))
    return pl.Series(reasons, dtype=pl.String)


@dataclass
class _Cluster:
    nodes: set[str]
    groups: defaultdict[str, set[int]] = field(default_factory=lambda: defaultdict(set))
    rejected: set[str] = field(default_factory=set)

    def objection(self, other: "_Cluster") -> str | None:
        if not self.rejected.isdisjoint(other.nodes):
            return CROSSES_REJECTION
        shared = self.groups.keys() & other.groups.keys()
        if any(self.groups[graph].isdisjoint(other.groups[graph]) for graph in shared):
            return JOINS_ONE_GRAPH
        return None

    def absorb(self, other: "_Cluster") -> None:
        self.nodes |= other.nodes
        self.rejected |= other.rejected
        for graph, groups in other.groups.items():
            self.groups[graph] |= groups


def _members(links: pl.DataFrame) -> pl.DataFrame:
    """Each node with its graph, cluster and group.

    Nodes of one graph share a group when one alignment joins them by itself, which is on purpose:
    they are duplicates, or many-to-one was asked for.
    """
    graphs = [pl.col(column).fill_null("") for column in ("sourceGraph", "targetGraph")]
    alignment = pl.min_horizontal(graphs), pl.max_horizontal(graphs)
    links = links.with_columns(
        joined=components(links, _label(*alignment, "start"), _label(*alignment, "end"))
    )
    members = pl.concat(
        links.select("cluster", "joined", node=node, graph=graph)
        for node, graph in [("start", "sourceGraph"), ("end", "targetGraph")]
    )
    graph = pl.col("graph").fill_null("")
    return members.with_columns(
        group=components(members, _label(graph, "node"), _label("joined", graph, pl.lit("")))
    )


def _doubtful_clusters(members: pl.DataFrame, rejections: pl.DataFrame) -> pl.Series:
    """The few clusters that hold a conflict. The rest need no closer look."""
    crowded = (
        members.drop_nulls("graph")
        .group_by("cluster", "graph")
        .agg(pl.col("group").n_unique())
        .filter(pl.col("group") > 1)
    )
    nodes = members.select("node", "cluster").unique()
    crossing = rejections.join(nodes, left_on="start", right_on="node").join(
        nodes, left_on=["end", "cluster"], right_on=["node", "cluster"]
    )
    return pl.concat([crowded["cluster"], crossing["cluster"]])


def _label(*parts: str | pl.Expr) -> pl.Expr:
    return pl.concat_str(parts, separator="\n")  # No graph's name holds a line break.
