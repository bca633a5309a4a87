"""Graphs in Neo4j: loaded from files, or defined over nodes that are already there."""

from sameas_loaders.store.locating import Locator, locator
from sameas_loaders.store.reading import StoredGraph, read_graph

__all__ = ["Locator", "StoredGraph", "locator", "read_graph"]
