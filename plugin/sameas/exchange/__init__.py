"""Links to and from files."""

from sameas.exchange.export import export_links, links_format, write_links
from sameas.exchange.reading import read_links, read_pairs

__all__ = ["export_links", "links_format", "read_links", "read_pairs", "write_links"]
