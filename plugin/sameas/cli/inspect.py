"""sameas explain and report, and the review page with its audit."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from sameas.cli.links import By, review
from sameas.cli.output import print_table, printable

app = typer.Typer()

Source = Annotated[str | None, Argument(help="A graph. Not needed if there is one alignment.")]
Target = Annotated[str | None, Argument(help="The graph that it is aligned with.")]


@app.command()
def explain(
    node: Annotated[str, Argument(help="A node's key, or its name.")],
    other: Annotated[
        str | None, Argument(help="A node of another graph. By default, its best partner.")
    ] = None,
    graph: Annotated[str | None, Option(help="The first node's graph.")] = None,
) -> None:
    """Say why two nodes are linked, or why they are not."""
    from sameas.connection import connect
    from sameas.explanation import explain
    from sameas.explanation.text import describe

    with connect() as driver:
        explanations = explain(driver, node, other, graph=graph)
    print(printable(f"\n\n{'-' * 40}\n".join("\n".join(describe(item)) for item in explanations)))


@review.command("open")
def open_page(
    source: Source = None,
    target: Target = None,
    audit: Annotated[
        bool, Option("--audit", help="Check a random sample of the links, for their precision.")
    ] = False,
    by: By = None,
    port: Annotated[int, Option(min=0, max=65535, help="0 is any free port.")] = 0,
    browser: Annotated[bool, Option(help="Open a browser, or only print the address.")] = True,
) -> None:
    """Open the review page. It is served on this computer alone, until Ctrl-C."""
    from sameas.connection import connect
    from sameas.review_page import ReviewServer

    query = "?view=audit" if audit else ""
    with connect() as driver, ReviewServer(driver, source, target, by=by, port=port) as server:
        print(f"The page is at {server.url}{query}\nPress Ctrl-C to stop.", flush=True)
        if browser:
            server.open_browser(query)
        server.wait()


@review.command()
def audit(
    source: Source = None,
    target: Target = None,
    draw: Annotated[
        int | None, Option(metavar="SIZE", help="Draw a new sample, and list its pairs.")
    ] = None,
) -> None:
    """Print the precision that the audit's answers give, or draw its sample."""
    from sameas.audit import draw_audit, read_audit
    from sameas.connection import connect

    with connect() as driver:
        if draw is not None:
            print_table(["source", "target"], draw_audit(driver, source, target, draw).unanswered)
        else:
            print(read_audit(driver, source, target) or "No audit yet: `sameas review --audit`.")


@app.command()
def report(
    source: Source = None,
    target: Target = None,
    output: Annotated[Path, Option("--output", "-o", help="The file.")] = Path("report.html"),
    gold: Annotated[Path | None, Option(help="The right pairs, to score the links by.")] = None,
    complete: Annotated[
        bool, Option("--complete", help="Count every link that the gold lacks as wrong.")
    ] = False,
) -> None:
    """Write a report on an alignment, as one HTML file that needs no other."""
    from sameas.connection import connect
    from sameas.exchange import read_pairs
    from sameas.report import write_report

    pairs = read_pairs(gold) if gold else None
    with connect() as driver:
        write_report(driver, source, target, output, gold=pairs, complete=complete)
    print(f"Wrote {output}.")
