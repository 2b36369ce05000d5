"""The default's stages and levels, and stored runs that were made when the default was `reflex`."""

import gzip
import json
import shutil

import pytest

import neatbots
from evolution.consensus import consensus_of
from neatbots.errors import BadInput
from neatbots.rl import deathmatch_v0
from neatbots.runs.config.loading import as_plain_data
from neatbots.runs.config.schema import Config
from neatbots.runs.run_folder import RunFolder
from neatbots.training.population import Population
from neatbots.training.trainer import load_opponents, train
from tests.neatbots.training.test_trainer import files
from tests.support.configs import load_config
from tests.support.rig import FIXTURES
from tests.support.staged import StagedArena

TINY = ["population.size=12", "session.seconds=1", "validation.every=0"]
STAGES = "stages=[{generations: 2, signals: [one, forward, turn]}, {generations: 2, signals: [target.*, fire]}]"


def linked(run, number):
    saved = RunFolder(run).read_generation(number)
    inputs, outputs = saved.layout.names()
    ends = {end for genome in saved.ranked() for link in genome["links"] for end in link[:2] if end < 1000}
    return {inputs[-1 - end] if end < 0 else outputs[end] for end in ends}


@pytest.mark.parametrize("search", [[], ["population.optimiser=nsga2"], ["neat.feature_selective=true"]])
def test_signals_get_links_only_from_their_stage_on_whether_or_not_the_run_is_stopped(tmp_path, search):
    for run, targets in (("whole", [5]), ("pieces", [2, 4, 5])):
        for generations in targets:
            settings = [*TINY, *search, STAGES, "map=box", f"generations={generations}"]
            train(load_config(settings=settings), tmp_path / run, workers=1)
    first, second, last = (linked(tmp_path / "whole", number) for number in (2, 4, 5))
    assert first == {"one", "forward", "turn"}
    assert {name.partition(".")[0] for name in second} == first | {"target", "fire"}
    assert len(last - second) > 5
    assert files(tmp_path / "pieces") == files(tmp_path / "whole")


@pytest.mark.parametrize(
    ("signals", "complaint"),
    [
        ("[one, forwrd]", "no sensor or motor has the signal 'forwrd' in stage 1; did you mean 'forward'"),
        ("one", "at least one sensor signal and one motor signal"),
    ],
)
def test_a_stage_with_signals_that_cannot_work_is_explained(signals, complaint):
    with pytest.raises(BadInput, match=complaint):
        load_config(settings=[f"stages=[{{generations: 1, signals: {signals}}}]"])


def test_a_branch_may_change_the_sensors_of_a_default_run_and_has_no_stages(tmp_path):
    train(load_config(settings=[*TINY, "map=box", "generations=1"]), tmp_path / "a", workers=1)
    config = load_config(tmp_path / "a" / "config.yaml", None, [f"sensors={json.dumps([*Config().sensors, 'motion'])}"])
    assert len(config.stages) == 3
    for _ in range(2):
        train(config, tmp_path / "b", start_from=str(tmp_path / "a"), workers=1)
    assert RunFolder(tmp_path / "b").read_config().stages == []


def venues(*settings):
    config = load_config(settings=[*TINY, "generated_levels=2", *settings])
    arena = StagedArena(lambda match: {"frags": [0] * len(match.seats)})
    population = Population(config, load_opponents(config)[0], arena)
    for _ in range(4):
        population.play_generation()
    return list(dict.fromkeys(match.map for match in arena.matches))


def test_generated_levels_are_taken_in_turn_unless_there_is_a_map():
    own, *generated = venues()
    assert (own, [name.rpartition("-")[0] for name in generated]) == ("DM-Foundry", ["DM-Generated"] * 2)
    assert min(int(name.rpartition("-")[2]) for name in generated) >= 1000
    assert not set(venues("seed=1")) & set(generated)
    assert venues("map=box") == ["box"]


def test_default_means_one_bot_for_a_file_a_command_and_an_environment(tmp_path):
    (file := tmp_path / "short.yaml").write_text("seed: 0\n")
    assert load_config(file) == load_config() == load_config(preset="default") != load_config(preset="reflex")
    assert deathmatch_v0.single_env(preset="default").observation_names == load_config().layout().names().inputs
    assert deathmatch_v0.single_env(config=file).observation_names == load_config().layout().names().inputs


def test_an_environment_with_no_preset_keeps_the_spaces_of_its_version():
    environment = deathmatch_v0.single_env()
    assert (len(environment.observation_names), len(environment.action_names)) == (18, 19)


def test_a_configuration_that_was_written_out_in_full_gets_nothing_from_the_default_preset(tmp_path):
    (file := tmp_path / "copy.yaml").write_text((FIXTURES / "run-v1" / "config.yaml").read_text())
    assert load_config(file) == load_config(file, "reflex") != load_config(file, "default")


def test_a_file_may_name_its_preset_and_the_command_line_overrides_that(tmp_path):
    (file := tmp_path / "new.yaml").write_text("seed: 4\npreset: league\n")
    assert load_config(file) == load_config(preset="league", settings=["seed=4"])
    assert load_config(file, "thesis").population.size == 18
    file.write_text("seed: 4\npreset: leage\n")
    with pytest.raises(BadInput, match="line 2: there is no preset 'leage'; did you mean 'league'"):
        load_config(file)


# The fixture was made with these settings, when the default was what is now `reflex`.
RELEASED = {"map": "DM-Box", "population.size": 4, "session.seconds": 2, "session.genomes": 2, "fitness.frags": 7}


@pytest.mark.parametrize("preset", [None, "reflex"])
def test_a_run_of_the_former_default_resumes_again_and_again(tmp_path, preset):
    run = shutil.copytree(FIXTURES / "default-v1", tmp_path / "run")
    before = as_plain_data(RunFolder(run).read_config())
    for generations in (2, 3):
        outcome = neatbots.train(run, preset=preset, settings=RELEASED | {"generations": generations})
    assert len(outcome.stats) == 3 and as_plain_data(RunFolder(run).read_config()) == before | {"generations": 3}
    assert json.loads(gzip.decompress(files(run)["000003.json.gz"]))["version"] == 1
    with pytest.raises(BadInput, match=r"configuration: session\.seconds is 2\.0 there and 3\.0 here\. Nothing"):
        neatbots.train(run, preset=preset, settings=RELEASED | {"session.seconds": 3})


def test_a_new_run_of_reflex_is_not_taken_for_the_default(tmp_path):
    neatbots.train(tmp_path, preset="reflex", settings=RELEASED | {"generations": 1, "validation.every": 0})
    with pytest.raises(BadInput, match=r"the sensors differ.*Resume it with just"):
        neatbots.train(
            tmp_path, preset="default", seed=1, settings=RELEASED | {"generations": 2, "validation.every": 0}
        )


@pytest.mark.parametrize("arguments", [{"preset": "default"}, {"config": "short.yaml"}])
def test_repeating_the_call_that_made_a_run_of_the_former_default_says_how_to_go_on(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    run = shutil.copytree(FIXTURES / "default-v1", tmp_path / "run")
    (tmp_path / "short.yaml").write_text("generations: 2\n")
    with pytest.raises(BadInput, match="Go on with `preset=reflex`, or with just `run=run`"):
        neatbots.train("run", settings=RELEASED, **arguments)
    assert len(neatbots.train(run, settings=RELEASED, generations=2, **arguments | {"preset": "reflex"}).stats) == 2


def test_a_first_stage_of_listed_links_breeds_no_other_link_from_a_sensor_to_a_motor(tmp_path):
    train(load_config(settings=[*TINY, "map=box", "generations=6"]), tmp_path, workers=1)
    saved = RunFolder(tmp_path).read_generation(6)
    inputs, outputs = saved.layout.names()
    links = {(a, b) for genome in saved.genomes for a, b, *_ in genome["links"] if a < 0 and b < 1000}
    assert {(inputs[-1 - a], outputs[b]) for a, b in links} == {
        ("way.pace", "forward"),
        ("target.bearing", "turn"),
        ("way.bearing", "turn"),
        ("target.elevation", "pitch"),
        ("target.seen", "fire"),
    }


@pytest.mark.parametrize("every", [0, 3])
def test_the_defaults_champion_is_the_consensus_of_its_fittest_quarter(tmp_path, every):
    tests = [f"validation={{every: {every}, matches: 1, seconds: 1}}", "neat.link_cost=0", "session.seconds=8"]
    champion = train(load_config(settings=[*TINY, *tests, "map=box", "generations=2"]), tmp_path, workers=1).champion
    parents = RunFolder(tmp_path).read_generation(2).genomes[:3]
    assert champion.player["genome"] == consensus_of(parents)
    assert champion.player["genome"]["links"]


@pytest.mark.parametrize("workers", [1, pytest.param(3, marks=pytest.mark.slow)])
def test_a_marathon_is_the_same_in_pieces_and_with_any_number_of_workers(tmp_path, workers):
    small = ["population.size=24", "session.seconds=25", "stages=[]", "neat.add_node_rate=0.3", "validation.every=0"]
    train(load_config(preset="marathon", settings=[*small, "map=cloister", "generations=3"]), tmp_path / "a", workers=1)
    for generations in (1, 3):
        config = load_config(preset="marathon", settings=[*small, "map=cloister", f"generations={generations}"])
        train(config, tmp_path / "b", workers=workers)
    assert files(tmp_path / "a") == files(tmp_path / "b")
    assert set(RunFolder(tmp_path / "a").read_generation(3).opponents["payoffs"]) == {"native7", "hunter7", "archive"}


def test_a_run_keeps_its_own_duel_level_and_opponent_and_its_stamps_name_no_path(tmp_path):
    level = shutil.copy(FIXTURES / "DM-Range.yaml", tmp_path / "mine.yaml")
    neatbots.save_bot(neatbots.load_bot("reflex-champion"), rival := tmp_path / "rival.json")
    session = {"duels": 1, "duel_map": str(level), "duel_opponents": [str(rival)], "seconds": 1}
    settings = {"session": session, "population.size": 3, "validation.every": 0, "generated_levels": 0}
    neatbots.train(tmp_path / "run", settings=settings, generations=1)
    genomes = neatbots.load_run(tmp_path / "run").generation(1).genomes
    assert str(tmp_path) not in json.dumps(neatbots.score(genomes, settings=settings).provenance)
    level.unlink()
    rival.unlink()
    assert len(neatbots.train(tmp_path / "run", generations=2).stats) == 2


def test_an_environment_with_the_marathons_signals_plays_no_duels():
    environment = deathmatch_v0.parallel_env(2, preset="marathon", settings={"session.other_maps": ["box"]})
    for seed in range(4):
        assert len(environment.reset(seed=seed)[0]) == 2
