import numpy as np
import polars as pl
import pytest

from sameas.review_page.desk import Desk, Selection
from sameas.review_page.order import edge_table, worth


def worths(beliefs, edges=()):
    """Both graphs have these edges. From 0.8 a pair is linked, and from 0.2 it is in review."""
    rows = [
        (*pair.split(), p, "linked" if p >= 0.8 else "review" if p >= 0.2 else "unlinked", "")
        for pair, p in beliefs.items()
    ]
    columns = ["source", "target", "confidence", "status", "verification"]
    triples = np.array([(head, 0, tail) for head, tail in edges], int).reshape(-1, 3)
    tables = [edge_table([f"{graph}{i}" for i in range(9)], triples) for graph in "ab"]
    found = worth(pl.DataFrame(rows, columns, orient="row"), tables)
    return [(f"{s} {t}", pytest.approx(value)) for s, t, value in found.rows()]


def test_an_answer_is_worth_its_chance_of_a_link_and_a_tie_is_asked_once():
    beliefs = {"a0 b0": 0.7, "a1 b1": 0.45, "a1 b2": 0.4, "a3 b3": 0.9, "a0 b3": 0.1}
    assert worths(beliefs) == [("a1 b1", 0.85), ("a0 b0", 0.7), ("a1 b2", 0)]


def test_open_neighbours_add_to_it_once():
    beliefs = {"a0 b0": 0.5, "a1 b1": 0.5, "a2 b2": 0.16, "a3 b3": 0.595, "a4 b4": 0.9}
    # Either of the first two gives the third 0.5 × 0.5 × √0.16. A link needs no help.
    assert worths(beliefs, [(0, 2), (2, 1), (3, 4), (3, 3)]) == [
        ("a0 b0", 0.5 + 0.1),
        ("a3 b3", 0.595),
        ("a1 b1", 0.5 + 0.1 * 0.9),
    ]


def test_the_page_reads_the_neighbours_from_neo4j(world):
    world.align("ab", {"a0 b0": 0.5, "a1 b1": 0.25, "a2 b2": 0.6, "a3 b3": 0.7})
    queue = Desk(world.driver, "a", "b").listed(Selection())
    assert queue["source"].to_list() == ["a3", "a0", "a2"]
