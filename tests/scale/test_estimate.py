import re
import shlex
from pathlib import Path

import pytest
from typer.testing import CliRunner

import sameas
from benchmarks.speed.generated import generate
from sameas import estimation
from sameas.cli import app
from sameas.estimation import GB, Size, available_memory, check_fits
from sameas_loaders.errors import SameasError
from tests.scale.support import WORDS

ROOT = Path(__file__).parents[2]
FILES = [str(ROOT / "examples" / name) for name in ("museums.csv", "musees.csv")]


def run(*arguments):
    return CliRunner().invoke(app, arguments, catch_exceptions=False).stdout


def without_figures(text):
    return re.sub(r"[\d.,]+ (seconds|minutes|GB|to)", "…", text)


def test_the_example_in_the_docs(monkeypatch):
    page = (ROOT / "docs" / "speed.md").read_text(encoding="utf-8")
    command, shown = re.search(r"(?s)\$ sameas (estimate .*?)\n(.*?)```", page).groups()
    monkeypatch.chdir(ROOT)
    assert without_figures(run(*shlex.split(command))) == without_figures(shown)


def test_graphs_in_the_database_get_the_estimate_of_their_files(sameas_driver):
    for name, file in zip("ab", FILES, strict=True):
        sameas.load(sameas_driver, file, name)
    expected = without_figures(run("estimate", "--files", *FILES))
    assert without_figures(run("estimate", "a", "b")) == expected


def test_larger_graphs_and_other_methods_need_more():
    small, large = (generate(size, WORDS).graphs for size in (100, 3000))
    estimates = [
        sameas.estimate(*small),
        sameas.estimate(*large),
        sameas.estimate(*large, sameas.Settings("eralign")),
    ]
    assert estimates[0].memory < estimates[1].memory < estimates[2].memory
    assert all(0 < item.cached_seconds < item.seconds for item in estimates)


def test_a_job_that_cannot_fit_is_refused_before_any_work(monkeypatch, tmp_path):
    monkeypatch.setenv("SAMEAS_MEMORY", "0.1")
    monkeypatch.setenv("SAMEAS_HOME", str(tmp_path))
    message = r"needs at least .* 0\.1 GB is available\. Use a machine with more memory"
    with pytest.raises(SameasError, match=message):
        run("align", "--files", *FILES, "--output", str(tmp_path / "links.tsv"))
    with pytest.raises(SameasError, match=message):
        run("estimate", "--files", *FILES)
    assert not list(tmp_path.iterdir())


def test_a_million_a_side_fit_in_16_gb_and_the_advice_suits_the_job(monkeypatch):
    monkeypatch.setenv("SAMEAS_MEMORY", "16GB")
    million = Size(2_000_000, 10_000_000, 2_000_000)
    check_fits(million, sameas.Settings())
    with pytest.raises(SameasError, match="use the default method"):
        check_fits(million, sameas.Settings("eralign"))
    with pytest.raises(SameasError, match="--ignore"):
        check_fits(Size(2_000_000, 0, 100_000_000), sameas.Settings())


@pytest.mark.parametrize("stated", ["lots", "0", "-1", "nan"])
def test_a_limit_must_be_a_number_of_gb(monkeypatch, stated):
    monkeypatch.setenv("SAMEAS_MEMORY", stated)
    with pytest.raises(SameasError, match="must be a number of GB"):
        available_memory()


def test_a_containers_limit_counts(monkeypatch, tmp_path):
    monkeypatch.delenv("SAMEAS_MEMORY", raising=False)
    monkeypatch.setattr(estimation, "CONTAINER_LIMITS", [limit := tmp_path / "memory.max"])
    limit.write_text("1000000\n")
    assert available_memory() == 1_000_000
    limit.write_text("max\n")
    assert available_memory() > 0.1 * GB
