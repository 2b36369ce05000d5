"""`train`, `refine` and `bench`, as a Python user calls them."""

import random
import shutil
from pathlib import Path

import neat
import numpy as np
import pytest

import neatbots
from neatbots.errors import BadInput
from neatbots.runs.run_folder import RunFolder
from tests.neatbots.training.test_trainer import files

TINY = {"population.size": 6, "session.seconds": 2, "validation.every": 0}
BOX = TINY | {"map": "DM-Box"}
# Its species are many and soon stagnate, and the stage that ends in its midst changes how it breeds.
SPECIES = BOX | {
    "population.size": 12,
    "neat": {"target_species": 4, "threshold": 0.3, "stagnation": 1},
    "stages": [{"generations": 2, "signals": ["one", "forward", "turn", "target.*"]}],
}
TESTED = {"validation": {"every": 2, "matches": 1, "seconds": 2, "opponents": 1}}
LEAGUE = {
    "map": "DM-Box",
    "validation.every": 0,
    "refinement": {"updates": 1, "seconds": 4, "opponents": ["hunter"], "ppo": {"hidden": [2], "minibatch": 16}},
    "refinement.duels.matches": 2,
    "refinement.crowds.batches": 0,
}


@pytest.fixture(autouse=True)
def _in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    """A run of four generations that nobody watched."""
    return neatbots.train(tmp_path_factory.mktemp("undisturbed") / "run", settings=SPECIES, generations=4).run


def all_of(run):
    return files(Path(run)) | {name: Path(run, name).read_bytes() for name in ("champion.json", "stats.csv")}


@pytest.mark.parametrize("preset", ["thesis", "teams"])
def test_a_run_of_any_preset_resumes_by_its_folder_alone(preset):
    neatbots.train("run", preset=preset, settings=BOX, generations=1)
    resumed = neatbots.train("run", generations=2)
    assert [row["generation"] for row in resumed.rows] == [1, 2]
    assert (
        resumed.config.layout().names()
        == neatbots.train("new", preset=preset, settings=BOX, generations=1).config.layout().names()
    )


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        ({}, "default"),
        ({"preset": "thesis", "map": "DM-Box", "seed": 0}, "thesis-dm-box-seed0"),
        ({"mode": "team"}, "teams"),
        ({"mode": "deathmatch"}, "default"),
        ({"mode": "team", "preset": "reflex"}, "reflex-team"),
        ({"config": "my study.yaml"}, "my_study"),
        ({"preset": "reflex", "start_from": "reflex-champion"}, "reflex-from-reflex-champion"),
    ],
)
def test_with_no_folder_a_run_is_named_after_what_was_given(arguments, name):
    Path("my study.yaml").write_text("seed: 2\n")
    assert neatbots.train(settings=BOX, generations=1, **arguments).run == Path("runs", name)


def test_a_branch_takes_its_sources_configuration_and_whole_population():
    source = neatbots.train("source", preset="thesis", settings=BOX, generations=1)
    seen = []
    branch = neatbots.train("branch", start_from=source.run, seed=5, on_generation=seen.append)
    assert (branch.config.seed, branch.config.population.size) == (5, 6)
    inherited = RunFolder(source.run).read_generation(1).ranked()
    assert sorted(one["links"] for one in seen[0].ranked()) == sorted(one["links"] for one in inherited)


def test_a_run_starts_from_a_bot_object_and_keeps_to_that_source():
    bot = neatbots.load_bot("reflex-champion")
    seen = []
    neatbots.train("run", preset="reflex", settings=BOX, generations=1, start_from=bot, on_generation=seen.append)
    assert sorted(bot.player["genome"]["links"]) in [sorted(one["links"]) for one in seen[0].ranked()]
    with pytest.raises(BadInput, match="started from reflex-champion, and not from duel-champion"):
        neatbots.train("run", start_from=neatbots.load_bot("duel-champion"))


def test_the_result_unpacks_into_the_champion_and_the_statistics_and_prints_briefly(undisturbed):
    result = neatbots.train(shutil.copytree(undisturbed, "run"))
    champion, stats = result
    assert (champion.player["genome"], len(stats)) == (neatbots.load_bot("run").player["genome"], 4)
    assert repr(result) == "<TrainingResult run: 4 generations, with a champion from generation 4>"
    assert result.provenance["settings"]["configuration"]["population"]["size"] == 12


def test_the_closing_evaluation_is_played_once_and_only_when_it_is_asked_for(monkeypatch):
    monkeypatch.setattr("neatbots.api.training.FINAL_SECONDS", 3.0)
    result = neatbots.train("run", settings=BOX | TESTED, generations=1)
    assert "evaluation" not in vars(result)
    assert result.evaluation is result.evaluation
    same = neatbots.evaluate("run", opponents=1, matches=10, seconds=3)
    assert (result.evaluation.rows, result.as_data()["evaluation"]) == (same.rows, dict(same))


def test_a_run_without_tests_has_no_closing_evaluation():
    assert neatbots.train("run", settings=BOX, generations=1).as_data()["evaluation"] is None


@pytest.mark.parametrize(("progress", "said"), [(True, "generation 2/2  best fitness"), (False, "")])
def test_progress_goes_to_standard_error_unless_it_is_turned_off(capsys, monkeypatch, progress, said):
    monkeypatch.setattr("neatbots.progress.QUIET_SECONDS", 0)
    neatbots.train("run", settings=BOX, generations=2, progress=progress)
    out, err = capsys.readouterr()
    assert out == "" and said in err and bool(err) == progress


def test_the_callback_gets_each_new_generation_once_it_is_saved():
    neatbots.train("run", settings=BOX, generations=1)
    seen = []

    def note(generation):
        assert neatbots.load_bot("run").origin["generation"] == generation.generation
        seen.append(generation)

    result = neatbots.train("run", generations=3, on_generation=note)
    assert [one.stats for one in seen] == result.stats[1:]
    assert [one.ranked()[0]["scores"]["fitness"] for one in seen] == [row["best_fitness"] for row in result.stats[1:]]


def test_the_callback_sees_every_roles_population():
    seen = []
    settings = BOX | {"roles": {"lead": {}, "wing": {"copies": 2}}}
    neatbots.train("run", preset="teams", settings=settings, generations=1, on_generation=seen.append)
    assert [row["role"] for row in seen[0].rows] == ["lead"] * 6 + ["wing"] * 6
    assert seen[0].bot().members == neatbots.load_bot("run@1").members


@pytest.mark.parametrize("yes", [True, np.True_])
def test_a_run_that_its_callback_stops_resumes_to_the_same_bytes(undisturbed, yes):
    stopped = neatbots.train(
        "run", settings=SPECIES, generations=4, on_generation=lambda one: one.generation == 2 and yes
    )
    assert (stopped.generations, len(files(stopped.run))) == (2, 2)
    neatbots.train("run")
    assert all_of("run") == all_of(undisturbed)


def test_only_true_stops_a_run():
    with open("log.txt", "w") as log:
        assert (
            neatbots.train("run", settings=BOX, generations=2, on_generation=lambda one: log.write("x")).generations
            == 2
        )


def test_an_exception_in_the_callback_is_passed_on_and_loses_nothing(undisturbed):
    with pytest.raises(ZeroDivisionError):
        neatbots.train("run", settings=SPECIES, generations=4, on_generation=lambda one: 1 / (one.generation - 3))
    assert len(files(Path("run"))) == 3
    neatbots.train("run")
    assert all_of("run") == all_of(undisturbed)


def empty(data):
    """Empty every list and dictionary in this."""
    if isinstance(data, dict | list | tuple):
        for inner in list(data.values() if isinstance(data, dict) else data):
            empty(inner)
        if not isinstance(data, tuple):
            data.clear()


def test_a_callback_changes_the_run_neither_through_its_argument_nor_through_the_global_generator(undisturbed):
    drawn = []

    def meddle(generation):
        empty(list(vars(generation).values()))
        drawn.append(random.random())

    neatbots.train("run", settings=SPECIES, generations=4, on_generation=meddle)
    assert all_of("run") == all_of(undisturbed)
    assert len(set(drawn)) == 4


class Listener(neat.reporting.BaseReporter):
    def __init__(self):
        self.calls, self.scored, self.bred, self.stagnant = [], [], [], []

    def start_generation(self, generation):
        self.calls.append(f"start {generation}")

    def post_evaluate(self, config, population, species, best_genome):
        self.calls.append("evaluated")
        self.scored.append({key: sorted(one.connections) for key, one in population.items()})
        assert isinstance(best_genome, neat.DefaultGenome) and isinstance(species, neat.DefaultSpeciesSet)
        assert best_genome.fitness == max(one.fitness for one in population.values())
        neat.nn.FeedForwardNetwork.create(best_genome, config)

    def end_generation(self, config, population, species_set):
        self.calls.append("end")
        self.bred.append({key: sorted(one.connections) for key, one in population.items()})

    def species_stagnant(self, sid, species):
        self.stagnant.append(sid)


def test_a_reporter_hears_of_the_runs_own_genomes_and_species_in_neat_pythons_order():
    listener, seen = Listener(), []
    neatbots.train("run", settings=SPECIES, generations=3, reporters=[listener], on_generation=seen.append)
    assert listener.calls == [call for number in (1, 2, 3) for call in (f"start {number}", "evaluated", "end")]
    links = [{one["id"]: sorted((a, b) for a, b, *_ in one["links"]) for one in saved.ranked()} for saved in seen]
    assert (listener.scored, listener.bred[:-1]) == (links, links[1:])
    neatbots.train("run", generations=4, on_generation=seen.append)
    species = [saved.summary().species_sizes.keys() for saved in seen]
    assert set(listener.stagnant) == set().union(*species) - species[-1] != set()


def test_neat_pythons_own_reporters_work_and_leave_the_run_as_it_would_be(undisturbed, capsys):
    statistics = neat.StatisticsReporter()
    reporters = [neat.StdOutReporter(True), statistics, neat.Checkpointer(2)]
    result = neatbots.train("run", settings=SPECIES, generations=4, reporters=reporters)
    assert all_of("run") == all_of(undisturbed)
    assert [sum(map(bool, sizes)) for sizes in statistics.get_species_sizes()] == [
        row["species"] for row in result.stats
    ]
    said = capsys.readouterr().out
    assert all(
        words in said for words in ("Running generation 4", "Best fitness", "Mean genetic distance", "stagnated")
    )


def test_a_reporter_that_meddles_or_fails_does_not_change_the_run(undisturbed):
    class Meddler(neat.reporting.BaseReporter):
        def post_evaluate(self, config, population, species, best_genome):
            for genome in population.values():
                genome.mutate(config.genome_config)
                genome.fitness = random.random()

        def info(self, msg):
            random.random()

        def end_generation(self, config, population, species_set):
            population.clear()
            if len(files(Path("run"))) == 3:
                raise LookupError

    with pytest.raises(LookupError):
        neatbots.train("run", settings=SPECIES, generations=4, reporters=[Meddler()])
    assert len(files(Path("run"))) == 3
    neatbots.train("run")
    assert all_of("run") == all_of(undisturbed)


def test_reporters_work_with_rtneat():
    statistics = neat.StatisticsReporter()
    settings = BOX | {"population.replace_every": 1, "population.least_age": 1}
    neatbots.train(
        "run", preset="rtneat", settings=settings, generations=2, reporters=[neat.StdOutReporter(True), statistics]
    )
    assert len(statistics.get_fitness_mean()) == 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (
            {"settings": {"population.optimiser": "ga"}, "reporters": [Listener()]},
            "neat or rtneat, and this run uses ga",
        ),
        ({"reporters": [neat.StatisticsReporter]}, "`reporters=` should be an instance of BaseReporter"),
        ({"on_generation": "stop"}, "`on_generation=` should be callable"),
        ({"generations": 0}, "generations: it should be greater than or equal to 1"),
        ({"workers": 0}, "`workers=`"),
        ({"settings": "generations=2"}, "`settings=` takes values by their keys"),
        ({"start_from": "hunter"}, "hunter is scripted"),
        ({"record": "traffic"}, "needs `servers=`"),
    ],
)
def test_a_wrong_argument_is_named_and_leaves_no_folder(arguments, complaint):
    with pytest.raises(BadInput, match=complaint):
        neatbots.train("run", **arguments)
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"population.size": 4}, "no use for `settings=population`"),
        ({"fitness+": {"frags": 1}}, "has no fitness"),
        ({"sensors+": ["clocks"]}, "set refinement.sensors+"),
    ],
)
def test_refine_refuses_the_settings_of_evolution(settings, complaint):
    with pytest.raises(BadInput, match=complaint):
        neatbots.refine("reflex-champion", settings=settings)


@pytest.mark.slow
def test_a_refinement_that_its_callback_stops_resumes_to_the_same_bytes():
    bot = neatbots.load_bot("reflex-champion")
    whole = neatbots.refine(bot, settings=LEAGUE, generations=2)
    assert whole.run == Path("runs", "reflex-champion-refined")
    stopped = neatbots.refine(
        "reflex-champion", run="run", settings=LEAGUE, generations=2, on_generation=lambda one: True
    )
    assert stopped.generations == 1
    with pytest.raises(BadInput, match="this run uses gradients"):
        neatbots.train("run", reporters=[Listener()])
    neatbots.train("run")
    assert files(Path("run")) == files(whole.run)


def test_bench_gives_the_speed_and_a_row_for_each_stage():
    speed = neatbots.bench(settings=BOX, generations=2)
    assert (speed.generations, speed.game_seconds) == (2, 4)
    assert sum(row["share"] for row in speed.rows) == pytest.approx(1)
    assert "provenance" not in speed.as_data() and speed.provenance["settings"]["command"] == "bench"
