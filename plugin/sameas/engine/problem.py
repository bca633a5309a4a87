"""What every method starts from."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import perf_counter

import torch

from sameas.engine.arrays import Floats
from sameas_loaders.graph import Graph

Encoder = Callable[[Sequence[str]], Floats]
"""Gives a unit vector for each text."""


class Stopwatch:
    """Seconds by stage. A stage inside another is not counted twice."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        start, counted = perf_counter(), sum(self.seconds.values())
        yield
        inner = sum(self.seconds.values()) - counted
        self.seconds[stage] = self.seconds.get(stage, 0) + perf_counter() - start - inner


@dataclass(frozen=True)
class Problem:
    """Two graphs in content order, and the means to compare their texts."""

    source: Graph
    target: Graph
    encode: Encoder
    device: torch.device
    timed: Stopwatch = field(default_factory=Stopwatch)

    @property
    def graphs(self) -> tuple[Graph, Graph]:
        return self.source, self.target

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.source), len(self.target)
