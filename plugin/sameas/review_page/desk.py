"""What the page works on: an alignment's pairs in lists, and the decisions made on them."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Literal, NamedTuple

import polars as pl
from neo4j import Driver
from pydantic import BaseModel, Field

from sameas.audit import Audit, draw_audit, stored_sample
from sameas.explanation import PAIR, Explainer, Explanation, GoneError, only_run
from sameas.links import review, stored_links
from sameas.links.runs import read_alignments
from sameas.review_page.order import read_worth
from sameas_loaders.errors import SameasError
from sameas_loaders.store import database
from sameas_loaders.store.database import Tx

COLUMNS = [*PAIR, "status", "confidence", "decided_at"]
UNDECIDED = pl.col("decided_at").is_null()
ORDERS = {
    "review": pl.col("place"),
    "linked": pl.col("confidence"),
    "unlinked": -pl.col("confidence"),
    "decided": pl.col("decided_at").rank(descending=True),
    "audit": pl.col("drawn"),
}

Keys = tuple[str, str]


class Selection(BaseModel):
    """A list, and the filters on it."""

    view: Literal["review", "linked", "unlinked", "decided", "audit"] = "review"
    q: str = ""
    least: int = Field(default=0, ge=0, le=100)
    most: int = Field(default=100, ge=0, le=100)


class Decision(NamedTuple):
    keys: Keys
    outcome: str
    settled: int
    """How many other pairs it took out of review."""


class Desk:
    """Not for two threads at once."""

    def __init__(
        self, driver: Driver, source: str | None, target: str | None, by: str | None = None
    ) -> None:
        self.driver, self.by = driver, by
        self.history: list[Decision] = []
        self._sample: Audit | None = None
        self.run = only_run(driver, source, target)
        self._open()

    def follow(self) -> None:
        """Start afresh if another run has become the current one."""
        state = read_alignments(self.driver).get(self.run.alignment_name)
        if not state or state.current != self.run.id:
            earlier, self.run = self.run, only_run(self.driver, self.run.source, self.run.target)
            if self.run.source != earlier.source:
                self.history = [made._replace(keys=made.keys[::-1]) for made in self.history]
            self._open()

    @property
    def audit(self) -> Audit | None:
        return self._sample and self._sample.judged_by(self._links, self.run)

    def draw(self, size: int) -> None:
        self._sample = draw_audit(self.driver, self.run.source, self.run.target, size)

    def listed(self, selection: Selection) -> pl.DataFrame:
        """Pairs that came into review after the page was opened have no place, and go first."""
        members = self._members(selection, selection.view)
        return members.sort(ORDERS[selection.view], *PAIR).collect()

    def counts(self, selection: Selection) -> dict[str, int]:
        sizes = (self._members(selection, view).select(pl.len()) for view in ORDERS)
        return dict(zip(ORDERS, pl.concat(sizes).collect()["len"], strict=True))

    def explain(self, keys: Keys) -> Explanation:
        """It also notices what others have decided on the pair since the page was opened."""
        try:
            pair = self._explainer.explain(*keys)
        except GoneError:
            self._refresh(keys)
            raise
        known = self._links.filter(_is(keys)).select("status", UNDECIDED).rows()
        if (known or [("unlinked", True)])[0] != (pair.status, pair.decided_by is None):
            self._refresh(keys)
        return pair

    def first(self, selection: Selection, start: Keys | None = None) -> Explanation | None:
        """The first pair from `start` on that still belongs in the list."""
        for keys in rotated(self.listed(selection), start).select(PAIR).iter_rows():
            before = self._links
            with suppress(GoneError):
                pair = self.explain(keys)
                if self._links is before or len(self.listed(selection).filter(_is(keys))):
                    return pair
        return None

    def decide(self, verb: Literal["accept", "reject", "undo"], keys: Keys) -> Decision:
        nodes = (self.run.source, keys[0]), (self.run.target, keys[1])
        if verb == "undo":
            outcome = review.undo(self.driver, *nodes)
            self.history = [decision for decision in self.history if decision.keys != keys]
        else:
            outcome = getattr(review, verb)(self.driver, *nodes, self.by)
        others = (pl.col("status") == "review") & ~_is(keys)
        before = len(self._links.filter(others))
        self._refresh(keys)
        decision = Decision(keys, outcome, before - len(self._links.filter(others)))
        if outcome in ("accepted", "rejected"):
            self.history = [*(made for made in self.history if made.keys != keys), decision]
        return decision

    def undo(self) -> Decision:
        """Take back the latest decision that was made here."""
        if not self.history:
            raise SameasError("There is no decision of yours to undo.")
        return self.decide("undo", self.history.pop().keys)

    def names(self, keys: Keys) -> list[str]:
        return [names.get(key) or key for names, key in zip(self._names, keys, strict=True)]

    def _members(self, selection: Selection, view: str) -> pl.LazyFrame:
        if view == "audit":  # Filters do not apply, so that the answers stay a random sample.
            keys = audit.unanswered if (audit := self.audit) else []
            waiting = pl.DataFrame(keys, dict.fromkeys(PAIR, pl.String), orient="row")
            unknown = {name: pl.lit(None, self._links.schema[name]) for name in COLUMNS[2:]}
            return self._described(waiting.with_columns(**unknown)).with_row_index("drawn").lazy()
        links = self._links.lazy()
        if view == "unlinked":
            standing = links.filter(pl.col("status") != "rejected")
            pairs = self._picks.lazy().join(standing, on="source", how="anti")
            pairs = pairs.join(links, on=PAIR, how="anti")
        elif view == "decided":
            pairs = links.filter(~UNDECIDED)
        else:
            pairs = links.filter(UNDECIDED, status=view)
        words = [_folded(pl.lit(word)) for word in selection.q.split()]
        return pairs.filter(
            (pl.col("confidence") * 100)
            .round(6)
            .floor()
            .is_between(selection.least, selection.most),
            *(pl.col("text").str.contains(word, literal=True) for word in words),
        )

    def _open(self) -> None:
        self._explainer = Explainer(self.driver, self.run)
        self._names = [dict(names.iter_rows()) for names in self._explainer.names]
        self._sample = stored_sample(self.driver, self.run)
        links = stored_links(self.driver, self.run.source, self.run.target, rejected=True)
        self._places = self._turned(read_worth(self._explainer, links)).with_row_index("place")
        self._links = self._described(links.filter(pl.col("status") != "unlinked"))
        self._picks = self._described(
            self._explainer.candidates.filter(rank=1).with_columns(
                status=pl.lit("unlinked"), decided_at=pl.lit(None, pl.String)
            )
        )

    def _refresh(self, keys: Keys) -> None:
        """Read again the links of two nodes."""

        def read(tx: Tx) -> Iterator[tuple[object, ...]]:
            for side, key in enumerate(keys):
                ids = self._explainer.graphs[side].locator.locate(tx, [key]).values()
                for other, *rest in chain(*self._explainer.links(tx, side, ids).values()):
                    yield *((other.key, key) if side else (key, other.key)), *rest

        rows = database.read(self.driver, lambda tx: list(read(tx)))
        live = pl.DataFrame(rows, self._links.select(COLUMNS).schema, orient="row")
        touched = (pl.col("source") == keys[0]) | (pl.col("target") == keys[1])
        if self._explainer.within_one_graph:
            touched = pl.any_horizontal(pl.col(PAIR).is_in(keys))
        self._links = pl.concat([self._links.filter(~touched), self._described(live)], rechunk=True)

    def _turned(self, pairs: pl.DataFrame) -> pl.DataFrame:
        """Each pair once. Within one graph a pair has no direction, so it is given one."""
        if self._explainer.within_one_graph:
            pairs = pairs.with_columns(
                source=pl.min_horizontal(PAIR), target=pl.max_horizontal(PAIR)
            )
        return pairs.unique(PAIR, keep="first", maintain_order=True)

    def _described(self, pairs: pl.DataFrame) -> pl.DataFrame:
        pairs = self._turned(pairs.select(COLUMNS))
        names = pl.DataFrame(
            list(map(self.names, pairs.select(PAIR).iter_rows())),
            dict.fromkeys(["source_name", "target_name"], pl.String),
            orient="row",
        )
        return (
            pairs.hstack(names)
            .join(self._places, on=PAIR, how="left", maintain_order="left")
            .with_columns(text=_folded(pl.concat_str(*PAIR, *names.columns, separator="\n")))
        )


def rotated(listed: pl.DataFrame, start: Keys | None) -> pl.DataFrame:
    """A list from one of its pairs on, and then round to the one before it."""
    if start is None:
        return listed
    # A runner-up that is not listed stands where its source does.
    matches = [_is(start), pl.col("source") == start[0]]
    place = listed.select(pl.coalesce(*(match.arg_true().first() for match in matches), 0)).item()
    return pl.concat([listed.slice(place), listed.head(place)])


def _is(keys: Keys) -> pl.Expr:
    return (pl.col("source") == keys[0]) & (pl.col("target") == keys[1])


def _folded(text: pl.Expr) -> pl.Expr:
    """Without case and accents, so that `musee` finds `Musée`."""
    return text.str.normalize("NFKD").str.replace_all(r"\p{Mn}", "").str.to_lowercase()
