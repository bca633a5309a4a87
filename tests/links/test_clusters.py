from itertools import combinations

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from sameas import links
from sameas.links.clusters import conflicts
from tests.links.support import twins


def cluster(world, key):
    rows = links.procedures.cluster(world.driver, world.node(key))
    return sorted(row["node"]["key"] for row in rows)


def test_a_chain_back_into_one_graph_loses_its_weakest_link(world):
    world.load("c")
    world.align("ab", {"a0 b0": 0.95})
    world.align("bc", {"b0 c0": 0.99})
    before = world.state()
    world.align("ac", {"a1 c0": 0.98})
    assert (cluster(world, "c0"), cluster(world, "a0")) == (["a1", "b0", "c0"], ["a0"])
    [doubt] = links.review.pending(world.driver)
    assert (doubt.source, doubt.conflict) == (("a", "a0"), "joins two nodes of one graph")
    again = world.align("ab", {"a0 b0": 0.95})
    assert (again.changes.any, len(again.alignment.review)) == (False, 1)
    links.rollback(world.driver, "a", "c")
    assert world.state() == before


def test_a_rejection_cuts_a_chain_at_once_and_for_good(world):
    world.load("c")
    world.align("ab", {"a0 b0": 0.99})
    world.align("bc", {"b0 c0": 0.95})
    before = world.state()
    world.decide("reject", "a0 c0")
    assert cluster(world, "a0") == ["a0", "b0"]
    world.align("bc")
    assert (cluster(world, "a0"), world.pairs("MAYBE_SAME_AS")) == (["a0", "b0"], ["b0 c0"])
    world.decide("undo", "a0 c0")
    assert world.state() == before


def test_an_acceptance_cuts_the_chains_that_it_would_spoil(world):
    world.load("c")
    for graphs, confidence in [("ab", 0.99), ("bc", 0.98), ("ac", 0.97)]:
        world.align(graphs, twins([0], graphs, confidence))
    world.align("aa", {"a1 a2": 0.95})
    before = world.state()
    world.decide("accept", "a1 b0")
    assert cluster(world, "b0") == ["a1", "a2", "b0", "c0"]
    assert not world.align("ac", {"a0 c0": 0.97}).changes.any
    world.decide("undo", "a1 b0")
    assert world.state() == before


def joined(edges):
    """Each node's cluster, by the plainest method."""
    clusters = {node: {node} for edge in edges for node in edge}
    for start, end in edges:
        merged = clusters[start] | clusters[end]
        clusters.update(dict.fromkeys(merged, merged))
    return clusters


@st.composite
def alignments(draw):
    """One-to-one links between each two of four graphs."""
    return [
        (f"{one}{i}", f"{other}{j}")
        for one, other in combinations("abcd", 2)
        for i, j in enumerate(draw(st.permutations(range(3))))
        if draw(st.booleans())
    ]


@given(alignments().flatmap(st.permutations), alignments())
def test_links_are_held_back_exactly_when_stronger_ones_forbid_them(edges, rejected):
    def sound(edges):
        clusters = joined(edges)
        one_each = all(len({n[0] for n in c}) == len(c) for c in clusters.values())
        return one_each and not any(end in clusters.get(start, ()) for start, end in rejected)

    kept = []
    for edge in edges:
        kept += [edge] if sound([*kept, edge]) else []
    schema = dict.fromkeys(["start", "end", "sourceGraph", "targetGraph"], pl.String)
    rows = [(start, end, start[0], end[0], 1 - i / 100) for i, (start, end) in enumerate(edges)]
    reasons = conflicts(
        pl.DataFrame(rows, schema | {"confidence": pl.Float64}, orient="row"),
        pl.DataFrame(rejected, {"start": pl.String, "end": pl.String}, orient="row"),
    )
    assert [edge for edge, reason in zip(edges, reasons, strict=True) if not reason] == kept
