"""A graph under construction, which several files can add to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

import polars as pl

from sameas_loaders.errors import SameasError
from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity
from sameas_loaders.names import readable_name, split_iri, term_name

MAX_NAME = 10_000
EDGE_SCHEMA = pl.Schema({"head": pl.String, "relation": pl.String, "tail": pl.String})


def edge_table(rows: Iterable[Sequence[str]] = ()) -> pl.DataFrame:
    """Edges are many, so they are kept as columns and never become Python objects."""
    return pl.DataFrame(list(rows), EDGE_SCHEMA, orient="row")


@dataclass
class Draft:
    keys: set[str] = field(default_factory=set)
    names: dict[str, list[Name]] = field(default_factory=lambda: defaultdict(list))
    types: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    attributes: dict[str, list[Attribute]] = field(default_factory=lambda: defaultdict(list))
    edges: list[pl.DataFrame] = field(default_factory=list)
    relation_names: dict[str, str] = field(default_factory=dict)
    """The names of those relations whose key does not give it."""

    def add_names(self, key: str, names: Sequence[Name]) -> None:
        for text, language, alias in names:
            if len(text) > MAX_NAME:
                raise SameasError(
                    f"The entity {key[:100]!r} has a name of {len(text):,} characters. "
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
        keys, edges = sorted(self.keys), pl.concat([edge_table(), *self.edges])
        ends, kinds = pl.Enum(keys), sorted(edges["relation"].unique())
        triples = (
            edges.cast({"head": ends, "relation": pl.Enum(kinds), "tail": ends})
            .select(pl.all().to_physical().cast(pl.Int64))
            .unique()
            .sort("relation", "head", "tail")
        )
        relations = [Relation(k, self.relation_names.get(k) or term_name(k)) for k in kinds]
        names, types, attributes = self.names.get, self.types.get, self.attributes.get
        entities = [entity(k, names(k, ()), types(k, ()), attributes(k, ())) for k in keys]
        return Graph(entities, relations, triples.to_numpy(order="c", writable=True))


def tidy(text: str) -> str:
    """Text without the differences that nobody can see."""
    return normalize("NFC", text).replace("\xa0", " ").replace("\0", "").strip()
