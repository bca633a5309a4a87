"""UDCEA's global step: the one-to-one matching with the largest sum, by Jonker and Volgenant."""

import numpy as np
from scipy.sparse import csr_array, eye_array, hstack
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from sameas.engine.arrays import Floats, Ints
from sameas.engine.ranking import Scored
from sameas_loaders.errors import SameasError

# The sparse solver can cycle on costs that differ by a rounding error, so they are whole numbers.
COST_STEPS = 10_000
DENSE_LIMIT = 20_000


def assignment(scores: Scored) -> Ints:
    """Each row's column, or -1. No partner is worth as much as the worst candidate."""
    pairs, values = scores
    rows, columns = pairs.shape
    if not len(pairs):
        return np.full(rows, -1)
    costs = 1 + np.round(COST_STEPS * (values.max() - values) / (np.ptp(values) or 1))
    alone = (COST_STEPS + 2) * eye_array(rows)
    _, matched = min_weight_full_bipartite_matching(csr_array(hstack([pairs.matrix(costs), alone])))
    return np.where(matched < columns, matched, -1)


def dense_assignment(similarities: Floats) -> Ints:
    """The same for a whole matrix, by `lapjv`: the reference for the sparse solver."""
    rows, columns = similarities.shape
    size = max(rows, columns)
    if size > DENSE_LIMIT:
        raise SameasError(f"The dense solver holds at most {DENSE_LIMIT:,} entities a side.")
    try:
        from lapjv import lapjv
    except ImportError as error:
        raise SameasError("The dense solver needs `pip install 'sameas[lapjv]'`.") from error
    # The paper pads with infinities. Any constant gives the same matching, and a finite one works.
    costs = np.zeros((size, size))
    costs[:rows, :columns] = similarities.max() - similarities
    matched = lapjv(costs, force_doubles=True)[0][:rows]
    return np.where(matched < columns, matched, -1)
