"""Each sparse step of UDCEA against its dense equation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.engine.papers.assignment import DENSE_LIMIT, assignment, dense_assignment
from sameas.engine.papers.features import semantic
from sameas.engine.papers.levels import entity_level
from sameas.engine.papers.reexchange import reexchange
from sameas.engine.papers.similarity import Similarity
from sameas.engine.papers.udcea import udcea
from sameas_loaders.errors import SameasError
from sameas_loaders.tensors import Tensors
from tests.papers.support import (
    by_letters,
    dense,
    listed,
    problem_of,
    random_graph,
    rngs,
    unit,
    with_attributes,
)

sizes = st.integers(1, 12)


def total(matrix, partner):
    return matrix[partner >= 0, partner[partner >= 0]].sum()


@given(rngs)
def test_the_similarity_is_the_weighted_sum_of_four_views(rng):
    graphs = [with_attributes(random_graph(rng, size), rng) for size in (8, 7)]
    problem, tensors = problem_of(*graphs), tuple(map(Tensors, graphs))

    def plain(texts, encode):
        return tuple(map(encode, texts))

    def views(graph, adjacency):
        names = by_letters([item.name for item in graph.entities])
        values, properties = (
            [by_letters([a[part] for a in item.attributes]).sum(0) for item in graph.entities]
            for part in (1, 0)
        )
        return map(unit, map(np.array, (names, adjacency @ names, values, properties)))

    sides = map(views, graphs, entity_level(problem, tensors, semantic).adjacency)
    matrices = [left @ right.T for left, right in zip(*sides, strict=True)]
    expected = np.average(matrices, 0, [1, 0.75, 0.75, 0.15])
    found = udcea(problem, tensors, features=plain).scored
    assert dense(found) == pytest.approx(expected, abs=1e-3)


@given(rngs, sizes, sizes)
def test_the_sparse_solver_finds_the_matching_of_lapjv(rng, n, m):
    matrix = rng.random((n, m))
    found, expected = assignment(listed(matrix)), dense_assignment(matrix)
    assert len(set(found[found >= 0])) == (found >= 0).sum() == min(n, m)
    assert total(matrix, found) == pytest.approx(total(matrix, expected), abs=1e-3)


def test_the_best_candidates_are_enough_for_the_dense_matching():
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(300, 320)) + 2.5 * np.eye(300, 320)
    pairs, values = listed(matrix)
    found = assignment(listed(matrix, pairs.top(values, 25).reshape(matrix.shape)))
    assert found.tolist() == dense_assignment(matrix).tolist() != matrix.argmax(axis=1).tolist()


def test_a_source_that_loses_its_only_candidate_has_no_partner():
    matrix = np.array([[0.9, 0], [0.5, 0], [0, 0]])
    assert assignment(listed(matrix, matrix)).tolist() == [0, -1, -1]


def test_the_dense_solver_refuses_what_it_cannot_hold():
    with pytest.raises(SameasError, match="at most 20,000"):
        dense_assignment(np.zeros((1, DENSE_LIMIT + 1)))


@given(rngs, sizes, sizes)
def test_reexchange_is_equations_6_and_7(rng, n, m):
    matrix, size = rng.random((n, m)), max(n, m)
    partner = dense_assignment(matrix)
    pairs, values = listed(matrix, (rng.random((n, m)) < 0.6) | (partner[:, None] == np.arange(m)))
    padded = np.pad(matrix, ((0, size - n), (0, size - m)), constant_values=values.min())
    order = np.pad(partner, (0, size - n), constant_values=-1)
    order[order < 0] = sorted(set(range(size)) - set(order))
    arranged = padded[:, order]
    change = arranged - np.diag(arranged)[:, None]
    expected = (change + change.T)[:, np.argsort(order)][pairs.ends]
    found = reexchange(Similarity(pairs, lambda wanted: matrix[wanted.ends]), partner)
    assert found.values == pytest.approx(expected, abs=1e-5)
