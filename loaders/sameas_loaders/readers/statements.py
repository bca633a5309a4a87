"""RDF statements, and what they mean as entities, names, types, attributes and edges."""

from collections import defaultdict
from dataclasses import dataclass, field

from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.graph import Attribute, Name, Relation
from sameas_loaders.names import (
    Role,
    local_name,
    name_properties,
    name_role,
    names_from,
    term_name,
)
from sameas_loaders.readers.draft import Draft, tidy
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
# Someone's answer to the question that sameas is asked, so neither an edge nor evidence.
MAPPINGS = EQUIVALENCES | {
    OWL + "differentFrom",
    SKOS + "closeMatch",
    "http://schema.org/sameAs",
    "https://schema.org/sameAs",
}

ADDRESSES = ("mbox", "email", "phone", "homepage", "website", "url", "image", "depiction", "logo")


@dataclass
class Statements:
    """Statements by predicate. The key of a blank node starts with `_:`."""

    links: dict[str, list[tuple[str, str]]] = field(default_factory=lambda: defaultdict(list))
    literals: dict[str, list[tuple[str, str, str]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    """(subject, text, language) rows."""
    nodes: set[str] = field(default_factory=set)
    """Entities that are listed, whether or not anything is said about them."""


def interpret(statements: Statements, options: ReadOptions, draft: Draft) -> None:
    """Add what `statements` say to `draft`."""
    _inline_labels(statements)
    _inline_addresses(statements)
    _check_language(statements, options)
    edges = {p: rows for p, rows in statements.links.items() if p != TYPE and p not in MAPPINGS}
    typed = statements.links.get(TYPE, [])
    literals = {
        predicate: [row for row in rows if row[1].strip() and options.keeps(row[2])]
        for predicate, rows in sorted(statements.literals.items())
        if predicate not in MAPPINGS
    }
    named = _name_statements(literals, options)
    names = {key: names_from(values) for key, values in named.items()}

    def label(term: str) -> str:
        """A label in English where there is one, because that is what vocabularies share."""
        labels = names.get(term, [])
        return min(labels, key=lambda n: (n.alias, n.language != "en", n), default=Name("")).text

    classes = {kind for _, kind in typed}
    described = {row[0] for rows in statements.literals.values() for row in rows}
    described.update(row[0] for p in (TYPE, *MAPPINGS) for row in statements.links.get(p, ()))
    keys = statements.nodes | (described - classes - {*statements.links, *statements.literals})
    for predicate, pairs in edges.items():
        keys.update(*zip(*pairs, strict=True))
        draft.edges[Relation(predicate, label(predicate) or term_name(predicate))] += pairs
    draft.keys |= keys

    type_names = {c: local_name(c) if term_name(c) else label(c) or c for c in classes}
    for key, kind in typed:
        if kind != OWL + "NamedIndividual" and not kind.startswith("_:"):
            draft.types[key].append(type_names[kind])
    for key, found in names.items():
        draft.add_names(key, found)
    draft.name_after_keys(keys - names.keys())

    used = {(key, prop) for key, values in named.items() for prop, _ in values}
    # RDF writes numbers with a point, whatever the language around them.
    spelling = Spelling(options.dates, options.decimal or ".")
    for predicate, rows in literals.items():
        prop = ("" if term_name(predicate) else label(predicate)) or local_name(predicate)
        if name_role(predicate)[0] not in (Role.GIVEN, Role.FAMILY):
            rows = [row for row in rows if (row[0], predicate) not in used]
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
                best = name_properties(predicate for predicate, _ in values)
                found[key] = [value for value in values if value[0] in best]
    return found


def _check_language(statements: Statements, options: ReadOptions) -> None:
    languages = {row[2] for rows in statements.literals.values() for row in rows} - {""}
    if languages and not any(map(options.keeps, languages)):
        raise SameasError(unknown("text in the language", str(options.language), languages))


def _inline_addresses(statements: Statements) -> None:
    """A home page or a mailbox is written as an IRI, but it is a value and no entity."""
    for predicate, pairs in list(statements.links.items()):
        if local_name(predicate) in ADDRESSES and not any(iri[0] == "_" for _, iri in pairs):
            statements.literals[predicate] += [
                (key, iri.removeprefix("mailto:").removeprefix("tel:"), "")
                for key, iri in statements.links.pop(predicate)
            ]


def _inline_labels(statements: Statements) -> None:
    """Turn SKOS-XL's label nodes into plain labels."""
    forms = {node: rest for node, *rest in statements.literals.pop(LITERAL_FORM, [])}
    if not forms:
        return
    for predicate, pairs in list(statements.links.items()):
        if name_role(predicate)[0] is not None:
            labels = [(key, forms[node][0], forms[node][1]) for key, node in pairs if node in forms]
            statements.literals[predicate] += labels
        statements.links[predicate] = [pair for pair in pairs if forms.keys().isdisjoint(pair)]
        if not statements.links[predicate]:
            del statements.links[predicate]
    for rows in statements.literals.values():
        rows[:] = [row for row in rows if row[0] not in forms]
