"""Download pinned jars from Maven Central, or from the user's mirror of it."""

import hashlib
import os
import re
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from xml.etree import ElementTree

import httpx
from filelock import FileLock

from sameas_loaders.errors import SameasError
from sameas_loaders.progress import track

CENTRAL = "https://repo.maven.apache.org/maven2"
_PARALLEL_DOWNLOADS = 8
_ATTEMPTS = 3


def fetch(jars: Mapping[str, str], folder: Path) -> list[Path]:
    """Make `folder` hold `jars`, given as SHA-256 sums by repository path. Return the files."""
    files = {jar: folder / PurePosixPath(jar).name for jar in jars}
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "download.lock"):
        missing = [jar for jar in jars if not _intact(files[jar], jars[jar])]
        if missing:
            with _repository() as client, ThreadPoolExecutor(_PARALLEL_DOWNLOADS) as pool:
                jobs = [pool.submit(_download, client, j, jars[j], files[j]) for j in missing]
                try:
                    for job in track(jobs, "Downloading Neo4j"):
                        job.result()
                finally:
                    pool.shutdown(cancel_futures=True)
    return list(files.values())


def _intact(file: Path, digest: str) -> bool:
    return file.exists() and hashlib.sha256(file.read_bytes()).hexdigest() == digest


def _download(client: httpx.Client, jar: str, digest: str, file: Path) -> None:
    for _ in range(_ATTEMPTS):
        try:
            response = client.get(jar)
        except httpx.HTTPError as error:
            problem = str(error) or type(error).__name__
            continue
        if not response.is_success:
            problem = f"HTTP status {response.status_code}"
        elif hashlib.sha256(response.content).hexdigest() != digest:
            problem = "its SHA-256 sum is not the pinned one"
        else:
            partial = file.with_suffix(".part")
            partial.write_bytes(response.content)
            partial.replace(file)
            return
    raise SameasError(
        f"Cannot download {file.name} from {client.base_url.host} ({problem}). Set "
        "SAMEAS_MAVEN_MIRROR to a mirror of Maven Central, or NEO4J_URI to a server of your own."
    )


def _repository() -> httpx.Client:
    url, auth = os.environ.get("SAMEAS_MAVEN_MIRROR"), None
    if not url:
        url, auth = _mirror_in(Path.home() / ".m2" / "settings.xml")
    try:
        return httpx.Client(base_url=url, auth=auth, follow_redirects=True, timeout=30)
    except httpx.InvalidURL:
        # The URL stays out of the message, because it may hold a password.
        raise SameasError("The address of the Maven mirror is not a valid URL.") from None


def _mirror_in(settings: Path) -> tuple[str, tuple[str, str] | None]:
    """The URL and the login that Maven itself would use for Central."""
    if not settings.exists():
        return CENTRAL, None
    try:
        root = ElementTree.parse(settings).getroot()
    except ElementTree.ParseError as error:
        raise SameasError(f"Cannot read the Maven mirror from {settings}: {error}.") from None
    mirrors = [m for m in root.iterfind("{*}mirrors/{*}mirror") if _covers_central(m)]
    if not mirrors:
        return CENTRAL, None
    mirror = min(mirrors, key=lambda m: _text(m, "mirrorOf") != "central")  # Exact names win.
    logins = {
        _text(server, "id"): (_text(server, "username"), _text(server, "password"))
        for server in root.iterfind("{*}servers/{*}server")
    }
    return _text(mirror, "url"), logins.get(_text(mirror, "id"))


def _covers_central(mirror: ElementTree.Element) -> bool:
    patterns = {pattern.strip() for pattern in _text(mirror, "mirrorOf").split(",")}
    return "!central" not in patterns and bool(patterns & {"central", "*", "external:*"})


def _text(element: ElementTree.Element, child: str) -> str:
    text = element.findtext("{*}" + child, "").strip()
    return re.sub(r"\$\{env\.(\w+)\}", lambda match: os.environ.get(match[1], ""), text)
