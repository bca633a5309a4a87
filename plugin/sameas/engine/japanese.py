"""Japanese names as they are read. Letter by letter, their kanji would come out in Mandarin."""

import re
from collections.abc import Sequence

from anyascii import anyascii
from sudachipy import Dictionary

from sameas.engine.spelling import MAX_LETTERS, romanised
from sameas_loaders.graph import Graph

_HAN = re.compile("[\u3400-\u9fff]")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_GLIDE = re.compile("([ァ-ヴ])([ャュョァィゥェォ])")
_DOUBLED = re.compile("ッ([ァ-ヴ])")
_LONG_VOWEL = re.compile("(?<=o)[ou]|(?<=u)u")
SOME = 0.1


def needs_readings(graph: Graph, other: Graph) -> bool:
    """Whether `graph` is Japanese, and `other` has too few Han characters to match its own."""
    if not (han := [name for e in graph.entities for name in e.names if _HAN.search(name.text)]):
        return False
    japanese = sum(name.language.startswith("ja") or bool(_KANA.search(name.text)) for name in han)
    others = [name.text for item in other.entities for name in item.names]
    return japanese >= SOME * len(han) and sum(map(_has_han, others)) < SOME * len(others)


def readings(texts: Sequence[str]) -> list[str]:
    """In Hepburn's spelling, without long vowels, as English writes Tokyo."""
    tokenizer = Dictionary(dict="small").tokenizer()
    return [
        romanised(
            " ".join(
                _hepburn(word.reading_form() if _has_han(word.surface()) else word.surface())
                for word in tokenizer.tokenize(text[:MAX_LETTERS])
            )
        )
        for text in texts
    ]


def _has_han(text: str) -> bool:
    return bool(_HAN.search(text))


def _hepburn(word: str) -> str:
    if not _KANA.search(word):
        return word
    word = _DOUBLED.sub(lambda found: anyascii(found[1])[0] + found[1], word)
    word = _GLIDE.sub(lambda found: anyascii(found[1])[:-1] + anyascii(found[2]), word)
    return _LONG_VOWEL.sub("", re.sub("(sh|ch|j)y", r"\1", anyascii(word)))
