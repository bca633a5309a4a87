import runpy
from itertools import permutations
from statistics import mean

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sameas.evaluation import evaluate
from sameas.exchange import write_links
from sameas_loaders.errors import SameasError


def table(rows):
    return pl.DataFrame(rows, ["source", "target", "rank", "confidence", "status"], orient="row")


LINKS = table(
    [
        ("a", "A", 1, 0.95, "linked"),
        ("b", "X", 1, 0.75, "linked"),
        ("b", "B", 2, 0.25, "unlinked"),
        ("c", "C", 1, 0.55, "review"),
        ("d", None, 1, 0.0, "unlinked"),
        ("e", "E", 1, 0.95, "linked"),
    ]
)
GOLD = [("a", "A"), ("b", "B"), ("c", "C"), ("d", "D")]


def test_figures_that_can_be_checked_by_hand():
    scores = evaluate(LINKS, GOLD, ks=[2])
    assert scores.hits == {1: 2 / 4, 2: 3 / 4, 10: 3 / 4}
    assert scores.mrr == 2.5 / 4
    assert (scores.precision, scores.recall, scores.f1) == (1 / 2, 1 / 4, 1 / 3)
    assert (scores.wrong_share, scores.review_share, scores.tied) == (1 / 5, 1 / 5, 0)
    assert scores.ece == pytest.approx((0.05 + 0.75 + 0.45) / 3)


def test_a_repeated_row_counts_once():
    assert evaluate(pl.concat([LINKS, LINKS]), GOLD) == evaluate(LINKS, GOLD)


def test_complete_gold_judges_every_link():
    assert evaluate(LINKS, GOLD, complete=True).precision == 1 / 3


@pytest.mark.parametrize("answer", "ABC")
def test_a_tie_scores_its_mean_over_all_orders(answer):
    tied = table([("a", target, i + 1, 0.3, "review") for i, target in enumerate("ABC")])
    scores = evaluate(tied, [("a", answer)])
    ranks = [order.index(answer) + 1 for order in permutations("ABC")]
    assert scores.mrr == pytest.approx(mean(1 / rank for rank in ranks))
    assert (scores.hits1_worst, scores.hits1, scores.hits1_best, scores.tied) == (0, 1 / 3, 1, 1)


def test_relations_have_scores_and_no_status():
    rows = [("born", "né", 1, 2.0), ("died", "né", 1, 0.5), ("died", "mort", 2, 0.4)]
    relations = pl.DataFrame(rows, ["source", "target", "rank", "score"], orient="row")
    scores = evaluate(relations, [("born", "né"), ("died", "mort")])
    assert (scores.hits1, scores.mrr, scores.precision, scores.ece) == (0.5, 0.75, 0.5, None)


def test_nothing_found_scores_zero_but_no_gold_is_an_error():
    assert evaluate(LINKS.clear(), GOLD).f1 == evaluate(LINKS, [("y", "z")]).mrr == 0
    with pytest.raises(SameasError, match="no pairs"):
        evaluate(LINKS, [])


CANDIDATES = st.tuples(
    st.permutations("ABCDE"), st.integers(3, 99), st.sampled_from(["linked", "review", "unlinked"])
)


@given(st.lists(CANDIDATES, min_size=5, max_size=5), st.integers(1, 5))
def test_agrees_with_the_independent_scorer(shared_data, tmp_path_factory, sources, known):
    links = table(
        [
            (source, targets[i], i + 1, (percent - i) / 100, "unlinked" if i else status)
            for source, (targets, percent, status) in zip("abcde", sources, strict=True)
            for i in range(3)
        ]
    )
    gold = [(key, key.upper()) for key in "abcde"[:known]]
    folder = tmp_path_factory.mktemp("pair")
    (folder / "gold.tsv").write_text("\n".join(map("\t".join, gold)))
    write_links(links, folder / "links.tsv", 3)
    score = runpy.run_path(shared_data.parent / "tools" / "score.py")["score"]
    expected, figures = score(folder, folder / "links.tsv"), evaluate(links, gold).figures()
    assert {name: figures[name] for name in expected} == pytest.approx(expected)
