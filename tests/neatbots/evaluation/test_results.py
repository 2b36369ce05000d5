"""What an evaluation makes of given results."""

import pytest

from neatbots.evaluation.playing import evaluate
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.bot_lookup import find_bot
from tests.support.staged import StagedArena

ONE, TWO = Bot("one", {"type": "random"}), Bot("two", {"type": "random"})
SETTINGS = MatchSettings(map="box", opponents=2, matches=4, order_delay=0.1)


def melee():
    return StagedArena(lambda match: {"frags": [12, 2, 6], "deaths": [2, 8, 10]})


def test_the_frag_ratio_is_against_the_mean_of_all_opponents():
    assert evaluate(ONE, TWO, SETTINGS, melee()).frag_ratio.mean == 12 / 4


def test_frags_per_death_are_by_the_bots_own_deaths():
    assert evaluate(ONE, TWO, SETTINGS, melee()).frags_per_death.mean == 12 / 2


def test_every_match_of_an_evaluation_has_its_order_delay():
    evaluate(ONE, TWO, SETTINGS, arena := melee())
    assert [match.conditions.order_delay for match in arena.matches] == [0.1] * 4


def test_against_native_bots_a_score_is_compared_with_a_score():
    arena = StagedArena(lambda match: {"frags": [12, 0, 0], "score": [9, 16, 20], "deaths": [4, 1, 1]})
    figures = evaluate(ONE, find_bot("native7"), SETTINGS, arena).as_data()
    assert (figures["frag_ratio"], figures["score_ratio"], figures["frags_per_death"]) == (9 / 18, 9 / 18, 12 / 4)


def test_against_our_own_bots_frags_and_scores_each_have_their_ratio():
    figures = evaluate(
        ONE, TWO, SETTINGS, StagedArena(lambda match: {"frags": [12, 4, 4], "score": [-1, 3, 1]})
    ).as_data()
    assert (figures["frag_ratio"], figures["score_ratio"]) == (3, -0.5)


def test_no_interval_goes_outside_what_is_possible():
    hits = iter([0, 0, 10, 10])
    arena = StagedArena(
        lambda match: {
            "hitting_ticks": [n := next(hits), 0, 0],
            "firing_ticks": [10] * 3,
            "frags": [n, 1, 1],
            "score": [n, 1, 1],
        }
    )
    intervals = evaluate(ONE, TWO, SETTINGS, arena).as_data()["intervals"]
    assert (intervals["bot"]["accuracy"], intervals["bot"]["frags"][0], intervals["frag_ratio"][0]) == ([0, 1], 0, 0)
    assert intervals["bot"]["score"][0] < 0  # Suicides can make a score negative.


@pytest.mark.parametrize(("name", "skill"), [("hunter", 5), ("hunter1", 1), ("hunter7", 7)])
def test_a_hunters_number_is_its_skill(name, skill):
    seat = find_bot(name).seat()
    assert (seat.player["type"], seat.skill, seat.native) == ("hunter", skill, False)
