"""Gathers an explanation from the links, the nodes and what the run kept of its candidates."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import polars as pl
from neo4j import Driver, Record

from sameas.explanation.result import Candidate, Evidence, Explanation
from sameas.explanation.surroundings import Edge, GraphView, Neighbour, titled
from sameas.links import RunRecord
from sameas.links.pair import MAYBE, NOT_SAME, SAME
from sameas.links.runs import read_table
from sameas.links.stored import DISPLACED
from sameas.results import RUNNERS_UP
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Entity
from sameas_loaders.store import database
from sameas_loaders.store.database import Tx

PAIR = ["source", "target"]
STATUSES = {SAME: "linked", MAYBE: "review", NOT_SAME: "rejected"}
STANDING = ["linked", "review", "unlinked", "rejected"]


class Link(NamedTuple):
    other: Entity
    status: str
    confidence: float
    decided_at: str | None


class _End(NamedTuple):
    side: int
    key: str
    id: str
    candidates: list[Candidate]


class GoneError(SameasError):
    """A node that a run saw is no longer in its graph."""


class Explainer:
    """Explains the pairs of one run. Links and nodes are read afresh each time."""

    def __init__(self, driver: Driver, run: RunRecord) -> None:
        self.driver, self.run = driver, run
        self.graph_names = run.source, run.target
        self.within_one_graph = run.source == run.target
        self.graphs = [GraphView(driver, name) for name in self.graph_names]
        entities = read_table(driver, run, "entities")
        self.names = [entities.filter(side=end).select("key", "name") for end in PAIR]
        self.candidates = read_table(driver, run, "candidates").drop_nulls("target")
        if self.within_one_graph:  # A pair then has no direction.
            turned = self.candidates.with_columns(source="target", target="source")
            self.candidates = pl.concat([self.candidates, turned])

    def explain(self, source: str | None, target: str | None) -> Explanation:
        """One of the two keys may be None, which stands for the other's best partner."""

        def work(tx: Tx) -> Explanation:
            ends = [self._end(tx, s, k) for s, k in enumerate([source, target]) if k is not None]
            if len(ends) == 1:
                if not (best := ends[0].candidates):
                    return self._alone(tx, ends[0])
                ends.append(self._end(tx, 1 - ends[0].side, best[0].entity.key))
            return self._pair(tx, *sorted(ends, key=lambda end: end.side))

        return database.read(self.driver, work)

    def links(self, tx: Tx, side: int, ids: Iterable[str]) -> dict[str, list[Link]]:
        """The links from these nodes of one graph into the other."""
        rows = database.run(tx, "review/read_links", ids=list(ids), displaced=DISPLACED)
        others = self.graphs[1 - side].entities(tx, [row["end"] for row in rows])
        links = defaultdict(list)
        for start, end, type_, confidence, decided_at in rows:
            if end in others:
                links[start].append(Link(others[end], STATUSES[type_], confidence, decided_at))
        return links

    def _end(self, tx: Tx, side: int, key: str) -> _End:
        graph, across = self.graphs[side], self.graphs[1 - side]
        if not (id_ := graph.locator.locate(tx, [key]).get(key)):
            raise GoneError(f"The graph {graph.name!r} has no node with the key {key!r}.")
        kept = self.candidates.filter(pl.col(PAIR[side]) == key).sort(-pl.col("confidence"), "rank")
        standings = {
            other: ("unlinked", confidence)
            for other, confidence in kept.select(PAIR[1 - side], "confidence")
            .head(2 * RUNNERS_UP)
            .rows()
        }
        for link in self.links(tx, side, [id_])[id_]:
            standings[link.other.key] = link.status, link.confidence
        ids = across.locator.locate(tx, standings)
        entities, links = across.entities(tx, ids.values()), self.links(tx, 1 - side, ids.values())
        candidates = [
            Candidate(entities[ids[other]], *standing, _partner(links[ids[other]], key))
            for other, standing in standings.items()
            if other in ids
        ]
        candidates.sort(key=lambda item: (STANDING.index(item.status), -item.confidence))
        return _End(side, key, id_, candidates)

    def _alone(self, tx: Tx, end: _End) -> Explanation:
        across = self.graphs[1 - end.side]
        side = self.graphs[end.side].side(tx, end.id, None, across)
        reason = self._newcomer(end) or f"The run kept no candidate for it in {across.name}."
        return Explanation(side, None, "unlinked", reason)

    def _pair(self, tx: Tx, source: _End, target: _End) -> Explanation:
        row = database.run(tx, "procedures/explain", node=source.id, other=target.id)[0]
        link = dict(row["link"] or {})
        status = "unlinked" if link.get("conflict") == DISPLACED else row["status"]
        kept = self.candidates.filter(source=source.key, target=target.key).to_dicts()
        scores = _stored_scores(row) if "sourceKey" in link else kept[0] if kept else {}
        ours = "sourceKey" in link or "decisionId" in link
        confidence = row["confidence"] if ours else scores.get("confidence")
        if row["link"] is not None and not ours:
            reason = "A user made this link, and sameas never changes it."
        else:
            reason = self._reason(link, status, confidence, source, target)
        return Explanation(
            source=self.graphs[0].side(tx, source.id, target.id, self.graphs[1]),
            target=self.graphs[1].side(tx, target.id, source.id, self.graphs[0]),
            status=status,
            reason=reason,
            confidence=confidence,
            decided_by=link.get("decidedBy") if ours else None,
            evidence=Evidence(
                *(scores.get(f"{kind}_evidence") for kind in ("name", "neighbour", "attribute"))
            ),
            consistency=scores.get("consistency"),
            verification=scores.get("verification"),
            verification_score=scores.get("verification_score"),
            replaced=self._replaced(tx, scores.get("replaced")),
            triples=self._triples(tx, row, forward=row["source"].element_id == source.id),
            runners_up=[c for c in source.candidates if c.entity.key != target.key][:RUNNERS_UP],
            rivals=[c for c in target.candidates if c.entity.key != source.key][:RUNNERS_UP],
        )

    def _reason(
        self, link: Mapping[str, Any], status: str, confidence: float | None, *ends: _End
    ) -> str:
        settings = self.run.settings
        needed = f"the {settings['precision'] * 100:g}% that a link needs"
        if "decision" in link:
            day = link["decidedAt"].date()
            return f"{link['decision'].capitalize()} by {link['decidedBy']} on {day}."
        if status == "linked":
            given = link.get("method") == "seed" or confidence == 1
            return "A seed or an identifier joins them." if given else f"It reaches {needed}."
        if status == "review" and "conflict" in link:
            return f"It is held back, because it {link['conflict']}."
        if status == "review" and (confidence or 0) < settings["precision"]:
            return f"It is under {needed}, but worth a look."
        if status == "review":
            return "It is likely, but waits for a look, as a rival or a decision is in its way."
        for end in [] if self.within_one_graph else ends[: 1 if settings["many_to_one"] else 2]:
            if end.candidates and end.candidates[0].status == "linked":
                partner = titled(end.candidates[0].entity)
                return f"The {self.graph_names[end.side]} node is linked to {partner} instead."
        if confidence is not None:
            low = confidence < settings["precision"]
            return f"It is under {needed}." if low else "The run's link is no longer stored."
        ruled = settings["identifiers"] or settings["match_types"]
        return next(filter(None, map(self._newcomer, ends)), None) or (
            "It is not among the best candidates, and the run kept no score for it."
            + (" Their identifiers or labels may also rule it out." if ruled else "")
        )

    def _newcomer(self, end: _End) -> str | None:
        if end.key in self.names[end.side]["key"]:
            return None
        return f"The {self.graph_names[end.side]} node is newer than the run."

    def _replaced(self, tx: Tx, key: str | None) -> Entity | None:
        if key is None:
            return None
        found = self.graphs[1].entities(tx, self.graphs[1].locator.locate(tx, [key]).values())
        return next(iter(found.values()), Entity(key))

    def _triples(self, tx: Tx, row: Record, forward: bool) -> list[tuple[Neighbour, Neighbour]]:
        """The procedure's triples, with all the edges to one pair of neighbours together."""
        ends = PAIR if forward else PAIR[::-1]
        edges = defaultdict[tuple[str, ...], list[set[Edge]]](lambda: [set(), set()])
        for triple in row["triples"]:
            ids = tuple(triple[f"{end}Neighbor"].element_id for end in ends)
            for found, end in zip(edges[ids], ends, strict=True):
                found.add(Edge(triple[f"{end}Type"], triple[f"{end}Outgoing"]))
        left, right = (self.graphs[i].entities(tx, [ids[i] for ids in edges]) for i in (0, 1))
        triples = [
            (Neighbour(left[a], sorted(ours), True), Neighbour(right[b], sorted(theirs), True))
            for (a, b), (ours, theirs) in edges.items()
            if a in left and b in right
        ]
        return sorted(triples, key=lambda pair: (pair[0].edges, pair[0].entity.names))


def _partner(links: list[Link], other_than: str) -> Entity | None:
    partners = (link.other for link in links if link.status == "linked")
    return next((entity for entity in partners if entity.key != other_than), None)


def _stored_scores(row: Record) -> dict[str, Any]:
    """A link's evidence, under the names that the table of candidates has for it."""
    return {
        "consistency": row["consistency"],
        "verification": row["verification"],
        "verification_score": row["verificationScore"],
        "replaced": row["replaced"],
        "name_evidence": row["evidence"]["names"],
        "neighbour_evidence": row["evidence"]["neighbors"],
        "attribute_evidence": row["evidence"]["attributes"],
    }
