"""A real database, and an engine whose answers the test dictates."""

from dataclasses import dataclass, field

import polars as pl
import pytest

from sameas import links
from sameas.results import LINK_SCHEMA, RELATION_SCHEMA, Alignment
from sameas.settings import Settings
from sameas_loaders.graph import Graph, Name, Relation, entity
from sameas_loaders.store.loading import write_graph

KNOWS = Relation("knows", "knows")


@dataclass
class World:
    """Graph `a` has the keys a0, a1, and so on. A link is written "a0 b0"."""

    driver: object
    beliefs: dict = field(default_factory=dict)
    """The engine's confidence in each pair. From .9 it links, and from .3 it asks for review."""
    asked: list = field(default_factory=list)
    """The knowledge that each call of the engine was given."""

    def load(self, graph, numbers=range(4), edges=(), names=None):
        keys = [f"{graph}{number}" for number in numbers]
        entities = [entity(key, [Name((names or {}).get(key, key.upper()))]) for key in keys]
        triples = [(f"{graph}{head}", KNOWS, f"{graph}{tail}") for head, tail in edges]
        write_graph(self.driver, graph, Graph.of(entities, triples), replace=True)

    def align(self, graphs, beliefs=None, settings=Settings(), **options):
        self.beliefs = self.beliefs if beliefs is None else beliefs
        return links.align(self.driver, *graphs, settings, **options)

    def decide(self, verb, pair, **options):
        nodes = [(key[0], key) for key in pair.split()]
        return getattr(links.review, verb)(self.driver, *nodes, **options)

    def query(self, cypher, **parameters):
        return self.driver.execute_query(cypher, parameters).records

    def pairs(self, kind="SAME_AS"):
        """With repeats, so that a doubled link shows."""
        rows = self.query(f"MATCH (a)-[:{kind}]->(b) RETURN a.key + ' ' + b.key")
        return sorted(pair for (pair,) in rows)

    def state(self, ids=False):
        rows = self.query(
            "MATCH (a)-[r:SAME_AS|MAYBE_SAME_AS|NOT_SAME_AS]->(b) "
            "RETURN a.key, b.key, type(r), properties(r), elementId(r) ORDER BY a.key, b.key"
        )
        return [tuple(row)[: 5 if ids else 4] for row in rows]

    def node(self, key):
        [(node,)] = self.query("MATCH (n {key: $key}) RETURN n", key=key)
        return node

    def engine(self, source, target, settings, knowledge):
        self.asked.append(knowledge)
        scores = {tuple(pair.split()): score for pair, score in self.beliefs.items()}
        scores |= {pair[::-1]: score for pair, score in scores.items() if source is not target}
        scores |= dict.fromkeys(knowledge.seeds, 1.0)
        rows, taken = [], set()
        for (s, t), score in sorted(scores.items(), key=lambda item: (-item[1], item[0])):
            if s not in source.positions or t not in target.positions:
                continue
            if (s, t) in knowledge.rejected or (source is target and s > t):
                continue
            status = "linked" if score >= 0.9 else "review" if score >= 0.3 else "unlinked"
            if taken & {s, t} and (s, t) not in knowledge.seeds:
                status = "unlinked"
            if status == "linked" and source is not target:
                taken |= {s} if settings.many_to_one else {s, t}
            rank = 1 + sum(row["source"] == s for row in rows)
            rows.append(
                {"source": s, "target": t, "rank": rank, "confidence": score, "status": status}
                | {"consistency": 0.5, "verification": "not needed", "name_evidence": 2.5}
            )
        relations = pl.DataFrame([("knows", "knows", 1, 0.75)], RELATION_SCHEMA, orient="row")
        return Alignment(pl.DataFrame(rows, LINK_SCHEMA), relations, (0.5, 0.5), {"score": 0.0})


@pytest.fixture
def world(sameas_driver, monkeypatch):
    world = World(sameas_driver)
    monkeypatch.setattr("sameas.alignment.align_graphs", world.engine)
    for graph in "ab":
        world.load(graph, edges=[(0, 1)])
    return world


def twins(numbers, graphs="ab", confidence=0.99):
    return {f"{graphs[0]}{i} {graphs[1]}{i}": confidence for i in numbers}
