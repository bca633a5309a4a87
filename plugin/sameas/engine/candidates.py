"""Each entity's most similar entities on the other side, without an n × m matrix."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np
import torch
from scipy.sparse import csr_matrix
from sparse_dot_topn import sp_matmul_topn

from sameas.engine.arrays import Floats, Ints, Sparse, column_counts, rows_of, with_values
from sameas.engine.devices import number_format
from sameas.engine.pairs import Pairs

BLOCK_CELLS = 2**24
LOOKUP_BUDGET = 1000

Rows = TypeVar("Rows", Floats, Sparse)
Sides = tuple[Ints, Ints]


def nearest(
    left: Floats,
    right: Floats,
    k: int,
    device: torch.device,
    among: Sides | None = None,
    asking: Sides | None = None,
) -> Pairs:
    """The `k` largest dot products of each row of `left` (n, d), and of each of `right` (m, d).

    Only rows in `among` are found, and only rows in `asking` (by default the same) search.
    """
    return _both_ways(lambda a, b: _search(a, b, k, device), left, right, among, asking)


def sharing_keys(
    left: Sparse, right: Sparse, k: int, among: Sides | None = None, asking: Sides | None = None
) -> Pairs:
    """The same for sparse rows of weighted keys, such as n-grams or linked neighbours.

    Each row looks up its rarest keys only, as many as lead to `LOOKUP_BUDGET` rows of the other
    side. That keeps the search linear, however common a key is.
    """
    return _both_ways(lambda a, b: _look_up(a, b, k), left, right, among, asking)


def _both_ways(
    search: Callable[[Rows, Rows], Sides],
    left: Rows,
    right: Rows,
    among: Sides | None,
    asking: Sides | None,
) -> Pairs:
    tables, shape = (left, right), (left.shape[0], right.shape[0])
    among = among or (np.arange(shape[0]), np.arange(shape[1]))
    asking = asking or among
    found = Pairs.none(shape)
    for side, other in ((0, 1), (1, 0)):
        if len(asking[side]) and len(among[other]):
            queries, items = search(tables[side][asking[side]], tables[other][among[other]])
            ends = {side: asking[side][queries], other: among[other][items]}
            found |= Pairs.of(ends[0], ends[1], shape)
    return found


def _search(queries: Floats, items: Floats, k: int, device: torch.device) -> Sides:
    k, dtype = min(k, len(items)), number_format(device)
    table = torch.from_numpy(items).to(device, dtype).T
    blocks = torch.from_numpy(queries).split(max(1, BLOCK_CELLS // len(items)))
    found = [(block.to(device, dtype) @ table).topk(k, sorted=False).indices for block in blocks]
    return np.repeat(np.arange(len(queries)), k), torch.cat(found).cpu().numpy().ravel()


def _look_up(queries: Sparse, items: Sparse, k: int) -> Sides:
    rows, costs = rows_of(queries), column_counts(items)[queries.indices]
    order = np.argsort(rows * (items.shape[0] + 1) + costs, kind="stable")
    running = np.cumsum(costs[order])
    spent = np.empty_like(running)
    spent[order] = running - np.append(0, running)[queries.indptr[rows]]
    affordable = with_values(queries, queries.data * ((costs > 0) & (spent <= LOOKUP_BUDGET)))
    if not affordable.nnz:
        return rows[:0], rows[:0]
    found = sp_matmul_topn(csr_matrix(affordable), csr_matrix(items.T), top_n=k, threshold=0.0)
    return rows_of(found), found.indices
