"""Time `load` against a plain UNWIND ... MERGE loop, on a Neo4j of its own.

Usage: python -m benchmarks.database FILE [--rounds N]
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path
from time import perf_counter

import numpy as np
import psutil

from sameas.server import LocalServer
from sameas.testing import empty_database
from sameas_loaders.names import local_name
from sameas_loaders.readers import read_files
from sameas_loaders.store import read_graph
from sameas_loaders.store.database import batches
from sameas_loaders.store.loading import write_graph

KEY = "CREATE CONSTRAINT IF NOT EXISTS FOR (n:Plain) REQUIRE n.key IS UNIQUE"
NODES = "UNWIND $rows AS row MERGE (n:Plain {key: row.key}) SET n += row"
ENDS = "UNWIND $rows AS row MATCH (a:Plain {key: row.head}), (b:Plain {key: row.tail}) "
ONE_TYPE = ENDS + "MERGE (a)-[:RELATED {type: row.type}]->(b)"
OWN_TYPES = ENDS + "MERGE (a)-[:$(row.type)]->(b)"


def plain_loop(driver, graph, merge_edges):
    driver.execute_query(KEY)
    nodes = [
        {local_name(name): value for name, value in item.attributes}
        | {"key": item.key, "name": item.name}
        for item in graph.entities
    ]
    types = [local_name(relation.key) for relation in graph.relations]
    edges = [
        {"head": graph.keys[head], "type": types[code], "tail": graph.keys[tail]}
        for head, code, tail in graph.triples.tolist()
    ]
    for statement, items in (NODES, nodes), (merge_edges, edges):
        for rows in batches(items, 1000):
            driver.execute_query(statement, rows=rows)


def clocks():
    """Seconds on the wall, and on the CPU for this process and its server together."""
    own = psutil.Process()
    processes = [own, *own.children(recursive=True)]
    return np.array([perf_counter(), sum(sum(p.cpu_times()[:2]) for p in processes)])


def measure(driver, graph, rounds):
    """The best times of each job. Rounds alternate them, so that all meet a warm server."""
    jobs = [
        ("plain loop, one type", True, lambda: plain_loop(driver, graph, ONE_TYPE)),
        ("plain loop, own types", True, lambda: plain_loop(driver, graph, OWN_TYPES)),
        ("load", True, lambda: write_graph(driver, "g", graph)),
        ("load again, unchanged", False, lambda: write_graph(driver, "g", graph)),
        ("read_graph", False, lambda: read_graph(driver, "g")),
    ]
    seconds = defaultdict(list)
    for _ in range(rounds):
        for name, from_empty, job in jobs:
            if from_empty:
                empty_database(driver)
            start = clocks()
            job()
            seconds[name].append(clocks() - start)
    return {name: np.min(times, axis=0) for name, times in seconds.items()}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    arguments = parser.parse_args()
    graph = read_files([arguments.file])
    with tempfile.TemporaryDirectory() as home:
        server = LocalServer(Path(home))
        try:
            with server.start().driver() as driver:
                seconds = measure(driver, graph, arguments.rounds)
        finally:
            server.stop()
    print(
        f"{len(graph):,} entities, {len(graph.triples):,} triples, {len(graph.relations):,} types"
    )
    print("job\tseconds\tCPU seconds\tratio to load\tCPU ratio")
    for name, best in seconds.items():
        print(name, *(f"{figure:.2f}" for figure in (*best, *best / seconds["load"])), sep="\t")


if __name__ == "__main__":
    main()
