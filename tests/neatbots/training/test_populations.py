"""The opponent pool, optimisers found by name, and a run of more than one population."""

import gzip
import json
from dataclasses import replace

import pytest

from evolution.genetic import Generational
from evolution.registry import OPTIMISERS
from neatbots.errors import BadInput
from neatbots.runs.config.schema import Config
from neatbots.runs.run_folder import RunFolder
from neatbots.training.opponents import OpponentPool
from neatbots.training.trainer import train
from tests.support.configs import load_config
from tests.support.staged import a_result

TINY = ["map=DM-Cloister", "population.size=4", "session.seconds=5", "validation.every=0"]
SELF_PLAY = ["session.opponents=[archive]", "neat.archive_size=2"]


def trained(path, generations, *settings):
    train(load_config(preset="reflex", settings=[*TINY, f"generations={generations}", *settings]), path, workers=1)
    return RunFolder(path).read_generation(generations)


def test_the_pool_keeps_the_newest_best_and_then_the_fittest_of_the_earlier_ones():
    pool, config = OpponentPool({}), load_config(settings=["neat.archive_size=3"])
    for number, fitness in enumerate([5, 9, 7, 1]):
        pool.note_generation(
            [{"id": -1, "scores": {"fitness": 0}}, {"id": number, "scores": {"fitness": fitness}}], config
        )
    assert [genome["id"] for genome in pool.past] == [3, 1, 2]


def test_payoffs_add_up_by_opponent_against_the_mean_of_the_genomes():
    pool = OpponentPool({})
    pool.note_match(a_result(score=[1, 4, 3, 5, -1]), 2, ["hunter", "hunter", "random"])
    assert pool.payoffs == {
        "hunter": {"games": 2, "score": 8, "score_against": 5},
        "random": {"games": 1, "score": -1, "score_against": 2.5},
    }


@pytest.mark.parametrize("optimiser", ["neat", "ga"])
def test_the_pool_is_saved_with_the_run_whatever_the_optimiser(tmp_path, optimiser):
    settings = [*SELF_PLAY, f"population.optimiser={optimiser}", "neat.elites=0"]  # An elite could stay the best.
    trained(tmp_path / "stopped", 2, *settings)
    resumed = trained(tmp_path / "stopped", 4, *settings)
    assert resumed == trained(tmp_path / "whole", 4, *settings)
    assert len(resumed.opponents["past"]) == 2
    assert resumed.opponents["payoffs"]["archive"]["games"] == 4 * 2


def test_a_generation_saved_without_a_pool_takes_its_past_opponents_from_neats_archive(tmp_path):
    past = trained(tmp_path, 3, *SELF_PLAY).opponents["past"]
    file = RunFolder(tmp_path).generation_file(3)
    content = json.loads(gzip.decompress(file.read_bytes()))
    del content["opponents"]
    file.write_bytes(gzip.compress(json.dumps(content).encode()))
    migrated = RunFolder(tmp_path).read_generation(3).opponents["past"]
    assert migrated == [genome | {"scores": {"fitness": genome["scores"]["fitness"]}} for genome in past]


def test_a_run_of_two_populations_saves_and_resumes_both(tmp_path, monkeypatch):
    second = trained(tmp_path / "second", 3, "seed=9", "sensors=[target]", "motors=[move, turn]")
    other = RunFolder(tmp_path / "second").read_config()
    monkeypatch.setattr(Config, "populations", lambda config: [config, other])
    trained(tmp_path / "both", 2)
    (saved,) = trained(tmp_path / "both", 3).others
    assert (saved.optimiser, saved.champion) == (second.optimiser, second.champion)
    monkeypatch.undo()
    with pytest.raises(BadInput, match="as many populations"):
        trained(tmp_path / "both", 4)


class Unchanging(Generational):
    kind = "unchanging"

    def _select(self):
        return list(range(self.size)), []


def test_an_entry_in_the_registry_is_all_that_a_new_optimiser_needs(tmp_path, monkeypatch):
    entry = replace(OPTIMISERS["ga"], build=lambda search: Unchanging(search.breeder(), search.size, search.seed))
    monkeypatch.setitem(OPTIMISERS, "unchanging", entry)
    saved = trained(tmp_path, 3, "population.optimiser=unchanging")
    assert [genome["id"] for genome in saved.summary().genomes] == [1, 2, 3, 4]
