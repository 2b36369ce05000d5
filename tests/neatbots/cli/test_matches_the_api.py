"""A command declares its options again, so that its help need not load the API. These tests keep the two in step."""

import inspect
import os
import subprocess
import sys

import pytest
from typer.main import get_command
from typer.testing import CliRunner

import neatbots
from neatbots.api import fronts, watching
from neatbots.api.arguments import USUAL_PAGE_PORT
from neatbots.api.game_options import side_sizes
from neatbots.api.servers import MockSettings
from neatbots.cli.app import app
from neatbots.cli.flags import PRINTING_OPTIONS
from neatbots.pages.fight.lineup import role_of_people
from neatbots.players.games import GAMES
from neatbots.recordings.people.votes import USUAL_FILE

COMMANDS = dict(get_command(app).commands)
COMMANDS |= {f"map {name}": command for name, command in COMMANDS.pop("map").commands.items()}

# These choose the function, or become part of another argument.
NOT_ARGUMENTS = {"init": {"bot"}, "votes": {"file", "more_files"}, "serve": {"no_weapon_stay"}}
NOT_ARGUMENTS["launch"] = NOT_ARGUMENTS["serve"]

# The API has None for these, so that it can refuse them where they mean nothing. This is what it then settles on.
SETTLED = {
    **side_sizes("deathmatch", None, None),
    "seed": 0,
    "friendly_fire": 0,
    "weapon_stay": False,
    "figure_format": "pdf",
    "export figure_format": "svg",
    "bench preset": "thesis",
    "fight count": 1,
    "fight frags": 0,
    "fight people": 1,
    "fight role": role_of_people(GAMES["gather"], None),
    "fight votes": USUAL_FILE,
    "front matches": fronts.USUAL_MATCHES,
    "record role": next(iter(GAMES["gather"].roles)),
    "serve max_players": MockSettings.max_bots,
    "serve page_port": USUAL_PAGE_PORT,
    "watch port": USUAL_PAGE_PORT,
    "watch seconds": watching.USUAL_SECONDS,
}


class Called(Exception):
    """Stops a command at its call of the API, with every argument that the function would get."""


@pytest.fixture
def arguments_of(monkeypatch):
    def stand_in(function):
        def call(*args, **kwargs):
            bound = inspect.signature(function).bind(*args, **kwargs)
            bound.apply_defaults()
            raise Called(bound.arguments)

        return call

    def run(name):
        words = name.split()
        for required in (one for one in COMMANDS[name].params if one.required):
            words += [required.opts[0], "a=b"] if required.param_type_name == "option" else ["a=b"]
        with pytest.raises(Called) as called:
            CliRunner().invoke(app, words, catch_exceptions=False)
        return called.value.args[0]

    for public in neatbots.__all__:
        if inspect.isfunction(function := getattr(neatbots, public)):
            monkeypatch.setattr(neatbots, public, stand_in(function))
    return run


def options_of(name):
    passed_over = {*PRINTING_OPTIONS, *NOT_ARGUMENTS.get(name, ())}
    return [option for option in COMMANDS[name].params if option.name not in passed_over]


def plain(value):
    return os.path.normpath(value) if isinstance(value, str | os.PathLike) else value


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_is_an_argument_of_the_function_that_the_command_calls(arguments_of, name):
    assert {option.name for option in options_of(name)} <= arguments_of(name).keys()


@pytest.mark.parametrize("name", COMMANDS)
def test_each_default_in_the_help_is_the_one_that_the_api_uses(arguments_of, name):
    arguments = arguments_of(name)
    shown = {option.name: plain(option.default) for option in options_of(name) if option.default is not None}
    used = {key: arguments[key] for key in shown}
    settled = {key: SETTLED.get(f"{name} {key}", SETTLED.get(key)) for key in used if used[key] is None}
    assert shown == {key: plain(value) for key, value in (used | settled).items()}


@pytest.mark.parametrize("name", [name for name in COMMANDS if "workers" in {one.name for one in options_of(name)}])
def test_a_command_uses_every_core_as_its_help_says(arguments_of, name):
    assert arguments_of(name)["workers"] is None


def test_the_help_loads_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "neatbots", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded and not loaded & {"numpy", "numba", "twisted"}
