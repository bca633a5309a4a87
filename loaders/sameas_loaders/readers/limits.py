"""Limits far above real use, checked before a parser can run out of stack, time or memory."""

import re
from itertools import accumulate
from pathlib import Path
from xml.parsers import expat

from sameas_loaders.errors import SameasError

MAX_LINE = 8_000_000
MAX_NESTING = 100
MAX_XML_ENTITY = 2_000
MAX_EXPANSION = 300
ALWAYS_UNPACKED = 100_000_000

JSON_BRACKETS = (b"[", b"{"), rb'"(?:[^"\\]|\\.)*+"?|([\[\]{}])'
TRIPLE_BRACKETS = (
    (b"<<",),
    rb"(<<|>>)|<[^<>\s]*+>|#.*|(?s:\"{3}.*?\"{3}|'{3}.*?'{3})"
    rb"|\"(?:[^\"\\\n]|\\.)*+\"?|'(?:[^'\\\n]|\\.)*+'?",
)
"""The opening brackets, and a pattern that captures brackets and skips strings."""


def check_expansion(path: Path, unpacked: int) -> None:
    if unpacked > ALWAYS_UNPACKED and unpacked > MAX_EXPANSION * path.stat().st_size:
        raise SameasError(
            f"{path} unpacks to more than {MAX_EXPANSION} times its size, which is the limit."
        )


def check_lines(path: Path, data: bytes) -> None:
    start = 0
    while len(data) - start > MAX_LINE:
        end = max(data.rfind(mark, start, start + MAX_LINE + 1) for mark in (b"\n", b"\r"))
        if end < 0:
            line = data.count(b"\n", 0, start) + 1
            raise SameasError(f"{path}, line {line}: the limit for a line is {MAX_LINE:,} bytes.")
        start = end + 1


def check_nesting(path: Path, data: bytes, brackets: tuple[tuple[bytes, ...], bytes]) -> None:
    opening, pattern = brackets
    if sum(map(data.count, opening)) > MAX_NESTING:
        steps = (1 if m[1] in opening else -1 for m in re.finditer(pattern, data) if m[1])
        if any(depth > MAX_NESTING for depth in accumulate(steps)):
            raise _too_deep(path)


def check_xml(path: Path, data: bytes) -> str | None:
    """Refuse broken or deep XML, and entities that are external or that multiply.

    Gives the encoding that the file declares.
    """
    encodings: list[str | None] = [None]
    parser = expat.ParserCreate()
    sizes: dict[str, int] = {}
    depth = 0

    def declare(name: str, _parameter: bool, value: str | None, *_: str | None) -> None:
        place = f"{path}, line {parser.CurrentLineNumber}: the XML entity {name!r}"
        if value is None:
            raise SameasError(f"{place} is external, and sameas fetches nothing.")
        sizes[name] = len(value) + sum(sizes.get(n, 0) for n in re.findall(r"&([^&;]+);", value))
        if sizes[name] > MAX_XML_ENTITY:
            raise SameasError(f"{place} is over the limit of {MAX_XML_ENTITY:,} characters.")

    def descend(levels: int) -> None:
        nonlocal depth
        depth += levels
        if depth > MAX_NESTING:
            raise _too_deep(path)

    parser.XmlDeclHandler = lambda _version, encoding, _standalone: encodings.append(encoding)
    parser.EntityDeclHandler = declare
    parser.StartElementHandler = lambda *_: descend(1)
    parser.EndElementHandler = lambda _: descend(-1)
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        reason = expat.ErrorString(error.code)
        raise SameasError(f"{path}, line {error.lineno}: broken XML ({reason}).") from None
    except (LookupError, ValueError) as error:
        raise SameasError(f"{path}: {error}. Save it as UTF-8.") from None
    return encodings[-1]


def _too_deep(path: Path) -> SameasError:
    return SameasError(f"{path} is nested more than {MAX_NESTING} deep, which is the limit.")
