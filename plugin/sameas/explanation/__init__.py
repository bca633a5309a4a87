"""Why two nodes are linked, or why they are not."""

from sameas.explanation.explainer import PAIR, Explainer, GoneError
from sameas.explanation.lookup import explain, only_run
from sameas.explanation.result import Candidate, Evidence, Explanation, percent
from sameas.explanation.surroundings import Edge, Neighbour, Side, label

__all__ = [
    "PAIR",
    "Candidate",
    "Edge",
    "Evidence",
    "Explainer",
    "Explanation",
    "GoneError",
    "Neighbour",
    "Side",
    "explain",
    "label",
    "only_run",
    "percent",
]
