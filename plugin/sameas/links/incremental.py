"""What has changed since a run, found by fingerprint, and which entities that puts in doubt."""

import json
from collections import defaultdict
from dataclasses import replace

import numpy as np
import polars as pl
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from sameas.links.clusters import components
from sameas.links.pair import mapped
from sameas.results import Alignment
from sameas.settings import SIDES, Knowledge, Settings
from sameas_loaders.graph import Graph

LARGEST_FOCUS = 0.5
"""When more than this share of the entities is in doubt, a full run costs little more."""
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def realign(
    graphs: tuple[Graph, Graph],
    settings: Settings,
    knowledge: Knowledge,
    prints: pl.DataFrame,
    before: tuple[pl.DataFrame, pl.DataFrame] | None,
) -> tuple[Alignment, int]:
    """Align the graphs, and count the entities worked on.

    `prints` are their fingerprints, and `before` an earlier run's fingerprints and candidates.
    """
    from sameas.alignment import align_graphs  # It imports torch.

    everything = sum(map(len, graphs))
    if before:
        narrowed = narrow(graphs, knowledge, (before[0], prints), before[1])
        doubtful = sum(map(len, narrowed.focus or ()))
        if doubtful <= LARGEST_FOCUS * everything:
            fresh = align_graphs(*graphs, settings, narrowed)
            return merge(graphs, narrowed, before[1], fresh), doubtful
    return align_graphs(*graphs, settings, knowledge), everything


def fingerprints(graphs: tuple[Graph, Graph], knowledge: Knowledge) -> pl.DataFrame:
    """Each entity's side, key and name, with hashes of its content and of its edges.

    What is known of an entity counts as content, so a decision is a change like any other.
    """
    tables = []
    for side, graph in enumerate(graphs):
        known = defaultdict(list)
        for verdict, pairs in enumerate([knowledge.seeds, knowledge.rejected]):
            for pair in sorted(pairs):
                known[pair[side]].append((verdict, pair[1 - side]))
        content = _hashes([json.dumps([item, known.get(item.key)]) for item in graph.entities])
        names = [item.name for item in graph.entities]
        columns = {
            "key": graph.keys,
            "name": names,
            "content": content,
            "edges": _edge_hashes(graph),
        }
        tables.append(pl.DataFrame(columns).with_columns(side=pl.lit(SIDES[side])))
    return pl.concat(tables).sort("side", "key")


def narrow(
    graphs: tuple[Graph, Graph],
    knowledge: Knowledge,
    prints: tuple[pl.DataFrame, pl.DataFrame],
    candidates: pl.DataFrame,
) -> Knowledge:
    """Focus on the entities that changed or are affected, with all other links as seeds.

    `prints` are the fingerprints before and now, and `candidates` the result before. Affected are
    the namesakes of an edited entity, its neighbours that have no link, and whatever is linked or
    in review with any of these.
    """
    compared = prints[1].join(prints[0], on=["side", "key"], how="full", coalesce=True)
    edited = compared.filter(pl.col("content").ne_missing(pl.col("content_right")))
    rewired = compared.filter(pl.col("edges") != pl.col("edges_right"))
    proposed = candidates.filter(pl.col("status") != "unlinked")
    linked = proposed.filter(status="linked")

    touched, names = [], set()
    for side, graph in zip(SIDES, graphs, strict=True):
        keys = set(edited.filter(side=side)["key"])
        present = [graph.positions[key] for key in keys & graph.positions.keys()]
        names |= {name.text.casefold() for i in present for name in graph.entities[i].names}
        unsettled = _neighbours(graph, present) - set(linked[side])
        touched.append(keys | unsettled | set(rewired.filter(side=side)["key"]))
    for keys, graph in zip(touched, graphs, strict=True):
        keys.update(
            e.key for e in graph.entities if any(n.text.casefold() in names for n in e.names)
        )

    knot = components(proposed, "s" + pl.col("source"), "t" + pl.col("target"))
    hit = pl.col("source").is_in(touched[0]) | pl.col("target").is_in(touched[1])
    proposed = proposed.with_columns(knot=knot).with_columns(reopened=hit.any().over("knot"))
    source, target = (
        frozenset(keys.union(proposed.filter("reopened")[side]) & graph.positions.keys())
        for side, keys, graph in zip(SIDES, touched, graphs, strict=True)
    )
    untouched = proposed.filter(reopened=False, status="linked").select(SIDES).rows()
    return replace(knowledge, seeds=knowledge.seeds.union(untouched), focus=(source, target))


def merge(
    graphs: tuple[Graph, Graph], narrowed: Knowledge, old: pl.DataFrame, fresh: Alignment
) -> Alignment:
    """The old candidates, with the fresh ones of the sources in focus or newly proposed."""
    assert narrowed.focus
    settled = {source for source, _ in narrowed.seeds}
    proposed = fresh.links.filter(
        pl.col("status") != "unlinked", pl.col("target").is_in(narrowed.focus[1])
    )
    renewed = pl.col("source").is_in(narrowed.focus[0] | (set(proposed["source"]) - settled))
    new = fresh.links.filter(renewed)
    taken = pl.col("target").is_in(new.filter(status="linked")["target"].implode())
    kept = old.filter(
        ~renewed,
        pl.col("source").is_in(graphs[0].keys),
        pl.col("target").is_in(graphs[1].keys).fill_null(True),
    ).with_columns(
        status=pl.when(taken, status="review").then(pl.lit("unlinked")).otherwise("status"),
        rank=pl.col("rank").rank("ordinal").over("source").cast(pl.Int32),
        target_name=mapped("target", {item.key: item.name for item in graphs[1].entities}),
    )
    links = pl.concat([kept, new]).sort("source", "rank")
    partners = float(links.filter(rank=1)["confidence"].sum())
    overlap = min(1, partners / len(graphs[0])), min(1, partners / len(graphs[1]))
    return replace(fresh, links=links, overlap=overlap)


def _hashes(texts: list[str]) -> NDArray[np.uint64]:
    return np.array([xxh3_64_intdigest(text.encode()) for text in texts], np.uint64)


def _edge_hashes(graph: Graph) -> NDArray[np.uint64]:
    """A sum over each entity's edges, so that their order does not matter."""
    keys = _hashes(graph.keys)
    heads, relations, tails = graph.triples.T
    sums = np.zeros(len(graph), np.uint64)
    for direction, (here, there) in enumerate([(heads, tails), (tails, heads)]):
        kinds = _hashes([json.dumps([direction, relation]) for relation in graph.relations])
        mixed = (keys[there] ^ kinds[relations]) * _MIXER
        np.add.at(sums, here, (mixed ^ (mixed >> np.uint64(32))) * _MIXER)
    return sums


def _neighbours(graph: Graph, positions: list[int]) -> set[str]:
    ends = graph.triples[:, [0, 2]]
    return {graph.keys[i] for i in np.unique(ends[np.isin(ends, positions).any(axis=1)]).tolist()}
