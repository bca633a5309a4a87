"""A graph under construction, which several files can add to."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

import numpy as np

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity
from sameas_loaders.names import readable_name, split_iri

MAX_NAME = 10_000


@dataclass
class Draft:
    keys: set[str] = field(default_factory=set)
    names: dict[str, list[Name]] = field(default_factory=lambda: defaultdict(list))
    types: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    attributes: dict[str, list[Attribute]] = field(default_factory=lambda: defaultdict(list))
    edges: dict[Relation, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))

    def add_names(self, key: str, names: Sequence[Name]) -> None:
        for text, language, alias in names:
            if len(text) > MAX_NAME:
                raise SameasError(
                    f"A name of {key[:100]} has {len(text):,} characters. "
                    f"The limit is {MAX_NAME:,}."
                )
            self.names[key].append(Name(tidy(text), language, alias))

    def name_after_keys(self, keys: set[str]) -> None:
        """Read names from keys, but not where most are opaque: the rest only look like words."""
        found = {k: (split_iri(k)[0], k if " " in k else readable_name(k)) for k in keys}
        balance: Counter[str] = Counter()
        for namespace, text in found.values():
            balance[namespace] += 1 if text else -1
        for key, (namespace, text) in found.items():
            if text and balance[namespace] >= 0:
                self.add_names(key, [Name(text)])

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


def tidy(text: str) -> str:
    """Text without the differences that nobody can see."""
    return normalize("NFC", text).replace("\xa0", " ").replace("\0", "").strip()
