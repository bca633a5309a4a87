"""The two graphs of an alignment, and the links that the database holds now."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import polars as pl
from neo4j import Driver

from sameas.settings import Knowledge
from sameas_loaders.store import Locator, StoredGraph, database, locator
from sameas_loaders.store.database import Tx
from sameas_loaders.store.locating import LoadedLocator

SAME, MAYBE, NOT_SAME = "SAME_AS", "MAYBE_SAME_AS", "NOT_SAME_AS"

LIVE_SCHEMA = pl.Schema(
    {
        **dict.fromkeys(["id", "type", "start", "end", "sourceGraph", "targetGraph"], pl.String()),
        "alignment": pl.String(),
        # The rest is null on links that people made or decided.
        "runId": pl.String(),
        "sourceKey": pl.String(),
        "targetKey": pl.String(),
        "confidence": pl.Float64(),
        "conflict": pl.String(),
    }
)
BY_PEOPLE = pl.col("runId").is_null()


def alignment_name(source: str, target: str) -> str:
    """The same name in either order, so that two graphs never get two sets of links."""
    return "<->".join(
        name if re.fullmatch(r"[\w.-]+", name) else json.dumps(name, ensure_ascii=False)
        for name in sorted([source, target])
    )


def live_links(tx: Tx, *, people_only: bool = False) -> pl.DataFrame:
    """Every link in the database, whoever made it, with the element ids of its ends."""
    rows = [tuple(row) for row in database.run(tx, "links/read_links", peopleOnly=people_only)]
    return pl.DataFrame(rows, LIVE_SCHEMA, orient="row")


def mapped(column: str, mapping: dict[str, str]) -> pl.Expr:
    """The column's values in `mapping`, and null for those it lacks."""
    old, new = (pl.Series(list(part), dtype=pl.String) for part in (mapping, mapping.values()))
    return pl.col(column).replace_strict(old, new, default=None, return_dtype=pl.String)


def both_ways(pairs: pl.DataFrame) -> pl.DataFrame:
    """Each row as it is, and with its `start` and `end` exchanged."""
    return pl.concat([pairs, pairs.with_columns(start=pl.col("end"), end=pl.col("start"))])


@dataclass(frozen=True)
class Pair:
    source: str
    target: str
    locators: Mapping[str, Locator]
    last_seen: Mapping[str, dict[str, str]] = field(default_factory=dict)
    """For graphs that have just been read, each key's element id at that time."""

    @classmethod
    def open(cls, driver: Driver, source: str, target: str) -> "Pair":
        return cls(source, target, {name: locator(driver, name) for name in (source, target)})

    @classmethod
    def of(cls, source: StoredGraph, target: StoredGraph) -> "Pair":
        locators = {item.name: item.locator for item in (source, target)}
        last_seen = {
            item.name: dict(zip(item.graph.keys, item.ids, strict=True))
            for item in (source, target)
        }
        return cls(source.name, target.name, locators, last_seen)

    @property
    def loaded(self) -> bool:
        """Whether both graphs come from files, so that Cypher can check a node's key."""
        return all(isinstance(item, LoadedLocator) for item in self.locators.values())

    @property
    def name(self) -> str:
        return alignment_name(self.source, self.target)

    def starting_at(self, source: str) -> "Pair":
        return self if source == self.source else replace(self, source=source, target=self.source)

    def locate(self, tx: Tx, links: pl.DataFrame) -> pl.DataFrame:
        """Add `start` and `end` ids by key, and leave out links whose nodes have gone.

        Between loaded graphs the ids may be those last seen, which a write must check.
        """

        def ids(graph: str, column: str) -> pl.Expr:
            known = self.last_seen.get(graph) if self.loaded else None
            return mapped(column, known or self.locators[graph].locate(tx, links[column]))

        return links.with_columns(
            start=ids(self.source, "sourceKey"), end=ids(self.target, "targetKey")
        ).filter(pl.col("start") != pl.col("end"))

    def between(self, tx: Tx, links: pl.DataFrame) -> pl.DataFrame:
        """The live links that join the two graphs, turned source to target, with their keys."""
        ids = pl.concat([links["start"], links["end"]]).unique().to_list()
        return (
            both_ways(links)
            .with_columns(
                source=mapped("start", self.locators[self.source].identify(tx, ids)),
                target=mapped("end", self.locators[self.target].identify(tx, ids)),
            )
            .filter(pl.col("start") != pl.col("end"))
            .drop_nulls(["source", "target"])
            .unique("id", keep="first", maintain_order=True)
        )

    def decisions(self, tx: Tx) -> Knowledge:
        """What people have said about these graphs, by decisions and by links of their own."""
        links = self.between(tx, live_links(tx, people_only=True))
        if self.source == self.target:  # Within one graph, a pair has no direction.
            links = pl.concat([links, links.with_columns(source="target", target="source")])
        same, different = (
            frozenset(links.filter(type=kind).select("source", "target").rows())
            for kind in (SAME, NOT_SAME)
        )
        return Knowledge(same - different, different)
