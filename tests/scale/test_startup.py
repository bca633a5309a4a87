import subprocess
import sys

import pytest


def imported(*arguments):
    command = [sys.executable, "-X", "importtime", "-c", "from sameas.cli import main; main()"]
    log = subprocess.run([*command, *arguments], capture_output=True, text=True, check=True).stderr
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "typer" in packages
    return packages


def test_help_imports_nothing_heavy():
    assert not imported("--help") & {"torch", "numpy", "polars", "scipy", "neo4j", "pydantic"}


@pytest.mark.parametrize("arguments", [["graphs"], ["query", "RETURN 1"]])
def test_reading_the_database_imports_no_torch(sameas_driver, arguments):
    assert not imported(*arguments) & {"torch", "transformers", "faiss", "ray"}
