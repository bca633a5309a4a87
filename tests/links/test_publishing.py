from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from sameas import graphs, links
from sameas.links import Changes, Policy
from sameas.settings import Settings
from sameas_loaders.errors import SameasError
from sameas_loaders.progress import listening
from tests.graphs.support import snapshot
from tests.links.support import twins


class CutOffError(Exception):
    pass


def cut_off_after(transactions):
    def listener(items, description):
        yield from items[:transactions] if description == "Publishing" else items
        if description == "Publishing":
            raise CutOffError

    return listening(listener)


def test_a_run_writes_links_with_their_evidence(world):
    run = world.align("ab", {"a0 b0": 0.99, "a0 b1": 0.01, "a1 b1": 0.5, "a2 b2": 0.1})
    assert (world.pairs(), world.pairs("MAYBE_SAME_AS")) == (["a0 b0"], ["a1 b1"])
    assert world.state()[0][3] == {
        "alignment": "a<->b",
        "runId": run.id,
        "method": "default",
        "confidence": 0.99,
        "sourceGraph": "a",
        "sourceKey": "a0",
        "targetGraph": "b",
        "targetKey": "b0",
        "consistency": 0.5,
        "verification": "not needed",
        "nameEvidence": 2.5,
        "runnersUp": ["b1"],
        "runnersUpConfidence": [0.01],
    }
    [record] = links.list_runs(world.driver)
    assert (record.id, record.started_at) == (run.id, run.started_at)
    assert (record.linked, record.review, record.changes) == (1, 1, Changes(added=2))
    assert (record.state, record.entities, sum(record.histogram)) == ("current", (4, 4), 3)
    assert record.timings.keys() == {"export", "score", "publish"}
    assert links.read_alignment(world.driver, record).links.equals(run.alignment.links)


def test_a_second_run_writes_only_the_difference(world):
    world.align("ab", twins(range(3)))
    before = world.state(ids=True)
    assert world.align("ab").changes == Changes(unchanged=3)
    assert world.state(ids=True) == before
    run = world.align("ab", {"a0 b0": 0.992, "a1 b1": 0.5, "a3 b2": 0.99})
    assert run.changes == Changes(added=1, updated=1, removed=1, unchanged=1)
    assert world.state(ids=True)[0] == before[0]
    assert (world.pairs(), world.pairs("MAYBE_SAME_AS")) == (["a0 b0", "a3 b2"], ["a1 b1"])


def test_the_other_direction_is_the_same_alignment(world):
    world.align("ab", twins([0, 1]))
    assert world.align("ba").changes == Changes(updated=2)
    assert world.pairs() == ["b0 a0", "b1 a1"]
    assert [a.source for a in links.list_alignments(world.driver)] == ["b"]
    links.rollback(world.driver, "a", "b")
    assert world.pairs() == ["a0 b0", "a1 b1"]


def test_duplicates_and_many_to_one_give_a_node_several_links(world):
    world.align("aa", {"a0 a1": 0.99, "a0 a2": 0.99})
    world.align("ab", {"a0 b0": 0.95, "a3 b0": 0.95}, Settings(many_to_one=True))
    assert world.pairs() == ["a0 a1", "a0 a2", "a0 b0", "a3 b0"]


def test_a_dry_run_writes_nothing(world):
    world.align("ab", twins([0, 1]))
    before = snapshot(world.driver)
    run = world.align("ab", twins([1, 2]), dry_run=True)
    assert run.difference.select("change", "source").rows() == [("remove", "a0"), ("create", "a2")]
    assert links.rollback(world.driver, "a", "b", dry_run=True) == Changes(removed=2)
    assert snapshot(world.driver) == before


def test_seeds_are_linked_unless_a_decision_says_otherwise(world):
    world.decide("reject", "a1 b1")
    world.align("ab", {}, seeds=[("a0", "b3"), ("a1", "b1"), ("a2", "gone")])
    assert world.pairs() == ["a0 b3"]
    assert world.state()[0][3]["method"] == "seed"
    with pytest.raises(SameasError, match="No seed joins a key of 'a' to a key of 'b'"):
        world.align("ab", seeds=[("b3", "a0")])


def test_rollback_restores_links_exactly(world):
    first = world.align("ab", {**twins([0, 1]), "a2 b2": 0.5})
    before = world.state()
    second = world.align("ab", {"a0 b1": 0.99, "a2 b2": 0.99})
    after = world.state()
    links.rollback(world.driver, "a", "b")
    assert world.state() == before
    states = {run.id: run.state for run in links.list_runs(world.driver)}
    assert states == {first.id: "current", second.id: "rolled back"}
    links.rollback(world.driver, "a", "b")
    assert world.state() == links.procedures.relations(world.driver) == []
    with pytest.raises(SameasError, match="rolled back already"):
        links.rollback(world.driver, "a", "b")
    links.rollback(world.driver, "b", "a", to=second.id)
    assert world.state() == after


def test_only_the_stated_number_of_runs_is_kept(world):
    policy = Policy(incremental=False, keep_runs=2)
    ids = [links.update(world.driver, "a", "b", policy=policy).id]
    ids += [world.align("ab").id for _ in range(2)]
    assert [run.id for run in links.list_runs(world.driver)] == [ids[2], ids[1]]
    assert {id_ for (id_,) in world.query("MATCH (t:SameasTable) RETURN t.runId")} == {*ids[1:]}
    links.rollback(world.driver, "a", "b")
    with pytest.raises(SameasError, match="oldest that is kept"):
        links.rollback(world.driver, "a", "b")
    with pytest.raises(SameasError, match="no kept run"):
        links.rollback(world.driver, "a", "b", to=ids[0])


@settings(max_examples=8, suppress_health_check=list(HealthCheck))
@given(partners=st.permutations(range(6)), size=st.integers(3, 6), done=st.integers(0, 3))
def test_a_publish_that_is_cut_off_leaves_old_or_new_links(
    world, monkeypatch, partners, size, done
):
    monkeypatch.setattr("sameas.links.publishing.LINKS_PER_TRANSACTION", 2)
    for graph in "ab":
        world.load(graph, range(6))
    old, new = twins(range(5)), {f"a{i} b{j}": 0.95 for i, j in enumerate(partners[:size])}
    world.align("ab", old)
    with suppress(CutOffError), cut_off_after(done):
        world.align("ab", new)
    found = world.pairs()
    for key in [f"{graph}{i}" for graph in "ab" for i in range(6)]:
        now, *allowed = ([pair for pair in pairs if key in pair] for pairs in (found, old, new))
        assert now in allowed
    assert links.list_runs(world.driver)[0].state == "publishing"
    links.list_alignments(world.driver)
    assert world.pairs() == sorted(new)
    assert links.list_runs(world.driver)[0].state == "current"


def test_stored_links_hold_decisions_and_candidates(world):
    world.align("ab", {"a0 b0": 0.99, "a0 b1": 0.01, "a1 b1": 0.5, "a2 b2": 0.6})
    world.decide("accept", "a1 b1", by="qa")
    world.decide("reject", "a2 b2")
    world.query(
        "MATCH (a {key: 'a3'}), (b {key: 'b3'}) CREATE (b)-[:SAME_AS {confidence: 'hi'}]->(a)"
    )
    columns = "source", "target", "rank", "status", "method", "decided_by", "target_name"
    assert links.stored_links(world.driver, "a", "b").select(columns).rows() == [
        ("a0", "b0", 1, "linked", "default", None, "B0"),
        ("a0", "b1", 2, "unlinked", None, None, "B1"),
        ("a1", "b1", 1, "linked", "default", "qa", "B1"),
        ("a3", "b3", 1, "linked", "user", None, "B3"),
    ]
    turned = links.stored_links(world.driver, "b", "a", rejected=True).filter(rank=1)
    assert turned["status"].to_list() == ["linked", "linked", "rejected", "linked"]


def test_users_nodes_are_as_before_after_align_review_and_drop(world):
    world.query(
        "UNWIND ['x0', 'x1', 'x2'] AS key CREATE (x:X {key: key, name: key}) "
        "WITH x WHERE x.key = 'x2' MATCH (b {key: 'b2'}) CREATE (x)-[:SAME_AS {mine: true}]->(b)"
    )
    before = snapshot(world.driver, "n:X")
    graphs.define(world.driver, "x", "X", key="key")
    world.align("xb", {"x0 b0": 0.99, "x1 b0": 0.2})
    world.decide("accept", "x1 b0")
    assert (world.pairs(), world.pairs("MAYBE_SAME_AS")) == (["x1 b0", "x2 b2"], ["x0 b0"])
    graphs.drop(world.driver, "x")
    assert snapshot(world.driver, "n:X") == before
    assert snapshot(world.driver, "n:SameasAlignment|SameasRun|SameasTable") == {}


def test_a_keyless_node_that_changes_during_a_run_waits(world, monkeypatch):
    world.query("CREATE (:X {name: 'one'}), (:X {name: 'one', n: 1}), (:X {name: 'two', n: 1})")
    graphs.define(world.driver, "x", "X", names="name")

    def engine(source, *rest):
        world.beliefs = {f"{key} b{i}": 0.99 for i, key in enumerate(source.keys)}
        world.query("MATCH (x:X {name: 'two'}) SET x.name = 'three'")
        return world.engine(source, *rest)

    monkeypatch.setattr("sameas.alignment.align_graphs", engine)
    world.align("xb")
    assert [name for (name,) in world.query("MATCH (x:X)-[:SAME_AS]->() RETURN x.name")] == [
        "one"
    ] * 2


def test_an_element_id_that_goes_to_another_node_during_a_run_gets_no_link(world, monkeypatch):
    def engine(*arguments):
        world.query("MATCH (n {key: 'a2'}) SET n.key = 'a9'")
        world.load("b", range(3))
        return world.engine(*arguments)

    monkeypatch.setattr("sameas.alignment.align_graphs", engine)
    world.align("ab", twins(range(4)))
    assert world.pairs() == ["a0 b0", "a1 b1"]


def test_mistakes_get_a_message_and_change_nothing(world):
    before = snapshot(world.driver)
    with pytest.raises(SameasError, match="Did you mean 'b'"):
        world.align(["a", "bb"])
    with pytest.raises(SameasError, match="no alignment 'a<->b'"):
        links.rollback(world.driver, "a", "b")
    assert snapshot(world.driver) == before
    world.query("MATCH (s:SameasStore) SET s.format = 99")
    for verb in (links.align, links.rollback, links.stored_links, links.review.pending):
        with pytest.raises(SameasError, match="format 99"):
            verb(world.driver, "a", "b")
