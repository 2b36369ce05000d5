"""A person is known by a name of their own, and a bot by its content."""

import copy
import json
from dataclasses import replace
from pathlib import Path

import pytest

from neatbots import plugins
from neatbots.players.bot_files import save_bot
from neatbots.players.layout import Layout
from neatbots.recordings.people.identity import bot_digest, is_anonymous, is_same_person
from neatbots.runs.bot_lookup import find_bot


@pytest.mark.parametrize(
    ("name", "expected"), [("Player", True), ("PLAYER 12", True), ("Player One", False), ("A player", False)]
)
def test_the_name_that_a_page_gives_everybody_is_nobodys_own(name, expected):
    assert is_anonymous(name) is expected


@pytest.mark.parametrize(
    ("judge", "recorded", "expected"),
    [
        ("ann", "ANN", True),
        ("Ann", "Ann 12", True),
        ("Subject 2", "Subject 2", True),
        ("Subject 1", "Subject 2", False),
        ("Ann", "Anna", False),
    ],
)
def test_a_judge_is_found_in_a_recording_in_any_case_and_with_a_matchs_number(judge, recorded, expected):
    assert is_same_person(judge, recorded) is expected


def test_a_bot_keeps_its_digest_under_another_name_origin_and_order_of_keys(tmp_path):
    bot = find_bot("reflex-champion")
    save_bot(tmp_path / "copy.json", replace(bot, origin={"run": "elsewhere"}))
    content = json.loads((tmp_path / "copy.json").read_text())
    (tmp_path / "copy.json").write_text(json.dumps(content, sort_keys=True, indent=1))
    assert bot_digest(find_bot(str(tmp_path / "copy.json")).player) == bot_digest(bot.player)
    assert bot_digest(bot.changed(difficulty=1.0).player) == bot_digest(bot.player)


def test_options_left_at_their_defaults_are_the_same_as_options_spelled_out():
    bare = {"type": "network", "sensors": ["constants"], "motors": ["fire"], "genome": {}}
    assert bot_digest(bare) == bot_digest(bare | Layout(bare["sensors"], bare["motors"]).as_data())


def test_whatever_changes_how_a_bot_plays_changes_its_digest():
    bot = find_bot("reflex-champion")
    retrained = copy.deepcopy(bot.player)
    retrained["genome"] = find_bot("duel-champion").player["genome"]
    changes = [{"difficulty": 0.5}, {"difficulty": "auto"}, {"limits": {"reaction": 0.3}}, {"traces": ("AAAA",)}]
    players = [bot.player, retrained, *[bot.changed(**change).player for change in changes]]
    players += [find_bot(name).player for name in ("hunter", "hunter3", "random")]
    assert len(set(map(bot_digest, players))) == len(players)


@pytest.mark.parametrize(
    ("part", "changed"),
    [("bot hunter", [True, False]), ("sensor constants", [False, True]), ("motor fire", [False, True])],
)
def test_editing_a_plugin_changes_the_digests_of_the_bots_that_use_it_and_no_other(monkeypatch, part, changed):
    """A built-in part stands in for one that the plugin defines."""
    players = {"type": "hunter"}, {"type": "network", "sensors": ["constants"], "motors": ["fire"], "genome": {}}
    monkeypatch.setitem(plugins._defined_by, part, Path("mine.py"))

    def digests(source):
        monkeypatch.setitem(plugins.digests, Path("mine.py"), plugins.digest_of(source))
        return [*map(bot_digest, players)]

    assert [old != new for old, new in zip(digests(b"old"), digests(b"new"))] == changed
