"""Each sparse step of ERAlign against its dense equation, on small random graphs."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from sameas.engine.papers import products, refinement
from sameas.engine.papers.correction import Verifier, by_cosine
from sameas.engine.papers.detection import confidence, doubtful
from sameas.engine.papers.eralign import Steps
from sameas.engine.papers.levels import ENTITY_LOOP, RELATION_LOOP, entity_level, relation_level
from sameas.engine.papers.linearisation import Lineariser
from sameas.engine.papers.refinement import (
    WEIGHT_TEMPERATURE,
    Neighbourhoods,
    Refinement,
    Scores,
    entity_matching,
    relation_matching,
)
from sameas.engine.papers.seu import seu
from sameas.engine.papers.similarity import TEMPERATURE
from sameas.engine.ranking import Outcome
from sameas_loaders.graph import Graph, Name, Relation, entity
from sameas_loaders.tensors import Tensors
from tests.papers.support import (
    dense,
    dual_triples,
    edge_weights,
    listed,
    neighbour_triples,
    noisy_copy,
    problem_of,
    random_graph,
    rngs,
    shares,
    unit,
)


def two_graphs(rng):
    return random_graph(rng), random_graph(rng, size=7, kinds=4)


def some_scores(rng, graphs):
    shapes = tuple(map(len, graphs)), tuple(len(graph.relations) for graph in graphs)
    return [rng.random(shape) * (rng.random(shape) < 0.4) for shape in shapes]


def matching(source, target, scores, weights):
    """The sum in Eq. 8 and 9, over every two triples."""
    total, norm = np.zeros(scores.shape), np.zeros(scores.shape)
    for (i, p, i2), (j, q, j2) in product(source, target):
        weight = np.exp(weights[p, q] / WEIGHT_TEMPERATURE)
        total[i, j] += scores[i2, j2] * weight
        norm[i, j] += weight
    return total / np.maximum(norm, 1e-300)


def sinkhorn(scores):
    mass = np.exp(scores / TEMPERATURE)
    for _ in range(10):
        mass = shares(shares(mass).T).T
    return mass


def propagated(adjacencies, features):
    """Eq. 4 and 5."""
    hops = [features]
    for _ in range(2):
        hops.append([unit(a @ h) for a, h in zip(adjacencies, hops[-1], strict=True)])
    return np.mean([left @ right.T for left, right in hops], axis=0)


@given(rngs)
def test_similarities_are_equations_4_and_5(rng):
    graphs = two_graphs(rng)
    problem, tensors = problem_of(*graphs), tuple(map(Tensors, graphs))
    total, primal, dual = sum(len(graph.triples) for graph in graphs), [], []
    for graph in graphs:
        weights = edge_weights(neighbour_triples(graph), graph.triples, len(graph), total)
        primal.append(shares(weights + ENTITY_LOOP * np.eye(len(graph))))
        triples, kinds = dual_triples(graph), len(graph.relations)
        weights = shares(edge_weights(triples, triples, kinds, len(triples)))
        dual.append(shares(weights + RELATION_LOOP * np.eye(kinds)))
    for make, adjacencies in (entity_level, primal), (relation_level, dual):
        level = make(problem, tensors)
        expected = propagated(adjacencies, level.features)
        assert dense(seu(level).scored) == pytest.approx(expected, abs=1e-3)


def test_the_candidates_hold_each_best_cell_that_stands_out():
    """The search is in a sketch, so it may miss one that is hardly better than chance."""
    rng = np.random.default_rng(0)
    source = random_graph(rng, 400, 6, 1200)
    graphs = source, noisy_copy(source, rng)
    level = entity_level(problem_of(*graphs), tuple(map(Tensors, graphs)))
    whole, scored = propagated(level.adjacency, level.features), seu(level).scored
    assert len(scored.pairs) < whole.size / 6
    for axis in 0, 1:
        found = np.isclose(dense(scored).max(axis), whole.max(axis), atol=1e-3)
        assert found[whole.max(axis) > 0.5].all()
        assert found.mean() > 0.95


@given(rngs, st.sampled_from([3, products.CHUNK]))
def test_a_product_at_some_pairs_is_those_cells_of_the_whole(rng, chunk):
    shapes = (6, 5), (5, 4), (7, 4)
    left, middle, right = (rng.random(shape) * (rng.random(shape) < 0.5) for shape in shapes)
    pairs, expected = listed(left @ middle @ right.T, rng.random((6, 7)) < 0.5)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(products, "CHUNK", chunk)
        found = products.product_at(pairs, *map(csr_array, (left, middle, right)))
    assert found == pytest.approx(expected)


@given(rngs)
def test_triple_matching_is_the_sum_in_equations_8_and_9(rng):
    graphs = two_graphs(rng)
    entities, relations = some_scores(rng, graphs)
    sides = tuple(Neighbourhoods(Tensors(graph)) for graph in graphs)
    scores = Scores(listed(entities, entities), listed(relations, relations))
    for function, whole in (
        (entity_matching, matching(*map(neighbour_triples, graphs), entities, relations)),
        (relation_matching, matching(*map(dual_triples, graphs), relations, entities)),
    ):
        pairs, expected = listed(whole, rng.random(whole.shape) < 0.7)
        assert function(pairs, sides, scores) == pytest.approx(expected, abs=1e-5)


@given(rngs, st.builds(Refinement, st.floats(0.1, 0.9), st.integers(0, 3), st.booleans()))
def test_steps_1_and_2_are_equations_6_to_11(rng, options):
    graphs = two_graphs(rng)
    similarities = [scores / 4 for scores in some_scores(rng, graphs)]
    first = entities, relations = list(map(sinkhorn, similarities))
    primal, dual = list(map(neighbour_triples, graphs)), list(map(dual_triples, graphs))
    degrees = np.outer(
        *(np.bincount(np.array(t)[:, 0], None, len(g)) for t, g in zip(primal, graphs, strict=True))
    )
    kept = options.retention
    for _ in range(options.rounds):
        matched = matching(*primal, entities, relations)
        if options.by_degree:
            matched = np.minimum(refinement.DEGREE_WEIGHT * np.sqrt(degrees) * matched, 1)
        relations = kept * relations + (1 - kept) * matching(*dual, relations, entities)
        entities = kept * entities + (1 - kept) * matched
    steps = Steps(Scores(*map(listed, similarities)), tuple(map(Tensors, graphs)), options)
    with pytest.MonkeyPatch.context() as patch:  # Nothing is cut off, as in the paper.
        patch.setattr(refinement, "SUPPORT", 99)
        patch.setattr(refinement, "NEGLIGIBLE", 0)
        found = [*steps.first, *steps.refined]
    expected = [*first, sinkhorn(entities), sinkhorn(relations)]
    for scored, matrix in zip(found, expected, strict=True):
        assert dense(scored) == pytest.approx(matrix, abs=1e-4)
    assert confidence(steps.refined.entities) == pytest.approx(expected[2].max(axis=1), abs=1e-4)
    cosines = (unit(expected[0]) * unit(expected[2])).sum(axis=1)
    assert steps.consistency == pytest.approx(cosines, abs=1e-3)


def test_refinement_finds_a_partner_that_was_not_a_candidate():
    graph = random_graph(np.random.default_rng(1), 12, 3, 40)
    known = np.diag([0.0] + [1.0] * 11)
    steps = Steps(Scores(listed(known, known), listed(np.eye(3))), (Tensors(graph),) * 2)
    assert dense(steps.refined.entities).argmax(axis=1).tolist() == list(range(12))


@given(rngs, st.integers(1, 50))
def test_a_fifth_is_doubtful_and_each_is_below_a_threshold(rng, size):
    measures = rng.random((2, size))
    chosen = doubtful(list(measures))
    assert chosen.sum() == np.ceil(size / 5)
    lowest_place = measures.argsort().argsort().min(axis=0)
    assert lowest_place[chosen].max() <= lowest_place[~chosen].min(initial=size)


@given(rngs, st.integers(2, 6), st.sampled_from([0, Verifier.prior]))
def test_correction_is_equations_12_and_13(rng, k, prior):
    scores, doubted = rng.uniform(0.2, 1, (6, 5)), rng.random(6) < 0.7
    vectors = unit(rng.normal(size=(11, 4)))
    merit = vectors[:6] @ vectors[6:].T + prior * np.log(scores)
    judge = by_cosine(lambda texts: vectors[list(map(int, texts))])
    verifier = Verifier(lambda i, j: (str(i), str(6 + j)), judge, k, prior)
    result, verification = verifier.correct(listed(scores), doubted)
    proposals = {i: max(np.argsort(-scores[i])[:k], key=merit[i].item) for i in range(6)}
    proposals = {i: j for i, j in proposals.items() if doubted[i] and j != scores[i].argmax()}
    for i, pick in enumerate(scores.argmax(axis=1)):
        expected = pick, Outcome.CONFIRMED if doubted[i] else Outcome.NOT_NEEDED, -1
        if (j := proposals.get(i)) is not None:
            rivals = [*np.argsort(-scores[:, j])[:k], *(s for s in proposals if proposals[s] == j)]
            agreed = max(rivals, key=merit[:, j].item) == i
            expected = (j, Outcome.CORRECTED, pick) if agreed else (pick, Outcome.UNRESOLVED, -1)
        found = dense(result)[i].argmax(), verification.outcome[i], verification.replaced[i]
        assert found == expected


def test_a_pick_without_a_text_is_not_overruled():
    texts = "", "rival"
    verifier = Verifier(lambda _, j: ("source", texts[j]), lambda pairs: np.ones(len(pairs)))
    result, verification = verifier.correct(listed(np.array([[0.6, 0.4]])), np.array([True]))
    assert result.values.tolist() == [0.6, 0.4]
    assert verification.outcome.tolist() == [Outcome.NOT_NEEDED]


def test_linearised_triples_start_with_rare_relations_and_follow_the_source():
    def graph(*facts):
        names = ["Ada", *(name for _, name in facts)]
        entities = [entity(name, [Name(name)]) for name in names]
        return Graph.of(entities, [("Ada", Relation(kind, kind), name) for kind, name in facts])

    source = graph(("field", "Maths"), ("field", "Logic"), ("father", "Byron"))
    target = graph(("Fach", "Mathe"), ("Eltern", "Byron"), ("Eltern", "Anne"))
    entities, relations = np.zeros((4, 4)), np.eye(2)
    entities[[0, 1, 3], [0, 1, 2]] = 1
    scores = Scores(listed(entities, entities), listed(relations, relations))
    assert Lineariser((Tensors(source), Tensors(target)), scores)(0, 0) == (
        "Ada, which father is Byron, field is Maths, field is Logic",
        "Ada, which Eltern is Byron, Fach is Mathe, Eltern is Anne",
    )
