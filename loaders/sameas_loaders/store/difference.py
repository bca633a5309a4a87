"""What it takes to turn the stored nodes and edges of a loaded graph into other ones."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from sameas_loaders.graph import Graph
from sameas_loaders.store import export
from sameas_loaders.store.database import Tx
from sameas_loaders.store.nodes import PRESENT, RETIRED, Node, to_nodes
from sameas_loaders.store.vocabulary import Vocabulary, inverse

STEP_BYTES = 8 * 2**20
STEP_EDGES = 35_000  # A transaction's worth: the more edges in a step, the more ends they share.
# Roughly what a transaction holds in the server's memory for each, apart from text.
NODE_BYTES, VALUE_BYTES, EDGE_BYTES = 1000, 250, 1000


class Step(NamedTuple):
    statement: str
    parameters: dict[str, Any]


class Change(NamedTuple):
    """A step and the one that undoes it, built only when they are needed."""

    forward: Callable[[], Step]
    backward: Callable[[], Step]
    size: int


@dataclass(frozen=True)
class Contents:
    nodes: dict[str, Node]
    edges: pl.DataFrame
    """The head key, type and tail key of each."""
    retired: dict[str, Node] = field(default_factory=dict)

    @classmethod
    def of(cls, graph: Graph, name: str, vocabulary: Vocabulary) -> "Contents":
        names = inverse(vocabulary.types)
        types = [names[relation.key] for relation in graph.relations]
        nodes = dict(zip(graph.keys, to_nodes(graph.entities, name, vocabulary), strict=True))
        return cls(nodes, _edge_table(graph.keys, types, graph.triples))

    @classmethod
    def read(cls, tx: Tx, name: str) -> "Contents":
        by_id = dict(export.loaded_nodes(tx, name, PRESENT))
        nodes = {node.key: node for node in by_id.values()}
        return cls(
            nodes,
            _edge_table(list(nodes), *export.edges(tx, list(by_id), loaded=True)),
            {node.key: node for _, node in export.loaded_nodes(tx, name, RETIRED)},
        )

    def names_in_use(self) -> tuple[set[str], set[str]]:
        """The labels and the properties of the nodes."""
        nodes = [*self.nodes.values(), *self.retired.values()]
        return (
            {label for node in nodes for label in node.labels},
            {name for node in nodes for name in node.properties},
        )


class Difference:
    def __init__(self, old: Contents, new: Contents, vocabulary: Vocabulary) -> None:
        self.created: list[Node] = []
        # These three hold (before, after) pairs.
        self.revived: list[tuple[Node, Node]] = []
        self.changed: list[tuple[Node, Node]] = []
        self.retired = [
            (node.owned(vocabulary), node.retired())
            for key, node in old.nodes.items()
            if key not in new.nodes
        ]
        for key, node in new.nodes.items():
            if key in old.nodes:
                if (before := old.nodes[key].owned(vocabulary)) != node:
                    self.changed.append((before, node))
            elif key in old.retired:
                self.revived.append((old.retired[key].owned(vocabulary), node))
            else:
                self.created.append(node)
        self.new_edges = new.edges.join(old.edges, on=new.edges.columns, how="anti")
        self.old_edges = old.edges.join(new.edges, on=new.edges.columns, how="anti")

    def changes(self) -> Iterator[Change]:
        """In an order in which both ends of an edge are present whenever it is touched."""
        yield from _edge_changes(self.old_edges, "delete_edges", "create_edges")
        pairs = self.retired + self.changed + self.revived
        for part, size in chunks(_size(before) + _size(after) for before, after in pairs):
            yield Change(partial(_change, pairs[part]), partial(_change_back, pairs[part]), size)
        for part, size in chunks(map(_size, self.created)):
            nodes = self.created[part]
            yield Change(partial(_create, nodes), partial(_retire, nodes), size)
        yield from _edge_changes(self.new_edges, "create_edges", "delete_edges")


def chunks(sizes: Iterable[int], limit: int | None = None) -> Iterator[tuple[slice, int]]:
    """Cut a sequence into runs whose sizes add up to about `limit`, and give each with its sum."""
    start = total = end = 0
    for end, size in enumerate(sizes, 1):
        total += size
        if total >= (limit or STEP_BYTES):
            yield slice(start, end), total
            start, total = end, 0
    if start < end:
        yield slice(start, end), total


def _size(node: Node) -> int:
    return NODE_BYTES + VALUE_BYTES * len(node.properties) + 2 * len(str(node.properties))


def _create(nodes: Sequence[Node]) -> Step:
    labels, properties = map(list, zip(*nodes, strict=True))
    return Step("create_nodes", {"labels": labels, "properties": properties})


def _retire(nodes: Sequence[Node]) -> Step:
    return _change([(node, node.retired()) for node in nodes])


def _change(pairs: Sequence[tuple[Node, Node]]) -> Step:
    nodes = [
        {
            "key": after.key,
            "lost": [label for label in before.labels if label not in after.labels],
            "gained": after.labels,
            "properties": dict.fromkeys(before.properties) | after.properties,
        }
        for before, after in pairs
    ]
    return Step("change_nodes", {"nodes": nodes})


def _change_back(pairs: Sequence[tuple[Node, Node]]) -> Step:
    return _change([(after, before) for before, after in pairs])


def _edge_changes(edges: pl.DataFrame, forward: str, backward: str) -> Iterator[Change]:
    for part in edges.sort("head").iter_slices(STEP_EDGES):
        size = EDGE_BYTES * len(part)
        yield Change(partial(_edges, forward, part), partial(_edges, backward, part), size)


def _edges(statement: str, edges: pl.DataFrame) -> Step:
    keys = pl.concat([edges["head"], edges["tail"]]).unique().sort()
    ends = pl.col("head", "tail").cast(pl.Enum(keys)).to_physical()
    heads, tails, types = (column.to_list() for column in edges.select(ends, "type"))
    return Step(statement, {"keys": keys.to_list(), "heads": heads, "types": types, "tails": tails})


def _edge_table(keys: list[str], types: list[str], triples: NDArray[np.int64]) -> pl.DataFrame:
    ends, kinds = pl.Series(keys, dtype=pl.String), pl.Series(types, dtype=pl.String)
    heads, codes, tails = triples.T
    return pl.DataFrame({"head": ends[heads], "type": kinds[codes], "tail": ends[tails]})
