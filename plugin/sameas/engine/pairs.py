"""The sparse list of candidate pairs, on which every score lives."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from scipy.sparse import csr_array

from sameas.engine.arrays import (
    Bools,
    Floats,
    Ints,
    Sparse,
    distinct,
    find,
    group_ranks,
    row_sums,
    rows_of,
)

# Pairs handled at once. Their vectors should fit the processor's cache.
DENSE_CHUNK, SPARSE_CHUNK = 512, 50_000


@dataclass(frozen=True, eq=False)
class Pairs:
    """Distinct (row, column) pairs in sorted order. Scores are arrays of the same length."""

    codes: Ints
    shape: tuple[int, int]

    @classmethod
    def of(cls, rows: Ints, columns: Ints, shape: tuple[int, int]) -> "Pairs":
        return cls(distinct(rows.astype(np.int64) * shape[1] + columns), shape)

    @classmethod
    def stored_in(cls, matrix: Sparse) -> "Pairs":
        return cls.of(rows_of(matrix), matrix.indices, matrix.shape)

    @classmethod
    def none(cls, shape: tuple[int, int]) -> "Pairs":
        return cls(np.empty(0, np.int64), shape)

    @cached_property
    def rows(self) -> Ints:
        return self.codes // self.shape[1]

    @cached_property
    def columns(self) -> Ints:
        return self.codes % self.shape[1]

    @property
    def ends(self) -> tuple[Ints, Ints]:
        return self.rows, self.columns

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, keep: Bools) -> "Pairs":
        return Pairs(self.codes[keep], self.shape)

    def __or__(self, other: "Pairs") -> "Pairs":
        return Pairs(distinct(np.concatenate([self.codes, other.codes])), self.shape)

    def transposed(self) -> "Pairs":
        return Pairs.of(self.columns, self.rows, (self.shape[1], self.shape[0]))

    def find(self, other: "Pairs") -> Ints:
        """Where each of `other` is in this list, or -1."""
        return find(self.codes, other.codes)

    def within(self, other: "Pairs") -> Bools:
        return other.find(self) >= 0

    def carry(self, values: Floats, onto: "Pairs", missing: float = 0) -> Floats:
        """This list's `values` for the pairs of another list."""
        return np.append(values, values.dtype.type(missing))[self.find(onto)]

    def matrix(self, values: Floats) -> Sparse:
        starts = np.searchsorted(self.rows, np.arange(self.shape[0] + 1)).astype(np.int32)
        return csr_array((values, self.columns.astype(np.int32), starts), shape=self.shape)

    def top(self, values: Floats, k: int) -> Bools:
        """The pairs among the best `k` of their row or of their column."""
        return (group_ranks(self.rows, values) < k) | (group_ranks(self.columns, values) < k)

    def dots(self, left: Floats, right: Floats) -> Floats:
        """left[i] · right[j] for each pair (i, j), from arrays of shape (n, d) and (m, d)."""
        tables = torch.from_numpy(left), torch.from_numpy(right)
        rows, columns = (torch.split(torch.from_numpy(end), DENSE_CHUNK) for end in self.ends)
        parts = [
            tables[0].index_select(0, i).float().mul_(tables[1].index_select(0, j)).sum(1)
            for i, j in zip(rows, columns, strict=True)
        ]
        return torch.cat(parts).numpy()

    def sparse_dots(self, left: Sparse, right: Sparse) -> Floats:
        """The same for sparse rows, quickest if they are sorted. The cost is their length."""
        result, (rows, columns) = np.zeros(len(self), np.float32), self.ends
        places = np.flatnonzero(_filled(left, rows) & _filled(right, columns))
        for start in range(0, len(places), SPARSE_CHUNK):
            chunk = places[start : start + SPARSE_CHUNK]
            result[chunk] = row_sums(left[rows[chunk]].multiply(right[columns[chunk]]))
        return result


def _filled(matrix: Sparse, rows: Ints) -> Bools:
    return matrix.indptr[1:][rows] > matrix.indptr[rows]
