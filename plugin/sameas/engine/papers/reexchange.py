"""UDCEA's local step (its Eq. 6 and 7): rank runners-up by what swapping partners would lose."""

import numpy as np

from sameas.engine.arrays import Floats, Ints
from sameas.engine.pairs import Pairs
from sameas.engine.papers.similarity import Similarity
from sameas.engine.ranking import Scored


def reexchange(similarity: Similarity, partner: Ints) -> Scored:
    """s(i, j) + s(k, l) - s(i, l) - s(k, j), where i is assigned to l, and k to j.

    An entity without a partner is assigned to padding, which is worth the worst candidate.
    """
    pairs, values = similarity.scored
    padding = values.min(initial=1)

    def between(rows: Ints, columns: Ints) -> Floats:
        real = (rows >= 0) & (columns >= 0)
        wanted = Pairs(rows[real].astype(np.int64) * pairs.shape[1] + columns[real], pairs.shape)
        distinct = Pairs.of(*wanted.ends, pairs.shape)
        result = np.full(len(rows), padding, np.float64)
        result[real] = distinct.carry(similarity.of(distinct), wanted)
        return result

    owner = np.full(pairs.shape[1], -1)
    owner[partner[partner >= 0]] = np.flatnonzero(partner >= 0)
    theirs, mine = owner[pairs.columns], partner[pairs.rows]
    kept = between(pairs.rows, mine) + between(theirs, pairs.columns)
    change = values + between(theirs, mine) - kept
    # The assignment stays first, even where a swap ties with it or leaves the candidate list.
    return Scored(pairs, np.where(mine == pairs.columns, 0, np.minimum(change, 0) - 1e-6))
