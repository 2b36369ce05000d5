"""`neatbots.evaluate`, as a user calls it."""

import json
import pickle

import pytest

import neatbots
from neatbots.cli.evaluate import parse_thresholds
from neatbots.errors import BadInput, ThresholdMissed
from neatbots.evaluation.suite import MATCHUPS
from neatbots.recordings.replays.replay import load_replay
from tests.support.staged import StagedArena

BRIEF = {"map": "box", "matches": 3, "seconds": 20}


@pytest.fixture(scope="module")
def duel():
    return neatbots.evaluate("hunter", "random", opponents=1, **BRIEF)


@pytest.fixture
def staged(monkeypatch):
    """The bot has 6 frags and 4 points in each match, and each opponent 2 and 1."""

    def outcome(match):
        others = len(match.seats) - 1
        return {"frags": [6] + [2] * others, "score": [4] + [1] * others}

    arena = StagedArena(outcome)
    arena.close = lambda: None
    monkeypatch.setattr("neatbots.api.evaluation.open_arena", lambda *args, **options: arena)
    return arena


def test_the_estimates_are_those_of_the_rows(duel):
    frags = [row["frags"] for row in duel.rows]
    assert len(frags) == 3 and duel.bot["frags"].mean == pytest.approx(sum(frags) / 3) != 0
    assert duel.frag_ratio.mean == pytest.approx(sum(frags) / max(sum(row["opponent_frags"] for row in duel.rows), 1))


def test_the_result_is_also_a_plain_dictionary_of_the_same_figures(duel):
    plain = json.loads(json.dumps(duel))
    assert plain == dict(duel) == pickle.loads(pickle.dumps(duel))
    assert list(plain) == ["bot", "opponents", "frag_ratio", "frags_per_death", "score_ratio", "win_rate", "intervals"]
    assert [plain["bot"]["distance"], *plain["intervals"]["bot"]["distance"]] == list(duel.bot["distance"])


def test_the_result_prints_as_one_line_and_says_what_made_it(duel):
    assert str(duel).startswith("<EvaluationResult of hunter against 1 x random on DM-Box, 3 matches, frag_ratio ")
    assert len(repr(duel)) < 250
    settings = duel.provenance["settings"]
    assert (settings["command"], settings["map"], settings["mode"]) == ("eval", "DM-Box", "deathmatch")


@pytest.mark.parametrize(("sizes", "teams"), [({"opponents": 2}, (4, 2)), ({"team_size": 3}, (3, 3)), ({}, (4, 4))])
def test_a_team_meets_the_opponents_asked_for_or_else_its_own_number(tmp_path, sizes, teams):
    result = neatbots.evaluate("hunter", mode="team", map="box", matches=1, seconds=1, replays=tmp_path, **sizes)
    (file,) = result.replays
    assert len(load_replay(file).provenance["settings"]["players"]) == sum(teams)
    assert (result.settings.team_size, result.settings.opponents) == teams


def test_a_bot_that_plays_alone_has_measures_but_no_ratios(staged):
    result = neatbots.evaluate("hunter", opponents=0, **BRIEF)
    assert (result.bot["frags"].mean, result.opponents, result.frag_ratio, result.win_rate) == (6, {}, None, None)


def test_difficulty_and_limits_change_the_bot_and_not_its_opponents(staged):
    result = neatbots.evaluate("hunter", difficulty=0.5, limits={"fov": 90}, **BRIEF)
    own, other = (seat.player for seat in staged.matches[0].seats[:2])
    assert (own["difficulty"], own["limits"]["fov"], other) == (0.5, 90, {"type": "hunter"})
    assert result.as_data()["trial"]["difficulty"] == 0.5


def test_a_missed_threshold_names_each_low_figure_and_keeps_the_result(staged):
    with pytest.raises(ThresholdMissed, match=r"^frags is 6, which is below 7; frag_ratio is 3, w") as missed:
        neatbots.evaluate("hunter", fail_below={"bot.frags": 7, "score_ratio": 4, "headline": 3.5}, **BRIEF)
    assert missed.value.result.score_ratio.mean == 4


@pytest.mark.parametrize(("mode", "figure"), [("deathmatch", "frag_ratio"), ("team", "win_rate")])
def test_a_bare_threshold_is_for_the_games_main_figure(staged, mode, figure):
    with pytest.raises(ThresholdMissed, match=f"^{figure} is"):
        neatbots.evaluate("hunter", mode=mode, fail_below=99, **BRIEF)


def test_the_command_line_keeps_the_highest_of_two_thresholds_on_one_figure():
    assert parse_thresholds(["frags=3", "1.5", " frags =2"]) == {"frags": 3, "headline": 1.5}
    with pytest.raises(BadInput, match="KEY=NUMBER"):
        parse_thresholds(["win_rate=80%"])


def test_the_suite_has_a_result_for_each_matchup_and_three_more_on_the_users_map(staged):
    suite = neatbots.evaluate("hunter", suite=True, **BRIEF)
    assert [one.held_out for one in suite.results] == [one.held_out for one in MATCHUPS] + [False] * 3
    assert [(one.opposition, one.map) for one in suite.results[-2:]] == [("5 x native7", "box"), ("nobody", "box")]
    assert len(suite.rows) == len(staged.matches) == 3 * (len(MATCHUPS) + 3)


def test_a_threshold_applies_to_each_row_of_the_suite_that_has_opponents(staged):
    with pytest.raises(ThresholdMissed, match=r"^win_rate against 5 x hunter on DM-Foundry is 1") as missed:
        neatbots.evaluate("hunter", suite=True, matches=1, fail_below={"win_rate": 2})
    assert str(missed.value).count("below") == sum(one.opponents > 0 for one in MATCHUPS)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"matches": 0}, "`matches=`"),
        ({"mode": "tag"}, "`mode=`"),
        ({"team_size": 2}, "`team_size=` is for `mode=team or ctf`"),
        ({"friendly_fire": 0.5}, "`friendly_fire=` is for `mode=team or ctf`"),
        ({"mode": "gather", "against": "random"}, "`against=` is for"),
        ({"mode": "team", "suite": True}, "`suite=` is for `mode=deathmatch`"),
        ({"suite": True, "opponents": 1}, "has its own opponents"),
        ({"suite": True, "replays": "here"}, "`replays=` is for one opponent"),
        ({"opponents": 0, "against": "random"}, "`against=` names the opponents"),
        ({"opponents": 0, "fail_below": 1}, "no frag_ratio, since the bot plays alone"),
        ({"fail_below": {"frag_ration": 1}}, "did you mean 'frag_ratio'"),
        ({"fail_below": {"team_kills": 1}}, "knows no figure"),
        ({"fail_below": float("nan")}, "`fail_below=`"),
        ({"replays": f"{__file__}/replays"}, "test_evaluate.py is a file, and `replays=` takes a folder"),
        ({"record": "traffic.jsonl"}, "needs `servers=`"),
    ],
)
def test_a_wrong_option_is_refused_before_anything_is_played(staged, options, said):
    with pytest.raises(BadInput, match=said):
        neatbots.evaluate("hunter", **options)
    assert staged.matches == []
