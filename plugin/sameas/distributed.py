"""Encoding and candidate search on a Ray cluster that the user runs."""

import logging
import os
import pickle
import re
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import lru_cache
from importlib.util import find_spec
from ipaddress import ip_address
from typing import Any

from sameas.engine.workers import employing
from sameas_loaders.errors import SameasError

CONNECT_SECONDS = 5
_ADDRESS = re.compile(r"\[?([\w.:-]+?)\]?:(\d{1,5})")


@contextmanager
def on_ray(address: str | None = None) -> Iterator[None]:
    """Spread the alignments in this block over the cluster whose head is at `HOST:PORT`.

    Without an address it is the cluster that `ray.init` has joined. No cluster is ever started.
    """
    if not find_spec("ray"):
        raise SameasError('Ray is not installed. In the sameas folder, run: pip install ".[ray]"')
    with _joined(address), employing(_run):
        yield


def _joined(address: str | None) -> AbstractContextManager[object]:
    if address is not None and _is_local(address):
        # Otherwise Ray swaps loopback for the address by which this machine reaches the internet.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray

    if address is None:
        if not ray.is_initialized():
            raise SameasError("Give the address of a Ray cluster, or call ray.init first.")
        return nullcontext()
    try:
        joined: AbstractContextManager[object] = ray.init(
            address, log_to_driver=False, logging_level=logging.ERROR
        )
    except (OSError, RuntimeError, ray.exceptions.RayError) as error:
        raise SameasError(f"Ray could not join {address}: {_reason(error)}") from error
    return joined


def _is_local(address: str) -> bool:
    """It also fails at once if nothing listens there, where Ray would retry for minutes."""
    if not (parts := _ADDRESS.fullmatch(address)) or int(parts[2]) >= 2**16:
        raise SameasError(f"Give the Ray cluster's head as HOST:PORT, not {address!r}.")
    try:
        with socket.create_connection((parts[1], int(parts[2])), CONNECT_SECONDS) as connection:
            return ip_address(connection.getpeername()[0]).is_loopback
    except (OSError, UnicodeError) as error:
        raise SameasError(f"No Ray cluster answers at {address}: {error}") from error


def _run(work: Callable[[Any], Any], pieces: Sequence[Any], on_gpu: bool) -> Iterator[Any]:
    import ray

    needed = "GPU" if on_gpu else "CPU"
    if not ray.cluster_resources().get(needed):
        raise SameasError(f"The Ray cluster has no {needed} to work on.")
    # By default a GPU's worker ends with each task, and would load the model again for the next.
    task = ray.remote(num_gpus=int(on_gpu), max_calls=0, scheduling_strategy="SPREAD")(_do)
    shared = [ray.put(ray.cloudpickle.dumps(work))]  # type: ignore[no-untyped-call]
    pending = [task.remote(shared, piece) for piece in pieces][::-1]
    try:
        while pending:
            yield ray.get(pending.pop())
    except ray.exceptions.RayError as error:
        raise SameasError(f"A Ray worker failed: {_reason(error)}") from error
    finally:
        for unwanted in pending:
            ray.cancel(unwanted)


def _do(shared: list[Any], piece: Any) -> Any:
    return _fetched(shared[0])(piece)


@lru_cache(maxsize=1)
def _fetched(reference: Any) -> Any:
    """Once for all of a worker's pieces. Ray's own unpacking would make the arrays read-only."""
    import ray

    return pickle.loads(ray.get(reference))


def _reason(error: BaseException) -> str:
    cause = getattr(error, "cause", None) or error
    return str(cause).strip().partition("\n")[0] or type(cause).__name__
