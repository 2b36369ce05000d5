"""Humanness as an objective of each kind of search."""

import numpy as np
import pytest

from gamebots_client.play.match import Match
from neatbots.errors import BadInput
from neatbots.recordings.humanness.features import SAMPLE
from neatbots.recordings.humanness.objective import features_alone, judge_ticks, judge_windows
from neatbots.recordings.humanness.reference import shipped_people
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.run_folder import RunFolder
from neatbots.training.trainer import train
from tests.neatbots.training.test_trainer import files
from tests.support.configs import load_config

TINY = ["population.size=6", "session.seconds=2", "validation.every=0", "humanness={seconds: 21, matches: 2}"]
TINY += ["map=DM-Cloister", "humanness.maps=[DM-Cloister]"]
REFINING = "refinement={after: 1, updates: 2, seconds: 12, crowds: {batches: 1, matches: 1}, ppo: {hidden: [4]}}"


def test_the_judge_ranks_people_over_hunter_though_it_was_told_that_both_are_bots():
    hunters = features_alone([Match("DM-Foundry", seed, 81, (find_bot("hunter").seat(),)) for seed in range(20)])
    disguised = np.split(shipped_people().features[::50][:20] * 1.01, 2)
    scores = [chances.mean() for chances in judge_windows([*hunters, *disguised], 0)]
    assert max(scores[:20]) < 0.3 < 0.5 < min(scores[20:])


def test_every_tick_gets_a_score_even_in_a_stretch_too_short_for_a_window():
    short, long = judge_ticks([np.zeros(7, SAMPLE), np.zeros(90, SAMPLE)], 0)
    assert short.tolist() == [0] * 7 and len(long) == 90


def test_one_long_match_cannot_be_judged_for_humanness():
    with pytest.raises(BadInput, match="rtneat plays one long match"):
        load_config(preset="rtneat", settings=["fitness={humanness: 1}"])


@pytest.mark.slow
@pytest.mark.parametrize("optimiser", ["neat", "nsga2"])
def test_each_genome_gets_its_own_humanness_as_a_term(tmp_path, optimiser):
    settings = [*TINY, "generations=2", f"population.optimiser={optimiser}", "fitness={humanness: 10, frags: 1}"]
    train(config := load_config(None, "humanlike", settings), tmp_path, workers=1)
    scores = [genome["scores"] for genome in RunFolder(tmp_path).read_generation(2).ranked()]
    assert len({one["humanness"] for one in scores}) > 2 and all(0 < one["humanness"] < 1 for one in scores)
    assert [one["fitness"] for one in scores] == pytest.approx(
        [sum(weight * one[term] for term, weight in config.fitness.items()) for one in scores], abs=1e-2
    )


@pytest.mark.slow
def test_the_humanlike_preset_is_refined_within_its_limits_whatever_the_workers_and_the_stops(tmp_path):
    def run(name, generations, workers):
        config = load_config(None, "humanlike", [*TINY, REFINING, f"generations={generations}"])
        return train(config, tmp_path / name / "run", workers=workers).champion

    champion = run("whole", 3, 1)
    run("stopped", 2, 2), run("stopped", 3, 2)
    assert files(tmp_path / "whole" / "run") == files(tmp_path / "stopped" / "run")
    assert 0 < champion.player["genome"]["scores"]["humanness"] < 1
    assert [spec["limits"]["fov"] for spec in champion.player["motors"] if "limits" in spec] == [100]
