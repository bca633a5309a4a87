"""What a model gave for each text, kept on disk."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Literal

from filelock import FileLock
from xxhash import xxh3_128_hexdigest

from sameas import paths
from sameas_loaders.errors import SameasError

Kind = Literal["vectors", "translations"]
Batches = Iterable[Sequence[tuple[str, bytes]]]
Stamp = tuple[tuple[str, int, int], ...]


def cached(
    kind: Kind,
    model: str,
    variant: object,
    texts: Iterable[str],
    compute: Callable[[list[str]], Batches],
) -> dict[str, bytes]:
    """The result for each text. Each batch of missing ones is stored as soon as it is computed."""
    with _opened(kind, model, variant) as cache:
        select = f"SELECT * FROM {kind} WHERE text = ?"
        found = {text: cache.execute(select, [text]).fetchone() for text in sorted(set(texts))}
        results = {text: row[1] for text, row in found.items() if row}
        if missing := [text for text, row in found.items() if not row]:
            for rows in compute(missing):
                results.update(rows)
                with cache:
                    cache.executemany(f"INSERT OR IGNORE INTO {kind} VALUES (?, ?)", rows)
    return results


def stamp(model: str) -> Stamp:
    """A folder's files are part of its identity, because its model can be trained again."""
    files = sorted(path for path in Path(model).rglob("*") if path.is_file())
    return tuple((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files)


@contextmanager
def _opened(kind: Kind, model: str, variant: object) -> Iterator[sqlite3.Connection]:
    digest = xxh3_128_hexdigest(repr((model, variant, list(stamp(model)))).encode())
    folder = paths.home() / kind
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    file = folder / f"{digest}.sqlite"
    try:
        with closing(sqlite3.connect(file, timeout=60)) as cache:
            with FileLock(folder / "lock"):  # SQLite does not wait for its turn to change modes.
                cache.execute("PRAGMA journal_mode = WAL")
            cache.execute("PRAGMA synchronous = NORMAL")
            cache.execute(f"CREATE TABLE IF NOT EXISTS {kind} (text TEXT PRIMARY KEY, result BLOB)")
            yield cache
    except sqlite3.DatabaseError as error:
        raise SameasError(
            f"The cache {file} cannot be used: {error}. It is safe to delete."
        ) from error
