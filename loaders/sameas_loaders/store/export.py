"""Nodes and relationships out of Neo4j. Rows are the driver's cost, so they come as columns."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from sameas_cypher import statement
from sameas_loaders.progress import track
from sameas_loaders.store.database import BATCH, Tx, batches, run
from sameas_loaders.store.definition import Definition
from sameas_loaders.store.nodes import Node


def loaded_nodes(tx: Tx, graph: str, label: str) -> Iterator[tuple[str, Node]]:
    """Yield the element id and the content of each node, in the order of their keys."""
    page = statement("graphs/read_loaded", label=label)
    start = ""
    while True:
        [(ids, labels, properties)] = tx.run(page, graph=graph, start=start, limit=BATCH)
        yield from zip(ids, map(Node, labels, properties), strict=True)
        if len(ids) < BATCH:
            return
        start = properties[-1]["key"] + "\0"  # The smallest key that comes later.


def edges(tx: Tx, ids: Sequence[str], *, loaded: bool) -> tuple[list[str], NDArray[np.int64]]:
    """Return the types of the relationships among `ids`, and distinct (head, type, tail) rows.

    With `loaded`, these are the relationships that a load made. Otherwise they are all but links.
    """
    positions = {id_: i for i, id_ in enumerate(ids)}
    codes: dict[str, int] = {}
    parts = [np.empty((0, 3), np.int64)]
    for batch in track(batches(ids), "Reading relationships"):
        [(heads, types, tails)] = run(tx, "graphs/read_edges", ids=batch, loaded=loaded)
        first = positions[batch[0]]
        # An end that is missing is outside the graph, or newer than the list of nodes.
        rows = dict.fromkeys(
            (first + head, codes.setdefault(type_, len(codes)), positions[tail])
            for head, type_, tail in zip(heads, types, tails, strict=True)
            if tail in positions
        )
        parts.append(np.array(list(rows), np.int64).reshape(-1, 3))
    return list(codes), np.concatenate(parts)


def defined_nodes(tx: Tx, definition: Definition) -> dict[str, Node]:
    """The nodes of a defined graph, by element id."""
    selection = statement("graphs/select_defined", labels=definition.label_expression)
    return members(tx, definition, tx.run(selection).value())


def members(tx: Tx, definition: Definition, ids: Sequence[str]) -> dict[str, Node]:
    """Those of the nodes with these element ids that are in a defined graph."""
    nodes = {}
    for batch in batches(ids):
        [columns] = run(tx, "graphs/read_defined", ids=batch)
        for id_, labels, names, values in zip(*columns, strict=True):
            node = Node(labels, dict(zip(names, values, strict=True)))
            if definition.holds(node):
                nodes[id_] = node
    return nodes
