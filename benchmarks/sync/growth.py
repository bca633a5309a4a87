"""ContEA zh-en over its five batches of growth: Hits@1 of syncs against full runs.

The graphs have no names, so the training links are the seeds. Each step builds on the one before,
and is incremental even where a sync would choose a full run. The full run is made where a sync
would not, and at the end. It all runs in memory, since the database has no part in the result.
Usage: python -m benchmarks.sync.growth DATA
"""

import gzip
from collections.abc import Iterator
from pathlib import Path
from time import process_time

from benchmarks.sync.support import data_folder
from sameas.alignment import align_graphs
from sameas.evaluation import evaluate
from sameas.links import incremental
from sameas.results import Alignment
from sameas.settings import Knowledge, Settings
from sameas_loaders.graph import Graph, Relation, entity
from sameas_loaders.names import term_name

STAGES = ["base", *(f"batch{number}" for number in range(1, 6))]


def rows(path: Path) -> list[tuple[str, ...]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [tuple(line.rstrip("\n").split("\t")) for line in lines]


def growing(folder: Path, side: int) -> Iterator[Graph]:
    relations = {key: Relation(iri, term_name(iri)) for key, iri in rows(folder / "rel_ids.gz")}
    triples = []
    for stage in STAGES:
        added = rows(folder / f"{stage}_triples_{side}.gz")
        triples += [(head, relations[relation], tail) for head, relation, tail in added]
        keys = {key for head, _, tail in triples for key in (head, tail)}
        yield Graph.of(map(entity, sorted(keys)), triples)


def present(path: Path, source: Graph, target: Graph) -> frozenset[tuple[str, str]]:
    return frozenset(
        (s, t) for s, t in rows(path) if s in source.positions and t in target.positions
    )


def main() -> None:
    folder, before = data_folder(__doc__) / "contea_zh_en", None
    usual, incremental.LARGEST_FOCUS = incremental.LARGEST_FOCUS, 1
    for stage, source, target in zip(STAGES, growing(folder, 1), growing(folder, 2), strict=True):
        graphs, everything = (source, target), len(source) + len(target)
        knowledge = Knowledge(present(folder / "train_links.gz", *graphs))
        gold = present(folder / "test_links.gz", *graphs)
        prints, start = incremental.fingerprints(graphs, knowledge), process_time()
        synced, worked_on = incremental.realign(graphs, Settings(), knowledge, prints, before)
        before = prints, synced.links
        print(f"{stage}: {everything:,} entities, {worked_on / everything:.0%} in doubt")
        report("incremental", synced, gold, start)
        if worked_on <= usual * everything or stage == STAGES[-1]:
            start = process_time()
            report("full", align_graphs(*graphs, Settings(), knowledge), gold, start)


def report(kind: str, alignment: Alignment, gold, start: float) -> None:
    seconds, scores = process_time() - start, evaluate(alignment.links, gold)
    figures = f"Hits@1 {scores.hits1:.3f}, precision {scores.precision:.3f}, F1 {scores.f1:.3f}"
    print(f"  {kind}: {figures}, {seconds:.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()
