"""Files to graphs."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph
from sameas_loaders.progress import track
from sameas_loaders.readers.blank_nodes import rename_blank_nodes
from sameas_loaders.readers.draft import Draft
from sameas_loaders.readers.grids import TABLE_FORMATS, Grid, read_grids
from sameas_loaders.readers.headers import find_tables
from sameas_loaders.readers.layouts import is_side, read_side, refuse_pair_folder
from sameas_loaders.readers.options import ReadOptions
from sameas_loaders.readers.rdf import RDF_FORMATS, read_rdf
from sameas_loaders.readers.source import format_of
from sameas_loaders.readers.statements import Statements, interpret
from sameas_loaders.readers.tables import add_tables

__all__ = ["Files", "ReadOptions", "list_files", "read_files"]

Files = str | PathLike[str] | Sequence[str | PathLike[str]]
"""A file, a folder of files, or several of either."""
FORMATS = (*RDF_FORMATS, *TABLE_FORMATS)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Reading makes millions of objects and no cycles, and looking for some took a third of it."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_collector_paused()
def read_files(paths: Files, options: ReadOptions = ReadOptions()) -> Graph:
    """Read files, or folders of files, that together hold one graph."""
    statements, draft = Statements(), Draft()
    grids: list[Grid] = []
    for path in track(list_files(paths), "Reading"):
        if is_side(path):
            read_side(path, statements)
        elif format_of(path) in RDF_FORMATS:
            read_rdf(path, statements)
        else:
            grids += read_grids(path, options.sheets, options.encoding)
    rename_blank_nodes(statements)
    interpret(statements, options, draft)
    add_tables(find_tables(grids), options, draft)
    return draft.graph()


def list_files(paths: Files) -> list[Path]:
    """The files that `read_files` would read, each once."""
    paths = [paths] if isinstance(paths, str | PathLike) else paths
    return list({file.resolve(): file for path in paths for file in _files(Path(path))}.values())


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise SameasError(f"There is no file {path}.")
    if path.is_dir():
        refuse_pair_folder(path)
        visible = (file for file in path.iterdir() if not file.name.startswith((".", "~$")))
        if files := sorted(file for file in visible if format_of(file) in FORMATS):
            return files
        raise SameasError(f"{path} holds no file that ends in one of: {', '.join(FORMATS)}.")
    if not is_side(path) and format_of(path) not in FORMATS:
        raise SameasError(
            f"Cannot tell the format of {path}. Its name must end in one of: {', '.join(FORMATS)}."
        )
    return [path]
