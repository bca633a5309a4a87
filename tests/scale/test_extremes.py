"""A stage that is quadratic in a hub or in namesakes shows in memory, which needs no clock."""

import tracemalloc
from dataclasses import replace
from functools import partial

import pytest

import sameas
from benchmarks.speed.generated import generate, with_hub, with_namesakes
from sameas.engine.default import rounds
from tests.scale.support import WORDS, unrelated_vectors

SIZE = 2500


def peak_and_scores(world):
    tracemalloc.start()
    try:
        links = sameas.align_graphs(*world.graphs, encoder=unrelated_vectors).links
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    return peak, sameas.evaluate(links, world.gold, complete=True)


@pytest.fixture(scope="module")
def plain():
    sameas.align_graphs(*generate(50, WORDS).graphs, encoder=unrelated_vectors)  # Imports it all.
    world = generate(SIZE, WORDS)
    return world, peak_and_scores(world)[0]


@pytest.mark.parametrize("twist", [with_hub, partial(with_namesakes, count=1500)])
def test_a_hub_or_one_name_costs_little_and_keeps_links_right(plain, twist):
    world, plain_peak = plain
    peak, scores = peak_and_scores(twist(world))
    assert peak < 1.5 * plain_peak
    assert scores.precision > 0.98
    assert scores.hits1 > 0.9


def test_the_transformer_sees_only_what_cheaper_evidence_leaves_open(monkeypatch):
    def encoded():
        seen = set()
        sameas.align_graphs(*graphs, encoder=lambda t: seen.update(t) or unrelated_vectors(t))
        return seen

    graphs = [replace(graph, triples=graph.triples[::4]) for graph in generate(500, WORDS).graphs]
    among_few = encoded()
    monkeypatch.setattr(rounds, "WORTH_SKIPPING", 0)
    assert set() < encoded() < among_few
    assert len(among_few) < 500
