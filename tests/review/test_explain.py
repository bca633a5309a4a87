import pytest

from sameas.explanation import explain, percent
from sameas.links import procedures
from sameas.settings import Settings
from sameas_loaders.errors import SameasError
from tests.review.support import BELIEFS


def one(world, *nodes, **options):
    [explanation] = explain(world.driver, *nodes, **options)
    return explanation


def keys(explanation):
    return " ".join(side.entity.key for side in explanation.sides)


def test_it_gives_the_evidence_that_the_procedure_gives(world):
    world.load("a", edges=[(0, 1), (1, 3)])
    world.align("ab", BELIEFS)
    pair = one(world, "a1")
    [row] = procedures.explain(world.driver, world.node("a1"), world.node("b1"))

    assert (keys(pair), pair.status, pair.confidence) == ("a1 b1", row["status"], 0.8)
    assert list(pair.evidence) == [2.5, None, None]
    assert row["evidence"] == {"names": 2.5, "neighbors": None, "attributes": None}
    runners_up = [{"key": c.entity.key, "confidence": c.confidence} for c in pair.runners_up]
    assert runners_up == row["runnersUp"] == [{"key": "b2", "confidence": 0.1}]
    [(ours, theirs)] = pair.triples
    assert (ours.entity.key, ours.edges, theirs.entity.key) == ("a0", [("knows", False)], "b0")
    assert (pair.source.neighbours, pair.target.neighbours, pair.shared) == (2, 1, 1)
    assert [(n.entity.key, n.linked) for n in pair.source.unshared] == [("a3", False)]


def test_it_says_why_not(world):
    world.align("ab", BELIEFS, Settings(precision=0.9))
    world.decide("accept", "a2 b3", by="curator")
    world.decide("reject", "a1 b1", by="curator")
    world.load("a", range(5), edges=[(0, 1)])
    world.query(
        "MATCH (a {key: 'a3'}), (b {key: 'b2'}) CREATE (b)-[:NOT_SAME_AS {replaced: 1}]->(a)"
    )
    expected = {
        "a0 b0": ("linked", "It reaches the 90%"),
        "a2 b3": ("linked", "Accepted by curator on 20"),
        "a1 b1": ("rejected", "Rejected by curator"),
        "a3 b2": ("rejected", "A user made this link"),
        "a2 b2": ("unlinked", "The a node is linked to B3 (b3) instead"),
        "a3 b3": ("unlinked", "The b node is linked to A2 (a2) instead"),
        "a1 b2": ("unlinked", "It is under the 90%"),
        "a3 b1": ("unlinked", "the run kept no score"),
        "a4 b1": ("unlinked", "The a node is newer than the run"),
        "a4": ("unlinked", "The a node is newer than the run"),
    }
    for nodes, (status, reason) in expected.items():
        pair = one(world, *nodes.split())
        assert (keys(pair), pair.status) == (nodes, status)
        assert reason in pair.reason


def test_nodes_are_found_by_key_or_name_from_either_side(world):
    world.load("b", names={"b2": "Twin", "b3": "Twin"})
    world.load("c")
    world.align("ab", BELIEFS)
    world.align("ca", {"c0 a0": 0.95}, Settings(precision=0.95))

    assert sorted(map(keys, explain(world.driver, "a0"))) == ["a0 b0", "c0 a0"]
    assert keys(one(world, "b1")) == keys(one(world, "B1", "A1")) == "a1 b1"
    assert list(map(keys, explain(world.driver, "a2", "twin"))) == ["a2 b2", "a2 b3"]
    for nodes, options, message in [
        (["win"], {}, "No aligned node has the key or name 'win'. Names that hold it: 'Twin'."),
        (["a0", "a1"], {}, "not on the two sides of any alignment"),
        (["a0"], {"graph": "b"}, "No aligned node"),
        (["a0"], {"graph": "aa"}, "There is no graph 'aa'. Did you mean 'a'?"),
    ]:
        with pytest.raises(SameasError, match=message):
            explain(world.driver, *nodes, **options)


def test_the_command_on_a_users_own_nodes(world, sameas):
    assert "There is no alignment" in sameas("explain", "p", status=1)
    world.query(
        "CREATE (:Film {id: 'p', name: $name, year: 1998})<-[:MADE]-(:Film {id: 'q', name: 'Ana'}),"
        "(f:Kino {id: 'x', name: 'Kai', jahr: 1998})-[:VON]->(:Kino {id: 'y', name: 'Anna'}),"
        "(f)-[:IN]->(:Elsewhere {name: 'Outside'})",
        name="Quay\x1b[2J",
    )
    sameas("define", "films", "--label", "Film", "--key", "id")
    sameas("define", "kino", "--label", "Kino", "--key", "id")
    world.align(["films", "kino"], {"p x": 0.7, "q y": 0.99, "p y": 0.05}, Settings(precision=0.9))
    assert sameas("explain", "kai") == (
        "films: Quay\\x1b[2J (p)\n"
        "kino: Kai (x)\n"
        "In review, confidence 70%. It is under the 90% that a link needs, but worth a look.\n\n"
        "Evidence, in log-odds\n  names       +2.50\n\n"
        "Equal values\n  year = jahr: 1998\n\n"
        "Linked neighbours: 1, of 1 and 1\n  <-MADE- Ana  =  -VON-> Anna\n\n"
        "Runners-up for Quay\\x1b[2J\n    5%  Anna (y), linked to Ana\n\n"
        "Verification: not needed. Consistency 0.50.\n"
    )


def test_a_confidence_under_a_bar_never_reads_as_reaching_it():
    shown = [percent(share) for share in (0.8999, 0.9, 0.29, 0.9999, 1, 0.004)]
    assert shown == ["89%", "90%", "29%", "99%", "100%", "<1%"]
