"""The difference between the links that a run proposes and those that the database holds."""

from dataclasses import dataclass

import polars as pl

from sameas.links.clusters import CROSSES_REJECTION, JOINS_ONE_GRAPH, conflicts
from sameas.links.pair import BY_PEOPLE, MAYBE, NOT_SAME, SAME, Pair, both_ways, live_links
from sameas_loaders.store import database
from sameas_loaders.store.database import Tx

ENDS = ["start", "end"]
PARTNER_ABSENT = "rivals an absent accepted partner"
_IDENTITY = [*ENDS, "type", "runId", "conflict"]


@dataclass(frozen=True)
class Changes:
    """Numbers of links, accepted or in review."""

    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0

    @property
    def any(self) -> bool:
        return bool(self.added or self.updated or self.removed)

    def __str__(self) -> str:
        return ", ".join(f"{count:,} {change}" for change, count in vars(self).items())


@dataclass(frozen=True)
class Plan:
    wanted: pl.DataFrame
    """The proposals that decisions leave standing, as review where they would spoil a cluster."""
    create: pl.DataFrame
    remove: pl.DataFrame
    retype: pl.DataFrame
    """Links of other alignments to hold back for review, or to let through again."""
    by_people: int
    """How many links people have made or accepted between the two graphs."""
    decisions: int
    """How often anyone had decided when the plan was made."""

    @property
    def changes(self) -> Changes:
        updated = len(self.create.join(both_ways(self.remove), on=ENDS, how="semi"))
        return Changes(
            added=len(self.create) - updated,
            updated=updated + len(self.retype),
            removed=len(self.remove) - updated,
            unchanged=len(self.wanted) - len(self.create),
        )

    @property
    def adds(self) -> bool:
        return bool(len(self.create) or len(self.retype.filter(type=SAME)))

    @property
    def difference(self) -> pl.DataFrame:
        """This alignment's links that go and come, in that order."""
        return pl.concat(
            links.select(
                pl.lit(change).alias("change"), "type", "sourceKey", "targetKey", "confidence"
            )
            for change, links in [("remove", self.remove), ("create", self.create)]
        ).rename({"sourceKey": "source", "targetKey": "target"})


def make_plan(tx: Tx, pair: Pair, proposals: pl.DataFrame, many_to_one: bool) -> Plan:
    decisions = count_decisions(tx)
    live = live_links(tx)
    people = pair.between(tx, live.filter(BY_PEOPLE))
    graphs = {"sourceGraph": pl.lit(pair.source), "targetGraph": pl.lit(pair.target)}
    wanted = _undecided(pair.locate(tx, proposals), people, pair, many_to_one).with_columns(
        **graphs
    )
    promised = _promised(tx, pair, many_to_one)
    foreign = live.filter(
        ~BY_PEOPLE,
        pl.col("alignment") != pair.name,
        (pl.col("type") == SAME) | pl.col("conflict").is_in([JOINS_ONE_GRAPH, CROSSES_REJECTION]),
    )
    standing = [
        people.filter(type=SAME).with_columns(**graphs),
        live.filter(BY_PEOPLE, type=SAME).join(people, on="id", how="anti"),
    ]
    contenders = [wanted.filter(~promised, type=SAME), foreign, *standing]
    columns = [*ENDS, *graphs, "confidence"]
    reasons = conflicts(
        pl.concat(links.select(columns) for links in contenders), live.filter(type=NOT_SAME)
    )
    ours = len(contenders[0])
    wanted = pl.concat(
        [
            _held_back(contenders[0], reasons.head(ours)),
            wanted.filter(promised, type=SAME).with_columns(
                type=pl.lit(MAYBE), conflict=pl.lit(PARTNER_ABSENT)
            ),
            wanted.filter(type=MAYBE).with_columns(conflict=pl.lit(None, pl.String)),
        ]
    )
    stored = live.filter(~BY_PEOPLE, alignment=pair.name)
    # A removal takes every link of the alignment between two nodes, so a double is written anew.
    sound = stored.filter(pl.struct(ENDS).is_unique()).join(
        wanted, on=_IDENTITY, how="semi", nulls_equal=True
    )
    return Plan(
        wanted,
        create=wanted.join(sound, on=ENDS, how="anti"),
        remove=stored.join(sound, on=ENDS, how="anti"),
        retype=_held_back(foreign, reasons.slice(ours, len(foreign))).join(
            foreign, on=["id", "type"], how="anti"
        ),
        by_people=len(standing[0]),
        decisions=decisions,
    )


def count_decisions(tx: Tx) -> int:
    [(decisions,)] = database.run(tx, "links/count_decisions")
    return int(decisions)


def _undecided(
    links: pl.DataFrame, people: pl.DataFrame, pair: Pair, many_to_one: bool
) -> pl.DataFrame:
    """Leave out the pairs that people have settled, and the rivals of those they accepted."""
    links = links.join(both_ways(people.filter(pl.col("type") != MAYBE)), on=ENDS, how="anti")
    links = links.join(both_ways(people), on=[*ENDS, "type"], how="anti")
    for end in [] if pair.source == pair.target else ["start"] if many_to_one else ENDS:
        links = links.join(people.filter(type=SAME), on=end, how="anti")
    return links


def _promised(tx: Tx, pair: Pair, many_to_one: bool) -> pl.Expr:
    """Whether a link would give a node two partners once a load brings its accepted one back."""
    rivals = {"start": pair.target} | ({} if many_to_one else {"end": pair.source})
    promised = pl.lit(False)
    for end, graph in rivals.items() if pair.source != pair.target else ():
        [(ids,)] = database.run(tx, "links/read_promised", graph=graph)
        promised |= pl.col(end).is_in(pl.Series(ids, dtype=pl.String).implode())
    return promised


def _held_back(links: pl.DataFrame, reasons: pl.Series) -> pl.DataFrame:
    return links.with_columns(conflict=reasons).with_columns(
        type=pl.when(pl.col("conflict").is_null()).then(pl.lit(SAME)).otherwise(pl.lit(MAYBE))
    )
