"""The jar of procedures: thin Java classes, and the .cypher files that they run."""

import hashlib
import io
import os
import subprocess
import tempfile
import zipfile
from pathlib import Path

from filelock import FileLock

import sameas_cypher
from sameas import paths
from sameas.server import maven
from sameas.server.java import find_jdk
from sameas.server.releases import LONG_TERM, find_release
from sameas_loaders.errors import SameasError
from sameas_loaders.store.database import FORMAT

JAR_NAME = "sameas-procedures.jar"
_SOURCES = Path(sameas_cypher.__file__).parent
_API = ("neo4j-graphdb-api", "neo4j-procedure-api", "neo4j-gql-status", "neo4j-resource")


def write_jar(path: Path) -> Path:
    """Write the jar to `path`, or into it if it is a folder. Return the file."""
    file = path / JAR_NAME if path.is_dir() else path
    if file.suffix != ".jar":
        raise SameasError(f"{path} is neither a folder nor the name of a .jar file.")
    try:
        partial = file.with_suffix(".part")
        partial.write_bytes(jar_bytes())
        partial.replace(file)
    except OSError as error:
        raise SameasError(f"Cannot write {file}: {error.strerror}.") from error
    return file


def jar_bytes() -> bytes:
    """One jar for every supported Neo4j. The same sources give the same bytes."""
    members = [*_classes().glob("*.class"), *_SOURCES.glob("procedures/*.cypher")]
    members.append(_SOURCES / "graphs" / "read_format.cypher")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as jar:
        for member in sorted(members, key=lambda member: member.name):
            jar.writestr(zipfile.ZipInfo(f"sameas/{member.name}"), member.read_bytes())
        jar.writestr(zipfile.ZipInfo("sameas/format"), str(FORMAT))
    return buffer.getvalue()


def _classes() -> Path:
    """The folder of compiled classes, which is kept for each version of the sources."""
    sources = sorted(_SOURCES.glob("java/*.java"))
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    classes = paths.downloads() / "procedures" / digest[:16]
    if not classes.exists():
        classes.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(classes.with_suffix(".lock")):
            if not classes.exists():
                _compile(sources, classes)
    return classes


def _compile(sources: list[Path], classes: Path) -> None:
    oldest = find_release(LONG_TERM)  # What compiles against it runs on the later ones.
    api = {jar: digest for jar, digest in oldest.jars().items() if jar.split("/")[2] in _API}
    classpath = os.pathsep.join(map(str, maven.fetch(api, oldest.folder)))
    java = oldest.java_versions[0]
    javac = find_jdk(range(java, 100)).javac
    options = ["--release", str(java), "-encoding", "UTF-8", "-proc:none", "-cp", classpath]
    with tempfile.TemporaryDirectory(dir=classes.parent) as scratch:
        compiler = subprocess.run(
            [javac, *options, "-d", scratch, *sources], capture_output=True, text=True
        )
        if compiler.returncode:
            raise SameasError(f"{javac} cannot compile the procedures:\n{compiler.stderr}")
        Path(scratch, "sameas").rename(classes)
