"""Every method from graphs to links."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

from sameas import Knowledge, Settings, align_graphs, evaluate
from sameas.engine.papers import BaseEmbeddings, BaseScores, rank
from sameas.engine.papers.methods import MAX_ENTITIES
from sameas.settings import METHODS
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph, Name, Relation, entity
from tests.papers.support import (
    by_letters,
    noisy_copy,
    problem_of,
    random_graph,
    rngs,
    shuffled,
    with_attributes,
)

PAPERS = [method for method in METHODS if method != "default"]
ADD_ONS = ["eralign", "eralign++", "udcea"]


def align(source, target, method, knowledge=Knowledge(), **options):
    return align_graphs(source, target, Settings(method), knowledge, encoder=by_letters, **options)


def picks(result):
    return dict(result.links.filter(rank=1).select("source", "target").iter_rows())


def hits(result):
    return np.mean([source == target for source, target in picks(result).items()])


@pytest.fixture(scope="module")
def pair():
    """More entities than fit on a candidate list. Some share a name, and some have none."""
    rng = np.random.default_rng(0)
    source = random_graph(rng, 90, 6, 300)
    source.entities[:12] = [
        item._replace(names=(Name("twin"),) * (i % 2))
        for i, item in enumerate(source.entities[:12])
    ]
    return source, noisy_copy(source, rng, renamed=0.3)


@pytest.mark.parametrize("method", METHODS)
def test_shuffling_ids_and_rows_changes_no_link(pair, method):
    expected = align(*pair, method)
    (source, old_source), (target, old_target) = map(shuffled, pair, (1, 2))
    found = align(source, target, method)
    for table in "links", "relations":
        restored = getattr(found, table).with_columns(
            pl.col("source").replace(old_source), pl.col("^(target|replaced)$").replace(old_target)
        )
        assert_frame_equal(restored.sort("source", "rank"), getattr(expected, table))
    assert len(expected.linked) > 40


@pytest.mark.parametrize("method", PAPERS)
def test_neighbours_find_partners_that_names_do_not(pair, method):
    result = align(*pair, method)
    bare = [Graph.of(graph.entities) for graph in pair]
    assert hits(result) > hits(align(*bare, method)) + 0.05
    assert evaluate(result.relations, [(r.key, r.key) for r in pair[0].relations]).recall == 1


@pytest.mark.parametrize("base", ["seu", "lightea", "eva", "udcea"])
def test_refinement_improves_each_base(pair, base):
    harder = pair[0], noisy_copy(pair[0], np.random.default_rng(1), renamed=0.7, dropped=0.4)
    assert hits(align(*harder, "eralign", base=base)) > hits(align(*harder, base))


@pytest.mark.parametrize("method", PAPERS)
@settings(max_examples=12)
@given(rngs, st.lists(st.tuples(st.integers(1, 6), st.integers(0, 4), st.booleans()), min_size=2))
def test_any_two_graphs_give_every_source_a_finite_ranking(method, rng, shapes):
    graphs = []
    for size, edges, named in shapes[:2]:
        graph = with_attributes(random_graph(rng, size, 2, edges), rng)
        nameless = [item._replace(names=()) for item in graph.entities]
        graphs.append(graph if named else replace(graph, entities=nameless))
    ranking = rank(problem_of(*graphs), method)
    assert set(ranking.entities.pairs.rows) == set(range(len(graphs[0])))
    for values in ranking.entities.values, ranking.relations.values, ranking.consistency:
        assert np.isfinite(values).all()


@pytest.mark.parametrize("method", ["eralign++", "udcea"])
def test_seeds_and_rejections_hold_under_the_papers_methods(pair, method):
    knowledge = Knowledge(frozenset({("e20", "e21")}), frozenset({("e30", "e30")}))
    result = align(*pair, method, knowledge)
    assert picks(result)["e20"] == "e21"
    assert result.linked.filter(target="e21")["source"].to_list() == ["e20"]
    assert result.links.filter(source="e30", target="e30").is_empty()


def test_eralign_with_the_real_encoder_links_across_scripts_and_leaves_the_rest():
    def graph(names, kind):
        entities = [entity(str(i), [Name(name)]) for i, name in enumerate(names.split(", "))]
        edges = [(str(i), Relation(kind, kind), str(i + 1)) for i in range(0, 8, 2)]
        return Graph.of(entities, edges)

    english = graph("France, Paris, Japan, Tokyo, Egypt, Cairo, Peru, Lima, Saxophone", "capital")
    russian = graph("Франция, Париж, Япония, Токио, Египет, Каир, Перу, Лима, Малярия", "столица")
    result = align_graphs(english, russian, Settings("eralign++"))
    assert result.linked.select("source", "target").rows() == [(str(i), str(i)) for i in range(8)]


def test_graphs_past_the_limit_are_refused(pair):
    large = Graph([entity("e")] * MAX_ENTITIES, [], pair[0].triples[:0])
    with pytest.raises(SameasError, match="these have 300,090"):
        rank(problem_of(pair[0], large), "seu")


def test_udcea_matches_by_attribute_values_alone():
    rng = np.random.default_rng(0)
    described = with_attributes(random_graph(rng, 20, edges=0), rng).entities
    source, target = (
        Graph.of(e._replace(names=()) for e in described if e.attributes) for _ in "ab"
    )
    assert hits(align(source, target, "udcea")) == 1


@pytest.fixture(scope="module")
def guesses(pair):
    """Another method's noisy scores, for graphs whose names are of no use."""
    rng = np.random.default_rng(0)
    matrix = rng.normal(size=(90, 90)) + 2.8 * np.eye(90)
    scores = {(f"e{i}", f"e{j}"): value for (i, j), value in np.ndenumerate(matrix)}
    return (pair[0], noisy_copy(pair[0], rng, renamed=1)), scores, matrix


@pytest.mark.parametrize("method", ["eralign", "udcea"])
def test_own_scores_are_improved_as_similarities_or_distances(guesses, method):
    graphs, scores, matrix = guesses
    result = align(*graphs, method, base=BaseScores(scores))
    assert hits(result) > np.mean(matrix.argmax(axis=1) == np.arange(90)) + 0.05
    distances = BaseScores({pair: 100 - 7 * scores[pair] for pair in reversed(scores)}, True)
    assert picks(align(*graphs, method, base=distances)) == picks(result)


@pytest.mark.parametrize("method", ADD_ONS)
def test_own_embeddings_may_leave_entities_out(guesses, method):
    graphs, _, _ = guesses
    vectors = {f"e{i}": row for i, row in enumerate(np.random.default_rng(0).normal(size=(80, 64)))}
    found = picks(align(*graphs, method, base=BaseEmbeddings(vectors, vectors)))
    assert all(found[key] == key for key in vectors)


@pytest.mark.parametrize(
    ("method", "base", "message"),
    [
        ("seu", "eva", "takes no base"),
        ("eralign", "lightae", "lightea"),
        ("eralign", np.eye(90), "A base is a method's name"),
        ("eralign", BaseScores({}), "nothing for the source"),
        ("eralign", BaseScores({("e0", "x"): 1}), "'x', which is no key of the target"),
        ("eralign", BaseScores({"e0": 1}), "by .source key, target key."),
        ("eralign", BaseScores(np.eye(90)), "by .source key, target key."),
        ("udcea", BaseScores({("e0", "e0"): float("nan")}), "finite number"),
        ("udcea", BaseScores({("e0", "e0"): "high"}), "finite number"),
        ("udcea", BaseEmbeddings({"e0": [1, 2]}, {"e0": [1]}), "all of one length"),
        ("udcea", BaseEmbeddings(np.eye(90), np.eye(90)), "by key"),
    ],
)
def test_a_bad_base_gets_a_clear_error(pair, method, base, message):
    with pytest.raises(SameasError, match=message):
        rank(problem_of(*pair), method, base)
