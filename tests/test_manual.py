"""The manual's examples run, its links lead somewhere, and its reference is complete."""

import re

import pytest
from typer.main import get_command

import sameas
from sameas.cli import app
from sameas.results import LINK_SCHEMA
from tests.pages import ROOT, run_page

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_readme_takes_two_tables_to_an_export(sameas_driver, tmp_path):
    run_page("../README.md", tmp_path)
    assert "Musée du Louvre" in (tmp_path / "links.csv").read_text(encoding="utf-8")


def test_the_examples_of_aligning(sameas_driver, tmp_path):
    assert "Estimated overlap" in run_page("aligning.md", tmp_path)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    targets = [(page.parent / file if file else page, anchor) for file, anchor in links]
    broken = [
        (file.name, anchor)
        for file, anchor in targets
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_reference_names_every_command_column_and_public_name():
    reference = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
    names = [*get_command(app).commands, *LINK_SCHEMA, *sameas.__all__]
    assert [name for name in names if not re.search(rf"`{name}[`(]", reference)] == []
