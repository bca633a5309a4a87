"""Evidence from attribute values, whatever their properties are called."""

from collections import defaultdict

import numpy as np

from sameas.engine.arrays import Ints, sparse
from sameas.engine.candidates import Sides, sharing_keys
from sameas.engine.codes import comparable
from sameas.engine.default.facts import CANDIDATES, Comparison, Facts
from sameas.engine.default.features import Features
from sameas.engine.default.names import Names
from sameas.engine.default.vocabulary import alike
from sameas.engine.pairs import Pairs
from sameas.engine.problem import Problem
from sameas.engine.ranking import Scored
from sameas.engine.spelling import grams, romanised, tf_idf
from sameas_loaders.graph import Graph
from sameas_loaders.names import term_name
from sameas_loaders.values import canonical_values


class Attributes:
    def __init__(self, problem: Problem, names: Names) -> None:
        numbers: dict[str, int] = {}
        (left, left_names), (right, right_names) = (
            _facts(graph, numbers) for graph in problem.graphs
        )
        self._facts = left, right
        self._alike = alike(
            problem, (left_names, right_names), (np.bincount(left.roles), np.bincount(right.roles))
        )
        values = np.arange(len(numbers))
        self._anchors = Scored(
            Pairs.of(values, values, (len(values), len(values))), np.ones(len(values))
        )
        # Names join the values here, because one graph's name may be another's attribute.
        owners = np.concatenate([left.owners, right.owners + names.sources, names.owners])
        texts = np.concatenate(
            [left.values, right.values, len(values) + np.arange(len(names.texts))]
        )
        spelled = grams(
            [text.replace(" ", "") for text in [*map(romanised, numbers), *names.latin]], (3, 5)
        )
        self._text = names.sides(
            tf_idf(sparse(owners, texts, 1, (len(names.counts), spelled.shape[0])) @ spelled)
        )

    def compare(self, links: Scored) -> Comparison:
        return Comparison(self._facts, self._alike, self._anchors, links)

    def candidates(self, among: Sides, asking: Sides) -> Pairs:
        return sharing_keys(*self._text, CANDIDATES, among, asking)

    def text(self, pairs: Pairs) -> Features:
        """How alike the values are as text, which forgives typing errors and split fields."""
        left, right = (
            facts.degrees[end] > 0 for facts, end in zip(self._facts, pairs.ends, strict=True)
        )
        return {"text": pairs.sparse_dots(*self._text) * (left | right)}


def _facts(graph: Graph, numbers: dict[str, int]) -> tuple[Facts, list[str]]:
    """A graph's attributes and its properties' names. `numbers` holds both graphs' values."""
    by_property: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for owner, item in enumerate(graph.entities):
        for name, value in item.attributes:
            by_property[name].append((owner, value))
    rows = {
        (owner, role, numbers.setdefault(key, len(numbers)))
        for role, cells in enumerate(by_property.values())
        for (owner, _), value in zip(
            cells, canonical_values([value for _, value in cells]), strict=True
        )
        if (key := comparable(value))
    }
    table: Ints = np.array(sorted(rows), np.int64).reshape(-1, 3)
    facts = Facts(table[:, 0], table[:, 1], table[:, 2], (len(graph), max(1, len(by_property))))
    return facts, [term_name(name) for name in by_property] or [""]
