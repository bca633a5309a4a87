"""Benchmark pairs as N-Triples files with random keys, which is how the timed commands get them.

python -m benchmarks.speed.pairs DATA NAME FOLDER
"""

import gzip
import json
import random
import sys
from pathlib import Path
from urllib.parse import quote

from benchmarks.datasets import World, dataset
from benchmarks.speed.generated import generate, with_hub, with_namesakes
from sameas.exchange import read_pairs
from sameas_loaders.graph import Entity, Graph, Relation
from sameas_loaders.readers import read_files
from sameas_loaders.readers.statements import LABEL

NAMESAKES = 10_000


def world(data: Path, name: str) -> World:
    """A DBP15K language, `dwy100k`, `contea`, or a size. `-hard` adds a hub and namesakes to it."""
    size, _, twist = name.partition("-")
    if size.isdigit():
        words = [word for item in dwy100k(data).source.entities for word in item.name.split()]
        plain = generate(int(size), words)
        return with_namesakes(with_hub(plain), NAMESAKES) if twist == "hard" else plain
    others = {"dwy100k": dwy100k, "contea": contea}
    return others[name](data) if name in others else dataset(data, name)


def dwy100k(data: Path) -> World:
    folder = data / "dwy100k_names"
    source, target = (read_files([folder / f"ent_ids_{side}"]) for side in (1, 2))
    return World(source, target, read_pairs(folder / "ref_ent_ids"))


def contea(data: Path) -> World:
    """The base graphs with all five batches of growth. It has no names, so it needs its seeds."""

    def rows(pattern: str) -> list[list[str]]:
        files = sorted((data / "contea_zh_en").glob(f"{pattern}.gz"))
        text = "".join(gzip.decompress(file.read_bytes()).decode() for file in files)
        return [line.split("\t") for line in text.splitlines()]

    relations = {key: Relation(key, iri.partition("property/")[2]) for key, iri in rows("rel_ids")}
    graphs = []
    for side in (1, 2):
        edges = [(head, relations[kind], tail) for head, kind, tail in rows(f"*_triples_{side}")]
        keys = sorted({key for head, _, tail in edges for key in (head, tail)})
        graphs.append(Graph.of(map(Entity, keys), edges))
    gold, seeds = ([(s, t) for s, t in rows(f"{part}_links")] for part in ("test", "train"))
    return World(graphs[0], graphs[1], gold, seeds=frozenset(seeds))


def write(world: World, folder: Path) -> None:
    rng = random.Random(0)
    folder.mkdir(parents=True, exist_ok=True)
    left = _write_graph(world.source, folder / "source.nt", rng)
    right = _write_graph(world.target, folder / "target.nt", rng)
    for name, pairs in (("seeds", world.seeds), ("gold", world.gold)):
        if rows := sorted(f"{left[s]}\t{right[t]}\n" for s, t in pairs):
            (folder / f"{name}.tsv").write_text("".join(rows), encoding="utf-8")


def _write_graph(graph: Graph, path: Path, rng: random.Random) -> dict[str, str]:
    base = f"http://{path.stem}.example"
    iris = [f"{base}/id/{rng.getrandbits(63)}" for _ in graph.entities]
    kinds = [
        f"{base}/property/{quote(r.name or f'P{i}', '')}" for i, r in enumerate(graph.relations)
    ]
    with path.open("w", encoding="utf-8") as file:
        for iri, item in sorted(zip(iris, graph.entities, strict=True)):
            for name in item.names:
                file.write(f"<{iri}> <{LABEL}> {json.dumps(name.text, ensure_ascii=False)} .\n")
        for head, kind, tail in zip(*graph.triples.T.tolist(), strict=True):
            file.write(f"<{iris[head]}> <{kinds[kind]}> <{iris[tail]}> .\n")
    return dict(zip(graph.keys, iris, strict=True))


if __name__ == "__main__":
    write(world(Path(sys.argv[1]), sys.argv[2]), Path(sys.argv[3]))
