import socket
import threading

import pytest

from sameas.connection import connect
from sameas_loaders.errors import SameasError


def refusal():
    with pytest.raises(SameasError) as error:
        connect()
    assert "\n" not in str(error.value)
    return str(error.value)


def test_a_wrong_password(sameas_driver, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "hunter2-hunter2")
    message = refusal()
    assert "refused the password of user 'neo4j'" in message
    assert "hunter2" not in message


def test_a_missing_password(sameas_driver, monkeypatch):
    monkeypatch.delenv("NEO4J_PASSWORD")
    assert "NEO4J_PASSWORD" in refusal()


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unknown_database(sameas_driver, sameas_server, monkeypatch, scheme):
    monkeypatch.setenv("NEO4J_URI", sameas_server.uri.replace("bolt", scheme))
    monkeypatch.setenv("NEO4J_DATABASE", "films")
    assert "has no database 'films'" in refusal()


@pytest.mark.parametrize("scheme", ["bolt", "neo4j", "neo4j+s"])
def test_an_unreachable_server(monkeypatch, scheme):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        uri = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
        monkeypatch.setenv("NEO4J_URI", uri)
        assert f"Cannot reach Neo4j at {uri}." in refusal()


@pytest.mark.parametrize("answer", [b"HTTP/1.1 400 Bad Request\r\n\r\n", b"SSH-2.0-x\r\n", b""])
def test_a_server_that_is_not_neo4j(monkeypatch, answer):
    def serve():
        with listener.accept()[0] as client:
            client.recv(1024)
            client.sendall(answer)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=serve, daemon=True).start()
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{listener.getsockname()[1]}")
        assert "Cannot reach Neo4j" in refusal()


@pytest.mark.parametrize(
    "uri",
    [
        "127.0.0.1:{port}",
        "http://127.0.0.1:{port}",
        "bolt://",
        "bolt://[::1",
        "bolt://127.0.0.1:port",
        "bolt://127.0.0.1:99999",
        "bolt://neo4j:hunter2@127.0.0.1:{port}",
        "bolt://127.0.0.1:{port}?password=hunter2",
    ],
)
def test_a_bad_uri_is_explained_and_not_repeated(monkeypatch, uri):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NEO4J_URI", uri.format(port=closed.getsockname()[1]))
        message = refusal()
    assert "NEO4J_URI must look like" in message
    assert "hunter2" not in message
