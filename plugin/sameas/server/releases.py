"""The versions of Neo4j that sameas can run: one for each list of pinned jars."""

import os
from dataclasses import dataclass
from pathlib import Path

from sameas import paths
from sameas_loaders.errors import SameasError

LONG_TERM = "5.26"
_LISTS = Path(__file__).with_name("jars")


@dataclass(frozen=True)
class Release:
    version: str

    @property
    def series(self) -> str:
        """The version without its patch number. Releases of one series share a store format."""
        return self.version.rpartition(".")[0]

    @property
    def java_versions(self) -> tuple[int, ...]:
        return (17, 21) if self.series == LONG_TERM else (21, 25)

    @property
    def folder(self) -> Path:
        return paths.downloads() / f"neo4j-{self.version}"

    def jars(self) -> dict[str, str]:
        """The SHA-256 sum of each jar, by its path in a Maven repository."""
        lines = (_LISTS / f"{self.version}.sha256").read_text().splitlines()
        return {path: digest for digest, path in map(str.split, lines)}


def chosen_release(default: str = "") -> Release:
    return find_release(os.environ.get("SAMEAS_NEO4J_VERSION") or default or LONG_TERM)


def find_release(version: str) -> Release:
    """Look a release up by its version or its series."""
    releases = [Release(pinned.stem) for pinned in sorted(_LISTS.glob("*.sha256"))]
    for release in releases:
        if version in (release.version, release.series):
            return release
    known = " and ".join(release.series for release in releases)
    raise SameasError(f"sameas cannot run Neo4j {version!r} itself. It can run {known}.")
