"""`neatbots bots`, the shipped champions' records, and the advice for a name that is no bot's."""

import json

import pytest

import neatbots
from benchmarks.harness.stored import StoredResult
from neatbots.players.bot_files import SCRIPTED_MODES, shipped_champions
from neatbots.players.composite import PLAYER_TYPES
from neatbots.runs.config.loading import load_config
from tests.support import rig

TRAINED = [bot for bot in neatbots.list_bots().bots if bot.command]


def test_every_built_in_bot_is_listed_with_its_measured_strength():
    listed = {bot.name: bot.strength for bot in neatbots.list_bots().bots}
    assert {*shipped_champions(), *SCRIPTED_MODES, *PLAYER_TYPES} - {"network", "native"} < set(listed)
    measured = StoredResult.read("built-in-bots").figures
    assert listed == {name: round(bot["strength"], 2) for name, bot in measured.items()}


@pytest.mark.parametrize("listed", TRAINED, ids=lambda bot: bot.name)
def test_a_champions_record_agrees_with_the_command_that_made_it(listed):
    bot, config = neatbots.load_bot(listed.name), load_config(preset=listed.command.split()[-1])
    assert listed.command == f"neatbots train --preset {bot.origin['run']}"
    assert (bot.mode, bot.origin["seed"]) == (config.mode, config.seed)
    assert 0 < bot.origin["generation"] <= config.generations and bot.origin["record"]["matches"] > 0
    assert config.generations <= 4 * load_config(preset=listed.name.removesuffix("-champion")).generations


@pytest.mark.slow
def test_the_command_lists_them_as_text_and_as_json():
    shown = rig.neatbots("bots").stdout
    assert len(TRAINED) == 6 and all(bot.name in shown for bot in TRAINED)
    assert json.loads(rig.neatbots("bots", "--json").stdout)["bots"] == neatbots.list_bots().rows
    assert "neatbots train --preset marathon makes" in " ".join(
        rig.neatbots("fight", "marathon", expect=2).stderr.split()
    )


@pytest.mark.parametrize("name", ["league", "runs/league"])
def test_a_presets_name_says_how_to_train_it_and_that_one_is_shipped(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(neatbots.BadInput, match=r"neatbots train `preset=league` makes .* as league-champion"):
        neatbots.load_bot(name)
    with pytest.raises(
        neatbots.BadInput, match=r"`preset=marathon` makes runs.marathon, which you can give as the bot$"
    ):
        neatbots.load_bot("marathon")
