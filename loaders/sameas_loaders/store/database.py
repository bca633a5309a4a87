"""The one place that talks to Neo4j: sessions, retries, errors, the schema and the format."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from operator import methodcaller
from typing import Any, TypeVar

from neo4j import Driver, ManagedTransaction, Record, Session, Transaction
from neo4j.exceptions import DriverError, Neo4jError

from sameas_cypher import statement
from sameas_loaders.errors import SameasError

FORMAT = 1
"""The version of what sameas stores. Raise it when an older release would misread the data."""
BATCH = 10_000
_DEFINITION = re.compile(r"^(CREATE [A-Z ]+ (\w+) IF NOT EXISTS[^;]+)", re.MULTILINE)

T = TypeVar("T")
Tx = ManagedTransaction | Transaction


@contextmanager
def session(driver: Driver) -> Iterator[Session]:
    """Open a session on NEO4J_DATABASE, in which the driver's errors become `SameasError`."""
    try:
        with driver.session(
            database=os.environ.get("NEO4J_DATABASE") or None,
            # In a cluster, a read must see what earlier sessions wrote.
            bookmark_manager=driver.execute_query_bookmark_manager,
            notifications_min_severity="OFF",
            fetch_size=BATCH,
        ) as opened:
            yield opened
    except Neo4jError as error:
        raise SameasError(f"Neo4j says: {error.message}") from error
    except DriverError as error:
        raise SameasError(f"The connection to Neo4j failed: {error}") from error
    except UnicodeEncodeError as error:  # A shell can pass any bytes.
        raise SameasError("The text for Neo4j is not valid UTF-8.") from error


def read(driver: Driver, work: Callable[[Tx], T]) -> T:
    """Run `work` in one read transaction, and again after a transient error."""
    with session(driver) as opened:
        return opened.execute_read(work)


def write(driver: Driver, work: Callable[[Tx], T]) -> T:
    """Run `work` in one write transaction, and again after a transient error."""
    with session(driver) as opened:
        return opened.execute_write(work)


def run(tx: Tx, name: str, /, **parameters: Any) -> list[Record]:
    """Run the statement in `name`.cypher, and return its rows."""
    return list(tx.run(statement(name), parameters))


def fetch(driver: Driver, name: str, /, **parameters: Any) -> list[Record]:
    """Run one statement in a read transaction of its own."""
    return read(driver, lambda tx: run(tx, name, **parameters))


def execute(driver: Driver, name: str, /, **parameters: Any) -> list[Record]:
    """Run one statement in a write transaction of its own."""
    return write(driver, lambda tx: run(tx, name, **parameters))


def batches(items: Sequence[T], size: int = BATCH) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def check_format(driver: Driver) -> None:
    """Refuse a database that a later release has written to."""
    [(stored,)] = fetch(driver, "graphs/read_format")
    if stored is not None and stored > FORMAT:
        raise SameasError(
            f"This database holds sameas data in format {stored}, and this release reads only "
            f"up to format {FORMAT}. Upgrade sameas."
        )


def prepare(driver: Driver, *schemas: str) -> None:
    """Make the database ready for writing.

    `schemas` name more files of `CREATE ... name IF NOT EXISTS ...;` statements.
    """
    check_format(driver)
    # Even a statement that would create nothing waits for every open write, so it is not sent.
    [(existing,)] = fetch(driver, "graphs/read_schema")
    for name in ("graphs/schema", *schemas):
        for definition, index in _DEFINITION.findall(statement(name)):
            if index not in existing:
                write(driver, methodcaller("run", definition))
    execute(driver, "graphs/write_format", format=FORMAT)
