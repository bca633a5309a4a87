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

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def plain_name(path: Path) -> Path:
    """The path without the suffix of its compression."""
    return path.with_suffix("") if path.suffix.lower() in OPENERS else path


def format_of(path: Path) -> str:
    return plain_name(path).suffix.lower().removeprefix(".")


def read_bytes(path: Path) -> bytes:
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            data = bytearray()
            while block := stream.read(1 << 24):
                data += block
                check_expansion(path, len(data))
            return bytes(data)
    except FileNotFoundError:
        raise SameasError(f"There is no file {path}.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise SameasError(f"Cannot read {path}: {reason}.") from None


def read_text(path: Path) -> str:
    data = read_bytes(path)
    check_lines(path, data)
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SameasError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
