"""The names of `sameas_loaders` that are public, so that users import from one package."""

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph
from sameas_loaders.readers import ReadOptions, read_files
from sameas_loaders.tensors import Tensors

__all__ = ["Graph", "ReadOptions", "SameasError", "Tensors", "read_files"]
