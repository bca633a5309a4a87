"""One HTML file on an alignment, which loads nothing and runs no script."""

from collections.abc import Iterable
from importlib.resources import files
from os import PathLike
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from neo4j import Driver

from sameas.exchange.writing import replacing
from sameas.explanation import only_run, percent
from sameas.report import charts
from sameas.report.contents import Report, gather
from sameas_loaders.errors import SameasError

__all__ = ["Report", "write_report"]


def write_report(
    driver: Driver,
    source: str | None = None,
    target: str | None = None,
    output: str | PathLike[str] = "report.html",
    *,
    gold: Iterable[tuple[str, str]] | None = None,
    complete: bool = False,
) -> Report:
    """Report on the current run, and on the links as they stand.

    `gold` holds (source key, target key) pairs, and `complete` says that it lacks none.
    """
    path = Path(output)
    # A slip such as `--output gold.tsv` must not cost the user that file.
    if path.is_file() and path.suffix.lower() not in (".html", ".htm"):
        raise SameasError(f"{path} exists and is not an HTML file. Write the report to another.")
    if complete and gold is None:
        raise SameasError("Only gold can be complete. Give it with --gold.")
    run = only_run(driver, source, target)
    if gold is not None and source not in (None, run.source):
        gold = [(b, a) for a, b in gold]
    with replacing(path) as stream:
        report = gather(driver, run, gold, complete)
        stream.write(_render(report).encode())
    return report


def _render(report: Report) -> str:
    pages = Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(percent=percent, number="{:,}".format, share="{:.1%}".format)
    base_style = (files("sameas") / "review_page/static/base.css").read_text(encoding="utf-8")
    return pages.get_template("report.html").render(
        vars(report), charts=charts, base_style=base_style
    )
