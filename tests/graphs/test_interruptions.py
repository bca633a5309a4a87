"""Loads of many transactions that fail, are killed, or run beside other commands."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest

from sameas.graphs import list_graphs, query
from sameas_loaders.errors import SameasError
from sameas_loaders.progress import listening
from sameas_loaders.store import difference, journal, read_graph
from sameas_loaders.store.loading import remove_graph, write_graph
from tests.graphs.support import chain, content, snapshot, value

OLD, NEW = chain(range(5)), chain(range(2, 7), word="Station")
DATA = "NOT n:SameasGraph"  # Its revision changes with every attempt.

PAUSED_LOAD = """
from sameas.connection import connect
from tests.graphs.test_interruptions import *

def pause():
    print("paused", flush=True)
    input()

journal.TRANSACTION_BYTES = difference.STEP_BYTES = 1
with listening(before_transaction(6, pause)):
    write_graph(connect(), "g", NEW)
"""


@pytest.fixture(autouse=True)
def a_transaction_for_each_node(monkeypatch):
    monkeypatch.setattr(journal, "TRANSACTION_BYTES", 1)
    monkeypatch.setattr(difference, "STEP_BYTES", 1)


def before_transaction(number, action, step="Writing"):
    def listener(items, description):
        for i, item in enumerate(items):
            if (description, i) == (step, number):
                action()
            yield item

    return listener


def interrupt():
    raise KeyboardInterrupt


def test_an_interrupt_at_any_point_leaves_the_graph_as_it_was(sameas_driver):
    write_graph(sameas_driver, "g", chain([*range(5), 6]))
    query(sameas_driver, "MATCH (a {key: 'k0'}), (b {key: 'k6'}) CREATE (a)-[:SAME_AS]->(b)")
    write_graph(sameas_driver, "g", OLD)
    before = snapshot(sameas_driver, DATA)
    for number in range(9):
        with pytest.raises(KeyboardInterrupt), listening(before_transaction(number, interrupt)):
            write_graph(sameas_driver, "g", NEW)
        assert snapshot(sameas_driver, DATA) == before
    write_graph(sameas_driver, "g", NEW)
    assert content(read_graph(sameas_driver, "g").graph) == content(NEW)
    assert value(sameas_driver, "MATCH (u:SameasUndo) RETURN count(u)") == 0


def test_a_first_load_that_the_server_refuses_halfway_leaves_nothing(sameas_driver):
    query(sameas_driver, "CREATE CONSTRAINT FOR (p:Place) REQUIRE p.name IS UNIQUE")
    query(sameas_driver, "CREATE (:Place {name: 'Stop 3'})")
    before = snapshot(sameas_driver)
    with pytest.raises(SameasError, match="Stop 3"):
        write_graph(sameas_driver, "g", OLD)
    assert snapshot(sameas_driver, "NOT n:SameasStore") == before


def test_the_command_after_a_killed_load_finds_the_old_graph(sameas_driver):
    write_graph(sameas_driver, "g", OLD)
    before = snapshot(sameas_driver, DATA)
    with subprocess.Popen(
        [sys.executable, "-c", PAUSED_LOAD],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as loader:
        assert loader.stdout.readline() == "paused\n"
        assert [graph.name for graph in list_graphs(sameas_driver)] == ["g"]  # It does not wait.
        assert snapshot(sameas_driver, DATA) != before
        loader.kill()
    assert query(sameas_driver, "MATCH (n {key: 'k2'}) RETURN n.name").rows == [("Stop 2",)]
    assert snapshot(sameas_driver, DATA) == before


def test_a_load_that_is_cut_off_after_its_commit_stands(sameas_driver):
    write_graph(sameas_driver, "g", OLD)
    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def die_instead_of_settling():
            patch.setattr(journal, "settle", lambda *_: interrupt())

        with listening(before_transaction(0, die_instead_of_settling)):
            write_graph(sameas_driver, "g", NEW)
    assert value(sameas_driver, "MATCH (u:SameasUndo) RETURN count(u)") > 0
    assert content(read_graph(sameas_driver, "g").graph) == content(NEW)
    assert value(sameas_driver, "MATCH (u:SameasUndo) RETURN count(u)") == 0


def test_readers_and_writers_wait_for_a_load(sameas_driver):
    write_graph(sameas_driver, "g", OLD)
    waiting = []
    with ThreadPoolExecutor() as pool:

        def start_others():
            waiting.append(pool.submit(read_graph, sameas_driver, "g"))
            waiting.append(pool.submit(write_graph, sameas_driver, "g", NEW))
            assert not wait(waiting, timeout=0.5).done

        with listening(before_transaction(4, start_others)):
            write_graph(sameas_driver, "g", NEW)
    stored, second = (future.result() for future in waiting)
    assert content(stored.graph) == content(NEW)
    assert (second.entities_added, second.entities_changed, second.triples_added) == (0, 0, 0)


def test_a_read_that_a_load_overtakes_starts_again(sameas_driver):
    write_graph(sameas_driver, "g", OLD)
    with ThreadPoolExecutor() as pool:

        def reload():
            pool.submit(write_graph, sameas_driver, "g", NEW).result()

        with listening(before_transaction(0, reload, "Reading relationships")):
            assert content(read_graph(sameas_driver, "g").graph) == content(NEW)


def test_a_drop_that_was_cut_off_is_finished(sameas_driver):
    write_graph(sameas_driver, "g", OLD)
    with pytest.raises(KeyboardInterrupt), listening(before_transaction(3, interrupt, "Removing")):
        remove_graph(sameas_driver, "g")
    assert list_graphs(sameas_driver) == []
    assert snapshot(sameas_driver, "NOT n:SameasStore") == {}
