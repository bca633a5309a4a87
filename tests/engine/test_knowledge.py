"""What users know about their data, and what must never matter."""

import random

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import sameas
from benchmarks.fit.records import Tables
from sameas import Knowledge, Settings, align_graphs
from sameas.encoder import CachedEncoder
from sameas.settings import DEFAULT_MODEL
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph
from tests.engine.support import CITIES, graph, invented, linked, node, pairs, same


def scrambled(original, rng):
    """The same graph under new keys and in a new order, and the way back to the old keys."""
    keys = {key: f"k{rng.getrandbits(40)}" for key in original.keys}
    entities = [item._replace(key=keys[item.key]) for item in original.entities]
    edges = [
        (keys[original.keys[h]], original.relations[r], keys[original.keys[t]])
        for h, r, t in original.triples
    ]
    shuffled = Graph.of(rng.sample(entities, len(entities)), rng.sample(edges, len(edges)))
    return shuffled, {new: old for old, new in keys.items()}


def confidences(result):
    return {
        (s, t): c for s, t, c in result.linked.select("source", "target", "confidence").iter_rows()
    }


@settings(max_examples=15)
@given(st.integers(0, 10**6))
def test_ids_row_order_and_direction_change_no_link(seed):
    rng = random.Random(seed)
    world = Tables(rng).world(40)
    expected = confidences(align_graphs(world.source, world.target))
    (source, sources), (target, targets) = (scrambled(side, rng) for side in world.graphs)
    found = confidences(align_graphs(source, target))
    assert {(sources[s], targets[t]): c for (s, t), c in found.items()} == expected
    assert {(s, t) for t, s in linked(target, source)} == found.keys()
    assert len({s for s, _ in found}) == len({t for _, t in found}) == len(found)


def test_a_vector_does_not_depend_on_its_batch_or_on_the_cache(tmp_path, monkeypatch):
    texts = ["Lisbon", "Nairobi", "東京", "Harbour Cup", *(f"Station {i}" for i in range(30))]
    encoder = CachedEncoder(DEFAULT_MODEL)
    monkeypatch.setenv("SAMEAS_HOME", str(tmp_path / "together"))
    together = encoder(texts)
    monkeypatch.setenv("SAMEAS_HOME", str(tmp_path / "apart"))
    encoder(texts[:1]), encoder(texts[5:8])
    assert np.array_equal(encoder(texts), together)
    assert np.linalg.norm(together.astype(float), axis=1) == pytest.approx(1, abs=1e-3)


def test_names_that_spelling_settles_are_not_encoded():
    asked = []

    def encoder(texts):
        asked.extend(texts)
        return CachedEncoder(DEFAULT_MODEL)(texts)

    easy = invented(300, seed=6)
    result = align_graphs(graph("Germany", *easy), graph("德国", *easy), encoder=encoder)
    assert sorted(asked) == ["Germany", "德国"]
    assert pairs(result.linked) == {("Germany", "德国")} | same(easy)


@pytest.mark.parametrize("method", ["default", "seu"])
def test_seeds_win_and_rejected_pairs_never_return(method):
    knowledge = Knowledge(frozenset({("Lisbon", "Osaka")}), frozenset({("Quito", "Quito")}))
    result = align_graphs(graph(*CITIES), graph(*CITIES), Settings(method), knowledge)
    assert pairs(result.linked) == {("Lisbon", "Osaka")} | same(["Nairobi", "Tallinn", "Winnipeg"])
    assert result.linked.filter(source="Lisbon")["confidence"].item() == 1
    assert ("Quito", "Quito") not in pairs(result.links)


def test_only_the_focus_looks_for_partners():
    knowledge = Knowledge(focus=(frozenset({"Osaka"}), frozenset({"Quito"})))
    result = align_graphs(graph(*CITIES), graph(*CITIES), knowledge=knowledge)
    assert pairs(result.linked) == same(["Osaka", "Quito"])


def test_an_identifier_decides_a_match_or_forbids_one():
    source = graph(
        node("a", "The Trial", isbn="978-0-8052-0999-0"), node("b", "Poems", isbn="111"), "Emma"
    )
    target = graph(node("x", "Ballads", ean="9780805209990"), node("y", "Poems", ean="222"), "Emma")
    assert linked(source, target, identifiers=(("isbn", "ean"),)) == {("a", "x"), ("Emma", "Emma")}


def test_an_identifier_that_several_entities_share_decides_nothing():
    source = graph(node("a", "Emma", isbn="7"), node("b", "Ulysses", isbn="7"))
    target = graph(node("x", "Ulysses", isbn="7"), node("y", "Emma", isbn="7"))
    assert linked(source, target, identifiers=(("isbn", "isbn"),)) == {("a", "y"), ("b", "x")}


@pytest.mark.parametrize("placeholder", ["unknown", "N/A", "TBD", "000-0000"])
def test_a_placeholder_for_an_identifier_neither_links_nor_forbids(placeholder):
    source = graph(node("a", "Acme Tools", lei=placeholder), node("b", "Delta Foods", lei="5493"))
    target = graph(node("x", "Nordwind", lei=placeholder), node("y", "Acme Tools", lei="2138"))
    assert linked(source, target, identifiers=(("lei", "lei"),)) == {("a", "y")}


def test_keys_are_an_identifier_on_request():
    source = graph(node("http://www.wikidata.org/entity/Q64"), node("Q90"))
    target = graph(node("x", wikidata="Q64"), node("y", wikidata="Q84"))
    found = linked(source, target, identifiers=(("key", "wikidata"),))
    assert found == {("http://www.wikidata.org/entity/Q64", "x")}


def test_listed_types_match_only_what_is_listed():
    source = graph(node("a", "Dune", kind="Novel"), node("b", "Alien", kind="Film"))
    target = graph(
        node("x", "Dune", kind="Item"),
        node("y", "Dune", kind="Novel"),
        node("z", "Alien", kind="Film"),
    )
    assert linked(source, target, match_types=(("Novel", "Item"),)) == {("a", "x"), ("b", "z")}


def test_an_ignored_property_is_no_evidence():
    source, target = (
        graph(node(a, "Ana Ruiz", row="7261"), node(b, "Ana Ruiz", row="5930"))
        for a, b in ("ab", "xy")
    )
    assert linked(source, target) == {("a", "x"), ("b", "y")}
    assert linked(source, target, ignore=("row",)) == set()


def test_a_higher_precision_moves_links_to_review():
    world = Tables(random.Random(3)).world(80)
    low, high = (align_graphs(*world.graphs, Settings(precision=p)) for p in (0.6, 0.999))
    assert pairs(high.linked) < pairs(low.linked) <= pairs(pl.concat([high.linked, high.review]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "erlign"}, "Did you mean 'eralign'"),
        ({"precision": 98}, "precision must be"),
        ({"ignore": ("isnb",)}, "Did you mean 'isbn'"),
        ({"identifiers": (("isbn", "ISBN"),)}, "target property 'ISBN'. Did you mean 'isbn'"),
        ({"match_types": (("Bok", "Book"),)}, "Did you mean 'Book'"),
        ({"device": "abacus"}, "no device 'abacus'"),
        ({"model": "./no/such/model"}, "could not be loaded"),
    ],
)
def test_a_bad_setting_gets_a_message(options, message):
    source, target = (graph(node("a", "Emma", kind="Book", isbn="1")) for _ in "st")
    with pytest.raises(SameasError, match=message):
        sameas.align_graphs(source, target, Settings(**options))


def test_an_empty_graph_and_an_unknown_seed_get_a_message():
    with pytest.raises(SameasError, match="target graph is empty"):
        align_graphs(graph("Emma"), graph())
    with pytest.raises(SameasError, match="'Ema', which is not a key of the source"):
        align_graphs(
            graph("Emma"), graph("Emma"), knowledge=Knowledge(frozenset({("Ema", "Emma")}))
        )
