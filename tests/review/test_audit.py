from math import comb

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.audit import Audit, draw_audit, precision_interval, read_audit
from sameas_loaders.errors import SameasError
from tests.links.support import twins


@given(st.data())
def test_the_interval_holds_the_truth_at_least_95_times_in_100(data):
    population = data.draw(st.integers(1, 40))
    good, asked = (data.draw(st.integers(0, population)) for _ in range(2))
    covered = 0
    for right in range(max(0, asked - population + good), min(asked, good) + 1):
        low, high = precision_interval(right, asked, population)
        if low <= good / population <= high:
            covered += comb(good, right) * comb(population - good, asked - right)
    assert covered / comb(population, asked) >= 0.95


def test_the_interval_is_no_wider_than_it_must_be():
    assert precision_interval(9, 10, 10) == (0.9, 0.9)
    # Among very many links it is Clopper and Pearson's.
    assert precision_interval(100, 100, 10**7) == pytest.approx((0.025**0.01, 1), abs=1e-4)
    assert precision_interval(95, 100, 10**7) == pytest.approx((0.8872, 0.9836), abs=1e-4)


def test_skipped_pairs_widen_the_interval_and_stray_answers_do_not_count():
    def audit(*answers):
        sample = pl.DataFrame({"right": answers}, {"right": pl.Boolean})
        return Audit("a", "b", "run", len(answers), sample)

    skipping = audit(True, None, True, True)
    assert (skipping.precision, skipping.interval) == (1, (0.75, 1))
    assert "3 of 3 answers and 1 skipped" in str(skipping)
    assert audit(True, True, None, None, None, False).precision == 1
    assert audit(None, None, False, None).precision is None


def test_decisions_on_the_sample_are_its_answers(world):
    for graph in "ab":
        world.load(graph, range(12))
    world.align("ab", twins(range(10)) | {"a10 b10": 0.5}, seeds=[("a0", "b0")])
    world.decide("accept", "a1 b1")
    assert read_audit(world.driver) is None
    everything = draw_audit(world.driver, size=100)
    assert sorted(everything.unanswered) == [(f"a{i}", f"b{i}") for i in range(2, 10)]
    assert draw_audit(world.driver, size=4, seed=1).unanswered != everything.unanswered[:4]

    drawn = draw_audit(world.driver, "b", "a", 5, seed=2).unanswered
    right, wrong, displaced, undone, _ = drawn
    world.decide("accept", " ".join(right))
    world.decide("reject", " ".join(wrong))
    world.decide("accept", f"a11 {displaced[1]}")
    world.decide("accept", " ".join(undone))
    world.decide("undo", " ".join(undone))
    outside = min(set(everything.unanswered) - set(drawn))
    world.decide("reject", " ".join(outside))
    audit = read_audit(world.driver)
    assert audit.sample["right"].to_list() == [True, False, False, None, None]
    assert (audit.precision, audit.population) == (1 / 3, 8)

    world.align("ba")
    later = read_audit(world.driver)
    assert (later.precision, later.run_id) == (1 / 3, audit.run_id)
    assert later.unanswered == [pair[::-1] for pair in drawn[3:]]


def test_the_command(world, sameas):
    world.align("ab", {"a0 b0": 0.5})
    assert "No audit yet" in sameas("review", "audit")
    assert "nothing to audit" in sameas("review", "audit", "--draw", "5", status=1)
    world.align("ab", twins([0]))
    assert sameas("review", "audit", "a", "b", "--draw", "5") == "source\ttarget\na0\tb0\n"
    sameas("review", "accept", "a", "b", "a0", "b0")
    assert "Precision 100.0% (95% interval: 100.0% to 100.0%)" in sameas("review", "audit")
    with pytest.raises(SameasError, match="from 1 to 10,000 links"):
        draw_audit(world.driver, size=0)
    sameas("drop", "a")
    assert not world.query("MATCH (audit:SameasAudit) RETURN audit")
