"""What the sync benchmarks share: a Neo4j of their own, and changed copies of a graph."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from sameas.server import LocalServer, process
from sameas_loaders.graph import Graph


def data_folder(description: str) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder of public benchmarks")
    return parser.parse_args().data


@contextmanager
def scratch_server() -> Iterator[LocalServer]:
    """A server in a temporary folder, which `connect()` uses here and in child processes."""
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home))
        try:
            login = server.start()
            os.environ.pop("NEO4J_DATABASE", None)
            os.environ.update(
                NEO4J_URI=login.uri, NEO4J_USERNAME=login.username, NEO4J_PASSWORD=login.password
            )
            yield server
        finally:
            server.stop()


def stopwatch(server: LocalServer) -> Callable[[], np.ndarray]:
    """Reads wall seconds, and CPU seconds of this process, its ended children and the server."""
    jvm = process.find(server.folder)
    return lambda: np.array([time.perf_counter(), sum(os.times()[:4]) + sum(jvm.cpu_times()[:2])])


def start_sync(config: Path, *options: str) -> subprocess.Popen:
    command = [sys.executable, "-c", "from sameas.cli import main; main()", "sync", str(config)]
    return subprocess.Popen([*command, "--once", *options], stdout=subprocess.PIPE)


def sync_file(server: LocalServer, source: str, target: str) -> Path:
    config = server.folder / "sync.toml"
    config.write_text(f'[[alignment]]\nsource = "{source}"\ntarget = "{target}"\n')
    return config


def versions(graph: Graph, share: float, rng: random.Random) -> tuple[Graph, Graph]:
    """A graph before and after `share` of its entities change.

    A third of them are added, a third are deleted, and a third lose a letter of their name.
    """
    chosen = rng.sample(range(len(graph)), round(share * len(graph)))
    added, deleted, edited = chosen[::3], chosen[1::3], chosen[2::3]
    entities = list(graph.entities)
    for i in edited:
        names = tuple(name._replace(text=name.text[:-1] or name.text) for name in entities[i].names)
        entities[i] = entities[i]._replace(names=names)
    everyone = np.arange(len(graph))
    after = replace(graph, entities=entities)
    return graph.take(np.setdiff1d(everyone, added)), after.take(np.setdiff1d(everyone, deleted))


def stored_pairs(driver, kind: str = "SAME_AS") -> list[tuple[str, str]]:
    """By a plain MATCH, and with repeats."""
    records = driver.execute_query(f"MATCH (a)-[:{kind}]->(b) RETURN a.key, b.key").records
    return sorted(map(tuple, records))
