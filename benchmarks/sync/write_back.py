"""Publishing the links of DBP15K zh-en, against a plain UNWIND ... MERGE loop.

Both write the same properties. A publish also plans the difference, and keeps the run for rollback.
Usage: python -m benchmarks.sync.write_back DATA
"""

from collections import defaultdict
from unittest.mock import patch

import numpy as np

from benchmarks.datasets import dataset
from benchmarks.sync.support import data_folder, scratch_server, stopwatch
from sameas import links
from sameas.alignment import align_graphs
from sameas.connection import connect
from sameas.links.inputs import Inputs
from sameas.settings import Settings
from sameas_loaders.store.database import batches
from sameas_loaders.store.loading import write_graph

ROUNDS = 4
READ = "MATCH ()-[r:%s]->() RETURN properties(r)"
MERGE = """UNWIND $rows AS row
MATCH (a:SameasEntity {graph: row.sourceGraph, key: row.sourceKey})
MATCH (b:SameasEntity {graph: row.targetGraph, key: row.targetKey})
MERGE (a)-[r:%s]->(b) SET r += row"""
KINDS = ("SAME_AS", "MAYBE_SAME_AS")


def plain_loop(driver, rows) -> None:
    for kind in KINDS:
        for batch in batches(rows[kind], 1000):
            driver.execute_query(MERGE % kind, rows=batch)


def main() -> None:
    world, seconds = dataset(data_folder(__doc__), "zh"), defaultdict(list)
    with scratch_server() as server, connect() as driver:
        now = stopwatch(server)

        def timed(name, job, *arguments):
            start = now()
            job(driver, *arguments)
            seconds[name].append(now() - start)

        for name, graph in zip(("zh", "en"), world.graphs, strict=True):
            write_graph(driver, name, graph)
        # The export and the engine run once. Each round publishes their result.
        inputs = Inputs.read(driver, ("zh", "en"), Settings(), ())
        with (
            patch.object(Inputs, "read", return_value=inputs),
            patch("sameas.alignment.align_graphs", return_value=align_graphs(*inputs.graphs)),
        ):
            for _ in range(ROUNDS):
                timed("publish", links.align, "zh", "en")
                timed("publish again", links.align, "zh", "en")
                rows = {k: [r for (r,) in driver.execute_query(READ % k).records] for k in KINDS}
                links.drop_alignments(driver, "zh")
                timed("plain loop", plain_loop, rows)
                timed("plain loop again", plain_loop, rows)
                driver.execute_query("MATCH ()-[r:SAME_AS|MAYBE_SAME_AS]->() DELETE r")
    print(f"{sum(map(len, rows.values())):,} links; medians of the rounds after the first")
    for name, times in seconds.items():
        wall, cpu = np.median(times[1:], axis=0)
        print(f"{name:20}{wall:6.2f} s{cpu:6.2f} CPU s")


if __name__ == "__main__":
    main()
