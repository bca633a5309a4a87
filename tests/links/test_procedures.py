import pytest

from benchmarks.sync.procedures import grow, profiles
from sameas.links import procedures


@pytest.fixture
def aligned(world):
    world.load("c", edges=[(2, 0)])
    world.align("bc", {"b0 c0": 0.98})
    world.align("ab", {"a0 b0": 0.99, "a0 b2": 0.01, "a1 b1": 0.95, "a2 b2": 0.5})
    return world


def call(world, name, *arguments):
    """Call through the jar, and check that Python gives the same rows."""
    nodes = {a: world.node(a) for a in arguments if isinstance(a, str) and a[-1].isdigit()}
    match = "".join(f"MATCH ({key} {{key: '{key}'}}) " for key in nodes)
    listed = ", ".join(a if a in nodes else repr(a) for a in arguments)
    plain = getattr(procedures, name.replace(".", "_"))(
        world.driver, *(nodes.get(a, a) for a in arguments)
    )
    columns = ", ".join(plain[0].keys())
    rows = world.query(f"{match}CALL sameas.{name}({listed}) YIELD {columns} RETURN {columns}")
    assert [row.data() for row in rows] == [row.data() for row in plain]
    return rows


def test_matches_cluster_and_neighbors(aligned):
    matches = [(row["node"]["key"], row["confidence"]) for row in call(aligned, "matches", "b0")]
    assert matches == [("a0", 0.99), ("c0", 0.98)]
    assert {row["node"]["key"] for row in call(aligned, "cluster", "a0")} == {"a0", "b0", "c0"}
    neighbors = call(aligned, "neighbors", "a0")
    assert {(row["via"]["key"], row["outgoing"], row["node"]["key"]) for row in neighbors} == {
        ("a0", True, "a1"),
        ("b0", True, "b1"),
        ("c0", False, "c2"),
    }


def test_explain(aligned):
    [row] = call(aligned, "explain", "a0")
    assert (row["status"], row["evidence"]["names"]) == ("linked", 2.5)
    assert row["runnersUp"] == [{"key": "b2", "confidence": 0.01}]
    [triple] = row["triples"]
    assert (triple["sourceNeighbor"]["key"], triple["targetNeighbor"]["key"]) == ("a1", "b1")
    [row] = call(aligned, "explain", "a0", "b3")
    assert (row["status"], row["confidence"], row["triples"]) == ("unlinked", None, [])


def test_explain_calls_a_displaced_link_unlinked(aligned):
    aligned.decide("accept", "a0 b3")
    statuses = {row["target"]["key"]: row["status"] for row in call(aligned, "explain", "a0")}
    assert statuses == {"b3": "linked", "b0": "unlinked"}


def test_relations_runs_and_review_list(aligned):
    assert [tuple(row) for row in call(aligned, "relations", "a")] == [
        ("a<->b", "knows", "knows", 0.75)
    ]
    assert [row["alignment"] for row in call(aligned, "runs")] == ["a<->b", "b<->c"]
    assert [row["linked"] for row in call(aligned, "runs", "c", "b")] == [1]
    assert [row["source"]["key"] for row in call(aligned, "review.list")] == ["a2"]


def test_decisions_in_cypher(aligned):
    [(outcome,)] = aligned.query(
        "CALL sameas.review.list() YIELD source, target "
        "CALL sameas.review.accept(source, target, 'qa') YIELD outcome RETURN outcome"
    )
    assert (outcome, "a2 b2" in aligned.pairs()) == ("accepted", True)
    aligned.query(
        "MATCH (a)-[:SAME_AS]->(b) CALL sameas.review.reject(a, b) YIELD outcome RETURN outcome"
    )
    assert (aligned.pairs(), len(aligned.pairs("NOT_SAME_AS"))) == ([], 4)


def test_no_procedure_scans_or_reads_more_of_a_larger_graph(sameas_driver):
    grow(sameas_driver, 0, 1000)
    small = profiles(sameas_driver)
    grow(sameas_driver, 1000, 3000)
    assert profiles(sameas_driver) == small
    assert {call: scans for call, (hits, scans) in small.items() if scans or not hits} == {}
