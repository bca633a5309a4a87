"""Each entity's most similar entities on the other side, without an n × m matrix."""

import numpy as np
import torch
from sparse_dot_topn import sp_matmul_topn

from sameas.engine.arrays import Floats, Ints, Sparse, column_counts, rows_of, with_values
from sameas.engine.devices import number_format
from sameas.engine.pairs import Pairs

BLOCK_CELLS = 2**24


def nearest(left: Floats, right: Floats, k: int, device: torch.device) -> Pairs:
    """The `k` largest dot products of each row of `left` (n, d), and of each of `right` (m, d)."""
    shape = len(left), len(right)
    if not all(shape):
        return Pairs.none(shape)
    forward, backward = _search(left, right, k, device), _search(right, left, k, device)
    return Pairs.of(*forward, shape) | Pairs.of(backward[1], backward[0], shape)


def _search(queries: Floats, items: Floats, k: int, device: torch.device) -> tuple[Ints, Ints]:
    k, dtype = min(k, len(items)), number_format(device)
    table = torch.from_numpy(items).to(device, dtype).T
    blocks = torch.from_numpy(queries).split(max(1, BLOCK_CELLS // len(items)))
    found = [(block.to(device, dtype) @ table).topk(k, sorted=False).indices for block in blocks]
    return np.repeat(np.arange(len(queries)), k), torch.cat(found).cpu().numpy().ravel()


def sharing_keys(left: Sparse, right: Sparse, k: int, budget: int = 1000) -> Pairs:
    """The same for sparse rows of weighted keys, such as n-grams or linked neighbours.

    Each row looks up its rarest keys only, as many as lead to `budget` rows of the other side.
    That keeps the search linear, however common a key is.
    """
    return _look_up(left, right, k, budget) | _look_up(right, left, k, budget).transposed()


def _look_up(queries: Sparse, items: Sparse, k: int, budget: int) -> Pairs:
    if not (queries.nnz and items.nnz):
        return Pairs.none((queries.shape[0], items.shape[0]))
    rows, costs = rows_of(queries), column_counts(items)[queries.indices]
    order = np.argsort(rows * (items.shape[0] + 1) + costs, kind="stable")
    running = np.cumsum(costs[order])
    spent = np.empty_like(running)
    spent[order] = running - np.append(0, running)[queries.indptr[rows]]
    affordable = with_values(queries, queries.data * ((costs > 0) & (spent <= budget)))
    found = sp_matmul_topn(affordable, items.T.tocsr().astype(np.float32), top_n=k, threshold=0.0)
    return Pairs.stored_in(found)
