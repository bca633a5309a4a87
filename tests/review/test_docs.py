import re

from sameas.audit import precision_interval
from tests.pages import ROOT, run_page


def test_the_examples(sameas_driver, tmp_path):
    printed = run_page("review.md", tmp_path)
    assert "is linked to Musée d'histoire naturelle (F8) instead." in printed
    assert "linked Evidence(names=" in printed
    assert "Musée du Louvre" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_table_of_intervals():
    page = (ROOT / "docs" / "review.md").read_text(encoding="utf-8")
    rows = re.findall(r"\| (\d+) of (\d+) \| ([\d.]+)% to ([\d.]+)% \|", page)
    assert len(rows) == 4
    for right, answered, *shown in rows:
        interval = precision_interval(int(right), int(answered), 10**6)
        assert [round(100 * end, 1) for end in interval] == list(map(float, shown))
