"""Finished cells and costly stages on disk, so that tables share them and a run can resume."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import signature
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest

from sameas.engine.pairs import Pairs
from sameas.engine.ranking import Scored
from sameas.exchange.writing import replacing

Figures = dict[str, float]


@dataclass(frozen=True)
class Bench:
    data: Path
    folder: Path
    measuring: bool = True
    """If not, a cell that is not in the folder has no figures."""

    def path(self, key: object, suffix: str) -> Path:
        self.folder.mkdir(parents=True, exist_ok=True)
        return self.folder / (xxh3_64_hexdigest(repr(key).encode()) + suffix)

    def scores(self, key: object, compute: Callable[[], Scored]) -> Scored:
        path = self.path(key, ".npz")
        if not path.exists():
            pairs, values = compute()
            with replacing(path) as file:
                np.savez(file, codes=pairs.codes, shape=pairs.shape, values=values)
        with np.load(path) as stored:
            return Scored(Pairs(stored["codes"], tuple(stored["shape"].tolist())), stored["values"])


def cell(measure: Callable[..., Figures]) -> Callable[..., Figures]:
    """Store what `measure(bench, ...)` gives."""

    @wraps(measure)
    def stored(bench: Bench, *arguments: object) -> Figures:
        call = signature(measure).bind(bench, *arguments)
        call.apply_defaults()
        key = repr((measure.__name__, *call.args[1:]))
        path = bench.path(key, ".json")
        if not path.exists():
            if not bench.measuring:
                return {}
            figures = measure(bench, *arguments)
            with replacing(path) as file:
                file.write(json.dumps({"cell": key, "figures": figures}).encode())
        return json.loads(path.read_bytes())["figures"]

    return stored
