"""Links to files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory
from typing import IO

import polars as pl

from sameas_loaders.errors import SameasError
from sameas_loaders.readers.cells import FORMULA

KEY_COLUMNS = ("source", "target", "replaced")


def padded(links: pl.DataFrame, top_k: int) -> pl.DataFrame:
    """`top_k` rows for each source, with no target where candidates run out. No link is cut."""
    ranks = pl.DataFrame({"rank": range(1, top_k + 1)}).cast(links.schema["rank"])
    kept = links.filter((pl.col("rank") <= top_k) | (pl.col("status") == "linked"))
    return (
        links.select(pl.col("source").unique())
        .join(ranks, how="cross")
        .join(kept, on=["source", "rank"], how="full", coalesce=True)
        .with_columns(pl.col("confidence").fill_null(0), pl.col("status").fill_null("unlinked"))
        .select(links.columns)
        .sort("source", "rank")
    )


def write_table(rows: pl.DataFrame, stream: IO[bytes], format: str) -> None:
    """Write "parquet", "csv" or else TSV."""
    text = [name for name, kind in rows.schema.items() if kind == pl.String]
    if format == "parquet":
        rows.write_parquet(stream)
    elif format == "csv":
        # For spreadsheets: Excel needs the byte-order mark to see UTF-8.
        inert_text(rows, text).write_csv(stream, float_precision=6, include_bom=True)
    else:
        # For programs, which must get their keys back unchanged.
        rows = inert_text(rows, [name for name in text if name not in KEY_COLUMNS])
        rows.write_csv(stream, separator="\t", float_precision=6)


def inert_text(rows: pl.DataFrame, columns: list[str]) -> pl.DataFrame:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return rows.with_columns(pl.col(columns).str.replace(f"^{FORMULA.pattern}", "'$0"))


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside `path` and move into place, so that a failure leaves the old file whole."""
    try:
        if path.exists() and not path.is_file():  # A pipe, or /dev/stdout.
            with path.open("wb") as stream:
                yield stream
            return
        path = path.resolve()
        with TemporaryDirectory(dir=path.parent, prefix=".sameas-") as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as stream:
                yield stream
            if path.exists():
                copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise SameasError(f"Cannot write {path}: {error.strerror or error}.") from None
