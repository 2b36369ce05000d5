import pytest

from neatbots.training.champion import ChampionTest
from neatbots.training.opponents import OpponentPool
from neatbots.training.population import Trainee
from tests.support.configs import load_config
from tests.support.staged import StagedArena

UNTESTED = {"genome": {"id": 9}, "generation": 0, "record": None}
RECORD = {"matches": 10, "frags": 100.0, "deaths": 20.0, "opponent_frags": 20.0}


def outcome(match):
    """A genome makes as many frags as its id, and dies twice. Of native opponents only the score is told."""
    frags = match.seats[0].player["genome"]["id"]
    theirs = (0, 0) if match.seats[1].native else (2, 4)
    return {"frags": [frags, *theirs], "score": [frags - 1, 1, 3], "deaths": [2, 9, 9]}


def contested(holder, ids, against="hunter", outcome=outcome):
    config = load_config(
        settings=[f"validation={{matches: 2, opponents: 2, every: 7, candidates: 4, against: {against}}}"]
    )
    arena = StagedArena(outcome)
    trainee = Trainee(config, OpponentPool.of([against]), arena)
    trainee.champion = holder
    trainee.ranked = [{"id": number} for number in ids]
    stats = ChampionTest([trainee], arena).update(7)
    return trainee.champion, stats


@pytest.mark.parametrize(("deaths", "opponent_frags"), [(2, 8), (8, 2)])
def test_a_rating_is_the_lesser_of_the_frag_ratio_and_the_frags_per_death(deaths, opponent_frags):
    def outcome(match):
        """Genome 1 has the ratios 2 and 0.5, and genome 2 has 0.57 for both."""
        own, theirs = (deaths, opponent_frags) if match.seats[0].player["genome"]["id"] == 1 else (7, 7)
        return {"frags": [4, theirs, theirs], "deaths": [own, 0, 0]}

    assert contested(UNTESTED, [1, 2], outcome=outcome)[0]["genome"] == {"id": 2}


def test_against_native_bots_a_candidate_is_rated_by_its_score_and_not_its_frags():
    def outcome(match):
        frags, score = {1: (9, 1), 2: (3, 3)}[match.seats[0].player["genome"]["id"]]
        return {"frags": [frags, 0, 0], "score": [score, 4, 4]}

    assert contested(UNTESTED, [1, 2], "native5", outcome)[0]["genome"] == {"id": 2}


@pytest.mark.parametrize(("against", "mean"), [("hunter", 3), ("native5", 2)])
def test_the_best_challenger_becomes_champion_with_its_record_against_the_mean_opponent(against, mean):
    champion, _ = contested(UNTESTED, [3, 5, 4], against)
    record = {"matches": 2, "frags": 10, "deaths": 4, "opponent_frags": 2 * mean, "score": 8, "opponent_score": 4}
    assert champion == {"genome": {"id": 5}, "generation": 7, "record": record}


def test_the_holder_is_rated_on_all_its_tests_so_far():
    champion, _ = contested({"genome": {"id": 1}, "generation": 3, "record": RECORD}, [5])
    record = {"matches": 12, "frags": 102, "deaths": 24, "opponent_frags": 26, "score": 0, "opponent_score": 4}
    assert champion == {"genome": {"id": 1}, "generation": 3, "record": record}


def test_the_result_that_is_charted_is_the_best_challengers_even_when_the_holder_wins():
    _, stats = contested({"genome": {"id": 9}, "generation": 3, "record": RECORD}, [3, 5])
    assert stats == {
        "test_frag_ratio": 1.6667,
        "test_frags_per_death": 10 / 4,
        "test_score_ratio": 8 / 4,
        "champion_generation": 3,
    }


def test_against_native_bots_the_test_compares_score_with_score():
    assert contested(UNTESTED, [5], "native5")[1]["test_frag_ratio"] == 8 / 4
