"""Runs each timed command as a process of its own, for its time and its peak memory."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from tempfile import mkdtemp
from time import perf_counter
from typing import Any

from sameas import paths

GB = 1e9
BYTES_IN_MAXRSS = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Measured:
    seconds: float
    cpu_seconds: float
    gigabytes: float
    output: str

    @property
    def figures(self) -> dict[str, Any]:
        """What the process reported on its last line."""
        return json.loads(self.output.splitlines()[-1])


def measure(*command: object, **environment: object) -> Measured:
    """A child's peak starts from its parent's size, so the caller must stay small."""
    # Without NEO4J_URI, so that no benchmark writes to the user's own server.
    variables = {name: value for name, value in os.environ.items() if not name.startswith("NEO4J_")}
    variables |= {name: str(value) for name, value in environment.items()}
    start = perf_counter()
    with subprocess.Popen(
        list(map(str, command)), env=variables, stdout=subprocess.PIPE, text=True
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), process.args)
    peak = usage.ru_maxrss * BYTES_IN_MAXRSS / GB
    return Measured(perf_counter() - start, usage.ru_utime + usage.ru_stime, peak, output)


def module(name: str, *arguments: object, **environment: object) -> Measured:
    return measure(sys.executable, "-m", f"benchmarks.speed.{name}", *arguments, **environment)


def sameas(*arguments: object, **environment: object) -> Measured:
    return measure(Path(sys.executable).with_name("sameas"), *arguments, **environment)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    model: str
    """For `sizes`."""
    one_in: int
    """The baseline encodes one in this many names, and its time is multiplied by as much."""

    def pair(self, name: str) -> Path:
        """The folder of a pair, which is written on first use."""
        folder = self.work / name
        if not (folder / "gold.tsv").exists():
            module("pairs", self.data, name, folder)
        return folder

    def cold_home(self) -> Path:
        """A home with no vectors in it."""
        return Path(mkdtemp(prefix="home-", dir=self.work))

    def warm_home(self) -> Path:
        """A home with a server of its own, and the user's vectors."""
        home, vectors = self.cold_home(), paths.home().absolute() / "vectors"
        vectors.mkdir(parents=True, exist_ok=True, mode=0o700)
        (home / "vectors").symlink_to(vectors)
        return home
