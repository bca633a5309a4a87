"""The engine's arrays as tables of the graphs' own keys."""

import numpy as np
import polars as pl

from sameas.engine.arrays import group_ranks
from sameas.engine.decision import doubtful
from sameas.engine.default.belief import Belief
from sameas.engine.problem import Problem
from sameas.engine.ranking import Outcome, Ranking, Scored
from sameas.engine.rules import Rules
from sameas.results import LINK_SCHEMA, RELATION_SCHEMA, RUNNERS_UP
from sameas.settings import Settings

OUTCOMES = pl.Series([outcome.name.lower().replace("_", " ") for outcome in Outcome])
STATUSES = pl.Series(["unlinked", "review", "linked"])
HIGHEST = 0.9999
"""Only a seed is certain."""


def link_table(
    problem: Problem, rules: Rules, ranking: Ranking, belief: Belief, settings: Settings
) -> pl.DataFrame:
    ranked, believed = ranking.entities, belief.ranking.entities
    pairs = rules.allow(ranked.pairs) | rules.seeds
    if rules.one_graph:
        pairs = pairs[pairs.rows < pairs.columns]
    seeded = pairs.within(rules.seeds)
    ranks = group_ranks(
        pairs.rows, ranked.pairs.carry(ranked.values, pairs) + np.where(seeded, np.inf, 0)
    )
    confidence = np.where(
        seeded, 1, np.minimum(believed.pairs.carry(believed.values, pairs), HIGHEST)
    ).round(4)
    eligible = ~seeded & ((ranks == 0) | (not rules.exclusive[0]))
    linked = seeded | (eligible & (confidence >= settings.precision))
    status = 2 * linked + doubtful(pairs, confidence, linked, rules.exclusive)

    shown = linked | (ranks < max(settings.top_k, 1 + RUNNERS_UP))
    pairs, ranks, seeded = pairs[shown], ranks[shown], seeded[shown]
    sources, targets = (pl.Series(graph.keys, dtype=pl.String) for graph in problem.graphs)
    source_names, target_names = (
        pl.Series([item.name for item in graph.entities], dtype=pl.String)
        for graph in problem.graphs
    )
    outcome, score, replaced = (column[pairs.rows] for column in ranking.verification)
    checked = (ranks == 0) & ~seeded
    columns = {
        "source": sources[pairs.rows],
        "target": targets[pairs.columns],
        "rank": ranks + 1,
        "confidence": confidence[shown],
        "status": STATUSES[status[shown]],
        "source_name": source_names[pairs.rows],
        "target_name": target_names[pairs.columns],
        "consistency": np.where(seeded, 1, ranking.consistency[pairs.rows]).round(4),
        "verification": OUTCOMES[np.where(checked, outcome, Outcome.NOT_NEEDED)],
        "verification_score": np.where(checked, score, np.nan).round(4),
        "replaced": targets.extend_constant(None, 1)[np.where(checked, replaced, -1)],
    }
    for group, (scored, values) in belief.evidence.items():
        columns[f"{group}_evidence"] = scored.carry(values.astype(float), pairs, np.nan).round(2)
    table = pl.DataFrame(columns).cast(LINK_SCHEMA).fill_nan(None)
    alone = pl.DataFrame({"source": sources, "source_name": source_names})
    alone = alone.join(table, on="source", how="anti")
    alone = alone.with_columns(rank=1, confidence=0.0, status=pl.lit("unlinked"))
    return pl.concat([table, alone], how="diagonal").sort("source", "rank")


def relation_table(problem: Problem, scored: Scored, top_k: int) -> pl.DataFrame:
    pairs, scores = scored
    ranks = group_ranks(pairs.rows, scores)
    sources, targets = (
        pl.Series([r.key for r in graph.relations], dtype=pl.String) for graph in problem.graphs
    )
    columns = {
        "source": sources[pairs.rows],
        "target": targets[pairs.columns],
        "rank": ranks + 1,
        "score": scores.astype(float).round(4),
    }
    table = pl.DataFrame(columns).cast(RELATION_SCHEMA)
    return table.filter(pl.col("rank") <= max(top_k, 1 + RUNNERS_UP)).sort("source", "rank")
