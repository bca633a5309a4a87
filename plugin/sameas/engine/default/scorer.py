"""A small network, fitted beforehand, that turns a pair's features into log-odds."""

import json
from dataclasses import dataclass
from importlib.resources import files

import numpy as np
import torch

from sameas.engine.arrays import Floats
from sameas.engine.default.features import Features

CHUNK = 8192


@dataclass(frozen=True)
class Scorer:
    features: list[str]
    layers: list[tuple[torch.Tensor, torch.Tensor]]
    """Weights and biases, with a SiLU between one layer and the next."""

    @classmethod
    def shipped(cls) -> "Scorer":
        return cls.loads(files(__package__).joinpath("scorer.json").read_text(encoding="utf-8"))

    @classmethod
    def loads(cls, text: str) -> "Scorer":
        stored = json.loads(text)
        layers = [
            (torch.tensor(weights), torch.tensor(biases)) for weights, biases in stored["layers"]
        ]
        return cls(stored["features"], layers)

    def dumps(self) -> str:
        layers = [
            [part.detach().double().round(decimals=5).tolist() for part in layer]
            for layer in self.layers
        ]
        return json.dumps({"features": self.features, "layers": layers}, separators=(",", ":"))

    def __call__(self, features: Features, size: int) -> Floats:
        log_odds = np.empty(size, np.float32)
        with torch.no_grad():
            for start in range(0, size, CHUNK):
                rows = range(start, min(start + CHUNK, size))
                log_odds[start : rows.stop] = self.forward(self.table(features, rows)).numpy()
        return log_odds

    def table(self, features: Features, rows: range) -> torch.Tensor:
        """These pairs' features. An absent one is zero, and a single value is everyone's."""
        columns = np.zeros((len(self.features), len(rows)), np.float32)
        for column, name in zip(columns, self.features, strict=True):
            if (values := features.get(name)) is not None:
                column[:] = values if len(values) == 1 else values[rows.start : rows.stop]
        return torch.from_numpy(columns).T

    def forward(self, rows: torch.Tensor) -> torch.Tensor:
        for weights, biases in self.layers[:-1]:
            rows = torch.nn.functional.silu(torch.nn.functional.linear(rows, weights, biases))
        return torch.nn.functional.linear(rows, *self.layers[-1])[:, 0]
