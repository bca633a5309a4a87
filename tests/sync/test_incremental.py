import numpy as np
import pytest

from sameas import links
from sameas.demo import file_of
from sameas.links import Changes, MassRemovalError, Policy
from sameas.settings import Settings
from sameas_loaders.readers import read_files
from sameas_loaders.store.loading import write_graph
from tests.links.support import twins

EVERYONE = range(12)


@pytest.fixture
def synced(world):
    for graph in "ab":
        world.load(graph, EVERYONE, edges=[(0, 1), (0, 11)])
    world.beliefs = twins(range(10))
    update(world)
    return world


def update(world, settings=Settings(), **policy):
    return links.update(world.driver, "a", "b", settings, policy=Policy(**policy))


def focus(world):
    return " ".join(sorted(set().union(*world.asked[-1].focus)))


def test_without_a_change_there_is_no_run(synced):
    before = synced.state(ids=True)
    synced.load("a", EVERYONE[::-1], edges=[(0, 11), (0, 1)])
    assert update(synced, Settings(top_k=3)) == Changes(unchanged=10)
    assert (len(synced.asked), len(links.list_runs(synced.driver))) == (1, 1)
    assert synced.state(ids=True) == before


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"numbers": range(13)}, "a12"),
        ({"numbers": range(13), "names": {"a12": "b5"}}, "a12 a5 b5"),
        ({"names": {"a0": "Renamed"}}, "a0 a11 b0"),
        ({"numbers": [n for n in EVERYONE if n != 4]}, "b4"),
        ({"edges": [(0, 1), (0, 11), (2, 3)]}, "a2 a3 b2 b3"),
        ({"edges": [(1, 0), (0, 11)]}, "a0 a1 b0 b1"),
    ],
)
def test_only_the_changed_and_affected_are_worked_on(synced, change, expected):
    synced.load("a", **{"numbers": EVERYONE, "edges": [(0, 1), (0, 11)]} | change)
    run = update(synced)
    assert (focus(synced), run.reconsidered) == (expected, len(expected.split()))
    untouched = {f"{s} {t}" for s, t in synced.asked[-1].seeds}
    assert untouched == {p for p in twins(range(10)) if p.split()[1] not in expected.split()}
    assert not synced.align("ab").changes.any


def test_additions_edits_and_deletions_leave_other_links_alone(synced):
    before = synced.state(ids=True)
    synced.beliefs |= {"a10 b12": 0.99, "a9 b9": 0.5}
    synced.load("b", [*range(8), 9, 10, 11, 12], [(0, 1), (0, 11)], names={"b9": "Edited"})
    assert update(synced).changes == Changes(added=1, updated=1, removed=1, unchanged=8)
    assert synced.pairs() == sorted([*twins(range(8)), "a10 b12"])
    assert [link for link in synced.state(ids=True) if link in before] == before[:8]


def test_a_decision_and_its_undoing_are_changes(synced):
    synced.beliefs["a3 b10"] = 0.95
    synced.decide("reject", "a3 b3")
    update(synced)
    assert (focus(synced), "a3 b10" in synced.pairs()) == ("a3 b3", True)
    synced.decide("undo", "a3 b3")
    update(synced)
    assert (synced.pairs(), synced.pairs("MAYBE_SAME_AS")) == (sorted(twins(range(10))), [])


def test_new_settings_make_a_full_run(synced):
    assert update(synced, Settings(precision=0.75)).reconsidered == 24


def test_links_that_went_with_their_nodes_are_put_back(synced):
    before = synced.state()
    synced.query("MATCH (n {key: 'a5'}) DETACH DELETE n")
    synced.load("a", EVERYONE, edges=[(0, 1), (0, 11)])
    assert update(synced) == Changes(added=1, unchanged=9)
    assert synced.state() == before


def test_a_rollback_lasts_until_the_input_changes(synced):
    synced.load("a", EVERYONE, [(0, 1), (0, 11)], names={"a5": "Mistake"})
    synced.beliefs["a5 b5"] = 0.1
    update(synced)
    links.rollback(synced.driver, "a", "b")
    assert update(synced) == Changes(unchanged=10)
    synced.load("b", range(13), [(0, 1), (0, 11)])
    assert update(synced).changes == Changes(removed=1, unchanged=9)


def test_a_sync_that_would_remove_many_links_stops(synced):
    before = synced.state()
    synced.load("b", range(5))
    with pytest.raises(MassRemovalError, match=r"5 of the 10 links of a<->b.*5 of them have lost"):
        update(synced)
    assert synced.state() == before
    assert update(synced, max_removal=0.5).changes.removed == 5
    assert synced.query("MATCH (n:SameasRetired) RETURN n") == []


def test_the_real_engine_links_a_newcomer_and_agrees_with_a_full_run(sameas_driver):
    english, german = (read_files([file_of(language)]) for language in ("en", "de"))
    others = [i for i, item in enumerate(german.entities) if item.name != "Bonn"]
    write_graph(sameas_driver, "en", english)
    write_graph(sameas_driver, "de", german.take(np.array(others)))
    first = links.update(sameas_driver, "en", "de")
    write_graph(sameas_driver, "de", german)
    run = links.update(sameas_driver, "en", "de")
    assert run.reconsidered < sum(run.entities) / 4
    linked = links.stored_links(sameas_driver, "en", "de").filter(status="linked")
    assert linked.filter(source_name="Bonn")["target_name"].to_list() == ["Bonn"]
    assert (linked["run_id"] == first.id).sum() >= first.linked - run.reconsidered
    full = links.align(sameas_driver, "en", "de", dry_run=True).alignment.linked
    assert set(full["source", "target"].rows()) == set(linked["source", "target"].rows())
