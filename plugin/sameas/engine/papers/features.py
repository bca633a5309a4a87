"""Textual features (ERAlign, section 3.1): what a name means, beside how it is spelled."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import numpy as np

from sameas.engine.arrays import Floats, column_counts, rows_of, sparse, unit_rows
from sameas.engine.problem import Encoder
from sameas.engine.spelling import grams, romanised, tf_idf

T = TypeVar("T")
Both: TypeAlias = tuple[T, T]
"""One for the source graph and one for the target graph."""

BIGRAM_WIDTH, BIGRAM_WEIGHT = 512, 0.6
# The mean of a few vectors is mostly their meaning, so it is shrunk as if this many were zero.
CENTRING_PRIOR = 20


def name_features(names: Both[Sequence[str]], encode: Encoder) -> Both[Floats]:
    """Unit rows of semantic and lexical features side by side. No name gives zeros."""
    left, right = (
        unit_rows(np.hstack([meaning, BIGRAM_WEIGHT * spelling]))
        for meaning, spelling in zip(semantic(names, encode), lexical(names), strict=True)
    )
    return left, right


def semantic(texts: Both[Sequence[str]], encode: Encoder) -> Both[Floats]:
    """The encoder's vectors less their graph's mean, which is mostly the graph's language."""
    everything = [*texts[0], *texts[1]]
    present = np.array([bool(text) for text in everything], bool)
    found = encode([text for text in everything if text]) if present.any() else np.zeros((0, 1))
    vectors = np.zeros((len(everything), found.shape[1]), np.float32)
    vectors[present] = found
    sides = np.split(vectors, [len(texts[0])])
    for side, named in zip(sides, np.split(present, [len(texts[0])]), strict=True):
        side[named] -= side.sum(axis=0) / (named.sum() + CENTRING_PRIOR)
    return unit_rows(sides[0]), unit_rows(sides[1])


def lexical(texts: Both[Sequence[str]]) -> Both[Floats]:
    """Character bigrams of the romanised texts. The rarest share columns with others."""
    weights = tf_idf(grams([romanised(text) for side in texts for text in side], [2]))
    places = np.argsort(np.argsort(-column_counts(weights), kind="stable"))
    columns = (places % BIGRAM_WIDTH)[weights.indices]
    folded = sparse(rows_of(weights), columns, weights.data, (weights.shape[0], BIGRAM_WIDTH))
    left, right = np.split(unit_rows(folded.toarray()), [len(texts[0])])
    return left, right
