"""sameas estimate: time and memory before a run."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from sameas.cli.files import Reading, with_reading_options
from sameas.settings import METHODS, Settings
from sameas_loaders.errors import SameasError

app = typer.Typer()


@app.command()
@with_reading_options
def estimate(
    source: Annotated[str, Argument(help="A graph, or with --files a file or folder.")],
    target: Annotated[str, Argument(help="The other one, or the same to find duplicates.")],
    reading: Reading,
    files: Annotated[bool, Option("--files", help="Read files, without a database.")] = False,
    method: Annotated[str, Option(help=f"One of {', '.join(METHODS)}.")] = Settings.method,
    device: Annotated[str, Option(help="auto, cpu, cuda, cuda:1, ...")] = Settings.device,
) -> None:
    """Say how much time and memory `align` will need. It fails if the job cannot fit."""
    from sameas.estimation import GB, check_fits, estimate

    settings = Settings(method=method, device=device)
    if files:
        from sameas.files import read_sides

        options = reading.options("source"), reading.options("target")
        graphs = read_sides(Path(source), Path(target), options)
    elif reading:
        raise SameasError("Options for reading files go with `estimate --files`.")
    else:
        from sameas.connection import connect
        from sameas_loaders.store import read_graph

        with connect() as driver:
            read = {name: read_graph(driver, name).graph for name in sorted({source, target})}
        graphs = read[source], read[target]
    expected = estimate(*graphs, settings)
    typer.echo(
        f"{expected.size.entities:,} entities and {expected.size.triples:,} triples in all.\n"
        f"Time: about {_duration(expected.cached_seconds)} with cached vectors, "
        f"and up to {_duration(expected.seconds)} from cold.\n"
        f"Memory: {expected.least_memory / GB:,.1f} to {expected.memory / GB:,.1f} GB, of "
        f"{expected.available_memory / GB:,.1f} GB available."
    )
    check_fits(expected.size, settings)
    if expected.memory > expected.available_memory:
        typer.echo("It may run out of memory, if many names need the transformer.")


def _duration(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} seconds"
    return f"{seconds / 60:.0f} minutes" if seconds < 7200 else f"{seconds / 3600:.1f} hours"
