"""LightEA (Mao et al., EMNLP 2022) without seeds: three-view label propagation, repeated."""

import numpy as np

from sameas.engine.arrays import Floats, sparse, unit_rows
from sameas.engine.papers.features import Both
from sameas.engine.papers.levels import Level
from sameas.engine.papers.seu import DEPTH
from sameas.engine.papers.similarity import Similarity, from_views, mutual_best, transport
from sameas_loaders.tensors import Tensors

ROUNDS = 2
RELATION_WIDTH, NEIGHBOUR_WIDTH = 16, 48
LABEL_WIDTH = RELATION_WIDTH + NEIGHBOUR_WIDTH
LABEL_WEIGHT = 0.25


def lightea(level: Level, tensors: Both[Tensors]) -> Similarity:
    """Names are the first labels. Then each mutual best pair gets a random label of its own."""
    sides = ThreeViews(tensors[0]), ThreeViews(tensors[1])
    hops = zip(*map(ThreeViews.propagate, sides, level.features), strict=True)
    by_name = similarity = from_views(((1, hop) for hop in hops), level.device)
    random = np.random.default_rng(0)
    for _ in range(ROUNDS):
        linked = mutual_best(transport(similarity.scored)).pairs
        left, right = (np.zeros((size, LABEL_WIDTH), np.float32) for size in linked.shape)
        # Random vectors this long are nearly orthogonal, so they stand in for one-hot labels.
        labels = unit_rows(random.standard_normal((len(linked), LABEL_WIDTH)))
        left[linked.rows] = right[linked.columns] = labels
        triples = sides[0].triple_labels(left), sides[1].triple_labels(right)
        similarity = by_name.mixed(from_views([(1, triples)], level.device), LABEL_WEIGHT)
    return similarity


class ThreeViews:
    """The cube of triples, summed along each of its axes. A relation's reverse is another one."""

    def __init__(self, tensors: Tensors) -> None:
        size, kinds = len(tensors.graph), 2 * len(tensors.graph.relations)
        heads, relations, tails = np.concatenate([tensors.triples, tensors.triples[:, ::-1]]).T
        relations = 2 * relations + (np.arange(len(relations)) >= len(tensors.triples))
        self.triples = heads, relations, tails
        self.side = sparse(heads, tails, 1, (size, size))
        self.front = sparse(heads, relations, 1, (size, kinds))
        self.top = sparse(relations, tails, 1, (kinds, size))

    def propagate(self, labels: Floats) -> list[Floats]:
        """The entities' labels after 0…L hops, each through neighbours and through relations."""
        hops = [labels]
        relations: Floats = np.zeros((self.top.shape[0], labels.shape[1]), np.float32)
        for _ in range(DEPTH):
            spread = self.side @ hops[-1] + self.front @ relations
            relations = unit_rows(self.top @ hops[-1])
            hops.append(unit_rows(spread))
        return hops

    def triple_labels(self, labels: Floats) -> Floats:
        """For each head, Σ label(relation) ⊗ label(tail), with both labels cut short."""
        heads, relations, tails = self.triples
        ways = unit_rows((self.top @ labels)[:, -RELATION_WIDTH:])[relations]
        ends = labels[:, :NEIGHBOUR_WIDTH]
        return unit_rows(
            np.hstack([sparse(heads, tails, way, self.side.shape) @ ends for way in ways.T])
        )
