"""Small graphs, written in a line."""

import random

import sameas
from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity

CITIES = ["Lisbon", "Nairobi", "Osaka", "Quito", "Tallinn", "Winnipeg"]


def graph(*nodes, edges=()):
    """A node is a name, which is also its key, or the result of `node`."""
    entities = [node(item, item) if isinstance(item, str) else item for item in nodes]
    return Graph.of(entities, [(head, Relation(kind, kind), tail) for head, kind, tail in edges])


def node(key, *names, kind=None, **attributes):
    values = [Attribute(*item) for item in attributes.items()]
    return entity(key, map(Name, names), [kind] if kind else [], values)


def pairs(rows):
    return set(rows.select("source", "target").iter_rows())


def linked(source, target, **settings):
    return pairs(sameas.align_graphs(source, target, sameas.Settings(**settings)).linked)


def same(names):
    return {(name, name) for name in names}


def invented(count, seed):
    rng, names = random.Random(seed), set()
    while len(names) < count:
        words = (
            "".join(rng.choice("bdfgklmnprstvz") + rng.choice("aeiou") for _ in range(3))
            for _ in "ab"
        )
        names.add(" ".join(words).title())
    return sorted(names)
