"""What a model gave for each text, kept on disk."""

import sqlite3
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Literal

from xxhash import xxh3_128_hexdigest

from sameas import paths

Kind = Literal["vectors", "translations"]
Batches = Iterable[Sequence[tuple[str, bytes]]]


def cached(
    kind: Kind, model: str, variant: object, texts: Iterable[str], compute: Callable[[list[str]], Batches]
) -> dict[str, bytes]:
    """The result for each text. Each batch of missing ones is stored as soon as it is computed."""
    with closing(_open(kind, model, variant)) as cache:
        select = f"SELECT * FROM {kind} WHERE text = ?"
        found = {text: cache.execute(select, [text]).fetchone() for text in set(texts)}
        results = {text: row[1] for text, row in found.items() if row}
        if missing := sorted(found.keys() - results.keys()):
            for rows in compute(missing):
                results.update(rows)
                with cache:
                    cache.executemany(f"INSERT OR IGNORE INTO {kind} VALUES (?, ?)", rows)
    return results


def _open(kind: Kind, model: str, variant: object) -> sqlite3.Connection:
    # A folder's files count too, because its model can be trained again in place.
    files = sorted(path for path in Path(model).rglob("*") if path.is_file())
    stamps = [(path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    digest = xxh3_128_hexdigest(repr((model, variant, stamps)).encode())
    folder = paths.home() / kind
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    cache = sqlite3.connect(folder / f"{digest}.sqlite", timeout=60)
    cache.execute("PRAGMA journal_mode = WAL")
    cache.execute("PRAGMA synchronous = NORMAL")
    cache.execute(f"CREATE TABLE IF NOT EXISTS {kind} (text TEXT PRIMARY KEY, result BLOB)")
    return cache
