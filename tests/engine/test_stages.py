"""Each sparse operation against a plain dense one, on small random inputs."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from sameas.engine.arrays import best_rival, group_ranks
from sameas.engine.candidates import nearest, sharing_keys
from sameas.engine.default.facts import Anchored, Facts, match
from sameas.engine.pairs import Pairs
from sameas.engine.ranking import Scored, consistency
from sameas.engine.sinkhorn import partial_sinkhorn, sinkhorn
from sameas.engine.spelling import grams

rngs = st.integers(0, 10**6).map(np.random.default_rng)
sizes = st.integers(1, 12)


def some_pairs(rng, n, m, share=0.5):
    return Pairs.of(*np.nonzero(rng.random((n, m)) < share), (n, m))


@given(rngs, sizes, sizes)
def test_dots_are_cells_of_the_matrix_product(rng, n, m):
    pairs = some_pairs(rng, n, m)
    left, right = (rng.random((k, 6), np.float32) * (rng.random((k, 6)) < 0.4) for k in (n, m))
    expected = (left @ right.T)[pairs.ends]
    assert pairs.dots(left, right) == pytest.approx(expected, abs=1e-5)
    assert pairs.sparse_dots(csr_array(left), csr_array(right)) == pytest.approx(expected, abs=1e-5)


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(-5, 5, width=16))))
def test_ranks_and_rivals_within_groups(items):
    groups, values = np.array([g for g, _ in items], int), np.array([v for _, v in items], float)
    for i, (rank, rival) in enumerate(
        zip(group_ranks(groups, values), best_rival(groups, values, 4), strict=True)
    ):
        others = [(j, v) for j, (g, v) in enumerate(items) if g == groups[i] and j != i]
        assert rank == sum(v > values[i] or (v == values[i] and j < i) for j, v in others)
        assert rival == max([0, *(v for _, v in others)])


@given(rngs, sizes, sizes)
def test_searches_find_the_best_partner_of_every_row_and_column(rng, n, m):
    left, right = (rng.integers(1, 5, (k, 8)).astype(np.float32) for k in (n, m))
    scores = left @ right.T
    for pairs in (
        nearest(left, right, 1, torch.device("cpu")),
        sharing_keys(csr_array(left), csr_array(right), 1),
    ):
        found = pairs.matrix(scores[pairs.ends]).toarray()
        assert len(pairs) <= n + m
        assert all((found.max(axis) == scores.max(axis)).all() for axis in (0, 1))


def test_a_key_that_everyone_has_is_not_looked_up():
    keys = csr_array(np.ones((3000, 1), np.float32))
    assert len(sharing_keys(keys, keys, 5)) == 0


@given(rngs, sizes, sizes)
def test_sinkhorn_on_all_pairs_is_the_dense_equation(rng, n, m):
    logits = rng.normal(size=(n, m)) * 5
    dense = np.exp(logits)
    for _ in range(10):
        dense /= dense.sum(axis=1, keepdims=True)
        dense /= dense.sum(axis=0, keepdims=True)
    assert sinkhorn(some_pairs(rng, n, m, 1), logits.ravel()) == pytest.approx(dense.ravel())


@given(rngs, sizes, sizes)
def test_partial_sinkhorn_gives_a_partial_matching_whichever_side_is_first(rng, n, m):
    pairs, logits = some_pairs(rng, n, m), rng.normal(size=(n, m)) * 6
    chances = pairs.matrix(partial_sinkhorn(pairs, logits[pairs.ends])).toarray()
    assert max(chances.sum(axis=0).max(), chances.sum(axis=1).max()) <= 1 + 1e-9
    flipped = pairs.transposed()
    assert partial_sinkhorn(flipped, logits.T[flipped.ends]) == pytest.approx(
        chances.T[flipped.ends]
    )


def test_rivals_share_in_the_ratio_of_their_odds():
    pairs, log_odds = Pairs.of(np.array([0, 1]), np.array([0, 0]), (2, 1)), np.log([3000, 1000])
    assert partial_sinkhorn(pairs, log_odds) == pytest.approx([0.75, 0.25], abs=0.025)
    assert partial_sinkhorn(pairs, log_odds, (True, False)) == pytest.approx(
        [2999 / 3000, 999 / 1000], abs=1e-3
    )


@given(rngs, sizes, sizes)
def test_consistency_is_the_cosine_of_two_rows(rng, n, m):
    scored = [
        Scored(pairs, rng.random(len(pairs))) for pairs in (some_pairs(rng, n, m) for _ in "ab")
    ]
    first, refined = (pairs.matrix(values).toarray() for pairs, values in scored)
    lengths = np.linalg.norm(first, axis=1) * np.linalg.norm(refined, axis=1)
    assert consistency(*scored) == pytest.approx(
        (first * refined).sum(1) / np.maximum(lengths, 1e-99)
    )


@given(rngs, sizes, sizes)
def test_matched_facts_count_as_the_product_of_adjacencies_and_links(rng, n, m):
    facts = [Facts(*rng.integers(0, [[k], [3], [k]], (3, 30)), (k, 3)) for k in (n, m)]
    pairs, anchors = some_pairs(rng, n, m), some_pairs(rng, n, m, 0.2)
    ones = np.ones(len(anchors))
    found = match(
        pairs,
        tuple(Anchored(side, end, ones) for side, end in zip(facts, anchors.ends, strict=True)),
    )
    left, right = (
        csr_array((np.ones(30), (f.owners, f.values)), shape=(f.shape[0],) * 2) for f in facts
    )
    expected = (left @ anchors.matrix(ones) @ right.T).toarray()[pairs.ends]
    assert np.bincount(found.pairs, minlength=len(pairs)).tolist() == expected.tolist()


def test_grams_are_letters_in_latin_and_characters_in_chinese():
    table = grams(["abcd", "xbcd", "北京", "南京", ""], (3,))
    shared = (table @ table.T).toarray()
    assert (shared[0, 1], shared[2, 3], shared[0, 2], shared[4, 4]) == (2, 1, 0, 0)
