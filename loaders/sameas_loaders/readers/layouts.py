"""The folder layouts of the DBP15K and OpenEA benchmarks. Each folder holds two graphs."""

import io
import re
from pathlib import Path

from sameas_loaders.errors import SameasError
from sameas_loaders.readers.draft import edge_table
from sameas_loaders.readers.source import plain_name, read_text
from sameas_loaders.readers.statements import LABEL, Statements

SIDE_FILE = re.compile(r"(ent_ids|triples|rel_triples|attr_triples)_([12])")
NUMBERED_PAIRS = {
    "ref_ent_ids": "ent_ids",
    "sup_ent_ids": "ent_ids",
    "ill_ent_ids": "ent_ids",
    "ref_r_ids": "rel_ids",
    "sup_r_ids": "rel_ids",
}
LITERAL = re.compile(r'(?s)"(.*)"(?:@([\w-]+)|\^\^\S+)?(?: ?\.)?')


def is_side(path: Path) -> bool:
    return bool(SIDE_FILE.fullmatch(plain_name(path).name))


def refuse_pair_folder(folder: Path) -> None:
    if sides := sorted(filter(is_side, folder.iterdir())):
        stem = plain_name(sides[-1]).name[:-1]
        raise SameasError(
            f"{folder} holds two graphs. Name one of them: {folder / stem}1 or {folder / stem}2."
        )


def read_side(path: Path, statements: Statements) -> None:
    """Add the whole side that `path` is a file of."""
    kind, side = plain_name(path).name.rsplit("_", 1)

    def rows(name: str, width: int) -> list[tuple[str, list[str]]]:
        found = [path] if name == kind else sorted(path.parent.glob(f"{name}_{side}*"))
        files = [file for file in found if plain_name(file).name == f"{name}_{side}"]
        return _rows(files[0], width) if files else []

    if kind in ("rel_triples", "attr_triples"):
        statements.add_links(edge_table(edge for _, edge in rows("rel_triples", 3)))
        for _, (key, prop, text) in rows("attr_triples", 3):
            literal = LITERAL.fullmatch(text)
            value, language = literal.groups("") if literal else (text, "")
            statements.literals[prop].append((key, value, language.lower()))
        return

    keys: dict[str, str] = {}
    for place, (number, text) in rows("ent_ids", 2):
        if number in keys:
            raise SameasError(f"{place}: the id {number} is used twice.")
        keys[number] = _key(number, text)
        if keys[number] == number:
            statements.literals[LABEL].append((number, text, ""))
    statements.nodes.update(keys.values())
    relations = {number: iri for _, (number, iri) in rows("rel_ids", 2)}
    edges = []
    for place, (head, relation, tail) in rows("triples", 3):
        if keys and not (head in keys and tail in keys):
            missing = tail if head in keys else head
            raise SameasError(f"{place}: ent_ids_{side} has no entity {missing}.")
        kind = relations.get(relation, relation)
        edges.append((keys.get(head, head), kind, keys.get(tail, tail)))
    statements.add_links(edge_table(edges))


def keys_of_numbers(pairs_file: Path) -> tuple[dict[str, str], dict[str, str]]:
    """The keys behind the numbers in a file such as `ref_ent_ids`. Empty for any other file."""
    listing = NUMBERED_PAIRS.get(plain_name(pairs_file).name)
    files = [pairs_file.with_name(f"{listing}_{side}") for side in (1, 2)]
    source, target = (
        {n: _key(n, text) for _, (n, text) in _rows(file, 2)} if listing and file.exists() else {}
        for file in files
    )
    return source, target


def _key(number: str, text: str) -> str:
    """Some copies list names in place of IRIs, and names are not unique."""
    return text if "://" in text else number


def _rows(path: Path, width: int) -> list[tuple[str, list[str]]]:
    """The fields of each line, with its place for messages."""
    rows = []
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), 1):
        if line.strip():
            fields = [field.strip() for field in line.split("\t", width - 1)]
            if len(fields) < width or not all(fields[:-1]):
                raise SameasError(f"{path}, line {number}: expected {width} tab-separated fields.")
            rows.append((f"{path}, line {number}", fields))
    return rows
