"""The command that shows the main job on a small graph."""

import typer

from sameas_loaders.errors import SameasError

app = typer.Typer()


@app.command()
def demo() -> None:
    """Load a small graph in English, German and Russian, align it, and query the links."""
    from sameas import graphs
    from sameas.cli.output import print_table
    from sameas.connection import connect
    from sameas.demo import run_demo

    with connect() as driver:
        result = run_demo(driver)
        names = list(result.graphs.values())
        typer.echo("The SAME_AS links and their confidence. Two cities are called Frankfurt.\n")
        print_table(names, result.rows())
        typer.echo(
            f"\nThe links are in Neo4j. Try this with `sameas query`:\n\n{result.statement}\n"
        )
        try:
            table = graphs.query(driver, result.statement)
            print_table(table.columns, table.rows)
        except SameasError as error:
            # A user's own server may not have the procedures yet.
            if "procedure" not in str(error):
                raise
            typer.echo(error)
    typer.echo(f"\nRemove the graphs with `sameas drop NAME`: {', '.join(names)}.")
