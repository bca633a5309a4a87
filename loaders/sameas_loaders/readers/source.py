"""Opening a file, compressed or not, with a clear message for whatever goes wrong."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sameas_loaders.errors import SameasError
from sameas_loaders.readers.limits import check_expansion, check_lines

BLOCK = 1 << 24
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def plain_name(path: Path) -> Path:
    """The path without the suffix of its compression."""
    return path.with_suffix("") if path.suffix.lower() in OPENERS else path


def format_of(path: Path) -> str:
    return plain_name(path).suffix.lower().removeprefix(".")


def read_bytes(path: Path) -> bytes:
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            if path.suffix.lower() not in OPENERS:
                return bytes(stream.read())
            blocks = []
            while block := stream.read(BLOCK):
                blocks.append(block)
                check_expansion(path, BLOCK * (len(blocks) - 1) + len(block))
            return b"".join(blocks)
    except FileNotFoundError:
        raise SameasError(f"There is no file {path}.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise SameasError(f"Cannot read {path}: {reason}.") from None


def read_text(path: Path, encoding: str | None = None) -> str:
    """The file's text. Give an `encoding` where the user can choose one."""
    data = read_bytes(path)
    check_lines(path, data)
    try:
        return data.decode(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        other = ", or give its --encoding, such as cp1252 or utf-16" if encoding else ""
        raise SameasError(
            f"{path}, line {line}: this is not {(encoding or 'utf-8').upper()}. "
            f"Save it as UTF-8{other}."
        ) from None
