"""The docs' own listings and commands, which are the interface that users are promised."""

import re
import shlex
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import typer

from neatbots.cli.app import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def listings(page):
    return [textwrap.dedent(code) for code in re.findall(r"(?s)```python\n(.*?)```", page.read_text("utf-8"))]


def commands(page):
    """The lines that start with neatbots, in a block or between backticks, as lists of words."""
    text = page.read_text("utf-8").replace("\\\n", " ")
    lines = re.findall(r"(?m)^    +neatbots (.+)$", text) + re.findall(r"`neatbots ([^`]+)`", text)
    return [shlex.split(line, comments=True) for line in lines]


# The tutorial's listings are parts of one bot, and the tests of tournaments play them.
@pytest.mark.slow
@pytest.mark.parametrize(
    "page", [page for page in PAGES if listings(page) and page.name != "tutorial.md"], ids=lambda page: page.name
)
def test_a_pages_listings_run_in_order(page, tmp_path):
    code = "\n".join(listings(page))
    has_tests = re.search(r"(?m)^def test_", code)
    script = tmp_path / ("test_listings.py" if has_tests else "listings.py")
    script.write_text(code, "utf-8")
    runner = ["-m", "pytest", "-q"] if has_tests else []
    done = subprocess.run([sys.executable, *runner, script], capture_output=True, text=True, cwd=tmp_path, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_a_pages_commands_and_their_flags_exist(page):
    for words in commands(page):
        command = typer.main.get_command(app)
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in (*parameter.opts, *parameter.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= flags | {"--help"}, command.name


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_a_pages_links_lead_to_files_and_headings(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if heading:
            titles = re.findall(r"(?m)^#+ (.+)$", file.read_text("utf-8"))
            assert heading in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles], target
