"""The README's examples, and the links of every page."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from dixit_server.cli.main import main
from tests.client.programs import run

ROOT = Path(__file__).parents[1]
README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [
    page
    for pattern in ("*.md", "docs/*.md", "deploy/*.md", "clients/*/*.md", "protocol/**/*.md")
    for page in sorted(ROOT.glob(pattern))
]


def shell_lines(program):
    lines = "".join(re.findall(r"```sh\n(.*?)```", README, re.DOTALL)).splitlines()
    found = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith(program)]
    assert found
    return found


async def test_the_python_example_plays_a_game_to_its_end(server):
    (example,) = re.findall(r"```python\n(.*?)```", README, re.DOTALL)
    example = example.replace("http://127.0.0.1:8000/", server.url)
    status, output, errors = await run(sys.executable, "-c", example)
    assert (status, errors) == (0, "")
    view = await server.get("v1/games/" + re.search(r"/g/(\w+)", output)[1])
    assert view["winners"] and f"'Ann': {view['players'][0]['score']}," in output


def test_each_dixit_command_shown_exists_and_takes_those_arguments():
    for words in shell_lines("dixit "):
        command = main
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        _, left_over, _ = command.make_parser(click.Context(command)).parse_args(words)
        assert left_over == []


def test_each_make_target_shown_exists():
    for words in shell_lines("make "):
        planned = subprocess.run(["make", "-n", *words], cwd=ROOT, capture_output=True, check=False)
        assert planned.returncode == 0 and b".venv/bin/" in planned.stdout


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_within_the_project_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)
