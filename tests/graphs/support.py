from itertools import pairwise

from hypothesis import strategies as st

from sameas_loaders.graph import Attribute, Graph, Name, Relation, entity

AWKWARD = ["", "a b", "a_b", "`", "\\u0060", "x\0\n\t'\"", "名", "=1", "007", "Köln@de", "$x%y"]
RESERVED = ["key", "graph", "name", "names", "SAME_AS", "SameasEntity", "SameasRetired"]
terms = st.sampled_from([*AWKWARD, *RESERVED, "http://a.org/age", "http://b.org/age"])
texts = st.sampled_from(AWKWARD) | st.text(max_size=4)


@st.composite
def graphs(draw):
    keys = draw(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=6, unique=True))
    names = st.builds(Name, texts, st.sampled_from(["", "de", "zh-hant"]), st.booleans())
    parts = [
        st.lists(part, max_size=3) for part in (names, terms, st.builds(Attribute, terms, texts))
    ]
    relations = draw(st.dictionaries(terms, texts, min_size=1, max_size=4))
    kinds = st.sampled_from([Relation(*item) for item in relations.items()])
    edges = st.lists(st.tuples(st.sampled_from(keys), kinds, st.sampled_from(keys)), max_size=10)
    return Graph.of([entity(key, *map(draw, parts)) for key in keys], draw(edges))


def chain(numbers, word="Stop"):
    """Places k0, k1, ..., each with an edge to the next."""
    return Graph.of(
        [entity(f"k{i}", [Name(f"{word} {i}")], ["Place"]) for i in numbers],
        [(f"k{i}", Relation("next", "next"), f"k{j}") for i, j in pairwise(numbers)],
    )


def content(graph):
    """A graph without its order."""
    edges = [(graph.keys[h], graph.relations[r], graph.keys[t]) for h, r, t in graph.triples]
    return sorted(graph.entities), sorted(edges), sorted(graph.relations)


def value(driver, cypher):
    [(only,)] = driver.execute_query(cypher).records
    return only


def snapshot(driver, where="true"):
    """The nodes, by element id, and their relationships."""
    rows = driver.execute_query(
        f"MATCH (n) WHERE {where} RETURN elementId(n), labels(n), properties(n), "
        "[(n)-[r]->(m) | [type(r), elementId(m), properties(r)]]"
    ).records
    return {
        id_: (sorted(labels), properties, sorted(edges, key=lambda edge: edge[:2]))
        for id_, labels, properties, edges in rows
    }
