"""The stock pipeline: `SentenceTransformer.encode` with its defaults, then dense SEU in torch.

python -m benchmarks.speed.baseline encode|dense PAIR VECTORS.npy ONE_IN

The two steps are two processes, so that the dense step's memory does not include the model's.
"""

import json
import random
import sys
from pathlib import Path
from time import perf_counter, time

import numpy as np
import psutil
import torch
from torch.nn.functional import normalize

from sameas.encoder import CachedEncoder
from sameas.exchange import read_pairs
from sameas.settings import DEFAULT_MODEL
from sameas_loaders.graph import Graph
from sameas_loaders.readers import read_files
from sameas_loaders.tensors import Tensors

DEPTH, TEMPERATURE, ROUNDS = 2, 0.02, 10


def hops(graph: Graph, vectors: torch.Tensor) -> list[torch.Tensor]:
    cells = Tensors(graph).adjacency.tocoo()
    adjacency = torch.sparse_coo_tensor(
        np.array(cells.coords), cells.data, cells.shape, dtype=torch.float32, check_invariants=False
    )
    result = [normalize(vectors)]
    for _ in range(DEPTH):
        result.append(normalize(adjacency @ result[-1]))
    return result


def dense_seu(source: Graph, target: Graph, vectors: torch.Tensor) -> torch.Tensor:
    """The best target of each source, after Sinkhorn on the whole n × m matrix."""
    left, right = hops(source, vectors[: len(source)]), hops(target, vectors[len(source) :])
    similarity = sum(a @ b.T for a, b in zip(left, right, strict=True)) / (DEPTH + 1)
    mass = torch.exp(similarity / TEMPERATURE)
    for _ in range(ROUNDS):
        mass = mass / mass.sum(1, keepdim=True)
        mass = mass / mass.sum(0, keepdim=True)
    return mass.argmax(1)


def encode(names: list[str], vectors: Path, one_in: int) -> float:
    """Seconds since the process began, as if the sample had been all names."""
    from sentence_transformers import SentenceTransformer

    sample = random.Random(0).sample(names, len(names) // one_in) if one_in > 1 else names
    model, start = SentenceTransformer(DEFAULT_MODEL, device="cpu"), perf_counter()
    found = model.encode(sample)
    rest = (perf_counter() - start) * (len(names) / len(sample) - 1)
    seconds = time() - psutil.Process().create_time() + rest
    np.save(vectors, found if one_in == 1 else CachedEncoder(DEFAULT_MODEL)(names).astype("f4"))
    return seconds


def main(step: str, pair: Path, vectors: Path, one_in: int) -> None:
    source, target = (read_files([pair / f"{side}.nt"]) for side in ("source", "target"))
    if step == "encode":
        names = [item.name for item in source.entities + target.entities]
        print(json.dumps({"seconds": encode(names, vectors, one_in)}))
        return
    table, start = torch.from_numpy(np.load(vectors)), perf_counter()
    best = dense_seu(source, target, table).tolist()
    seconds = perf_counter() - start
    right = [target.keys[best[source.positions[s]]] == t for s, t in read_pairs(pair / "gold.tsv")]
    print(json.dumps({"dense": seconds, "hits1": np.mean(right)}))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
