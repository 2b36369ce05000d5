"""An optimiser that a user writes: it trains, resumes and is refused clearly when it misbehaves."""

import gzip
import json
import random

import numpy as np
import pytest
import yaml

import neatbots
from evolution import Optimiser
from evolution.registry import OPTIMISERS
from neatbots.errors import BadInput
from neatbots.runs.config.loading import dump_config, load_config
from neatbots.runs.config.template import commented
from neatbots.runs.run_folder import RunFolder
from neatbots.training.optimisers import make_optimiser
from neatbots.training.trainer import train

TINY = {"map": "DM-Box", "population.size": 4, "session.seconds": 3, "validation.every": 0, "genetic.hidden": []}


class Climber(Optimiser):
    step: float = 0.1

    def start(self):
        self.best = np.zeros(self.task.length)

    def ask(self):
        return self.task.rng.normal(self.best, self.step, (self.task.size, self.task.length))

    def tell(self, genomes, scores):
        self.best = genomes[scores["fitness"].argmax()]


class SavingClimber(Climber):
    def state(self):
        return {"best": self.best}

    def restore(self, state):
        self.best = np.array(state["best"])


class GlobalClimber(Climber):
    def ask(self):
        return np.random.normal(self.best, random.random(), (self.task.size, self.task.length))


class BranchingClimber(Climber):
    def start_from(self, genomes):
        self.best = genomes[0]


class Truncation(Optimiser):
    genomes = ("neat",)

    def start(self):
        self.parents = [self.task.breeder.create() for _ in range(self.task.size)]

    def ask(self):
        return self.task.breeder.breed([(parent, parent) for parent in self.parents], self.parents)

    def tell(self, genomes, scores):
        self.parents = [genomes[scores["fitness"].argmax()]] * self.task.size


@pytest.fixture(autouse=True)
def forget_optimisers():
    before = dict(OPTIMISERS)
    yield
    OPTIMISERS.clear()
    OPTIMISERS.update(before)


def register(base, **methods):
    return type("Mine", (base,), {"__module__": __name__} | methods, name="mine")


def configured(**settings):
    return load_config(preset="reflex", settings=TINY | {"population.optimiser": "mine"} | settings)


def trained(run, generations, start_from=None, **settings):
    train(configured(generations=generations, **settings), run, workers=1, start_from=start_from)
    return RunFolder(run).generation_file(generations).read_bytes()


def searched(generations):
    """Run the optimiser with no matches. A genome's fitness is the sum of its weights."""
    optimiser = make_optimiser(configured())
    for _ in range(generations):
        optimiser.tell([{"fitness": sum(genome["genes"])} for genome in optimiser.ask()])
    return optimiser


def test_it_is_told_each_genomes_own_score():
    register(Climber)
    assert min(sum(genome["genes"]) for genome in searched(20).ask()) > 15


@pytest.mark.parametrize("base", [Climber, SavingClimber, GlobalClimber, Truncation])
def test_a_stopped_run_resumes_to_the_same_bytes(tmp_path, base):
    register(base)
    trained(tmp_path / "stopped", 2)
    assert trained(tmp_path / "stopped", 4) == trained(tmp_path / "whole", 4)


def test_the_runs_seed_decides_its_draws_and_the_callers_generators_are_left_alone():
    register(GlobalClimber)
    before = random.getstate(), np.random.get_state()[1].tolist()
    first, again, other = (make_optimiser(configured(seed=seed)).ask() for seed in (1, 1, 2))
    assert first == again != other
    assert (random.getstate(), np.random.get_state()[1].tolist()) == before


def test_one_with_a_state_saves_no_history():
    register(SavingClimber)
    optimiser = searched(2)
    assert list(optimiser.state()["custom"]) == ["state"]


def test_what_it_wrote_loads_without_it_and_only_training_asks_for_it(tmp_path):
    register(Climber)
    trained(tmp_path, 2)
    del OPTIMISERS["mine"]
    run = RunFolder(tmp_path)
    assert [genome["id"] for genome in run.read_generation(2).summary().genomes] == [5, 6, 7, 8]
    assert neatbots.load_bot(tmp_path).origin["method"] == "evolved by mine"
    assert neatbots.load_bot(f"{tmp_path}@1").player["genome"]["kind"] == "layers"
    with pytest.raises(BadInput, match=r"optimiser 'mine'.*plugins="):
        train(run.read_config(), tmp_path, workers=1)


def test_it_branches_from_another_run_if_it_has_start_from(tmp_path):
    register(Climber)
    trained(tmp_path / "source", 1)
    with pytest.raises(BadInput, match="no method start_from"):
        trained(tmp_path / "refused", 1, str(tmp_path / "source"))
    register(BranchingClimber)
    still = {"population.optimiser.mine.step": 0}
    trained(tmp_path / "branch", 1, str(tmp_path / "source"), **still)
    trained(tmp_path / "branch", 2, **still)
    best, child = (
        RunFolder(tmp_path / run).newest_generation(repair=False).ranked()[0] for run in ("source", "branch")
    )
    assert child["genes"] == best["genes"]


def test_its_options_are_set_as_a_sensors_are_and_are_saved_in_full(tmp_path):
    register(Climber)
    assert yaml.safe_load(dump_config(configured()))["population"]["optimiser"] == {"mine": {"step": 0.1}}
    file = tmp_path / "mine.yaml"
    file.write_text("population: {optimiser: {mine: {step: 2}}}")
    config = load_config(file)
    assert (config.population.options, config.population.genome) == ({"step": 2.0}, "layers")
    assert np.std(make_optimiser(config).ask()[0]["genes"]) == pytest.approx(2, abs=0.3)
    assert load_config(file, settings={"population.optimiser.mine.step": 3}).population.options == {"step": 3.0}
    assert load_config(file, settings={"population.optimiser": "ga"}).population.options == {}
    file.write_text(commented(config, "default"))
    assert load_config(file) == config


def test_a_run_refuses_to_go_on_with_other_options(tmp_path):
    register(Climber)
    trained(tmp_path, 1)
    with pytest.raises(BadInput, match=r"population.optimiser.mine.step is 0.1 there and 0.5 here"):
        trained(tmp_path, 2, **{"population.optimiser.mine.step": 0.5})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"population.optimiser": "mien"}, "no optimiser 'mien'; did you mean 'mine'"),
        ({"population.optimiser": 3}, "valid string"),
        ({"population.optimiser": {"ppo": {}}}, "no optimiser 'ppo'"),
        ({"population.optimiser.mine.stepp": 1}, "option 'stepp': no such option; did you mean 'step'"),
        ({"population.optimiser.mine.step": "far"}, "option 'step': it should be a valid number"),
        ({"population.optimiser.mine": 3}, "takes options with their values"),
        ({"population.optimiser.ga.elites": 1}, "'ga' takes no options"),
        ({"population.genome": "table"}, "mine evolves only layers genomes"),
    ],
)
def test_wrong_settings_are_explained(settings, message):
    register(Climber)
    with pytest.raises(BadInput, match=message):
        configured(**settings)


def test_it_cannot_take_a_built_in_name():
    with pytest.raises(ValueError, match="built-in"):
        type("Mine", (Climber,), {}, name="neat")


def rows(self):
    return np.zeros((self.task.size, self.task.length))


@pytest.mark.parametrize(
    ("base", "methods", "message"),
    [
        (Optimiser, {}, "has no method ask"),
        (Climber, {"state": lambda self: {}}, "both of the methods state and restore"),
        (Climber, {"ask": lambda self: None}, "must return a list of genomes or a 2-D array from ask, not None"),
        (Climber, {"ask": lambda self: rows(self)[1:]}, "returned 3 genomes from ask, and population.size is 4"),
        (Climber, {"ask": lambda self: rows(self)[:, :7]}, "genome 0 from the optimiser 'mine' .* has 7 numbers"),
        (Climber, {"ask": lambda self: rows(self) + np.nan}, "index 0 is nan"),
        (Truncation, {"ask": lambda self: [{"kind": "neat"}] * 4}, "recurrent: it is missing"),
        (Climber, {"ask": lambda self: [make_optimiser(load_config(preset="reflex")).ask()[0]] * 4}, "a neat genome"),
        (SavingClimber, {"state": lambda self: {"rng": self.task.rng}}, "not JSON data: .* type Generator"),
        (SavingClimber, {"state": lambda self: {"best": np.inf}}, "not JSON data"),
        (SavingClimber, {"restore": lambda self, state: None}, "other genomes if the run were resumed"),
        (Climber, {"ask": lambda self: np.random.default_rng().normal(rows(self))}, "randomness from self.task.rng"),
    ],
)
def test_misbehaviour_is_explained_in_the_first_generation(base, methods, message):
    register(base, **methods)
    with pytest.raises(BadInput, match=message):
        searched(1)


def test_one_that_has_changed_since_its_history_was_saved_is_not_resumed():
    register(Climber)
    state = searched(3).state()
    register(Climber, tell=lambda self, genomes, scores: None)
    with pytest.raises(BadInput, match="cannot be resumed"):
        make_optimiser(configured()).restore(state)


def test_a_history_with_a_generation_missing_is_damage(tmp_path):
    register(Climber)
    content = json.loads(gzip.decompress(trained(tmp_path, 2)))
    content["optimiser"]["custom"]["history"]["scores"].pop()
    RunFolder(tmp_path).generation_file(2).write_bytes(gzip.compress(json.dumps(content).encode()))
    with pytest.raises(BadInput, match="its history does not have"):
        RunFolder(tmp_path).read_generation(2)


def test_an_unknown_name_with_options_is_refused_when_the_search_begins():
    register(Climber)
    with pytest.raises(BadInput, match="no optimiser 'mien'; did you mean 'mine'"):
        make_optimiser(configured(**{"population.optimiser": {"mien": {"step": 1}}}))


@pytest.mark.slow
def test_one_that_the_program_defines_joins_a_sweep_in_worker_processes(tmp_path):
    class Local(Optimiser, name="mine"):
        step: float = 0.1

        def ask(self):
            return np.full((self.task.size, self.task.length), self.step)

        def tell(self, genomes, scores):
            pass

    brief = {"preset": "reflex", "settings": TINY, "generations": 2, "seeds": 2, "matches": 1, "seconds": 5}
    neatbots.compare(vary={"population.optimiser.mine.step": [0.25, 0.5]}, out=tmp_path, workers=2, **brief)
    genes = [neatbots.load_bot(run).player["genome"]["genes"][0] for run in tmp_path.glob("*-seed?")]
    assert sorted(genes) == [0.25, 0.25, 0.5, 0.5]
