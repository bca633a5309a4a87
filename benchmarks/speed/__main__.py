"""Time and peak memory of alignments and of their stages. The figures are in docs/speed.md."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.alignments import against_baseline, interfaces, sizes
from benchmarks.speed.bench import Bench, header, module

AVX2_ONLY = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
}


def encoding(bench: Bench, _: list[str]) -> None:
    header("Instructions", "Format", "Stock, names/s", "Ours, names/s", "Gain", "Least cosine")
    for limits in ({}, AVX2_ONLY):
        print(module("stages", "encoding", bench.data, **limits).output, end="")


def search(bench: Bench, _: list[str]) -> None:
    print(module("stages", "search", bench.data).output, end="")


def ray(bench: Bench, _: list[str]) -> None:
    print(module("stages", "ray", bench.data).output, end="")


BENCHMARKS = {
    "baseline": against_baseline,
    "sizes": sizes,
    "interfaces": interfaces,
    "encoding": encoding,
    "search": search,
    "ray": ray,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=BENCHMARKS)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("pairs", nargs="*", help="zh, ja, fr, dwy100k, contea, 120000-hub, ...")
    parser.add_argument("--work", type=Path, help="a folder that keeps the pairs and vectors")
    arguments = parser.parse_args()
    with TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        BENCHMARKS[arguments.benchmark](Bench(arguments.data, work.absolute()), arguments.pairs)


if __name__ == "__main__":
    main()
