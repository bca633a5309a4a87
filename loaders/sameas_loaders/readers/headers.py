"""Finding the table in a grid: its header, its columns and the rows that are data."""

import re
from dataclasses import dataclass, field
from itertools import dropwhile
from statistics import median_high

from sameas_loaders.errors import SameasError
from sameas_loaders.readers.grids import LIST, Grid, Row, is_heading
from sameas_loaders.readers.source import format_of, plain_name
from sameas_loaders.values import readings

# neo4j-admin's `personId:ID(Person)`, `born:int` and `aliases:string[]`.
TYPED = re.compile(
    r"(?i)(.*?):(ID|START_ID|END_ID|LABEL|TYPE|IGNORE|string|char|int|long|short|byte|float|double"
    r"|boolean|point|vector|duration|(?:local)?(?:date|time|datetime))(\[\])?(?:\((.*)\))?(\{.*\})?"
)
SPECIAL = ("ID", "START_ID", "END_ID", "LABEL", "TYPE")
TOTAL = re.compile(r"(?i)(?:grand )?(?:totals?|sum|summe|gesamt|totale|totaal|итого|合计|合計):?")
ROW_NUMBERS = re.compile(r"(?i)|#|row(?:[_ ]?(?:no|num|number))?|unnamed: 0")
UNIT = re.compile(r"\D{1,12}")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(eq=False)
class Table:
    grid: Grid
    lines: list[int]
    columns: dict[str, list[str]] = field(default_factory=dict)
    special: dict[str, str] = field(default_factory=dict)
    """The column of each of neo4j-admin's `SPECIAL` fields."""
    spaces: dict[str, str] = field(default_factory=dict)
    """The ID space of each column that holds keys, its own or another table's."""

    @property
    def name(self) -> str:
        return self.grid.sheet or plain_name(self.grid.path).stem

    def place(self, row: int) -> str:
        return self.grid.place(self.lines[row])

    def column(self, name: str) -> str | None:
        """The column that a user means by `name`, in any letter case."""
        folded = {column.casefold(): column for column in self.columns}
        return name if name in self.columns else folded.get(name.strip().casefold())


def find_tables(grids: list[Grid]) -> list[Table]:
    """The table of each grid. A file that is only a neo4j-admin header heads those after it."""
    tables: list[Table] = []
    shared: list[str] | None = None
    for grid in grids:
        if not grid.rows:
            raise SameasError(f"{grid.place()} is empty.")
        first = grid.rows[0].cells
        if _is_admin(first):
            shared = first if len(grid.rows) == 1 and grid is not grids[-1] else None
            if shared:
                continue
        if shared:
            tables.append(_table(grid, shared, grid.rows))
        elif triples := _bare_triples(grid.rows):
            tables.append(_table(grid, [":START_ID", ":TYPE", ":END_ID"], triples))
        else:
            exact = format_of(grid.path) == "parquet" or _is_admin(first)
            start = 0 if exact else _header_row(grid)
            tables.append(_table(grid, grid.rows[start].cells, grid.rows[start + 1 :]))
    return tables


def _is_admin(cells: list[str]) -> bool:
    return any((typed := TYPED.fullmatch(cell)) and "ID" in typed[2].upper() for cell in cells)


def _bare_triples(rows: list[Row]) -> list[Row]:
    """Three columns without a header: the first row's relation or ends come back further down."""
    rows = list(dropwhile(lambda row: not any(row.cells[2:]), rows))  # A title.
    if not rows or any(len(cells) < 3 or any(cells[3:]) for _, cells in rows):
        return []
    first = rows[0].cells[:3]
    heads, relations, tails = zip(*(row.cells[:3] for row in rows), strict=True)
    recurs = first[1] in relations[1:] or not {*heads[1:], *tails[1:]}.isdisjoint(first[::2])
    values = all(first) and not any(map(is_heading, first))
    return rows if recurs and values and not set(heads).isdisjoint(tails) else []


def _header_row(grid: Grid) -> int:
    """Skip titles and export details, which are narrower than the table or lack its headings."""
    top = grid.rows[:100]
    widths = [sum(map(bool, row.cells)) for row in top]
    usual = median_high(widths[len(widths) // 2 :])
    # The corner above a column of row labels is often empty.
    wide = next(i for i, row in enumerate(top) if widths[i] + (not row.cells[0]) >= usual)
    for i, row in enumerate(top[:20]):
        headings = sum(map(is_heading, row.cells))
        fills = 2 * widths[i] >= usual and widths[i] >= min(2, usual)
        # Below a row that could be the header, one such word may just be a value.
        sure = i <= wide or headings > 1 or widths[i] > max(widths[:i])
        if headings and fills and sure:
            return i
    cells = top[wide].cells
    values = readings(cells)
    below = [row.cells for row in top[wide + 1 :] if row.cells != cells]
    recurs = any(a and a == b for row in below for a, b in zip(cells, row, strict=False))
    if recurs or cells[0] in values or any(ISO_DATE.match(min(ways)) for ways in values.values()):
        raise SameasError(
            f"{grid.place(top[wide].line)}: this row holds values. "
            "Add a header that names the columns."
        )
    return wide


def _table(grid: Grid, header: list[str], rows: list[Row]) -> Table:
    rows = [row for row in rows if row.cells != header]  # Files that were joined end to end.
    if rows[1:] and _is_units(rows[0].cells, rows[1].cells):
        rows.pop(0)
    if rows and _is_total(rows[-1].cells, sum(map(bool, header))):
        rows.pop()
    if not rows:
        raise SameasError(f"{grid.place()} has a header but no rows.")
    for line, cells in rows:
        if any(cells[len(header) :]):
            raise SameasError(
                f"{grid.place(line)}: {len(cells)} fields, but the header has {len(header)}. "
                f"Put quotes around a value that holds {grid.separator!r}."
            )
    table = Table(grid, [row.line for row in rows])
    for i, heading in enumerate(header):
        values = [cells[i] if i < len(cells) else "" for _, cells in rows]
        counts_rows = ROW_NUMBERS.fullmatch(heading) and all(map(str.isdigit, values))
        if (heading or any(values)) and not counts_rows:
            _add_column(table, heading or f"column {i + 1}", values)
    if not table.columns:
        raise SameasError(f"{grid.place()} has no column to read.")
    return table


def _is_units(cells: list[str], below: list[str]) -> bool:
    """A row such as `,,EUR,kg` under the header: signs and short words, above numbers only."""
    units = [(unit, value) for unit, value in zip(cells, below, strict=False) if unit]
    return not cells[0] and all(
        UNIT.fullmatch(unit) and value in readings([value]) for unit, value in units
    )


def _is_total(cells: list[str], width: int) -> bool:
    """A last row of sums. A company called Total would fill its other columns too."""
    filled = [cell for cell in cells if cell]
    sums = filled[1:]
    return (
        len(filled) < width
        and bool(TOTAL.fullmatch(filled[0]))
        and set(sums) <= set(readings(sums))
    )


def _add_column(table: Table, name: str, values: list[str]) -> None:
    if typed := TYPED.fullmatch(name):
        kind = typed[2].upper()
        if kind in ("IGNORE", "VECTOR") or (typed[3] and kind in ("FLOAT", "DOUBLE")):
            return
        name = typed[1] or f":{kind}"
        if kind == "LABEL" and kind in table.special:
            name = table.special[kind]
            values = [f"{a};{b}" for a, b in zip(table.columns.pop(name), values, strict=True)]
        if typed[3] or kind == "LABEL":
            values = [value.replace(";", LIST) for value in values]
        if kind in SPECIAL:
            table.special[kind] = name
            table.spaces[name] = typed[4] or ""
    if name in table.columns:
        raise SameasError(f"{table.grid.place()} has two columns called {name!r}. Rename one.")
    table.columns[name] = values
