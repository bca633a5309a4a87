"""Whole alignments: against the stock pipeline, at each size, and through each interface."""

from pathlib import Path

from benchmarks.speed.bench import GB, Bench, Measured, header, module, row, sameas

STAGES = ("prepare", "encode", "candidates", "score", "verify", "decide")


def against_baseline(bench: Bench, names: list[str]) -> None:
    for name in names or ["zh", "fr"]:
        pair, home = bench.pair(name), bench.cold_home()
        cold, cached = (_files_command(pair, home) for _ in range(2))
        job = module("job", pair, SAMEAS_HOME=home)
        encoding, dense = (
            module("baseline", step, pair, home / "stock.npy") for step in ("encode", "dense")
        )
        step, engine = dense.figures["dense"], sum(job.figures["stages"].values())
        stock, stock_peak = encoding.seconds + step, max(encoding.gigabytes, dense.gigabytes)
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


def sizes(bench: Bench, names: list[str]) -> None:
    """Each pair from cold. `zh:eralign` runs another method."""
    stages = (stage.capitalize() for stage in ("read", *STAGES))
    header("Pair", *stages, "Seconds", "CPU", "Peak GB", "Hits@1", "Precision", "Estimated")
    for name in names or ["10000", "100000", "dwy100k", "contea"]:
        pair, *method = name.split(":")
        job = module("job", bench.pair(pair), *method, SAMEAS_HOME=bench.cold_home())
        found = job.figures
        row(
            name,
            *(f"{s:.1f}" for s in (found["read"], *(found["stages"].get(s, 0) for s in STAGES))),
            f"{found['seconds']:.0f}",
            f"{job.cpu_seconds:.0f}",
            f"{job.gigabytes:.2f}",
            f"{found['hits1']:.3f}",
            f"{found['precision']:.3f}",
            f"{found['expected_seconds']:.0f} s, {found['expected_memory'] / GB:.1f} GB",
        )


def interfaces(bench: Bench, names: list[str]) -> None:
    """With cached vectors. The memory is the command's, without Neo4j's."""
    for name in names or ["zh"]:
        pair, home = bench.pair(name), bench.cold_home()
        _files_command(pair, home)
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


def _seeds(pair: Path) -> list[str]:
    return [f"--seeds={file}" for file in pair.glob("seeds.tsv")]


def _show(label: str, run: Measured) -> None:
    row(label, f"{run.seconds:.2f}", f"{run.gigabytes:.2f}")
