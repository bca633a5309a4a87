import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from sameas.cli import main

pytest_plugins = ["sameas.testing"]

settings.register_profile(
    "sameas",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("sameas")


@pytest.fixture(scope="session", autouse=True)
def scratch_home(tmp_path_factory):
    """Keep the tests away from the developer's own data and server."""
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as environment:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            environment.delenv(name)
        environment.setenv("SAMEAS_HOME", str(home))
        # These servers never live long enough for the optimising compiler to earn its keep.
        environment.setenv("JDK_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1")
        yield home

    from sameas.server import LocalServer

    LocalServer(home).stop()  # A test may have started it on demand.


@pytest.fixture(scope="session")
def shared_data():
    """The folder of public benchmarks, which is not part of the project."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the benchmark data in ../shared/data")
    return folder


@pytest.fixture
def sameas(sameas_driver, monkeypatch, capsys, tmp_path):
    """Run a command in a scratch folder, check its exit status, and return what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["sameas", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert stop.value.code == status, err
        return err if status else out

    return run
