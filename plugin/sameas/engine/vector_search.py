"""The items with the largest dot products for each query: exactly, or through an index."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from xxhash import xxh3_64_intdigest

from sameas.engine.arrays import Floats, Ints, group_ranks
from sameas.engine.devices import number_format

Search = Callable[[Floats], Ints]
"""From queries (q, d) to the numbers of their best items (q, k), or -1 where there are too few."""

INDEX_PAYS_ABOVE = {"cpu": 100_000, "gpu": 2_000_000}
"""For a query or an item, the index costs about as much as this many exact comparisons."""
BLOCK_CELLS = 2**24
LIST_SIZE, LISTS_PROBED, SHORTLIST = 256, 128, 4
TRAINING_PER_LIST, TRAINING_ROUNDS = 40, 5
ADDED_AT_ONCE = 65536


def index_pays(queries: int, items: int, device: torch.device) -> bool:
    cost = INDEX_PAYS_ABOVE["cpu" if device.type == "cpu" else "gpu"]
    return queries * items > cost * (queries + items)


def exact(items: Floats, k: int, device: torch.device) -> Search:
    return partial(_compare_all, items, min(k, len(items)), device, number_format(device))


def indexed(items: Floats, k: int) -> Search:
    """An inverted file of 4-bit codes (faiss), whose shortlist is ranked again on 8-bit values.

    A query visits a fixed number of lists of about a fixed size, however many items there are.
    """
    import faiss

    kept = _first_copies(items, k)
    lists, width = max(1, len(kept) // LIST_SIZE), _widened(items[:1]).shape[1]
    recipe = f"IVF{lists}_HNSW32,PQ{width // 4}x4fs,Refine(SQ8)"
    index: Any = faiss.index_factory(width, recipe, faiss.METRIC_INNER_PRODUCT)
    inverted: Any = faiss.downcast_index(index.base_index)
    inverted.cp.niter, inverted.nprobe, index.k_factor = TRAINING_ROUNDS, LISTS_PROBED, SHORTLIST
    sample = np.random.default_rng(0).permutation(kept)[: TRAINING_PER_LIST * lists]
    index.train(_widened(items[sample]))
    for start in range(0, len(kept), ADDED_AT_ONCE):
        index.add(_widened(items[kept[start : start + ADDED_AT_ONCE]]))
    return partial(_probe, index, np.append(kept, -1), k)


def _compare_all(
    items: Floats, k: int, device: torch.device, dtype: torch.dtype, queries: Floats
) -> Ints:
    table = torch.tensor(items, dtype=dtype, device=device).T
    blocks = torch.tensor(queries, dtype=dtype, device=device).split(
        max(1, BLOCK_CELLS // len(items))
    )
    found = [(block @ table).topk(k, sorted=False).indices for block in blocks]
    return torch.cat(found).cpu().numpy()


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
