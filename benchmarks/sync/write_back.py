"""Publishing the links of DBP15K zh-en, against a plain UNWIND ... MERGE loop.

Usage: python -m benchmarks.sync.write_back DATA
"""

from collections import defaultdict
from statistics import median
from time import perf_counter
from unittest.mock import patch

from benchmarks.datasets import dataset
from benchmarks.sync.support import data_folder, scratch_server
from sameas import links
from sameas.alignment import align_graphs
from sameas.connection import connect
from sameas_loaders.store.database import batches
from sameas_loaders.store.loading import write_graph

ROUNDS = 5
READ = "MATCH ()-[r:%s]->() RETURN properties(r)"
MERGE = """UNWIND $rows AS row
MATCH (a:SameasEntity {graph: row.sourceGraph, key: row.sourceKey})
MATCH (b:SameasEntity {graph: row.targetGraph, key: row.targetKey})
MERGE (a)-[r:%s]->(b) SET r += row"""
KINDS = ("SAME_AS", "MAYBE_SAME_AS")


def plain_loop(driver, rows) -> float:
    start = perf_counter()
    for kind in KINDS:
        for batch in batches(rows[kind], 1000):
            driver.execute_query(MERGE % kind, rows=batch)
    return perf_counter() - start


def main() -> None:
    world = dataset(data_folder(__doc__), "zh")
    alignment, seconds = align_graphs(*world.graphs), defaultdict(list)
    # The engine runs once. Each round publishes its result.
    engine = patch("sameas.alignment.align_graphs", return_value=alignment)
    with scratch_server(), connect() as driver, engine:
        for name, graph in zip(("zh", "en"), world.graphs, strict=True):
            write_graph(driver, name, graph)
        for _ in range(ROUNDS):
            seconds["publish"].append(links.align(driver, "zh", "en").timings["publish"])
            seconds["publish again"].append(links.align(driver, "zh", "en").timings["publish"])
            rows = {k: [row for (row,) in driver.execute_query(READ % k).records] for k in KINDS}
            links.drop_alignments(driver, "zh")
            seconds["plain loop"].append(plain_loop(driver, rows))
            seconds["plain loop again"].append(plain_loop(driver, rows))
            driver.execute_query("MATCH ()-[r:SAME_AS|MAYBE_SAME_AS]->() DELETE r")
    print(f"{sum(map(len, rows.values())):,} links; medians of {ROUNDS} rounds")
    for name, times in seconds.items():
        print(f"{name:20}{median(times):6.2f} s")


if __name__ == "__main__":
    main()
