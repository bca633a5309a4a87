"""Time and peak memory of alignments and of their stages. The figures are in docs/speed.md."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.alignments import against_baseline, interfaces, sizes
from benchmarks.speed.bench import Bench, module
from sameas.settings import DEFAULT_MODEL

ALIGNMENTS = {"baseline": against_baseline, "sizes": sizes, "interfaces": interfaces}
STAGES = ("encoding", "search", "ray")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=[*ALIGNMENTS, *STAGES])
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument(
        "pairs", nargs="*", help="zh, ja, fr, dwy100k, contea, 100000, 100000-hard, ..."
    )
    parser.add_argument("--work", type=Path, help="a folder that keeps the pairs")
    parser.add_argument("--model", default=DEFAULT_MODEL, help="the encoder for `sizes`")
    parser.add_argument("--one-in", type=int, default=1, help="the baseline encodes a sample")
    arguments = parser.parse_args()
    if arguments.benchmark in STAGES:
        print(module("stages", arguments.benchmark, arguments.data).output, end="")
        return
    with TemporaryDirectory() as scratch:
        work = arguments.work or Path(scratch)
        work.mkdir(parents=True, exist_ok=True)
        bench = Bench(arguments.data, work.absolute(), arguments.model, arguments.one_in)
        ALIGNMENTS[arguments.benchmark](bench, arguments.pairs)


if __name__ == "__main__":
    main()
