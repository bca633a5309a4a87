"""Array types, and the few operations that every stage shares."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Ints: TypeAlias = NDArray[np.integer[Any]]
Floats: TypeAlias = NDArray[np.floating[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Sparse: TypeAlias = "csr_array[Any, tuple[int, int]]"


def sparse(rows: Ints, columns: Ints, values: Floats | float, shape: tuple[int, int]) -> Sparse:
    """A float32 matrix in which repeated cells add up."""
    data = np.broadcast_to(np.asarray(values, np.float32), rows.shape)
    return csr_array((data, (rows.astype(np.int32), columns.astype(np.int32))), shape=shape)


def with_values(matrix: Sparse, values: Floats | Bools) -> Sparse:
    """The same cells with other values, less those that are zero, in order within each row."""
    cells = (values.astype(np.float32), matrix.indices.copy(), matrix.indptr.copy())
    result: Sparse = csr_array(cells, shape=matrix.shape)
    result.eliminate_zeros()
    result.sort_indices()
    return result


def rows_of(matrix: Sparse) -> Ints:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))


def row_sums(matrix: Sparse) -> Floats:
    """Unlike SciPy's `sum`, it never sorts the matrix."""
    sums = np.zeros(matrix.shape[0], matrix.dtype)
    filled = np.flatnonzero(np.diff(matrix.indptr))
    sums[filled] = np.add.reduceat(matrix.data, matrix.indptr[filled])
    return sums


def column_counts(matrix: Sparse) -> Ints:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def unit_rows(vectors: Floats) -> Floats:
    """Scale each row to length 1. Rows of zeros stay as they are."""
    vectors = vectors.astype(np.float32, copy=False)
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    unit: Floats = vectors / np.maximum(lengths, 1e-9)[:, None]
    return unit


def unit_sparse_rows(matrix: Sparse) -> Sparse:
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
    lengths = np.maximum(np.sqrt(row_sums(squares)), 1e-9)
    return with_values(matrix, matrix.data / np.repeat(lengths, np.diff(matrix.indptr)))


def group_sum(groups: Ints, values: Floats | Bools, size: int) -> Floats:
    return np.bincount(groups, values, size).astype(np.float64, copy=False)


def group_max(groups: Ints, values: Floats, size: int, empty: float = -np.inf) -> Floats:
    result = np.full(size, empty, values.dtype)
    np.maximum.at(result, groups, values)
    return result


def group_ranks(groups: Ints, values: Floats) -> Ints:
    """Each value's place in its group, from 0 for the largest. Ties keep their order."""
    # One integer sort is several times faster than a lexsort. The bits of a float32 sort as
    # the number does, once those of the negative ones are flipped.
    bits = (np.float32(0) - values.astype(np.float32)).view(np.int32).astype(np.int64)
    order = np.argsort(
        (groups.astype(np.int64) << 32) + (bits ^ ((bits >> 32) & 0x7FFFFFFF)), kind="stable"
    )
    sizes = np.bincount(groups)
    ranks = np.empty(len(order), np.int64)
    ranks[order] = np.arange(len(order)) - (np.cumsum(sizes) - sizes)[groups[order]]
    return ranks


def best_rival(groups: Ints, values: Floats, size: int, empty: float = 0) -> Floats:
    """For each value, the largest other value in its group, or `empty` if that is larger."""
    best = group_max(groups, values, size, empty)[groups]
    on_top = values == best
    second = group_max(groups[~on_top], values[~on_top], size, empty)[groups]
    alone = on_top & (group_sum(groups, on_top, size)[groups] == 1)
    return np.where(alone, second, best)


def distinct(values: Ints) -> Ints:
    """Sorted, without repeats."""
    values = np.sort(values)
    firsts: Bools = np.append(True, values[1:] != values[:-1])[: len(values)]
    return values[firsts]


def find(ordered: Ints, wanted: Ints) -> Ints:
    """The first place of each wanted value in a sorted array, or -1."""
    if not len(ordered):
        return np.full(len(wanted), -1)
    places = np.searchsorted(ordered, wanted)
    return np.where(ordered.take(places, mode="clip") == wanted, places, -1)


def spans(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Unroll the ranges [start, start + count): which range each item is from, and the item."""
    which = np.repeat(np.arange(len(counts)), counts)
    return which, np.arange(len(which)) + (starts - np.cumsum(counts) + counts)[which]
