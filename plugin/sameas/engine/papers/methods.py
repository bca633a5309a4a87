"""Each method as a choice of stages: a base that gives similarities, and what finishes them."""

from collections.abc import Callable
from typing import TypeAlias

from sameas.engine.papers.assignment import assignment
from sameas.engine.papers.eralign import Steps
from sameas.engine.papers.eva import eva
from sameas.engine.papers.features import Both
from sameas.engine.papers.levels import entity_level, relation_level
from sameas.engine.papers.lightea import lightea
from sameas.engine.papers.own import BaseEmbeddings, BaseScores
from sameas.engine.papers.reexchange import reexchange
from sameas.engine.papers.refinement import Scores
from sameas.engine.papers.seu import seu
from sameas.engine.papers.similarity import Similarity
from sameas.engine.papers.udcea import udcea
from sameas.engine.problem import Problem
from sameas.engine.ranking import Ranking, Verification
from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.tensors import Tensors

Base: TypeAlias = str | BaseScores | BaseEmbeddings

BASES: dict[str, Callable[[Problem, Both[Tensors]], Similarity]] = {
    "seu": lambda problem, tensors: seu(entity_level(problem, tensors)),
    "lightea": lambda problem, tensors: lightea(entity_level(problem, tensors), tensors),
    "eva": lambda problem, tensors: eva(entity_level(problem, tensors)),
    "udcea": udcea,
}
ADD_ONS = {"eralign++": "seu", "eralign": "seu", "udcea": "udcea"}
"""The methods that take any base, and the one that they take by default."""
MAX_ENTITIES = 300_000
"""In both graphs together. Each needs a wide vector, and is compared with all the other side's."""


def rank(problem: Problem, method: str, base: Base | None = None) -> Ranking:
    """Rank each source's candidates by one of the papers' methods."""
    if sum(problem.shape) > MAX_ENTITIES:
        raise SameasError(
            f"The method {method!r} takes {MAX_ENTITIES:,} entities in both graphs together, and "
            f"these have {sum(problem.shape):,}. Use the default method."
        )
    tensors = Tensors(problem.source), Tensors(problem.target)
    with problem.timed("score"):
        similarity = _similarity(problem, tensors, _choose_base(method, base))
        relations = seu(relation_level(problem, tensors))
        steps = Steps(Scores(similarity.scored, relations.scored), tensors)
    with problem.timed("refine"):
        consistency = steps.consistency
        entities, aligned = steps.refined if method.startswith("eralign") else steps.first
        if method == "udcea":
            entities = reexchange(similarity, assignment(similarity.scored))
    verification = Verification.skipped(len(problem.source))
    # Within one graph each entity's pick is itself, and there is nothing to verify.
    if method == "eralign++" and problem.source is not problem.target:
        with problem.timed("verify"):
            entities, verification = steps.verified(problem.encode)
    return Ranking(entities, aligned, consistency, verification)


def _choose_base(method: str, base: Base | None) -> Base:
    if method not in BASES | ADD_ONS:
        raise SameasError(unknown("method", method, BASES | ADD_ONS))
    if base is None:
        return ADD_ONS.get(method, method)
    if method not in ADD_ONS:
        raise SameasError(f"The method {method!r} takes no base. These do: {', '.join(ADD_ONS)}.")
    return base


def _similarity(problem: Problem, tensors: Both[Tensors], base: Base) -> Similarity:
    if isinstance(base, BaseScores | BaseEmbeddings):
        return base.similarity(problem)
    if not isinstance(base, str):
        raise SameasError("A base is a method's name, a BaseScores or a BaseEmbeddings.")
    if base not in BASES:
        raise SameasError(unknown("base", base, BASES))
    return BASES[base](problem, tensors)
