"""The manual's commands and examples, run as they are written."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.manual import PAGES, blocks

GUIDE = "docs/research.md"
NOT_RUN_HERE = {
    "make demo": "CI runs `make test`, and tests/live runs the demo",
    "pip install .": "tests/live installs the wheel and serves it",
    "export CROWDSURVEY_URL=": "needs a server; tests/api runs the example after it",
    "apt-get install": "needs root and a public name; tests/live runs its Caddyfile",
    "cd deploy": "needs Docker; tests/production runs the compose file's commands",
    "crowdsurvey serve --only": "tests/production runs the parts apart",
    "crowdsurvey backup move.zip": "tests/production makes the move",
    "mkdir locale": "tests/survey translates the form",
    ".venv/bin/pytest": "these are the tests",
    "make bench": "takes too long",
}


def commands(page):
    return [block for block in blocks(page, "sh") if not block.startswith(tuple(NOT_RUN_HERE))]


def run(program, script, folder, environment=os.environ):
    path = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    done = subprocess.run(
        [*program, "-c", script],
        cwd=folder,
        env={**environment, "PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, f"{script}\n{done.stderr}"
    return done.stdout


def test_every_command_works_once_the_guide_has_been_followed(shared, embedded, tmp_path):
    for folder in ("formats", "nfl2017", "posts"):
        for file in (shared / "data" / folder).iterdir():
            if file.is_file():
                (tmp_path / file.name).write_bytes(file.read_bytes())
    for page in dict.fromkeys([GUIDE, *PAGES]):
        for block in commands(page):
            run(["bash", "-e"], block, tmp_path, embedded.environment)
        if page == GUIDE:
            [example] = blocks(GUIDE, "python")
            assert f"# {run([sys.executable], example, tmp_path)}" in example


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if blocks(page, "python") and page not in (GUIDE, "docs/api.md")],
)
def test_the_python_examples_run(page):
    exec("".join(blocks(page, "python")), {})


def test_no_exception_outlives_its_commands():
    every = [block for page in PAGES for block in blocks(page, "sh")]
    assert [start for start in NOT_RUN_HERE if not any(b.startswith(start) for b in every)] == []
