"""Tables of nodes and tables of edges, as one graph."""

import logging
from collections import Counter
from hashlib import blake2b

from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.graph import Attribute, Name, Relation
from sameas_loaders.names import Role, key_rank, name_role, names_from, tagged_name, term_name
from sameas_loaders.readers.cells import column_values, inert, items
from sameas_loaders.readers.columns import (
    PUBLIC_IDENTIFIERS,
    EdgeColumns,
    edge_columns,
    has_names,
    joining_columns,
    key_column,
    name_columns,
    type_column,
)
from sameas_loaders.readers.draft import Draft
from sameas_loaders.readers.headers import Table
from sameas_loaders.readers.options import ReadOptions
from sameas_loaders.readers.source import plain_name

log = logging.getLogger(__name__)


def add_tables(tables: list[Table], options: ReadOptions, draft: Draft) -> None:
    """Add the tables to `draft`. Without a table of nodes, the ends of edges are the nodes."""
    _check_stated_columns(tables, options)
    _qualify_shared_ids(tables)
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
        if other.grid.path == table.grid.path and not options.sheets:
            raise SameasError(
                f"{table.grid.path} has a table in the sheet {other.grid.sheet!r} and another in "
                f"{table.grid.sheet!r}. Say which to read with --sheet, once for each."
            )


def _qualify_shared_ids(tables: list[Table]) -> None:
    """Where two of neo4j-admin's ID spaces share an id, put the space before every id."""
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
                    table.columns[column] = [v and f"{space}:{v}" for v in table.columns[column]]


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
            draft.types[value] += items(table.columns[kind][row])
    draft.keys.update(keys)
    used = {kind, *(c for c in named if name_role(c)[0] not in (Role.GIVEN, Role.FAMILY))}
    if key and not PUBLIC_IDENTIFIERS.search(key):
        used.add(key)
    return keys, [column for column in table.columns if column not in used]


def _names(table: Table, columns: list[str], row: int, options: ReadOptions) -> list[Name]:
    cells = ((c, tagged_name(text)) for c in columns for text in items(table.columns[c][row]))
    return [name for name in names_from(cells) if options.keeps(name.language)]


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
    cells = [(key, cell) for key, cell in zip(keys, table.columns[column], strict=True) if cell]
    # Small numbers would be found among numbered keys by chance.
    refers = "parent" in column.lower() or not all(cell.isdigit() for _, cell in cells)
    if (
        cells
        and key_rank(column) == 2
        and refers
        and all(c in draft.keys and c != k for k, c in cells)
    ):
        draft.edges[Relation(column, term_name(column))] += cells
        return
    values = column_values(table, column, options.spelling)
    for key, cell in cells:
        draft.attributes[key] += [Attribute(column, value) for value in values[cell]]


def _add_edges(table: Table, columns: EdgeColumns, draft: Draft) -> None:
    log.info("%s: edges from %r to %r.", table.grid.place(), columns.start, columns.end)
    unnamed = table.grid.sheet or plain_name(table.grid.path).stem
    kinds = table.columns[columns.relation] if columns.relation else [""] * len(table.lines)
    relations = {kind: Relation(kind or unnamed, term_name(kind or unnamed)) for kind in set(kinds)}
    rows = zip(table.columns[columns.start], table.columns[columns.end], kinds, strict=True)
    for row, (start, end, kind) in enumerate(rows):
        for key in (start, end):
            if key not in draft.keys:
                problem = f"the unknown node {key!r}" if key else "an empty end"
                raise SameasError(f"{table.place(row)}: this edge has {problem}.")
        draft.edges[relations[kind]].append((start, end))
