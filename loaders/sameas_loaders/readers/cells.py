"""What the cells of a table say: names, lists, missing values, dates and numbers."""

import ast
import json
import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, timedelta
from itertools import chain
from unicodedata import normalize

from sameas_loaders.errors import SameasError
from sameas_loaders.readers.draft import tidy
from sameas_loaders.readers.grids import LIST
from sameas_loaders.readers.headers import ISO_DATE, Table
from sameas_loaders.values import Spelling, readings, shown_spelling

# Not "NA" or "None", which are also a country and a town.
MISSING = re.compile(r"|-+|–|—|\?|[nN]/[aA]|NULL|null|NaN|nan|\\N|#(?:N/A|DIV/0!|[A-Z]+[!?])")
# Leading apostrophes count too, so that taking one off always gives the text back.
FORMULA = re.compile(r"'*(?:\s*[=+@-]|[\t\r])")
DATE_HEADING = re.compile(r"(?i)date|datum|fecha|birth|born|geboren|naissance|founded|gründ")
QUANTITY = re.compile(r"([$€£¥]?) ?(-?\d(?:[\d., ]*\d)?)( ?[$€£¥%]| [^\W\d]{1,3}|)$")
EMBEDDING = re.compile(r"\[\s*+(?:[-+\d.e]++[,\s]*+){8,}\]")
SPREADSHEET_EPOCH = date(1899, 12, 30)


def items(cell: str) -> list[str]:
    """The values in a cell: none, one, or those of a list."""
    values = _listed(cell) if cell.startswith("[") else cell.split(LIST)
    return [value for value in map(tidy, values) if not MISSING.fullmatch(value)]


def _listed(cell: str) -> list[str]:
    """The texts of a list as JSON or pandas writes it. An embedding has none."""
    if EMBEDDING.fullmatch(cell):
        return []
    if cell.startswith(('["', "['", "[]")):
        for parse in (json.loads, ast.literal_eval):
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                # Lone surrogates can be spelled there, but cannot be stored.
                return [v.encode().decode() for v in parse(cell) if isinstance(v, str)]
    return cell.split(LIST)


def keywords(words: Iterable[str]) -> dict[str, str]:
    """The usual spelling of each type or relation, where a row has `company.` for `Company`."""
    counts = Counter(words)
    plain = {word: normalize("NFKC", tidy(word)).casefold().rstrip(".") for word in counts}
    usual: dict[str, str] = {}
    for word in sorted(counts, key=lambda word: (-counts[word], word)):
        usual.setdefault(plain[word], tidy(word))
    return {word: usual[plain[word]] for word in counts}


def inert(text: str) -> str:
    """Text that a spreadsheet will show, and not run as a formula."""
    return f"'{text}" if FORMULA.match(text) else text


def column_values(table: Table, column: str, stated: Spelling) -> dict[str, list[str]]:
    """The values in each distinct cell of a column, with dates and numbers in one spelling."""
    cells = {cell: items(cell) for cell in set(table.columns[column])}
    cells = _without_unit(cells)
    values = set(chain(*cells.values()))
    found = readings(values, stated)
    if any(len(ways) > 1 for ways in found.values()):
        found = readings(values, _table_spelling(table, values, stated))
    if DATE_HEADING.search(column) and any(re.fullmatch(r"\d{5}", value) for value in values):
        found |= _serial_dates(values)
    if doubtful := {value for value, ways in found.items() if len(ways) > 1}:
        for row, cell in enumerate(table.columns[column]):
            for value in doubtful.intersection(cells[cell]):
                raise _ambiguous(table.place(row), column, value, sorted(found[value]))
    spelled = {value: min(ways) for value, ways in found.items()}
    return {cell: [spelled.get(v, v) for v in listed] for cell, listed in cells.items()}


def _without_unit(cells: dict[str, list[str]]) -> dict[str, list[str]]:
    """A unit beside every number says no more than it would in the header."""
    units = set()
    for value in chain(*cells.values()):
        if not (match := QUANTITY.fullmatch(value)):
            return cells
        units.add((match[1], match[3]))
    if len(units) != 1:
        return cells
    return {
        cell: [QUANTITY.sub(r"\2", value) for value in listed] for cell, listed in cells.items()
    }


def _table_spelling(table: Table, values: set[str], stated: Spelling) -> Spelling:
    """Where a column does not show its conventions, the rest of the table may."""
    shown = shown_spelling(chain(*table.columns.values()))
    # Whoever writes 1.234 for a thousand also separates fields with semicolons.
    plain = table.grid.separator != ";" and not any("," in value for value in values)
    decimal = stated.decimal or shown.decimal or ("." if plain else None)
    return Spelling(stated.dates or shown.dates, decimal)


def _serial_dates(values: set[str]) -> dict[str, set[str]]:
    """Dates that a spreadsheet wrote as a count of days."""
    days = (value for value in values if re.fullmatch(r"[1-6]\d{4}", value))
    return {day: {(SPREADSHEET_EPOCH + timedelta(int(day))).isoformat()} for day in days}


def _ambiguous(place: str, column: str, value: str, ways: list[str]) -> SameasError:
    fix = "--dates dmy or --dates mdy" if ISO_DATE.match(ways[0]) else "--decimal . or --decimal ,"
    return SameasError(
        f"{place}: {value!r} in the column {column!r} can be {ways[0]} or {ways[1]}. "
        f"Say which with {fix}."
    )
