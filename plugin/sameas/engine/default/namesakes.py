"""Names that share a word and differ in another, as General Motors and General Mills do."""

import re
from itertools import product

import numpy as np

from sameas.engine.arrays import Bools
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem
from sameas.engine.spelling import folded, romanised
from sameas_loaders.graph import Entity

TRANSLATION = 0.92
"""Words whose vectors are this close say the same. Opposites such as north and south reach 0.9."""
MAX_NAMES = 8
MISTYPED_FROM = 6
"""In a shorter word, one letter more makes another word."""
_CONTRACTION = re.compile("[a-z][b-df-hj-np-tv-xz]+")
_SYLLABLES = "\u3400-\u9fff\uac00-\ud7af"
_WORD = re.compile(f"[{_SYLLABLES}]|[^{_SYLLABLES} ]+")


def differ_in_a_word(problem: Problem, pairs: Pairs) -> Bools:
    """Whether both closest names have words left over, and those do not mean the same."""
    source, target = problem.graphs
    rests = [
        _rests(source.entities[row], target.entities[column])
        for row, column in zip(pairs.rows.tolist(), pairs.columns.tolist(), strict=True)
    ]
    differ = np.array([_one_letter_apart(*rest) for rest in rests], bool)
    if asked := [i for i, rest in enumerate(rests) if all(rest) and not differ[i]]:
        with problem.timed("encode"):
            vectors = problem.encode([text for i in asked for text in rests[i]]).astype(np.float32)
        differ[asked] = (vectors[::2] * vectors[1::2]).sum(axis=1) < TRANSLATION
    return differ


def _rests(left: Entity, right: Entity) -> tuple[str, str]:
    """What the closest two names do not share, or nothing if no two share a word."""
    found = []
    names = ([_WORD.findall(folded(n.text)) for n in e.names[:MAX_NAMES]] for e in (left, right))
    for first, second in product(*names):
        first, second = _joined(first, second), _joined(second, first)
        rests = _without(first, second), _without(second, first)
        if len(rests[0]) < len(first):
            found.append((" ".join(rests[0]), " ".join(rests[1])))
    return min(found, key=lambda rests: min(map(len, rests)), default=("", ""))


def _joined(words: list[str], others: list[str]) -> list[str]:
    """Two words become one where the other name writes them together."""
    known, result = set(map(_plain, others)), words[:1]
    for word in words[1:]:
        result += [result.pop() + word if _plain(result[-1] + word) in known else word]
    return result


def _without(words: list[str], others: list[str]) -> list[str]:
    known = list(map(_plain, others))
    return [word for word in words if not any(_one_word(_plain(word), other) for other in known)]


def _one_word(left: str, right: str) -> bool:
    """Equal, cut short (Corp), without vowels (Ltd), or with a letter dropped (Muller, Mueller)."""
    short, long = sorted((left, right), key=len)
    if long.startswith(short):
        return True
    letters = iter(long)
    contracted = _CONTRACTION.fullmatch(short) or len(long) - 1 == len(short) >= MISTYPED_FROM
    return bool(contracted) and short[0] == long[0] and all(letter in letters for letter in short)


def _plain(word: str) -> str:
    """A single character stays, because many sound alike."""
    return word if len(word) == 1 else romanised(word) or word


def _one_letter_apart(left: str, right: str) -> bool:
    """The encoder cannot tell Maria from Mario. Two forms of one character sound the same."""
    changed = sum(a != b for a, b in zip(left, right, strict=False))
    return len(left) == len(right) and changed == 1 and romanised(left) != romanised(right)
