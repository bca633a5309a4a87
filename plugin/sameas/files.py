"""Aligning files, without a database."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from sameas.results import Alignment
from sameas.settings import Knowledge, Settings
from sameas_loaders.graph import Graph
from sameas_loaders.readers import Files, ReadOptions, list_files, read_files

if TYPE_CHECKING:
    from sameas.engine.papers import Base


def align_files(
    source: Files,
    target: Files,
    settings: Settings = Settings(),
    *,
    seeds: Iterable[tuple[str, str]] = (),
    options: tuple[ReadOptions, ReadOptions] = (ReadOptions(), ReadOptions()),
    base: "Base | None" = None,
) -> Alignment:
    """Each side is a file, a folder or several files. The same side twice finds its duplicates.

    `base` is as for `align_graphs`.
    """
    graphs = read_sides(source, target, options)

    from sameas.alignment import align_graphs  # After reading, so that a bad file fails quickly.

    return align_graphs(*graphs, settings, Knowledge(frozenset(seeds)), base=base)


def read_sides(
    source: Files, target: Files, options: tuple[ReadOptions, ReadOptions]
) -> tuple[Graph, Graph]:
    """Both graphs, which are one object where the same files are read in the same way."""
    sides = {frozenset(map(Path.resolve, list_files(side))) for side in (source, target)}
    left = read_files(source, options[0])
    same = len(sides) == 1 and options[0] == options[1]
    return left, left if same else read_files(target, options[1])
