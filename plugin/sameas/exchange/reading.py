"""Pairs and links from files."""

from pathlib import Path

from sameas_loaders.errors import SameasError
from sameas_loaders.readers.source import read_text


def read_pairs(path: Path) -> list[tuple[str, str]]:
    """The (source key, target key) pairs of a seeds or gold file."""
    pairs = []
    for number, line in enumerate(read_text(path).splitlines(), 1):
        if line.strip():
            fields = line.split("\t")
            if len(fields) < 2:
                raise SameasError(f"{path}, line {number}: expected a source and a target key.")
            pairs.append((fields[0], fields[1]))
    return pairs
