"""EVA (Liu et al., AAAI 2021) with names in place of images, as in ERAlign's Appendix D."""

from functools import partial
from typing import Any

import numpy as np
import torch
from scipy.sparse import block_diag, csr_array
from torch.nn.functional import normalize

from sameas.engine.arrays import Ints, Sparse, rows_of, with_values
from sameas.engine.pairs import Pairs
from sameas.engine.papers.levels import Level
from sameas.engine.papers.similarity import Similarity, from_views, mutual_best
from sameas_loaders.progress import track

WIDTH = 128
SEED_SHARE = 0.1
STAGES, EPOCHS = 4, 20
BATCH = 1024
TABLE_RATE, LAYER_RATE, WEIGHT_DECAY = 0.01, 5e-4, 0.01
ALPHA, BETA = 15, 10
STRUCTURE_WEIGHT = 0.25


def eva(level: Level) -> Similarity:
    """Train a GCN on the most similar names, and after each stage on all mutual best pairs too."""
    by_name = from_views([(1, level.features)], level.device)
    pairs, values = mutual_best(by_name.scored)
    count = int(np.ceil(SEED_SHARE * min(pairs.shape)))
    seeds = pairs[np.argsort(np.argsort(-values, kind="stable")) < count]
    if not len(seeds):
        return by_name
    network, linked = Network(level), seeds
    for _ in track(range(STAGES), "Training"):
        network.fit(linked)
        left, right = np.split(network.embed().detach().numpy(), [pairs.shape[0]])
        by_structure = Similarity(by_name.pairs, partial(Pairs.dots, left=left, right=right))
        linked = seeds | mutual_best(by_name.mixed(by_structure, STRUCTURE_WEIGHT).scored).pairs
    searched = from_views([(1, (left, right))], level.device)
    return by_name.mixed(searched, STRUCTURE_WEIGHT)


class Network:
    """Two graph convolutions over a free vector for each node. On the CPU, so that runs repeat."""

    def __init__(self, level: Level) -> None:
        edges = csr_array(block_diag(level.adjacency))
        degrees = np.diff(edges.indptr).astype(np.float64)
        self.edges = with_values(edges, (degrees[rows_of(edges)] * degrees[edges.indices]) ** -0.5)
        self.random = np.random.default_rng(0)
        shapes = [(edges.shape[0], WIDTH), (WIDTH, WIDTH), (WIDTH, WIDTH)]
        self.weights = [
            torch.tensor(self.random.normal(0, WIDTH**-0.5, shape)).float().requires_grad_()
            for shape in shapes
        ]
        self.optimiser = torch.optim.AdamW(
            self.weights[:1], TABLE_RATE, weight_decay=WEIGHT_DECAY, fused=True
        )
        self.optimiser.add_param_group({"params": self.weights[1:], "lr": LAYER_RATE})

    def embed(self, nodes: Ints | slice = slice(None)) -> torch.Tensor:
        table, first, second = self.weights
        hidden = torch.relu(_multiply(self.edges, table) @ first)
        return normalize(_multiply(self.edges[nodes], hidden) @ second)

    def fit(self, linked: Pairs) -> None:
        for _ in range(EPOCHS):
            batch = self.random.permutation(len(linked))[:BATCH]
            nodes = np.append(linked.rows[batch], linked.shape[0] + linked.columns[batch])
            left, right = self.embed(nodes).chunk(2)
            self.optimiser.zero_grad()
            torch.autograd.backward(nca_loss(left @ right.T))
            self.optimiser.step()


def nca_loss(cosines: torch.Tensor) -> torch.Tensor:
    """EVA's loss: right pairs are on the diagonal, and the nearest wrong ones count most."""
    wrong = torch.exp(ALPHA * cosines) * (1 - torch.eye(len(cosines)))
    apart = (torch.log1p(wrong.sum(0)) + torch.log1p(wrong.sum(1))) / ALPHA
    return (apart - BETA * torch.log1p(cosines.diagonal().relu())).mean()


class _SparseProduct(torch.autograd.Function):
    """SciPy's sparse product, which is several times faster on a CPU than torch's."""

    @staticmethod
    def forward(context: Any, matrix: Sparse, dense: torch.Tensor) -> torch.Tensor:
        context.matrix = matrix
        return torch.from_numpy(matrix @ dense.detach().numpy())

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[None, torch.Tensor]:
        return None, torch.from_numpy(context.matrix.T @ gradients[0].numpy())


def _multiply(matrix: Sparse, dense: torch.Tensor) -> torch.Tensor:
    product: torch.Tensor = _SparseProduct.apply(matrix, dense)
    return product
