import json
import subprocess
import sys
from threading import Event

import pytest
from neo4j.exceptions import ServiceUnavailable
from typer.testing import CliRunner

from sameas.cli import app
from sameas.links import Policy, procedures
from sameas.settings import Settings
from sameas.sync import Config, Task, read_config, sync, work
from sameas_loaders.errors import SameasError
from tests.links.support import twins

A_WITH_B = '[[alignment]]\nsource = "a"\ntarget = "b"\n'


@pytest.fixture
def config(tmp_path):
    def write(text):
        (path := tmp_path / "sync.toml").write_text(text, encoding="utf-8")
        return path

    return write


def once(path, *options):
    result = CliRunner().invoke(
        app, ["sync", str(path), "--once", *options], catch_exceptions=False
    )
    return result.exit_code, [item["status"] for item in json.loads(result.stdout)["alignments"]]


def test_a_config_gives_settings_and_finds_files_beside_it(config, tmp_path):
    (tmp_path / "seeds.tsv").touch()
    text = 'seeds = "seeds.tsv"\nprecision = 0.75\nidentifiers = [["isbn", "ISBN"]]\nkeep_runs = 3'
    settings = Settings(precision=0.75, identifiers=(("isbn", "ISBN"),))
    task = Task("a", "b", settings, tmp_path / "seeds.tsv", Policy(keep_runs=3))
    assert read_config(config(f"every_minutes = 5\n{A_WITH_B}{text}")) == Config((task,), 5)


def test_all_errors_in_a_config_are_shown_together(config):
    text = f"""every_minutes = 0
        {A_WITH_B}methd = "seu"\nmethod = "eraline"\nprecision = 2\nseeds = "none.tsv"
        [[alignment]]\nsource = "b"\ntarget = "a"
        [[alignment]]\nsource = 3"""
    with pytest.raises(SameasError) as caught:
        read_config(config(text))
    expected = [
        "every_minutes = 0",
        "mean 'method'",
        "mean 'eralign'",
        "precision must be",
        "no seeds file",
    ]
    expected += ["2: a<->b is listed twice", "3: source = 3", "3: It needs a target"]
    for line, part in zip(str(caught.value).splitlines(), expected, strict=True):
        assert part in line
    with pytest.raises(SameasError, match="line 1"):
        read_config(config("[[alignment\n"))


def test_one_pass_has_exit_codes_and_a_summary(world, config):
    world.beliefs = twins(range(4))
    path = config(A_WITH_B)
    assert (once(path, "--dry-run"), world.pairs()) == ((0, ["dry run"]), [])
    assert once(path) == (0, ["published"])
    assert once(path) == (0, ["unchanged"])
    assert once(path, "--full") == (0, ["published"])
    world.load("b", [0])
    assert once(path) == (3, ["stopped"])
    assert once(config(A_WITH_B.replace('"b"', '"z"') + A_WITH_B)) == (1, ["failed", "stopped"])
    assert len(world.pairs()) == 4
    assert (once(config(A_WITH_B), "--force"), world.pairs()) == ((0, ["published"]), ["a0 b0"])


def test_a_sync_without_a_change_imports_no_torch(world, config):
    world.align("ab", twins(range(4)))
    command = [sys.executable, "-X", "importtime", "-c", "from sameas.cli import main; main()"]
    done = subprocess.run(
        [*command, "sync", config(A_WITH_B), "--once"], capture_output=True, text=True
    )
    assert json.loads(done.stdout)["alignments"][0]["status"] == "unchanged"
    assert "sameas.links" in done.stderr and "torch" not in done.stderr


def test_a_transient_error_is_retried(world, monkeypatch):
    failures = [ServiceUnavailable()]

    def engine(*arguments):
        if failures:
            raise SameasError("The connection failed") from failures.pop()
        return world.engine(*arguments)

    monkeypatch.setattr("sameas.alignment.align_graphs", engine)
    monkeypatch.setattr("sameas.sync.tasks.RETRY_AFTER", (0,))
    [outcome] = sync(world.driver, Config((Task("a", "b"),)))
    assert outcome.status == "published"


def test_the_worker_keeps_its_schedule_and_runs_queued_jobs(world):
    world.load("c")
    world.beliefs = twins([0]) | twins([1], "ac")
    outcomes = work(world.driver, Config((Task("a", "b"),), every_minutes=0.001), stop := Event())
    assert [next(outcomes).status for _ in range(2)] == ["published", "unchanged"]
    world.query("CALL sameas.align('a', 'c', {method: 'seu'})")
    world.query("CALL sameas.align('a', 'nowhere')")
    procedures.align(world.driver, "a", "c", {"model": "/etc", "precision": 7})
    stop.set()
    assert [outcome.status for outcome in outcomes] == ["published", "failed", "failed"]
    refused, unknown, done = world.query("CALL sameas.jobs()")
    assert "no option 'model'" in refused["error"] and "precision must be" in refused["error"]
    assert (unknown["state"], done["state"]) == ("failed", "done")
    link = world.state()[1][3]
    assert (link["targetKey"], link["method"], link["runId"]) == ("c1", "seu", done["runId"])


@pytest.mark.parametrize(("deaths", "status"), [(1, "published"), (2, "failed")])
def test_a_dead_workers_job_is_run_again_but_not_for_ever(world, deaths, status):
    procedures.align(world.driver, "a", "b")
    world.query("MATCH (job:SameasJob) SET job.state = 'running', job.deaths = $n", n=deaths)
    assert [outcome.status for outcome in sync(world.driver, Config())] == [status]
