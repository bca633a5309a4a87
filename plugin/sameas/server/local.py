"""The local server: its folder, its password, and starting and stopping it."""

import secrets
import socket
import time
from pathlib import Path

import psutil
from filelock import FileLock
from neo4j import Driver
from neo4j.exceptions import AuthError, DatabaseUnavailable, DriverError, Neo4jError

from sameas import paths
from sameas.server import procedures, process
from sameas.server.configuration import local_configuration
from sameas.server.login import Login
from sameas.server.releases import Release, chosen_release
from sameas_cypher import statement
from sameas_loaders.errors import SameasError
from sameas_loaders.progress import track

_START_SECONDS = 600  # Recovery after a crash can be slow. A server that fails exits much sooner.


class LocalServer:
    """The Neo4j of one SAMEAS_HOME. Any number of processes may use it at once."""

    def __init__(self, home: Path | None = None) -> None:
        self.folder = ((home or paths.home()) / "neo4j").resolve()
        self.password_file = self.folder / "password"
        self.log = self.folder / "console.log"
        self._port_file = self.folder / "port"
        self._series_file = self.folder / "series"
        self._jar = self.folder / "plugins" / procedures.JAR_NAME

    def start(self) -> Login:
        """Start the server unless it runs already, and wait until it answers."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._lock():
                release = self.release()
                server = process.find(self.folder)
                if not (server and self._is_current() and self._comes_up(server)):
                    process.stop(self.folder)
                    self._launch(release)
                return self._login()
        except OSError as error:
            raise SameasError(f"Cannot start the local Neo4j: {error}") from error

    def stop(self) -> bool:
        """Stop the server, and say whether it was running. Its data stays."""
        if not self.folder.is_dir():
            return process.stop(self.folder)
        with self._lock():
            return process.stop(self.folder)

    def status(self) -> Login | None:
        """How to reach the server, or None if it is not running."""
        return self._login() if self._port_file.exists() and process.find(self.folder) else None

    def release(self) -> Release:
        """The release that SAMEAS_NEO4J_VERSION names, or else the one that made the store."""
        stored = _read(self._series_file)
        release = chosen_release(default=stored)
        if stored and stored != release.series:
            raise SameasError(
                f"The data in {self.folder} belongs to Neo4j {stored}, and a change of version "
                f"cannot be undone. Unset SAMEAS_NEO4J_VERSION, or give {release.series} a "
                "SAMEAS_HOME of its own."
            )
        return release

    def _lock(self) -> FileLock:
        return FileLock(self.folder / "sameas.lock")

    def _login(self) -> Login:
        uri = f"bolt://127.0.0.1:{_read(self._port_file)}"
        return Login(uri, password=_read(self.password_file))

    def _is_current(self) -> bool:
        """False for a server that has outlived its folder, or this version of the procedures."""
        return self._jar.exists() and self._jar.read_bytes() == procedures.jar_bytes()

    def _launch(self, release: Release) -> None:
        java = process.java_command(release)
        port = _free_port(preferred=int(_read(self._port_file) or 0))
        _write(self._port_file, str(port))
        _write(self.folder / "conf" / "neo4j.conf", local_configuration(port))
        self._jar.parent.mkdir(exist_ok=True)
        procedures.write_jar(self._jar)
        if not self.password_file.exists():
            _write(self.password_file, secrets.token_hex(24))
        if not self._series_file.exists():  # It is written last, so a killed setup is redone.
            process.set_initial_password(java, self.folder, _read(self.password_file))
            _write(self._series_file, release.series)
        if not self._comes_up(process.launch(java, self.folder, release, self.log)):
            process.stop(self.folder)
            raise SameasError(f"The local Neo4j did not start. The reason is in {self.log}")

    def _comes_up(self, server: psutil.Process) -> bool:
        if self._answers():
            return True
        deadline = time.monotonic() + _START_SECONDS
        for _ in track([server], "Starting Neo4j"):
            while not self._answers():
                if not process.is_alive(server) or time.monotonic() > deadline:
                    return False
                time.sleep(0.1)
        return True

    def _answers(self) -> bool:
        try:
            with self._login().driver() as driver:
                self._ping(driver)
        except AuthError:
            raise SameasError(
                f"The local Neo4j refused the password in {self.password_file}. "
                "If you changed the password, write the new one there."
            ) from None
        except (DriverError, Neo4jError):
            return False
        return True

    def _ping(self, driver: Driver) -> None:
        try:
            with driver.session(database="neo4j") as session:
                session.run(statement("server/ping")).consume()
        except DatabaseUnavailable:
            # Neo4j stays up when it cannot open its store, and waiting would not help.
            with driver.session(database="system") as session:
                if not (reasons := session.run(statement("server/failure")).value()):
                    raise
            process.stop(self.folder)
            raise SameasError(
                f"The local Neo4j cannot open the data in {self.folder}: {reasons[0]}"
            ) from None


def _free_port(preferred: int) -> int:
    """Keep the last port if possible, so that open drivers survive a restart."""
    try:
        listener = socket.create_server(("127.0.0.1", preferred))
    except OSError:
        listener = socket.create_server(("127.0.0.1", 0))
    with listener:
        return int(listener.getsockname()[1])


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8").strip() if file.exists() else ""


def _write(file: Path, text: str) -> None:
    """Write all or nothing, for the owner's eyes only."""
    partial = file.with_suffix(".part")
    file.parent.mkdir(exist_ok=True)
    partial.touch(0o600)
    partial.write_text(text, encoding="utf-8")
    partial.replace(file)
