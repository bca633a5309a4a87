"""Each entity's most similar entities on the other side, without an n × m matrix."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numpy as np
import torch
from scipy.sparse import csr_array, csr_matrix, vstack
from sparse_dot_topn import sp_matmul_topn

from sameas.engine.arrays import Floats, Ints, Sparse, rows_of, sparse, with_values
from sameas.engine.pairs import Pairs
from sameas.engine.vector_search import Best, compare_all, exact, index_pays, indexed
from sameas.engine.workers import spread

LOOKUP_BUDGET = 1000
PIECE = 8192
"""Queries that one worker takes at a time. They are the same with and without a cluster."""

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
    Past the size where comparing all pairs is quicker, the result is approximate.
    """
    among = among or (np.arange(len(left)), np.arange(len(right)))
    sizes = len(among[0]), len(among[1])
    all_ask = all(map(np.array_equal, among, asking or among))
    if all_ask and min(sizes) and not index_pays(*sizes, device):
        rows, columns = _compare_once(left[among[0]], right[among[1]], k, device)
        return Pairs.of(among[0][rows], among[1][columns], (len(left), len(right)))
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


def _compare_once(left: Floats, right: Floats, k: int, device: torch.device) -> Sides:
    """Both ways from one pass over the products."""
    compare = partial(compare_all, right, k, device, True)
    forth, back = [], Best.none(torch.empty(len(right)))
    for number, (found, (scores, finders)) in enumerate(
        spread(compare, _pieces(left), device.type != "cpu")
    ):
        forth.append(found.numbers)
        back = back.merged(Best(scores, finders + number * PIECE), k)
    rows, columns = _cells(torch.cat(forth).numpy()), _cells(back.numbers.numpy())
    return np.concatenate([rows[0], columns[1]]), np.concatenate([rows[1], columns[0]])


def _search(queries: Floats, items: Floats, k: int, device: torch.device) -> Sides:
    use_index = index_pays(len(queries), len(items), device)
    search = indexed(items, k) if use_index else exact(items, k, device)
    on_gpu = device.type != "cpu" and not use_index
    return _cells(np.concatenate(list(spread(search, _pieces(queries), on_gpu))))


def _cells(found: Ints) -> Sides:
    return np.nonzero(found >= 0)[0], found[found >= 0]


def _look_up(queries: Sparse, items: Sparse, k: int) -> Sides:
    search = partial(_look_up_piece, csr_matrix(items.T), k)
    found = vstack(list(spread(search, _pieces(queries))), format="csr")
    return rows_of(found), found.indices


def _look_up_piece(holders: "csr_matrix[Any]", k: int, queries: Sparse) -> Sparse:
    """`holders` has a row for each key, with the items that have it."""
    rows, keys = rows_of(queries), queries.indices
    costs = holders.indptr[keys + 1] - holders.indptr[keys]
    order = np.argsort(rows * (holders.shape[1] + 1) + costs, kind="stable")
    running = np.cumsum(costs[order])
    spent = np.empty_like(running)
    spent[order] = running - np.append(0, running)[queries.indptr[rows]]
    affordable = with_values(queries, queries.data * ((costs > 0) & (spent <= LOOKUP_BUDGET)))
    if not affordable.nnz:
        return sparse(rows[:0], keys[:0], 0, (queries.shape[0], holders.shape[1]))
    threads = torch.get_num_threads()
    best: Sparse = csr_array(
        sp_matmul_topn(csr_matrix(affordable), holders, k, threshold=0.0, n_threads=threads)
    )
    return best


def _pieces(queries: Rows) -> list[Rows]:
    return [queries[start : start + PIECE] for start in range(0, queries.shape[0], PIECE)]
