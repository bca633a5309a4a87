"""Rebuild the scorer: python -m benchmarks.fit DATA [--without FOLD]"""

from pathlib import Path
from typing import Annotated

import typer

import sameas.engine.default
from benchmarks.datasets import FOLDERS
from benchmarks.fit.folds import FOLDS, fold_file
from benchmarks.fit.records import records
from benchmarks.fit.scenarios import scenarios
from benchmarks.fit.training import feature_names, train
from sameas.encoder import CachedEncoder
from sameas.settings import DEFAULT_MODEL


def main(
    data: Path,
    without: Annotated[str | None, typer.Option(help=f"One of {', '.join(FOLDS)}.")] = None,
) -> None:
    names = [name for name in FOLDERS if not without or name not in FOLDS[without]]
    worlds = [*records(), *(world for name in names for world in scenarios(data, name))]
    encoder = CachedEncoder(DEFAULT_MODEL)
    scorer = train(worlds, encoder, feature_names(encoder), lambda line: print(line, flush=True))
    shipped = Path(sameas.engine.default.__file__).with_name("scorer.json")
    (fold_file(without) if without else shipped).write_text(scorer.dumps() + "\n")


if __name__ == "__main__":
    typer.run(main)
