import pytest

from neatbots.arenas.simulator import SimArena
from neatbots.estimates import contrast, holm, mean_of, ratio_of
from neatbots.evaluation.playing import evaluate
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.bot_lookup import find_bot
from neatbots.training.trainer import train
from tests.neatbots.training.test_trainer import SMALL
from tests.support.configs import load_config

SHORT = MatchSettings(map="cloister", opponents=2, matches=4, seconds=60)


def test_intervals_are_students():
    assert mean_of([1, 2, 3, 4, 5]) == pytest.approx((3, 3 - 2.776 * 0.7071, 3 + 2.776 * 0.7071), abs=1e-3)
    assert mean_of([7]) == (7, None, None)
    assert ratio_of([2, 4, 6], [1, 2, 3]) == (2, 2, 2)


def test_a_contrast_has_welchs_p_and_hedges_g_and_holm_corrects_several():
    # Means 3 apart with a deviation of 1: t = 3.674 on 4 degrees of freedom, and g = 3 * 0.8.
    assert contrast([4, 5, 6], [1, 2, 3]) == pytest.approx((3, 0.0213, 2.4), abs=1e-4)
    assert contrast([1], [2, 3]) == (-1.5, None, None)
    assert holm([0.01, None, 0.04, 0.03]) == pytest.approx([0.03, None, 0.06, 0.06])


def test_evaluation_tells_a_hunter_from_a_random_bot_by_results_and_habits():
    data = evaluate(find_bot("hunter"), find_bot("random"), SHORT, SimArena(1)).as_data()
    hunter, random = data["bot"], data["opponents"]
    assert hunter["frags"] > 3 > random["frags"]
    assert hunter["accuracy"] > 5 * random["accuracy"]
    assert random["wall_bumps"] > 3 * hunter["wall_bumps"]
    low, high = data["intervals"]["bot"]["distance"]
    assert low < hunter["distance"] < high


def test_what_a_server_would_not_tell_of_a_native_bot_is_null():
    opponents = evaluate(find_bot("random"), find_bot("native7"), SHORT, SimArena(1)).as_data()["opponents"]
    assert (opponents["accuracy"], opponents["distance"], opponents["frags"] > 0) == (None, None, True)


def test_training_and_its_tests_never_play_a_seed_of_an_evaluation(tmp_path, monkeypatch):
    seeds, play = [], SimArena.play
    monkeypatch.setattr(
        SimArena, "play", lambda arena, matches: seeds.extend(m.seed for m in matches) or play(arena, matches)
    )
    train(load_config(settings=[*SMALL, "generations=2"]), tmp_path, workers=1)
    trained, seeds[:] = set(seeds), []
    evaluate(
        find_bot("random"),
        find_bot("random"),
        MatchSettings(map="cloister", opponents=1, matches=30, seconds=1),
        SimArena(1),
    )
    assert (len(set(seeds)), trained & set(seeds)) == (30, set())
