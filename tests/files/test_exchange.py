import csv

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.exchange import export_links, read_links, read_pairs, write_links
from sameas_loaders.errors import SameasError

COLUMNS = ["source", "target", "rank", "confidence", "status"]
LINKS = pl.DataFrame(
    [
        ("007", "http://y.org/卡森_(市)", 1, 0.99, "linked"),
        ("007", "1e3", 2, 0.01, "unlinked"),
        ("http://x.org/a?b=c&d", "=1+1", 1, 0.98, "linked"),
        ("doubt", "maybe", 1, 0.5, "review"),
        ("lonely", None, 1, 0.0, "unlinked"),
    ],
    COLUMNS,
    orient="row",
).with_columns(source_name=pl.lit("=SUM(A1)"))
LINKED = [("007", "http://y.org/卡森_(市)"), ("http://x.org/a?b=c&d", "=1+1")]
AWKWARD = "`a`\t\"b\"\n'c', d"
FILES = ["a.sssom.tsv", "a.nt", "a.ttl", "a.rdf", "a.csv", "a.tsv", "a.parquet"]


def rows_of(path, delimiter="\t"):
    with path.open(encoding="utf-8-sig", newline="") as text:
        return list(csv.DictReader((n for n in text if not n.startswith("#")), delimiter=delimiter))


@pytest.mark.parametrize("top_k", [1, 3])
def test_a_links_file_has_k_rows_for_each_source(tmp_path, top_k):
    write_links(LINKS, path := tmp_path / "links.tsv", top_k)
    rows = rows_of(path)
    expected = [(key, str(k + 1)) for key in sorted(set(LINKS["source"])) for k in range(top_k)]
    assert [(row["source"], row["rank"]) for row in rows] == expected
    assert [rows[-1][name] for name in COLUMNS[1:]] == ["", str(top_k), "0.000000", "unlinked"]
    assert read_pairs(path) == LINKED
    assert read_links(path)["confidence"].sum() == pytest.approx(2.47 if top_k == 1 else 2.48)


def test_a_links_file_holds_every_link_of_a_source(tmp_path):
    twice = LINKS.with_columns(
        status=pl.when(source="007").then(pl.lit("linked")).otherwise("status")
    )
    write_links(twice, path := tmp_path / "links.tsv")
    assert sorted(read_pairs(path)) == sorted([*LINKED, ("007", "1e3")])


@pytest.mark.parametrize("name", FILES)
def test_only_linked_pairs_are_exported_and_they_come_back_as_seeds(tmp_path, name):
    assert export_links(LINKS, tmp_path / name) == 2
    assert sorted(read_pairs(tmp_path / name)) == LINKED
    assert export_links(LINKS.clear(), tmp_path / name) == 0
    assert read_pairs(tmp_path / name) == []


def test_the_name_of_a_links_file_gives_its_format(tmp_path):
    write_links(LINKS, tmp_path / "a.nt")
    assert (tmp_path / "a.nt").read_text(encoding="utf-8").count("owl#sameAs") == 2
    with pytest.raises(SameasError, match="End its name in"):
        write_links(LINKS, tmp_path / "a.xlsx")


KEYS = st.text("a=+@'\"`<&>#%:/\\, \t\né中", min_size=1).filter(lambda key: key == key.strip())


@given(st.lists(st.tuples(KEYS, KEYS), min_size=1, unique=True), st.sampled_from(FILES))
def test_any_key_survives_any_format(tmp_path_factory, pairs, name):
    links = pl.DataFrame([(*pair, 1, 0.9, "linked") for pair in pairs], COLUMNS, orient="row")
    export_links(links, path := tmp_path_factory.mktemp("export") / name)
    assert sorted(read_pairs(path)) == sorted(pairs)


@pytest.mark.parametrize("name", ["a.sssom.tsv", "a.csv", "a.parquet"])
def test_a_pair_in_review_never_becomes_a_seed(tmp_path, name):
    assert export_links(LINKS, tmp_path / name, review=True) == 3
    assert sorted(read_pairs(tmp_path / name)) == LINKED


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.parquet"])
def test_an_awkward_name_stays_text(tmp_path, name):
    write_links(LINKS.with_columns(source_name=pl.lit(AWKWARD)), tmp_path / name)
    assert set(read_links(tmp_path / name)["source_name"]) == {AWKWARD}


def test_nothing_runs_in_a_spreadsheet(tmp_path):
    for name in ("a.csv", "a.tsv", "a.sssom.tsv"):
        export_links(LINKS, tmp_path / name)
    assert rows_of(tmp_path / "a.csv", ",")[1]["target"] == "'=1+1"
    assert rows_of(tmp_path / "a.csv", ",")[0]["source_name"] == "'=SUM(A1)"
    assert rows_of(tmp_path / "a.tsv")[0]["source_name"] == "'=SUM(A1)"
    assert rows_of(tmp_path / "a.sssom.tsv")[0]["subject_label"] == "'=SUM(A1)"


def test_sssom_passes_its_validator(tmp_path):
    parsers = pytest.importorskip("sssom.parsers", reason="needs the sssom package")
    from sssom.constants import DEFAULT_VALIDATION_TYPES
    from sssom.validators import validate

    targets = ["http://y.org/卡森_(市)", "1e3", "=1+1", "http://y.org/科隆", None]
    links = LINKS.with_columns(target=pl.Series(targets), target_name=pl.lit(AWKWARD))
    export_links(links, path := tmp_path / "a.sssom.tsv", review=True)
    mappings = parsers.parse_sssom_table(path)
    validate(mappings, DEFAULT_VALIDATION_TYPES, fail_on_error=True)
    assert list(mappings.df["object_label"]) == [AWKWARD] * 3
    assert set(map(mappings.converter.expand, mappings.df["object_id"])) >= set(targets[::3])


def test_a_refused_export_leaves_the_old_file(write, tmp_path):
    path = write("a.nt", "old")
    with pytest.raises(SameasError, match="doubtful"):
        export_links(LINKS, path, review=True)
    with pytest.raises(SameasError, match="Did you mean 'sssom'"):
        export_links(LINKS, path, "ssom")
    with pytest.raises(SameasError, match="Cannot write"):
        export_links(LINKS, tmp_path / "missing" / "a.nt")
    assert path.read_text() == "old"


@pytest.mark.parametrize(
    "text",
    [
        "007\t1e3\nid1\tid2\n",
        "\ufeff007,1e3\r\n\r\nid1,id2",
        "My seeds\nTarget;Source\n1e3;007\nid2;id1\n",
        "# Exported: today\n007\t1e3\nid1\tid2\n",
        "Pairs,,Notes\nSource,Target,By\n007,1e3,me\nid1,id2,\n",
        "Seeds\r# curie_map:,\r\"#   x: '00'\",\rSubject ID,Object ID\rx:7,1e3\rid1,id2",
        "left_id,right_id,label\n007,1e3,1\nx,y,0\nid1,id2,1\n",
        "source,target,label\n007,1e3,Match\nx,y,non-match\nu,v,\nid1,id2,yes\n",
        "source,target,label\n007,1e3,Louvre\nid1,id2,\n",
        "subject_id\tpredicate_id\tobject_id\tpredicate_modifier\n007\towl:sameAs\t1e3\t\n"
        "a\tskos:broadMatch\tb\t\nc\towl:sameAs\td\tNot\nid1\tskos:exactMatch\tid2\t\n",
    ],
)
def test_seeds_as_people_write_them(write, text):
    assert read_pairs(write("seeds.txt", text)) == [("007", "1e3"), ("id1", "id2")]


@pytest.mark.parametrize(
    ("reader", "name", "text", "message"),
    [
        (read_pairs, "a.tsv", "a\tb\nc\n", "line 2: expected a source key"),
        (read_pairs, "a.csv", "source,target,same\na,b,nein\n", "line 2: cannot tell .* 'nein'"),
        (read_pairs, "a.nt", '<urn:a> <urn:b> "c" .', "no owl:sameAs"),
        (read_pairs, "a.tsv", "predicate_id\tobject_id\nowl:sameAs\ta\n", "SSSOM needs"),
        (read_links, "a.csv", ",".join(COLUMNS) + "\na,b,1,NaN,linked", "'NaN' is no confidence"),
        (read_links, "a.tsv", "a\tb\n", "not a links file"),
        (read_links, "a.csv", ",".join(COLUMNS) + "\na,b,1,high,linked", "line 2: 'high' is no"),
        (read_links, "a.csv", ",".join(COLUMNS) + "\na,b,1,1,yes", "'yes' is no status"),
        (read_links, "a.csv", ",".join(COLUMNS) + "\na,,1,1,linked", "line 2: '' is no target"),
    ],
)
def test_a_bad_file_gets_a_message(write, reader, name, text, message):
    with pytest.raises(SameasError, match=message):
        reader(write(name, text))


def test_a_reference_alignment_of_the_oaei(shared_data):
    path = shared_data / "multifarm" / "cmt-cmt-de-en.rdf"
    pairs = read_pairs(path)
    assert len(pairs) == path.read_text(encoding="utf-8").count("<Cell>")
    assert ("http://cmt_de#op-2369093-6627419", "http://cmt_en#op-2674759-3900303") in pairs
