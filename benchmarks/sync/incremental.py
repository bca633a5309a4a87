"""After 1% of DBP15K zh-en changes: a sync against a full run, both with cached vectors.

Usage: python -m benchmarks.sync.incremental DATA
"""

import random
import subprocess
import sys
from pathlib import Path
from time import perf_counter

from benchmarks.datasets import dataset
from benchmarks.sync.support import data_folder, scratch_server, stored_pairs, versions
from sameas import links
from sameas.connection import connect
from sameas.links import Policy
from sameas_loaders.store.loading import write_graph


def timed_sync(driver, config: Path, *options: str) -> float:
    """The seconds that the whole command takes."""
    command = [sys.executable, "-c", "from sameas.cli import main; main()", "sync", str(config)]
    start = perf_counter()
    subprocess.run([*command, "--once", *options], check=True, capture_output=True)
    seconds = perf_counter() - start
    run = links.current_run(driver, "zh", "en")
    stages = ", ".join(f"{stage} {took:.1f}" for stage, took in run.timings.items())
    print(f"{seconds:.1f} s; the current run worked on {run.reconsidered:,} entities ({stages})")
    return seconds


def main() -> None:
    world, rng = dataset(data_folder(__doc__), "zh"), random.Random(0)
    graphs = {n: versions(g, 0.01, rng) for n, g in zip(("zh", "en"), world.graphs, strict=True)}
    with scratch_server() as server, connect() as driver:
        config = server.folder / "sync.toml"
        config.write_text('[[alignment]]\nsource = "zh"\ntarget = "en"\n')
        for name, (before, _) in graphs.items():
            write_graph(driver, name, before)
        links.align(driver, "zh", "en")
        stale = set(stored_pairs(driver))
        unchanged = timed_sync(driver, config)
        for name, (_, after) in graphs.items():
            write_graph(driver, name, after)
        for incremental in (True, False):  # These fill the vector cache.
            links.update(driver, "zh", "en", policy=Policy(incremental, dry_run=True))
        partial, synced = timed_sync(driver, config), set(stored_pairs(driver))
        full, expected = timed_sync(driver, config, "--full"), set(stored_pairs(driver))
    print(f"time, as a share of the full run's: {partial / full:.2f}")
    print(f"the same for a sync with no change: {unchanged / full:.2f}")
    for name, found in [("the sync", synced), ("doing nothing", stale)]:
        print(f"links in both over links in either, {name}: ", end="")
        print(f"{len(found & expected) / len(found | expected):.4f}")


if __name__ == "__main__":
    main()
