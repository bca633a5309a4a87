"""LightEA's and EVA's own parts against their dense equations."""

import numpy as np
import pytest
import torch
from hypothesis import given

from sameas.engine.papers.eva import ALPHA, BETA, Network, nca_loss
from sameas.engine.papers.levels import entity_level
from sameas.engine.papers.lightea import LABEL_WIDTH, NEIGHBOUR_WIDTH, RELATION_WIDTH, ThreeViews
from sameas_loaders.tensors import Tensors
from tests.papers.support import problem_of, random_graph, rngs, unit


@given(rngs)
def test_lightea_propagates_labels_through_three_views_of_the_cube(rng):
    graph = random_graph(rng)
    cube = np.zeros((len(graph), 2 * len(graph.relations), len(graph)))
    for h, r, t in graph.triples:
        cube[h, 2 * r, t] = cube[t, 2 * r + 1, h] = 1
    top, side, front = (cube.sum(axis) for axis in range(3))
    labels = rng.normal(size=(len(graph), LABEL_WIDTH)).astype(np.float32)
    one, relations = unit(side @ labels), unit(top @ labels)
    expected = np.array([labels, one, unit(side @ one + front @ relations)])
    views = ThreeViews(Tensors(graph))
    assert np.array(views.propagate(labels)) == pytest.approx(expected, abs=1e-4)

    ways, ends = unit(relations[:, -RELATION_WIDTH:]), labels[:, :NEIGHBOUR_WIDTH]
    expected = unit(np.einsum("hrt,ra,tb->hab", cube, ways, ends).reshape(len(graph), -1))
    assert views.triple_labels(labels) == pytest.approx(expected, abs=1e-4)


@given(rngs)
def test_the_loss_of_eva_is_its_sum_over_pairs(rng):
    cosines = rng.uniform(-1, 1, (5, 5))
    terms = [
        np.log1p(np.exp(ALPHA * np.delete(cosines[i], i)).sum()) / ALPHA
        + np.log1p(np.exp(ALPHA * np.delete(cosines[:, i], i)).sum()) / ALPHA
        - BETA * np.log1p(max(cosines[i, i], 0))
        for i in range(5)
    ]
    assert nca_loss(torch.tensor(cosines)).item() == pytest.approx(np.mean(terms))


def test_the_network_of_eva_has_the_output_and_gradients_of_a_dense_one():
    rng = np.random.default_rng(0)
    graphs = random_graph(rng), random_graph(rng)
    level = entity_level(problem_of(*graphs), tuple(map(Tensors, graphs)))
    network = Network(level)
    edges = torch.block_diag(*(torch.tensor(side.toarray() > 0) for side in level.adjacency))
    edges = edges / torch.outer(edges.sum(1), edges.sum(1)).sqrt()
    table, first, second = network.weights
    expected = torch.nn.functional.normalize(edges @ torch.relu(edges @ table @ first) @ second)
    found = network.embed()
    torch.testing.assert_close(found, expected)
    gradients = (torch.autograd.grad(out[:, 0].sum(), network.weights) for out in (found, expected))
    torch.testing.assert_close(*gradients)
