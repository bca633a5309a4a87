"""ContEA zh-en over its five batches of growth: Hits@1 of syncs against full runs.

The graphs have no names, so the training links are the seeds.
Usage: python -m benchmarks.sync.growth DATA
"""

import gzip
from pathlib import Path
from time import perf_counter

from benchmarks.sync.support import data_folder, scratch_server
from sameas import links
from sameas.connection import connect
from sameas.evaluation import evaluate
from sameas_loaders.graph import Graph, Relation, entity
from sameas_loaders.names import term_name
from sameas_loaders.store.loading import write_graph

STAGES = ["base", *(f"batch{number}" for number in range(1, 6))]


def rows(path: Path) -> list[tuple[str, ...]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [tuple(line.rstrip("\n").split("\t")) for line in lines]


def main() -> None:
    folder = data_folder(__doc__) / "contea_zh_en"
    relations = {key: Relation(iri, term_name(iri)) for key, iri in rows(folder / "rel_ids.gz")}
    seeds, gold = rows(folder / "train_links.gz"), rows(folder / "test_links.gz")
    triples = {"zh": [], "en": []}
    print("stage\tentities\tworked on\tgold\tsync Hits@1\tfull Hits@1\tsync s\tfull s")
    with scratch_server(), connect() as driver:
        for stage in STAGES:
            keys = {}
            for side, (name, grown) in enumerate(triples.items(), 1):
                added = rows(folder / f"{stage}_triples_{side}.gz")
                grown += [(head, relations[relation], tail) for head, relation, tail in added]
                keys[name] = {key for head, _, tail in grown for key in (head, tail)}
                write_graph(driver, name, Graph.of(map(entity, sorted(keys[name])), grown))
            present = [(s, t) for s, t in gold if s in keys["zh"] and t in keys["en"]]
            start = perf_counter()
            synced = links.update(driver, "zh", "en", seeds=seeds)
            middle = perf_counter()
            everything = sum(synced.entities)
            full = synced
            if synced.reconsidered < everything:
                full = links.align(driver, "zh", "en", seeds=seeds, dry_run=True)
            hits = [f"{evaluate(run.alignment.links, present).hits1:.3f}" for run in (synced, full)]
            seconds = [f"{took:.0f}" for took in (middle - start, perf_counter() - middle)]
            counts = everything, synced.reconsidered, len(present)
            print(stage, *counts, *hits, *seconds, sep="\t", flush=True)


if __name__ == "__main__":
    main()
