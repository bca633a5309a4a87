"""What an alignment will take, from the size of its graphs, and the refusal of what cannot fit."""

import math
import os
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import NamedTuple

import psutil

from sameas.settings import Settings
from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph

GB = 10**9
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Cost(NamedTuple):
    seconds: float
    memory: float


# Set from the runs of `python -m benchmarks.speed sizes`, whose hardware is in docs/speed.md.
START, MODEL = Cost(2, 0.75e9), Cost(7, 1.7e9)
ENTITY, TRIPLE, TEXT = Cost(100e-6, 3500), Cost(15e-6, 300), Cost(40e-6, 1500)
VECTOR = Cost(100e-6, 4000)
OTHER_METHODS = Cost(1e-3, 20_000)
"""For each entity, beyond the default method, which they run too."""
OPERATIONS_PER_NAME = 1.4e9
"""LaBSE's 85 million weights, multiplied and added for each of about eight tokens."""


@dataclass(frozen=True)
class Size:
    """Both graphs together."""

    entities: int
    triples: int
    texts: int
    """Names and attribute values."""

    @classmethod
    def of(cls, source: Graph, target: Graph) -> "Size":
        entities = source.entities + target.entities
        texts = sum(len(item.names) + len(item.attributes) for item in entities)
        return cls(len(entities), len(source.triples) + len(target.triples), texts)


@dataclass(frozen=True)
class Estimate:
    size: Size
    seconds: float
    """If every name that the other graph lacks needs the transformer. Usually fewer do."""
    cached_seconds: float
    """If none does. Neither time includes reading the graphs or writing the links."""
    memory: float
    """The peak, in bytes, in the first case."""
    least_memory: float
    """The peak in the second. A job is refused when even this is too much."""
    available_memory: float

    @property
    def fits(self) -> bool:
        return self.least_memory <= self.available_memory


def estimate(source: Graph, target: Graph, settings: Settings = Settings()) -> Estimate:
    """The time and memory that `align_graphs` will need on this machine."""
    size, names = Size.of(source, target), _names_to_encode(source, target, settings)
    least, rate = _engine(size, settings), _names_per_second(settings.device)
    encoding = MODEL.seconds + names / rate  # Relations' names may need the model too.
    return Estimate(
        size,
        least.seconds + names * VECTOR.seconds + encoding,
        least.seconds,
        least.memory + names * VECTOR.memory + MODEL.memory,
        least.memory,
        available_memory(),
    )


def check_fits(size: Size, settings: Settings) -> None:
    needed, available = _engine(size, settings).memory, available_memory()
    if needed <= available:
        return
    changes = ["Use a machine with more memory", "align one label or part of the graphs at a time"]
    if settings.method != "default" and _engine(size, Settings()).memory <= available:
        changes.append("use the default method")
    if size.texts > 2 * size.entities:
        changes.append("leave properties out with --ignore")
    raise SameasError(
        f"Aligning {size.entities:,} entities and {size.triples:,} triples needs at least "
        f"{needed / GB:,.1f} GB of memory, and {available / GB:,.1f} GB is available. "
        f"{', or '.join(changes)}. To try anyway, set SAMEAS_MEMORY to a larger number of GB."
    )


def available_memory() -> float:
    """What this process may grow to: `SAMEAS_MEMORY`, or else what its machine has to give."""
    if stated := os.environ.get("SAMEAS_MEMORY"):
        return _gigabytes(stated) * GB
    limits = [path.read_text().strip() for path in map(Path, CONTAINER_LIMITS) if path.is_file()]
    free = psutil.virtual_memory().available + psutil.Process().memory_info().rss
    return min([free, *(int(limit) for limit in limits if limit.isdigit())])


def _gigabytes(text: str) -> float:
    try:
        number = float(text.upper().removesuffix("B").removesuffix("G"))
    except ValueError:
        number = math.nan
    if not 0 < number < math.inf:
        raise SameasError(f"SAMEAS_MEMORY must be a number of GB, such as 16, not {text!r}.")
    return number


def _engine(size: Size, settings: Settings) -> Cost:
    parts = [(START, 1), (ENTITY, size.entities), (TRIPLE, size.triples), (TEXT, size.texts)]
    if settings.method != "default":
        parts.append((OTHER_METHODS, size.entities))
    return Cost(
        sum(cost.seconds * count for cost, count in parts),
        sum(cost.memory * count for cost, count in parts),
    )


def _names_to_encode(source: Graph, target: Graph, settings: Settings) -> int:
    """The default method settles most of the names that are spelled alike in both graphs."""
    left, right = (
        {name.text for item in graph.entities for name in item.names} for graph in (source, target)
    )
    return len(
        left ^ right if settings.method == "default" and source is not target else left | right
    )


def _names_per_second(device_name: str) -> float:
    """From the time that this device takes for one matrix product of the transformer's."""
    import torch

    from sameas.engine.devices import choose_device, number_format

    device = choose_device(device_name)
    rows, weights = torch.ones(2, 2048, 768, dtype=number_format(device), device=device)
    times = []
    for _ in range(9):
        start = perf_counter()
        (rows @ weights.T)[0, 0].item()
        times.append(perf_counter() - start)
    return float(2 * rows.numel() * len(weights) / median(times) / OPERATIONS_PER_NAME)
