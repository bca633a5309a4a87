"""The measurements. Each is made once, however many tables show it."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from multiprocessing import get_context
from time import perf_counter, process_time

import numpy as np
from scipy.stats import mannwhitneyu

from benchmarks.datasets import FOLDERS
from benchmarks.fit.folds import held_out
from benchmarks.papers.cases import Case
from benchmarks.papers.runs import Setup, encoder, ranking_figures, run
from benchmarks.papers.store import Bench, Figures, cell
from sameas import Settings, align_graphs, evaluate
from sameas.engine.devices import choose_device, number_format
from sameas.engine.papers import rank
from sameas.engine.papers.assignment import assignment
from sameas.engine.papers.correction import Judge, Verifier, by_cosine
from sameas.engine.papers.detection import doubtful
from sameas.engine.papers.linearisation import Lineariser
from sameas.engine.papers.reexchange import reexchange
from sameas.engine.papers.refinement import Refinement
from sameas.engine.papers.similarity import transport
from sameas.engine.ranking import Outcome
from sameas.settings import DEFAULT_MODEL

NLI_MODEL = "cross-encoder/nli-MiniLM2-L6-H768"


@dataclass(frozen=True)
class Checking:
    """A variant of ERAlign's third step."""

    measures: tuple[str, ...] = ("confidence", "consistency")
    sorting: bool = True
    candidates: int = Verifier.candidates
    prior: float = Verifier.prior
    entailment: bool = False
    refined: bool = True
    """Whether it corrects the second step's scores, or the first's as in SEU++."""


@cell
def greedy(bench: Bench, setup: Setup) -> Figures:
    """Each source's most similar target, without any assignment."""
    return run(bench, setup).hits(run(bench, setup).scored)


@cell
def first(bench: Bench, setup: Setup) -> Figures:
    return run(bench, setup).hits(transport(run(bench, setup).scored))


@cell
def refined(bench: Bench, setup: Setup, options: Refinement = Refinement()) -> Figures:
    this = run(bench, setup)
    if options == Refinement():
        return this.hits(this.refined.entities)
    return this.hits(replace(this.steps, options=options).refined.entities)


@cell
def verified(bench: Bench, setup: Setup, checking: Checking = Checking()) -> Figures:
    """Sources are verified independently, so those that the gold cannot score are skipped."""
    this = run(bench, setup)
    scores, sources = this.refined if checking.refined else this.steps.first, this.truth.rows
    detected = doubtful([this.measures(scores)[name] for name in checking.measures])
    detected &= np.isin(np.arange(len(detected)), sources)
    texts = Lineariser(this.tensors, scores)

    def unsorted(i: int, j: int) -> tuple[str, str]:
        source, target = texts.source, texts.target
        return source.text(i, source.rarest(i)), target.text(j, target.rarest(j))

    judge = _by_entailment() if checking.entailment else by_cosine(encoder(DEFAULT_MODEL))
    linearise = texts if checking.sorting else unsorted
    verifier = Verifier(linearise, judge, checking.candidates, checking.prior)
    result, verification = verifier.correct(scores.entities, detected)
    before, after, doubted = this.right(scores.entities), this.right(result), detected[sources]
    passed = np.isin(verification.outcome[sources], [Outcome.CONFIRMED, Outcome.CORRECTED])
    groups = {
        "wrong to wrong": passed & ~before & ~after,
        "right to wrong": passed & before & ~after,
        "wrong to right": passed & ~before & after,
        "right to right": passed & before & after,
        "left wrong": doubted & ~passed & ~after,
        "left right": doubted & ~passed & after,
        "undetected wrong": ~doubted & ~after,
        "undetected right": ~doubted & after,
    }
    return this.hits(result) | {name: int(members.sum()) for name, members in groups.items()}


@cache
def _by_entailment() -> Judge:
    from sentence_transformers import CrossEncoder

    model = CrossEncoder(NLI_MODEL, model_kwargs={"dtype": number_format(choose_device("auto"))})
    column = model.config.label2id["entailment"]
    return lambda pairs: model.predict(pairs, apply_softmax=True)[:, column]


@cell
def detection(bench: Bench, setup: Setup, measure: str) -> Figures:
    """How well a measure tells right picks from wrong ones."""
    this = run(bench, setup)
    right = this.right(this.refined.entities)
    values = this.measures(this.refined)[measure][this.truth.rows]
    wins = mannwhitneyu(values[right], values[~right]).statistic
    hits, taken = (
        len(group) - np.searchsorted(np.sort(group), values[right])
        for group in (values[right], values)
    )
    return {"auroc": wins / (right.sum() * (~right).sum()), "aupr": np.mean(hits / taken)}


@cell
def relations(bench: Bench, setup: Setup, stage: str) -> Figures:
    """Relation alignment by `seu` or `eva` on the dual graphs, or after `refinement`."""
    this = run(bench, setup)
    if stage == "refinement":
        return this.relation_hits(this.refined.relations)
    return this.relation_hits(transport(this.relations(stage)))


@cell
def assigned(bench: Bench, setup: Setup) -> Figures:
    """UDCEA's assignment and re-exchange."""
    this = run(bench, setup)
    return this.hits(reexchange(this.similarity, assignment(this.similarity.scored)))


@cell
def whole(bench: Bench, case: Case, method: str = "default") -> Figures:
    """The whole pipeline, with the scorer that was fitted without this data set's language."""
    this = run(bench, Setup(case))
    scorer = held_out(case.name) if case.name in FOLDERS else None
    settings, encode = Settings(method, top_k=25), this.problem.encode
    result = align_graphs(*this.world.graphs, settings, encoder=encode, scorer=scorer)
    scores = evaluate(result.links, this.world.gold)
    figures = {"precision": scores.precision, "recall": scores.recall, "ece": scores.ece}
    if case.name in FOLDERS and case.relation_gold(bench.data):
        figures |= {f"relation {k}": v for k, v in this.relation_figures(result.relations).items()}
    return ranking_figures(result.links, this.world.gold) | figures


@cell
def cost(bench: Bench, case: Case) -> Figures:
    """Steps 1 and 2 in a process of their own, so that its peak memory is theirs."""
    problem = run(bench, Setup(case)).problem
    names = [item.name for graph in problem.graphs for item in (*graph.entities, *graph.relations)]
    problem.encode(list(filter(None, names)))
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(_timed, bench, case).result()


def _timed(bench: Bench, case: Case) -> Figures:
    problem = run(bench, Setup(case)).problem
    start, used = perf_counter(), process_time()
    rank(problem, "eralign")
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e9
    seconds, cpu = round(perf_counter() - start), round(process_time() - used)
    return {"seconds": seconds, "cpu": cpu, "gigabytes": peak}
