"""A throwaway Neo4j in a container, by Testcontainers, which is an optional dependency."""

import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, cast

from sameas.server.configuration import no_reports
from sameas.server.login import Login
from sameas.server.procedures import JAR_NAME, jar_bytes
from sameas.server.releases import Release

if TYPE_CHECKING:
    from testcontainers.community.neo4j import Neo4jContainer


def engine_answers() -> bool:
    """Whether Testcontainers is installed, and finds an engine that shares our loopback."""
    if not find_spec("testcontainers"):
        return False
    from testcontainers.core.docker_client import DockerClient

    try:
        docker = DockerClient(timeout=5)
        with closing(docker.client):
            local = docker.host() in ("localhost", "127.0.0.1")
            return local and docker.get_connection_mode().name == "docker_host"
    except Exception:  # Whatever is wrong with Docker, the local server will do.
        return False


@contextmanager
def running_container(release: Release) -> Iterator[Login]:
    from testcontainers.core.config import testcontainers_config

    container = _container(release)
    # Ryuk, which clears up after crashed tests, would listen on every network interface.
    ryuk_disabled, testcontainers_config.ryuk_disabled = testcontainers_config.ryuk_disabled, True
    try:
        with container:
            uri = f"bolt://127.0.0.1:{container.get_exposed_port(container.port)}"
            yield Login(uri, container.username, container.password)
    finally:
        testcontainers_config.ryuk_disabled = ryuk_disabled


def _container(release: Release) -> "Neo4jContainer":
    from testcontainers.community.neo4j import Neo4jContainer

    image = f"neo4j:{release.version}-community"
    container = Neo4jContainer(image, username="neo4j", password=secrets.token_hex(24))
    # with_bind_ports cannot name an interface, but Docker's client takes this form.
    container.ports = {str(container.port): cast("Any", ("127.0.0.1", None))}
    for name, value in no_reports().items():
        container.with_env("NEO4J_" + name.replace("_", "__").replace(".", "_"), value)
    return container.with_copy_into_container(jar_bytes(), f"/var/lib/neo4j/plugins/{JAR_NAME}")
