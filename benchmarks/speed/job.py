"""One alignment through the Python API, which prints its stages' seconds and its accuracy.

python -m benchmarks.speed.job PAIR [METHOD [MODEL]]
"""

import json
import sys
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter

import sameas
from benchmarks.speed.bench import GB
from sameas.encoder import CachedEncoder
from sameas.engine.arrays import Floats
from sameas.exchange import read_pairs
from sameas.settings import DEFAULT_MODEL
from sameas_loaders.readers import read_files


def main(pair: Path, method: str = "default", model: str = DEFAULT_MODEL) -> None:
    def counting(texts: Sequence[str]) -> Floats:
        encoded.update(texts)
        return CachedEncoder(model)(texts)

    encoded: set[str] = set()
    start = perf_counter()
    source, target = (read_files([pair / f"{side}.nt"]) for side in ("source", "target"))
    seeds = [link for file in pair.glob("seeds.tsv") for link in read_pairs(file)]
    read = perf_counter() - start
    settings, knowledge = sameas.Settings(method, model=model), sameas.Knowledge(frozenset(seeds))
    result = sameas.align_graphs(source, target, settings, knowledge, encoder=counting)
    seconds = perf_counter() - start

    scores = sameas.evaluate(
        result.links, read_pairs(pair / "gold.tsv"), complete=pair.name[0].isdigit()
    )
    expected = sameas.estimate(source, target, settings)
    figures = {
        "seconds": seconds,
        "read": read,
        "stages": result.timings,
        "hits1": scores.hits1,
        "precision": scores.precision,
        "recall": scores.recall,
        "encoded": len(encoded),
        "estimated": f"{expected.cached_seconds:.0f}–{expected.seconds:.0f} s, "
        f"{expected.least_memory / GB:.1f}–{expected.memory / GB:.1f} GB",
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
