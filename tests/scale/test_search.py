import numpy as np
import pytest
import torch
from scipy.sparse import random_array

from sameas.engine import candidates, vector_search
from sameas.engine.candidates import nearest, sharing_keys
from sameas.engine.vector_search import index_pays, indexed
from tests.scale.support import near_copies

CPU = torch.device("cpu")


@pytest.mark.parametrize("width", [64, 50])
def test_the_index_finds_partners_in_a_part_of_its_lists(monkeypatch, capfd, width):
    monkeypatch.setitem(vector_search.INDEX_PAYS_ABOVE, "cpu", 1000)
    monkeypatch.setattr(vector_search, "LISTS_PROBED", 4)
    monkeypatch.delattr(candidates, "exact")
    left, right = near_copies(6000, width)
    found = nearest(left, right, 5, CPU)
    assert np.count_nonzero(found.rows == found.columns) > 0.99 * len(left)
    assert np.array_equal(nearest(left, right, 5, CPU).codes, found.codes)
    assert capfd.readouterr().err == ""


def test_the_index_keeps_only_as_many_namesakes_as_a_query_can_get():
    queries, items = near_copies(3000, 32)
    items[1000:] = items[999]
    found = indexed(items, 5)(np.stack([queries[7], items[999]]))
    assert found[0, 0] == 7
    assert sorted(found[1]) == [999, 1000, 1001, 1002, 1003]


def test_the_index_of_one_repeated_item_marks_the_places_that_it_cannot_fill():
    items = np.ones((3, 16), np.float32)
    assert sorted(indexed(items, 5)(items[:1])[0]) == [-1, -1, 0, 1, 2]


def test_an_index_is_built_only_for_many_queries_among_many_items():
    assert index_pays(1_000_000, 1_000_000, CPU)
    assert not index_pays(20_000, 20_000, CPU)
    assert not index_pays(100, 10_000_000, CPU)
    assert not index_pays(1_000_000, 1_000_000, torch.device("cuda"))


def test_pieces_give_the_result_of_the_whole(monkeypatch):
    rng = np.random.default_rng(0)
    dense = rng.integers(-3, 4, (2, 300, 8)).astype(np.float32)
    keys = [random_array((300, 900), density=0.002, format="csr", rng=rng) for _ in range(2)]
    whole = nearest(*dense, 3, CPU), sharing_keys(*keys, 3)
    monkeypatch.setattr(candidates, "PIECE", 7)
    assert np.array_equal(nearest(*dense, 3, CPU).codes, whole[0].codes)
    assert np.array_equal(sharing_keys(*keys, 3).codes, whole[1].codes)
    assert len(whole[1]) > 100
