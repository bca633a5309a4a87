"""One alignment through the Python API, which prints its stages' seconds and its accuracy.

python -m benchmarks.speed.job PAIR [METHOD]
"""

import json
import sys
from pathlib import Path
from time import perf_counter

import sameas
from sameas.exchange import read_pairs
from sameas_loaders.readers import read_files


def main(pair: Path, method: str = "default") -> None:
    start = perf_counter()
    source, target = (read_files([pair / f"{side}.nt"]) for side in ("source", "target"))
    seeds = [link for file in pair.glob("seeds.tsv") for link in read_pairs(file)]
    read = perf_counter() - start
    settings = sameas.Settings(method)
    result = sameas.align_graphs(source, target, settings, sameas.Knowledge(frozenset(seeds)))
    seconds = perf_counter() - start

    scores = sameas.evaluate(result.links, read_pairs(pair / "gold.tsv"))
    expected = sameas.estimate(source, target, settings)
    figures = {
        "seconds": seconds,
        "read": read,
        "stages": result.timings,
        "hits1": scores.hits1,
        "precision": scores.precision,
        "expected_seconds": expected.seconds,
        "expected_memory": expected.memory,
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
