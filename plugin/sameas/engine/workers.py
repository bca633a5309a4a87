"""Who does the independent pieces of a heavy stage: this process, unless others are employed."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")
Workers = Callable[[Callable[[Any], Any], Sequence[Any], bool], Iterator[Any]]

_workers: ContextVar[Workers] = ContextVar(
    "workers", default=lambda work, pieces, _: map(work, pieces)
)


def spread(
    work: Callable[[Piece], Result], pieces: Sequence[Piece], on_gpu: bool = False
) -> Iterator[Result]:
    """The result of each piece, in order. `work` must pickle, with the data that pieces share."""
    return _workers.get()(work, pieces, on_gpu)


@contextmanager
def employing(workers: Workers) -> Iterator[None]:
    token = _workers.set(workers)
    try:
        yield
    finally:
        _workers.reset(token)
