"""The command line. Commands import what they need when they run, so that --help is quick."""

import gc
import sys

import typer

from sameas.cli import align, demo, estimate, files, graphs, inspect, links, server, sync
from sameas.cli.output import show_progress
from sameas_loaders.errors import SameasError
from sameas_loaders.progress import listening

app = typer.Typer(
    help="Find the nodes that mean the same thing in two graphs, and link them in Neo4j.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for module in (demo, graphs, estimate, align, inspect, links, files, sync, server):
    app.add_typer(module.app)


def main() -> None:
    gc.set_threshold(100_000)  # Graphs and imports make millions of objects that are no garbage.
    try:
        with listening(show_progress):
            app()
    except (SameasError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)
