"""The rules of the architecture that import-linter cannot hold."""

import ast
import re
import sys
import tomllib
from collections import defaultdict
from importlib.metadata import packages_distributions
from pathlib import Path
from typing import get_args

import pytest
import typer

import neatbots
from gamebots_client.play.modes import MODES, ModeName
from gamebots_sim.modes.registry import RULES
from neatbots.cli.app import app
from neatbots.players.games import GAMES

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
PACKAGES = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["only-include"]


@pytest.fixture(scope="module")
def modules():
    files = [file for name in PACKAGES for file in ([ROOT / name] if "." in name else (ROOT / name).rglob("*.py"))]
    return {file.relative_to(ROOT).as_posix(): ast.parse(file.read_text("utf-8")) for file in files}


def nodes(modules, kind):
    return [(name, node) for name, tree in modules.items() for node in ast.walk(tree) if isinstance(node, kind)]


def test_every_mode_has_its_traits_its_rules_and_its_game():
    assert list(get_args(ModeName)) == list(MODES) == list(RULES) == list(GAMES)
    assert all(name == mode.name == GAMES[name].name for name, mode in MODES.items())


def test_nothing_compares_a_modes_name(modules):
    names = {*(name.upper() for name in MODES), *map(repr, MODES)}
    comparing = {
        name
        for name, comparison in nodes(modules, ast.Compare)
        if "mode" in ast.unparse(comparison)
        for side in (comparison.left, *comparison.comparators)
        for value in getattr(side, "elts", [side])
        if ast.unparse(value) in names
    }
    assert not comparing


def test_no_two_classes_share_a_name(modules):
    homes = defaultdict(list)
    for name, tree in modules.items():
        for node in tree.body:
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(name)
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_nothing_below_the_command_line_names_one_of_its_flags(modules):
    groups = [typer.main.get_command(app)]
    groups += [command for command in groups[0].commands.values() if hasattr(command, "commands")]
    flags = {
        flag for group in groups for one in group.commands.values() for option in one.params for flag in option.opts
    }
    naming = {
        (name, flag)
        for name, constant in nodes(modules, ast.Constant)
        if isinstance(constant.value, str) and not name.startswith("neatbots/cli/")
        for flag in re.findall(r"--[a-z-]+", constant.value)
        if flag in flags
    }
    assert not naming


def test_every_library_that_is_imported_is_declared(modules):
    def plain(name):
        return re.match(r"[\w.-]+", name)[0].lower().replace("_", "-")

    extras = PROJECT["project"]["optional-dependencies"].values()
    declared = {plain(one) for listed in (PROJECT["project"]["dependencies"], *extras) for one in listed}
    imported = {alias.name for _, node in nodes(modules, ast.Import) for alias in node.names}
    imported |= {node.module for _, node in nodes(modules, ast.ImportFrom)}
    ours = {name.removesuffix(".py") for name in PACKAGES}
    # Only a notebook reaches the import of IPython.
    libraries = {name.partition(".")[0] for name in imported} - ours - sys.stdlib_module_names - {"IPython"}
    providers = packages_distributions()
    assert {name for name in libraries if not declared & set(map(plain, providers.get(name, [name])))} == set()


def test_the_version_is_the_same_wherever_it_is_written():
    assert neatbots.__version__ == PROJECT["project"]["version"]
    assert f"\nversion: {neatbots.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert f"\n## {neatbots.__version__}\n" in (ROOT / "CHANGELOG.md").read_text("utf-8")
