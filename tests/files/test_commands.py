"""The commands from end to end, with the real model and the real database."""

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
