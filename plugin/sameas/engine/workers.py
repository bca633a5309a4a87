"""Who does the independent pieces of a heavy stage: threads, or workers that were employed."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

import torch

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


def in_threads(work: Callable[[Piece], Result], pieces: Sequence[Piece]) -> Iterator[Result]:
    """The same on this machine's cores, for work in NumPy and SciPy, which use only one each."""
    threads = min(len(pieces), torch.get_num_threads())
    if threads <= 1:
        yield from map(work, pieces)
    else:
        with ThreadPoolExecutor(threads) as pool:
            yield from pool.map(work, pieces)


@contextmanager
def employing(workers: Workers) -> Iterator[None]:
    token = _workers.set(workers)
    try:
        yield
    finally:
        _workers.reset(token)
