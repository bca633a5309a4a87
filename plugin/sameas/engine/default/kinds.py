"""Evidence from types: a city is not a band, whatever both are called."""

import numpy as np

from sameas.engine.arrays import Floats, Sparse, column_counts, rows_of, sparse, with_values
from sameas.engine.default.vocabulary import alike
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem
from sameas.engine.ranking import Scored
from sameas_loaders.graph import Graph
from sameas_loaders.names import term_name

MISMATCH = 0.05
"""What is left of a pair's odds when nothing suggests that its types go together."""


class Kinds:
    def __init__(self, problem: Problem, listed: tuple[Sparse, Sparse] | None) -> None:
        self._listed = listed
        (left, left_names), (right, right_names) = map(_types, problem.graphs)
        self._types = left, right
        self._alike = alike(
            problem, (left_names, right_names), (column_counts(left), column_counts(right))
        )

    def restrain(self, pairs: Pairs, log_odds: Floats, links: Scored) -> Floats:
        """Lower the odds of pairs whose types are neither alike nor together in other links."""
        left, right = self._types
        together = (left.T @ links.pairs.matrix(links.values) @ right).tocsr()
        linked = [
            side[end].T @ links.values
            for side, end in zip(self._types, links.pairs.ends, strict=True)
        ]
        rarer = np.minimum(linked[0][rows_of(together)], linked[1][together.indices])
        seen = with_values(together, 4 * np.maximum(together.data - 1, 0) / (rarer + 1))
        fit = np.minimum(pairs.sparse_dots(left @ (seen + self._alike), right), 1)
        if self._listed:
            fit[pairs.sparse_dots(*self._listed) > 0] = 1
        fit[
            (np.diff(left.indptr)[pairs.rows] == 0) | (np.diff(right.indptr)[pairs.columns] == 0)
        ] = 1
        # With no fit at all, even the best other evidence gets a pair no further than review.
        restrained: Floats = np.minimum(
            log_odds + np.log(MISMATCH + (1 - MISMATCH) * fit), 0.5 + 20 * fit
        )
        return restrained


def _types(graph: Graph) -> tuple[Sparse, list[str]]:
    """Each entity's types, less one that nearly all have (such as Thing) if it has another."""
    numbers: dict[str, int] = {}
    cells = [
        (i, numbers.setdefault(kind, len(numbers)))
        for i, item in enumerate(graph.entities)
        for kind in item.types
    ]
    owners, kinds = np.array(cells, np.int64).reshape(-1, 2).T
    uses = np.bincount(kinds)[kinds]
    rarest = np.full(len(graph), len(graph))
    np.minimum.at(rarest, owners, uses)
    telling = (uses == rarest[owners]) | (uses < 0.9 * len(graph))
    return sparse(owners[telling], kinds[telling], 1, (len(graph), len(numbers))), list(
        map(term_name, numbers)
    )
