"""Links to and from files."""

from sameas.exchange.export import EXPORT_FORMATS, export_links
from sameas.exchange.reading import read_links, read_pairs
from sameas.exchange.writing import write_links

__all__ = ["EXPORT_FORMATS", "export_links", "read_links", "read_pairs", "write_links"]
