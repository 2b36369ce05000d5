"""`neatbots.front`, on a stored run of NSGA-II."""

import shutil

import pytest

import neatbots
from neatbots.errors import BadInput
from tests.support.rig import FIXTURES


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(FIXTURES / "ut2-v1", tmp_path / "run")


def test_the_rows_are_the_last_front_with_the_fittest_first(run):
    result = neatbots.front(run, matches=1, seconds=10)
    fitness = [row["fitness"] for row in result.rows]
    assert len(fitness) > 1 and fitness == sorted(fitness, reverse=True)
    assert all(row.keys() > {"id", *result.objectives} for row in result.rows)
    assert result.as_data()["last"]["front"] == result.rows and len(repr(result)) < 400


def test_a_picked_genome_is_returned_as_a_bot_and_never_overwrites_a_file(run):
    picked = neatbots.front(run, pick=2)
    assert (picked.file, picked.bot.player["genome"]["id"]) == (run / "genome-2.json", 2)
    assert neatbots.load_bot(picked.file).player["genome"] == picked.bot.player["genome"]
    with pytest.raises(BadInput, match="exists"):
        neatbots.front(run, pick=2)


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"pick": 999}, "has no genome 999"),
        ({"pick": 1, "matches": 3}, "`matches=` is for testing the front"),
        ({"pick": 1, "servers": "mock"}, "`servers=` is for testing the front"),
        ({"out": "bot.json"}, "`out=` is for the genome"),
    ],
)
def test_a_wrong_option_is_refused(run, options, said):
    with pytest.raises(BadInput, match=said):
        neatbots.front(run, **options)
