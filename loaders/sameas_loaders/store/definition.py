"""A graph made of nodes that a user already has: which they are, and how to read them."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from neo4j.time import Date, DateTime, Duration, Time
from xxhash import xxh3_64_hexdigest

from sameas_cypher import escape
from sameas_loaders.graph import Attribute, Entity, Name, entity
from sameas_loaders.names import (
    PUBLIC_IDENTIFIERS,
    counts_rows,
    names_from,
    readable_name,
    tagged_name,
)
from sameas_loaders.store.nodes import PRESENT, Node
from sameas_loaders.values import canonical_values

RDF_LABEL = "Resource"
TEXT_LABELS = frozenset({"Chunk", "Document"})


@dataclass(frozen=True)
class Definition:
    labels: list[str]
    """A node with any of these is in the graph."""
    key: str | None
    names: dict[str, list[str]]
    """For each label, the properties that hold the names of its nodes."""

    @classmethod
    def parse(cls, text: str) -> "Definition":
        return cls(**json.loads(text))

    def dump(self) -> str:
        return json.dumps(vars(self), ensure_ascii=False)

    @property
    def label_expression(self) -> str:
        return "|".join(map(escape, self.labels))

    def holds(self, node: Node) -> bool:
        """Whether a node is in the graph. GraphRAG's chunks are only if their label is named."""
        chosen = [label for label in node.labels if label in self.labels]
        if not chosen or PRESENT in node.labels:
            return False
        if TEXT_LABELS.isdisjoint(node.labels) or not all(map(_is_marker, chosen)):
            return True
        # A model may well extract an entity of the type Document.
        return "__Entity__" in node.labels and "text" not in node.properties

    def own_key(self, node: Node) -> str | None:
        value = node.properties.get(self.key) if self.key else None
        return str(value) if type(value) in (str, int) and value != "" else None

    def name_properties(self, node: Node) -> set[str]:
        return {name for label in node.labels for name in self.names.get(label, ())}

    def entities(self, nodes: dict[str, Node]) -> list[Entity]:
        """Read nodes, given by element id. One whose key is missing or shared counts as keyless."""
        keys = [self.own_key(node) for node in nodes.values()]
        uses = Counter(keys)
        attributes = [self._attributes(node) for node in nodes.values()]
        columns = defaultdict(list)
        for pairs in attributes:
            for name, value in pairs:
                columns[name].append(value)
        respelled = {
            name: iter(canonical_values(column))
            for name, column in columns.items()
            if not counts_rows(name, column)
        }
        return [
            entity(
                key if key and uses[key] == 1 else content_key(id_, node),
                self.names_of(node),
                [label for label in node.labels if label != RDF_LABEL and not _is_marker(label)],
                [Attribute(name, next(respelled[name])) for name, _ in pairs if name in respelled],
            )
            for (id_, node), key, pairs in zip(nodes.items(), keys, attributes, strict=True)
        ]

    def names_of(self, node: Node) -> list[Name]:
        names = names_from(
            (name, tagged_name(text))
            for name in self.name_properties(node)
            for text in texts(node.properties.get(name))
        )
        key = self.own_key(node) or ""
        if not names and "://" in key and (readable := readable_name(key)):
            return [Name(readable)]
        return names

    def _attributes(self, node: Node) -> list[tuple[str, str]]:
        # An `id` that could not be the key is still no evidence.
        taken = {"id", *self.name_properties(node)}
        if self.key and not PUBLIC_IDENTIFIERS.search(self.key):
            taken.add(self.key)
        return [
            (name, tagged_name(text).text if RDF_LABEL in node.labels else text)
            for name, value in node.properties.items()
            if name not in taken and not name.startswith("__")
            for text in texts(value)
        ]


def content_key(element_id: str, node: Node) -> str:
    """The key of a keyless node. Element ids are reused, so it includes a fingerprint."""
    content = sorted(node.labels), sorted((k, texts(v)) for k, v in node.properties.items())
    return f"{element_id}#{xxh3_64_hexdigest(json.dumps(content).encode())}"


def texts(value: Any) -> Sequence[str]:
    """A property's values as text. Blanks, points, bytes and vectors give none."""
    match value:
        case str():
            return [value.strip()] if value.strip() else []
        case bool():
            return [str(value).lower()]
        case int() | float():
            return [str(value)] if value == value else []  # NaN stands for a missing value.
        case Date() | DateTime() | Duration() | Time():
            return [value.iso_format()]
        case list():
            return [text for item in value for text in texts(item)]
    return []


def _is_marker(label: str) -> bool:
    """Tools put labels such as `__Entity__` on everything they make."""
    return label.startswith("__")
