from pathlib import Path

from sameas.audit import draw_audit
from sameas.report import write_report
from sameas.settings import Settings
from tests.links.support import twins
from tests.review.support import BELIEFS, MARKUP


def test_one_file_that_loads_nothing_and_shows_names_as_text(world, sameas, tab):
    world.load("a", names={"a0": MARKUP})
    world.align("ab", BELIEFS)
    sameas("report", "a", "b", "--output", "out.html")
    tab.goto(url := Path("out.html").resolve().as_uri())

    assert tab.locator(".figures strong").all_inner_texts() == ["1", "3", "3", "unknown"]
    assert tab.get_by_role("cell", name=MARKUP).count() == 1
    assert tab.get_by_role("row", name="knows knows 0.75").count() == 1
    assert tab.get_by_text("This is the first run.").count() == 1
    assert [chart.evaluate("e => e.naturalWidth > 0") for chart in tab.locator("img").all()] == [
        True
    ]
    assert tab.asked == [url]


def test_changes_and_calibration_by_audit_and_by_gold(world, tmp_path):
    path = tmp_path / "report.html"
    world.align("ab", twins([0, 1, 2]))
    world.align("ba", twins([1, 2, 3]), Settings(precision=0.95))
    draw_audit(world.driver)
    world.decide("accept", "a1 b1")
    world.decide("reject", "a2 b2")

    report = write_report(world.driver, output=path)
    assert report.gained.select("source", "target_name").rows() == [("b3", "A3")]
    assert report.lost.select("source", "target_name").rows() == [("b0", "A0")]
    assert report.counts == {"linked": 2, "review": 0, "accepted": 1, "rejected": 1, "alone": 2}
    assert [item[:3] for item in report.calibration] == [(2, 0.99, 0.5)]
    text = path.read_text(encoding="utf-8")
    assert "Settings that changed: precision." in text and "Audit: Precision 50.0%" in text

    gold = [("a0", "b0"), ("a1", "b1"), ("a2", "b2"), ("a3", "b3")]
    report = write_report(world.driver, "a", "b", path, gold=gold)
    assert (report.scores.precision, report.scores.recall) == (1, 0.5)
    assert [item[::2] for item in report.calibration] == [(3, 1, 1)]
    assert "recall 50.0%" in path.read_text(encoding="utf-8")


def test_bad_input_costs_no_file(world, sameas):
    assert "There is no alignment" in sameas("report", "a", "b", status=1)
    world.align("ab", {})
    sameas("report")
    written = Path("report.html").read_bytes()
    Path("gold.tsv").write_text("x\ty\n")
    for arguments, message in [
        (["--gold", "gold.tsv"], "The gold names no node of 'a'"),
        (["--output", "gold.tsv"], "is not an HTML file"),
        (["--output", "nowhere/report.html"], "Cannot write"),
        (["--complete"], "Give it with --gold"),
    ]:
        assert message in sameas("report", *arguments, status=1)
    assert (Path("report.html").read_bytes(), Path("gold.tsv").read_text()) == (written, "x\ty\n")
