import re
import tomllib

import pytest

from sameas.sync import read_config
from tests.pages import ROOT, run_page


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


@pytest.mark.parametrize(
    ("page", "printed"), [("cypher.md", "Musée du Louvre"), ("sync.md", "Rolled back")]
)
def test_the_examples_run(sameas_driver, tmp_path, page, printed):
    assert printed in run_page(page, tmp_path)
    answers = [sameas_driver.execute_query(text).records for text in blocks(page, "cypher")]
    assert answers[0]


def test_the_example_of_a_sync_file_is_valid(tmp_path):
    [text] = blocks("sync.md", "toml")
    (tmp_path / "sync.toml").write_text(text, encoding="utf-8")
    (tmp_path / "seeds.tsv").touch()
    [task] = read_config(tmp_path / "sync.toml").tasks
    assert task.settings.precision == tomllib.loads(text)["alignment"][0]["precision"]
