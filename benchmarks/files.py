"""How fast each reader is, and how well two multilingual RDF data sets align.

python -m benchmarks.files readers
python -m benchmarks.files unesco DATA
python -m benchmarks.files multifarm DATA
"""

import argparse
import gzip
import random
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl
from pyoxigraph import RdfFormat, parse, serialize
from xlsxwriter import Workbook

from sameas.evaluation import evaluate
from sameas.exchange import read_pairs
from sameas_loaders.graph import Graph
from sameas_loaders.readers import ReadOptions, read_files
from sameas_loaders.readers.statements import LABEL

NODES, EDGES = 20_000, 100_000


def write_samples(folder: Path) -> dict[str, list[Path]]:
    """One random graph in every format."""
    rng = random.Random(0)
    names = ["".join(rng.choices("abcdefghij ", k=16)) + "z" for _ in range(NODES)]
    nodes = pl.DataFrame({"id": [f"http://x.example/{i}" for i in range(NODES)], "name": names})
    keys, relations = nodes["id"].to_list(), [f"http://x.example/r{i}" for i in range(100)]
    edges = pl.DataFrame(
        {
            "source": rng.choices(keys, k=EDGES),
            "relation": rng.choices(relations, k=EDGES),
            "target": rng.choices(keys, k=EDGES),
        }
    )
    text = "".join(f'<{key}> <{LABEL}> "{name}" .\n' for key, name in nodes.iter_rows())
    text += "".join(f"<{h}> <{r}> <{t}> .\n" for h, r, t in edges.iter_rows())
    samples = {}
    for suffix in ("nt", "nq", "ttl", "trig", "rdf", "jsonld"):
        samples[suffix] = [folder / f"graph.{suffix}"]
        quads = parse(text, RdfFormat.N_TRIPLES)
        serialize(quads, samples[suffix][0], RdfFormat.from_extension(suffix))
    samples["nt.gz"] = [folder / "graph.nt.gz"]
    samples["nt.gz"][0].write_bytes(gzip.compress(text.encode()))
    for name, table in (("nodes", nodes), ("edges", edges)):
        table.write_csv(folder / f"{name}.csv")
        table.write_parquet(folder / f"{name}.parquet")
        with Workbook(folder / f"{name}.xlsx", {"strings_to_urls": False}) as book:
            table.write_excel(book)
    for suffix in ("csv", "parquet", "xlsx"):
        samples[suffix] = sorted(folder.glob(f"*.{suffix}"))
    return samples


def readers() -> None:
    """Each reader beside pyoxigraph's bare parse of the N-Triples, in the same run."""
    with TemporaryDirectory() as folder:
        samples = write_samples(Path(folder))
        start = time.process_time()
        statements = sum(1 for _ in parse(path=samples["nt"][0]))
        bare = time.process_time() - start
        print(f"{statements:,} statements; bare parse {bare:.2f} s")
        print("format\tentities\ttriples\tCPU seconds\tratio")
        for name, paths in samples.items():
            start = time.process_time()
            graph = read_files(paths)
            took = time.process_time() - start
            print(f"{name}\t{len(graph)}\t{len(graph.triples)}\t{took:.2f}\t{took / bare:.1f}")


def disguised(graph: Graph, seed: int) -> tuple[Graph, dict[str, str]]:
    """Fresh keys, and no attributes: shared timestamps and notations would give pairs away."""
    rng = random.Random(seed)
    keys = {key: f"http://x.example/{rng.getrandbits(63)}" for key in graph.keys}
    entities = [e._replace(key=keys[e.key], attributes=()) for e in graph.entities]
    return Graph(entities, graph.relations, graph.triples), keys


def report(name: str, source: Graph, target: Graph, gold: list[tuple[str, str]]) -> None:
    from sameas.alignment import align_graphs  # The readers' timings should not wait for torch.

    (source, left), (target, right) = disguised(source, 1), disguised(target, 2)
    gold = [(left.get(s, s), right.get(t, t)) for s, t in gold]
    scores = evaluate(align_graphs(source, target).links, gold)
    figures = (scores.hits1, scores.precision, scores.recall, scores.f1)
    print(name, len(gold), *(f"{figure:.3f}" for figure in figures), sep="\t", flush=True)


def unesco(data: Path) -> None:
    path = data / "rdf" / "unesco-thesaurus.ttl.gz"
    english, russian = (read_files([path], ReadOptions(language=tag)) for tag in ("en", "ru"))
    concepts = [entity.key for entity in english.entities if "Concept" in entity.types]
    report("unesco en-ru", english, russian, [(key, key) for key in concepts])


def multifarm(data: Path) -> None:
    for reference in sorted((data / "multifarm").glob("*.rdf")):
        ontology, _, *languages = reference.stem.split("-")
        source, target = (
            read_files([reference.with_name(f"{ontology}-{tag}.owl")]) for tag in languages
        )
        report(f"{ontology} {'-'.join(languages)}", source, target, read_pairs(reference))


def main() -> None:
    alignments = {"unesco": unesco, "multifarm": multifarm}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("benchmark", choices=["readers", *alignments])
    parser.add_argument("data", type=Path, nargs="?", help="the folder of benchmark data")
    arguments = parser.parse_args()
    if arguments.benchmark == "readers":
        readers()
    elif arguments.data is None:
        parser.error("this benchmark needs the data folder")
    else:
        print("pair\tgold\tHits@1\tprecision\trecall\tF1")
        alignments[arguments.benchmark](arguments.data)


if __name__ == "__main__":
    main()
