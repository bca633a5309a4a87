"""Neighbour triples as text (ERAlign, section 4.4.2 and Eq. 14)."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache

import numpy as np

from sameas.engine.papers.features import Both
from sameas.engine.papers.refinement import Scores
from sameas.engine.papers.similarity import mutual_best
from sameas.engine.ranking import Scored
from sameas_loaders.tensors import Tensors

TRIPLES = 4
LETTERS = 60
PARTNERS = 3
# A matched neighbour counts even where the two relations that lead to it have no score.
UNMATCHED_RELATION = 0.1

Step = tuple[int, int]
"""A relation and the neighbour that it leads to."""


class Describer:
    """The texts of one graph's entities."""

    def __init__(self, tensors: Tensors) -> None:
        self.graph = tensors.graph
        named = np.array([bool(entity.name) for entity in self.graph.entities], bool)
        triples = tensors.neighbour_triples[named[tensors.neighbour_triples[:, 2]]]
        counts = np.bincount(tensors.triples[:, 1])[triples[:, 1]]
        triples = triples[np.lexsort((counts, triples[:, 0]))]
        self._steps = triples[:, 1:]
        self._starts = np.searchsorted(triples[:, 0], np.arange(len(self.graph) + 1))
        self.ways = cache(self._ways)

    def _ways(self, entity: int) -> dict[int, list[int]]:
        """The relations to each neighbour, with the rarest relations first."""
        ways = defaultdict(list)
        for relation, neighbour in self._steps[slice(*self._starts[entity : entity + 2])].tolist():
            ways[neighbour].append(relation)
        return dict(ways)

    def rarest(self, entity: int) -> list[Step]:
        first = zip(range(TRIPLES), self.ways(entity).items(), strict=False)
        return [(relations[0], neighbour) for _, (neighbour, relations) in first]

    def text(self, entity: int, steps: Sequence[Step]) -> str:
        entities, relations = self.graph.entities, self.graph.relations
        facts = [(relations[p].name, entities[neighbour].name) for p, neighbour in steps]
        clauses = ", ".join(f"{p[:LETTERS]} is {name[:LETTERS]}".strip() for p, name in facts)
        name = entities[entity].name[: 3 * LETTERS]
        return f"{name}, which {clauses}" if clauses else name


class Lineariser:
    """Z_S(i) and Z_T(j), with j's triples in the order of the triples of i that they match."""

    def __init__(self, tensors: Both[Tensors], scores: Scores) -> None:
        self.source, self.target = map(Describer, tensors)
        self.entities, self.relations = map(_partners, scores)

    def __call__(self, i: int, j: int) -> Both[str]:
        own = self.source.rarest(i)
        return self.source.text(i, own), self.target.text(j, self.steps(own, j))

    def steps(self, own: list[Step], j: int) -> list[Step]:
        matches = [self._match(step, j) for step in own]
        taken = {match[1] for match in matches if match}
        others = (step for step in self.target.rarest(j) if step[1] not in taken)
        steps = (match or next(others, None) for match in matches)
        return list(dict.fromkeys(step for step in steps if step))

    def _match(self, step: Step, j: int) -> Step | None:
        """The (q, j') of j with the highest S_rel[p, q] · S_ent[i', j']."""
        relations, entities, ways = (
            self.relations[step[0]],
            self.entities[step[1]],
            self.target.ways(j),
        )
        options = {
            (q, neighbour): (relations.get(q, 0) + UNMATCHED_RELATION) * score
            for neighbour, score in entities.items()
            for q in ways.get(neighbour, ())
        }
        return max(options, key=options.__getitem__, default=None)


def _partners(scores: Scored) -> defaultdict[int, dict[int, float]]:
    pairs, values = mutual_best(scores, PARTNERS)
    partners: defaultdict[int, dict[int, float]] = defaultdict(dict)
    for i, j, value in zip(*(part.tolist() for part in (*pairs.ends, values)), strict=True):
        partners[i][j] = value
    return partners
