"""On a real cluster of two nodes."""

import socket
import time
from functools import partial
from ipaddress import ip_address
from pathlib import Path

import numpy as np
import psutil
import pytest
from typer.testing import CliRunner

import sameas
from benchmarks.speed.cluster import two_nodes
from sameas.cli import app
from sameas.encoder import CachedEncoder
from sameas.engine.vector_search import indexed
from sameas.engine.workers import spread
from sameas_loaders.errors import SameasError
from tests.scale.support import near_copies

FILES = [str(Path(__file__).parents[2] / "examples" / f) for f in ("museums.csv", "musees.csv")]


@pytest.fixture(scope="module")
def address():
    with two_nodes() as address:
        yield address


def test_the_command_writes_the_same_links_and_leaves_the_encoding_to_the_cluster(
    address, tmp_path, monkeypatch
):
    def links(name, *options):
        monkeypatch.setenv("SAMEAS_HOME", str(tmp_path / name))
        output = tmp_path / f"{name}.tsv"
        arguments = ["align", "--files", *FILES, "--top-k", "3", "--output", str(output)]
        assert (
            CliRunner().invoke(app, [*arguments, *options], catch_exceptions=False).exit_code == 0
        )
        return output.read_text(encoding="utf-8")

    alone = links("alone")
    monkeypatch.setattr(CachedEncoder("sentence-transformers/LaBSE")._model, "encode", None)
    assert links("spread", "--ray", address) == alone
    assert list(tmp_path.glob("spread/vectors/*.sqlite"))


class TestJoined:
    @pytest.fixture(scope="class", autouse=True)
    @staticmethod
    def joined(address):
        with sameas.on_ray(address):
            yield

    def test_both_nodes_work_at_once(self, tmp_path):
        def meet(folder, piece):
            import ray

            (folder / str(piece)).touch()
            deadline = time.monotonic() + 60
            while len(list(folder.iterdir())) < 2 and time.monotonic() < deadline:
                time.sleep(0.01)
            return ray.get_runtime_context().get_node_id()

        assert len(set(spread(partial(meet, tmp_path), [0, 1]))) == 2

    def test_the_cluster_listens_on_loopback_alone_and_has_no_usage_reporter(self):
        processes = [p for p in psutil.Process().children(True) if p.status() != "zombie"]
        commands = [" ".join(process.cmdline()) for process in processes]
        assert sum("raylet/raylet" in command for command in commands) == 2
        assert not any("dashboard/dashboard.py" in command for command in commands)
        sockets = [c for p in [psutil.Process(), *processes] for c in p.net_connections()]
        hosts = {c.laddr.ip.removeprefix("::ffff:") for c in sockets if c.status == "LISTEN"}
        assert hosts
        assert all(ip_address(host).is_loopback for host in hosts)

    def test_an_index_gives_the_same_on_the_cluster_that_was_already_joined(self):
        queries, items = near_copies(2000, 32)
        search = indexed(items, 5)
        with sameas.on_ray():
            found = np.concatenate(list(spread(search, np.split(queries, 4))))
        assert np.array_equal(found, search(queries))

    def test_a_failure_on_a_worker_is_one_line(self):
        with pytest.raises(SameasError, match=r"^A Ray worker failed: invalid literal.*'x'$"):
            list(spread(int, ["1", "x", "3"]))

    def test_work_for_a_gpu_does_not_wait_for_one(self):
        with pytest.raises(SameasError, match="no GPU"):
            list(spread(int, ["1"], on_gpu=True))


@pytest.mark.parametrize("address", ["local", "auto", "", "ray://127.0.0.1:1", "127.0.0.1:99999"])
def test_no_address_starts_a_cluster(address):
    with pytest.raises(SameasError, match="HOST:PORT"), sameas.on_ray(address):
        pass


def test_a_cluster_that_is_not_there_fails_at_once():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(SameasError, match="No Ray cluster answers"), sameas.on_ray(address):
            pass
