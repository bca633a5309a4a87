"""The settings of the servers that sameas starts."""

from pathlib import Path


def no_reports() -> dict[str, str]:
    """The settings that keep Neo4j from talking to anyone but its clients."""
    return _settings("no-reports.conf")


def local_configuration(port: int) -> str:
    """The text of the local server's neo4j.conf."""
    bolt = {f"server.bolt.{kind}_address": f"127.0.0.1:{port}" for kind in ("listen", "advertised")}
    settings = no_reports() | _settings("local.conf") | bolt
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    return "# sameas rewrites this file at every start.\n" + "".join(lines)


def _settings(file: str) -> dict[str, str]:
    lines = Path(__file__).with_name(file).read_text().splitlines()
    return dict(line.split("=", 1) for line in lines if line and not line.startswith("#"))
