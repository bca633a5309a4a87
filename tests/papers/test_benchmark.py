"""The benchmark of the papers, on made-up data in the layout of the real sets."""

import sys

import numpy as np
import pytest

from benchmarks.papers import cells, runs
from benchmarks.papers.__main__ import main
from benchmarks.papers.cases import Case
from benchmarks.papers.layout import shown
from benchmarks.papers.noise import noisy
from benchmarks.papers.runs import Setup
from benchmarks.papers.store import Bench
from sameas.engine.papers import rank
from tests.papers.support import by_letters, noisy_copy, random_graph, word

SIZE = 120


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    rng, root = np.random.default_rng(0), tmp_path_factory.mktemp("data")
    source = random_graph(rng, SIZE, 5, 240)
    files = {
        "ref_ent_ids": [(i, i) for i in range(SIZE)],
        "ref_r_ids": [(i, i) for i in range(5)],
        "translated_1": [(i, item.name) for i, item in enumerate(source.entities)],
    }
    for side, graph in enumerate([source, noisy_copy(source, rng, 0.5, 0.3)], 1):
        for name, items in ("ent_ids", graph.entities), ("rel_ids", graph.relations):
            iris = [f"http://{side}.example/resource/{item.name}" for item in items]
            files[f"{name}_{side}"] = enumerate(iris)
        files[f"triples_{side}"] = graph.triples
    (folder := root / "dbp15k" / "zh_en").mkdir(parents=True)
    for name, rows in files.items():
        (folder / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    return root


@pytest.fixture(autouse=True)
def quick_encoder(monkeypatch):
    for module in cells, runs:
        monkeypatch.setattr(module, "encoder", lambda _: by_letters)


@pytest.mark.parametrize(
    ("method", "cell", "base"),
    [
        ("lightea", cells.first, "lightea"),
        ("eralign", cells.refined, "seu"),
        ("eralign++", cells.verified, "seu"),
        ("udcea", cells.assigned, "udcea"),
    ],
)
def test_a_cell_measures_what_the_product_ranks(data, tmp_path, method, cell, base):
    bench, setup = Bench(data, tmp_path), Setup(Case("zh"), base)
    found, run = cell(bench, setup), runs.run(bench, setup)
    expected = run.hits(rank(run.problem, method).entities)
    assert {name: found[name] for name in expected} == pytest.approx(expected)
    assert 0.5 < found["hits1"] < 1


def test_one_table_is_printed_beside_the_published_figures(data, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["papers", str(data), "eralign-table-7"])
    main()
    rows = [line.split("|")[2:-1] for line in capsys.readouterr().out.splitlines()[5:]]
    ours, theirs = np.array([[c.strip(" )").split(" (") for c in row] for row in rows], int).T
    assert ours.sum(axis=1).tolist() == [SIZE] * 3
    assert theirs[:, 0].tolist() == [26, 33, 38]


def test_a_cell_that_was_not_kept_shows_no_figure(data, tmp_path, monkeypatch, capsys):
    kept = cells.first(Bench(data, tmp_path), Setup(Case("zh")))
    monkeypatch.setattr(sys, "argv", ["papers", str(data), "--keep", str(tmp_path), "--stored"])
    main()
    assert f"| 0% | {shown(kept)} (.929) | not run (.943) |" in capsys.readouterr().out


def test_a_case_drops_its_share_of_the_targets_triples(data):
    whole, thinned = (Case("zh", dropped=share).world(data) for share in (0, 0.75))
    assert len(thinned.target.triples) == len(whole.target.triples) // 4
    assert thinned.source.triples.tolist() == whole.source.triples.tolist()


def test_noise_changes_its_share_of_names_and_more_noise_only_adds_errors():
    rng = np.random.default_rng(0)
    names = [word(rng) for _ in range(2000)]
    some, more = ({(n, noisy(n, s)) for n in names if noisy(n, s) != n} for s in (0.1, 0.2))
    assert some < more
    assert (len(some), len(more)) == pytest.approx((200, 400), rel=0.15)
