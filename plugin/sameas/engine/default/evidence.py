"""All the evidence about two graphs, as candidates and features for one round."""

from functools import partial

import numpy as np

from sameas.engine.arrays import Floats
from sameas.engine.candidates import Sides
from sameas.engine.default.attributes import Attributes
from sameas.engine.default.facts import Comparison
from sameas.engine.default.features import Features, Remembered, in_chunks, leads
from sameas.engine.default.kinds import Kinds
from sameas.engine.default.lexicon import Lexicon
from sameas.engine.default.meaning import Meaning
from sameas.engine.default.names import Names, Spelling
from sameas.engine.default.neighbours import Neighbours, relation_scores
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem
from sameas.engine.ranking import Scored
from sameas.engine.rules import Rules

# The features for which it also counts how far a pair is ahead of its rivals.
CONTESTED = (
    "name.grams_min",
    "name.meaning",
    "name.lexicon",
    "neighbour.shared_information",
    "neighbour.aligned_rare",
    "neighbour.two_hops",
    "attribute.shared_information",
    "attribute.text",
)
# How alike partners usually are says how much a difference matters. Each of these features gets
# its mean over the links, for the pairs that have the second feature.
USUAL = {
    "name.grams_min": "name.named",
    "neighbour.shared": "neighbour.degree_max",
    "neighbour.profile": "neighbour.degree_max",
    "attribute.shared": "attribute.degree_max",
    "attribute.profile": "attribute.degree_max",
}
LESSON, RELEARN_AFTER = 0.8, 1.25


class Evidence:
    """A kind of evidence that either graph lacks is left out."""

    def __init__(self, problem: Problem, rules: Rules) -> None:
        self._problem, self._rules = problem, rules
        graphs = problem.graphs
        self._names = Names(*graphs)
        self._named = all(any(item.names for item in graph.entities) for graph in graphs)
        self._spelling, self._lexicon = Spelling(self._names), Lexicon(self._names)
        self._lessons = 0
        self._fixed = {
            "spelling": ("name", Remembered(partial(in_chunks, self._spelling.features)))
        }
        self._neighbours = (
            Neighbours(problem) if all(len(graph.triples) for graph in graphs) else None
        )
        self._attributes = self._kinds = None
        if any(item.attributes for graph in graphs for item in graph.entities):
            self._attributes = Attributes(problem, self._names)
            self._fixed["text"] = "attribute", Remembered(partial(in_chunks, self._attributes.text))
        if all(any(item.types for item in graph.entities) for graph in graphs):
            self._kinds = Kinds(problem, rules.types)
        self._comparisons: dict[str, Comparison] = {}
        self._links = self._anchors = Scored(Pairs.none(problem.shape), np.empty(0))

    def first_candidates(self, among: Sides, asking: Sides) -> Pairs:
        found = self._spelling.candidates(among, asking)
        return found | self._attributes.candidates(among, asking) if self._attributes else found

    def encode(self, among: Sides, asking: Sides) -> Pairs:
        """Add the meaning of these entities' names, and return the candidates that it suggests."""
        if not (self._named and len(among[0]) and len(among[1])):
            return Pairs.none(self._problem.shape)
        meaning = Meaning(self._problem, self._names, among, asking)
        self._fixed["meaning"] = "name", Remembered(meaning.features)
        return meaning.candidates

    def update(self, links: Scored, among: Sides, asking: Sides) -> Pairs:
        """Learn from the latest links, and return the candidates that they suggest."""
        self._links = self._anchors = links
        if self._rules.one_graph:
            everyone = np.arange(links.pairs.shape[0])
            anchors = links.pairs | Pairs.of(everyone, everyone, links.pairs.shape)
            self._anchors = Scored(anchors, links.pairs.carry(links.values, anchors, missing=1))
        lessons = links.pairs[links.values > LESSON]
        if self._named and len(lessons) > RELEARN_AFTER * self._lessons:
            self._lessons = len(lessons)
            self._lexicon.learn(lessons)
            self._fixed["lexicon"] = "name", Remembered(partial(in_chunks, self._lexicon.features))
        self._comparisons.clear()  # To make room for the next ones.
        if self._neighbours:
            self._comparisons["neighbour"] = self._neighbours.compare(self._anchors, links)
        if self._attributes:
            self._comparisons["attribute"] = self._attributes.compare(links)
        found = Pairs.none(self._problem.shape)
        for comparison in self._comparisons.values():
            found |= comparison.candidates(among, asking)
        return found

    def features(self, pairs: Pairs) -> Features:
        groups = [(group, compute(pairs)) for group, compute in self._fixed.values()]
        groups += [
            (group, in_chunks(comparison.features, pairs))
            for group, comparison in self._comparisons.items()
        ]
        if self._neighbours:
            groups.append(("neighbour", self._neighbours.surroundings(pairs, self._anchors)))
        found = {
            f"{group}.{name}": values
            for group, features in groups
            for name, values in features.items()
        }
        for name in found.keys() & CONTESTED:
            found |= leads(name, pairs, found[name], self._rules.exclusive)
        for name, present in USUAL.items():
            if name in found:
                found[f"{name}_usual"] = self._usual(pairs, found[name]) * (found[present] > 0)
        return found

    def _usual(self, pairs: Pairs, values: Floats) -> np.float32:
        """The mean over the links so far, from 0 to 1."""
        seen = pairs.carry(np.minimum(values, 1), self._links.pairs, np.nan)
        weights = self._links.values * ~np.isnan(seen)
        return np.float32((weights @ np.nan_to_num(seen) + 0.5) / (weights.sum() + 1))

    def restrain(self, pairs: Pairs, log_odds: Floats) -> Floats:
        return self._kinds.restrain(pairs, log_odds, self._links) if self._kinds else log_odds

    def relations(self) -> Scored:
        if "neighbour" in self._comparisons:
            return relation_scores(self._comparisons["neighbour"].roles)
        source, target = self._problem.graphs
        return Scored(Pairs.none((len(source.relations), len(target.relations))), np.empty(0))
