"""The Testcontainers path of the fixture, against a stand-in for Docker's API on loopback."""

import io
import json
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

from sameas.server.container import engine_answers, running_container
from sameas.server.procedures import jar_bytes
from sameas.server.releases import chosen_release


class Docker(BaseHTTPRequestHandler):
    """Says that the container runs, and that its Bolt port is `server.bolt`."""

    def answer(self):
        path = urlsplit(self.path).path.removeprefix("/v1.47")
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.requests[f"{self.command} {path}"] = body
        ports = {"7687/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(self.server.bolt)}]}
        facts = {"ApiVersion": "1.47", "Id": "c", "State": {"Status": "running"}}
        facts |= {"Config": {"Tty": True}, "NetworkSettings": {"Ports": ports}}
        reply = "Remote interface available at" if path.endswith("logs") else json.dumps(facts)
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply.encode())

    do_GET = do_POST = do_PUT = do_DELETE = answer  # noqa: N815

    def log_message(self, *arguments):
        pass


@pytest.fixture
def docker(monkeypatch):
    config = pytest.importorskip("testcontainers.core.config").testcontainers_config
    monkeypatch.setattr(config, "tc_properties", {})  # They would overrule DOCKER_HOST.
    monkeypatch.setattr("testcontainers.core.utils.inside_container", lambda: False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Docker) as server:
        server.requests, server.bolt = {}, 0
        monkeypatch.setenv("DOCKER_HOST", f"tcp://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_only_an_engine_that_answers_on_this_machine_counts(docker, monkeypatch, tmp_path):
    assert engine_answers()
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr("testcontainers.core.docker_client.DockerClient.host", lambda _: "far")
        assert not engine_answers()
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    assert not engine_answers()


def test_the_container_is_private_has_the_procedures_and_is_removed(
    sameas_server, docker, monkeypatch
):
    docker.bolt = urlsplit(sameas_server.uri).port
    monkeypatch.setattr("secrets.token_hex", lambda _: sameas_server.password)

    with running_container(chosen_release()) as login:
        assert login == sameas_server

    asked = json.loads(docker.requests["POST /containers/create"])
    assert asked["Image"] == f"neo4j:{chosen_release().version}-community"
    assert asked["HostConfig"]["PortBindings"] == {
        "7687/tcp": [{"HostIp": "127.0.0.1", "HostPort": ""}]
    }
    assert "NEO4J_dbms_usage__report_enabled=false" in asked["Env"]
    with tarfile.open(fileobj=io.BytesIO(docker.requests["PUT /containers/c/archive"])) as copied:
        [jar] = copied
        assert "var/lib/neo4j/plugins/" in jar.name
        assert copied.extractfile(jar).read() == jar_bytes()
    assert "DELETE /containers/c" in docker.requests
