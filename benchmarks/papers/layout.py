"""Figures as Markdown tables, each beside the published one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from benchmarks.papers.store import Figures

RANKING = "hits1", "hits10", "mrr"
Rows = Iterator[Sequence[str]]
"""The header, and then each row."""


def shown(figures: Figures, published: str = "", names: Iterable[str] = ("hits1",)) -> str:
    """Such as `.951 / .980 (.947 / .982)`, where `published` is `.947 .982`."""
    ours = " / ".join(_number(figures[name]) for name in names) if figures else "not run"
    return f"{ours} ({' / '.join(published.split())})" if published else ours


def across(
    figures: Iterable[Figures], published: str = "", names: Iterable[str] = ("hits1",)
) -> list[str]:
    """A row's cells. Commas part the cells of `published`."""
    pairs = zip_longest(figures, published.split(","), fillvalue="")
    return [shown(ours, theirs.strip(), names) for ours, theirs in pairs]


def lacking(reason: str, published: str) -> list[str]:
    return [f"{reason} ({' / '.join(theirs.split())})" for theirs in published.split(",")]


def markdown(rows: Rows) -> Iterator[str]:
    header = next(rows)
    yield _line(header)
    yield _line(["---"] * len(header))
    yield from map(_line, rows)


def _line(cells: Sequence[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _number(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.3f}".removeprefix("0")
