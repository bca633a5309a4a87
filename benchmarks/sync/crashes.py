"""Kill load, align and publish twenty times, and the server once, then start two workers together.

The graphs are 1,000 pairs of DBP15K fr-en, and each round swaps one for another version.
Usage: python -m benchmarks.sync.crashes DATA
"""

import json
import multiprocessing
import random
import time
from collections import Counter, defaultdict
from itertools import cycle, pairwise

from benchmarks.datasets import Regions, dataset
from benchmarks.sync.support import (
    data_folder,
    scratch_server,
    start_sync,
    stored_pairs,
    sync_file,
    versions,
)
from sameas import links
from sameas.connection import connect
from sameas.server import process
from sameas_loaders.progress import listening
from sameas_loaders.store import journal
from sameas_loaders.store.loading import write_graph

PHASES = ["load", "align", "publish"]
KILLS = 20
DECISIONS = "MATCH (a)-[r]->(b) WHERE r.decisionId IS NOT NULL RETURN a.key, b.key, properties(r)"
DOUBLED = "MATCH (n:SameasEntity) WHERE COUNT { (n)-[:SAME_AS]-(:SameasEntity) } > 1 RETURN n"


def job(graph, announce=lambda phase: None):
    """Load and align, in small transactions, so that kills land between them too."""
    journal.TRANSACTION_BYTES, links.publishing.LINKS_PER_TRANSACTION = 2**14, 20

    def listener(items, description):
        if description == "Publishing":
            announce("publish")
        return items

    with connect() as driver, listening(listener):
        announce("load")
        write_graph(driver, "fr", graph)
        announce("align")
        links.align(driver, "fr", "en")
        announce("done")


def start(graph):
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["sameas.alignment", "sameas.links"])  # Imports take seconds.
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=job, args=(graph, sender.send))
    child.start()
    sender.close()
    return child, iter(receiver.recv, None)


def state(driver):
    """A node that has left its graph keeps its links until the next publish, so they count."""
    decisions = sorted(map(tuple, driver.execute_query(DECISIONS).records), key=lambda d: d[:2])
    return stored_pairs(driver), stored_pairs(driver, "MAYBE_SAME_AS"), decisions


def old_or_new(found, old, new):
    """Whether each node has its old links or its new ones, and only those."""
    now, before, after = tables = [defaultdict(list) for _ in range(3)]
    for table, pairs in zip(tables, (found, old, new), strict=True):
        for pair in pairs:
            for end in enumerate(pair):
                table[end].append(pair)
    return all(now[end] in (before[end], after[end]) for end in now | before | after)


def prepare(driver, target, graphs):
    """Make decisions, and find the undisturbed result of each version."""
    write_graph(driver, "en", target)
    job(graphs[0])
    for number, (s, t) in enumerate(stored_pairs(driver)[:40]):
        (links.review.accept if number % 2 else links.review.reject)(driver, ("fr", s), ("en", t))
    job(graphs[1])
    second = state(driver)
    child, announcements = start(graphs[0])
    times = [time.perf_counter() for _ in zip(range(4), announcements, strict=False)]
    child.join()
    return [state(driver), second], {
        phase: end - begin for phase, (begin, end) in zip(PHASES, pairwise(times), strict=True)
    }


def race(driver, config, graph):
    """What two workers report that start together after a change, and the runs that they make."""
    write_graph(driver, "fr", graph)
    known = {run.id for run in links.list_runs(driver)}
    workers = [start_sync(config, "--force") for _ in range(2)]
    summaries = [json.loads(worker.communicate()[0]) for worker in workers]
    made = [run for run in links.list_runs(driver) if run.id not in known]
    return sorted(summary["alignments"][0]["status"] for summary in summaries), len(made)


def main() -> None:
    rng, world = random.Random(0), dataset(data_folder(__doc__), "fr")
    sample = Regions(world).sample(1000, rng)
    world = world.keeping({end for pair in sample for end in enumerate(pair)})
    graphs, tally = versions(world.source, 0.3, rng), Counter()
    with scratch_server() as server, connect() as driver:
        expected, seconds = prepare(driver, world.target, graphs)
        for number, phase in zip(range(1, KILLS + 2), cycle(PHASES)):
            old, new = expected[1 - number % 2], expected[number % 2]
            child, announcements = start(graphs[number % 2])
            next(announced for announced in announcements if announced == phase)
            time.sleep(rng.uniform(0, 0.7) * seconds[phase])
            if number <= KILLS:
                child.kill()
            else:
                process.find(server.folder).kill()
                server.start()
            child.join()
            found, doubled = state(driver), driver.execute_query(DOUBLED).records
            job(graphs[number % 2])
            checks = {
                "rounds": True,
                "killed before the end": child.exitcode == -9,
                "left half published": found[:2] not in (old[:2], new[:2]),
                "old or new link": old_or_new(found[0], old[0], new[0]),
                "no entity with two partners": not doubled,
                "decisions kept": found[2] == new[2],
                "next run as undisturbed": state(driver) == new,
            }
            tally.update(name for name, holds in checks.items() if holds)
            print(number, phase if number <= KILLS else f"server in {phase}", checks, flush=True)
        raced = race(driver, sync_file(server, "fr", "en"), graphs[0])
    print(dict(tally))
    print("two workers, and the runs that they made:", *raced)
    required = checks.keys() - {"killed before the end", "left half published"}
    survived = all(tally[name] == tally["rounds"] for name in required)
    raise SystemExit(not (survived and raced == (["published", "unchanged"], 1)))


if __name__ == "__main__":
    main()
