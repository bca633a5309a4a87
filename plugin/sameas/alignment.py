"""The one pipeline, from two graphs to ranked and decided links."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sameas.encoder import CachedEncoder
from sameas.engine.default.belief import believe
from sameas.engine.default.scorer import Scorer
from sameas.engine.devices import choose_device
from sameas.engine.ordering import ordered
from sameas.engine.problem import Encoder, Problem, Stopwatch
from sameas.engine.rules import make_rules
from sameas.engine.tables import link_table, relation_table
from sameas.estimation import Size, check_fits
from sameas.results import Alignment
from sameas.settings import Knowledge, Settings
from sameas_loaders.errors import SameasError, unknown
from sameas_loaders.graph import Graph

if TYPE_CHECKING:
    from sameas.engine.papers import Base


def align_graphs(
    source: Graph,
    target: Graph,
    settings: Settings = Settings(),
    knowledge: Knowledge = Knowledge(),
    *,
    base: "Base | None" = None,
    encoder: Encoder | None = None,
    scorer: Scorer | None = None,
) -> Alignment:
    """Align two graphs in memory. One graph given twice is searched for duplicates.

    `base` is another method's scores or embeddings for a paper's method to start from. `encoder`
    stands in for `settings.model`, and `scorer` for the shipped fit.
    """
    timed = Stopwatch()
    with timed("prepare"):
        source, target = _prepared(source, target, settings)
        rules = make_rules(source, target, settings, knowledge)
        encoder = encoder or CachedEncoder(settings.model, settings.device)
        problem = Problem(source, target, encoder, choose_device(settings.device), timed)
    if settings.method == "default" and base is not None:
        raise SameasError("Base scores need one of the papers' methods, such as 'eralign'.")
    scorer = scorer or Scorer.shipped()
    if settings.method == "default":
        belief = believe(problem, rules, scorer)
        ranking = belief.ranking
    else:
        from sameas.engine.papers import rank

        ranking = rank(problem, settings.method, base)
        with timed("confidence"):  # The papers' methods only rank.
            belief = believe(replace(problem, timed=Stopwatch()), rules, scorer)
    with timed("decide"):
        links = link_table(problem, rules, ranking, belief, settings)
        relations = relation_table(problem, ranking.relations, settings.top_k)
    shares = [min(1, belief.expected_links / size) for size in problem.shape]
    return Alignment(links, relations, (float(shares[0]), float(shares[1])), timed.seconds)


def _prepared(source: Graph, target: Graph, settings: Settings) -> tuple[Graph, Graph]:
    graphs = [source] if source is target else [source, target]
    for graph, side in zip(graphs, ("source", "target"), strict=False):
        if not len(graph):
            raise SameasError(f"The {side} graph is empty.")
    if settings.ignore:
        graphs = _ignoring(graphs, set(settings.ignore))
    if settings.translate:
        from sameas.translation import translated

        graphs = [translated(graph, settings.translate) for graph in graphs]
    check_fits(Size.of(graphs[0], graphs[-1]), settings)
    graphs = list(map(ordered, graphs))
    return graphs[0], graphs[-1]


def _ignoring(graphs: list[Graph], ignored: set[str]) -> list[Graph]:
    known = {name for graph in graphs for item in graph.entities for name, _ in item.attributes}
    known.update(text for graph in graphs for relation in graph.relations for text in relation)
    if mistyped := sorted(ignored - known):
        raise SameasError(unknown("property or relation", mistyped[0], known))
    result = []
    for graph in graphs:
        entities = [
            item._replace(attributes=tuple(a for a in item.attributes if a.property not in ignored))
            for item in graph.entities
        ]
        kept = [ignored.isdisjoint(graph.relations[r]) for r in graph.triples[:, 1].tolist()]
        result.append(replace(graph, entities=entities, triples=graph.triples[kept]))
    return result
