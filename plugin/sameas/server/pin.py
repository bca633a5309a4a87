"""Rebuild a list of pinned jars with Maven: `python -m sameas.server.pin 5.26.30`."""

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>sameas</groupId><artifactId>pin</artifactId><version>0</version>
  <dependencies><dependency>
    <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{version}</version>
  </dependency></dependencies>
</project>"""


def pin(version: str) -> None:
    """List the server and its runtime dependencies, in the format of `sha256sum`."""
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "pom.xml").write_text(POM.format(version=version))
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
        options = ["-DincludeScope=runtime", "-Dmdep.useRepositoryLayout", "-DoutputDirectory=jars"]
        subprocess.run(["mvn", "-q", "--strict-checksums", goal, *options], cwd=scratch, check=True)
        jars = Path(scratch, "jars")
        lines = [
            f"{hashlib.sha256(jar.read_bytes()).hexdigest()}  {jar.relative_to(jars).as_posix()}\n"
            for jar in sorted(jars.rglob("*.jar"))
        ]
    Path(__file__).with_name("jars").joinpath(f"{version}.sha256").write_text("".join(lines))


if __name__ == "__main__":
    pin(sys.argv[1])
