"""The life of one local server. Starts are slow, so the tests share it, and those that stop it
come last."""

import ipaddress
import socket
import subprocess
import sys
import time
from contextlib import suppress
from types import SimpleNamespace
from urllib.parse import urlsplit

import psutil
import pytest
from neo4j.exceptions import AuthError, ClientError
from typer.testing import CliRunner

from sameas.cli.server import app
from sameas.connection import connect
from sameas.server import LocalServer, Login, process
from sameas.server.releases import LONG_TERM
from sameas_loaders.errors import SameasError
from tests.pages import run_page

CLIENT = """
from sameas.connection import connect
with connect() as driver:
    driver.execute_query("CREATE (:Client)")
"""


@pytest.fixture(scope="module")
def first_start(tmp_path_factory):
    """Three clients race to start a new server, while we note every command line."""
    home = tmp_path_factory.mktemp("local") / "Köln 東京's home"
    command_lines = set()
    with pytest.MonkeyPatch.context() as environment:
        environment.setenv("SAMEAS_HOME", str(home))
        clients = [subprocess.Popen([sys.executable, "-c", CLIENT]) for _ in range(3)]
        try:
            while any(client.poll() is None for client in clients):
                for child in psutil.Process().children(recursive=True):
                    with suppress(psutil.Error):
                        command_lines.add(" ".join(child.cmdline()))
                time.sleep(0.05)
            assert [client.returncode for client in clients] == [0, 0, 0]
            yield SimpleNamespace(server=LocalServer(), command_lines=command_lines)
        finally:
            LocalServer(home).stop()


@pytest.fixture
def server(first_start):
    return first_start.server


def clients():
    with connect() as driver:
        return driver.execute_query("MATCH (c:Client) RETURN count(c)").records[0].value()


def sameas_server(command):
    result = CliRunner().invoke(app, ["server", command], catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def test_clients_that_start_together_share_one_server(server):
    assert clients() == 3


def test_the_password_is_only_in_a_file_of_the_owner(first_start, server):
    password = server.status().password
    assert any("admin.arguments" in line for line in first_start.command_lines)
    assert not any(password in line for line in first_start.command_lines)
    files = [file for file in server.folder.rglob("*") if file.is_file()]
    assert [f for f in files if password.encode() in f.read_bytes()] == [server.password_file]
    assert server.password_file.stat().st_mode & 0o077 == 0
    assert server.folder.stat().st_mode & 0o077 == 0
    assert password not in sameas_server("status") + repr(server.status())


@pytest.mark.parametrize("password", ["neo4j", ""])
def test_the_default_password_and_none_are_refused(server, password):
    with Login(server.status().uri, password=password).driver() as driver, pytest.raises(AuthError):
        driver.verify_connectivity()


def test_its_only_socket_is_bolt_on_loopback(server):
    sockets = process.find(server.folder).net_connections("inet")
    assert {s.laddr.port for s in sockets} == {urlsplit(server.start().uri).port}
    assert all(
        ipaddress.ip_address(s.laddr.ip.removeprefix("::ffff:")).is_loopback for s in sockets
    )


def test_load_csv_cannot_read_the_users_files(server, tmp_path):
    (tmp_path / "private.csv").write_text("secret\n")
    url = (tmp_path / "private.csv").as_uri()
    with connect() as driver, pytest.raises(ClientError, match="Cannot load from URL"):
        driver.execute_query("LOAD CSV FROM $url AS row RETURN row", url=url)


def test_another_version_never_opens_the_store(server, monkeypatch):
    series = server.release().series
    monkeypatch.setenv("SAMEAS_NEO4J_VERSION", "2026.08" if series == LONG_TERM else LONG_TERM)
    with pytest.raises(SameasError, match=f"belongs to Neo4j {series}"):
        connect()
    assert "is running" in sameas_server("status")


def test_a_changed_password_file_is_named(server):
    password = server.password_file.read_text()
    server.password_file.write_text("not-the-password")
    try:
        with pytest.raises(SameasError, match="refused the password in"):
            connect()
    finally:
        server.password_file.write_text(password)


def test_old_procedures_are_replaced_by_a_restart_on_the_same_port(server):
    login, pid = server.status(), process.find(server.folder).pid
    jar = server.folder / "plugins" / "sameas-procedures.jar"
    current = jar.read_bytes()
    jar.unlink()
    jar.write_bytes(b"an older release's jar")

    assert server.start() == login
    assert jar.read_bytes() == current
    assert process.find(server.folder).pid != pid


def test_data_survives_a_kill_and_the_loss_of_the_port(server):
    port = urlsplit(server.status().uri).port
    with connect() as driver:
        driver.execute_query("CREATE (:LastWrite)")
    jvm = process.find(server.folder)
    jvm.kill()
    while process.is_alive(jvm):
        time.sleep(0.05)
    assert "not running" in sameas_server("status")

    with socket.create_server(("127.0.0.1", port)):
        assert "is running at bolt://127.0.0.1:" in sameas_server("start")
    with connect() as driver:
        assert driver.execute_query("MATCH (n:LastWrite) RETURN n").records


def test_the_manuals_examples_run_and_stop_ends_the_process(server, tmp_path):
    printed = run_page("server.md", tmp_path)
    assert all(part in printed for part in ("Neo4j/", "is running", "Stopped", "procedures.jar"))
    assert process.find(server.folder) is None
    assert "not running" in sameas_server("stop")


def test_a_server_that_cannot_start_names_its_log(server, monkeypatch):
    server.stop()
    monkeypatch.setattr(process, "_HEAP_OPTIONS", ["-Xmx1k"])
    with pytest.raises(SameasError, match="did not start") as error:
        server.start()
    assert str(server.log) in str(error.value)
    assert "heap" in server.log.read_text()


def test_a_damaged_store_is_reported_and_left_alone(server):
    server.stop()
    store = server.folder / "data" / "databases" / "neo4j" / "neostore"
    store.write_bytes(b"x" * 9000)
    with pytest.raises(SameasError, match="cannot open the data in"):
        server.start()
    assert server.status() is None
    assert store.read_bytes() == b"x" * 9000


def test_an_unknown_version_lists_the_known_ones(tmp_path, monkeypatch):
    monkeypatch.setenv("SAMEAS_NEO4J_VERSION", "4.4")
    with pytest.raises(SameasError, match=r"cannot run Neo4j '4.4'.*5\.26"):
        LocalServer(tmp_path).start()


def test_a_home_that_is_a_file_gets_a_message(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SameasError, match="Cannot start the local Neo4j"):
        LocalServer(tmp_path / "file").start()
