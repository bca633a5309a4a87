"""Fits the scorer to the rounds that it drives itself, so that it meets its own mistakes."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.datasets import World
from sameas.engine.default.rounds import Question, Rounds
from sameas.engine.default.scorer import Scorer
from sameas.engine.ordering import ordered
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Encoder, Problem
from sameas.engine.rules import make_rules
from sameas.engine.sinkhorn import partial_sinkhorn
from sameas.settings import Knowledge, Settings
from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity

HIDDEN = (64, 32)
BATCH, DRAWN = 512, 2**17
EASY, EASY_KEPT = 3e-4, 0.03
"""Of the wrong pairs that are already less likely than EASY, this share is remembered."""
CERTAIN = 8
RUN_NOISE = 0.3
"""Blurs the figures of a whole run, which would otherwise give away which scenario it is."""


class Examples(NamedTuple):
    """Scored pairs of many rounds, numbered as if they were of one pair of graphs."""

    rows: np.ndarray
    columns: np.ndarray
    table: np.ndarray
    right: np.ndarray
    weights: np.ndarray


class Episode:
    """One scenario's alignment, paused at a question."""

    def __init__(self, world: World, encoder: Encoder) -> None:
        source = ordered(world.source)
        graphs = source, source if world.source is world.target else ordered(world.target)
        problem = Problem(*graphs, encoder, torch.device("cpu"))
        self._gold = make_rules(*graphs, Settings(), Knowledge(frozenset(world.gold))).seeds
        self._unknown = [
            np.array([(side, key) in world.unknown for key in g.keys])
            for side, g in enumerate(graphs)
        ]
        self._weight = (sum(problem.shape) + 30) ** -0.5
        self._rules = make_rules(*graphs, Settings(), Knowledge(world.seeds))
        self._questions = iter(Rounds(problem, self._rules))
        self.question: Question | None = next(self._questions)

    def examples(self, scorer: Scorer, rng: np.random.Generator) -> Examples:
        pairs, features = self.question
        right = pairs.within(self._gold)
        chances = partial_sinkhorn(pairs, scorer(features, len(pairs)), self._rules.exclusive)
        easy = ~right & (chances < EASY)
        keep = ~easy | (rng.random(len(pairs)) < EASY_KEPT)
        judged = ~(self._unknown[0][pairs.rows] & self._unknown[1][pairs.columns])
        weights = self._weight * judged * np.where(easy, 1 / EASY_KEPT, 1)
        table = scorer.table(features, range(len(pairs))).numpy()[keep].astype(np.float16)
        ends = (np.arange(len(table)),) * 2 if self._rules.one_graph else pairs[keep].ends
        return Examples(*ends, table, right[keep], weights[keep])

    def answer(self, scorer: Scorer) -> None:
        try:
            self.question = self._questions.send(
                scorer(self.question.features, len(self.question.pairs))
            )
        except StopIteration:
            self.question = None


class Trainer:
    def __init__(self, features: list[str]) -> None:
        torch.manual_seed(0)
        self.rng = np.random.default_rng(0)
        layers = [torch.nn.Linear(*sizes) for sizes in pairwise([len(features), *HIDDEN, 1])]
        layers[-1].bias.data -= 2
        self.scorer = Scorer(features, [(layer.weight, layer.bias) for layer in layers])
        self._optimiser = torch.optim.AdamW(
            [p for layer in self.scorer.layers for p in layer], weight_decay=0.02
        )
        self._noise = torch.tensor(
            [
                RUN_NOISE * (name in ("run.size", "run.overlap"))
                + 0.03 * name.endswith(("_usual", "repeated", "share_of_larger"))
                for name in features
            ]
        )

    def fit(self, parts: list[Examples], rates: list[float]) -> float:
        """One pass for each learning rate. Returns the last one's log loss for each right pair."""
        pairs, examples = _joined(parts)
        for rate in rates:
            self._optimiser.param_groups[0]["lr"] = rate
            loss = self._pass(pairs, examples)
        return loss

    def _pass(self, pairs: Pairs, examples: Examples) -> float:
        table = torch.from_numpy(examples.table)
        with torch.no_grad():
            log_odds = torch.cat(
                [self.scorer.forward(rows.float()) for rows in table.split(8192)]
            ).numpy()
        chances = partial_sinkhorn(pairs, log_odds).clip(1e-30, 1 - 1e-12)
        # What its rivals do to each pair is held still during a pass, so pairs can be drawn alone.
        rivalry = torch.from_numpy(np.log(chances) - 2 * np.log1p(-chances) - 2 * log_odds).float()
        interest = np.sqrt(np.abs(chances - examples.right)) + 0.01
        draw = examples.weights * interest
        drawn = torch.from_numpy(self.rng.choice(len(draw), DRAWN, p=draw / draw.sum()))
        right, scale = (
            torch.from_numpy(examples.right).float(),
            torch.from_numpy(1 / interest).float(),
        )
        for batch in drawn.split(BATCH):
            rows = table[batch].float()
            blur = torch.randn_like(rows) * self._noise * (rows != 0)
            scores = self.scorer.forward(rows + blur)
            # The gradient of the matching's log-likelihood is the probability less the truth.
            error = _alone(2 * scores.detach() + rivalry[batch]) - right[batch]
            # Beyond certainty there is nothing to gain, and Sinkhorn's rounds would not converge.
            error += 1e-3 * torch.nn.functional.softshrink(scores.detach(), CERTAIN)
            self._optimiser.zero_grad()
            scores.backward(error * scale[batch] / BATCH)
            self._optimiser.step()
        losses = -np.log(np.where(examples.right, chances, 1 - chances).clip(1e-4))
        return (losses @ examples.weights) / (examples.right @ examples.weights)


def train(
    worlds: list[World], encoder: Encoder, features: list[str], report: Callable[[str], None]
) -> Scorer:
    trainer, seen = Trainer(features), []
    episodes = [Episode(world, encoder) for world in worlds]
    for number in range(1, 17):
        seen += [episode.examples(trainer.scorer, trainer.rng) for episode in episodes]
        loss = trainer.fit(seen, [3e-3] * (8 if number == 1 else 4 if number < 9 else 1))
        report(f"Round {number}: {len(episodes)} alignments, loss {loss:.4f}")
        if number == 1:  # Before any fit, nothing could tell which pairs are easy.
            seen = [episode.examples(trainer.scorer, trainer.rng) for episode in episodes]
        for episode in episodes:
            episode.answer(trainer.scorer)
        episodes = [episode for episode in episodes if episode.question]
    report(f"Final loss {trainer.fit(seen, list(np.geomspace(3e-3, 1e-4, 24))):.4f}")
    return trainer.scorer


def _alone(log_weight: torch.Tensor) -> torch.Tensor:
    """The p that solves p = weight × (1 - p)², as `partial_sinkhorn` does for a lone pair."""
    return 1 - 2 / (1 + torch.sqrt(1 + 4 * log_weight.clamp(max=60).exp()))


def _joined(parts: list[Examples]) -> tuple[Pairs, Examples]:
    ends, sizes = [], []
    for side in (0, 1):
        starts = np.cumsum([0, *(part[side].max(initial=0) + 1 for part in parts)])
        ends.append(
            np.concatenate([part[side] + start for part, start in zip(parts, starts, strict=False)])
        )
        sizes.append(int(starts[-1]))
    return Pairs.of(*ends, tuple(sizes)), Examples(*map(np.concatenate, zip(*parts, strict=True)))


def feature_names(encoder: Encoder) -> list[str]:
    """Every feature there is, as seen in a world that has every kind of evidence."""
    entities = [
        entity(key, [Name(key)], (), [Attribute("size", key)]) for key in ("one", "two", "three")
    ]
    graph = Graph.of(entities, [("one", Relation("next", "next"), "two")])
    world = World(graph, graph.take(np.arange(3)), [], seeds=frozenset({("one", "one")}))
    episode, names = Episode(world, encoder), set()
    while episode.question:
        names.update(episode.question.features)
        episode.answer(Trainer(["run.size"]).scorer)
    return sorted(names)
