"""What the types, properties and relations of a loaded graph are called in Neo4j."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import count

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Graph, Relation
from sameas_loaders.names import local_name, term_name

LINK_TYPES = ("SAME_AS", "MAYBE_SAME_AS", "NOT_SAME_AS")
OWN_PROPERTIES = ("graph", "key", "name", "names", "languages", "aliases", "aliasLanguages")
MAX_LENGTH = 100
# Neo4j never forgets a name, and a database has room for only 65,535 relationship types.
MAX_KINDS = 20_000


@dataclass(frozen=True)
class Vocabulary:
    """Maps from the names in Neo4j to those in the files. A name, once given, stays."""

    labels: dict[str, str] = field(default_factory=dict)
    properties: dict[str, str] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    relation_names: dict[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "Vocabulary":
        return cls(**json.loads(text))

    def dump(self) -> str:
        return json.dumps(vars(self), ensure_ascii=False, sort_keys=True)

    def relation(self, type_: str) -> Relation:
        key = self.types.get(type_, type_)
        return Relation(key, self.relation_names.get(key, ""))

    def covering(self, graph: Graph, labels: set[str], properties: set[str]) -> "Vocabulary":
        """Add names for what is new in `graph`, avoiding the `labels` and `properties` in use."""
        types = {type_ for item in graph.entities for type_ in item.types}
        attributes = {name for item in graph.entities for name, _ in item.attributes}
        kinds = {"types": types, "properties": attributes, "relations": graph.relations}
        for kind, found in kinds.items():
            if len(found) > MAX_KINDS:
                raise SameasError(
                    f"The input has {len(found):,} different {kind}, and a loaded graph may have "
                    f"{MAX_KINDS:,}. `align --files` has no such limit."
                )
        return Vocabulary(
            _extended(self.labels, {key: local_name(key) for key in types}, labels),
            _extended(
                self.properties,
                {key: local_name(key) for key in attributes},
                properties.union(OWN_PROPERTIES),
            ),
            _extended(self.types, {item.key: _verb(item) for item in graph.relations}, LINK_TYPES),
            self.relation_names | dict(graph.relations),
        )


def inverse(names: Mapping[str, str]) -> dict[str, str]:
    return {key: name for name, key in names.items()}


def _extended(
    names: Mapping[str, str], wishes: Mapping[str, str], reserved: Iterable[str]
) -> dict[str, str]:
    names, taken = dict(names), {*names, *reserved}
    suffixes: dict[str, count[int]] = {}
    for key in sorted(wishes.keys() - set(names.values())):
        name = stem = _identifier(wishes[key])
        while name in taken:
            name = f"{stem}_{next(suffixes.setdefault(stem, count(2)))}"
        names[name] = key
        taken.add(name)
    return names


def _verb(relation: Relation) -> str:
    """Keep the spelling of `birthPlace`, but call Wikidata's P58 `screenwriter`."""
    local = local_name(relation.key)
    return local if term_name(relation.key) else relation.name or local


def _identifier(text: str) -> str:
    """Respell `text` so that it seldom needs quotes, and never looks like the product's own."""
    # Not \W, which would take the vowel signs out of Indic scripts.
    letters = (letter if f"_{letter}".isidentifier() else " " for letter in text[:MAX_LENGTH])
    name = "_".join("".join(letters).split()) or "_"
    return f"_{name}" if name.startswith(("Sameas", "SAMEAS_")) else name
