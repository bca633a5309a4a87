"""sameas align: through the database, or between files."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from sameas.cli.files import Reading, with_reading_options
from sameas.cli.output import print_table
from sameas.settings import METHODS, Settings
from sameas_loaders.errors import SameasError

if TYPE_CHECKING:
    from sameas.results import Alignment

app = typer.Typer()
KNOWN = "What you know about the data"


@app.command()
@with_reading_options
def align(
    context: typer.Context,
    source: Annotated[str, Argument(help="A graph, or with --files a file or folder.")],
    target: Annotated[str, Argument(help="The other one, or the same to find duplicates.")],
    reading: Reading,
    files: Annotated[bool, Option("--files", help="Align files, without a database.")] = False,
    output: Annotated[Path | None, Option(help="Write the ranked links to this file.")] = None,
    top_k: Annotated[int, Option(help="Rows of the output for each source.")] = Settings.top_k,
    precision: Annotated[
        float, Option(help="The least confidence of a link.")
    ] = Settings.precision,
    method: Annotated[str, Option(help=f"One of {', '.join(METHODS)}.")] = Settings.method,
    model: Annotated[str, Option(help="A sentence-transformers model or folder.")] = Settings.model,
    device: Annotated[str, Option(help="auto, cpu, cuda, cuda:1, ...")] = Settings.device,
    ray: Annotated[str | None, Option(metavar="HOST:PORT", help="A Ray cluster to use.")] = None,
    translate: Annotated[str | None, Option(help="A table of translations, or a model.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show the changes, but write none.")] = False,
    seeds: Annotated[
        Path | None, Option(help="A file of pairs that are the same.", rich_help_panel=KNOWN)
    ] = None,
    match: Annotated[
        list[str] | None,
        Option(
            metavar="LABEL[=LABEL]",
            help="Labels that match only each other.",
            rich_help_panel=KNOWN,
        ),
    ] = None,
    identifier: Annotated[
        list[str] | None,
        Option(
            metavar="PROPERTY[=PROPERTY]",
            help="Equal values link, different ones forbid.",
            rich_help_panel=KNOWN,
        ),
    ] = None,
    ignore: Annotated[
        list[str] | None,
        Option(
            metavar="PROPERTY",
            help="A property or relation that is no evidence.",
            rich_help_panel=KNOWN,
        ),
    ] = None,
    many_to_one: Annotated[
        bool,
        Option(
            "--many-to-one", help="Let several sources link to one target.", rich_help_panel=KNOWN
        ),
    ] = False,
) -> None:
    """Find the entities that are the same in two graphs, and link them."""
    from sameas.exchange import links_format, read_pairs, write_links

    settings = Settings(
        method=method,
        precision=precision,
        top_k=top_k,
        model=model,
        device=device,
        translate=translate,
        many_to_one=many_to_one,
        match_types=_sides(match),
        identifiers=_sides(identifier),
        ignore=tuple(ignore or ()),
    )
    if dry_run and files:
        raise SameasError("--dry-run shows changes to Neo4j, so it does not go with --files.")
    _check_output(output, [source, target] if files else [], seeds)
    if output:
        links_format(output)
    known = read_pairs(seeds) if seeds else []
    if ray is not None:
        from sameas.distributed import on_ray

        context.with_resource(on_ray(ray))
    if files:
        from sameas.files import align_files

        options = reading.options("source"), reading.options("target")
        alignment = align_files(source, target, settings, seeds=known, options=options)
    elif reading:
        raise SameasError("Options for reading files go with `load`, or with `align --files`.")
    else:
        from sameas import links
        from sameas.connection import connect

        with connect() as driver:
            run = links.align(driver, source, target, settings, seeds=known, dry_run=dry_run)
        alignment = run.alignment
        if dry_run:
            print_table(run.difference.columns, run.difference.iter_rows())
        typer.echo(f"{'Would change' if dry_run else f'Run {run.id}'}: {run.changes}.")
    if output:
        write_links(alignment.links, output, top_k)
    _summarise(alignment)


def _sides(typed: list[str] | None) -> tuple[tuple[str, str], ...]:
    """`a=b` names something of the source and of the target, and `a` the same of both."""
    return tuple(
        (left, right or left) for left, _, right in (text.partition("=") for text in typed or ())
    )


def _check_output(output: Path | None, files: list[str], seeds: Path | None) -> None:
    """Before the work, so that a long run does not end in a mistyped path."""
    if not output:
        if files:
            raise SameasError("With --files, say where the links go: --output links.tsv")
    elif not output.absolute().parent.is_dir() or output.is_dir():
        raise SameasError(f"Cannot write {output}: give a file in a folder that exists.")
    elif any(output.resolve() == Path(path).resolve() for path in [*files, seeds] if path):
        raise SameasError(f"{output} is an input. Write the links to another file.")


def _summarise(alignment: "Alignment") -> None:
    source, target = alignment.overlap
    typer.echo(
        f"{len(alignment.linked):,} linked, {len(alignment.review):,} to review.\n"
        f"Estimated overlap: {source:.0%} of the source and {target:.0%} of the target."
    )
