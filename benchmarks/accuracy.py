"""The default method's accuracy: python -m benchmarks.accuracy DATA [--ablation]"""

import random
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import typer
from xxhash import xxh32_intdigest

from benchmarks.datasets import FOLDERS, World, dataset, thinned
from benchmarks.fit.folds import held_out
from sameas import Knowledge, align_graphs, evaluate
from sameas.engine.default.scorer import Scorer
from sameas.exchange import read_pairs
from sameas_loaders.readers import read_files

FIGURES = ("hits1", "precision", "recall", "f1", "wrong_share", "ece")
PARTS = {
    "Nothing": (),
    "Meaning of names": ("name.meaning", "name.encoded", "name.crowding"),
    "Learned spellings": ("name.lexicon",),
    "Numbers in names": ("name.numbers",),
    "Aligned relations": ("neighbour.aligned", "neighbour.strongest"),
    "Neighbours against": ("neighbour.lacking", "neighbour.surprise", "neighbour.clash"),
    "Two hops": ("neighbour.two_hops",),
    "All neighbours": ("neighbour.",),
    "Attributes": ("attribute.",),
}


@dataclass(frozen=True)
class Case:
    world: World
    scorer: Scorer

    def figures(self) -> dict[str, float]:
        world = self.world
        result = align_graphs(*world.graphs, knowledge=Knowledge(world.seeds), scorer=self.scorer)
        links = result.links.filter(~result.links["source"].is_in([s for s, _ in world.seeds]))
        if gold := set(world.gold) - world.seeds:
            return evaluate(links, gold, complete=not world.unknown).figures()
        return {"wrong_share": len(result.linked) / len(world.source)}

    def without(self, prefixes: tuple[str, ...]) -> "Case":
        """The scorer then finds these features absent, which it reads as no evidence."""
        names = ["" if name.startswith(prefixes) else name for name in self.scorer.features]
        return replace(self, scorer=replace(self.scorer, features=names))


def cases(data: Path) -> Iterator[tuple[str, Case]]:
    for name in FOLDERS:
        yield name, Case(dataset(data, name), held_out(name))
    for name in ("zh", "ja", "fr"):
        yield f"{name}, translated", Case(dataset(data, name, translated=True), held_out(name))
    for overlap in (0.75, 0.2, 0):
        for name in ("zh", "fr"):
            yield f"{name}, overlap {overlap}", partial(data, name, overlap)
    for name in ("persons", "restaurants"):
        yield f"OAEI {name}", oaei(data / "oaei2010" / name)
        yield f"OAEI {name}, renumbered", renumbered(data / "oaei2010" / name)
    yield "OpenEA D-W, 20% seeds", openea(data)


def partial(data: Path, name: str, overlap: float) -> Case:
    whole = dataset(data, name)
    return Case(whole.keeping(thinned(whole.gold, overlap, random.Random(0))), held_out(name))


def oaei(folder: Path) -> Case:
    """Gold pairs that name an entity which the files lack are left out."""
    source, target = (read_files([folder / f"{side}.nt"]) for side in ("source", "target"))
    gold = read_pairs(folder / "gold.tsv")
    gold = [(s, t) for s, t in gold if s in source.positions and t in target.positions]
    return Case(World.with_partial_gold(source, target, gold), Scorer.shipped())


def renumbered(folder: Path) -> Case:
    """The numbers in the original IRIs give the answer away."""
    numbered = re.compile(r"(oaie/\w+-[A-Za-z]+)\d+")
    with TemporaryDirectory() as copy:
        for file in folder.iterdir():
            text = file.read_text(encoding="utf-8")
            text = numbered.sub(lambda iri: f"{iri[1]}{xxh32_intdigest(iri[0].encode())}", text)
            Path(copy, file.name).write_text(text, encoding="utf-8")
        return oaei(Path(copy))


def openea(data: Path) -> Case:
    folder = data / "openea" / "D_W_15K_V1"
    source, target = (read_files([folder / f"rel_triples_{side}"]) for side in (1, 2))
    seeds = frozenset(read_pairs(folder / "train_links"))
    world = World(source, target, read_pairs(folder / "ent_links"), seeds=seeds)
    return Case(world, Scorer.shipped())


def row(*cells: object) -> None:
    texts = (f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in cells)
    print(f"| {' | '.join(texts)} |", flush=True)


def main(data: Path, ablation: bool = False) -> None:
    if ablation:
        columns = {
            "zh, Hits@1": (Case(dataset(data, "zh"), held_out("zh")), "hits1"),
            "zh at overlap 0.2, F1": (partial(data, "zh", 0.2), "f1"),
            "OAEI persons, F1": (oaei(data / "oaei2010" / "persons"), "f1"),
        }
        row("Without", *columns)
        for part, prefixes in PARTS.items():
            row(part, *(case.without(prefixes).figures()[of] for case, of in columns.values()))
        with patch("sameas.engine.default.belief.held_back", lambda *given: given[2]):
            row("Holding back", *(case.figures()[of] for case, of in columns.values()))
    else:
        row("Pair", *FIGURES)
        for name, case in cases(data):
            figures = case.figures()
            row(name, *(figures.get(figure, "") for figure in FIGURES))


if __name__ == "__main__":
    typer.run(main)
