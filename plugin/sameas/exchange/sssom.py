"""SSSOM, the Simple Standard for Sharing Ontological Mappings, as TSV with a YAML head."""

import re
from hashlib import blake2b
from pathlib import Path
from typing import IO

import polars as pl
import yaml

from sameas.exchange.writing import inert_text
from sameas_loaders.errors import SameasError
from sameas_loaders.readers.statements import OWL, SKOS

BUILT_IN = {"owl": OWL, "skos": SKOS, "semapv": "https://w3id.org/semapv/vocab/"}
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)")
ID_COLUMN = re.compile(r"(?i)\b(?:subject|predicate|object)[_ ]id\b")
# A CURIE is ASCII, and escaping would change the IRI, so the prefix takes in whatever is not.
NAMESPACE = r"^.*[^A-Za-z0-9_.~%(),+-]"


def write_sssom(links: pl.DataFrame, stream: IO[bytes]) -> None:
    """Write links whose ends are IRIs. A pair in review is only a close match."""
    prefixes: dict[str, str] = {}
    for end in ("source", "target"):
        for i, namespace in enumerate(links[end].str.extract(NAMESPACE, 0).unique().sort()):
            prefixes.setdefault(namespace, f"{end}{i or ''}")

    def curie(end: str) -> pl.Expr:
        prefix = pl.col(end).str.extract(NAMESPACE, 0).replace(prefixes)
        return pl.concat_str(prefix, pl.col(end).str.replace(NAMESPACE, ""), separator=":")

    labels = {"source_name": "subject_label", "target_name": "object_label"}
    names = [name for name in labels if name in links.columns]
    table = inert_text(links, names).select(
        curie("source").alias("subject_id"),
        pl.when(status="linked")
        .then(pl.lit("owl:sameAs"))
        .otherwise(pl.lit("skos:closeMatch"))
        .alias("predicate_id"),
        curie("target").alias("object_id"),
        pl.lit("semapv:CompositeMatching").alias("mapping_justification"),
        "confidence",
        *(pl.col(name).alias(labels[name]) for name in names),
    )
    body = table.write_csv(separator="\t", float_precision=6).encode()
    head = {
        "curie_map": BUILT_IN | {prefix: namespace for namespace, prefix in prefixes.items()},
        "mapping_set_id": f"urn:sameas:mappings:{blake2b(body, digest_size=8).hexdigest()}",
        "license": "https://w3id.org/sssom/license/unspecified",
        "mapping_tool": "sameas",
    }
    lines = yaml.safe_dump(head, allow_unicode=True).rstrip().split("\n")
    stream.write("".join(f"# {line}\n" for line in lines).encode() + body)


def split_head(text: str) -> tuple[list[str], str]:
    """The lines above the header of an SSSOM file, and the rest. Any other file has no head."""
    head: list[str] = []
    for line in LINE.finditer(text):
        if len(ID_COLUMN.findall(line[0])) > 1 and not line[0].startswith("#"):
            return head, text[line.start() :]
        head.append(line[0].rstrip("\r\n"))
        if len(head) > 20 and line[0].strip()[:1] not in '"#':  # No title is this long.
            break
    return [], text


def prefixes_in(head: list[str], path: Path) -> dict[str, str]:
    # A spreadsheet pads these lines with separators, and quotes some.
    lines = (line.rstrip("\t,; ").strip('"') if line[:1] == '"' else line for line in head)
    comments = [line[1:].rstrip("\t,; ") for line in lines if line.startswith("#")]
    try:
        metadata = yaml.safe_load("\n".join(comments))
        declared = dict(metadata.get("curie_map", {})) if isinstance(metadata, dict) else {}
    except (yaml.YAMLError, TypeError, ValueError, RecursionError):
        raise SameasError(f"{path}: the lines that start with # are not SSSOM's YAML.") from None
    return BUILT_IN | {prefix: iri for prefix, iri in declared.items() if isinstance(iri, str)}


def expand(curie: str, prefixes: dict[str, str]) -> str:
    prefix, _, local = curie.partition(":")
    return prefixes[prefix] + local if prefix in prefixes else curie
