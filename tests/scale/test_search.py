import numpy as np
import pytest
import torch
from scipy.sparse import random_array

import sameas
from benchmarks.speed.generated import generate
from sameas.engine import candidates, spelling, vector_search
from sameas.engine.candidates import nearest, sharing_keys
from sameas.engine.default import features
from sameas.engine.vector_search import index_pays, indexed
from tests.scale.support import WORDS, near_copies, unrelated_vectors

CPU = torch.device("cpu")


@pytest.mark.parametrize("width", [64, 50])
def test_the_index_finds_partners_in_a_part_of_its_lists(monkeypatch, capfd, width):
    monkeypatch.setitem(vector_search.INDEX_PAYS_ABOVE, "cpu", 1000)
    monkeypatch.setattr(vector_search, "LISTS_PROBED", 4)
    monkeypatch.delattr(candidates, "compare_all")
    monkeypatch.delattr(vector_search, "compare_all")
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


def test_the_index_of_one_repeated_item_gives_its_first_copies():
    items = np.ones((3000, 16), np.float32)
    assert sorted(indexed(items, 5)(items[:1])[0]) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("askers", [50, 20])
def test_tiles_and_pieces_give_the_best_of_each_row_and_column(monkeypatch, askers):
    monkeypatch.setitem(vector_search.TILE, "cpu", 8)
    monkeypatch.setattr(candidates, "PIECE", 17)
    monkeypatch.setattr(vector_search, "number_format", lambda _: torch.float32)
    left, right = np.split(np.random.default_rng(0).standard_normal((99, 8), np.float32), [50])
    among = np.arange(50), np.arange(3, 49)
    scores = left @ right[3:].T
    best = (scores >= np.sort(scores, 0)[-3]) | (
        (scores >= np.sort(scores, 1)[:, [-3]]) & (among[0] < askers)[:, None]
    )
    found = nearest(left, right, 3, CPU, among, (among[0][:askers], among[1]))
    assert np.array_equal(np.column_stack([found.rows, found.columns - 3]), np.argwhere(best))


def test_an_index_is_built_only_for_many_queries_among_many_items():
    assert index_pays(1_000_000, 1_000_000, CPU)
    assert not index_pays(20_000, 20_000, CPU)
    assert not index_pays(100, 10_000_000, CPU)
    assert not index_pays(1_000_000, 1_000_000, torch.device("cuda"))


def test_pieces_of_keys_give_the_result_of_the_whole(monkeypatch):
    rng = np.random.default_rng(0)
    keys = [random_array((300, 900), density=0.002, format="csr", rng=rng) for _ in range(2)]
    whole = sharing_keys(*keys, 3)
    monkeypatch.setattr(candidates, "PIECE", 7)
    assert np.array_equal(sharing_keys(*keys, 3).codes, whole.codes)
    assert len(whole) > 100


def test_threads_and_chunks_change_no_link(monkeypatch):
    def links(threads):
        monkeypatch.setattr(torch, "get_num_threads", lambda: threads)
        return sameas.align_graphs(*graphs, encoder=unrelated_vectors).links

    graphs = generate(400, WORDS).graphs
    alone = links(1)
    monkeypatch.setattr(features, "CHUNK", 500)
    monkeypatch.setattr(spelling, "TEXTS_AT_ONCE", 100)
    assert links(3).equals(alone)
