"""Texts as weighted bags of n-grams or words, for comparison by their letters."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
from anyascii import anyascii

from sameas.engine.arrays import Ints, Sparse, column_counts, sparse, unit_sparse_rows, with_values

MAX_LETTERS = 200
_PUNCTUATION = re.compile(
    r"[\s_!\"$%&'()*,\-./:;<=>?@\[\\\]^`{|}~\u2010-\u2027\u3001-\u3003\u3008-\u3011\u30fb·«»]+"
)
_WORD = re.compile(r"[a-z]+|\d+|[+#]")
_NUMBER = re.compile(r"[1-9]\d*|0(?!\d)|\b(?=[IVX])X{0,3}(?:IX|IV|V?I{0,3})\b(?<=[IVX])|(?<=\w)[+#]+")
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


def grams(texts: Sequence[str], sizes: Iterable[int]) -> Sparse:
    """Which runs of `sizes` UTF-8 bytes (at most 7) each text has, with a space at both its ends.

    Bytes suit every script: three of them are three Latin letters or one Chinese character.
    """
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
    return _presence(np.concatenate(rows), np.concatenate(codes), len(texts))


def bags(items: Sequence[Iterable[object]]) -> Sparse:
    """Which keys, such as words, each item has."""
    columns: dict[object, int] = {}
    cells = [
        (i, columns.setdefault(key, len(columns))) for i, keys in enumerate(items) for key in keys
    ]
    rows, codes = np.array(cells, np.int64).reshape(-1, 2).T
    return _presence(rows, codes, len(items))


def tf_idf(presence: Sparse) -> Sparse:
    """Unit rows in which a rare key counts for more."""
    rarity = np.log1p(presence.shape[0] / np.maximum(column_counts(presence), 1))
    return unit_sparse_rows(with_values(presence, rarity[presence.indices]))


def _ascii(text: str) -> str:
    return text if text.isascii() else anyascii(unicodedata.normalize("NFKC", text))


def _presence(rows: Ints, codes: Ints, size: int) -> Sparse:
    keys, columns = np.unique(codes, return_inverse=True)
    matrix = sparse(rows, columns, 1, (size, max(1, len(keys))))
    matrix.data[:] = 1
    return matrix
