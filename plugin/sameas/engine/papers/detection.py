"""ERAlign's detection of doubtful alignments (section 4.4.1)."""

from collections.abc import Sequence

import numpy as np

from sameas.engine.arrays import Bools, Floats, group_max
from sameas.engine.ranking import Scored

SHARE = 0.2


def confidence(refined: Scored) -> Floats:
    """Conf(i), the best score in row i."""
    return group_max(refined.pairs.rows, refined.values, refined.pairs.shape[0], 0)


def doubtful(measures: Sequence[Floats], share: float = SHARE) -> Bools:
    """Who is below a threshold in any measure. The thresholds are the same quantile of each."""
    places = np.min([np.searchsorted(np.sort(values), values) for values in measures], axis=0)
    chosen = np.zeros(len(places), bool)
    chosen[np.argsort(places, kind="stable")[: int(np.ceil(share * len(places)))]] = True
    return chosen
