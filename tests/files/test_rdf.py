import bz2
import gzip
import lzma
import re
import socket

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pyoxigraph import Literal, NamedNode, Quad, RdfFormat, parse, serialize

from sameas.exchange import read_pairs
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Attribute, Entity, Name
from sameas_loaders.readers import ReadOptions, read_files
from sameas_loaders.readers.rdf import read_rdf
from sameas_loaders.readers.statements import Statements
from tests.files.graph_views import content, edges, names

X = "http://x.org/"
PREFIXES = f"""@prefix : <{X}> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
"""
CITY = f"""{PREFIXES}
:q1 a :City ; rdfs:label "Köln"@de, "Cologne"@en-GB ; skos:altLabel "Kölle"@de ; :title "Stadt" ;
    :P17 :Federal_Republic ; :area 405.020 ; owl:sameAs <http://y.org/Cologne> .
:P17 rdfs:label "Staat"@de, "country"@en .
"""


def test_statements_become_names_types_attributes_and_edges(read):
    graph = read({"a.ttl": CITY})
    assert graph.entities == [
        Entity(X + "Federal_Republic", (Name("Federal Republic"),)),
        Entity(
            X + "q1",
            (Name("Köln", "de"), Name("Cologne", "en-gb"), Name("Kölle", "de", alias=True)),
            ("City",),
            (
                Attribute("area", "405.02"),
                Attribute("sameAs", "http://y.org/Cologne"),
                Attribute("title", "Stadt"),
            ),
        ),
    ]
    assert edges(graph) == {(X + "q1", "country", X + "Federal_Republic")}


@pytest.mark.parametrize("suffix", ["nt", "nq", "trig", "rdf", "jsonld"])
@pytest.mark.parametrize(
    ("packing", "pack"),
    [("", bytes), (".gz", gzip.compress), (".bz2", bz2.compress), (".XZ", lzma.compress)],
)
def test_every_syntax_gives_the_same_graph(read, suffix, packing, pack):
    data = serialize(parse(CITY, RdfFormat.TURTLE), format=RdfFormat.from_extension(suffix))
    assert content(read({f"a.{suffix}{packing}": pack(data)})) == content(read({"a.ttl": CITY}))


@given(st.text(min_size=1), st.sampled_from([None, "de", "zh-hans"]))
def test_any_literal_comes_back_as_written(tmp_path_factory, text, language):
    node, value = NamedNode(X + "a"), Literal(text, language=language)
    path = tmp_path_factory.mktemp("rdf") / "a.nq"
    serialize([Quad(node, node, value, node), Quad(node, node, node, node)], path)
    read_rdf(path, statements := Statements())
    assert statements.literals == {X + "a": [(X + "a", text, language or "")]}
    assert statements.links.rows() == [(X + "a",) * 3]


def test_one_language_can_be_split_off(read):
    assert read({"a.ttl": CITY}, language="en").entities[1].names == (Name("Cologne", "en-gb"),)


def test_a_language_that_the_file_lacks_is_refused(read):
    with pytest.raises(SameasError, match="Did you mean 'de'"):
        read({"a.ttl": CITY}, language="deu")


def test_a_mailbox_is_a_value(read):
    [ana] = read({"a.ttl": PREFIXES + ":p1 :mbox <mailto:ana@example.org> ."}).entities
    assert ana.attributes == (Attribute("mbox", "ana@example.org"),)


def test_an_identifier_that_is_an_iri_is_a_value(read):
    text = ":p1 :wikidata <urn:Q42> ; owl:sameAs :p2 ; :website :w1 . :p2 a :A . :w1 a :Site ."
    graph = read({"a.ttl": PREFIXES + text})
    assert graph.keys == [X + "p1", X + "p2", X + "w1"]
    assert graph.entities[0].attributes == (Attribute("wikidata", "urn:Q42"),)
    assert edges(graph) == {(X + "p1", "website", X + "w1")}


def test_a_name_property_can_be_stated(read):
    assert names(read({"a.ttl": CITY}, names=("title",)))[X + "q1"] == "Stadt"
    with pytest.raises(SameasError, match="Did you mean 'title'"):
        read({"a.ttl": CITY}, names=("titel",))


def test_names_in_parts_and_in_label_nodes(read):
    text = ':p1 :given_name "Ana" ; :surname "Ruiz" . :c2 xl:prefLabel [ xl:literalForm "Oak" ] .'
    assert names(read({"a.ttl": PREFIXES + text})) == {X + "c2": "Oak", X + "p1": "Ana Ruiz"}


def test_a_random_key_that_happens_to_have_no_digit_is_no_name(read):
    graph = read({"a.ttl": PREFIXES + ":x7Kq2 :knows :bWpZr, :m3Tt9 ."})
    assert set(names(graph).values()) == {""}


def test_a_blank_label_means_nothing_outside_its_file(read):
    assert len(read({"a.nt": f'_:b <{X}name> "Ana" .', "b.nt": f'_:b <{X}name> "Bo" .'})) == 2


@given(st.data())
def test_line_order_and_blank_labels_leave_no_trace(tmp_path_factory, data):
    lines = [f'_:b{i} <{X}name> "{"AABBC"[i]}" .' for i in range(5)]
    lines += [f"_:b{i} <{X}next> _:b{i + 1} ." for i in range(4)] + [f"<{X}s> <{X}has> _:b0 ."]
    labels = data.draw(st.permutations("01234"))
    shuffled = re.sub(
        r"\d", lambda m: labels[int(m[0])], "\n".join(data.draw(st.permutations(lines)))
    )
    path, graphs = tmp_path_factory.mktemp("rdf") / "a.nt", []
    for text in ("\n".join(lines), shuffled):
        path.write_text(text)
        graphs.append(content(read_files([path])))
    assert graphs[0] == graphs[1]


def test_schema_org_is_known_without_fetching_it(read):
    text = '{"@context": "https://schema.org", "@id": "urn:a", "@type": "City", "name": "Ulm"}'
    assert read({"a.jsonld": text}).entities == [Entity("urn:a", (Name("Ulm"),), ("City",))]


def rdf_xml(declarations, body):
    return (
        f"<!DOCTYPE rdf:RDF [{declarations}]>"
        f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{X}">'
        f"{body}</rdf:RDF>"
    )


def test_xml_entities_may_shorten_iris(read):
    text = rdf_xml(f'<!ENTITY x "{X}">', '<City rdf:about="&x;Ulm"/>')
    assert names(read({"a.owl": text})) == {X + "Ulm": "Ulm"}


@pytest.mark.parametrize("encoding", ["UTF-8", "ISO-8859-1", "UTF-16"])
def test_xml_is_read_in_the_encoding_that_it_declares(read, encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + rdf_xml("", "<A><name>Köln</name></A>")
    assert read({"a.rdf": text.encode(encoding)}).entities[0].name == "Köln"


def test_nothing_is_fetched(read):
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/context"
        for name, text in {
            "a.jsonld": f'{{"@context": "{url}", "name": "Ulm"}}',
            "a.rdf": rdf_xml(f'<!ENTITY x SYSTEM "{url}">', "<City><name>&x;</name></City>"),
        }.items():
            with pytest.raises(SameasError, match="fetches nothing"):
                read({name: text})
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


GROWING = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(5))
BAD_FILES = {
    "broken.nt": (f"<{X}a> <{X}b> <{X}c> .\n<{X}a> oops .\n", "broken.nt, line 2"),
    "broken.rdf": ("<a>\n<b></a>", "line 2: broken XML"),
    "latin.ttl": (PREFIXES.encode() + b':a :name "K\xf6ln" .', "line 5"),
    "cut.nt.gz": (gzip.compress(b"# comment\n" * 99)[:-9], "Cannot read"),
    "plain.json": ('[{"id": 1, "url": "http://x.org/"}]', "is not JSON-LD"),
    "space.ttl": (f'<a> <b> "A"@zh-classical . <{X}a\\u0020b> <b> <c> .', "holds a space"),
    "graph.pdf": ("", "Cannot tell the format"),
    "name.nt": (f'<{X}a> <{X}name> "{"a" * 10_001}" .', "limit is 10,000"),
    "line.nt": (f'\n<{X}a> <{X}b> "{"a" * 8_000_000}" .', "line 2: the limit for a line"),
    "deep.jsonld": (f'{{"{X}a":' * 101 + "1" + "}" * 101, "nested more than 100"),
    "deep.rdf": (rdf_xml("", "<A><b>" * 60 + "</b></A>" * 60), "nested more than 100"),
    "deep.ttl": (PREFIXES + ":a :b " + "<<( :a :b " * 101 + ":c" + " )>>" * 101 + ".", "nested"),
    "growing.rdf": (rdf_xml('<!ENTITY e0 "ha">' + GROWING, ""), "over the limit of 2,000"),
}


@pytest.mark.parametrize("name", BAD_FILES)
def test_a_bad_file_gets_a_message(read, name):
    text, message = BAD_FILES[name]
    with pytest.raises(SameasError, match=message):
        read({name: text})


def test_a_file_may_not_unpack_without_end(read):
    with pytest.raises(SameasError, match="unpacks to more than"):
        read({"a.nt.gz": gzip.compress(b"\n" * 10**6) * 130})


def test_brackets_in_text_are_not_nesting(read):
    assert len(read({"a.jsonld": f'{{"{X}name": "{"[" * 200}"}}'})) == 1
    assert len(read({"a.nt": f'<{X}a> <{X}name> "{"<<" * 200}" .'})) == 1


def test_the_dbp15k_layout(read, write, tmp_path):
    write("ent_ids_1", f"0\t{X}Ulm\n1\t{X}Donau\n2\t{X}Bonn\n")
    write("ent_ids_2", "3\thttp://y.org/Ulm\n")
    write("rel_ids_1", f"0\t{X}river\n")
    graph = read({"triples_1": "0\t0\t1\n"})
    assert list(names(graph).values()) == ["Bonn", "Donau", "Ulm"]
    assert edges(graph) == {(X + "Ulm", "river", X + "Donau")}
    assert read_pairs(write("ref_ent_ids", "0\t3\n")) == [(X + "Ulm", "http://y.org/Ulm")]
    with pytest.raises(SameasError, match=r"holds two graphs.*triples_1 or .*triples_2"):
        read_files([tmp_path])
    with pytest.raises(SameasError, match="line 2: ent_ids_1 has no entity 9"):
        read({"triples_1": "0\t0\t1\n0\t0\t9\n"})


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "  \n"])
def test_the_openea_layout(read, write, end):
    write("attr_triples_2", f'{X}Q1\t{X}P571\t"1854-01-31T00:00:00Z"^^<{X}dateTime>\n')
    graph = read({"rel_triples_2": f"{X}Q1\t{X}P17\t{X}Q2{end}" * 2})
    assert graph.entities[0] == Entity(X + "Q1", attributes=(Attribute("P571", "1854-01-31"),))
    assert edges(graph) == {(X + "Q1", "", X + "Q2")}


@pytest.mark.parametrize("suite", ["rdf-n-triples", "rdf-turtle"])
def test_the_w3c_suites(shared_data, suite):
    folder = shared_data / "w3c" / suite
    cases = {}
    for quad in parse(path=folder / "manifest.ttl", base_iri="file:///"):
        cases.setdefault(quad.subject, {})[quad.predicate.value.split("#")[-1]] = quad.object.value
    expected = {
        case["action"].removeprefix("file:///"): "Negative" not in case["type"]
        for case in cases.values()
        if "action" in case
    }

    def loads(name):
        try:
            read_files([folder / name])
        except SameasError:
            return False
        return True

    present = {name: good for name, good in expected.items() if (folder / name).exists()}
    assert len(present) >= len(expected) - 1 > 60  # Some copies lack the empty file.
    assert {name: loads(name) for name in present} == present


def test_a_wikidata_item_keeps_all_its_labels(shared_data):
    path, key = shared_data / "rdf" / "wikidata-Q513.ttl", "http://www.wikidata.org/entity/Q513"
    languages = {
        quad.object.language.lower()
        for quad in parse(path=path, lenient=True)
        if quad.subject.value == key and quad.predicate.value.endswith("#label")
    }
    graph = read_files([path])
    labels = [name for name in graph.entities[graph.positions[key]].names if not name.alias]
    assert sorted(name.language for name in labels) == sorted(languages)
    assert Name("Mount Everest", "en") in labels


def test_the_unesco_thesaurus_splits_by_language(shared_data):
    graph = read_files(
        [shared_data / "rdf" / "unesco-thesaurus.ttl.gz"], ReadOptions(language="ru")
    )
    assert names(graph)["http://vocabularies.unesco.org/thesaurus/concept10193"] == "Скульптура"
    assert {name.language for e in graph.entities for name in e.names} <= {"ru", ""}
