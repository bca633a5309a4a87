"""The commands from end to end, with the real model and the real database."""

import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sameas import graphs
from sameas.cli import app
from sameas.cli.files import Reading
from sameas.demo import run_demo
from sameas.exchange import read_pairs
from sameas_loaders.errors import SameasError
from sameas_loaders.readers import ReadOptions
from sameas_loaders.store import read_graph
from tests.pages import run_page

EXAMPLES = Path(__file__).parents[2] / "examples"
MUSEUMS = {
    "m01": "G3",
    "m03": "K2",
    "m04": "D4",
    "m05": "F8",
    "m06": "E1",
    "m07": "B2",
    "m08": "L9",
    "m09": "A7",
    "m10": "C9",
    "m11": "H6",
}


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def figures(result):
    return {name: float(value) for name, value in map(str.split, result.stdout.splitlines()[1:])}


def test_two_csv_files_and_one_command_give_links(tmp_path, write):
    links = tmp_path / "links.tsv"
    result = run(
        "align", "--files", EXAMPLES / "museums.csv", EXAMPLES / "musees.csv", "--output", links
    )
    assert "keys from 'code', names from 'nom'" in result.stderr
    assert dict(read_pairs(links)) == MUSEUMS

    run("export", links, "--output", tmp_path / "links.sssom.tsv")
    assert dict(read_pairs(tmp_path / "links.sssom.tsv")) == MUSEUMS
    gold = write("gold.csv", "m01,G3\nm03,K2\n")
    assert figures(run("evaluate", links, "--gold", gold))["precision"] == 1
    assert figures(run("evaluate", links, "--gold", gold, "--complete"))["precision"] == 0.2


def test_an_option_can_be_for_one_side():
    reading = Reading({"key": ["id", "target=code"], "name": ["source=a", "source=b=c"]})
    assert reading.options("source") == ReadOptions(key="id", names=("a", "b=c"))
    assert reading.options("target") == ReadOptions(key="code")


def test_the_demo_and_its_links(sameas_driver, write, tmp_path):
    graphs.load(sameas_driver, write("mine.csv", "id,name\n1,Mine\n"), "demo_de")
    with pytest.raises(SameasError, match="no alignment"):
        run("export", "demo_en", "demo_de", "--output", tmp_path / "early.nt")

    printed = run("demo").stdout
    assert "CALL sameas.matches" in printed
    assert "Wien\tdemo_de_2" in printed and "Вена\tdemo_ru" in printed
    assert read_graph(sameas_driver, "demo_de").graph.keys == ["1"]

    again = run_demo(sameas_driver)
    assert list(again.graphs.values()) == ["demo_en", "demo_de_2", "demo_ru"]
    partners = {name: others for name, *others in again.rows()}
    assert partners["Lyon"] == partners["Claude Monet"] == ["", ""]

    base = "http://demo.sameas.example"
    run("export", "demo_en", "demo_ru", "--output", tmp_path / "links.nt")
    exported = dict(read_pairs(tmp_path / "links.nt"))
    frankfurts = [exported[f"{base}/en/{key}"] for key in ("e9", "e10")]
    assert frankfurts == [f"{base}/ru/r22", f"{base}/ru/r23"]

    gold = write("gold.tsv", f"{base}/en/river\t{base}/ru/река\n")
    assert (
        figures(run("evaluate", "demo_en", "demo_ru", "--gold", gold, "--relations"))["hits1"] == 1
    )


@pytest.fixture
def linked(write, tmp_path):
    """The pairs that `align --files` links between two tables."""

    def linked(source, target, *options):
        files = write("a.csv", source), write("b.csv", target)
        run("align", "--files", *files, "--output", tmp_path / "links.tsv", *options)
        return set(read_pairs(tmp_path / "links.tsv"))

    return linked


def test_results_carry_the_users_keys_whatever_the_columns_are_called(linked):
    source = "id,title,released\n007,The Long Quay,1998-03-25\n1e3,Winter Orchard,2004-11-02\n"
    target = "\ufeffFilms\r\n\r\nRÉF;Nom;Sortie\r\n"
    target += "1;Winter Orchard;2.11.2004\r\n01;Le Long Quai;25.3.1998"
    assert linked(source, target) == {("007", "01"), ("1e3", "1")}
    with pytest.raises(SameasError, match="Did you mean 'title'"):
        linked(source, target, "--name", "source=titel")


def test_every_tagged_name_can_match(linked):
    source = "id,names\na,\"['Bozen@de', 'Bolzano@it']\"\nb,\"['Pressburg@de', 'Pozsony@hu']\"\n"
    assert linked(source, "id,name\nx,Pozsony\ny,Bozen\n") == {("a", "y"), ("b", "x")}


def test_duplicates_link_to_one_record_only_on_request(linked):
    source = "id,name\na,Hafen Logistik\nb,Hafen Logistik\nc,Hafen Logistik\nd,Nordwind Energie\n"
    target = "id,name\nx,Hafen Logistik\ny,Nordwind Energie\n"
    assert linked(source, target) == {("d", "y")}
    assert linked(source, target, "--many-to-one") == {("d", "y"), *((key, "x") for key in "abc")}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("load missing.nt --graph g", "There is no file missing.nt."),
        ("load broken.ttl --graph g", "broken.ttl, line 2: "),
        ("align --files twice.csv twice.csv --output o.tsv", "twice.csv, line 3: duplicate key"),
        ("evaluate twice.csv --gold twice.csv", "twice.csv is not a links file"),
    ],
)
def test_the_installed_command_gives_one_line_for_a_bad_file(write, tmp_path, arguments, message):
    write("broken.ttl", "<a> <b> <c> .\n<a> oops .\n")
    write("twice.csv", "id,name\n1,Ana\n1,Bo\n")
    command = [Path(sys.executable).with_name("sameas"), *arguments.split()]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (1, "")
    *choices, error = result.stderr.splitlines()
    assert error.startswith(f"Error: {message}")
    assert all("keys from" in line for line in choices)


def test_the_examples_in_the_docs(tmp_path):
    assert "Musée de l'Acropole" in run_page("files.md", tmp_path)
