"""The cells of a CSV file, a sheet or a Parquet file, as text."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import polars as pl
from fastexcel import FastExcelError

from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.names import Role, key_rank, name_role
from sameas_loaders.readers.limits import MAX_LINE, check_expansion
from sameas_loaders.readers.source import format_of, read_bytes, read_text

WORKBOOKS = ("xlsx", "xlsm", "xls", "ods")
TABLE_FORMATS = ("csv", "tsv", "tab", "txt", "parquet", *WORKBOOKS)
SEPARATORS = "\t;,|"
LIST = "\x1f"
"""Stands between the items of a cell that holds a list."""
# Excel's hint and a code fence are lines of the file, but not rows of the table.
FRAME = re.compile(r"sep=.?|```\w*")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Grid:
    path: Path
    rows: list[Row]
    """The rows that hold anything."""
    sheet: str = ""
    separator: str = ""

    def place(self, line: int | None = None) -> str:
        """Where to look, for a message."""
        where = f"{self.path}, sheet {self.sheet!r}" if self.sheet else str(self.path)
        return f"{where}, {'line' if self.separator else 'row'} {line}" if line else where


def read_grids(path: Path, sheets: Sequence[str] = (), encoding: str | None = None) -> list[Grid]:
    """One grid, or one for each sheet. A file of no other known format is delimited text."""
    try:
        if format_of(path) == "parquet":
            return [_parquet(path)]
        if format_of(path) in WORKBOOKS:
            return _workbook(path, sheets)
    except (
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        FastExcelError,
        zipfile.BadZipFile,
    ) as error:
        raise SameasError(f"Cannot read {path}: {str(error).splitlines()[0]}") from None
    return [split_text(path, read_text(path, encoding))]


def split_text(path: Path, text: str) -> Grid:
    """Split with `csv`, since polars knows no line numbers and no quote after a space."""
    csv.field_size_limit(max(MAX_LINE, csv.field_size_limit()))
    separator = max(SEPARATORS, key=lambda mark: _regularity(text[:200_000], mark))
    try:
        rows = list(_rows(path, text, separator, '"'))
    except SameasError:
        if separator != "\t":
            raise
        rows = list(_rows(path, text, separator, None))  # Plain TSV has no quoting.
    return Grid(path, rows, separator=separator)


def _rows(path: Path, text: str, separator: str, quote: str | None) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    reader = csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=True
    )
    line = 1
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if any(cells) and (any(cells[1:]) or not FRAME.fullmatch(cells[0])):
                yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise SameasError(
            f"{path}, line {line}: a quote is not closed properly ({error})."
        ) from None


def _regularity(sample: str, separator: str) -> tuple[int, bool, int]:
    """How well a separator fits: by the rows of equal width, then for a tab, then by that width."""
    lines = io.StringIO(sample, newline="")
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = list(islice(filter(any, reader), 100))
    split = [row for row in rows if len(row) > 1]
    if (
        split
        and len(rows[0]) == 1
        and is_heading(rows[0][0])
        and not any(map(is_heading, chain(*split)))
    ):
        split = []  # One column of names, some of which hold a comma.
    [(width, count)] = Counter(map(len, split)).most_common(1) or [(1, 0)]
    return count, separator == "\t", width


def is_heading(cell: str) -> bool:
    """Whether a cell is one of the words that head a column of names or keys."""
    if len(cell) > 40 or cell.endswith(":"):
        return False
    return name_role(cell)[0] not in (None, Role.COMPOUND, Role.ALIAS) or key_rank(cell) == 1


def _parquet(path: Path) -> Grid:
    frame = pl.read_parquet(read_bytes(path))
    while structs := [name for name, kind in frame.schema.items() if kind == pl.Struct]:
        frame = frame.unnest(structs, separator=".")
    columns = []
    for name, kind in frame.schema.items():
        if isinstance(kind, pl.List | pl.Array):
            if kind.inner in (pl.String, pl.Categorical):  # Lists of numbers are embeddings.
                columns.append(pl.col(name).cast(pl.List(pl.String)).list.join(LIST))
        elif kind not in (pl.Binary, pl.Duration):
            columns.append(pl.col(name).cast(pl.String))
    frame = frame.select(columns)
    return Grid(path, [Row(0, frame.columns), *_frame_rows(frame)])


def _workbook(path: Path, wanted: Sequence[str]) -> list[Grid]:
    data = read_bytes(path)
    if format_of(path) != "xls":
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_expansion(path, sum(member.file_size for member in archive.infolist()))
    sheets = pl.read_excel(
        data,
        sheet_id=0,
        has_header=False,
        infer_schema_length=0,
        drop_empty_rows=False,
        raise_if_empty=False,
        read_options={"skip_rows": 0},
    )
    for name in wanted:
        if name not in sheets:
            raise SameasError(f"{path}: {unknown('sheet', name, sheets)}")
    grids = [Grid(path, _frame_rows(sheets[name]), name) for name in wanted or sheets]
    # A cover or a page of notes has a single column.
    tables = [grid for grid in grids if wanted or sheets[grid.sheet].width > 1]
    return tables or [grid for grid in grids if grid.rows] or grids[:1]


def _frame_rows(frame: pl.DataFrame) -> list[Row]:
    rows = ([(cell or "").strip() for cell in row] for row in frame.iter_rows())
    return [Row(line, cells) for line, cells in enumerate(rows, 1) if any(cells)]
