"""Texts to vectors with a sentence-transformers model, cached on disk by model and text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import cycle, islice
from typing import TYPE_CHECKING

import numpy as np
import torch
from numpy.typing import NDArray

from sameas.engine.devices import choose_device, kind_of, number_format
from sameas.engine.workers import spread
from sameas.settings import DEFAULT_MODEL
from sameas.text_cache import Batches, Stamp, cached, stamp
from sameas_loaders.errors import SameasError
from sameas_loaders.progress import track

if TYPE_CHECKING:
    from sentence_transformers import SentenceTransformer

TOKENS_PER_BATCH = {"cpu": 2048, "gpu": 65536}
# Matrix kernels round differently for very few rows, and a vector must not depend on its batch.
ROW_MULTIPLE = 4
TOKENISED_AT_ONCE = 10_000
LARGE_VOCABULARY = 100_000


class CachedEncoder:
    """Gives unit vectors, and loads its model only for texts that the cache lacks."""

    def __init__(self, model: str, device: str = "auto") -> None:
        self.name = model
        self.device = choose_device(device)
        self.format = number_format(self.device)
        self._stamp = stamp(model)
        if model != DEFAULT_MODEL:
            self([model])  # A wrong name must fail even if no text turns out to need a vector.

    def __call__(self, texts: Sequence[str]) -> NDArray[np.float16]:
        vectors = cached("vectors", self.name, self.format, texts, self._computed)
        values = np.frombuffer(bytearray().join(vectors[text] for text in texts), np.float16)
        return values.reshape(len(texts), -1 if texts else 0)

    def _computed(self, texts: list[str]) -> Batches:
        batches = list(self._batches(texts))
        results = spread(self._encode, batches, self.device.type != "cpu")
        for batch, vectors in zip(track(batches, "Encoding"), results, strict=True):
            yield list(zip(batch, map(bytes, vectors), strict=True))

    def _batches(self, texts: list[str]) -> Iterator[list[str]]:
        """Texts of one token length go together, so that no time is spent on padding."""
        by_length = defaultdict(list)
        for start in range(0, len(texts), TOKENISED_AT_ONCE):
            part = texts[start : start + TOKENISED_AT_ONCE]
            tokens = self._model.tokenizer(part, truncation=True)["input_ids"]
            for text, ids in zip(part, tokens, strict=True):
                by_length[len(ids)].append(text)
        budget = TOKENS_PER_BATCH[kind_of(self.device)]
        for length, group in by_length.items():
            size = ROW_MULTIPLE * max(1, budget // (max(1, length) * ROW_MULTIPLE))
            yield from (group[start : start + size] for start in range(0, len(group), size))

    def _encode(self, batch: list[str]) -> NDArray[np.float16]:
        filled = list(islice(cycle(batch), len(batch) + -len(batch) % ROW_MULTIPLE))
        vectors = self._model.encode(
            filled, batch_size=len(filled), convert_to_tensor=True, show_progress_bar=False
        )
        unit = torch.nn.functional.normalize(vectors[: len(batch)].float())
        return unit.half().cpu().numpy()

    @property
    def _model(self) -> "SentenceTransformer":
        return _load(self.name, self._stamp, self.device, self.format)


@lru_cache(maxsize=2)
def _load(name: str, _: Stamp, device: torch.device, dtype: torch.dtype) -> "SentenceTransformer":
    from sentence_transformers import SentenceTransformer
    from transformers.utils import logging

    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        model = SentenceTransformer(name, device=str(device))
    except (OSError, ValueError) as error:
        raise SameasError(
            f"The model {name!r} could not be loaded. Give the name of a "
            f"sentence-transformers model or its folder. ({str(error).splitlines()[0]})"
        ) from error
    convert(model, dtype)
    return model


def convert(model: torch.nn.Module, dtype: torch.dtype) -> None:
    """A vocabulary's table stays mapped from its file, and only the rows in use are converted.

    It is four fifths of LaBSE, and converting it whole takes seconds and a gigabyte.
    """
    for module in model.modules():
        if isinstance(module, torch.nn.Embedding) and module.num_embeddings >= LARGE_VOCABULARY:
            table = module.weight.data
            del module.weight
            module.register_buffer("weight", table)
            module.register_forward_hook(lambda _module, _tokens, rows: rows.to(dtype))
    for weights in model.parameters():
        weights.data = weights.data.to(dtype)
