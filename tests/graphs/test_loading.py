from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sameas.graphs import load, query
from sameas.testing import empty_database
from sameas_cypher import escape
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity
from sameas_loaders.readers import read_files
from sameas_loaders.store import database, export, locator, read_graph
from sameas_loaders.store.loading import remove_graph, write_graph
from tests.graphs.support import chain, content, graphs, snapshot, value

one_database = settings(
    max_examples=12,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)

CITIES = """
@prefix : <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
:Q1 a :City ; rdfs:label "Köln"@de, "Cologne"@en ; skos:altLabel "Kölle"@ksh ;
    :population 1084831 ; :locatedIn :Q2 .
:Q2 a :Country ; rdfs:label "Deutschland"@de .
"""


@pytest.fixture
def cities(tmp_path):
    path = tmp_path / "cities.ttl"
    path.write_text(CITIES, encoding="utf-8")
    return path


@settings(one_database, max_examples=30)
@given(
    st.lists(st.sampled_from([*"`\\u'\" \n\t$%{é名😀", "u0060", "\\u0060", "u005C"]), min_size=1)
)
def test_escaped_names_stay_text(sameas_driver, pieces):
    name = "".join(pieces)
    quoted = escape(name)
    table = query(
        sameas_driver,
        f"CREATE (n:{quoted} {{{quoted}: 1}})-[r:{quoted}]->() RETURN labels(n), keys(n), type(r)",
    )
    assert table.rows == [([name], [name], name)]


def test_loaded_nodes_are_plain_to_query(sameas_driver, cities):
    load(sameas_driver, cities, "de")
    [(city, country)] = query(
        sameas_driver, "MATCH (a:City)-[:locatedIn]->(b:Country) RETURN properties(a), b.name"
    ).rows
    assert country == "Deutschland"
    assert city == {
        "graph": "de",
        "key": "http://example.org/Q1",
        "name": "Köln",
        "names": ["Köln", "Cologne"],
        "languages": ["de", "en"],
        "aliases": ["Kölle"],
        "aliasLanguages": ["ksh"],
        "population": "1084831",
    }
    assert content(read_graph(sameas_driver, "de").graph) == content(read_files([cities]))


@one_database
@given(graphs(), graphs())
def test_a_graph_reads_back_as_it_was_last_loaded(sameas_driver, first, second):
    empty_database(sameas_driver)
    write_graph(sameas_driver, "other", first)
    for graph in first, second:
        write_graph(sameas_driver, "g", graph, replace=True)
        assert content(read_graph(sameas_driver, "g").graph) == content(graph)
    assert content(read_graph(sameas_driver, "other").graph) == content(first)
    assert value(sameas_driver, "MATCH (n {graph: 'g'}) RETURN count(n)") == len(second)

    before = snapshot(sameas_driver)
    write_graph(sameas_driver, "g", second)
    assert snapshot(sameas_driver) == before


def test_a_graph_is_read_in_pages(sameas_driver, monkeypatch):
    monkeypatch.setattr(export, "BATCH", 4)
    write_graph(sameas_driver, "g", chain(range(12)))
    assert content(read_graph(sameas_driver, "g").graph) == content(chain(range(12)))


def test_data_never_takes_the_names_of_the_product(sameas_driver):
    attributes = [Attribute(name, "other") for name in ("graph", "key", "name")]
    graph = Graph.of(
        [entity("a", [Name("A")], ["SameasGraph", "SameasRetired"], attributes), entity("b")],
        [("a", Relation(key), "b") for key in ("SAME_AS", "http://x.org/NOT_SAME_AS")],
    )
    write_graph(sameas_driver, "g", graph)
    assert value(sameas_driver, "MATCH ()-[r:SAME_AS|NOT_SAME_AS]->() RETURN count(r)") == 0
    assert value(sameas_driver, "MATCH (g:SameasGraph) RETURN collect(g.name)") == ["g"]
    assert value(sameas_driver, "MATCH (n {graph: 'g', key: 'a'}) RETURN n.name") == "A"
    assert content(read_graph(sameas_driver, "g").graph) == content(graph)


def test_a_reload_writes_only_the_difference(sameas_driver):
    write_graph(sameas_driver, "g", chain(range(5)))
    ids = "MATCH (n {key: 'k2'})-[r]->() RETURN [elementId(n), elementId(r)]"
    before = value(sameas_driver, ids)
    loaded = write_graph(sameas_driver, "g", chain(range(1, 7), word="Station"))
    assert (loaded.entities_added, loaded.entities_changed, loaded.entities_removed) == (2, 4, 1)
    assert (loaded.triples_added, loaded.triples_removed, loaded.retired) == (2, 1, 0)
    assert value(sameas_driver, ids) == before


def test_a_reload_keeps_what_users_added(sameas_driver):
    write_graph(sameas_driver, "g", chain(range(4)))
    query(
        sameas_driver,
        "MATCH (a {key: 'k0'}), (b {key: 'k2'}) "
        "SET a:Checked, a.note = 'mine' CREATE (a)-[:next {by: 'me'}]->(b)",
    )
    graph = chain(range(4), word="Station")
    graph.entities[0] = entity("k0", [], ["Checked"], [Attribute("note", "from the file")])
    for loaded in graph, chain(range(4)):
        write_graph(sameas_driver, "g", loaded)
        assert content(read_graph(sameas_driver, "g").graph) == content(loaded)
        assert value(sameas_driver, "MATCH (a:Checked)-[{by: 'me'}]->() RETURN a.note") == "mine"


def test_a_name_edited_by_hand_counts_until_the_next_load(sameas_driver):
    write_graph(sameas_driver, "g", chain([0]))
    query(sameas_driver, "MATCH (n {key: 'k0'}) SET n.name = 'Depot'")
    assert read_graph(sameas_driver, "g").graph.entities[0].names == (Name("Depot"),)
    assert write_graph(sameas_driver, "g", chain([0])).entities_changed == 1
    assert read_graph(sameas_driver, "g").graph.entities[0].names == (Name("Stop 0"),)


def test_a_decision_outlasts_the_absence_of_its_node(sameas_driver):
    write_graph(sameas_driver, "g", chain(range(4)))
    query(sameas_driver, "MATCH (a {key: 'k0'}) CREATE (a)-[:NOT_SAME_AS]->(:Mine)")
    assert write_graph(sameas_driver, "g", chain(range(1, 4))).retired == 1
    assert content(read_graph(sameas_driver, "g").graph) == content(chain(range(1, 4)))
    assert value(sameas_driver, "MATCH (n:Place) RETURN count(n)") == 3

    assert write_graph(sameas_driver, "g", chain(range(4))).retired == 0
    assert content(read_graph(sameas_driver, "g").graph) == content(chain(range(4)))
    assert value(sameas_driver, "MATCH (n:SameasEntity)-[:NOT_SAME_AS]->() RETURN n.key") == "k0"


def test_removing_a_graph_keeps_nodes_that_users_rely_on(sameas_driver):
    write_graph(sameas_driver, "g", chain(range(4)))
    query(
        sameas_driver,
        "MATCH (a {key: 'k0'}), (b {key: 'k1'}) CREATE (:Mine)-[:LIKES]->(a) SET b.x = 1",
    )
    assert remove_graph(sameas_driver, "g") == 2
    left = "MATCH (n) WHERE NOT n:SameasStore RETURN labels(n), n.key, n.x ORDER BY n.key"
    assert query(sameas_driver, left).rows == [
        (["SameasRetired"], "k0", None),
        (["SameasRetired"], "k1", 1),
        (["Mine"], None, None),
    ]
    assert value(sameas_driver, "MATCH ()-[r]->() RETURN type(r)") == "LIKES"


def test_keys_and_element_ids_map_both_ways_within_a_graph(sameas_driver):
    write_graph(sameas_driver, "g", chain(range(2)))
    write_graph(sameas_driver, "h", chain(range(3)))
    g, h = read_graph(sameas_driver, "g"), locator(sameas_driver, "h")

    def check(tx):
        mine, others = g.locate(tx, ["k0", "k2"]), h.locate(tx, ["k0", "k2"])
        assert (list(mine), sorted(others)) == (["k0"], ["k0", "k2"])
        assert g.identify(tx, [*mine.values(), *others.values()]) == {mine["k0"]: "k0"}

    database.read(sameas_driver, check)


@pytest.mark.parametrize(
    ("name", "graph", "message"),
    [
        ("g", chain(range(50, 53)), "remove 30 of the 30 entities"),
        ("g", chain(range(10)), "remove 20 of the 30 entities"),
        ("g", Graph.of([]), "nothing to load"),
        ("g", Graph.of([entity("é" * 4000)]), "longer than 7,500 bytes"),
        ("g", Graph.of([entity("k", [], map(str, range(20_001)))]), "20,001 different types"),
        (" ", chain(range(2)), "name must have"),
    ],
)
def test_a_refused_load_changes_nothing(sameas_driver, name, graph, message):
    write_graph(sameas_driver, "g", chain(range(30)))
    before = snapshot(sameas_driver)
    with pytest.raises(SameasError, match=message):
        write_graph(sameas_driver, name, graph)
    assert snapshot(sameas_driver) == before


def test_the_longest_key_and_name_fit_the_index(sameas_driver):
    write_graph(sameas_driver, "😀" * 100, Graph.of([entity("k" * 7500)]))
    assert read_graph(sameas_driver, "😀" * 100).graph.keys == ["k" * 7500]


def test_an_unknown_graph_gets_the_nearest_name(sameas_driver):
    write_graph(sameas_driver, "cities", chain(range(2)))
    with pytest.raises(SameasError, match="Did you mean 'cities'"):
        read_graph(sameas_driver, "citys")


def test_a_newer_format_is_refused(sameas_driver):
    write_graph(sameas_driver, "g", chain(range(2)))
    query(sameas_driver, "MATCH (s:SameasStore) SET s.format = s.format + 1")
    before = snapshot(sameas_driver)
    with pytest.raises(SameasError, match="Upgrade sameas"):
        read_graph(sameas_driver, "g")
    with pytest.raises(SameasError, match="Upgrade sameas"):
        write_graph(sameas_driver, "g", chain(range(3)))
    assert snapshot(sameas_driver) == before


def test_format_1_opens(sameas_driver):
    query(sameas_driver, Path(__file__).with_name("format_1.cypher").read_text(encoding="utf-8"))
    names = [Name("Köln", "de"), Name("Kölle", alias=True)]
    city = entity("a", names, ["City"], [Attribute("key", "K"), Attribute("key", "CGN")])
    loaded = Graph.of([city, entity("b")], [("a", Relation("http://x.org/P17", "country"), "b")])
    assert content(read_graph(sameas_driver, "loaded").graph) == content(loaded)
    assert read_graph(sameas_driver, "defined").graph.entities == [
        entity("v1", [Name("Cologne")], ["Ville"])
    ]


def test_a_wikidata_item_is_stored_with_all_its_labels(sameas_driver, shared_data):
    graph = read_files(shared_data / "rdf" / "wikidata-Q513.ttl")
    write_graph(sameas_driver, "g", graph)
    assert content(read_graph(sameas_driver, "g").graph) == content(graph)
    languages = "MATCH (n {key: 'http://www.wikidata.org/entity/Q513'}) RETURN n.languages"
    assert {"en", "ne", "zh-classical"} <= set(value(sameas_driver, languages))
