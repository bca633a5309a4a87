"""IRIs for keys, since the standard formats can name nothing else."""

import re
from urllib.parse import quote, unquote

from pyoxigraph import NamedNode

OWN = re.compile(r"urn:sameas:[^:]+:")
# `Person:1` is a valid IRI too, but nobody means it as one.
MEANT_AS_IRI = re.compile(r"[a-z][a-z0-9+.-]*://|urn:(?!sameas:)|mailto:|tag:")


def iri_of(key: str, graph: str) -> str:
    """The key itself if it is an IRI, or else one that `key_of` can read back."""
    try:
        if MEANT_AS_IRI.match(key):
            return NamedNode(key).value
    except ValueError:
        pass
    return f"urn:sameas:{quote(graph, safe='')}:{quote(key, safe='')}"


def key_of(iri: str) -> str:
    own = OWN.match(iri)
    return unquote(iri[own.end() :]) if own else iri
