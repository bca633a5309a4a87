"""RDF files of every syntax, through pyoxigraph."""

import codecs
import re
from collections.abc import Iterable
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat, parse

from sameas_loaders.errors import SameasError
from sameas_loaders.readers.limits import (
    JSON_BRACKETS,
    TRIPLE_BRACKETS,
    check_lines,
    check_nesting,
    check_xml,
)
from sameas_loaders.readers.source import format_of, read_bytes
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
TURTLE_START = re.compile(rb"(?i)\s*(?:#|@?prefix|@?base)")
# The one remote context that is everywhere, and simple enough to stand in for.
SCHEMA_ORG = re.compile(rb'("@context"\s*:\s*\[?\s*)"https?://schema\.org/?"')
SCHEMA_ORG_CONTEXT = rb'\1{"@vocab": "http://schema.org/", "id": "@id", "type": "@type"}'


def read_rdf(path: Path, statements: Statements) -> None:
    """Add the statements of all of the file's graphs."""
    data = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    syntax = RDF_FORMATS[format_of(path)]
    if format_of(path) == "owl" and TURTLE_START.match(data):
        syntax = RdfFormat.TURTLE
    if syntax == RdfFormat.RDF_XML:
        check_xml(path, data)
    elif syntax == RdfFormat.JSON_LD:
        if b'"@' not in data and not re.search(rb'://[^"]{0,999}"\s*:', data):
            raise SameasError(f"{path} is not JSON-LD: it has no @context. Save a table as CSV.")
        check_nesting(path, data, JSON_BRACKETS)
        data = SCHEMA_ORG.sub(SCHEMA_ORG_CONTEXT, data)
    else:
        check_lines(path, data)
        check_nesting(path, data, TRIPLE_BRACKETS)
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
        raise SameasError(_explain(path, error)) from None
    except (MemoryError, ValueError) as error:  # The parser's own limits.
        raise SameasError(f"Cannot read {path}: {error}.") from None


def _explain(path: Path, error: SyntaxError) -> str:
    if "remote context" in error.msg:
        return f"{path} names a remote context, and sameas fetches nothing. Put it in the file."
    place = f"{path}, line {error.lineno}" if error.lineno else str(path)
    reason = re.sub(r"^Parser error (?:at|between) line.*?: ", "", error.msg)
    return f"{place}: {reason[:300]}"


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
