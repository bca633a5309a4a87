"""One base on one case, with the stages that its cells share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from benchmarks.datasets import World
from benchmarks.papers.cases import Case
from benchmarks.papers.store import Bench, Figures
from sameas.encoder import CachedEncoder
from sameas.engine.arrays import Bools, Floats, group_ranks
from sameas.engine.devices import choose_device
from sameas.engine.ordering import ordered
from sameas.engine.pairs import Pairs
from sameas.engine.papers.detection import confidence
from sameas.engine.papers.eralign import Steps
from sameas.engine.papers.eva import eva
from sameas.engine.papers.features import lexical, name_features, semantic
from sameas.engine.papers.levels import entity_level, relation_level
from sameas.engine.papers.methods import BASES
from sameas.engine.papers.refinement import Scores
from sameas.engine.papers.seu import seu
from sameas.engine.papers.similarity import Similarity
from sameas.engine.papers.udcea import WEIGHTS, udcea
from sameas.engine.problem import Problem
from sameas.engine.ranking import Scored, consistency
from sameas.evaluation import evaluate
from sameas.settings import DEFAULT_MODEL
from sameas_loaders.tensors import Tensors

ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
encoder = lru_cache(CachedEncoder)
FEATURES = {
    "both": name_features,
    "semantic": semantic,
    "bigram": lambda names, _: lexical(names),
    "english": lambda names, _: semantic(names, encoder(ENGLISH_MODEL)),
}
Gold = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Setup:
    case: Case
    base: str = "seu"
    features: str = ""
    """One of FEATURES, in place of the base's own."""
    views: tuple[str, ...] = tuple(WEIGHTS)


class Run:
    def __init__(self, bench: Bench, setup: Setup) -> None:
        self.bench, self.setup = bench, setup
        self.world, self.problem, self.tensors = _prepared(bench, setup.case)

    @cached_property
    def similarity(self) -> Similarity:
        _, base, features, views = vars(self.setup).values()
        if base == "udcea":
            weights = {view: WEIGHTS[view] for view in views}
            return udcea(self.problem, self.tensors, weights, FEATURES[features or "semantic"])
        if features:
            return seu(entity_level(self.problem, self.tensors, FEATURES[features]))
        return BASES[base](self.problem, self.tensors)

    @cached_property
    def scored(self) -> Scored:
        return self.bench.scores(self.setup, lambda: self.similarity.scored)

    def relations(self, base: str = "seu") -> Scored:
        features = self.setup.features or "both"

        def compute() -> Scored:
            level = relation_level(self.problem, self.tensors, FEATURES[features])
            return {"seu": seu, "eva": eva}[base](level).scored

        return self.bench.scores((self.setup.case, "relations", features, base), compute)

    @cached_property
    def steps(self) -> Steps:
        return Steps(Scores(self.scored, self.relations()), self.tensors)

    @cached_property
    def refined(self) -> Scores:
        return Scores(
            self.bench.scores((self.setup, "refined"), lambda: self.steps.refined.entities),
            self.bench.scores((self.setup, "refined dual"), lambda: self.steps.refined.relations),
        )

    def measures(self, scores: Scores) -> dict[str, Floats]:
        """What detection goes by."""
        agreement = consistency(self.steps.first.entities, self.refined.entities)
        return {"confidence": confidence(scores.entities), "consistency": agreement}

    @cached_property
    def truth(self) -> Pairs:
        source, target = (graph.positions for graph in self.problem.graphs)
        ends = np.array([(source[s], target[t]) for s, t in self.world.gold]).T
        return Pairs.of(*ends, self.problem.shape)

    def right(self, scores: Scored) -> Bools:
        """Which gold pairs are their source's pick."""
        return self.truth.within(scores.pairs[group_ranks(scores.pairs.rows, scores.values) == 0])

    def hits(self, scores: Scored) -> Figures:
        keys = [graph.keys for graph in self.problem.graphs]
        return ranking_figures(_ranked(scores, keys), self.world.gold)

    def relation_hits(self, scores: Scored) -> Figures:
        return self.relation_figures(_ranked(scores, [t.relation_keys for t in self.tensors]))

    def relation_figures(self, ranked: pl.DataFrame) -> Figures:
        gold = self.setup.case.relation_gold(self.bench.data)
        names = [dict(graph.relations) for graph in self.world.graphs]
        differing = [(s, t) for s, t in gold if names[0].get(s) != names[1].get(t)]
        apart = ranking_figures(ranked, differing)["hits1"] if differing else float("nan")
        counts = {"apart": apart, "gold": len(gold), "differing": len(differing)}
        return ranking_figures(ranked, gold) | counts


run = lru_cache(maxsize=1)(Run)


@lru_cache(maxsize=8)
def _prepared(bench: Bench, case: Case) -> tuple[World, Problem, tuple[Tensors, Tensors]]:
    world = case.world(bench.data)
    source, target = map(ordered, world.graphs)
    problem = Problem(source, target, encoder(DEFAULT_MODEL), choose_device("auto"))
    return world, problem, (Tensors(source), Tensors(target))


def _ranked(scores: Scored, keys: list[list[str]]) -> pl.DataFrame:
    pairs, values = scores
    columns = {
        "source": pl.Series(keys[0])[pairs.rows],
        "target": pl.Series(keys[1])[pairs.columns],
        "rank": group_ranks(pairs.rows, values) + 1,
    }
    return pl.DataFrame(columns)


def ranking_figures(links: pl.DataFrame, gold: Gold) -> Figures:
    """A gold pair that is not among the candidates is a miss."""
    sources = pl.col("source").is_in([source for source, _ in gold])
    scores = evaluate(links.filter(sources).select("source", "target", "rank"), gold)
    return {"hits1": scores.hits1, "hits10": scores.hits10, "mrr": scores.mrr}
