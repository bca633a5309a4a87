"""A JDK: the user's own if it fits, and conda-forge's otherwise."""

import asyncio
import os
import re
import shutil
import subprocess
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from sameas import paths
from sameas_loaders.errors import SameasError
from sameas_loaders.progress import track

_DOWNLOADED_VERSION = 21  # Every release of Neo4j that sameas runs accepts it.


@dataclass(frozen=True)
class Jdk:
    java: Path
    javac: Path
    version: int


def find_jdk(versions: Collection[int]) -> Jdk:
    """Try JAVA_HOME, then PATH, and download a JDK if neither has one of `versions`."""
    java_home = os.environ.get("JAVA_HOME")
    for folders in (java_home and str(Path(java_home, "bin")), os.environ.get("PATH")):
        if folders and (jdk := _jdk_in(folders)) and jdk.version in versions:
            return jdk
    return _downloaded_jdk()


def _jdk_in(folders: str) -> Jdk | None:
    found = shutil.which("javac", path=folders)
    if not found:
        return None
    javac = Path(found).resolve()
    java = javac.with_stem("java")
    try:
        banner = subprocess.run([java, "-version"], capture_output=True).stderr
    except OSError:
        return None
    version = re.search(rb'version "(\d+)', banner)
    return Jdk(java, javac, int(version[1])) if version else None


def _downloaded_jdk() -> Jdk:
    prefix = paths.downloads() / f"openjdk-{_DOWNLOADED_VERSION}"
    complete = prefix / "complete"
    with FileLock(prefix.with_suffix(".lock")):
        if not complete.exists():
            shutil.rmtree(prefix, ignore_errors=True)
            # A thread of its own, because a notebook's thread already runs an event loop.
            with ThreadPoolExecutor(1) as pool:
                for job in track([pool.submit(asyncio.run, _install(prefix))], "Downloading Java"):
                    job.result()
            complete.touch()
    jdk = _jdk_in(str(prefix / ("Library/lib/jvm/bin" if os.name == "nt" else "lib/jvm/bin")))
    if not jdk:
        raise SameasError(f"The Java in {prefix} does not run. Set JAVA_HOME to a JDK 21.")
    return jdk


async def _install(prefix: Path) -> None:
    import rattler

    try:
        records = await rattler.solve(
            ["conda-forge"],
            [f"openjdk {_DOWNLOADED_VERSION}.*"],
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, show_progress=False)
    except Exception as error:  # rattler's errors share no base class.
        reason = str(error).partition("\n")[0]
        raise SameasError(
            f"Cannot download Java from conda-forge ({reason}). "
            "Set JAVA_HOME to a JDK 21, or NEO4J_URI to a server of your own."
        ) from error
