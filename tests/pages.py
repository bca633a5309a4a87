"""Runs the examples on a page of the docs."""

import re
import shlex
import shutil
import subprocess
from contextlib import chdir, redirect_stdout
from io import StringIO
from pathlib import Path

from typer.testing import CliRunner

from sameas.cli import app

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(?ms)^```(sh|python|text)\n(.*?)^```")
COMMAND = re.compile(r"""(?m)^sameas ((?:"[^"]*"|'[^']*'|\\\n|[^\n"'|>])*)$""")


def run_page(name, folder):
    """Run a page's `sh` and `python` blocks in `folder`, and give what they print.

    A `text` block must have been printed by then. Plain `sameas` commands run in this process,
    which has the model loaded already.
    """
    shutil.copytree(ROOT / "examples", folder / "examples")
    printed, variables = StringIO(), {}
    with chdir(folder):
        for kind, code in BLOCK.findall((ROOT / "docs" / name).read_text(encoding="utf-8")):
            if kind == "text":
                assert code in printed.getvalue()
            elif kind == "python":
                with redirect_stdout(printed):
                    exec(code, variables)
            else:
                for number, part in enumerate(COMMAND.split(code)):
                    printed.write(_sameas(part) if number % 2 else _shell(part))
    return printed.getvalue()


def _sameas(arguments):
    words = shlex.split(arguments.replace("\\\n", ""), comments=True)
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def _shell(script):
    return subprocess.check_output(["bash", "-ec", script], encoding="utf-8")
