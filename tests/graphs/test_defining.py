import pytest

from sameas.graphs import define, export_tensors, query
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Attribute, Entity, Name, Relation
from sameas_loaders.store import database, locator, read_graph
from sameas_loaders.store.loading import write_graph
from tests.graphs.support import chain, content, value

BY_HAND = """
CREATE (a:Person {name: 'Ana Ruiz', title: 'Dr', born: date('1969-05-05'), id: 1}),
       (b:Movie {title: 'The Long Quay', minutes: 95, id: 1}),
       (c:Person:Director {name: 'Ivo Lind', home: point({x: 1, y: 2})}),
       (a)-[:ACTED_IN]->(b), (a)-[:ACTED_IN {again: true}]->(b), (c)-[:DIRECTED]->(b),
       (a)-[:SAME_AS]->(c), (b)-[:SHOWN_AT]->(:Cinema {name: 'Lux'})
"""


def by_name(driver, graph="g"):
    return {item.name: item for item in read_graph(driver, graph).graph.entities}


def test_neosemantics(sameas_driver):
    query(
        sameas_driver,
        """CREATE (a:Resource:ex__City {uri: 'http://x.org/Q1', ex__motto: ['Alaaf@de'],
                                        rdfs__label: ['Köln@de', 'Cologne@en', 'ana@example.org']}),
                  (b:Resource {uri: 'http://x.org/North_Rhine'}), (a)-[:ex__locatedIn]->(b),
                  (:Resource:ex__Book {uri: 'http://x.org/Q3', dct__title: 'Am Rhein@de'}),
                  (:_GraphConfig {handleVocabUris: 0})""",
    )
    assert define(sameas_driver, "g", "Resource").definition.key == "uri"
    entities, edges, _ = content(read_graph(sameas_driver, "g").graph)
    names = Name("ana@example.org"), Name("Köln", "de"), Name("Cologne", "en")
    assert entities == [
        Entity("http://x.org/North_Rhine", (Name("North Rhine"),)),
        Entity("http://x.org/Q1", names, ("ex__City",), (Attribute("ex__motto", "Alaaf"),)),
        Entity("http://x.org/Q3", (Name("Am Rhein", "de"),), ("ex__Book",)),
    ]
    located_in = Relation("ex__locatedIn", "located in")
    assert edges == [("http://x.org/Q1", located_in, "http://x.org/North_Rhine")]


@pytest.mark.parametrize("label", ["__Entity__", "__KGBuilder__"])
def test_graphrag_without_chunks_and_embeddings(sameas_driver, label):
    query(
        sameas_driver,
        """CREATE (a:__KGBuilder__:__Entity__:Person {name: 'Ana Ruiz', years: [1998, 2001],
                                                      embedding: [i IN range(1, 384) | i / 7.0]}),
                  (b:__KGBuilder__:__Entity__:Document {name: 'Harbour Treaty'}),
                  (c:__KGBuilder__:Chunk {text: 'Ana Ruiz signed it.'}),
                  (d:__KGBuilder__:Document {path: 'news.pdf'}),
                  (a)-[:SIGNED]->(b), (a)-[:FROM_CHUNK]->(c)-[:FROM_DOCUMENT]->(d)""",
    )
    defined = define(sameas_driver, "g", label)
    assert (defined.entities, defined.triples, defined.keyless) == (2, 1, 2)
    entities = by_name(sameas_driver)
    assert sorted(entities) == ["Ana Ruiz", "Harbour Treaty"]
    assert entities["Ana Ruiz"].types == ("Person",)
    assert entities["Ana Ruiz"].attributes == (("years", "1998"), ("years", "2001"))


def test_documents_are_a_graph_when_asked_for(sameas_driver):
    query(sameas_driver, "CREATE (:Document:Report {title: 'Tides', text: 'High and low.'})")
    assert define(sameas_driver, "g", "Document").entities == 1
    assert define(sameas_driver, "h", "Report").entities == 1


@pytest.mark.parametrize("names", [["Ana Ruiz", "Ivo Lind"], ["Ana Ruiz", "B2", "1998", "XK-22"]])
def test_langchain_keeps_the_name_in_id(sameas_driver, names):
    query(
        sameas_driver,
        "UNWIND $names AS id CREATE (:__Entity__:Thing {id: id, description: 'All about ' + id})",
        {"names": names},
    )
    define(sameas_driver, "g", "__Entity__")
    assert {name: item.key for name, item in by_name(sameas_driver).items()} == {
        name: name for name in names
    }


def test_a_numbered_id_is_no_name(sameas_driver):
    query(sameas_driver, "UNWIND range(1, 3) AS i CREATE (:__Entity__ {id: 'item' + i})")
    assert define(sameas_driver, "g", "__Entity__").nameless == 3


@pytest.mark.parametrize("names", [[], ["name"], ["Person.name", "Movie.title"], ["name", "title"]])
def test_several_labels_with_a_name_property_each_and_no_key(sameas_driver, names):
    query(sameas_driver, BY_HAND)
    definition = define(sameas_driver, "g", ["Person", "Movie"], names=names).definition
    assert (definition.key, definition.names) == (None, {"Person": ["name"], "Movie": ["title"]})
    entities = by_name(sameas_driver)
    assert entities["Ana Ruiz"].attributes == (("born", "1969-05-05"), ("title", "Dr"))
    assert entities["Ivo Lind"].types == ("Director", "Person")
    _, edges, _ = content(read_graph(sameas_driver, "g").graph)
    assert sorted(relation.key for _, relation, _ in edges) == ["ACTED_IN", "DIRECTED"]


def test_a_property_that_holds_a_kind_is_no_name(sameas_driver):
    query(sameas_driver, "UNWIND ['Ana', 'Bo'] AS name CREATE (:N {name: name, label: 'Person'})")
    assert define(sameas_driver, "g", "N").definition.names == {"N": ["name"]}


def test_numbered_nodes_are_no_evidence(sameas_driver):
    query(sameas_driver, "UNWIND [1, 2, 3] AS i CREATE (:A {personId: i}), (:B {movieId: i})")
    define(sameas_driver, "g", ["A", "B"])
    assert not any(item.attributes for item in read_graph(sameas_driver, "g").graph.entities)


def test_a_key_is_evidence_only_if_it_is_a_public_identifier(sameas_driver):
    query(sameas_driver, "CREATE (:Book {isbn: '978-0', shelf: 'b7', title: 'Dune'})")
    for key, attributes in {"isbn": ["isbn", "shelf"], "shelf": ["isbn"]}.items():
        define(sameas_driver, "g", "Book", key)
        assert [name for name, _ in by_name(sameas_driver)["Dune"].attributes] == attributes


def test_awkward_labels_and_properties_stay_text(sameas_driver):
    label, name = "a`) DETACH DELETE n //\\u0060\n", "it's `%{x}`"
    query(
        sameas_driver, "CREATE (n:$($l)) SET n[$p] = 'Ana', n.id = '007'", {"l": label, "p": name}
    )
    define(sameas_driver, "g", label, names=name)
    assert by_name(sameas_driver) == {"Ana": Entity("007", (Name("Ana"),), (label,))}


def test_loaded_nodes_are_not_part_of_a_defined_graph(sameas_driver):
    write_graph(sameas_driver, "loaded", chain(range(3)))
    with pytest.raises(SameasError, match="No node of your own"):
        define(sameas_driver, "g", "Place")
    query(sameas_driver, "CREATE (:Place {name: 'Mine'})")
    define(sameas_driver, "g", "Place")
    assert list(by_name(sameas_driver)) == ["Mine"]
    with pytest.raises(SameasError, match="was loaded from files"):
        define(sameas_driver, "loaded", "Place")
    with pytest.raises(SameasError, match="is defined over your own nodes"):
        write_graph(sameas_driver, "g", chain(range(3)), replace=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"labels": "Persn"}, "no label 'Persn'. Did you mean 'Person'"),
        ({"labels": "Movie", "names": "titel"}, "no property 'titel'. Did you mean 'title'"),
        ({"labels": "Movie", "names": "Movie.Title"}, "no property 'Title'. Did you mean 'title'"),
        ({"labels": "Movie", "key": "ID"}, "no property 'ID'. Did you mean 'id'"),
        ({"labels": ["Movie", "Person"], "key": "id"}, "2 nodes have the value '1'"),
        ({"labels": "Person", "key": "born"}, "no text or whole numbers"),
        ({"labels": []}, "at least one label"),
    ],
)
def test_a_bad_definition_gets_one_message(sameas_driver, arguments, message):
    query(sameas_driver, BY_HAND)
    with pytest.raises(SameasError, match=message):
        define(sameas_driver, "g", **arguments)
    assert value(sameas_driver, "MATCH (g:SameasGraph) RETURN count(g)") == 0


def located(driver, finder, keys):
    """The names of the nodes that `keys` lead to, having checked the way back."""

    def work(tx):
        ids = finder.locate(tx, keys)
        assert finder.identify(tx, ids.values()) == {id_: key for key, id_ in ids.items()}
        names = "MATCH (n) WHERE elementId(n) IN $ids RETURN n.name ORDER BY n.name"
        return tx.run(names, ids=list(ids.values())).value()

    return database.read(driver, work)


def test_a_keyless_node_that_changed_is_not_found(sameas_driver):
    query(sameas_driver, "UNWIND ['A', 'B', 'C', 'C', 'D'] AS name CREATE (:Thing {name: name})")
    define(sameas_driver, "g", "Thing")
    stored = read_graph(sameas_driver, "g")
    query(sameas_driver, "MATCH (a {name: 'A'}), (b {name: 'B'}) SET a.name = 'Z' DELETE b")
    query(sameas_driver, "MATCH (d {name: 'D'}) REMOVE d:Thing")
    for finder in stored, locator(sameas_driver, "g"):
        assert located(sameas_driver, finder, stored.graph.keys) == ["C", "C"]


def test_a_node_with_a_key_is_found_after_changes(sameas_driver):
    query(sameas_driver, "CREATE (:Thing {id: 1, name: 'A'}), (:Thing {id: 2, name: 'B'})")
    define(sameas_driver, "g", "Thing")
    stored = read_graph(sameas_driver, "g")
    query(sameas_driver, "MATCH (a {id: 1}) SET a.id = 3 CREATE (:Thing {id: 1, name: 'New'})")
    for finder in stored, locator(sameas_driver, "g"):
        assert located(sameas_driver, finder, ["1", "2", "4"]) == ["B", "New"]


def test_nodes_that_come_to_share_a_key_are_kept_apart(sameas_driver):
    query(sameas_driver, "CREATE (:Thing {id: 1, name: 'A'})")
    define(sameas_driver, "g", "Thing")
    query(sameas_driver, "CREATE (:Thing {id: 1, name: 'B'}), (:Thing {name: 'C'})")
    stored = read_graph(sameas_driver, "g")
    assert located(sameas_driver, stored, stored.graph.keys) == ["A", "B", "C"]
    assert located(sameas_driver, stored, ["1"]) == []


def test_tensors_map_back_to_the_keys(sameas_driver):
    query(sameas_driver, "CREATE (:N {id: 'a'})-[:R]->(:N {id: 'b'})-[:S]->(:N {id: 'c'})")
    define(sameas_driver, "g", "N")
    tensors = export_tensors(sameas_driver, "g")
    keys, relations = tensors.entity_keys, tensors.relation_keys
    assert {keys[h] + relations[r] + keys[t] for h, r, t in tensors.triples} == {"aRb", "bSc"}
    row = tensors.adjacency.toarray()[keys.index("b")]
    assert dict(zip(keys, row, strict=True)) == {"a": 0.5, "b": 0, "c": 0.5}
    assert tensors.dual_adjacency.shape == (2, 2)
