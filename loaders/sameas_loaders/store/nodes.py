"""An entity of a loaded graph as a node, and back, without loss."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sameas_loaders.graph import Attribute, Entity, Name, entity
from sameas_loaders.store.vocabulary import OWN_PROPERTIES, Vocabulary, inverse

PRESENT = "SameasEntity"
RETIRED = "SameasRetired"
_NAME_LISTS = ((False, "names", "languages"), (True, "aliases", "aliasLanguages"))


class Node(NamedTuple):
    labels: list[str]
    properties: dict[str, Any]

    @property
    def key(self) -> str:
        return str(self.properties["key"])

    def retired(self) -> "Node":
        """What is left of a node that is no longer in the files."""
        kept = self.properties.keys() & {"graph", "key", "name"}
        return Node([RETIRED], {name: self.properties[name] for name in kept})

    def owned(self, vocabulary: Vocabulary) -> "Node":
        """The node without the labels and properties that users have added to it."""
        return Node(
            sorted(
                label
                for label in self.labels
                if label in (PRESENT, RETIRED) or label in vocabulary.labels
            ),
            {
                name: value
                for name, value in self.properties.items()
                if name in OWN_PROPERTIES or name in vocabulary.properties
            },
        )


def to_nodes(entities: list[Entity], graph: str, vocabulary: Vocabulary) -> Iterator[Node]:
    labels, names = inverse(vocabulary.labels), inverse(vocabulary.properties)
    for item in entities:
        values: dict[str, list[str]] = {}
        for attribute, value in item.attributes:
            values.setdefault(names[attribute], []).append(value)
        properties: dict[str, Any] = {"graph": graph, "key": item.key}
        if item.names:
            properties["name"] = item.name
        for alias, texts, languages in _NAME_LISTS:
            if chosen := [name for name in item.names if name.alias == alias]:
                properties[texts] = [name.text for name in chosen]
                properties[languages] = [name.language for name in chosen]
        properties.update((name, all_ if all_[1:] else all_[0]) for name, all_ in values.items())
        yield Node(sorted([PRESENT, *(labels[type_] for type_ in item.types)]), properties)


def to_entity(node: Node, vocabulary: Vocabulary) -> Entity:
    labels, properties = node
    names = []
    for alias, texts, languages in _NAME_LISTS:
        if texts in properties:
            tags = iter(properties.get(languages, ()))
            names += [Name(text, next(tags, ""), alias) for text in _texts(properties[texts])]
    if "name" in properties:  # It is the one that people edit by hand.
        first = names[0] if names else Name("")
        names[:1] = [first._replace(text=str(properties["name"]))]
    return entity(
        node.key,
        names,
        [vocabulary.labels[label] for label in labels if label in vocabulary.labels],
        [
            Attribute(vocabulary.properties[name], text)
            for name, value in properties.items()
            if name in vocabulary.properties
            for text in _texts(value)
        ],
    )


def _texts(value: object) -> list[str]:
    return list(map(str, value)) if isinstance(value, list) else [str(value)]
