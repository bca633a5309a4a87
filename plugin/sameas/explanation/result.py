"""What is known about a pair of nodes."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sameas.explanation.surroundings import Neighbour, Side, label
from sameas_loaders.graph import Attribute, Entity

VERIFICATIONS = {
    "confirmed": "A second check confirmed this pick.",
    "corrected": "A second check chose this pick over the first one.",
    "unresolved": "A second check could not confirm this pick.",
}


class Evidence(NamedTuple):
    """What each kind adds to the pair's log-odds."""

    names: float | None = None
    neighbours: float | None = None
    attributes: float | None = None


@dataclass(frozen=True)
class Candidate:
    entity: Entity
    status: str
    confidence: float
    partner: Entity | None
    """The other entity that it is linked to, if any."""


@dataclass(frozen=True)
class Explanation:
    source: Side
    target: Side | None
    """None when one entity was asked about, and it has no candidate. It is then the `source`."""
    status: str
    """linked, review, unlinked or rejected."""
    reason: str
    confidence: float | None = None
    """None if the run kept no score for the pair."""
    decided_by: str | None = None
    evidence: Evidence = field(default_factory=Evidence)
    consistency: float | None = None
    verification: str | None = None
    verification_score: float | None = None
    replaced: Entity | None = None
    """The first pick, if verification corrected it."""
    triples: Sequence[tuple[Neighbour, Neighbour]] = ()
    """Neighbours of the source and of the target that are linked to each other."""
    runners_up: Sequence[Candidate] = ()
    """Other candidates for the source."""
    rivals: Sequence[Candidate] = ()
    """Other candidates for the target."""

    @property
    def sides(self) -> list[Side]:
        return [self.source, self.target] if self.target else [self.source]

    @property
    def shared(self) -> int:
        """The number of linked pairs of neighbours, of which `triples` may be only a part."""
        return max(len(self.triples), *(side.shared for side in self.sides))

    @property
    def equal_values(self) -> list[tuple[Attribute, Attribute]]:
        theirs = self.target.entity.attributes if self.target else ()
        by_value = {attribute.value.casefold(): attribute for attribute in theirs}
        return [
            (attribute, by_value[value])
            for attribute in self.source.entity.attributes
            if (value := attribute.value.casefold()) in by_value
        ]

    @property
    def verdict(self) -> str:
        """What verification did, if it did anything."""
        first = f" That was {label(self.replaced)}." if self.replaced else ""
        return VERIFICATIONS.get(self.verification or "", "") + first


def percent(share: float) -> str:
    """Rounded down, so that a confidence never seems to reach a bar that it is under."""
    return "<1%" if share < 0.01 else f"{int(round(share * 100, 6))}%"
