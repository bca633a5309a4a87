"""Pairs and links from files: whatever `export` writes, and plain lists of two columns."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from sameas.exchange.iris import key_of
from sameas.exchange.sssom import BUILT_IN, expand, prefixes_in, split_head
from sameas.results import LINK_SCHEMA, RELATION_SCHEMA
from sameas_loaders.errors import SameasError
from sameas_loaders.readers.cells import FORMULA
from sameas_loaders.readers.grids import WORKBOOKS, Grid, Row, read_grids, split_text
from sameas_loaders.readers.layouts import keys_of_numbers
from sameas_loaders.readers.rdf import RDF_FORMATS, read_rdf
from sameas_loaders.readers.source import format_of, read_text
from sameas_loaders.readers.statements import EQUIVALENCES, OWL, Statements

log = logging.getLogger(__name__)

Pair = tuple[str, str]

END_COLUMNS = (("source", "target"), ("subject_id", "object_id"), ("left", "right"))
STATUSES = ["linked", "review", "unlinked", "rejected"]
RANGES = {"rank": (1, 2**31 - 1), "confidence": (0, 1)}
VERDICT_COLUMNS = ("status", "label", "match", "is_match", "same", "decision", "verdict")
YES = ("linked", "accepted", "match", "same", "yes", "y", "true", "1", "1.0")
NO = (*STATUSES[1:], "non-match", "no match", "different", "no", "n", "false", "0", "0.0")
HEADING = re.compile(
    r"(?i)(?:.*[_ ])?(?:source|target|left|right|from|to|id|key|uri|iri|entity)"
    r"[12]?(?:[_ ](?:\D*|[12]))?"
)
OAEI_FIELD = re.compile(r".*/heterogeneity/alignment#?(entity1|entity2|relation)")


def read_pairs(path: str | Path) -> list[Pair]:
    """The (source key, target key) pairs that a seeds or gold file says are the same."""
    path = Path(path)
    if format_of(path) in RDF_FORMATS:
        pairs = [(key_of(source), key_of(target)) for source, target in _rdf_pairs(path)]
    else:
        sources, targets = keys_of_numbers(path)
        pairs = [(sources.get(s, s), targets.get(t, t)) for s, t in _table_pairs(path)]
    if not pairs:
        log.warning("%s names no pair as the same.", path)
    return list(dict.fromkeys(pairs))


def read_links(path: str | Path) -> pl.DataFrame:
    """A links file that `align` or `export` wrote, or a table of aligned relations."""
    grid, _ = _grid(Path(path))
    header, rows = _under_header(grid)
    relations = "score" in header and "status" not in header
    needed = RELATION_SCHEMA.names() if relations else LINK_SCHEMA.names()[:5]
    if missing := [name for name in needed if name not in header]:
        raise SameasError(f"{path} is not a links file: it has no column {missing[0]!r}.")
    texts = {
        name: pl.Series([cells[i] or None for _, cells in rows], dtype=pl.String)
        for i, name in enumerate(header)
        if name
    }
    columns = {}
    for name, text in texts.items():
        columns[name], wrong = _typed(name, text)
        if name == "target" and not relations:
            wrong = text.is_null() & (texts["status"].str.to_lowercase() != "unlinked")
        if wrong.any():
            row = wrong.arg_true()[0]
            raise SameasError(f"{grid.place(rows[row].line)}: {text[row] or ''!r} is no {name}.")
    return pl.DataFrame(columns)


def _typed(name: str, text: pl.Series) -> tuple[pl.Series, pl.Series]:
    """A column of a links file in its proper type, and which of its rows do not fit."""
    kind = LINK_SCHEMA.get(name) or RELATION_SCHEMA.get(name, pl.String())
    if name == "status":
        status = text.str.to_lowercase()
        return status, ~status.is_in(STATUSES).fill_null(False)
    if kind == pl.String:
        return text, text.is_null() & (name == "source")
    plain = text.str.normalize("NFKC").str.replace_many([",", "−"], [".", "-"])
    numbers = plain.cast(pl.Float64, strict=False).cast(kind, strict=False)
    wrong = numbers.is_null() & (text.is_not_null() | (name == "rank"))
    if name in RANGES:
        wrong |= ~numbers.is_between(*RANGES[name]).fill_null(True)
    return numbers, wrong


def _rdf_pairs(path: Path) -> list[Pair]:
    statements = Statements()
    read_rdf(path, statements)
    cells: dict[str, dict[str, str]] = {"entity1": {}, "entity2": {}, "relation": {}}
    said: dict[str, Sequence[tuple[str, ...]]] = {**statements.literals}
    for (predicate,), links in statements.links.group_by("relation", maintain_order=True):
        said[predicate] = links.select("head", "tail").rows()
    for predicate, rows in said.items():
        if field := OAEI_FIELD.fullmatch(predicate):
            cells[field[1]].update((row[0], row[1].strip()) for row in rows)
    pairs = statements.take(EQUIVALENCES).select("head", "tail").rows() + [
        (source, cells["entity2"][cell])
        for cell, source in cells["entity1"].items()
        if cell in cells["entity2"] and cells["relation"].get(cell, "=") == "="
    ]
    if said and not pairs and not any("/alignment" in p for p in said):
        raise SameasError(f"{path} holds no owl:sameAs triples and no OAEI alignment.")
    return pairs


def _table_pairs(path: Path) -> Iterator[Pair]:
    grid, prefixes = _grid(path)
    header, rows = _under_header(grid)
    named = (ends for ends in END_COLUMNS if set(ends) <= set(header))
    if ("subject_id" in header) != ("object_id" in header) and "predicate_id" in header:
        raise SameasError(f"{path}: SSSOM needs the columns subject_id and object_id.")
    ends = [header.index(end) for end in next(named, ())] or [0, 1]
    for line, cells in _affirmed(grid, header, rows):
        if not _is_equivalence(dict(zip(header, cells, strict=False)), prefixes):
            continue
        pair = [cells[end] for end in ends if end < len(cells) and cells[end]]
        if len(pair) < 2:
            raise SameasError(f"{grid.place(line)}: expected a source key and a target key.")
        if not header and any(cells[2:]):
            raise SameasError(
                f"{grid.place(line)}: more than two fields. Add a header with source and target."
            )
        is_sssom = "subject_id" in header
        source, target = (key_of(expand(key, prefixes)) if is_sssom else key for key in pair)
        yield source, target


def _affirmed(grid: Grid, header: list[str], rows: list[Row]) -> list[Row]:
    """The rows that say yes, where a column gives a verdict. One left empty says nothing."""
    for i, column in enumerate(header):
        if column not in VERDICT_COLUMNS:
            continue
        unclear = [row for row in rows if row.cells[i].lower() not in ("", *YES, *NO)]
        if column == "label" and len(unclear) == sum(bool(row.cells[i]) for row in rows):
            continue  # These labels are names.
        if unclear:
            line, cells = unclear[0]
            raise SameasError(
                f"{grid.place(line)}: cannot tell whether the {column} {cells[i]!r} means that the "
                "two are the same. Write yes or no, or rename the column."
            )
        rows = [row for row in rows if row.cells[i].lower() in YES]
    return rows


def _is_equivalence(record: dict[str, str], prefixes: dict[str, str]) -> bool:
    """Whether a row of SSSOM says "the same", as a broader or negated one does not."""
    predicate = expand(record.get("predicate_id", OWL + "sameAs"), prefixes)
    return predicate in EQUIVALENCES and not record.get("predicate_modifier")


def _grid(path: Path) -> tuple[Grid, dict[str, str]]:
    """The file's cells, and the prefixes that it may use if it is SSSOM."""
    if format_of(path) in ("parquet", *WORKBOOKS):
        return read_grids(path)[0], BUILT_IN
    head, body = split_head(read_text(path))
    return split_text(path, "\n" * len(head) + body), prefixes_in(head, path)


def _under_header(grid: Grid) -> tuple[list[str], list[Row]]:
    """The header as `subject_id` is spelled, if there is one, and the rows as wide as it is."""
    # A title above the table fills one cell.
    top = next((i for i, row in enumerate(grid.rows) if any(row.cells[1:])), 0)
    headers = [["_".join(c.lower().split()) for c in row.cells] for row in grid.rows[top:][:20]]
    known = [i for i, cells in enumerate(headers) if any(map(set(cells).issuperset, END_COLUMNS))]
    looks = [sum(bool(HEADING.fullmatch(cell)) for cell in cells) > 1 for cells in headers[:2]]
    if not (known or looks in ([True], [True, False]) or format_of(grid.path) == "parquet"):
        return [], grid.rows[top:]
    start = known[0] if known else 0
    header, rows = headers[start], grid.rows[top + start :]
    rows = [Row(line, cells + [""] * (len(header) - len(cells))) for line, cells in rows[1:]]
    if grid.separator in (",", ";"):
        rows = [Row(line, list(map(_as_written, cells))) for line, cells in rows]
    return header, rows


def _as_written(cell: str) -> str:
    """Take off the apostrophe that kept a spreadsheet from running the cell."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell
