"""Aligning files, without a database."""

from collections.abc import Iterable, Sequence
from os import PathLike
from pathlib import Path

from sameas.results import Alignment
from sameas.settings import Knowledge, Settings
from sameas_loaders.readers import ReadOptions, read_files

Files = str | PathLike[str] | Sequence[str | PathLike[str]]


def align_files(
    source: Files,
    target: Files,
    settings: Settings = Settings(),
    *,
    seeds: Iterable[tuple[str, str]] = (),
    options: tuple[ReadOptions, ReadOptions] = (ReadOptions(), ReadOptions()),
) -> Alignment:
    """Each side is a file, a folder or several files. The same side twice finds its duplicates."""
    sides = [_paths(source), _paths(target)]
    same = options[0] == options[1] and len({frozenset(map(Path.resolve, s)) for s in sides}) == 1
    left = read_files(sides[0], options[0])
    right = left if same else read_files(sides[1], options[1])

    from sameas.alignment import align_graphs  # After reading, so that a bad file fails quickly.

    return align_graphs(left, right, settings, Knowledge(frozenset(seeds)))


def _paths(files: Files) -> list[Path]:
    return [Path(files)] if isinstance(files, str | PathLike) else list(map(Path, files))
