"""Progress of long steps. The library is silent until someone listens."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypeVar

T = TypeVar("T")
Listener = Callable[[Sequence[Any], str], Iterable[Any]]

_listener: ContextVar[Listener] = ContextVar("listener", default=lambda items, _: items)


def track(items: Sequence[T], description: str) -> Iterable[T]:
    """Yield `items`, and let the listener see how far the caller has come."""
    return _listener.get()(items, description)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)
