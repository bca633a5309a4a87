"""Opening a file, compressed or not, with a clear message for whatever goes wrong."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from sameas_loaders.errors import SameasError

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def plain_name(path: Path) -> Path:
    """The path without the suffix of its compression."""
    return path.with_suffix("") if path.suffix.lower() in OPENERS else path


def format_of(path: Path) -> str:
    return plain_name(path).suffix.lower().removeprefix(".")


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    try:
        with OPENERS.get(path.suffix.lower(), open)(path, "rb") as stream:
            yield stream
    except FileNotFoundError:
        raise SameasError(f"There is no file {path}.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise SameasError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        reason = getattr(error, "strerror", None) or error
        raise SameasError(f"Cannot read {path}: {reason}.") from None


def read_text(path: Path) -> str:
    with opened(path) as stream:
        return stream.read().decode("utf-8-sig")
