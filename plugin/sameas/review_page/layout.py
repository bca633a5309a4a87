"""Lines up the two sides of a pair, row by row."""

from itertools import zip_longest
from typing import NamedTuple

from sameas.explanation import Explanation, Neighbour, Side

ROWS, SHARED_ROWS = 10, 7
"""The drawing fits a laptop's screen, and always has room for neighbours that differ."""


class Property(NamedTuple):
    name: str
    values: list[str]


class Row(NamedTuple):
    left: Neighbour | Property | None
    right: Neighbour | Property | None
    matched: bool


def neighbour_rows(pair: Explanation) -> list[Row]:
    """Linked neighbours come first, and face each other."""
    matched = [Row(left, right, True) for left, right in pair.triples[:SHARED_ROWS]]
    others = zip_longest(*(side.unshared for side in pair.sides))
    return (matched + [Row(left, right, False) for left, right in others])[:ROWS]


def attribute_rows(pair: Explanation) -> list[Row]:
    """Properties that share a value face each other, and then those that share their name."""
    left, right = (_properties(side) for side in pair.sides)
    rows = []
    equal = [(a.property, b.property, True) for a, b in pair.equal_values]
    for ours, theirs, matched in equal + [(name, name, False) for name in left]:
        if ours in left and theirs in right:
            rows.append(Row(left.pop(ours), right.pop(theirs), matched))
    return rows + [Row(*row, False) for row in zip_longest(left.values(), right.values())]


def _properties(side: Side) -> dict[str, Property]:
    properties: dict[str, Property] = {}
    for name, value in side.entity.attributes:
        properties.setdefault(name, Property(name, [])).values.append(value)
    return properties
