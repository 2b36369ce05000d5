"""`settings` takes a user's own classes, objects and functions, with or without names."""

import pytest

import neatbots
from neatbots.errors import BadInput
from tests.neatbots.players.test_given_bots import Strafer
from tests.neatbots.test_program_parts import PARTS
from tests.support.parts import notebook, parts_restored

SMALL = {"map": "box", "population.size": 4, "session.seconds": 3, "validation.every": 0}


def train(run, generations, settings):
    with parts_restored():
        settings = settings and SMALL | settings | {"generations": generations}
        return neatbots.train(run, preset=settings and "reflex", settings=settings, progress=False)


def test_a_bots_object_is_an_opponent_and_must_be_given_again_to_resume(tmp_path):
    opponents = {"session.opponents": [Strafer("left"), Strafer("right"), Strafer]}
    train(tmp_path, 1, opponents)
    with pytest.raises(BadInput, match=r"was trained with the bot 'strafer'.*given in `settings=` again"):
        train(tmp_path, 2, None)
    with pytest.raises(BadInput, match=r"was trained with the bot 'strafer\(side=right\)', which"):
        train(tmp_path, 2, {"session.opponents": [Strafer("left"), Strafer("back"), Strafer]})
    assert len(train(tmp_path, 2, opponents).stats) == 2


def test_parts_with_no_names_train_and_a_change_to_one_is_named(tmp_path):
    def settings(code):
        with parts_restored():
            names = notebook(code.replace(', name="clock"', "").replace("@fitness_term", ""))
        return {"sensors": [names["Clock"](scale=2)], "fitness": {names["travel"]: 1}}

    assert train(tmp_path, 1, settings(PARTS)).champion.player["sensors"] == [{"Clock": {"scale": 2}}]
    with pytest.raises(BadInput, match=r"^the term 'travel' is not as it was"):
        train(tmp_path, 2, settings(PARTS.replace("/ 100", "/ 10")))


def test_a_stamp_names_an_object_as_results_do():
    result = neatbots.evaluate(Strafer("right"), Strafer, opponents=1, matches=1, seconds=1, map="box")
    assert [result.provenance["settings"][key] for key in ("bot", "against")] == ["strafer(side=right)", "strafer"]
