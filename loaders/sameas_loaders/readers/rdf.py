"""RDF files of every syntax, through pyoxigraph."""

import codecs
from collections.abc import Iterable
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from sameas_loaders.errors import SameasError
from sameas_loaders.readers.source import format_of, opened
from sameas_loaders.readers.statements import Statements

RDF_FORMATS = {
    "nt": RdfFormat.N_TRIPLES,
    "nq": RdfFormat.N_QUADS,
    "ttl": RdfFormat.TURTLE,
    "n3": RdfFormat.TURTLE,
    "trig": RdfFormat.TRIG,
    "rdf": RdfFormat.RDF_XML,
    "rdfs": RdfFormat.RDF_XML,
    "owl": RdfFormat.RDF_XML,
    "xml": RdfFormat.RDF_XML,
    "jsonld": RdfFormat.JSON_LD,
    "json": RdfFormat.JSON_LD,
}
# Not the file's own address, or moving the file would change its keys.
BASE = "file:///"


def read_rdf(path: Path, statements: Statements) -> None:
    """Add the statements of all of the file's graphs."""
    with opened(path) as stream:
        data = stream.read().removeprefix(codecs.BOM_UTF8)
    syntax = RDF_FORMATS[format_of(path)]
    try:
        try:
            _collect(parse(data, syntax, base_iri=BASE, rename_blank_nodes=True), statements)
        except SyntaxError as error:
            # The grammar allows Wikidata's "zh-classical", but the strict parser does not.
            if "subtag" not in error.msg:
                raise
            quads = parse(data, syntax, base_iri=BASE, rename_blank_nodes=True, lenient=True)
            _collect(quads, statements)
    except SyntaxError as error:
        raise SameasError(f"{path}: {error.msg}") from None


def _collect(quads: Iterable[Quad], statements: Statements) -> None:
    own = Statements()
    links, literals = own.links, own.literals
    for quad in quads:
        subject, value = quad.subject, quad.object
        key = subject.value if type(subject) is NamedNode else str(subject)
        if type(value) is NamedNode:
            links[quad.predicate.value].append((key, value.value))
        elif type(value) is Literal:
            language = (value.language or "").lower()
            literals[quad.predicate.value].append((key, value.value, language))
        elif type(value) is BlankNode:
            links[quad.predicate.value].append((key, str(value)))
    for predicate, pairs in links.items():
        statements.links[predicate] += pairs
    for predicate, rows in literals.items():
        statements.literals[predicate] += rows
