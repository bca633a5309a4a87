"""A graph under construction, which several files can add to."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity

MAX_NAME = 10_000


@dataclass
class Draft:
    keys: set[str] = field(default_factory=set)
    names: dict[str, list[Name]] = field(default_factory=lambda: defaultdict(list))
    types: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    attributes: dict[str, list[Attribute]] = field(default_factory=lambda: defaultdict(list))
    edges: dict[Relation, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))

    def add_names(self, key: str, names: Sequence[Name]) -> None:
        for name in names:
            if len(name.text) > MAX_NAME:
                raise SameasError(
                    f"A name of {key[:200]} has {len(name.text):,} characters. "
                    f"The limit is {MAX_NAME:,}."
                )
        self.names[key] += names

    def graph(self) -> Graph:
        """The graph, sorted so that the order of files and lines leaves no trace."""
        keys, relations = sorted(self.keys), sorted(self.edges)
        position = {key: i for i, key in enumerate(keys)}
        blocks = [np.empty((0, 3), np.int64)]
        for number, relation in enumerate(relations):
            pairs = {position[h] * len(keys) + position[t] for h, t in self.edges[relation]}
            heads, tails = np.divmod(np.sort(np.fromiter(pairs, np.int64)), len(keys))
            blocks.append(np.column_stack([heads, np.full(len(pairs), number), tails]))
        names, types, attributes = self.names.get, self.types.get, self.attributes.get
        entities = [entity(k, names(k, ()), types(k, ()), attributes(k, ())) for k in keys]
        return Graph(entities, relations, np.concatenate(blocks))
