"""pytest fixtures that give a test a real Neo4j with the sameas procedures.

To use them, put `pytest_plugins = ["sameas.testing"]` in your top-level conftest.py.
"""

import os
from collections.abc import Iterator
from pathlib import Path

import neo4j
import pytest

from sameas.server import LocalServer, Login
from sameas.server.container import engine_answers, running_container
from sameas.server.releases import chosen_release
from sameas_cypher import escape, statement


@pytest.fixture(scope="session")
def sameas_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Login]:
    """A server for tests alone: never the one in NEO4J_URI or SAMEAS_HOME.

    It is a container where Testcontainers finds a Docker engine, and a local server otherwise.
    If SAMEAS_TEST_SERVER names a folder, a local server lives there and stays up for the next run.
    """
    if kept := os.environ.get("SAMEAS_TEST_SERVER"):
        # A folder deeper, so that naming a real SAMEAS_HOME here cannot empty its database.
        yield LocalServer(Path(kept).expanduser() / "tests").start()
    elif engine_answers():
        with running_container(chosen_release()) as login:
            yield login
    else:
        server = LocalServer(tmp_path_factory.mktemp("sameas-server"))
        try:
            yield server.start()
        finally:
            server.stop()


@pytest.fixture
def sameas_driver(sameas_server: Login, monkeypatch: pytest.MonkeyPatch) -> Iterator[neo4j.Driver]:
    """A driver for an empty database, which `connect()` and the command line then use too."""
    monkeypatch.setenv("NEO4J_URI", sameas_server.uri)
    monkeypatch.setenv("NEO4J_USERNAME", sameas_server.username)
    monkeypatch.setenv("NEO4J_PASSWORD", sameas_server.password)
    monkeypatch.delenv("NEO4J_DATABASE", raising=False)
    with sameas_server.driver() as driver:
        empty_database(driver)
        yield driver


def empty_database(driver: neo4j.Driver) -> None:
    """Delete all data, and all constraints and indexes but those of sameas, to save rebuilding."""
    with driver.session() as session:
        session.run(statement("testing/delete_all")).consume()
        for kind in ("CONSTRAINT", "INDEX"):
            for name in session.run(statement("testing/users_schema", kind=kind)).value():
                session.run(statement("testing/drop", kind=kind, name=escape(name))).consume()
