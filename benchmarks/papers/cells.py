"""The measurements. Each is made once, however many tables show it."""

import resource
import sys
from dataclasses import dataclass, replace
from time import perf_counter, process_time

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.fit.folds import held_out
from benchmarks.papers.cases import Case, sample
from benchmarks.papers.runs import Setup, encoder, ranking_figures, run
from benchmarks.papers.store import Bench, Figures, cell
from sameas.alignment import align_graphs
from sameas.engine.arrays import Bools, group_ranks
from sameas.engine.pairs import Pairs
from sameas.engine.papers import rank
from sameas.engine.papers.assignment import assignment
from sameas.engine.papers.correction import Verifier
from sameas.engine.papers.detection import confidence, doubtful
from sameas.engine.papers.linearisation import Lineariser
from sameas.engine.papers.reexchange import reexchange
from sameas.engine.papers.refinement import Refinement
from sameas.engine.papers.similarity import transport
from sameas.engine.ranking import Outcome, Scored
from sameas.settings import DEFAULT_MODEL, Settings


@dataclass(frozen=True)
class Checking:
    """A variant of ERAlign's third step."""

    measures: tuple[str, ...] = ("confidence", "consistency")
    sorting: bool = True
    candidates: int = Verifier.candidates
    model: str = DEFAULT_MODEL
    refined: bool = True
    sample: int = 0
    """How many gold pairs are scored, or 0 for all."""


@cell
def greedy(bench: Bench, setup: Setup) -> Figures:
    """Each source's most similar target, without any assignment."""
    return run(bench, setup).hits(run(bench, setup).scored)


@cell
def first(bench: Bench, setup: Setup) -> Figures:
    return run(bench, setup).hits(transport(run(bench, setup).scored))


@cell
def refined(bench: Bench, setup: Setup, options: Refinement) -> Figures:
    this = run(bench, setup)
    steps = this.steps if options == Refinement() else replace(this.steps, options=options)
    return this.hits(steps.refined.entities)


@cell
def verified(bench: Bench, setup: Setup, checking: Checking) -> Figures:
    """Sources are verified independently, so those that are not scored are skipped."""
    this = run(bench, setup)
    gold = sample(this.world.gold, checking.sample or len(this.world.gold))
    truth, steps = this.pairs(gold), this.steps
    scores = steps.refined if checking.refined else steps.first
    measures = {"confidence": confidence(scores.entities), "consistency": steps.consistency}
    detected = doubtful([measures[name] for name in checking.measures])
    detected &= np.isin(np.arange(len(detected)), truth.rows)
    texts = Lineariser(this.tensors, scores)

    def unsorted(i: int, j: int) -> tuple[str, str]:
        return texts.source.text(i, texts.source.rarest(i)), texts.target.text(j, texts.target.rarest(j))

    verifier = Verifier(texts if checking.sorting else unsorted, encoder(checking.model), checking.candidates)
    result, verification = verifier.correct(scores.entities, detected)
    before, after = _right(scores.entities, truth), _right(result, truth)
    passed = np.isin(verification.outcome[truth.rows], [Outcome.CONFIRMED, Outcome.CORRECTED])
    groups = {
        "✗→✗": passed & ~before & ~after,
        "✓→✗": passed & before & ~after,
        "✗→✓": passed & ~before & after,
        "✓→✓": passed & before & after,
        "✗ left": detected[truth.rows] & ~passed & ~after,
        "✓ left": detected[truth.rows] & ~passed & after,
        "✗ undetected": ~detected[truth.rows] & ~after,
        "✓ undetected": ~detected[truth.rows] & after,
    }
    counts = {name: int(members.sum()) for name, members in groups.items()}
    return this.hits(result, gold) | counts | {"before": float(before.mean())}


@cell
def detection(bench: Bench, setup: Setup) -> Figures:
    """How well each measure tells right picks from wrong ones."""
    this = run(bench, setup)
    truth, scores = this.pairs(this.world.gold), this.steps.refined.entities
    right, figures = _right(scores, truth), {}
    for name, values in ("confidence", confidence(scores)), ("consistency", this.steps.consistency):
        values = values[truth.rows]
        wins = mannwhitneyu(values[right], values[~right]).statistic
        figures[f"{name} auroc"] = float(wins / (right.sum() * (~right).sum()))
        at_least = [
            len(group) - np.searchsorted(np.sort(group), values[right])
            for group in (values[right], values)
        ]
        figures[f"{name} aupr"] = float(np.mean(at_least[0] / at_least[1]))
    return figures


@cell
def relations(bench: Bench, setup: Setup, stage: str) -> Figures:
    """Relation alignment by `seu` or `eva` on the dual graphs, or after `refinement`."""
    this = run(bench, setup)
    if stage == "refinement":
        return this.relation_hits(this.steps.refined.relations)
    return this.relation_hits(transport(this.relations(stage)))


@cell
def assigned(bench: Bench, setup: Setup) -> Figures:
    """UDCEA's assignment and re-exchange."""
    this, start = run(bench, setup), process_time()
    similarity = this.similarity
    result = reexchange(similarity, assignment(this.scored))
    return this.hits(result) | {"seconds": process_time() - start}


@cell
def default(bench: Bench, case: Case) -> Figures:
    """The default method, with the fit that never saw this language."""
    world = case.world(bench.data)
    result = align_graphs(*world.graphs, Settings(top_k=25), scorer=held_out(case.name))
    return ranking_figures(result.links, world.gold)


@cell
def cost(bench: Bench, case: Case) -> Figures:
    """Steps 1 and 2. The peak is the whole process's, so this cell comes before all others."""
    problem = run(bench, Setup(case)).problem
    names = [item.name for graph in problem.graphs for item in (*graph.entities, *graph.relations)]
    problem.encode(list(filter(None, names)))
    start, used = perf_counter(), process_time()
    rank(problem, "eralign")
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    return {"seconds": perf_counter() - start, "cpu": process_time() - used, "gigabytes": peak}


def _right(scores: Scored, truth: Pairs) -> Bools:
    """Which gold pairs are their source's pick."""
    return truth.within(scores.pairs[group_ranks(scores.pairs.rows, scores.values) == 0])
