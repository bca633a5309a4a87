"""The align command, on files."""

import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from sameas.cli import app
from sameas_loaders.errors import SameasError

BOOKS = "id,title,isbn\nb1,The Trial,9780805209990\nb2,Emma,9780141439587\nb3,Ulysses,\n"
LIVRES = "id,titre,ean\nl1,Ballades,0-8052-0999-9\nl2,Emma,9782070364237\nl3,Ulysses,\n"


@pytest.fixture(autouse=True)
def tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("books.csv").write_text(BOOKS, encoding="utf-8")
    Path("livres.csv").write_text(LIVRES, encoding="utf-8")
    Path("links.tsv").write_text("earlier", encoding="utf-8")


def align(options):
    words = ["align", "--files", "books.csv", "livres.csv", *options.split()]
    return CliRunner().invoke(app, words, catch_exceptions=False)


def test_options_reach_the_engine():
    result = align("--output links.tsv --identifier isbn=ean --top-k 2")
    header, *rows = (line.split("\t") for line in Path("links.tsv").read_text().splitlines())
    assert header[:5] == ["source", "target", "rank", "confidence", "status"]
    assert {(row[0], row[1]) for row in rows if row[4] == "linked"} == {("b1", "l1"), ("b3", "l3")}
    assert rows[0][5:7] == ["The Trial", "Ballades"]
    assert len(rows) == 3 * 2
    assert "2 linked" in result.output


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "say where the links go"),
        ("--output absent/links.tsv", "a folder that exists"),
        ("--output links.xlsx --model absent", "links.xlsx"),
        ("--output books.csv", "is an input"),
        ("--output links.tsv --dry-run", "--dry-run"),
        ("--output links.tsv --top-k 0", "top-k must be"),
        ("--output links.tsv --seeds absent.tsv", "absent.tsv"),
        ("--output links.tsv --identifier isbm=ean", "Did you mean 'isbn'"),
    ],
)
def test_bad_input_gets_a_message_and_changes_no_file(options, message):
    with pytest.raises((SameasError, OSError), match=message):
        align(options)
    assert (Path("links.tsv").read_text(), Path("books.csv").read_text()) == ("earlier", BOOKS)


def test_a_missing_model_is_one_line_without_a_traceback():
    command = [Path(sys.executable).with_name("sameas"), "align", "--files", "books.csv"]
    command += ["livres.csv", "--output", "links.tsv", "--model", "./no/such/model"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 1
    assert result.stderr.splitlines()[-1].startswith("Error: The model './no/such/model' could not")
    assert "Traceback" not in result.stderr
