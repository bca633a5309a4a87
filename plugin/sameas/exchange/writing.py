"""Links to files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from sameas_loaders.errors import SameasError


def write_links(links: pl.DataFrame, path: Path, top_k: int = 1) -> None:
    """Write exactly `top_k` rows for each source, with no target where candidates run out."""
    ranks = pl.DataFrame({"rank": range(1, top_k + 1)}).cast(links.schema["rank"])
    rows = (
        links.select(pl.col("source").unique())
        .join(ranks, how="cross")
        .join(links, on=["source", "rank"], how="left")
        .with_columns(pl.col("confidence").fill_null(0), pl.col("status").fill_null("unlinked"))
        .select(links.columns)
        .sort("source", "rank")
    )
    with replacing(Path(path)) as stream:
        rows.write_csv(stream, separator="\t", float_precision=6)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside `path` and move into place, so that a failure leaves the old file whole."""
    try:
        with TemporaryDirectory(dir=path.parent, prefix=".sameas-") as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as stream:
                yield stream
            draft.replace(path)
    except OSError as error:
        raise SameasError(f"Cannot write {path}: {error.strerror or error}.") from None
