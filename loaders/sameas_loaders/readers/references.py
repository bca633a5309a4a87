"""Tables that refer to each other by id, as a relational database's do."""

import re

from sameas_loaders.names import key_rank, words_of
from sameas_loaders.readers.cells import items
from sameas_loaders.readers.columns import edge_columns, has_names, key_column, type_column
from sameas_loaders.readers.headers import Table
from sameas_loaders.readers.options import ReadOptions

SUPERIORS = ("parent", "manager", "supervisor")


def find_references(tables: list[Table], options: ReadOptions) -> None:
    """Put each foreign key in the ID space of its table, as neo4j-admin's headers would."""
    plain = [table for table in tables if not table.special]
    keys = {table: key for table in plain if (key := _own_key(table, options))}
    for table in plain:
        for column, cells in table.columns.items():
            if key_rank(column) != 2 or column == keys.get(table):
                continue
            # pandas turns whole numbers into floats when some are missing.
            if all(re.fullmatch(r"(?:\d+\.0)?", cell) for cell in cells):
                cells[:] = [cell.removesuffix(".0") for cell in cells]
            for target, key in keys.items():
                if _points_to(column, table, target, key) and _mostly(cells, target.columns[key]):
                    table.spaces[column] = target.name
    if any(space != table.name for table in plain for space in table.spaces.values()):
        for table, key in keys.items():
            if not type_column(table, []):
                table.special["LABEL"] = ":LABEL"
                table.columns[":LABEL"] = [table.name] * len(table.lines)
            table.special["ID"], table.spaces[key] = key, table.name


def qualify_shared_ids(tables: list[Table]) -> None:
    """Where two ID spaces share an id, put the space before every id."""
    ids = {
        (table.spaces[column], value)
        for table in tables
        if (column := table.special.get("ID"))
        for value in table.columns[column]
    }
    if len({value for _, value in ids}) < len(ids):
        for table in tables:
            for column, space in table.spaces.items():
                if space:
                    table.columns[column] = [
                        f"{space}:{cell}" if items(cell) else "" for cell in table.columns[column]
                    ]


def _own_key(table: Table, options: ReadOptions) -> str | None:
    joins = [key_rank(column) for column in table.columns][:2] == [2, 2]
    if edge_columns(table, options) or (joins and not has_names(table, options)):
        return None
    return key_column(table, options)


def _points_to(column: str, table: Table, target: Table, key: str) -> bool:
    """Whether a column is called after a table or its key, as `company_id` after `companies`."""
    words = words_of(column)
    if words == words_of(key) or (target is table and words[0] in SUPERIORS):
        return True
    plural = "".join(words_of(target.name)[-1:]).replace("people", "persons")
    noun = words[-1 if key_rank(words[0]) else -2]
    return plural in (noun, f"{noun}s", f"{noun}es", f"{noun}n", f"{noun}en", f"{noun[:-1]}ies")


def _mostly(cells: list[str], keys: list[str]) -> bool:
    filled = set(filter(items, set(cells)))
    return 2 * len(filled.intersection(keys)) >= len(filled) > 0
