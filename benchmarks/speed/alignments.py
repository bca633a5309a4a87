"""Whole alignments: against the stock pipeline, at each size, and through each interface."""

from pathlib import Path

from benchmarks.speed.bench import Bench, Measured, header, module, row, sameas

STAGES = ("read", "prepare", "encode", "candidates", "score", "verify", "decide")


def against_baseline(bench: Bench, names: list[str]) -> None:
    for name in names or ["zh", "fr"]:
        pair, home = bench.pair(name), bench.cold_home()
        cold, cached = (_files_command(pair, home) for _ in range(2))
        job = module("job", pair, SAMEAS_HOME=home)
        encoding, dense = (
            module("baseline", step, pair, home / "stock.npy", bench.one_in)
            for step in ("encode", "dense")
        )
        step, engine = dense.figures["dense"], sum(job.figures["stages"].values())
        stock = encoding.figures["seconds"] + step
        stock_peak = max(encoding.gigabytes, dense.gigabytes)
        header(name, "Seconds", "Peak GB", "Hits@1", "Speed against the baseline")
        for label, seconds, peak, run, baseline in (
            ("Baseline from cold", stock, stock_peak, dense, stock),
            ("Command from cold", cold.seconds, cold.gigabytes, job, stock),
            ("Baseline's dense step", step, dense.gigabytes, dense, step),
            ("Engine, cached vectors", engine, job.gigabytes, job, step),
            ("Command, cached vectors", cached.seconds, cached.gigabytes, job, step),
        ):
            hits = f"{run.figures['hits1']:.3f}"
            row(label, f"{seconds:.1f}", f"{peak:.2f}", hits, f"{baseline / seconds:.1f} ×")
        print(f"\n{job.figures['encoded']:,} texts encoded. Stages:", _stages(job))


def sizes(bench: Bench, names: list[str]) -> None:
    """Each pair from cold. `zh:eralign` runs another method."""
    figures = "Seconds", "CPU", "Peak GB", "Texts encoded", "Hits@1", "Precision", "Recall"
    header("Pair", *figures, "Estimated", "Stages")
    for name in names or ["10000", "100000", "dwy100k", "contea"]:
        pair, _, method = name.partition(":")
        arguments = bench.pair(pair), method or "default", bench.model
        job = module("job", *arguments, SAMEAS_HOME=bench.cold_home())
        found = job.figures
        row(
            name,
            f"{found['seconds']:.0f}",
            f"{job.cpu_seconds:.0f}",
            f"{job.gigabytes:.2f}",
            f"{found['encoded']:,}",
            *(f"{found[score]:.3f}" for score in ("hits1", "precision", "recall")),
            found["estimated"],
            _stages(job),
        )


def interfaces(bench: Bench, names: list[str]) -> None:
    """With cached vectors. The memory is the command's, without Neo4j's."""
    for name in names or ["zh"]:
        pair, home = bench.pair(name), bench.warm_home()
        _files_command(pair, home)  # Encodes what the cache lacks.
        header(name, "Seconds", "Peak GB")
        _show("Python", module("job", pair, SAMEAS_HOME=home))
        _show("`align --files`", _files_command(pair, home))
        try:
            sameas("server", "start", SAMEAS_HOME=home)
            for label, *arguments in (
                ("`load` of the source", "load", pair / "source.nt", "--graph", "source"),
                ("`load` of the target", "load", pair / "target.nt", "--graph", "target"),
                ("`estimate`", "estimate", "source", "target"),
                ("`align` through Neo4j", "align", "source", "target", *_seeds(pair)),
                ("`graphs`", "graphs"),
                ("`query`", "query", "MATCH ()-[link:SAME_AS]->() RETURN count(link)"),
            ):
                _show(label, sameas(*arguments, SAMEAS_HOME=home))
        finally:
            sameas("server", "stop", SAMEAS_HOME=home)
        helps = sorted((sameas("--help") for _ in range(9)), key=lambda run: run.seconds)
        _show("`--help`, median of 9", helps[4])


def _files_command(pair: Path, home: Path) -> Measured:
    files = pair / "source.nt", pair / "target.nt"
    options = "--output", home / "links.tsv", *_seeds(pair)
    return sameas("align", "--files", *files, *options, SAMEAS_HOME=home)


def _stages(job: Measured) -> str:
    seconds = {"read": job.figures["read"], **job.figures["stages"]}
    return ", ".join(f"{stage} {seconds.get(stage, 0):.1f}" for stage in STAGES)


def _seeds(pair: Path) -> list[str]:
    return [f"--seeds={file}" for file in pair.glob("seeds.tsv")]


def _show(label: str, run: Measured) -> None:
    row(label, f"{run.seconds:.2f}", f"{run.gigabytes:.2f}")
