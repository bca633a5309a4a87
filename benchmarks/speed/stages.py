"""Single stages: encoding, the vector search, and both on a Ray cluster.

python -m benchmarks.speed.stages encoding|search|ray DATA
"""

import os
import random
import sys
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

import numpy as np
import torch

from benchmarks.datasets import dataset
from benchmarks.speed.bench import header, row
from benchmarks.speed.cluster import two_nodes
from sameas import on_ray
from sameas.encoder import CachedEncoder
from sameas.engine.arrays import unit_rows
from sameas.engine.candidates import nearest
from sameas.engine.vector_search import exact, indexed
from sameas.settings import DEFAULT_MODEL

CPU, K = torch.device("cpu"), 15


def timed(work: Callable, *arguments: object) -> tuple[object, float]:
    start = perf_counter()
    return work(*arguments), perf_counter() - start


def names(data: Path, count: int) -> list[str]:
    texts = {item.name for graph in dataset(data, "zh").graphs for item in graph.entities}
    return random.Random(0).sample(sorted(texts), count)


def uncached(texts: list[str]) -> np.ndarray:
    with TemporaryDirectory() as home, patch.dict(os.environ, SAMEAS_HOME=home):
        return CachedEncoder(DEFAULT_MODEL, "cpu")(texts)


def encoding(data: Path) -> None:
    from sentence_transformers import SentenceTransformer

    texts, stock = names(data, 1500), SentenceTransformer(DEFAULT_MODEL, device="cpu")
    stock.encode(texts[:32]), uncached(texts[:32])
    (expected, slow), (found, fast) = timed(stock.encode, texts), timed(uncached, texts)
    header("Format", "Stock, names/s", "Ours, names/s", "Gain", "Least cosine")
    row(
        CachedEncoder(DEFAULT_MODEL, "cpu").format,
        f"{len(texts) / slow:.0f}",
        f"{len(texts) / fast:.0f}",
        f"{slow / fast:.1f} ×",
        f"{(expected * found).sum(1).min():.4f}",
    )


def search(data: Path) -> None:
    """Chinese and Japanese names look for their partners among the other names of five pairs."""
    encode = CachedEncoder(DEFAULT_MODEL)
    worlds = [dataset(data, name) for name in ("zh", "ja", "fr", "srprs-fr", "srprs-de")]
    graphs = [w.target for w in worlds] + [w.source for w in worlds[2:]]
    items = sorted({item.name for graph in graphs for item in graph.entities})
    numbers = {text: i for i, text in enumerate(items)}
    pairs = [
        [
            graph.entities[graph.positions[key]].name
            for graph, key in zip(w.graphs, pair, strict=True)
        ]
        for w in worlds[:2]
        for pair in w.gold[::15]
    ]
    vectors = (encode(texts).astype(np.float32) for texts in ([s for s, _ in pairs], items))
    queries, table = (unit_rows(side - side.mean(0)).astype(np.float16) for side in vectors)
    partners = np.array([numbers[text] for _, text in pairs])
    header(f"{len(items):,} items", "Build, s", "µs a query", f"Partner among the best {K}")
    for label, build in (
        ("Exact", lambda: exact(table, K, CPU)),
        ("Index", lambda: indexed(table, K)),
    ):
        look_up, building = timed(build)
        found, searching = timed(look_up, queries)
        recall = (found == partners[:, None]).any(1).mean()
        row(label, f"{building:.1f}", f"{1e6 * searching / len(queries):.0f}", f"{recall:.3f}")


def ray(data: Path) -> None:
    texts = names(data, 1500)
    left, right = np.random.default_rng(0).standard_normal((2, 16384, 768), np.float32)
    header("Workers", "Names a second", "Million pairs compared a second")
    with two_nodes() as address:
        for label, workers in (("This process", nullcontext()), ("Two nodes", on_ray(address))):
            with workers:
                uncached(texts[:50])  # Loads the model.
                _, encoding_seconds = timed(uncached, texts)
                _, search_seconds = timed(nearest, left, right, K, CPU)
            comparisons = len(left) * len(right) / 1e6
            row(
                label, f"{len(texts) / encoding_seconds:.0f}", f"{comparisons / search_seconds:.0f}"
            )


if __name__ == "__main__":
    {"encoding": encoding, "search": search, "ray": ray}[sys.argv[1]](Path(sys.argv[2]))
