"""Texts as weighted bags of n-grams or words, for comparison by their letters."""

import re
import unicodedata
from array import array
from collections.abc import Iterable, Sequence

import numpy as np
from anyascii import anyascii
from scipy.sparse import csr_array, vstack

from sameas.engine.arrays import (
    Ints,
    Sparse,
    column_counts,
    distinct,
    sparse,
    unit_sparse_rows,
    with_values,
)
from sameas.engine.workers import in_threads

MAX_LETTERS = 200
TEXTS_AT_ONCE = 8192
_PUNCTUATION = re.compile(
    r"[\s_!\"$%&'()*,\-./:;<=>?@\[\\\]^`{|}~\u2010-\u2027\u3001-\u3003\u3008-\u3011\u30fb·«»]+"
)
_WORD = re.compile(r"[a-z]+|\d+|[+#]")
_NUMBER = re.compile(
    r"[1-9]\d*|0(?!\d)|\b(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})\b(?<=[IVX])|(?<=\w)[+#]+"
)
_SEASON = re.compile(r"(?<=\d{4}[-/])(?:19|20)(?=\d\d(?!\d))")
_ROMAN = {
    "X" * tens + units: str(10 * tens + value)
    for tens in range(4)
    for value, units in enumerate(["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"])
}


def folded(text: str) -> str:
    """In its own script, without differences of case, width, composition or punctuation."""
    text = unicodedata.normalize("NFKC", text).casefold()
    return _PUNCTUATION.sub(" ", text).strip() or text


def romanised(text: str) -> str:
    """In lower-case ASCII words."""
    return " ".join(_WORD.findall(_ascii(text).lower()))


def numbers(text: str) -> list[str]:
    """The numbers in a name, with XIV as 14 and 2013-2014 as 2013-14. The + of "Z3+" is one too."""
    found = _NUMBER.findall(_SEASON.sub("", _ascii(text)))
    return [_ROMAN.get(number, number) for number in found]


def grams(texts: Sequence[str], sizes: Sequence[int]) -> Sparse:
    """Which runs of `sizes` UTF-8 bytes (at most 7) each text has, with a space at both its ends.

    Bytes suit every script: three of them are three Latin letters or one Chinese character.
    """
    pieces = [texts[i : i + TEXTS_AT_ONCE] for i in range(0, max(1, len(texts)), TEXTS_AT_ONCE)]
    parts = list(in_threads(lambda piece: _grams(piece, sizes), pieces))
    everything = distinct(np.concatenate([codes for codes, _ in parts]))
    blocks = []
    for codes, part in parts:
        columns = np.searchsorted(everything, codes).astype(np.int32)[part.indices]
        shape = part.shape[0], max(1, len(everything))
        blocks.append(csr_array((part.data, columns, part.indptr), shape=shape))
    return vstack(blocks, format="csr")


def _grams(texts: Sequence[str], sizes: Sequence[int]) -> tuple[Ints, Sparse]:
    """The runs that these texts have, as numbers in rising order, and which text has which."""
    encoded = [f" {text[:MAX_LETTERS]} ".encode() if text else b"" for text in texts]
    lengths = np.fromiter(map(len, encoded), np.int64, len(texts))
    data = np.frombuffer(b"".join(encoded), np.uint8).astype(np.int64)
    owners = np.repeat(np.arange(len(texts)), lengths)
    remaining = np.cumsum(lengths)[owners] - np.arange(len(data))
    starts_a_letter = data & 0xC0 != 0x80
    rows, codes = [], []
    for size in sizes:
        starts = np.flatnonzero(starts_a_letter & (remaining >= size))
        rows.append(owners[starts])
        codes.append(sum((data[starts + i] << 8 * i for i in range(size)), np.zeros_like(starts)))
    keys, columns = np.unique(np.concatenate(codes), return_inverse=True)
    return keys, _presence(np.concatenate(rows), columns, (len(texts), len(keys)))


def bags(items: Iterable[Iterable[object]]) -> Sparse:
    """Which keys, such as words, each item has."""
    numbered: dict[object, int] = {}
    columns, starts = array("q"), array("q", [0])
    for keys in items:
        for key in keys:
            columns.append(numbered.setdefault(key, len(numbered)))
        starts.append(len(columns))
    rows = np.repeat(np.arange(len(starts) - 1), np.diff(starts))
    return _presence(rows, np.asarray(columns), (len(starts) - 1, len(numbered)))


def tf_idf(presence: Sparse) -> Sparse:
    """Unit rows in which a rare key counts for more."""
    rarity = np.log1p(presence.shape[0] / np.maximum(column_counts(presence), 1))
    return unit_sparse_rows(with_values(presence, rarity.astype(np.float32)[presence.indices]))


def _ascii(text: str) -> str:
    return text if text.isascii() else anyascii(unicodedata.normalize("NFKC", text))


def _presence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> Sparse:
    matrix = sparse(rows, columns, 1, (shape[0], max(1, shape[1])))
    matrix.data[:] = 1
    return matrix
