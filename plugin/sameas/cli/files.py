"""Commands about files, and the reading options that `load` and `align --files` share."""

import functools
import inspect
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sameas.settings import SIDES
from sameas_loaders.errors import SameasError

if TYPE_CHECKING:
    import polars as pl

    from sameas_loaders.readers import ReadOptions

app = typer.Typer()

READING_OPTIONS = {
    "key": ("COLUMN", "The column that identifies a row."),
    "name": ("COLUMN", "A column or property that holds names. Repeat it for several."),
    "language": ("TAG", "Keep only text in this language, and text that states none."),
    "edge": ("START,END[,RELATION]", "The columns of a table of edges."),
    "sheet": ("NAME", "A sheet of a workbook to read. Repeat it for several."),
    "dates": ("dmy|mdy", "How to read 01/02/2024."),
    "decimal": (".|,", "The decimal mark."),
    "encoding": ("NAME", "That of a CSV file which is not UTF-8, such as cp1252."),
}
PANEL = "Reading files (for one side of align --files, put source= or target= before the value)"


@dataclass(frozen=True)
class Reading:
    """The reading options as they were typed."""

    given: dict[str, list[str]] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(self.given.values())

    def options(self, side: str | None = None) -> "ReadOptions":
        """The options for "source" or "target", or for a graph that is read alone."""
        from sameas_loaders.readers import ReadOptions

        def values(option: str) -> list[str]:
            typed = self.given.get(option, [])
            own = [text.partition("=")[2] for text in typed if text.startswith(f"{side}=")]
            sided = tuple(f"{name}=" for name in SIDES) if side else ()
            return own or [text for text in typed if not text.startswith(sided)]

        def last(option: str) -> str | None:
            return next(reversed(values(option)), None)

        edge = last("edge")
        return ReadOptions(
            key=last("key"),
            names=tuple(values("name")),
            language=last("language"),
            edge=tuple(edge.split(",")) if edge else (),
            sheets=tuple(values("sheet")),
            dates=last("dates"),
            decimal=last("decimal"),
            encoding=last("encoding") or ReadOptions.encoding,
        )


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading options, which it takes as one parameter: `reading`."""

    @functools.wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {option: arguments.pop(f"read_{option}") or [] for option in READING_OPTIONS}
        with _telling_choices():
            command(**arguments, reading=Reading(given))

    own = inspect.signature(command, eval_str=True).parameters
    parameters = [parameter for name, parameter in own.items() if name != "reading"]
    for option, (metavar, text) in READING_OPTIONS.items():
        info = typer.Option(f"--{option}", metavar=metavar, help=text, rich_help_panel=PANEL)
        parameters.append(
            inspect.Parameter(
                f"read_{option}",
                inspect.Parameter.KEYWORD_ONLY,
                default=None,
                annotation=Annotated[list[str] | None, info],
            )
        )
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


@contextmanager
def _telling_choices() -> Iterator[None]:
    """Show which columns the readers took as keys and names."""
    log, handler = logging.getLogger("sameas_loaders.readers"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        yield
    finally:
        log.removeHandler(handler)


Links = Annotated[
    list[str],
    typer.Argument(
        metavar="SOURCE TARGET | LINKS_FILE", help="Two aligned graphs, or a links file."
    ),
]


@app.command()
def export(
    links: Links,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")],
    format: Annotated[
        str | None,
        typer.Option(
            help="sssom (.sssom.tsv), sameas (.nt, .ttl), oaei (.rdf, .xml), csv, tsv or parquet.",
            show_default="by the file's name",
        ),
    ] = None,
    review: Annotated[bool, typer.Option("--review", help="Add the pairs in review.")] = False,
) -> None:
    """Write links as SSSOM, owl:sameAs triples, an OAEI alignment, CSV or Parquet."""
    from sameas.exchange import export_links

    if len(links) == 1 and output.resolve() == Path(links[0]).resolve():
        raise SameasError(f"{output} is the input. Export to another file.")
    graphs = (links[0], links[1]) if len(links) == 2 else SIDES
    count = export_links(_links(links), output, format, review=review, graphs=graphs)
    typer.echo(f"Wrote {count:,} {'link' if count == 1 else 'links'} to {output}.")


@app.command()
def evaluate(
    links: Links,
    gold: Annotated[Path, typer.Option(help="The right pairs, in any format that seeds can have.")],
    complete: Annotated[
        bool, typer.Option("--complete", help="Count every link that the gold lacks as wrong.")
    ] = False,
    relations: Annotated[
        bool, typer.Option("--relations", help="Score aligned relations, not entities.")
    ] = False,
    hits: Annotated[
        list[int] | None, typer.Option(min=1, metavar="K", help="Give Hits@K too.")
    ] = None,
) -> None:
    """Score links against gold pairs: Hits@k, MRR, precision, recall, F1 and calibration."""
    from sameas import evaluation
    from sameas.cli.output import print_table
    from sameas.exchange import read_pairs

    pairs, ranked = read_pairs(gold), _links(links, relations)
    scores = evaluation.evaluate(ranked, pairs, complete, hits or ())
    sources = set(ranked["source"])
    if absent := [source for source, _ in pairs if source not in sources]:
        typer.echo(
            f"Counted as missed: {len(absent):,} of the {len(pairs):,} gold pairs, whose first key "
            f"is no source in the links, such as {absent[0]!r}.",
            err=True,
        )
    if (depth := max(ranked["rank"], default=0)) < max(scores.hits):
        typer.echo(
            f"The ranks stop at {depth}, so MRR and Hits@k past that are lower bounds.", err=True
        )
    figures = scores.figures().items()
    print_table(["measure", "value"], [(name, round(value, 4)) for name, value in figures])


def _links(place: list[str], relations: bool = False) -> "pl.DataFrame":
    if len(place) == 1:
        from sameas.exchange import read_links

        links = read_links(Path(place[0]))
        if relations and "status" in links.columns:
            raise SameasError(f"{place[0]} holds entities. For --relations, name two graphs.")
        return links
    if len(place) > 2:
        raise SameasError("Name two graphs, or one links file.")
    from sameas.connection import connect
    from sameas.links import current_run, read_alignment, stored_links

    source, target = place
    with connect() as driver:
        run = current_run(driver, source, target)
        if run and relations:
            if run.source != source:
                raise SameasError(f"The relations were ranked from {run.source!r}. Name it first.")
            return read_alignment(driver, run).relations
        links = stored_links(driver, source, target)
    if not run and (relations or links.is_empty()):
        raise SameasError(f"{source!r} and {target!r} are not aligned. Run `sameas align` first.")
    return links
