"""Links, in the formats that other tools read."""

from collections.abc import Callable
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

import polars as pl
from pyoxigraph import NamedNode, RdfFormat, Triple, serialize

from sameas.exchange.iris import iri_of
from sameas.exchange.sssom import write_sssom
from sameas.exchange.writing import padded, replacing, write_table
from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.readers.grids import WORKBOOKS
from sameas_loaders.readers.statements import OWL

ALIGNMENT = "http://knowledgeweb.semanticweb.org/heterogeneity/alignment#"
RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
FLOAT = "http://www.w3.org/2001/XMLSchema#float"
SUFFIXES = {
    "sssom": (".sssom.tsv", ".sssom"),
    "sameas": (".nt", ".ttl"),
    "oaei": (".rdf", ".xml"),
    "csv": (".csv",),
    "tsv": (".tsv",),
    "parquet": (".parquet",),
}
UNWRITTEN = (*WORKBOOKS, "json", "jsonl", "jsonld", "gz", "bz2", "xz", "zip", "html")


def write_links(links: pl.DataFrame, path: str | Path, top_k: int = 1) -> None:
    """Write `top_k` rows for each source, or the linked pairs if the name asks for a standard."""
    format = links_format(path)
    if format in STANDARD_WRITERS:
        export_links(links, path, format)
    else:
        with replacing(Path(path)) as stream:
            write_table(padded(links, top_k), stream, format)


def links_format(path: str | Path) -> str:
    """The format that `write_links` gives a file of this name: TSV, unless the name says more."""
    if Path(path).suffix.lower().removeprefix(".") in UNWRITTEN:
        raise SameasError(f"Cannot write {path}. End its name in .tsv, .csv or .parquet.")
    return _format_of(Path(path)) or "tsv"


def export_links(
    links: pl.DataFrame,
    path: str | Path,
    format: str | None = None,
    *,
    review: bool = False,
    graphs: tuple[str, str] = ("source", "target"),
) -> int:
    """Write the linked pairs, and those in `review` if asked. Gives the number written.

    The format follows the file's name unless it is given. `graphs` names the two graphs in the
    IRIs that stand for keys which are not IRIs themselves.
    """
    path = Path(path)
    format = format or _format_of(path)
    if not format:
        raise SameasError(
            f"Cannot tell the format of {path} from its name. "
            f"Choose one with --format: {', '.join(SUFFIXES)}."
        )
    if format not in SUFFIXES:
        raise SameasError(unknown("format", format, SUFFIXES))
    if review and format in ("sameas", "oaei"):
        raise SameasError(f"The {format} format cannot mark a pair as doubtful. Use sssom or csv.")
    statuses = ["linked", "review"] if review else ["linked"]
    rows = links.filter(pl.col("status").is_in(statuses)).sort("source", "target")
    with replacing(path) as stream:
        if format in STANDARD_WRITERS:
            iris = (
                pl.Series(end, [iri_of(key, graph) for key in rows[end]], pl.String)
                for end, graph in zip(("source", "target"), graphs, strict=True)
            )
            STANDARD_WRITERS[format](rows.with_columns(iris), stream)
        else:
            write_table(rows, stream, format)
    return len(rows)


def _format_of(path: Path) -> str | None:
    return next((f for f, endings in SUFFIXES.items() if path.name.lower().endswith(endings)), None)


def _write_triples(links: pl.DataFrame, stream: IO[bytes]) -> None:
    """N-Triples, which is also Turtle."""
    same = NamedNode(OWL + "sameAs")
    pairs = links.select("source", "target").iter_rows()
    triples = (Triple(NamedNode(source), same, NamedNode(target)) for source, target in pairs)
    serialize(triples, stream, RdfFormat.N_TRIPLES)


def _write_oaei(links: pl.DataFrame, stream: IO[bytes]) -> None:
    root = Element("rdf:RDF", {"xmlns": ALIGNMENT, "xmlns:rdf": RDF})
    alignment = SubElement(root, "Alignment")
    for tag, text in (("xml", "yes"), ("level", "0"), ("type", "**")):
        SubElement(alignment, tag).text = text
    for source, target, confidence in links.select("source", "target", "confidence").iter_rows():
        cell = SubElement(SubElement(alignment, "map"), "Cell")
        SubElement(cell, "entity1", {"rdf:resource": source})
        SubElement(cell, "entity2", {"rdf:resource": target})
        SubElement(cell, "relation").text = "="
        measure = 1.0 if confidence is None else confidence
        SubElement(cell, "measure", {"rdf:datatype": FLOAT}).text = f"{measure:.6f}"
    indent(root)
    ElementTree(root).write(stream, encoding="utf-8", xml_declaration=True)


STANDARD_WRITERS: dict[str, Callable[[pl.DataFrame, IO[bytes]], None]] = {
    "sssom": write_sssom,
    "sameas": _write_triples,
    "oaei": _write_oaei,
}
