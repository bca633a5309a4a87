"""Runs the rounds with a scorer, and reports what they came to believe and why."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from sameas.engine.arrays import Floats, best_rival, distinct, group_ranks
from sameas.engine.default.rounds import Question, Rounds
from sameas.engine.default.safeguards import held_back
from sameas.engine.default.scorer import Scorer
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem
from sameas.engine.ranking import Outcome, Ranking, Scored, Verification, consistency
from sameas.engine.rules import Rules

GROUPS = ("name", "neighbour", "attribute")
SURE, STEADY = 0.99, 0.5
"""A pick with less confidence or less consistency is verified."""


@dataclass(frozen=True)
class Belief:
    ranking: Ranking
    """Its entity scores are probabilities."""
    evidence: dict[str, Scored]
    """By group: how much of a pair's log-odds is lost without it."""
    expected_links: float


def believe(problem: Problem, rules: Rules, scorer: Scorer) -> Belief:
    with problem.timed("prepare"):
        rounds = Rounds(problem, rules)

    def answer(question: Question) -> Floats:
        return scorer(question.features, len(question.pairs))

    questions = iter(rounds)
    log_odds = answer(next(questions))
    with suppress(StopIteration):
        while True:
            log_odds = answer(questions.send(log_odds))
    with problem.timed("verify"):
        rounds.latest = held_back(problem, rules, rounds.latest, rounds.features)
        evidence = _contributions(rounds, scorer, log_odds)
        agreement = consistency(rounds.first, rounds.latest)
        verification = _verify(
            rounds, agreement, evidence["neighbour"].values + evidence["attribute"].values
        )
        ranking = Ranking(
            _with_runners_up(rounds), rounds.evidence.relations(), agreement, verification
        )
    return Belief(ranking, evidence, rounds.expected)


def _contributions(rounds: Rounds, scorer: Scorer, whole: Floats) -> dict[str, Scored]:
    pairs, features = rounds.latest.pairs, rounds.features
    result = {}
    for group in GROUPS:
        others = {name: values for name, values in features.items() if not name.startswith(group)}
        without = scorer(others, len(pairs)) if len(others) < len(features) else whole
        result[group] = Scored(pairs, whole - without)
    return result


def _verify(rounds: Rounds, agreement: Floats, support: Floats) -> Verification:
    """Cross-verify doubtful picks: without the names, do both ends still choose each other?"""
    pairs, probability = rounds.latest
    picks = group_ranks(pairs.rows, probability) == 0
    doubted = picks & ((probability < SURE) | (agreement[pairs.rows] < STEADY))
    rivals = [
        best_rival(end, support, size) for end, size in zip(pairs.ends, pairs.shape, strict=True)
    ]
    upheld = doubted & (support > np.maximum(*rivals))
    earlier = np.full(pairs.shape[0], -1)
    first = rounds.first.pairs[group_ranks(rounds.first.pairs.rows, rounds.first.values) == 0]
    earlier[first.rows] = first.columns
    changed = upheld & (earlier[pairs.rows] != pairs.columns) & (earlier[pairs.rows] >= 0)
    result = Verification.skipped(pairs.shape[0])
    for chosen, outcome in (
        (doubted, Outcome.UNRESOLVED),
        (upheld, Outcome.CONFIRMED),
        (changed, Outcome.CORRECTED),
    ):
        result.outcome[pairs.rows[chosen]] = outcome
    result.score[pairs.rows[doubted]] = support[doubted]
    result.replaced[pairs.rows[changed]] = earlier[pairs.rows[changed]]
    return result


def _with_runners_up(rounds: Rounds) -> Scored:
    """The last round's pairs, and below them those that earlier rounds dropped."""
    pairs, probability = rounds.latest
    everything = Pairs(
        distinct(np.concatenate([part.pairs.codes for part in [*rounds.dropped, rounds.latest]])),
        pairs.shape,
    )
    values = np.zeros(len(everything))
    for dropped, chances in rounds.dropped:
        values[everything.find(dropped)] = chances * 1e-12
    values[everything.find(pairs)] = probability
    return Scored(everything, values)
