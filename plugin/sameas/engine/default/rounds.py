"""The rounds of the default method: propose candidates, score them, and learn from the links."""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from sameas.engine.arrays import Bools, Floats, group_max, group_ranks
from sameas.engine.candidates import Sides
from sameas.engine.default.evidence import Evidence
from sameas.engine.default.features import Features
from sameas.engine.default.homonyms import Homonyms
from sameas.engine.default.safeguards import join_odds
from sameas.engine.ordering import twins
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem
from sameas.engine.ranking import Scored
from sameas.engine.rules import Rules
from sameas.engine.sinkhorn import partial_sinkhorn

SETTLED = 0.99
"""An entity with a link this likely gets no new candidates, and is not encoded."""
NEARLY_SETTLED, WORTH_SKIPPING = 0.97, 500
"""Nor is one with a link this likely encoded, where there are enough of them to save time."""
ANCHOR = 0.05
"""Pairs this likely count as links for the evidence about other pairs."""
KEPT_OPEN, KEPT_SETTLED = 8, 2
CHEAP_ROUNDS, CHEAP_GAIN = 6, 0.03
MIN_ROUNDS, MAX_ROUNDS, CONVERGED = 4, 30, 0.003


class Question(NamedTuple):
    """What a round asks the scorer. The answer is each pair's log-odds."""

    pairs: Pairs
    features: Features


class Rounds:
    """The scorer stays outside, so that fitting can step many alignments side by side."""

    def __init__(self, problem: Problem, rules: Rules) -> None:
        self._problem, self._rules = problem, rules
        self.evidence = Evidence(problem, rules)
        self._twins = [
            twins(graph, end) for graph, end in zip(problem.graphs, rules.seeds.ends, strict=True)
        ]
        self._homonyms = Homonyms(problem.graphs, rules.exclusive)
        nothing = Scored(Pairs.none(problem.shape), np.empty(0))
        self.latest = self.first = nothing
        """Probabilities from the last round, and from the first one that had all names."""
        self.features: Features = {}
        """Of the last round's pairs."""
        self.dropped: list[Scored] = []
        self.expected = float(len(rules.seeds))
        """The expected number of links."""
        self._growth = 1.0
        self._open = rules.free()

    def __iter__(self) -> Generator[Question, Floats, None]:
        timed = self._problem.timed
        with timed("candidates"):
            proposed = self.evidence.first_candidates(*self._searchers(self._open))
        for _ in range(CHEAP_ROUNDS):
            before = sum(map(np.count_nonzero, self._open))
            yield from self._round(proposed)
            proposed = Pairs.none(self._problem.shape)
            if before - sum(map(np.count_nonzero, self._open)) <= CHEAP_GAIN * sum(
                self._problem.shape
            ):
                break
        with timed("candidates"):
            proposed = self.evidence.encode(*self._searchers(self._unsure()))
        for done in range(1, MAX_ROUNDS + 1):
            yield from self._round(proposed)
            proposed = Pairs.none(self._problem.shape)
            self.first = self.latest if done == 1 else self.first
            if done >= MIN_ROUNDS and abs(self._growth) < CONVERGED:
                break

    def _round(self, proposed: Pairs) -> Generator[Question, Floats, None]:
        rules, timed = self._rules, self._problem.timed
        self.features = {}  # They are most of the memory, so they go before the next ones come.
        with timed("candidates"):
            proposed |= self.evidence.update(self._links(), *self._searchers(self._open))
            pairs = self._survivors() | rules.allow(proposed)
        with timed("score"):
            self.features = self.evidence.features(pairs) | self._circumstances()
            log_odds = yield Question(pairs, self.features)
            log_odds = np.maximum(log_odds, join_odds(self.features))
            log_odds = self._homonyms.restrain(pairs, log_odds, self.features)
            probability = partial_sinkhorn(
                pairs, self.evidence.restrain(pairs, log_odds), rules.exclusive
            )
            # The candidate list may hold only one of several entities that nothing tells apart.
            for count, end, choosy in zip(
                self._twins, pairs.ends, rules.exclusive[::-1], strict=True
            ):
                probability = np.minimum(probability, 1 / count[end]) if choosy else probability
        self.latest = Scored(pairs, probability)
        expected = len(rules.seeds) + probability.sum()
        self._growth, self.expected = (
            (expected - self.expected) / (max(expected, self.expected) + 1),
            expected,
        )
        self._open = self._below(SETTLED)

    def _below(self, sure: float) -> tuple[Bools, Bools]:
        """The entities that can take a partner, less those whose one partner is this likely."""
        (pairs, probability), rules = self.latest, self._rules
        left, right = (
            free & ((group_max(end, probability, len(free), 0) < sure) | (not one_partner))
            for free, end, one_partner in zip(
                rules.free(), pairs.ends, rules.exclusive, strict=True
            )
        )
        return left, right

    def _unsure(self) -> tuple[Bools, Bools]:
        unsure = self._below(NEARLY_SETTLED)
        skipped = sum(map(np.count_nonzero, self._open)) - sum(map(np.count_nonzero, unsure))
        return unsure if skipped >= WORTH_SKIPPING else self._open

    def _links(self) -> Scored:
        pairs, probability = self.latest
        links = pairs[probability >= ANCHOR] | self._rules.seeds
        return Scored(links, pairs.carry(probability, links, missing=1))

    def _survivors(self) -> Pairs:
        """Each entity's best candidates so far. The rest are remembered as runners-up."""
        pairs, probability = self.latest
        keep: Bools = np.zeros(len(pairs), bool)
        for end, is_open in zip(pairs.ends, self._open, strict=True):
            keep |= group_ranks(end, probability) < np.where(is_open[end], KEPT_OPEN, KEPT_SETTLED)
        self.dropped.append(Scored(pairs[~keep], probability[~keep]))
        return pairs[keep]

    def _searchers(self, chosen: tuple[Bools, Bools]) -> tuple[Sides, Sides]:
        """The entities that can be found, and those that search."""
        left, right = chosen
        focus = self._rules.focus or chosen
        among = np.flatnonzero(left), np.flatnonzero(right)
        return among, (np.flatnonzero(left & focus[0]), np.flatnonzero(right & focus[1]))

    def _circumstances(self) -> Features:
        """Figures of the whole run, which set the odds before any evidence."""
        small, large = sorted(self._problem.shape)
        expected = min(self.expected, small)
        figures = {
            "run.size": np.log(min(large, 20_000)),
            "run.overlap": np.log(
                (expected + 0.5) / (small - expected + 0.5 + 0.02 * small) + 0.002
            ),
            "run.share_of_larger": expected / large,
            "run.one_graph": float(self._rules.one_graph),
            "run.growth": np.sqrt(max(self._growth, 0)),
        }
        return {name: np.array([value]) for name, value in figures.items()}
