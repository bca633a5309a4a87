"""What can be checked of the containers without a Docker engine."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml

from sameas.server import maven
from sameas.server.java import find_jdk
from sameas.server.releases import LONG_TERM, find_release
from sameas.sync import read_config

DOCKER = Path(__file__).parents[2] / "docker"
RELEASE = find_release(LONG_TERM)


@pytest.fixture
def entrypoint(tmp_path):
    """Runs the image's entry point in a folder that is laid out like the image."""
    maven.fetch(RELEASE.jars(), RELEASE.folder)
    (tmp_path / "lib").symlink_to(RELEASE.folder)
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf" / "neo4j.conf").touch()
    path = f"{find_jdk(RELEASE.java_versions).java.parent}{os.pathsep}{os.environ['PATH']}"
    return lambda **variables: subprocess.run(
        ["bash", DOCKER / "neo4j-entrypoint.sh", "env"],
        env={"PATH": path, "NEO4J_HOME": str(tmp_path), **variables},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("password", ["", "neo4j"])
def test_the_image_does_not_start_without_a_good_password(entrypoint, password):
    result = entrypoint(SAMEAS_PASSWORD=password)
    assert result.returncode != 0
    assert "NEO4J_HOME=" not in result.stdout


def test_the_image_sets_the_password_once_and_does_not_pass_it_on(entrypoint, tmp_path):
    first = entrypoint(SAMEAS_PASSWORD='-hunter2 "ö" \\ #')
    assert "NEO4J_HOME=" in first.stdout
    assert "hunter2" not in first.stdout + first.stderr
    stored = (tmp_path / "data" / "dbms" / "auth.ini").read_text()

    assert entrypoint().returncode == 0
    assert (tmp_path / "data" / "dbms" / "auth.ini").read_text() == stored


def test_compose_publishes_on_loopback_and_demands_a_password():
    services = yaml.safe_load((DOCKER / "compose.yaml").read_text())["services"].values()
    ports = [port for service in services for port in service.get("ports", [])]
    passwords = [v for s in services for name, v in s["environment"].items() if "PASSWORD" in name]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}
    assert {password.partition(":?")[0] for password in passwords} == {"${NEO4J_PASSWORD"}


def test_the_image_has_the_version_that_the_tests_run():
    assert f"NEO4J_TAG={RELEASE.version}-community" in (DOCKER / "Dockerfile").read_text()


def test_the_workers_configuration_is_valid():
    assert read_config(DOCKER / "sync.toml").tasks == ()
