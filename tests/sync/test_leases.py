import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sameas import links
from sameas.links.lease import BusyError, Writer
from sameas.sync import Config, Task, sync
from sameas_loaders.errors import SameasError
from tests.links.support import twins

OURS = "sameas_(alignment|run|lease|job|table|relation|review).*"
KILLED_WHILE_PUBLISHING = """
import os, signal
from sameas import links
from sameas.connection import connect
from sameas_loaders.progress import listening

def listener(items, description):
    yield items[0]
    os.kill(os.getpid(), signal.SIGKILL)

links.publishing.LINKS_PER_TRANSACTION = 1
with listening(listener):
    links.rollback(connect(), "a", "b")
"""


def test_two_workers_started_together_publish_once(world):
    world.beliefs = twins(range(4))
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda _: sync(world.driver, Config((Task("a", "b"),))), range(2))
    assert sorted(outcome.status for [outcome] in results) == ["published", "unchanged"]
    assert (world.pairs(), len(links.list_runs(world.driver))) == (sorted(twins(range(4))), 1)


def test_a_worker_that_lost_its_lease_cannot_publish(world, monkeypatch):
    def stalled_engine(*arguments):
        world.query("MATCH (l:SameasLease) SET l.expires = datetime() - duration('PT1S')")
        with Writer(world.driver).holding("a<->b", wait=0):
            return world.engine(*arguments)

    monkeypatch.setattr("sameas.alignment.align_graphs", stalled_engine)
    with pytest.raises(SameasError, match="lost its lease on a<->b"):
        world.align("ab", twins(range(4)))
    assert world.state() == links.list_runs(world.driver) == []


def test_a_living_holder_keeps_its_lease(world, monkeypatch):
    monkeypatch.setattr("sameas.links.lease.SECONDS", 2)
    with Writer(world.driver).holding("x"):
        time.sleep(2.5)
        with (
            pytest.raises(BusyError, match="is working on x"),
            Writer(world.driver).holding("x", 0),
        ):
            pass


def test_a_holder_that_freezes_in_a_transaction_loses_its_lease(world, monkeypatch):
    monkeypatch.setattr("sameas.links.lease.SECONDS", 2)
    monkeypatch.setattr(Writer, "_keep_alive", lambda *_: None)

    def frozen(tx):
        tx.run("CREATE (:Late)").consume()
        with Writer(world.driver).holding("x"):
            pass

    with Writer(world.driver).holding("x") as writer, pytest.raises(SameasError):
        writer.write(frozen)
    assert world.query("MATCH (n:Late) RETURN n") == []


def test_the_next_command_finishes_what_a_killed_one_began(world):
    world.align("ab", twins(range(4)))
    before = world.state()
    world.align("ab", twins(range(4), confidence=0.5))
    assert subprocess.run([sys.executable, "-c", KILLED_WHILE_PUBLISHING]).returncode == -9
    assert (len(world.pairs()), len(world.pairs("MAYBE_SAME_AS"))) == (1, 3)
    assert links.review.pending(world.driver) == []
    assert world.state() == before


def test_workers_can_start_together_on_a_database_without_the_schema(world):
    for kind in ("CONSTRAINT", "INDEX"):
        for (name,) in world.query(f"SHOW {kind} YIELD name WHERE name =~ $ours", ours=OURS):
            world.query(f"DROP {kind} {name}")
    with ThreadPoolExecutor() as pool:
        results = pool.map(lambda _: sync(world.driver, Config((Task("a", "b"),))), range(3))
    assert sorted(outcome.status for [outcome] in results) == ["published", *["unchanged"] * 2]
