"""Commands about graphs in Neo4j."""

from pathlib import Path
from typing import Annotated

import typer

from sameas.cli.files import Reading, with_reading_options
from sameas.cli.output import print_table

app = typer.Typer()


@app.command()
@with_reading_options
def load(
    paths: Annotated[list[Path], typer.Argument(help="The files that together hold the graph.")],
    graph: Annotated[str, typer.Option(metavar="NAME", help="The name of the graph.")],
    reading: Reading,
    replace: Annotated[
        bool, typer.Option("--replace", help="Go ahead even if most entities would be removed.")
    ] = False,
) -> None:
    """Make a graph in Neo4j equal to some files."""
    from sameas import graphs
    from sameas.connection import connect
    from sameas_loaders.readers import read_files

    contents = read_files(paths, reading.options())  # A bad file should not wait for a server.
    with connect() as driver:
        loaded = graphs.load(driver, contents, graph, replace=replace)
    typer.echo(
        f"{_size(graph, loaded.entities, loaded.triples)}\n"
        f"Entities: {loaded.entities_added:,} added, {loaded.entities_changed:,} changed, "
        f"{loaded.entities_removed:,} removed. "
        f"Triples: {loaded.triples_added:,} added, {loaded.triples_removed:,} removed."
    )
    _mention_retired(loaded.retired, "a link, a decision or something you added")


@app.command()
def define(
    graph: Annotated[str, typer.Argument(metavar="NAME", help="The name of the graph.")],
    label: Annotated[list[str], typer.Option(help="A label of its nodes. Repeat it for several.")],
    key: Annotated[
        str | None, typer.Option(metavar="PROPERTY", help="The property that identifies a node.")
    ] = None,
    name: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PROPERTY",
            help="A property that holds names: title, or Movie.title for one label. Repeatable.",
        ),
    ] = None,
) -> None:
    """Make a graph from nodes that are already in Neo4j, without changing them."""
    from sameas import graphs
    from sameas.connection import connect

    with connect() as driver:
        defined = graphs.define(driver, graph, label, key, name or ())
    typer.echo(_size(graph, defined.entities, defined.triples))
    typer.echo(f"Key: {defined.definition.key or 'none'}")
    for named, properties in defined.definition.names.items():
        typer.echo(f"Names of {named}: {', '.join(properties) or 'no property'}")
    if defined.keyless:
        typer.echo(f"Without a key, and so known by element id and content: {defined.keyless:,}")
    if defined.nameless:
        typer.echo(f"Without a name: {defined.nameless:,}")


@app.command("graphs")
def list_graphs() -> None:
    """List the graphs and their alignments."""
    from sameas import graphs
    from sameas.connection import connect
    from sameas.links import list_alignments

    with connect() as driver:
        found, alignments = graphs.list_graphs(driver), list_alignments(driver)
    print_table(
        ["graph", "kind", "entities", "triples"],
        [(graph.name, graph.kind, graph.entities, graph.triples) for graph in found],
    )
    if alignments:
        typer.echo()
        print_table(
            ["source", "target", "linked", "review", "run"],
            [(a.source, a.target, a.linked, a.review, a.run_id) for a in alignments],
        )


@app.command()
def drop(graph: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Remove a graph and its alignments. What you made yourself stays."""
    from sameas import graphs
    from sameas.connection import connect

    with connect() as driver:
        dropped = graphs.drop(driver, graph)
    typer.echo(f"Dropped graph {graph}.")
    _mention_retired(dropped.retired, "something you added")


@app.command()
def query(cypher: Annotated[str, typer.Argument(help="One Cypher statement.")]) -> None:
    """Run Cypher, and print a table, or TSV when piped."""
    from sameas import graphs
    from sameas.connection import connect
    from sameas_loaders.store.display import display

    with connect() as driver:
        table = graphs.query(driver, cypher)
    if table.columns:
        print_table(table.columns, [list(map(display, row)) for row in table.rows])
    for change, count in table.changes.items():
        typer.echo(f"{change.replace('_', ' ').capitalize()}: {count:,}", err=True)


def _size(graph: str, entities: int, triples: int) -> str:
    return (
        f"Graph {graph} has {entities:,} {'entity' if entities == 1 else 'entities'} "
        f"and {triples:,} {'triple' if triples == 1 else 'triples'}."
    )


def _mention_retired(count: int, reason: str) -> None:
    if count:
        typer.echo(f"Kept with the label SameasRetired, since they hold {reason}: {count:,}")
