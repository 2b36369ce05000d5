import json

import pytest

from neatbots.estimates import share_of
from neatbots.evaluation import suite
from neatbots.evaluation.playing import evaluate
from neatbots.players.bot_files import save_bot, shipped_champions
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.bot_lookup import find_bot
from tests.support.configs import load_config
from tests.support.rig import neatbots
from tests.support.staged import StagedArena


def test_the_highest_score_wins_and_equal_ones_share_the_win():
    scores = iter([[5, 4, 1], [5, 5, 1], [4, 5, 1], [2, 2, 2]])
    arena = StagedArena(lambda match: {"score": next(scores)})
    result = evaluate(find_bot("random"), find_bot("hunter"), MatchSettings(map="box", opponents=2, matches=4), arena)
    assert result.wins == pytest.approx([1, 1 / 2, 0, 1 / 3])
    assert result.as_data()["win_rate"] == pytest.approx(11 / 24)


def test_winning_every_match_still_leaves_doubt():
    """Wilson's lower end for n wins out of n is n / (n + 1.96²)."""
    assert share_of([1] * 30).interval == pytest.approx([30 / 33.8415, 1], abs=1e-4)
    assert share_of([1] * 30).show(0, 100) == "100 (89 to 100)"


def test_the_new_habits_are_shares_and_means_of_the_tallies():
    columns = {"windows": [8], "trapped_windows": [2], "seconds": [80], "strafing_seconds": [8], "firing_ticks": [4]}
    columns |= {"fighting_seconds": [5], "range_seconds": [3500], "assault_rifle_ticks": [1], "shock_rifle_ticks": [3]}
    data = evaluate(
        find_bot("random"),
        find_bot("hunter"),
        MatchSettings(map="box", opponents=0, matches=2),
        StagedArena(lambda _: columns),
    ).as_data()
    expected = {"trapped": 0.25, "strafing": 0.1, "fighting_range": 700, "use_shock_rifle": 0.75, "use_minigun": 0}
    assert {name: data["bot"][name] for name in expected} == expected
    assert (data["frag_ratio"], data["win_rate"]) == (None, None)


def test_what_the_suite_calls_held_out_is_in_no_training_of_the_league():
    config = load_config(preset="league")
    opponents = {*config.session.opponents, *config.refinement.opponents, config.validation.against}
    levels = {"DM-Foundry", *config.maps(), *config.generated_maps()}
    for matchup in suite.MATCHUPS:
        assert matchup.held_out == (matchup.against not in opponents or matchup.map not in levels)


@pytest.mark.parametrize("name", shipped_champions())
def test_a_shipped_champion_is_a_sound_bot_file_and_a_file_of_its_name_is_given_as_a_path(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save_bot(tmp_path / "copy.json", find_bot(name))
    copy, shipped = find_bot("copy.json"), find_bot(name)
    assert (copy.player["genome"], copy.mode) == (shipped.player["genome"], shipped.mode)
    assert [one.player["genome"] for one in copy.members] == [one.player["genome"] for one in shipped.members]
    save_bot(tmp_path / name, find_bot("random"))
    assert find_bot(name).player["type"] == "network"
    assert find_bot(f"./{name}").player == {"type": "random"}


@pytest.mark.slow
def test_the_suite_prints_one_table_or_its_json_and_takes_no_other_opponent():
    quick = ("eval", "reflex-champion", "--suite", "--matches", 2, "--seconds", 12)
    lines = neatbots(*quick).stdout.splitlines()
    assert sum(" x " in line or "nobody" in line for line in lines) == len(suite.MATCHUPS)
    rows = json.loads(neatbots(*quick, "--json", "--map", "box").stdout)["suite"]
    assert [(row["trial"]["map"], row["trial"]["against"]) for row in rows[-2:]] == [
        ("DM-Box", "native7"),
        ("DM-Box", None),
    ]
    assert "neither --against" in neatbots(*quick, "--against", "random", expect=2).stderr
    assert "trapped, % of time" in neatbots("eval", "random", "--opponents", 0, "--matches", 1).stdout
