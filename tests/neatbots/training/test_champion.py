import pytest

from neatbots.runs.bot_lookup import find_bot
from neatbots.training.champion import ChampionTest, rating, untested
from tests.support.configs import load_config
from tests.support.staged import StagedArena

RECORD = {"matches": 10, "frags": 100.0, "deaths": 20.0, "opponent_frags": 20.0}


def outcome(match):
    """A genome makes as many frags as its id, and dies twice. Of native opponents only the score is told."""
    frags = match.seats[0].player["genome"]["id"]
    theirs = (0, 0) if match.seats[1].native else (2, 4)
    return {"frags": [frags, *theirs], "score": [frags - 1, 1, 3], "deaths": [2, 9, 9]}


def contested(holder, ids, against="hunter"):
    config = load_config(settings=["validation={matches: 2, opponents: 2, every: 7}"])
    test = ChampionTest(config, find_bot(against), "box", StagedArena(outcome))
    test.champion = holder
    stats = test.update([{"id": number} for number in ids], 7)
    return test.champion, stats


@pytest.mark.parametrize(("deaths", "opponent_frags"), [(2, 8), (8, 2)])
def test_a_rating_is_the_lesser_of_the_frag_ratio_and_the_frags_per_death(deaths, opponent_frags):
    assert rating({"frags": 4, "deaths": deaths, "opponent_frags": opponent_frags}) == 0.5


@pytest.mark.parametrize(("against", "mean"), [("hunter", 3), ("native5", 2)])
def test_the_best_challenger_is_crowned_with_its_record_against_the_mean_opponent(against, mean):
    champion, _ = contested(untested({"id": 9}, 0), [3, 5, 4], against)
    record = {"matches": 2, "frags": 10, "deaths": 4, "opponent_frags": 2 * mean, "score": 8, "opponent_score": 4}
    assert champion == {"genome": {"id": 5}, "generation": 7, "record": record}


def test_the_holder_is_rated_on_all_its_tests_so_far():
    champion, _ = contested({"genome": {"id": 1}, "generation": 3, "record": RECORD}, [5])
    record = {"matches": 12, "frags": 102, "deaths": 24, "opponent_frags": 26, "score": 0, "opponent_score": 4}
    assert champion == {"genome": {"id": 1}, "generation": 3, "record": record}


def test_the_result_that_is_charted_is_the_best_challengers_even_when_the_holder_wins():
    _, stats = contested({"genome": {"id": 9}, "generation": 3, "record": RECORD}, [3, 5])
    assert stats == {
        "test_frag_ratio": 10 / 6,
        "test_frags_per_death": 10 / 4,
        "test_score_ratio": 8 / 4,
        "champion_generation": 3,
    }


def test_against_native_bots_the_test_compares_score_with_score():
    assert contested(untested({"id": 9}, 0), [5], "native5")[1]["test_frag_ratio"] == 8 / 4
