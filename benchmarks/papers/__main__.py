"""Rebuild the papers' tables as Markdown, with the published figures in brackets."""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.papers import eralign, udcea
from benchmarks.papers.layout import markdown
from benchmarks.papers.store import Bench
from sameas_loaders.errors import SameasError, unknown

TABLES = eralign.TABLES | udcea.TABLES


def main() -> None:
    parser = ArgumentParser("python -m benchmarks.papers", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of benchmark data")
    parser.add_argument("tables", nargs="*", help=f"by default all of: {', '.join(TABLES)}")
    parser.add_argument("--keep", type=Path, help="store finished cells here, and reuse them")
    parser.add_argument("--stored", action="store_true", help="show kept cells, and measure none")
    options = parser.parse_intermixed_args()
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder.")
    for name in set(options.tables) - TABLES.keys():
        parser.error(unknown("table", name, TABLES))
    with TemporaryDirectory() as scratch:
        bench = Bench(options.data, options.keep or Path(scratch), not options.stored)
        try:
            for name in options.tables or TABLES:
                print(f"\n{name}: {TABLES[name].__doc__}\n")
                for line in markdown(TABLES[name](bench)):
                    print(line, flush=True)
        except SameasError as error:
            parser.exit(1, f"{error}\n")


if __name__ == "__main__":
    main()
