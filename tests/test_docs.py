"""The manual's own listings, commands and links, which are the interface that users are promised."""

import functools
import re
import shlex
import subprocess
import sys
import textwrap
from collections import Counter
from pathlib import Path

import pytest
import typer
import yaml

import neatbots
from benchmarks.__main__ import app as benchmarks_app
from benchmarks.harness.training import TINY_SETTINGS
from docgen.markdown import anchor
from docgen.page import NOTICE
from docgen.site.navigation import listed_pages
from gamebots_sim import load_level
from gamebots_sim.maps.blueprint_schema import Blueprint
from neatbots.cli.app import app
from neatbots.runs.config.loading import load_config
from neatbots.runs.stats_file import COLUMNS as STATS_COLUMNS

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
MANUAL = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
ALL_PAGES = [*MANUAL, ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md"]
FENCED_BLOCK = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")
PROGRAMS = {"neatbots": typer.main.get_command(app), "python -m benchmarks": typer.main.get_command(benchmarks_app)}
SOURCE_FOLDERS = [
    "benchmarks",
    "docgen",
    "evolution",
    "examples",
    "gamebots_client",
    "gamebots_sim",
    "motors",
    "neatbots",
    "sensors",
]
SOURCE_ENDINGS = {".py", ".pyi", ".txt", ".yaml", ".js", ".html"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def each(pages):
    return pytest.mark.parametrize("page", list(pages), ids=name_of)


@functools.cache
def text_of(page):
    return page.read_text("utf-8")


def prose_of(page):
    return FENCED_BLOCK.sub("", text_of(page))


def listings(page, language):
    return [textwrap.dedent(code) for tag, code in FENCED_BLOCK.findall(text_of(page)) if tag == language]


# The listings of a generated page are signatures and the presets' own files.
WRITTEN_PAGES = [page for page in MANUAL if not text_of(page).startswith(NOTICE)]


def commands(page):
    """Each call of one of our programs, in a shell listing, a CI workflow or backticks, as its parser and its words."""
    lines = "".join(listings(page, "sh") + listings(page, "yaml")).replace("\\\n", " ").splitlines()
    lines += [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose_of(page))]
    for program, parser in PROGRAMS.items():
        for line in lines:
            if call := re.search(rf"(?:^\s*|/bin/|&& |run: |^\w+=\S+ ){program} (.+)", line):
                words = shlex.split(re.split(r" (?:\|\|?|&&?|>) ", call[1])[0], comments=True)
                yield parser, words


def unknown_words(parser, words):
    """The subcommand or the flags that a parser does not know."""
    words = list(words)
    while hasattr(parser, "commands") and words and words[0][0].islower():
        if words[0] not in parser.commands:
            return {words[0]}
        parser = parser.commands[words.pop(0)]
    flags = {flag for parameter in parser.params for flag in (*parameter.opts, *parameter.secondary_opts)}
    return {word.partition("=")[0] for word in words if word.startswith("--")} - flags - {"--help"}


@functools.cache
def anchors(page):
    """A page's anchors, as a forge makes them: a repeated heading gets a number."""
    titles = re.findall(r"(?m)^#+ (.+)$", prose_of(page))
    counts = Counter(anchor(re.sub(r"\]\([^)]*\)", "", title)) for title in titles)
    return {f"{name}-{copy}" if copy else name for name, count in counts.items() for copy in range(count)}


def leads_somewhere(file, heading):
    return file.exists() and (not heading or heading in anchors(file.resolve()))


def is_blueprint(data):
    return isinstance(data, dict) and data.keys() <= Blueprint.model_fields.keys()


def is_workflow(data):
    return isinstance(data, list) or "jobs" in data or "steps" in data


def yaml_listings(is_wanted):
    return [
        pytest.param(text, id=f"{name_of(page)}-{number}")
        for page in WRITTEN_PAGES
        for number, text in enumerate(listings(page, "yaml"), 1)
        if is_wanted(yaml.safe_load(text))
    ]


# The listings of write-a-bot.md are parts of one bot, and the tests of tournaments play them.
@pytest.mark.slow
@each(page for page in WRITTEN_PAGES if listings(page, "python") and page.name != "write-a-bot.md")
def test_a_pages_listings_run_in_order(page, tmp_path):
    code = "\n".join(listings(page, "python"))
    has_tests = re.search(r"(?m)^def test_", code)
    script = tmp_path / ("test_listings.py" if has_tests else "listings.py")
    script.write_text(code, "utf-8")
    if page.name == "evolve-a-bot.md":  # Its listing reads the run that a command earlier on the page has trained.
        neatbots.train(tmp_path / "runs" / "default", settings=TINY_SETTINGS, workers=1, progress=False)
    runner = ["-m", "pytest", "-q"] if has_tests else []
    done = subprocess.run([sys.executable, *runner, script], capture_output=True, text=True, cwd=tmp_path, timeout=280)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("text", yaml_listings(lambda data: not is_blueprint(data) and not is_workflow(data)))
def test_a_listed_configuration_loads(text, tmp_path):
    (tmp_path / "listed.yaml").write_text(text, "utf-8")
    load_config(tmp_path / "listed.yaml")


@pytest.mark.parametrize("text", yaml_listings(is_blueprint))
def test_a_listed_blueprint_or_a_part_of_one_is_valid(text):
    room = {"x": [0, 500], "y": [0, 500], "z": [0, 500]}
    least = {"version": 1, "name": "DM-Least", "rooms": {"hall": room}, "starts": [[250, 250, 0, 0]]}
    Blueprint.model_validate(least | yaml.safe_load(text))


@pytest.mark.slow
@pytest.mark.parametrize("text", yaml_listings(lambda data: "rooms" in data and "starts" in data))
def test_a_listed_blueprint_builds_a_level(text, tmp_path):
    (tmp_path / "listed.yaml").write_text(text, "utf-8")
    assert load_level(str(tmp_path / "listed.yaml")).links


@each(ALL_PAGES)
def test_every_listing_names_its_language(page):
    """Otherwise the tests of listings and commands would pass it by."""
    assert not listings(page, "")


@each([*MANUAL, ROOT / "CONTRIBUTING.md"])
def test_a_pages_commands_and_their_flags_exist(page):
    assert not {word for parser, words in commands(page) for word in unknown_words(parser, words)}


def test_the_check_of_commands_finds_a_wrong_flag_or_subcommand_wherever_it_stands(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "Run `neatbots map\ndraw`, or `neatbots eval BOT --suite`.\n\n"
        "```sh\n.venv/bin/neatbots train --seed 1 \\\n  --epochs=3  # not --this\n```\n\n"
        "```yaml\n- run: neatbots check --fast | sort --unique\n```\n"
    )
    assert {word for call in commands(page) for word in unknown_words(*call)} == {"draw", "--epochs", "--fast"}


@each(ALL_PAGES)
def test_a_pages_links_lead_to_files_and_headings(page):
    links = re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`]+`", "", prose_of(page)))
    assert not [link for link in links if not leads_somewhere(page.parent / (link[0] or page.name), link[1])]


@each(page for page in MANUAL if page.parent.name == "api" or page.name in ("formats.md", "configuration.md"))
def test_no_two_headings_that_docgen_links_to_share_an_anchor(page):
    """A link to the second would lead to the first, and no check of links could tell."""
    assert not [name for name in anchors(page) if name.endswith("-1")]


@each(MANUAL)
def test_no_table_has_been_run_together_into_a_paragraph(page):
    assert not re.findall(r"\| \|---", prose_of(page))


@each(ALL_PAGES)
def test_no_wrapped_sentence_starts_a_list_by_accident(page):
    assert not re.findall(r"(?m)^.*[\w,]\n *1[.)] .*", prose_of(page))


def test_the_reference_describes_every_column_of_the_statistics():
    section = text_of(DOCS / "reference" / "run-folder.md").partition("## Statistics")[2].partition("\n## ")[0]
    first_cells = " ".join(re.findall(r"(?m)^\| (`.+?) \|", section))
    assert sorted(re.findall(r"`(\w+)`", first_cells)) == sorted(STATS_COLUMNS)


def test_every_page_that_the_source_names_exists():
    files = [*ROOT.glob("*.py"), *(file for folder in SOURCE_FOLDERS for file in (ROOT / folder).rglob("*"))]
    notices = [ROOT / "NOTICE", ROOT / "CITATION.cff"]
    broken = [
        f"{name_of(file)} names {path}"
        for file in [*notices, *(file for file in files if file.suffix in SOURCE_ENDINGS)]
        for path, heading in re.findall(r"\b(docs/[\w/-]+\.md)(?:#([\w-]+))?", text_of(file))
        if not leads_somewhere(ROOT / path, heading)
    ]
    assert not broken


def test_the_sidebar_lists_every_page_once():
    listed = [page for page in listed_pages(DOCS) if not page.startswith("../")]
    assert sorted([*listed, "index.md"]) == sorted(page.relative_to(DOCS).as_posix() for page in DOCS.rglob("*.md"))


@each(MANUAL)
def test_a_page_names_no_release_of_neatbots(page):
    """The manual describes the product as it is. Only the changelog speaks of releases."""
    numbers = re.findall(r"(?m)^## .*?(\d+\.\d+\.\d+)", text_of(ROOT / "CHANGELOG.md"))
    assert numbers
    patterns = [rf"(?<![\d.]){re.escape(number)}(?!\.?\d)" for number in numbers]
    patterns.append(r"\b(?:earlier|previous|older|last|first|former) releases?\b")
    assert not re.findall("|".join(patterns), " ".join(text_of(page).split()), re.IGNORECASE)
