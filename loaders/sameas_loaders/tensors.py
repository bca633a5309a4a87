"""A graph as the tensors that alignment models take, with the map back to its keys."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from sameas_loaders.graph import Graph

if TYPE_CHECKING:
    import torch

Matrix: TypeAlias = "csr_array[Any, tuple[int, int]]"
Indices: TypeAlias = NDArray[np.int64]

# An entity with d kinds of relation makes d² dual triples, and says ever less about any of them.
MAX_RELATIONS_PER_ENTITY = 300


@dataclass(frozen=True, eq=False)
class Tensors:
    """The tensors of a graph of n entities and r relations, each computed on first use."""

    graph: Graph

    @property
    def entity_keys(self) -> list[str]:
        """The key of each entity index."""
        return self.graph.keys

    @property
    def relation_keys(self) -> list[str]:
        """The key of each relation index."""
        return [relation.key for relation in self.graph.relations]

    @property
    def triples(self) -> Indices:
        """Rows of (head, relation, tail)."""
        return self.graph.triples

    @cached_property
    def neighbour_triples(self) -> Indices:
        """The triples and their reverses, sorted and without repeats: ERAlign's T'."""
        both = np.concatenate([self.triples, self.triples[:, ::-1]])
        both = both[np.lexsort(both.T[::-1])]
        kept: Indices = both[np.diff(both, axis=0, prepend=-1).any(axis=1)]
        return kept

    @cached_property
    def adjacency(self) -> Matrix:
        """ERAlign's Eq. 1, (n, n): rows sum to 1, and a rarer relation weighs more."""
        return row_shares(self.edge_weights(len(self.triples)))

    def edge_weights(self, total: int) -> Matrix:
        """The numerators of Eq. 1: Σ log(total / |T_r|) over the relations r between i and j."""
        heads, relations, tails = self.neighbour_triples.T
        weights = rarity(np.bincount(self.triples[:, 1]), total)[relations]
        return csr_array((weights, (heads, tails)), shape=(len(self.graph), len(self.graph)))

    @cached_property
    def incidence(self) -> Matrix:
        """(n, r), 1 where an entity joins a relation to others in the dual graph."""
        heads, relations, _ = self.neighbour_triples.T
        shape = len(self.graph), len(self.graph.relations)
        touches = csr_array((np.ones(len(heads), np.float32), (heads, relations)), shape=shape)
        kinds = np.diff(touches.indptr)
        touches.data[:] = np.repeat(kinds <= MAX_RELATIONS_PER_ENTITY, kinds)
        touches.eliminate_zeros()
        return touches

    @cached_property
    def dual_triples(self) -> Indices:
        """Rows of (p, entity, q) for all relations p and q that touch the entity, even p = q."""
        entities, relations = self.incidence.nonzero()
        cells, others = self.incidence[entities].nonzero()
        return np.column_stack([relations[cells], entities[cells], others]).astype(np.int64)

    @cached_property
    def dual_adjacency(self) -> Matrix:
        """Eq. 1 on the dual graph, (r, r), whose nodes are relations and edges are entities."""
        sizes = np.diff(self.incidence.indptr).astype(np.int64) ** 2
        weighted = self.incidence * rarity(sizes, int(sizes.sum()))[:, None]
        return row_shares(csr_array(self.incidence.T @ weighted))

    def to_torch(self) -> "dict[str, torch.Tensor]":
        """`triples` and `dual_triples` as long tensors, and both adjacencies as sparse ones."""
        import torch

        def convert(matrix: Matrix) -> torch.Tensor:
            cells = matrix.tocoo()
            indices, values = torch.tensor(np.array(cells.coords)), torch.tensor(cells.data)
            tensor = torch.sparse_coo_tensor(indices, values, cells.shape, check_invariants=True)
            return tensor.coalesce()

        return {
            "triples": torch.tensor(self.triples),
            "adjacency": convert(self.adjacency),
            "dual_triples": torch.tensor(self.dual_triples),
            "dual_adjacency": convert(self.dual_adjacency),
        }


def rarity(counts: NDArray[np.integer[Any]], total: int) -> NDArray[np.float32]:
    """log(total / count). It stays above 0, or a graph with one relation would lose its edges."""
    weights = np.log(np.maximum(total / np.maximum(counts, 1), 1 + 1e-6))
    return np.asarray(weights, np.float32)


def row_shares(matrix: Matrix) -> Matrix:
    """Each value as a share of its row's sum."""
    sums = np.repeat(matrix.sum(axis=1), np.diff(matrix.indptr))
    return csr_array((matrix.data / sums, matrix.indices, matrix.indptr), shape=matrix.shape)
