"""Which relations, properties or types of the two graphs have names that are alike."""

import numpy as np

from sameas.engine.arrays import Ints, Sparse, sparse
from sameas.engine.candidates import sharing_keys
from sameas.engine.problem import Problem
from sameas.engine.spelling import bags, folded

# Larger vocabularies come with enough links to align their rarer terms by use.
MAX_ENCODED = 50
UNRELATED, SYNONYMS = 0.6, 0.9


def alike(problem: Problem, names: tuple[list[str], list[str]], uses: tuple[Ints, Ints]) -> Sparse:
    """From 0 to 1 for each source term and target term: 1 if equal, else by their meaning."""
    shape = len(names[0]), len(names[1])
    keys = bags([[folded(name).replace(" ", "")] if name else [] for name in names[0] + names[1]])
    equal = sharing_keys(keys[: shape[0]], keys[shape[0] :], 4)
    result = sparse(*equal.ends, 1, shape)
    common = [
        np.array([i for i in np.argsort(-count, kind="stable")[:MAX_ENCODED] if side[i]], np.int64)
        for side, count in zip(names, uses, strict=True)
    ]
    if any(np.isin(terms, end).all() for terms, end in zip(common, equal.ends, strict=True)):
        return result
    with problem.timed("encode"):
        left, right = (
            problem.encode([side[i] for i in terms]).astype(np.float32)
            for side, terms in zip(names, common, strict=True)
        )
    likeness = np.clip((left @ right.T - UNRELATED) / (SYNONYMS - UNRELATED), 0, 1)
    rows, columns = np.nonzero(likeness)
    return result.maximum(
        sparse(common[0][rows], common[1][columns], likeness[rows, columns], shape)
    )
