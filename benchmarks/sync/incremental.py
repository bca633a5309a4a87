"""After 1% of DBP15K zh-en changes: a sync against a full run, both with cached vectors.

Usage: python -m benchmarks.sync.incremental DATA
"""

import json
import random

from benchmarks.datasets import dataset
from benchmarks.sync.support import (
    data_folder,
    scratch_server,
    start_sync,
    stopwatch,
    stored_pairs,
    sync_file,
    versions,
)
from sameas import links
from sameas.connection import connect
from sameas.links import Policy
from sameas_loaders.store.loading import write_graph


def timed_sync(driver, server, title: str, *options: str):
    """The wall and CPU seconds of the whole command, and the wall seconds of its engine."""
    now = stopwatch(server)
    start = now()
    [outcome] = json.loads(start_sync(sync_file(server, "zh", "en"), *options).communicate()[0])[
        "alignments"
    ]
    wall, cpu = now() - start
    stages = links.current_run(driver, "zh", "en").timings if outcome["run_id"] else {}
    print(f"{title}: {outcome['status']}, {wall:.1f} s, {cpu:.1f} CPU s, {outcome['changes']}")
    print(f"  {outcome['reconsidered']:,} entities", {k: round(v, 1) for k, v in stages.items()})
    return wall, cpu, sum(v for k, v in stages.items() if k not in ("export", "publish"))


def main() -> None:
    world, rng = dataset(data_folder(__doc__), "zh"), random.Random(0)
    graphs = {n: versions(g, 0.01, rng) for n, g in zip(("zh", "en"), world.graphs, strict=True)}
    with scratch_server() as server, connect() as driver:
        for name, (before, _) in graphs.items():
            write_graph(driver, name, before)
        links.align(driver, "zh", "en")
        stale = set(stored_pairs(driver))
        timed_sync(driver, server, "no change")
        for name, (_, after) in graphs.items():
            write_graph(driver, name, after)
        for incremental in (True, False):  # These fill the vector cache.
            links.update(driver, "zh", "en", policy=Policy(incremental, dry_run=True))
        partial, synced = timed_sync(driver, server, "sync"), set(stored_pairs(driver))
        full, expected = timed_sync(driver, server, "full", "--full"), set(stored_pairs(driver))
    for name, part, whole in zip(("wall", "CPU", "the engine alone"), partial, full, strict=True):
        print(f"time as a share of the full run's, {name}: {part / whole:.2f}")
    for name, found in [("the sync", synced), ("doing nothing", stale)]:
        both = len(found & expected)
        print(
            f"{name}: {both / len(found):.4f} of its links are the full run's, "
            f"and it has {both / len(expected):.4f} of those"
        )


if __name__ == "__main__":
    main()
