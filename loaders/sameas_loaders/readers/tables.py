"""Tables of nodes and tables of edges, as one graph."""

import logging
import re
from collections import Counter
from hashlib import blake2b
from itertools import chain

import polars as pl

from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.graph import Attribute, Name
from sameas_loaders.names import (
    PUBLIC_IDENTIFIERS,
    Role,
    counts_rows,
    key_rank,
    name_role,
    names_from,
    tagged_name,
)
from sameas_loaders.readers.cells import column_values, inert, items, keywords
from sameas_loaders.readers.columns import (
    EdgeColumns,
    edge_columns,
    has_names,
    joining_columns,
    key_column,
    name_columns,
    type_column,
)
from sameas_loaders.readers.draft import EDGE_SCHEMA, Draft, edge_table, tidy
from sameas_loaders.readers.grids import LIST
from sameas_loaders.readers.headers import Table
from sameas_loaders.readers.options import ReadOptions
from sameas_loaders.readers.references import find_references, qualify_shared_ids

log = logging.getLogger(__name__)


def add_tables(tables: list[Table], options: ReadOptions, draft: Draft) -> None:
    """Add the tables to `draft`. Without a table of nodes, the ends of edges are the nodes."""
    _check_stated_columns(tables, options)
    find_references(tables, options)
    qualify_shared_ids(tables)
    places: dict[str, tuple[Table, int]] = {}
    nodes: list[tuple[Table, list[str], list[str]]] = []
    edges: list[tuple[Table, EdgeColumns]] = []
    for table in sorted(tables, key=lambda table: not has_names(table, options)):
        columns = edge_columns(table, options)
        if not columns and not has_names(table, options):
            columns = joining_columns(table, draft.keys)
        if columns:
            edges.append((table, columns))
        else:
            _refuse_second_sheet(table, [other for other, _, _ in nodes], options)
            nodes.append((table, *_add_nodes(table, options, draft, places)))
    for table, keys, columns_left in nodes:
        for column in columns_left:
            _add_property(table, column, keys, options, draft)
    if not draft.keys:
        draft.keys = {
            key for table, ends in edges for end in ends[:2] for key in table.columns[end] if key
        }
        draft.name_after_keys(draft.keys)
    for table, ends in edges:
        _add_edges(table, ends, draft)


def _check_stated_columns(tables: list[Table], options: ReadOptions) -> None:
    for name in filter(None, (options.key, *options.names, *options.edge)):
        if tables and not any(table.column(name) for table in tables):
            known = (column for table in tables for column in table.columns)
            raise SameasError(f"{tables[0].grid.place()}: {unknown('column', name, known)}")


def _refuse_second_sheet(table: Table, others: list[Table], options: ReadOptions) -> None:
    for other in others:
        if other.grid.path == table.grid.path and not (options.sheets or table.spaces):
            raise SameasError(
                f"{table.grid.path} has a table in the sheet {other.grid.sheet!r} and another in "
                f"{table.grid.sheet!r}. Say which to read with --sheet, once for each."
            )


def _add_nodes(
    table: Table, options: ReadOptions, draft: Draft, places: dict[str, tuple[Table, int]]
) -> tuple[list[str], list[str]]:
    """Add keys, names and types. Gives the rows' keys, and the columns that are left."""
    key = key_column(table, options)
    named = name_columns(table, options, key)
    kind = type_column(table, named)
    log.info(
        "%s: keys from %s, names from %s.",
        table.grid.place(),
        repr(key) if key else "the names",
        " and ".join(map(repr, named)) or "no column",
    )
    names = [_names(table, named, row, options) for row in range(len(table.lines))]
    keys = table.columns[key] if key else _keys_from_names(table, names)
    for row, value in enumerate(keys):
        if not value:
            raise SameasError(f"{table.place(row)}: the key {key!r} is empty.")
        if value in places:
            first, first_row = places[value]
            raise SameasError(
                f"{table.place(row)}: duplicate key {value!r}, first used in "
                f"{first.place(first_row)}. Make it unique, or name another column with --key."
            )
        places[value] = table, row
        draft.add_names(value, names[row])
    if kind:
        types = [items(cell) for cell in table.columns[kind]]
        usual = keywords(chain(*types))
        for value, words in zip(keys, types, strict=True):
            draft.types[value] += (usual[word] for word in words)
    draft.keys.update(keys)
    used = {kind, *(c for c in named if name_role(c)[0] not in (Role.GIVEN, Role.FAMILY))}
    if key and not PUBLIC_IDENTIFIERS.search(key):
        used.add(key)
    return keys, [column for column in table.columns if column not in used]


def _names(table: Table, columns: list[str], row: int, options: ReadOptions) -> list[Name]:
    found = []
    for column in columns:
        cell = table.columns[column][row]
        if name_role(column)[0] is Role.ALIAS:
            cell = cell if cell.startswith("[") else re.sub("[;|]", LIST, cell)
        found += [(column, tagged_name(text)) for text in items(cell)]
    return [name for name in names_from(found) if options.keeps(name.language)]


def _keys_from_names(table: Table, names: list[list[Name]]) -> list[str]:
    """Keys that a person can read. Namesakes are told apart by their content, not their row."""
    texts = [min(row, key=lambda name: (name.alias, name)).text if row else "" for row in names]
    counts, seen = Counter(texts), Counter[str]()
    keys = []
    for text, *cells in zip(texts, *table.columns.values(), strict=True):
        if not text or counts[text] > 1:
            text = f"{text} #{blake2b(repr(sorted(cells)).encode(), digest_size=4).hexdigest()}"
        seen[text] += 1
        # A links file holds keys as they are, so these must not look like formulas.
        keys.append(inert(text.lstrip()) + (f"-{seen[text]}" if seen[text] > 1 else ""))
    return keys


def _add_property(
    table: Table, column: str, keys: list[str], options: ReadOptions, draft: Draft
) -> None:
    cells = table.columns[column]
    if _holds_keys(table, column, keys, draft):
        _add_references(table, column, keys, draft)
    elif not counts_rows(column, cells):
        values = column_values(table, column, options.spelling)
        for key, cell in zip(keys, cells, strict=True):
            for value in values[cell]:
                draft.attributes[key].append(Attribute(column, value))


def _holds_keys(table: Table, column: str, keys: list[str], draft: Draft) -> bool:
    if column in table.spaces:
        return column != table.special.get("ID")
    cells = [(key, cell) for key, cell in zip(keys, table.columns[column], strict=True) if cell]
    return (
        key_rank(column) == 2
        and all(cell in draft.keys and cell != key for key, cell in cells)
        # Small numbers would be found among numbered keys by chance.
        and not all(cell.isdigit() for _, cell in cells)
    )


def _add_references(table: Table, column: str, keys: list[str], draft: Draft) -> None:
    """An extract often lacks some of the rows that it refers to, so that is only a warning."""
    cells = table.columns[column]
    rows = zip(keys, cells, strict=True)
    draft.edges.append(edge_table((key, column, cell) for key, cell in rows if cell in draft.keys))
    log.info("%s: edges from the column %r.", table.grid.place(), column)
    if lost := [row for row, cell in enumerate(cells) if cell not in draft.keys and items(cell)]:
        log.warning(
            "%s: left out the edge to the unknown node %r (%d in this column).",
            table.place(lost[0]),
            cells[lost[0]],
            len(lost),
        )


def _add_edges(table: Table, columns: EdgeColumns, draft: Draft) -> None:
    log.info("%s: edges from %r to %r.", table.grid.place(), columns.start, columns.end)
    starts, ends = table.columns[columns.start], table.columns[columns.end]
    if draft.keys.isdisjoint(chain(starts, ends)):  # As in GraphRAG's tables, which give names.
        by_name = _keys_by_name(draft)
        starts, ends = ([by_name.get(tidy(c), c) for c in cells] for cells in (starts, ends))
    for row, pair in enumerate(zip(starts, ends, strict=True)):
        for key in pair:
            if key not in draft.keys:
                problem = f"the unknown node {key!r}" if key else "an empty end"
                raise SameasError(f"{table.place(row)}: this edge has {problem}.")
    kinds = table.columns[columns.relation] if columns.relation else [""] * len(starts)
    usual = keywords(kinds)
    relations = [usual[kind] or table.name for kind in kinds]
    draft.edges.append(pl.DataFrame([starts, relations, ends], EDGE_SCHEMA, orient="col"))


def _keys_by_name(draft: Draft) -> dict[str, str]:
    pairs = {(name.text, key) for key, names in draft.names.items() for name in names}
    uses = Counter(text for text, _ in pairs)
    return {text: key for text, key in pairs if uses[text] == 1}
