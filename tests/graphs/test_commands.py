import csv
import io
import subprocess
import sys

import pytest

from sameas.graphs import query
from tests.graphs.support import snapshot, value
from tests.pages import run_page

OWN_GRAPHS = """
UNWIND [['Ana Ruiz', 'The Long Quay', 1998], ['Ivo Lind', 'Winter Orchard', 2004],
        ['Mei Tanaka', 'Salt and Iron', 2011]] AS row
CREATE (:Person {name: row[0]})-[:DIRECTED {paid: true}]->(:Movie {title: row[1], year: row[2]}),
       (:Personne {uid: 'p' + row[2], nom: row[0]})
           -[:A_RÉALISÉ]->(:Film {uid: 'f' + row[2], titre: row[1], année: row[2]})
WITH count(*) AS made
MATCH (a:Person {name: 'Ivo Lind'}), (b:Personne {nom: 'Ivo Lind'})
CREATE (a)-[:SAME_AS {source: 'my own'}]->(b), (a)-[:LIVES_IN]->(:City {name: 'Oslo'})
"""
PEOPLE = "id,name,born\n1,Ana Ruiz,1969-05-05\n2,Ivo Lind,1975-11-23\n3,Mei Tanaka,1981-02-14\n"
GENS = "réf,nom,né\nx,Ivo Lind,23/11/1975\ny,Ana Ruiz,05/05/1969\nz,Omar Haddad,30/01/1990\n"


@pytest.fixture
def sameas(sameas, tmp_path):
    (tmp_path / "people.csv").write_text(PEOPLE, encoding="utf-8")
    (tmp_path / "gens.csv").write_text(GENS, encoding="utf-8")
    return sameas


def table(text):
    return list(csv.reader(io.StringIO(text), delimiter="\t"))


def test_own_data_is_the_same_after_define_align_and_drop(sameas, sameas_driver):
    query(sameas_driver, OWN_GRAPHS)
    before = snapshot(sameas_driver)

    printed = sameas("define", "en", "--label", "Person", "--label", "Movie")
    assert "Key: none\nNames of Movie: title\nNames of Person: name\n" in printed
    sameas("define", "fr", "--label", "Personne", "--label", "Film", "--key", "uid")
    sameas("align", "en", "fr")
    pairs = "MATCH (a)-[:SAME_AS]->(b) RETURN coalesce(a.name, a.title), coalesce(b.nom, b.titre)"
    assert [a == b for a, b in query(sameas_driver, pairs).rows] == [True] * 6
    listed = table(sameas("graphs"))
    assert listed[1:3] == [["en", "defined", "6", "3"], ["fr", "defined", "6", "3"]]
    assert listed[-1][:2] == ["en", "fr"]

    sameas("drop", "en")
    sameas("drop", "fr")
    assert snapshot(sameas_driver, "NOT n:SameasStore|SameasLease") == before


def test_loaded_files_get_the_same_links_as_without_a_database(sameas, sameas_driver, tmp_path):
    assert "3 added" in sameas("load", "people.csv", "--graph", "en")
    sameas("load", "gens.csv", "--graph", "fr", "--key", "réf")
    sameas("align", "en", "fr", "--output", "stored.tsv")
    sameas("align", "--files", "people.csv", "gens.csv", "--output", "direct.tsv")
    stored, direct = (
        sorted(table((tmp_path / name).read_text(encoding="utf-8")))
        for name in ("stored.tsv", "direct.tsv")
    )
    assert stored == direct
    links = (
        "MATCH (a)-[:SAME_AS]->(b) WITH a.key + b.key AS pair ORDER BY pair RETURN collect(pair)"
    )
    assert value(sameas_driver, links) == ["1y", "2x"]

    (tmp_path / "people.csv").write_text(PEOPLE.replace("1,Ana", "4,Ana"), encoding="utf-8")
    assert "SameasRetired" in sameas("load", "people.csv", "--graph", "en")
    sameas("align", "en", "fr")
    assert value(sameas_driver, links) == ["2x", "4y"]
    assert value(sameas_driver, "MATCH (n:SameasRetired) RETURN count(n)") == 0

    sameas("drop", "en")
    sameas("drop", "fr")
    assert snapshot(sameas_driver, "NOT n:SameasStore|SameasLease") == {}


def test_another_file_replaces_a_graph_only_on_request(sameas):
    sameas("load", "people.csv", "--graph", "g")
    assert "--replace" in sameas("load", "gens.csv", "--graph", "g", status=1)
    assert "3 removed" in sameas("load", "gens.csv", "--graph", "g", "--replace")


def test_query_shows_every_kind_of_value(sameas):
    printed = sameas(
        "query",
        """CREATE p = (a:`A b` {name: 'Köln'})<-[r:R {w: 1.5}]-(:C)
           RETURN a, r, p, null AS nothing, 'a\\tb\\n"c"' AS text, [1, null, 'x', true] AS list,
                  {day: date('2024-02-01')} AS map, point({x: 1, y: 2}) AS point""",
    )
    assert dict(zip(*table(printed), strict=True)) == {
        "a": '(:`A b` {name: "Köln"})',
        "r": "[:R {w: 1.5}]",
        "p": '(:`A b` {name: "Köln"})<-[:R {w: 1.5}]-(:C)',
        "nothing": "",
        "text": 'a\tb\n"c"',
        "list": '[1, null, "x", true]',
        "map": "{day: 2024-02-01}",
        "point": "point({srid: 7203, x: 1.0, y: 2.0})",
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["query", "MATCH (n RETURN n"], "Invalid input 'RETURN'"),
        (["query", "UNWIND [1, 0] AS i CREATE (:A) RETURN 1 / i"], "by zero"),
        (["query", " "], "is empty"),
        (["query", "RETURN '\udcff'"], "not valid UTF-8"),
        (["load", "missing.nt", "--graph", "g"], "missing.nt"),
        (["load", "people.csv", "broken.nt", "--graph", "g"], "line 2"),
        (["load", "empty.nt", "--graph", "g"], "holds no entities"),
        (["align", "g", "h"], "no graph 'h'"),
        (["define", "h", "--label", "Person"], "no label 'Person'"),
        (["drop", "h"], "Did you mean 'g'"),
    ],
)
def test_bad_input_gets_one_message_and_changes_nothing(
    sameas, sameas_driver, tmp_path, arguments, message
):
    (tmp_path / "broken.nt").write_text("<urn:a> <urn:p> <urn:b> .\n<urn:a> oops .\n")
    (tmp_path / "empty.nt").touch()
    sameas("load", "people.csv", "--graph", "g")
    before = snapshot(sameas_driver)
    assert message in sameas(*arguments, status=1)
    assert snapshot(sameas_driver) == before


def test_query_and_graphs_import_no_torch(sameas_driver):
    script = (
        "import sys; from sameas.cli import app\n"
        "for arguments in ['query', 'RETURN 1'], ['graphs']:\n"
        "    app(arguments, standalone_mode=False)\n"
        "sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, capture_output=True)


def test_the_examples_in_the_docs(sameas_driver, tmp_path):
    printed = run_page("graphs.md", tmp_path)
    assert "Ana Ruiz\tAna Ruiz" in printed and "1084831\tDeutschland" in printed
