"""The two levels that ERAlign aligns: entities on the graphs, and relations on their duals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy.sparse import csr_array, eye_array

from sameas.engine.arrays import Floats, Sparse, unit_rows
from sameas.engine.papers.features import Both, name_features
from sameas.engine.problem import Encoder, Problem
from sameas_loaders.tensors import Tensors, row_shares

Features = Callable[[Both[Sequence[str]], Encoder], Both[Floats]]
# The weight of a self-loop: about one edge for an entity, and all its edges for a relation.
ENTITY_LOOP, RELATION_LOOP = 4.0, 1.0


@dataclass(frozen=True, eq=False)
class Level:
    """The nodes of two graphs: their features H, and adjacencies A with self-loops."""

    features: Both[Floats]
    adjacency: Both[Sparse]
    device: torch.device

    def spread(self, vectors: Both[Floats]) -> Both[Floats]:
        """One hop: A · vectors, with unit rows."""
        return unit_rows(self.adjacency[0] @ vectors[0]), unit_rows(self.adjacency[1] @ vectors[1])


def entity_level(
    problem: Problem, tensors: Both[Tensors], features: Features = name_features
) -> Level:
    total = sum(len(side.triples) for side in tensors)
    source, target = ([entity.name for entity in graph.entities] for graph in problem.graphs)
    left, right = (_with_loops(side.edge_weights(total), ENTITY_LOOP) for side in tensors)
    return Level(features((source, target), problem.encode), (left, right), problem.device)


def relation_level(
    problem: Problem, tensors: Both[Tensors], features: Features = name_features
) -> Level:
    source, target = ([item.name for item in graph.relations] for graph in problem.graphs)
    left, right = (_with_loops(side.dual_adjacency, RELATION_LOOP) for side in tensors)
    return Level(features((source, target), problem.encode), (left, right), problem.device)


def _with_loops(weights: Sparse, loop: float) -> Sparse:
    loops = loop * eye_array(weights.shape[0], dtype=np.float32)
    return row_shares(csr_array(weights + loops))
