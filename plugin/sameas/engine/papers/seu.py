"""SEU (Mao et al., EMNLP 2021), which is also ERAlign's first step."""

from collections.abc import Iterator

from sameas.engine.arrays import Floats
from sameas.engine.papers.features import Both
from sameas.engine.papers.levels import Level
from sameas.engine.papers.similarity import Similarity, from_views

DEPTH = 2


def seu(level: Level) -> Similarity:
    """ERAlign's Eq. 4 and 5: the mean over l = 0…L of (A_S^l H_S)(A_T^l H_T)ᵀ, with unit rows."""
    return from_views(((1, hop) for hop in _hops(level)), level.device)


def _hops(level: Level) -> Iterator[Both[Floats]]:
    yield (vectors := level.features)
    for _ in range(DEPTH):
        yield (vectors := level.spread(vectors))
