"""Which columns of a table are its key, its names, its types, or the ends of its edges."""

import re
from typing import NamedTuple

from sameas_loaders.names import (
    choose_names,
    is_unique,
    key_properties,
    key_rank,
    name_properties,
    words_of,
)
from sameas_loaders.readers.headers import ISO_DATE, Table
from sameas_loaders.readers.options import ReadOptions

END_WORDS = (
    ("source", "target"),
    ("from", "to"),
    ("head", "tail"),
    ("subject", "object"),
    ("start", "end"),
    ("src", "dst"),
    ("parent", "child"),
    ("quelle", "ziel"),
    ("source", "cible"),
    ("origen", "destino"),
)
RELATION_WORDS = (
    "relation",
    "relationship",
    "predicate",
    "rel",
    "label",
    "type",
    "beziehung",
    "typ",
)
TYPE_WORDS = ("type", "types", "labels", "label", "class", "kind", "typ", "tipo", "тип", "类型")
FILLERS = ("id", "key", "node", "entity", "edge")


class EdgeColumns(NamedTuple):
    start: str
    end: str
    relation: str | None = None


def edge_columns(table: Table, options: ReadOptions) -> EdgeColumns | None:
    """The columns of a table whose header shows it to hold edges."""
    stated = [column for name in options.edge if (column := table.column(name))]
    if stated and len(stated) == len(options.edge):
        return EdgeColumns(stated[0], stated[1], stated[2] if stated[2:] else _relation(table))
    if "START_ID" in table.special and "END_ID" in table.special:
        return EdgeColumns(table.special["START_ID"], table.special["END_ID"], _relation(table))
    if has_names(table, options):
        return None
    for words in END_WORDS:
        start, end = (_called(table, (word,)) for word in words)
        if start and end and not any(map(ISO_DATE.match, table.columns[start])):
            return EdgeColumns(start, end, _relation(table))
    return None


def joining_columns(table: Table, keys: set[str]) -> EdgeColumns | None:
    """The columns of a table such as (person_id, company_id), which holds other tables' keys."""
    ends = [
        column
        for column, values in table.columns.items()
        if 2 * sum(value in keys for value in values) > len(values)
    ]
    return EdgeColumns(ends[0], ends[1], _relation(table)) if len(ends) > 1 else None


def has_names(table: Table, options: ReadOptions) -> bool:
    """Whether the header shows names. A `label` does not count: edges have those too."""
    called = [column for column in name_properties(table.columns) if column.lower() != "label"]
    return bool(called or any(map(table.column, options.names)))


def key_column(table: Table, options: ReadOptions) -> str | None:
    """The column that is meant as the key. It may prove to have gaps or repeats."""
    if stated := (options.key and table.column(options.key)) or table.special.get("ID"):
        return stated
    first = next(iter(table.columns))
    for column in key_properties(table.columns):
        values, rank = table.columns[column], key_rank(column)
        meant = rank == 1 or (rank == 2 and column == first and 2 * len(set(values)) > len(values))
        if any(values) and (meant or (is_unique(values) and (rank < 4 or column == first))):
            return column
    values = table.columns[first]
    codes = all(re.fullmatch(r"[\w:/#-]*\d[\w:/#-]*|\w+://\S+", value) for value in values)
    named = first in name_properties(table.columns)
    return (
        first if codes and is_unique(values) and not (named or ISO_DATE.match(values[0])) else None
    )


def name_columns(table: Table, options: ReadOptions, key: str | None) -> list[str]:
    if stated := [column for name in options.names if (column := table.column(name))]:
        return stated
    called = name_properties(table.columns)
    if called and not any(any(table.columns[column]) for column in called):
        return []  # Nothing else can stand in for names that are missing.
    kind = type_column(table, [])
    columns = {c: values for c, values in table.columns.items() if c not in table.special.values()}
    if kind and kind.lower() != "label":
        columns.pop(kind, None)
    # A key holds the names only where nothing else does.
    others = {column: values for column, values in columns.items() if column != key}
    if key and (key in called or any(" " in v for v in table.columns[key])):
        others = {key: table.columns[key]} | others
    return choose_names(others) or (choose_names({key: table.columns[key]}) if key else [])


def type_column(table: Table, names: list[str]) -> str | None:
    column = table.special.get("LABEL") or _called(table, TYPE_WORDS)
    return None if column in names else column


def _relation(table: Table) -> str | None:
    typed = (
        c for c in table.columns if words_of(c)[:1] in (["relation"], ["relationship"], ["rel"])
    )
    return table.special.get("TYPE") or _called(table, RELATION_WORDS) or next(typed, None)


def _called(table: Table, words: tuple[str, ...]) -> str | None:
    """The first of `words` that heads a column, alone or as in `source_id`."""
    bare = {" ".join(w for w in words_of(c) if w not in FILLERS): c for c in table.columns}
    return next((bare[word] for word in words if word in bare), None)
