"""What commands print: tables and progress."""

import csv
import sys
from collections.abc import Iterable, Sequence
from typing import Any

# Stored text must not drive the terminal.
_CONTROLS = {code: f"\\x{code:02x}" for code in [*range(9), *range(11, 32), *range(127, 160)]}


def printable(text: str) -> str:
    return text.translate(_CONTROLS)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A table on a terminal, and TSV when piped."""
    cells = (["" if value is None else str(value) for value in row] for row in rows)
    if not sys.stdout.isatty():
        csv.writer(sys.stdout, delimiter="\t", lineterminator="\n").writerows([columns, *cells])
        return
    from rich.box import SIMPLE_HEAD
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    table = Table(*(Column(Text(name), overflow="fold") for name in columns), box=SIMPLE_HEAD)
    for row in cells:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console().print(table)


def show_progress(items: Sequence[Any], description: str) -> Iterable[Any]:
    if not sys.stderr.isatty():
        return items
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    return track(items, escape(description), console=Console(stderr=True), transient=True)
