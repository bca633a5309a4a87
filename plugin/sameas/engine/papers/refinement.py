"""ERAlign's second step: entity and relation scores refine each other through neighbour triples.

Both equations weigh a pair of triples by exp(score), which is 1 for all but a few pairs. So each
sum splits into a plain product of adjacencies and a sparse correction by exp(score) - 1.
"""

from typing import NamedTuple

import numpy as np

from sameas.engine.arrays import Floats, Ints, Sparse, rows_of, sparse, with_values
from sameas.engine.candidates import sharing_keys
from sameas.engine.pairs import Pairs
from sameas.engine.papers.features import Both
from sameas.engine.papers.products import product_at
from sameas.engine.papers.similarity import mutual_best
from sameas.engine.ranking import Scored
from sameas_loaders.tensors import Tensors

WEIGHT_TEMPERATURE = 0.2
"""Divides the scores inside exp, as in the authors' code."""
SUPPORT, NEGLIGIBLE = 5, 0.005
NEW_CANDIDATES = 5
DEGREE_WEIGHT = 0.3


class Refinement(NamedTuple):
    retention: float = 0.5
    """λ, the weight of the previous scores."""
    rounds: int = 2
    """N."""
    by_degree: bool = True
    """Scale Eq. 8's mean by the degrees, or one shared neighbour outweighs ten out of twenty."""


class Scores(NamedTuple):
    entities: Scored
    relations: Scored


class Neighbourhoods:
    """One graph's neighbour triples (i, p, i'), counted in the ways that Eq. 8 and 9 need."""

    def __init__(self, tensors: Tensors) -> None:
        heads, relations, tails = tensors.neighbour_triples.T
        size, kinds = len(tensors.graph), len(tensors.graph.relations)
        # A step is a (p, i') that some triple ends in.
        codes, steps = np.unique(tails * kinds + relations, return_inverse=True)
        ends, ways = np.divmod(codes, max(kinds, 1))
        self.degrees = np.bincount(heads, minlength=size)
        self.neighbours = sparse(heads, tails, 1, (size, size))
        self.relations = sparse(heads, relations, 1, (size, kinds))
        self.steps = sparse(heads, steps, 1, (size, len(codes)))
        self.step_ends: Both[Ints] = ways, ends
        self.incidence = tensors.incidence
        self.dual_neighbours: Sparse = (self.incidence.T @ self.incidence).tocsr()


def refine(first: Scores, tensors: Both[Tensors], options: Refinement) -> Scores:
    """S_N of Eq. 8 and 9, from S_0."""
    sides = Neighbourhoods(tensors[0]), Neighbourhoods(tensors[1])
    entities, relations = first
    kept = options.retention
    for _ in range(options.rounds):
        evidence = Scores(_support(entities), _support(relations))
        pairs = entities.pairs | _sharing_neighbours(sides, evidence.entities)
        matched = entity_matching(pairs, sides, evidence)
        if options.by_degree:
            degrees = sides[0].degrees[pairs.rows] * sides[1].degrees[pairs.columns]
            matched = np.minimum(DEGREE_WEIGHT * np.sqrt(degrees) * matched, 1)
        own = entities.pairs.carry(entities.values, pairs)
        entities = Scored(pairs, kept * own + (1 - kept) * matched)
        matched = relation_matching(relations.pairs, sides, evidence)
        relations = Scored(relations.pairs, kept * relations.values + (1 - kept) * matched)
    return Scores(entities, relations)


def entity_matching(pairs: Pairs, sides: Both[Neighbourhoods], scores: Scores) -> Floats:
    """The sum in Eq. 8: the mean S_ent[i', j'] of two triples, weighted by exp(S_rel[p, q])."""
    source, target = sides
    entities, extra = _matrix(scores.entities), _extra_weight(scores.relations)
    total = product_at(pairs, source.neighbours, entities, target.neighbours)
    total += product_at(pairs, source.steps, _step_scores(sides, entities, extra), target.steps)
    weight = product_at(pairs, source.relations, extra, target.relations)
    weight += source.degrees[pairs.rows] * target.degrees[pairs.columns]
    return total / np.maximum(weight, 1)


def relation_matching(pairs: Pairs, sides: Both[Neighbourhoods], scores: Scores) -> Floats:
    """The sum in Eq. 9: the same on the dual graphs, where entities weigh and relations score."""
    source, target = sides
    relations, extra = _matrix(scores.relations), _extra_weight(scores.entities)
    joints = Pairs.stored_in(extra)
    touched = source.incidence.T.tocsr(), target.incidence.T.tocsr()
    kinds = np.diff(source.incidence.indptr), np.diff(target.incidence.indptr)

    def correction(values: Floats) -> Floats:
        return product_at(pairs, touched[0], with_values(extra, extra.data * values), touched[1])

    total = product_at(pairs, source.dual_neighbours, relations, target.dual_neighbours)
    total += correction(product_at(joints, source.incidence, relations, target.incidence))
    weight = correction(kinds[0][joints.rows].astype(float) * kinds[1][joints.columns])
    weight += (touched[0] @ kinds[0])[pairs.rows] * (touched[1] @ kinds[1])[pairs.columns]
    return total / np.maximum(weight, 1)


def _step_scores(sides: Both[Neighbourhoods], entities: Sparse, extra: Sparse) -> Sparse:
    """S_ent[i', j'] · (exp(S_rel[p, q]) - 1) for the steps (p, i') and (q, j')."""
    (ways, ends), (their_ways, their_ends) = sides[0].step_ends, sides[1].step_ends
    by_entity = entities[ends].tocoo()
    by_relation = extra[ways[by_entity.row]]
    owners = rows_of(by_relation)
    width = extra.shape[1]
    theirs = Pairs(their_ends * width + their_ways, (entities.shape[1], width))
    wanted = by_entity.col[owners].astype(np.int64) * width + by_relation.indices
    found = theirs.find(Pairs(wanted, theirs.shape))
    values, kept = by_entity.data[owners] * by_relation.data, found >= 0
    shape = len(ends), len(their_ends)
    return sparse(by_entity.row[owners][kept], found[kept], values[kept], shape)


def _sharing_neighbours(sides: Both[Neighbourhoods], entities: Scored) -> Pairs:
    """Pairs that Eq. 8 scores well although their names kept them off the list."""
    left, right = (
        with_values(side.neighbours, 1 / side.degrees[rows_of(side.neighbours)]) for side in sides
    )
    return sharing_keys(left @ _matrix(entities), right, NEW_CANDIDATES)


def _support(scores: Scored) -> Scored:
    """The few scores of each row and column that hold nearly all of their sum."""
    kept = scores.values > NEGLIGIBLE
    return mutual_best(Scored(scores.pairs[kept], scores.values[kept]), SUPPORT)


def _matrix(scores: Scored) -> Sparse:
    return scores.pairs.matrix(scores.values.astype(np.float32))


def _extra_weight(scores: Scored) -> Sparse:
    return _matrix(Scored(scores.pairs, np.expm1(scores.values / WEIGHT_TEMPERATURE)))
