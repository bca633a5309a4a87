"""The public export against ERAlign's definitions, written as plain loops."""

import numpy as np
import pytest
import torch
from hypothesis import given

from sameas_loaders.graph import Graph, Relation, entity
from sameas_loaders.tensors import MAX_RELATIONS_PER_ENTITY, Tensors
from tests.papers.support import (
    dual_triples,
    edge_weights,
    neighbour_triples,
    random_graph,
    rngs,
    shares,
)


def graph_of(*edges):
    keys = dict.fromkeys(key for head, _, tail in edges for key in (head, tail))
    return Graph.of(map(entity, keys), [(h, Relation(r), t) for h, r, t in edges])


def test_indices_map_back_to_keys_and_a_rare_relation_weighs_more():
    edges = ["aRb", "aSc", "dSc", "eSc"]
    tensors = Tensors(graph_of(*edges))
    keys, relations = tensors.entity_keys, tensors.relation_keys
    assert [keys[h] + relations[r] + keys[t] for h, r, t in tensors.triples] == edges
    rare, common = np.log(4), np.log(4 / 3)
    expected = np.array([0, rare, common, 0, 0]) / (rare + common)
    assert tensors.adjacency.toarray()[keys.index("a")] == pytest.approx(expected)


@given(rngs)
def test_the_adjacency_is_equation_1(rng):
    graph = random_graph(rng)
    triples = neighbour_triples(graph)
    expected = shares(edge_weights(triples, graph.triples, len(graph), len(graph.triples)))
    assert list(map(tuple, Tensors(graph).neighbour_triples)) == triples
    assert Tensors(graph).adjacency.toarray() == pytest.approx(expected, abs=1e-5)


@given(rngs)
def test_the_dual_graph_joins_relations_that_touch_an_entity(rng):
    graph = random_graph(rng, kinds=5)
    triples = dual_triples(graph)
    expected = shares(edge_weights(triples, triples, len(graph.relations), len(triples)))
    assert sorted(map(tuple, Tensors(graph).dual_triples)) == triples
    assert Tensors(graph).dual_adjacency.toarray() == pytest.approx(expected, abs=1e-5)


def test_a_graph_with_one_relation_keeps_its_edges():
    assert Tensors(graph_of("aRb", "aRc")).adjacency.toarray()[0].tolist() == [0, 0.5, 0.5]


def test_an_entity_with_very_many_relations_does_not_square_the_dual_graph():
    count = MAX_RELATIONS_PER_ENTITY + 1
    star = graph_of(*(("hub", f"r{i}", f"e{i}") for i in range(count)))
    assert len(Tensors(star).dual_triples) == count


@pytest.mark.parametrize("edges", [0, 14])
def test_torch_gets_the_same_values(edges):
    tensors = Tensors(random_graph(np.random.default_rng(0), edges=edges))
    converted = tensors.to_torch()
    for name in ("triples", "dual_triples"):
        assert converted[name].dtype == torch.int64
        assert np.array_equal(converted[name], getattr(tensors, name))
    for name in ("adjacency", "dual_adjacency"):
        assert converted[name].dtype == torch.float32
        assert np.array_equal(converted[name].to_dense(), getattr(tensors, name).toarray())
    assert (converted["adjacency"] @ torch.ones(8, 4)).shape == (8, 4)
