"""Files to graphs."""

from collections.abc import Sequence
from pathlib import Path

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph
from sameas_loaders.progress import track
from sameas_loaders.readers.blank_nodes import rename_blank_nodes
from sameas_loaders.readers.draft import Draft
from sameas_loaders.readers.layouts import is_side, read_side, refuse_pair_folder
from sameas_loaders.readers.options import ReadOptions
from sameas_loaders.readers.rdf import RDF_FORMATS, read_rdf
from sameas_loaders.readers.source import format_of
from sameas_loaders.readers.statements import Statements, interpret

__all__ = ["ReadOptions", "read_files"]


def read_files(paths: Sequence[Path], options: ReadOptions = ReadOptions()) -> Graph:
    """Read files that together hold one graph."""
    statements, draft = Statements(), Draft()
    for path in track([Path(path) for path in paths], "Reading"):
        if path.is_dir():
            refuse_pair_folder(path)
        if is_side(path):
            read_side(path, statements)
        elif format_of(path) in RDF_FORMATS:
            read_rdf(path, statements)
        else:
            raise SameasError(f"Cannot tell the format of {path} from its name.")
    rename_blank_nodes(statements)
    interpret(statements, options, draft)
    return draft.graph()
