"""RDF statements, and what they mean as entities, names, types, attributes and edges."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache

import polars as pl

from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.graph import Attribute, Name
from sameas_loaders.names import (
    PUBLIC_IDENTIFIERS,
    Role,
    local_name,
    name_properties,
    name_role,
    names_from,
    term_name,
)
from sameas_loaders.readers.draft import Draft, edge_table, tidy
from sameas_loaders.readers.options import ReadOptions
from sameas_loaders.values import Spelling, canonical_values

OWL = "http://www.w3.org/2002/07/owl#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
TYPE = "http://www.w3.org/1999/02/22-rdf-syntax-ns#type"
LABEL = "http://www.w3.org/2000/01/rdf-schema#label"
LITERAL_FORM = "http://www.w3.org/2008/05/skos-xl#literalForm"
EQUIVALENCES = frozenset(
    [OWL + "sameAs", OWL + "equivalentClass", OWL + "equivalentProperty", SKOS + "exactMatch"]
)
SAME = EQUIVALENCES | {"http://schema.org/sameAs", "https://schema.org/sameAs"}
# Someone's answer to the question that sameas is asked, so never an edge.
MAPPINGS = SAME | {OWL + "differentFrom", SKOS + "closeMatch"}
ADDRESSES = ("mbox", "email", "phone", "homepage", "website", "url", "image", "depiction", "logo")


@dataclass
class Statements:
    """The key of a blank node starts with `_:`."""

    links: pl.DataFrame = field(default_factory=edge_table)
    literals: dict[str, list[tuple[str, str, str]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """The (subject, text, language) rows of each predicate."""
    nodes: set[str] = field(default_factory=set)
    """Entities that are listed, whether or not anything is said about them."""

    def add_links(self, links: pl.DataFrame) -> None:
        self.links = pl.concat([self.links, links])

    def predicates(self) -> list[str]:
        """Those of the links."""
        return self.links["relation"].unique().sort().to_list()

    def take(self, predicates: Iterable[str]) -> pl.DataFrame:
        """Remove the links that have one of `predicates`, and give them."""
        chosen = self.links["relation"].is_in(list(predicates))
        taken, self.links = self.links.filter(chosen), self.links.filter(~chosen)
        return taken


def interpret(statements: Statements, options: ReadOptions, draft: Draft) -> None:
    """Add what `statements` say to `draft`."""
    _inline_labels(statements)
    _inline_addresses(statements)
    _check_language(statements, options)
    predicates = statements.predicates()
    typed = statements.take([TYPE]).select("head", "tail").rows()
    mapped = statements.take(MAPPINGS)
    literals = {
        predicate: [row for row in rows if row[1].strip() and options.keeps(row[2])]
        for predicate, rows in sorted(statements.literals.items())
        if predicate not in MAPPINGS - SAME
    }
    named = _name_statements(literals, options)
    names = {key: names_from(values) for key, values in named.items()}

    def label(term: str) -> str:
        """A label in English where there is one, because that is what vocabularies share."""
        labels = names.get(term, [])
        return min(labels, key=lambda n: (n.alias, n.language != "en", n), default=Name("")).text

    classes = {kind for _, kind in typed}
    described = {row[0] for rows in statements.literals.values() for row in rows}
    described.update(mapped["head"], (key for key, _ in typed))
    keys = statements.nodes | described.difference(classes, predicates, statements.literals)
    keys.update(pl.concat([statements.links["head"], statements.links["tail"]]).unique())
    draft.edges.append(statements.links)
    draft.relation_names |= {predicate: label(predicate) for predicate in predicates}
    draft.keys |= keys

    type_names = {c: local_name(c) if term_name(c) else label(c) or c for c in classes}
    for key, kind in typed:
        if kind != OWL + "NamedIndividual" and not kind.startswith("_:"):
            draft.types[key].append(type_names[kind])
    for key, found in names.items():
        draft.add_names(key, found)
    draft.name_after_keys(keys - names.keys())

    used = defaultdict(set)
    for key, pairs in named.items():
        for predicate, _ in pairs:
            used[predicate].add(key)
    # RDF writes numbers with a point, whatever the language around them.
    spelling = Spelling(options.dates, options.decimal or ".")
    for predicate, rows in literals.items():
        prop = ("" if term_name(predicate) else label(predicate)) or local_name(predicate)
        if name_role(predicate)[0] not in (Role.GIVEN, Role.FAMILY):
            rows = [row for row in rows if row[0] not in used[predicate]]
        values = canonical_values([tidy(text) for _, text, _ in rows], spelling)
        for row, value in zip(rows, values, strict=True):
            draft.attributes[row[0]].append(Attribute(prop or predicate, value))


def _name_statements(
    literals: dict[str, list[tuple[str, str, str]]], options: ReadOptions
) -> dict[str, list[tuple[str, Name]]]:
    """The (predicate, name) pairs that name each subject."""
    stated = [p for p in literals if p in options.names or local_name(p) in options.names]
    for wanted in options.names:
        if literals and not any(wanted in (p, local_name(p)) for p in stated):
            raise SameasError(unknown("property", wanted, map(local_name, literals)))
    found: dict[str, list[tuple[str, Name]]] = defaultdict(list)
    for predicate in stated or [
        p for p in literals if name_role(p)[0] not in (None, Role.COMPOUND)
    ]:
        for key, text, language in literals[predicate]:
            found[key].append((predicate, Name(text.strip(), language)))
    if not stated:
        for key, values in found.items():
            if len(values) > 1:
                best = _best_names(frozenset(predicate for predicate, _ in values))
                found[key] = [value for value in values if value[0] in best]
    return found


_best_names = lru_cache(maxsize=1024)(name_properties)


def _check_language(statements: Statements, options: ReadOptions) -> None:
    languages = {row[2] for rows in statements.literals.values() for row in rows} - {""}
    if languages and not any(map(options.keeps, languages)):
        raise SameasError(unknown("text in the language", str(options.language), languages))


def _is_address(predicate: str) -> bool:
    local = local_name(predicate)
    return predicate in SAME or local in ADDRESSES or bool(PUBLIC_IDENTIFIERS.search(local))


def _inline_addresses(statements: Statements) -> None:
    """A mailbox or a Wikidata id is written as an IRI, but it is a value unless it is described."""
    found = statements.take(filter(_is_address, statements.predicates()))
    if found.is_empty():
        return
    subjects = {row[0] for rows in statements.literals.values() for row in rows}
    subjects.update(statements.links["head"].unique())
    described = pl.col("tail").is_in(list(subjects)) | pl.col("tail").str.starts_with("_:")
    statements.add_links(found.filter(described))
    for key, predicate, iri in found.filter(~described).iter_rows():
        address = iri.removeprefix("mailto:").removeprefix("tel:")
        statements.literals[predicate].append((key, address, ""))


def _inline_labels(statements: Statements) -> None:
    """Turn SKOS-XL's label nodes into plain labels."""
    forms = {node: rest for node, *rest in statements.literals.pop(LITERAL_FORM, [])}
    if not forms:
        return
    touches = pl.any_horizontal(pl.col("head", "tail").is_in(list(forms)))
    for key, predicate, node in statements.links.filter(touches).iter_rows():
        if node in forms and name_role(predicate)[0] is not None:
            statements.literals[predicate].append((key, forms[node][0], forms[node][1]))
    statements.links = statements.links.filter(~touches)
    for rows in statements.literals.values():
        rows[:] = [row for row in rows if row[0] not in forms]
