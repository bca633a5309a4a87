"""Evidence from spellings that the links so far show to go together, such as 莱 and "ley"."""

import numpy as np

from sameas.engine.arrays import column_counts, group_ranks, rows_of, unit_sparse_rows, with_values
from sameas.engine.default.features import Features
from sameas.engine.default.names import Names
from sameas.engine.pairs import Pairs
from sameas.engine.spelling import grams

MAX_LESSONS = 20_000
MAX_GRAMS = 100
PARTNERS = 8


class Lexicon:
    def __init__(self, names: Names) -> None:
        presence = names.pooled(grams(names.folded, (3,)))
        self._grams = names.sides(presence)
        self._units = names.sides(unit_sparse_rows(presence))
        self._translated = self._units[0] * 0

    def learn(self, links: Pairs) -> None:
        """Weigh each pair of grams by its Dice coefficient over `links`."""
        sizes = [
            np.diff(side.indptr)[end] for side, end in zip(self._grams, links.ends, strict=True)
        ]
        lessons = np.flatnonzero(np.maximum(*sizes) <= MAX_GRAMS)
        lessons = lessons[:: 1 + len(lessons) // MAX_LESSONS]
        left, right = (
            side[end[lessons]] for side, end in zip(self._grams, links.ends, strict=True)
        )
        together = (left.T @ right).tocsr()
        # Less one, so that no link vouches for itself.
        together = with_values(together, together.data - 1)
        rows, columns = rows_of(together), together.indices
        dice = 2 * together.data / (column_counts(left)[rows] + column_counts(right)[columns] + 2)
        table = with_values(together, dice * (dice > 0.03))
        best = np.maximum(
            group_ranks(rows_of(table), table.data), group_ranks(table.indices, table.data)
        )
        self._translated = self._units[0] @ with_values(table, table.data * (best < 2 * PARTNERS))
        self._translated.sort_indices()

    def features(self, pairs: Pairs) -> Features:
        return {"lexicon": np.sqrt(pairs.sparse_dots(self._translated, self._units[1]))}
