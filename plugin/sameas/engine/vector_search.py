"""The items with the largest dot products for each query: exactly, or through an index."""

from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import torch
from xxhash import xxh3_64_intdigest

from sameas.engine.arrays import Floats, Ints, group_ranks
from sameas.engine.devices import kind_of, number_format

Search = Callable[[Floats], Ints]
"""From queries (q, d) to the numbers of their best items (q, k), or -1 where there are too few."""

INDEX_PAYS_ABOVE = {"cpu": 30_000, "gpu": 2_000_000}
"""Exact comparisons for each query or item, at which the index takes under half their time."""
TILE = {"cpu": 2048, "gpu": 16384}
FEWEST_INDEXED = 1000
LIST_SIZE, LISTS_PROBED, SHORTLIST = 256, 128, 4
TRAINING_PER_LIST, TRAINING_ROUNDS = 40, 5
ADDED_AT_ONCE = 65536


class Best(NamedTuple):
    """For each of n rows, the best few of another table: (n, k) scores and numbers."""

    scores: torch.Tensor
    numbers: torch.Tensor

    @classmethod
    def none(cls, rows: torch.Tensor) -> "Best":
        return cls(rows.new_empty(len(rows), 0), rows.new_empty(len(rows), 0, dtype=torch.long))

    @classmethod
    def among(cls, scores: torch.Tensor, first: int, k: int) -> "Best":
        values, places = scores.contiguous().topk(min(k, scores.shape[1]), sorted=False)
        return cls(values, places + first)

    def merged(self, other: "Best", k: int) -> "Best":
        scores, numbers = (torch.cat(parts, 1) for parts in zip(self, other, strict=True))
        values, places = Best.among(scores, 0, k)
        return Best(values, numbers.gather(1, places))


def index_pays(queries: int, items: int, device: torch.device) -> bool:
    return queries * items > INDEX_PAYS_ABOVE[kind_of(device)] * (queries + items)


def exact(items: Floats, k: int, device: torch.device) -> Search:
    return lambda queries: compare_all(items, k, device, False, queries)[0].numbers.numpy()


def compare_all(
    items: Floats, k: int, device: torch.device, both_ways: bool, queries: Floats
) -> tuple[Best, Best]:
    """Each query's best items and, from the same products, each item's best queries if wanted."""
    size = TILE[kind_of(device)]
    left, right = (
        torch.split(torch.tensor(table, dtype=number_format(device), device=device), size)
        for table in (queries, items)
    )
    forth, back = list(map(Best.none, left)), list(map(Best.none, right))
    for i, j in product(range(len(left)), range(len(right))):
        scores = left[i] @ right[j].T
        forth[i] = forth[i].merged(Best.among(scores, j * size, k), k)
        if both_ways:
            back[j] = back[j].merged(Best.among(scores.T, i * size, k), k)
    return _stacked(forth), _stacked(back)


def indexed(items: Floats, k: int) -> Search:
    """An inverted file of 4-bit codes (faiss), whose shortlist is ranked again on 8-bit values.

    A query visits a fixed number of lists of about a fixed size, however many items there are.
    """
    import faiss

    kept = _first_copies(items, k)
    if len(kept) < FEWEST_INDEXED:  # Too few to learn codes from.
        search = exact(items[kept], k, torch.device("cpu"))
        return lambda queries: kept[search(queries)]
    lists, width = len(kept) // LIST_SIZE, _widened(items[:1]).shape[1]
    recipe = f"IVF{lists}_HNSW32,PQ{width // 4}x4fs,Refine(SQ8)"
    index: Any = faiss.index_factory(width, recipe, faiss.METRIC_INNER_PRODUCT)
    inverted: Any = faiss.downcast_index(index.base_index)
    inverted.cp.niter, inverted.nprobe, index.k_factor = TRAINING_ROUNDS, LISTS_PROBED, SHORTLIST
    sample = np.random.default_rng(0).permutation(kept)[: TRAINING_PER_LIST * lists]
    index.train(_widened(items[sample]))
    for start in range(0, len(kept), ADDED_AT_ONCE):
        index.add(_widened(items[kept[start : start + ADDED_AT_ONCE]]))
    return partial(_probe, index, np.append(kept, -1), k)


def _stacked(parts: list[Best]) -> Best:
    return Best(*(torch.cat(column).cpu() for column in zip(*parts, strict=True)))


def _probe(index: Any, numbers: Ints, k: int, queries: Floats) -> Ints:
    found: Ints = numbers[index.search(_widened(queries), k)[1]]
    return found


def _first_copies(items: Floats, k: int) -> Ints:
    """At most `k` of equal items, or namesakes would all scan one list of all the others."""
    digests = np.fromiter((xxh3_64_intdigest(row.tobytes()) for row in items), np.uint64)
    groups = np.unique(digests, return_inverse=True)[1]
    return np.flatnonzero(group_ranks(groups, np.zeros(len(items))) < k)


def _widened(vectors: Floats) -> Floats:
    """As faiss's codes need them: float32, and a multiple of 8 wide."""
    return np.pad(vectors, ((0, 0), (0, -vectors.shape[1] % 8))).astype(np.float32)
