"""Launch Neo4j's JVM in a folder, and find it again from another process."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil

from sameas.server import maven
from sameas.server.java import find_jdk
from sameas.server.releases import LONG_TERM, Release
from sameas_loaders.errors import SameasError

_JVM_OPTIONS = [
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
    "-Dfile.encoding=UTF-8",
    "-Djava.awt.headless=true",
]
# The heap may grow to a third of the memory, and shrinks when idle to make room for the engine.
_HEAP_OPTIONS = ["-XX:MaxRAMPercentage=33", "-XX:+UseG1GC", "-XX:G1PeriodicGCInterval=60000"]
_STOP_SECONDS = 120


def java_command(release: Release) -> list[str]:
    """The command that runs a class of Neo4j. Downloads whatever it lacks."""
    maven.fetch(release.jars(), release.folder)
    jdk = find_jdk(release.java_versions)
    return [str(jdk.java), *_JVM_OPTIONS, "-cp", str(release.folder / "*")]


def set_initial_password(java: list[str], folder: Path, password: str) -> None:
    # Anyone can read a command line, so the password travels in an argument file.
    arguments = folder / "admin.arguments"
    arguments.touch(0o600)
    arguments.write_text(f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
    try:
        admin = subprocess.run(
            [*java, "-XX:TieredStopAtLevel=1", f"@{arguments.name}"],
            cwd=folder,
            env=_environment(folder),
            capture_output=True,
            text=True,
        )
    finally:
        arguments.unlink()
    if admin.returncode:
        lines = (admin.stderr + admin.stdout).replace(password, "…").splitlines()
        reason = next((line for line in lines if line and "Picked up" not in line), "")
        raise SameasError(f"Cannot set the password of the local Neo4j: {reason}")


def launch(java: list[str], folder: Path, release: Release, log: Path) -> psutil.Process:
    """Start a server that outlives this process."""
    main = "CommunityEntryPoint" if release.series == LONG_TERM else "Neo4jCommunity"
    arguments = [_home_argument(folder), f"--config-dir={folder / 'conf'}", "--console-mode"]
    with log.open("wb") as output:
        return psutil.Popen(
            [*java, *_HEAP_OPTIONS, f"org.neo4j.server.{main}", *arguments],
            cwd=folder,
            env=_environment(folder),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )


def find(folder: Path) -> psutil.Process | None:
    """The server of `folder`. A pid file would go stale, or be missing after an untimely kill."""
    for process in psutil.process_iter():
        with suppress(psutil.Error):
            if {_home_argument(folder), "--console-mode"} <= set(process.cmdline()):
                return process
    return None


def is_alive(server: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        # A JVM shows as a zombie before its last thread has let go of the store and the port.
        exited = server.status() == psutil.STATUS_ZOMBIE and server.num_threads() <= 1
        return server.is_running() and not exited
    return False


def stop(folder: Path) -> bool:
    """End the server of `folder`, and say whether there was one."""
    server = find(folder)
    if not server:
        return False
    deadline = time.monotonic() + _STOP_SECONDS
    with suppress(psutil.NoSuchProcess):
        server.terminate()
        while is_alive(server):
            if time.monotonic() > deadline:
                server.kill()  # The next start recovers every committed transaction.
            time.sleep(0.05)
    return True


def _home_argument(folder: Path) -> str:
    return f"--home-dir={folder}"


def _environment(folder: Path) -> dict[str, str]:
    # NEO4J_* belongs to the user's own server.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    return inherited | {"NEO4J_HOME": str(folder), "NEO4J_CONF": str(folder / "conf")}
