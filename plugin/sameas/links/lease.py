"""One writer at a time, by a lease in the database that its holder keeps renewing."""

import os
import socket
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from threading import Event, Thread
from typing import TypeVar
from uuid import uuid4

import psutil
from neo4j import Driver, unit_of_work

from sameas_loaders.errors import SameasError
from sameas_loaders.store import database
from sameas_loaders.store.database import Tx

SECONDS = 45
"""How long a lease outlives its holder."""
WAIT = 60
"""How long to wait for a lease: enough for a dead holder's to expire."""

T = TypeVar("T")


class BusyError(SameasError):
    """Another process, which is alive, holds the lease."""


@dataclass(frozen=True)
class Writer:
    """Writes only while it holds all of its leases. Without `holding`, it has none."""

    driver: Driver
    leases: tuple[str, ...] = ()
    token: str = field(default_factory=lambda: uuid4().hex)

    @contextmanager
    def holding(self, lease: str, wait: float = WAIT) -> Iterator["Writer"]:
        """Take one more lease, and renew it in the background until the block ends."""
        self._take(lease, time.monotonic() + wait)
        done = Event()
        Thread(target=self._keep_alive, args=(lease, done), daemon=True).start()
        try:
            yield replace(self, leases=(*self.leases, lease))
        finally:
            done.set()
            with suppress(SameasError):  # If the server has gone, the lease expires by itself.
                database.execute(self.driver, "links/lease_release", name=lease, token=self.token)

    def write(self, work: Callable[[Tx], T]) -> T:
        """Run `work` in a transaction that locks the leases, so nobody can take them meanwhile."""

        # The server cannot tell a frozen holder from a slow one, and would keep its locks for ever.
        @unit_of_work(timeout=SECONDS)
        def fenced(tx: Tx) -> T:
            [(held,)] = database.run(
                tx, "links/lease_renew", names=self.leases, token=self.token, seconds=SECONDS
            )
            if held < len(self.leases):
                raise SameasError(
                    f"This process lost its lease on {self.leases[0]} to another, and has stopped."
                )
            return work(tx)

        return database.write(self.driver, fenced)

    def execute(self, statement: str, /, **parameters: object) -> None:
        self.write(lambda tx: database.run(tx, statement, **parameters))

    def _take(self, lease: str, deadline: float) -> None:
        me = {"token": self.token, "host": socket.gethostname(), "pid": os.getpid()}
        dead = None
        while True:
            [(token, host, pid)] = database.execute(
                self.driver, "links/lease_take", name=lease, seconds=SECONDS, dead=dead, **me
            )
            if token == self.token:
                return
            # A wrong guess does no harm: the old holder can no longer write.
            if host == me["host"] and not psutil.pid_exists(pid):
                dead = token
            elif time.monotonic() < deadline:
                time.sleep(0.25)
            else:
                raise BusyError(f"Process {pid} on {host} is working on {lease}. Try again later.")

    def _keep_alive(self, lease: str, done: Event) -> None:
        while not done.wait(SECONDS / 5):
            with suppress(SameasError):  # The next write tells whether the lease was lost.
                replace(self, leases=(lease,)).write(lambda _: None)
