"""The page about the papers."""

from benchmarks.papers.__main__ import TABLES
from tests.pages import ROOT, run_page


def test_the_examples_run(tmp_path):
    run_page("papers.md", tmp_path)
    assert "linked" in (tmp_path / "links.tsv").read_text(encoding="utf-8")


def test_each_table_of_the_benchmark_is_given_once():
    page = (ROOT / "docs" / "papers.md").read_text(encoding="utf-8")
    assert [name for name in TABLES if page.count(f"(`{name}`)") != 1] == []
