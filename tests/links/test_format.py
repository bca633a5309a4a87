"""Later releases must open what format 1 stored. Add a file for a new format; never edit this one.

format_1.jsonl is a whole database: two graphs, a run, an acceptance that displaced a rival,
a rejection, a second run whose publish was cut off, and a queued job.
"""

import json
from base64 import b64decode
from datetime import datetime
from pathlib import Path

import pytest

from sameas import links
from sameas.sync import Config, sync
from sameas.testing import empty_database
from tests.links.support import twins

RESTORE = """
UNWIND $nodes AS node CREATE (n:$(node.labels)) SET n = node.properties
WITH collect(n) AS nodes
UNWIND $edges AS edge WITH edge, nodes[edge.start] AS a, nodes[edge.end] AS b
CREATE (a)-[r:$(edge.type)]->(b) SET r = edge.properties
"""


def decoded(item):
    if "base64" in item:
        return b64decode(item["base64"])
    return datetime.fromisoformat(item["datetime"]) if "datetime" in item else item


@pytest.fixture
def stored(world):
    lines = Path(__file__).with_name("format_1.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line, object_hook=decoded) for line in lines]
    empty_database(world.driver)
    nodes, edges = ([row for row in rows if part in row] for part in ("labels", "type"))
    world.query(RESTORE, nodes=nodes, edges=edges)
    return world


def test_its_links_and_runs_can_be_read_finished_and_undone(stored):
    stored.decide("undo", "a1 b1")
    assert stored.pairs("MAYBE_SAME_AS") == ["a1 b1", "a1 b3"]
    table = links.stored_links(stored.driver, "a", "b", rejected=True)
    assert table.select("source", "target_name", "status", "decided_by").rows() == [
        ("a0", "B0", "linked", None),
        ("a1", "B1", "unlinked", None),
        ("a2", "B2", "rejected", "curator"),
        ("a3", "B3", "linked", None),
    ]
    assert [run.state for run in links.list_runs(stored.driver)] == ["current", "replaced"]
    links.rollback(stored.driver, "a", "b")
    assert (stored.pairs(), stored.pairs("MAYBE_SAME_AS")) == (["a0 b0"], ["a1 b1", "a1 b3"])


def test_its_job_runs_with_its_decisions(stored):
    stored.beliefs = twins([0, 2, 3])
    assert [outcome.status for outcome in sync(stored.driver, Config())] == ["published"]
    assert stored.pairs() == ["a0 b0", "a1 b1", "a3 b3"]
