"""Limits on the scorer, for cases where its average over the benchmarks is not what users need."""

from collections import defaultdict

import numpy as np

from sameas.engine.arrays import Bools, Floats
from sameas.engine.default.features import Features
from sameas.engine.default.namesakes import differ_in_a_word
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem
from sameas.engine.ranking import Scored
from sameas.engine.rules import Rules
from sameas.engine.spelling import bags

FACTS = ("neighbour", "attribute")
DOUBT = 0.5
"""The confidence of a pair that is held back for review."""
JOIN = 0.95
TELLING = 0.5
"""Facts tell pairs apart when links usually share this much."""
RARE_VALUE, RARE_NEIGHBOUR = 0.4, 0.02
"""With this much in common, a pair does not rest on its names alone."""
SAME_SCRIPT = 0.9
CLASH = 2
"""Partners differ this much about one time in e²."""


def join_odds(features: Features) -> Floats:
    """The least log-odds of each pair. What a plain join would find should not be missed.

    An equal, unique name counts unless facts tell, and without names, an equal record does.
    """
    chance = np.minimum(features.get("name.unique", 0), JOIN) * ~_facts_tell(features)
    if "attribute.shared_rare" in features:
        chance = np.maximum(chance, JOIN * _same_record(features))
    with np.errstate(divide="ignore"):
        odds: Floats = np.log(chance / (1 - chance))
    return odds


def held_back(problem: Problem, rules: Rules, scored: Scored, features: Features) -> Scored:
    """The same pairs, with no more than `DOUBT` for guesses and for related things."""
    pairs, probability = scored
    known = defaultdict(lambda: np.zeros(len(pairs)), features)
    doubted = (known["name.numbers_alone_min"] > 0) | (_facts_tell(features) & _unlike(known))
    doubted |= _nameless_guess(known, grounded=bool(len(rules.seeds) or known["name.named"].any()))
    doubted |= _contradicted(known)
    backed = known["attribute.shared_rare"] >= RARE_VALUE
    if rules.one_graph:  # Here siblings share neighbours just as duplicates do.
        doubted |= _distinct_in_one_graph(problem, pairs)
    else:
        backed |= known["neighbour.shared_rare"] >= RARE_NEIGHBOUR
    other_name = (known["name.equal"] == 0) & (known["name.script"] >= SAME_SCRIPT)
    unsure = (probability > DOUBT) & other_name & ~doubted & ~backed
    doubted[unsure] = differ_in_a_word(problem, pairs[unsure])
    return Scored(pairs, np.where(doubted, np.minimum(probability, DOUBT), probability))


def _same_record(features: Features) -> Bools:
    """No names to compare, two values that no one else has, and all the values of one end."""
    two_values = np.expm1(features["attribute.shared_rare"]) > 1.99
    whole = features["attribute.lacking_min"] < 1e-3
    same: Bools = two_values & whole & (features["name.named"] == 0)
    return same


def _nameless_guess(features: Features, grounded: bool) -> Bools:
    """At most one equal value, and no linked neighbour that goes back to a name or a seed."""
    few_values = np.expm1(features["attribute.shared"]) < 1.5
    neighbours = grounded & (features["neighbour.shared"] > 0)
    guess: Bools = few_values & ~neighbours & (features["name.named"] == 0)
    return guess


def _facts_tell(features: Features) -> Bools:
    """Whether both ends have facts of a kind that partners usually share."""
    tell: Bools = np.zeros(1, bool)
    for kind in FACTS:
        if (usual := features.get(f"{kind}.shared_usual")) is not None:
            tell = tell | ((usual >= TELLING) & (features[f"{kind}.degree_min"] > 0))
    return tell


def _contradicted(features: Features) -> Bools:
    """One name, but facts that partners nearly always share clash, and nothing rare is shared."""
    clash = sum(np.expm1(features[f"{kind}.clash_min"]) for kind in FACTS)
    rare = sum(np.expm1(features[f"{kind}.shared_rare"]) for kind in FACTS)
    contradicted: Bools = (features["name.equal"] > 0) & (clash >= CLASH) & (rare < 0.2)
    return contradicted


def _unlike(features: Features) -> Bools:
    """Each has attributes and at least two facts, and no property or relation of the other's."""
    facts = sum(np.expm1(features[f"{kind}.degree_min"]) for kind in FACTS)
    common = sum(features[f"{kind}.{name}"] for kind in FACTS for name in ("shared", "profile"))
    return (features["attribute.degree_min"] > 0) & (facts > 1.5) & (common < 1e-3)


def _distinct_in_one_graph(problem: Problem, pairs: Pairs) -> Bools:
    """An edge between them, or types with none in common."""
    graph = problem.source
    edges = Pairs.of(graph.triples[:, 0], graph.triples[:, 2], pairs.shape)
    types = bags([item.types for item in graph.entities])
    typed = np.diff(types.indptr) > 0
    other_types = typed[pairs.rows] & typed[pairs.columns] & (pairs.sparse_dots(types, types) == 0)
    distinct: Bools = pairs.within(edges | edges.transposed()) | other_types
    return distinct
