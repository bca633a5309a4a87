"""Products of sparse matrices, at the candidate pairs only and at no cost that hubs can square."""

from collections.abc import Iterator

import numpy as np

from sameas.engine.arrays import Floats, Ints, Sparse, group_sum, rows_of
from sameas.engine.pairs import Pairs

CHUNK = 2**21


def product_at(pairs: Pairs, left: Sparse, middle: Sparse, right: Sparse) -> Floats:
    """(left · middle · rightᵀ)[i, j] for each pair (i, j). `middle` has few values in a row."""
    mapped = left @ middle
    result = np.zeros(len(pairs))
    lengths = np.diff(mapped.indptr)[pairs.rows], np.diff(right.indptr)[pairs.columns]
    # Walk the shorter of the two rows, and look its columns up in the longer one.
    shorter = lengths[0] <= lengths[1]
    for chosen, walked, searched, (own, other) in (
        (np.flatnonzero(shorter), mapped, right, pairs.ends),
        (np.flatnonzero(~shorter), right, mapped, pairs.ends[::-1]),
    ):
        chosen = chosen[np.argsort(other[chosen], kind="stable")]  # Keeps look-ups in the cache.
        table = _Table(searched)
        for chunk in _chunks(chosen, np.minimum(*lengths)[chosen]):
            cells = walked[own[chunk]]
            owners = rows_of(cells)
            found = table.get(other[chunk][owners], cells.indices)
            result[chunk] = group_sum(owners, cells.data * found, len(chunk))
    return result


class _Table:
    def __init__(self, matrix: Sparse) -> None:
        matrix.sort_indices()
        self.width = matrix.shape[1]
        self.codes = np.append(rows_of(matrix) * self.width + matrix.indices, 2**62)
        self.values = np.append(matrix.data, 0)

    def get(self, rows: Ints, columns: Ints) -> Floats:
        codes = rows.astype(np.int64) * self.width + columns
        places = np.searchsorted(self.codes, codes)
        return np.where(self.codes[places] == codes, self.values[places], 0)


def _chunks(items: Ints, costs: Ints) -> Iterator[Ints]:
    starts = np.flatnonzero(np.diff(np.cumsum(costs) // CHUNK)) + 1
    yield from np.split(items, starts)
