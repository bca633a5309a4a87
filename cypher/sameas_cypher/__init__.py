"""Every Cypher statement of sameas, one file each."""

from functools import cache
from importlib.resources import files
from string import Template
from typing import LiteralString, cast


class _Statement(Template):
    delimiter = "%"  # "$" belongs to Cypher's own parameters.


def statement(name: str, /, **fragments: str) -> LiteralString:
    """Return the statement in `name`.cypher, with each `%{fragment}` filled in.

    Labels and relationship types cannot be parameters without a scan, so they come as fragments,
    which must pass through `escape`. Every other value is a parameter.
    """
    return cast("LiteralString", _read(name).substitute(fragments))  # type: ignore[redundant-cast]


def escape(identifier: str) -> str:
    """Quote a label, relationship type or property name, whatever it holds."""
    # Cypher decodes \uXXXX before it looks for the closing backtick.
    return "`" + identifier.replace("\\", "\\u005C").replace("`", "``") + "`"


@cache
def _read(name: str) -> Template:
    return _Statement(files(__name__).joinpath(f"{name}.cypher").read_text(encoding="utf-8"))
