import pytest
from typer.testing import CliRunner

from sameas import links
from sameas.cli.links import app
from sameas.settings import Settings
from sameas_loaders.errors import SameasError
from sameas_loaders.progress import listening
from tests.links.support import twins

DOUBTS = {"a0 b0": 0.99, "a1 b1": 0.5, "a1 b2": 0.4, "a2 b1": 0.35}


def waiting(world):
    return [f"{d.source[1]} {d.target[1]}" for d in links.review.pending(world.driver)]


def test_accepting_records_who_and_settles_the_rivals(world):
    world.align("ab", DOUBTS)
    assert waiting(world) == ["a1 b1", "a1 b2", "a2 b1"]
    assert world.decide("accept", "b1 a1", by="qa") == "accepted"
    assert world.decide("accept", "a1 b1", by="someone else") == "unchanged"
    assert (world.pairs(), waiting(world)) == (["a0 b0", "a1 b1"], [])
    link = world.state()[1][3]
    assert (link["decidedBy"], link["confidence"], link["nameEvidence"]) == ("qa", 1, 2.5)
    assert link["decidedAt"].tzinfo


def test_many_to_one_leaves_the_other_sources_open(world):
    world.align("ab", DOUBTS, Settings(many_to_one=True))
    world.decide("accept", "a1 b1")
    assert waiting(world) == ["a2 b1"]


@pytest.mark.parametrize("verb", ["accept", "reject"])
@pytest.mark.parametrize("pair", ["a0 b0", "a1 b1", "a0 b3", "b0 a1"])
def test_undo_restores_what_a_decision_changed(world, verb, pair):
    world.align("ab", DOUBTS)
    before = world.state()
    world.decide(verb, pair)
    assert world.state() != before
    assert world.decide("undo", pair) == "undone"
    assert world.state() == before


def test_a_change_of_mind_reopens_the_rivals(world):
    world.align("ab", DOUBTS)
    before = world.state()
    world.decide("accept", "a1 b1")
    world.decide("reject", "a1 b1")
    assert (world.pairs("NOT_SAME_AS"), waiting(world)) == (["a1 b1"], ["a1 b2", "a2 b1"])
    world.decide("undo", "a1 b1")
    assert world.state() == before


def test_undo_never_contradicts_a_later_decision(world):
    world.align("ab", DOUBTS)
    world.decide("reject", "a0 b0")
    world.decide("accept", "a0 b3")
    world.decide("undo", "a0 b0")
    assert world.pairs() == ["a0 b3"]


def test_decisions_outlast_runs_reloads_and_rollbacks(world):
    world.align("ab", twins(range(4)))
    world.decide("reject", "a0 b0")
    world.decide("accept", "a1 b2")
    decided = [link for link in world.state() if "decision" in link[3]]
    steps = [
        lambda: world.align("ab"),
        lambda: links.rollback(world.driver, "a", "b"),
        lambda: world.load("a", [3]),
        lambda: world.align("ab"),
        lambda: world.load("a"),
        lambda: world.align("ab"),
    ]
    for step in steps:
        step()
        assert [link for link in world.state() if "decision" in link[3]] == decided
        assert world.pairs() == ["a1 b2", "a3 b3"]
    assert (world.asked[-1].seeds, world.asked[-1].rejected) == ({("a1", "b2")}, {("a0", "b0")})


@pytest.mark.parametrize(("graph", "rival"), [("a", "a2 b1"), ("b", "a1 b2")])
def test_the_partner_of_an_absent_entity_gets_no_second_link(world, graph, rival):
    world.decide("accept", "a1 b1")
    world.load(graph, [0, 2, 3])
    world.align("ab", {"a0 b0": 0.99, rival: 0.99})
    [doubt] = links.review.pending(world.driver)
    assert doubt.conflict == "rivals an absent accepted partner"
    world.load(graph)
    assert world.pairs() == ["a0 b0", "a1 b1"]
    world.align("ab")
    assert waiting(world) == []


def test_a_decision_made_while_a_run_computes_stands(world, monkeypatch):
    def engine(*arguments):
        world.decide("reject", "a0 b0")
        world.decide("accept", "a1 b3")
        return world.engine(*arguments)

    monkeypatch.setattr("sameas.alignment.align_graphs", engine)
    world.align("ab", twins(range(4)))
    assert world.pairs() == ["a1 b3", "a2 b2"]


def test_a_decision_made_while_a_run_publishes_stands(world):
    def listener(items, description):
        if description == "Publishing":
            world.decide("accept", "a1 b3")
        return items

    with listening(listener):
        world.align("ab", twins(range(4)))
    assert world.pairs() == ["a0 b0", "a1 b3", "a2 b2"]


def test_a_users_own_links_are_knowledge_and_never_change(world):
    world.query(
        "MATCH (a0 {key: 'a0'}), (a1 {key: 'a1'}), (b0 {key: 'b0'}), (b1 {key: 'b1'}) "
        "CREATE (b0)-[:SAME_AS {runId: 7, alignment: 'a<->b'}]->(a0), (a1)-[:NOT_SAME_AS]->(b1)"
    )
    own = world.state(ids=True)
    world.align("ab", twins([0, 1]))
    assert (world.asked[-1].seeds, world.asked[-1].rejected) == ({("a0", "b0")}, {("a1", "b1")})
    assert world.decide("accept", "a0 b0") == "unchanged"
    for verb, pair in [("reject", "a0 b0"), ("accept", "a1 b1"), ("undo", "a0 b0")]:
        with pytest.raises(SameasError, match="Nothing was changed"):
            world.decide(verb, pair)
    links.rollback(world.driver, "a", "b")
    assert world.state(ids=True) == own


def test_review_and_rollback_on_the_command_line(world):
    def sameas(command):
        return CliRunner().invoke(app, command.split(), catch_exceptions=False).stdout

    run = world.align("ab", DOUBTS)
    assert sameas("review list b --limit 1").splitlines()[1:] == ["b\tb1\tB1\ta\ta1\tA1\t0.5\t"]
    assert sameas("review reject a b a1 b1") == "rejected\n"
    assert sameas("review undo a b a1 b1") == "undone\n"
    assert sameas("review accept a b a1 b2 --by qa") == "accepted\n"
    assert run.id in sameas("runs")
    assert "Rolled back" in sameas("rollback a b")
    assert [link[:3] for link in world.state()] == [("a1", "b2", "SAME_AS")]
    with pytest.raises(SameasError, match="'b' has no node with the key 'b9'"):
        sameas("review accept a b a1 b9")
