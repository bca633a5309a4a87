"""RDF files of every syntax, through pyoxigraph."""

import codecs
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import polars as pl
from pyoxigraph import Quad, RdfFormat, parse, serialize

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
BATCH = 500_000
LITERAL = r'^(?<text>"(?:[^"\\]|\\.)*")(?:@(?<language>\w+(?:-\w+)*))?'


def read_rdf(path: Path, statements: Statements) -> None:
    """Add the statements of all of the file's graphs."""
    data = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    syntax = RDF_FORMATS[format_of(path)]
    if format_of(path) == "owl" and TURTLE_START.match(data):
        syntax = RdfFormat.TURTLE
    if syntax == RdfFormat.RDF_XML:
        if encoding := check_xml(path, data):  # pyoxigraph reads only UTF-8.
            data = data.decode(encoding).partition("?>")[2].encode()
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
            terms = _terms(parse(data, syntax, base_iri=BASE, rename_blank_nodes=True))
        except SyntaxError as error:
            # The grammar allows Wikidata's "zh-classical", but the strict parser does not.
            if "subtag" not in error.msg:
                raise
            quads = parse(data, syntax, base_iri=BASE, rename_blank_nodes=True, lenient=True)
            terms = _terms(quads)
            _check_iris(terms)
    except SyntaxError as error:
        raise SameasError(_explain(path, error)) from None
    except (MemoryError, ValueError) as error:  # The parser's own limits.
        raise SameasError(f"Cannot read {path}: {error}.") from None
    _collect(terms, statements)


def _explain(path: Path, error: SyntaxError) -> str:
    if "remote context" in error.msg:
        return f"{path} names a remote context, and sameas fetches nothing. Put it in the file."
    place = f"{path}, line {error.lineno}" if error.lineno else str(path)
    reason = re.sub(r"^Parser error (?:at|between) line.*?: ", "", error.msg)
    return f"{place}: {reason[:300]}"


def _terms(quads: Iterator[Quad]) -> pl.DataFrame:
    """The head, relation and tail of each quad as N-Quads spells them, the tail with what follows.

    Writing them out and splitting the lines is several times as fast as asking each for its parts.
    """
    batches = [pl.DataFrame(schema={"line": pl.String})]
    while text := serialize(islice(quads, BATCH), format=RdfFormat.N_QUADS):
        batches.append(pl.read_lines(text))
    parts = pl.col("line").str.splitn(" ", 3).struct.rename_fields(["head", "relation", "tail"])
    return pl.concat(batches).select(parts.struct.unnest())


def _check_iris(terms: pl.DataFrame) -> None:
    """The lenient parser lets spaces into IRIs, where the lines would be split."""
    cut = pl.all().str.contains(r"^<[^<>]*(?:$| )") & ~pl.all().str.starts_with("<<")
    if len(broken := terms.filter(pl.any_horizontal(cut))):
        raise ValueError(f"an IRI holds a space in {' '.join(broken.row(0))[:300]}")


def _collect(terms: pl.DataFrame, statements: Statements) -> None:
    def bare(term: pl.Expr) -> pl.Expr:
        return term.str.strip_prefix("<").str.strip_suffix(">")

    tail = pl.col("tail")
    terms = terms.with_columns(bare(pl.col("head", "relation")))
    # A statement about a triple term is neither a link nor a literal.
    links = terms.filter(~tail.str.starts_with('"'), ~tail.str.starts_with("<<"))
    statements.add_links(links.with_columns(tail=bare(tail.str.splitn(" ", 2).struct[0])))
    literals = (
        terms.filter(tail.str.starts_with('"'))
        .with_columns(tail.str.extract_groups(LITERAL).struct.unnest())
        .select(
            "relation",
            "head",
            pl.col("text").str.json_decode(pl.String),  # N-Quads escapes as JSON does.
            pl.col("language").fill_null("").str.to_lowercase(),
        )
    )
    for (predicate,), rows in literals.group_by("relation"):
        statements.literals[predicate] += rows.drop("relation").rows()
