"""A knowledge graph in memory: what every reader gives and what the engine takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Name(NamedTuple):
    text: str
    language: str = ""
    alias: bool = False


class Attribute(NamedTuple):
    property: str
    value: str


class Entity(NamedTuple):
    """A node. Its key identifies it and is never evidence."""

    key: str
    names: tuple[Name, ...] = ()
    types: tuple[str, ...] = ()
    attributes: tuple[Attribute, ...] = ()

    @property
    def name(self) -> str:
        """The name to show, or "" when there is none."""
        return self.names[0].text if self.names else ""


class Relation(NamedTuple):
    """A kind of edge. Its name is "" when the key is opaque, as Wikidata's P58 is."""

    key: str
    name: str = ""


def entity(
    key: str,
    names: Iterable[Name] = (),
    types: Iterable[str] = (),
    attributes: Iterable[Attribute] = (),
) -> Entity:
    """Make an entity whose content does not depend on the order or repetition of its input."""
    ordered = sorted(set(names), key=lambda name: (name.alias, name.language, name.text))
    return Entity(key, tuple(ordered), tuple(sorted(set(types))), tuple(sorted(set(attributes))))


@dataclass(frozen=True, eq=False)
class Graph:
    entities: list[Entity]
    relations: list[Relation]
    triples: NDArray[np.int64]
    """Distinct (head, relation, tail) rows, as positions in `entities` and `relations`."""

    @classmethod
    def of(
        cls, entities: Iterable[Entity], edges: Iterable[tuple[str, Relation, str]] = ()
    ) -> "Graph":
        """Build a graph from entities and (head key, relation, tail key) edges between them."""
        entities = list(entities)
        position = {item.key: i for i, item in enumerate(entities)}
        relations: dict[Relation, int] = {}
        rows = dict.fromkeys(
            (position[head], relations.setdefault(relation, len(relations)), position[tail])
            for head, relation, tail in edges
        )
        return cls(entities, list(relations), np.array(list(rows), np.int64).reshape(-1, 3))

    def __len__(self) -> int:
        return len(self.entities)

    @cached_property
    def keys(self) -> list[str]:
        return [item.key for item in self.entities]

    @cached_property
    def positions(self) -> dict[str, int]:
        return {key: i for i, key in enumerate(self.keys)}

    def take(self, positions: NDArray[np.int64]) -> "Graph":
        """The entities at `positions`, in that order, with the edges between them."""
        moved = np.full(len(self), -1)
        moved[positions] = np.arange(len(positions))
        heads, relations, tails = self.triples.T
        triples = np.column_stack([moved[heads], relations, moved[tails]])
        kept = triples[(triples >= 0).all(axis=1)]
        return Graph([self.entities[i] for i in positions.tolist()], self.relations, kept)
