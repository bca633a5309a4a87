"""Texts to vectors with a sentence-transformers model, cached on disk by model and text."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import lru_cache
from itertools import cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray
from xxhash import xxh3_128_hexdigest

from sameas import paths
from sameas.engine.devices import choose_device, number_format
from sameas.settings import DEFAULT_MODEL
from sameas_loaders.errors import SameasError
from sameas_loaders.progress import track

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

TOKENS_PER_BATCH = {"cpu": 2048, "gpu": 65536}
# Matrix kernels round differently for very few rows, and a vector must not depend on its batch.
ROW_MULTIPLE = 4


class CachedEncoder:
    """Gives unit vectors, and loads its model only for texts that the cache lacks."""

    def __init__(self, model: str, device: str = "auto") -> None:
        self.name = model
        self.device = choose_device(device)
        self.format = number_format(self.device)
        # A folder's files are part of its identity, because its model can be trained again in place.
        files = sorted(path for path in Path(model).rglob("*") if path.is_file())
        self._stamp = tuple((f.name, f.stat().st_size, f.stat().st_mtime_ns) for f in files)
        if model != DEFAULT_MODEL:
            self([model])  # A wrong name must fail even if no text turns out to need a vector.

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float16]:
        with closing(self._open_cache()) as cache:
            select = "SELECT vector FROM vectors WHERE text = ?"
            found = {text: cache.execute(select, [text]).fetchone() for text in set(texts)}
            vectors = {text: row[0] for text, row in found.items() if row}
            if missing := sorted(found.keys() - vectors.keys()):
                for batch in track(list(self._batches(missing)), "Encoding"):
                    rows = list(zip(batch, map(bytes, self._encode(batch)), strict=True))
                    vectors.update(rows)
                    with cache:
                        cache.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
        values = np.frombuffer(bytearray().join(vectors[text] for text in texts), np.float16)
        return values.reshape(len(texts), -1 if texts else 0)

    def _batches(self, texts: list[str]) -> Iterator[list[str]]:
        """Texts of one token length go together, so that no time is spent on padding."""
        tokens = self._model.tokenizer(texts, truncation=True)["input_ids"]
        by_length = defaultdict(list)
        for text, ids in zip(texts, tokens, strict=True):
            by_length[len(ids)].append(text)
        budget = TOKENS_PER_BATCH["cpu" if self.device.type == "cpu" else "gpu"]
        for length, group in by_length.items():
            size = ROW_MULTIPLE * max(1, budget // (length * ROW_MULTIPLE))
            yield from (group[start : start + size] for start in range(0, len(group), size))

    def _encode(self, batch: list[str]) -> NDArray[np.float16]:
        filled = list(islice(cycle(batch), len(batch) + -len(batch) % ROW_MULTIPLE))
        vectors = self._model.encode(filled, batch_size=len(filled), convert_to_tensor=True)
        unit = torch.nn.functional.normalize(vectors[: len(batch)].float())
        return unit.half().cpu().numpy()

    @property
    def _model(self) -> "SentenceTransformer":
        return _load(self.name, self._stamp, self.device, self.format)

    def _open_cache(self) -> sqlite3.Connection:
        digest = xxh3_128_hexdigest(repr((self.name, self.format, list(self._stamp))).encode())
        folder = paths.home() / "vectors"
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        cache = sqlite3.connect(folder / f"{digest}.sqlite", timeout=60)
        cache.execute("PRAGMA journal_mode = WAL")
        cache.execute("PRAGMA synchronous = NORMAL")
        cache.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
        return cache


@lru_cache(maxsize=2)
def _load(name: str, stamp: object, device: torch.device, dtype: torch.dtype) -> "SentenceTransformer":
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        return SentenceTransformer(name, device=str(device), model_kwargs={"dtype": dtype})
    except (OSError, ValueError) as error:
        raise SameasError(
            f"The model {name!r} could not be loaded. Give the name of a "
            f"sentence-transformers model or its folder. ({str(error).splitlines()[0]})"
        ) from error
