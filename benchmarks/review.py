"""The review page: python -m benchmarks.review speed|order DATA"""

import random
import shutil
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path
from statistics import mean

import numpy as np
import polars as pl
import typer
from neo4j import Driver
from playwright.sync_api import sync_playwright

from benchmarks.accuracy import partial, row
from benchmarks.datasets import dataset
from benchmarks.sync.support import scratch_server
from sameas import Knowledge, align, align_graphs, connect
from sameas.explanation import PAIR
from sameas.review_page import ReviewServer
from sameas.review_page.order import edge_table, worth
from sameas_loaders.store.loading import write_graph

KEYS = {"a": "Accept", "r": "Reject", "s": "Skip"}
WARM_UP, PRESSES = 15, 90
# From the key's event to the end of the first frame that has the new body.
STOPWATCH = """() => {
  addEventListener("keydown", key => window.shown = new Promise(done => {
    const painted = () => setTimeout(() => done(performance.now() - key.timeStamp));
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(painted);
    });
    observer.observe(document.documentElement, {childList: true});
  }));
}"""
DECISIONS = 200

Keys = tuple[str, str]
app = typer.Typer(add_completion=False)


@app.command()
def speed(data: Path) -> None:
    """Milliseconds from a key until Chromium has painted the next pair, on DBP15K zh."""
    with scratch_server(), connect() as driver:
        for name, graph in zip(("zh", "en"), dataset(data, "zh").graphs, strict=True):
            write_graph(driver, name, graph)
        align(driver, "zh", "en")
        time_keys(driver)


def time_keys(driver: Driver) -> None:
    presses = []
    with ReviewServer(driver) as server, sync_playwright() as playwright:
        # Headless, Chromium would otherwise emulate a graphics card on the same cores.
        chromium = shutil.which("chromium")
        tab = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu"]
        ).new_page()
        tab.goto(server.url)
        tab.evaluate(STOPWATCH)
        for key in islice(cycle(KEYS), WARM_UP + PRESSES):
            tab.keyboard.press(key)
            presses.append((key, tab.evaluate("shown")))
            assert tab.locator(".entity").count() == 2, "The page shows no pair."
    row("Key", "Median", "90th percentile", "Slowest")
    for key, name in KEYS.items():
        times = [time for pressed, time in presses[WARM_UP:] if pressed == key]
        row(name, *map(round, np.percentile(times, [50, 90, 100])))


@app.command()
def order(data: Path, language: str = "zh", shuffles: int = 3) -> None:
    """The F1 that 200 decisions gain in the page's order, and with the same pairs shuffled."""
    case = partial(data, language, 0.75)
    graphs, gold = case.world.graphs, set(case.world.gold)
    first = align_graphs(*graphs, scorer=case.scorer)
    linked = set(first.linked.select(PAIR).rows())

    def f1(links: set[Keys]) -> float:
        return 2 * len(links & gold) / (len(links) + len(gold))

    def gains(name: str, queue: list[Keys]) -> float:
        decided = answers(queue, first.links, gold)
        second = align_graphs(*graphs, knowledge=decided, scorer=case.scorer)
        gain = f1(set(second.linked.select(PAIR).rows())) - f1(linked)
        row(name, len(decided.seeds), f1(linked | decided.seeds) - f1(linked), gain)
        return gain

    queue = worth(first.links, [edge_table(g.keys, g.triples) for g in graphs]).select(PAIR).rows()
    print(f"F1 {f1(linked):.4f}, with {len(queue):,} pairs in review")
    row("Order", "Accepted", "Gain at once", "Gain after the next run")
    ours = gains("The page's", queue)
    theirs = mean(
        gains(f"Random {seed}", random.Random(seed).sample(queue, len(queue)))
        for seed in range(shuffles)
    )
    print(f"Ratio to the mean of the random orders: {ours / theirs:.2f}")


def answers(queue: Iterable[Keys], candidates: pl.DataFrame, gold: set[Keys]) -> Knowledge:
    """Gold as the reviewer: it accepts the pair or a runner-up if one is right, or else rejects."""
    right = dict(gold.intersection(candidates.select(PAIR).rows()))
    accepted: dict[str, str] = {}
    rejected = set()
    for source, target in queue:
        if len(accepted) + len(rejected) == DECISIONS:
            break
        if source in accepted or target in accepted.values():
            continue  # The page has dropped it.
        if source in right:
            accepted[source] = right[source]
        else:
            rejected.add((source, target))
    return Knowledge(frozenset(accepted.items()), frozenset(rejected))


if __name__ == "__main__":
    app()
