"""Links to and from files."""

from sameas.exchange.reading import read_pairs
from sameas.exchange.writing import write_links

__all__ = ["read_pairs", "write_links"]
