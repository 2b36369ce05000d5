"""The league's payoffs and chances, and the pool of past genomes, against arithmetic."""

import random

import pytest

from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.runs.config.schema import ARCHIVE
from neatbots.training.opponents import OpponentPool
from neatbots.training.refining.league import League, payoff_key
from tests.support.staged import a_result

LAYOUT = Layout([], [])


def league_of(*names, past_selves=3):
    return League([Bot(name, {"place": place}) for place, name in enumerate(names)], LAYOUT, past_selves)


def note(league, name, kind, scores, learners):
    league.note_match(a_result(score=scores), learners, [payoff_key(name, kind)] * (len(scores) - learners))


@pytest.mark.parametrize("selves", [1, 2, 3])
def test_the_past_selves_together_are_played_as_often_as_one_fixed_opponent(selves):
    league = league_of("ace", "rookie")
    for generation in range(selves):
        league.admit({"id": generation})
    past = {f"past self {generation}": 1 / 3 / selves for generation in range(selves)}
    assert league.chances("duels") == pytest.approx({"ace": 1 / 3, "rookie": 1 / 3} | past)


def test_a_weight_is_the_square_of_the_share_lost_and_a_little_more():
    league = league_of("ace", "rookie", "stranger")
    note(league, "ace", "crowds", [3, 1, 4, 5, 6], 1)
    note(league, "rookie", "crowds", [3, 0], 1)
    note(league, "stranger", "duels", [3, 0], 1)
    weights = {"ace": 0.02 + 0.75**2, "rookie": 0.02, "stranger": 0.02 + 0.5**2}
    assert league.chances("crowds") == pytest.approx({name: weight / 0.8725 for name, weight in weights.items()})


def test_the_learners_mean_score_meets_each_opponents_own():
    league = league_of("ace")
    note(league, "ace", "crowds", [7, 0, 3, 4, 5, 2], 2)
    assert league.payoffs == {"ace, crowds": {"games": 4, "score": 14, "score_against": 14.0, "won": 0.5}}
    note(league, "ace", "crowds", [1, 0, 0, 1], 3)
    assert league.payoffs == {"ace, crowds": {"games": 5, "score": 15, "score_against": 14.3333, "won": 0.4}}


def test_a_new_game_counts_for_one_in_150_however_many_were_played():
    league = league_of("ace")
    league.restore({"past": [], "payoffs": {"ace, duels": {"games": 900, "score": 0, "score_against": 0, "won": 0}}})
    note(league, "ace", "duels", [1, 0], 1)
    assert league.payoffs["ace, duels"]["won"] == 0.0067


def test_opponents_of_one_name_stay_apart_and_the_critic_can_tell_them():
    league = league_of("twin", "ace", "twin")
    league.admit({"id": 4})
    members = league.members()
    assert {name: bot.player for name, bot in members.items()} == {
        "twin (1)": {"place": 0},
        "ace": {"place": 1},
        "twin (3)": {"place": 2},
        "past self 4": LAYOUT.describe({"id": 4}),
    }
    assert [league.one_hot(name) for name in members] == [[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 0, 0]]


def test_an_opponent_with_a_comma_in_its_name_keeps_its_payoffs():
    league = league_of("best, by far")
    note(league, "best, by far", "duels", [1, 0], 1)
    league.admit({"id": 1})
    assert list(league.payoffs) == ["best, by far, duels"]


def test_a_saved_state_restores_the_league_and_no_later_game_changes_it():
    league, resumed = league_of("ace"), league_of("ace")
    league.admit({"id": 1})
    note(league, "ace", "duels", [1, 0], 1)
    state = league.state()
    resumed.restore(state)
    assert resumed.chances("duels") == league.chances("duels")
    for one in (league, resumed):
        note(one, "ace", "duels", [0, 1], 1)
    payoff = {"games": 1, "score": 0, "score_against": 1, "won": 1}
    assert state == {"past": [{"id": 1}], "payoffs": {"ace, duels": payoff}}


def test_the_archives_opponent_is_a_past_genome_without_its_scores_or_else_one_that_is_playing():
    pool, playing = OpponentPool({}), [{"id": 1}]
    assert pool.choose(ARCHIVE, LAYOUT, playing, random.Random(0)).player["genome"] == {"id": 1}
    pool.past = [{"id": 2, "scores": {"fitness": 5}}]
    assert pool.choose(ARCHIVE, LAYOUT, playing, random.Random(0)).player["genome"] == {"id": 2}
