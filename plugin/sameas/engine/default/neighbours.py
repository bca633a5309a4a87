"""Evidence from edges: neighbours that are linked, and links two hops away."""

from functools import cache

import numpy as np
import torch
from scipy.sparse import block_diag
from torch.nn.functional import embedding_bag

from sameas.engine.arrays import Floats, Sparse, row_sums, sparse
from sameas.engine.default.facts import Comparison, Facts
from sameas.engine.default.features import Features
from sameas.engine.default.vocabulary import alike
from sameas.engine.ordering import tags
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem
from sameas.engine.ranking import Scored
from sameas_loaders.graph import Graph

LABELS, LABEL_SIZE = 65521, 128


class Neighbours:
    def __init__(self, problem: Problem) -> None:
        source, target = problem.graphs
        self._facts = _edges(source), _edges(target)
        self._tags = [(tags(graph) % LABELS).astype(np.int64) for graph in problem.graphs]
        self._walks = [_walk(facts) for facts in self._facts]
        names = [r.name for r in source.relations], [r.name for r in target.relations]
        uses = np.bincount(source.triples[:, 1]), np.bincount(target.triples[:, 1])
        by_name = alike(problem, names, uses)
        self._alike = block_diag([by_name, by_name], format="csr")

    def compare(self, anchors: Scored, links: Scored) -> Comparison:
        return Comparison(self._facts, self._alike, anchors, links)

    def surroundings(self, pairs: Pairs, anchors: Scored) -> Features:
        """Give both ends of each link one random label, spread it two hops, and compare."""
        rows, columns = anchors.pairs.ends
        labels = (self._tags[0][rows] + self._tags[1][columns]) % LABELS
        spread = []
        for (walk, returning), end in zip(self._walks, anchors.pairs.ends, strict=True):
            own = _product(sparse(end, labels, anchors.values, (walk.shape[0], LABELS)), _labels())
            reached = _product(walk, _product(walk, own))
            # An entity's own label comes back in two hops, and would only confirm its present link.
            reached -= own.mul_(torch.from_numpy(returning)[:, None])
            # Where nothing else arrives, what is left of it is rounding, which must stay small.
            lengths = torch.maximum(reached.norm(dim=1), 1e-3 * own.norm(dim=1)).clamp(min=1e-9)
            spread.append(reached.div_(lengths[:, None]).numpy())
        return {"two_hops": pairs.dots(*spread)}


def relation_scores(roles: Scored) -> Scored:
    """Relations that link the same things in the same direction."""
    shape = roles.pairs.shape[0] // 2, roles.pairs.shape[1] // 2
    rows, columns = roles.pairs.ends
    forward = (rows < shape[0]) & (columns < shape[1])
    return Scored(Pairs.of(rows[forward], columns[forward], shape), roles.values[forward])


def _edges(graph: Graph) -> Facts:
    heads, relations, tails = graph.triples[graph.triples[:, 0] != graph.triples[:, 2]].T
    count = len(graph.relations)
    owners, values = np.concatenate([heads, tails]), np.concatenate([tails, heads])
    roles = np.concatenate([relations, relations + count])
    order = np.argsort(owners * len(graph) + values, kind="stable")  # Eases each round's sort.
    return Facts(owners[order], roles[order], values[order], (len(graph), 2 * count))


def _walk(facts: Facts) -> tuple[Sparse, Floats]:
    """The adjacency with symmetric normalisation, and the diagonal of its square."""
    weights = facts.shares / np.sqrt(facts.degrees[facts.owners] * facts.degrees[facts.values])
    walk = sparse(facts.owners, facts.values, weights, (facts.shape[0], facts.shape[0]))
    return walk, row_sums(walk.multiply(walk))


def _product(matrix: Sparse, table: torch.Tensor) -> torch.Tensor:
    """`matrix @ table`, several times faster than SciPy's, and on all cores."""
    cells, starts, weights = map(torch.from_numpy, (matrix.indices, matrix.indptr, matrix.data))
    return embedding_bag(cells, table, starts[:-1], mode="sum", per_sample_weights=weights)


@cache
def _labels() -> torch.Tensor:
    rng = np.random.default_rng(0)
    return torch.from_numpy(rng.standard_normal((LABELS, LABEL_SIZE), np.float32))
