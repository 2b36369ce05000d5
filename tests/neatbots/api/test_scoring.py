"""`score` and `genome_shape`, as a search in the user's own loop calls them."""

import json
import multiprocessing
import subprocess
import sys
from types import SimpleNamespace

import neat
import numpy as np
import pytest

from evolution import NeatSettings
from evolution.network import compile_network
from neatbots.api.scoring import genome_shape, score
from neatbots.errors import BadInput
from neatbots.players.activation import Networks
from neatbots.runs.config.loading import load_config
from neatbots.runs.run_folder import RunFolder
from neatbots.training import scoring
from neatbots.training.trainer import train

# The inputs are zero, half and one, and the outputs forward, strafe and turn.
PLAIN = {
    "sensors": ["constants"],
    "motors": ["move", "turn"],
    "genetic.hidden": [],
    "map": "DM-Box",
    "session": {"seconds": 5, "genomes": 1, "opponents": []},
}
STANDS = np.zeros(9)
RUNS = np.eye(9)[2]
STRAFES = np.eye(9)[5]
TINY = {"population.size": 4, "session.seconds": 5, "validation.every": 0}


def plain_score(genomes, settings=None, **options):
    return score(genomes, preset="reflex", settings=PLAIN | (settings or {}), **options)


def random_vectors(count, **configuration):
    return np.random.default_rng(0).normal(0, 0.3, (count, genome_shape(**configuration).length))


def test_a_vector_has_a_weight_for_each_link_of_its_layers():
    shape = genome_shape(preset="reflex", settings=PLAIN | {"genetic.hidden": [4]})
    assert (shape.inputs, shape.outputs) == (["zero", "half", "one"], ["forward", "strafe", "turn"])
    assert shape.length == 3 * 4 + 4 * 3


@pytest.mark.parametrize("seed", [0, 1])
def test_behaviour_is_each_genomes_own_although_they_are_shuffled_into_matches(seed):
    scores = plain_score(np.array([RUNS, STANDS, STRAFES]), {"session.genomes": 2, "session.matches": 2}, seed=seed)
    distance, still, strafing = scores.descriptors("distance", "still", "strafing").T
    assert distance[1] < 100 < min(distance[0], distance[2]) and distance.max() <= 5 * 440
    assert still.argmax() == 1 and strafing.argmax() == 2


def test_behaviour_is_a_mean_for_one_match():
    unweighted, scores = (plain_score([RUNS], {"session.matches": 3, "fitness.distance": one}) for one in (0, 2))
    assert scores.behaviour["distance"] == pytest.approx(scores.terms["distance"], abs=1e-3)
    assert scores.fitness - unweighted.fitness == pytest.approx(2 * scores.terms["distance"], abs=1e-3)
    assert scores.game_seconds == 15


@pytest.mark.parametrize("preset", ["default", "curriculum", "teams", "dodge"])
def test_a_runs_generation_gets_the_scores_that_training_gave_it(tmp_path, preset):
    train(load_config(preset=preset, settings=TINY | {"generations": 2, "seed": 3}), tmp_path, workers=1)
    genomes = RunFolder(tmp_path).read_generation(2).summary().genomes
    scores = score(genomes, config=tmp_path, generation=2)
    for row, genome in zip(scores.rows, genomes, strict=True):
        assert genome["scores"].items() <= row.items()


def test_the_seed_decides_the_scores():
    vectors = random_vectors(4)
    first, other, again = (score(vectors, settings=TINY, seed=seed).rows for seed in (1, 2, 1))
    assert first == again != other


def test_a_vector_plays_as_its_genome_its_bot_and_its_file_do(tmp_path):
    shape = genome_shape(settings=TINY)
    (vector,) = random_vectors(1)
    shape.save(vector, tmp_path / "mine.json")
    forms = vector, vector.tolist(), shape.genome(vector), shape.bot(vector), tmp_path / "mine.json"
    first, *others = (score([form], settings=TINY).rows for form in forms)
    assert others == [first] * 4


def test_a_bot_plays_with_its_own_parts_and_the_sessions_speed():
    bots = [STANDS, "hunter", "reflex-champion"]
    usual, slow = (plain_score(bots, {"session.speed": speed}).behaviour["distance"] for speed in (1, 0.2))
    assert usual[0] == 0 and min(usual[1:]) > 5 * 0.2 * 440 >= max(slow[1:])


def test_a_genome_of_neat_pythons_answers_as_that_library_does():
    parameters = NeatSettings(first_hidden=2, first_links=1, bias_deviation=1).genome_parameters(3, 3)
    config = neat.DefaultGenome.parse_config(parameters)
    config.innovation_tracker = neat.innovation.InnovationTracker()
    genome = neat.DefaultGenome(7)
    genome.configure_new(config)
    expected = neat.nn.FeedForwardNetwork.create(genome, SimpleNamespace(genome_config=config)).activate([0, 0.05, 0.1])
    networks, outputs = Networks(1, 3, 3), np.zeros((1, 3))
    networks.load(0, compile_network(genome_shape(preset="reflex", settings=PLAIN).genome(genome), 3, 3))
    networks.activate(np.array([[0, 0.05, 0.1]]), outputs, np.arange(1))
    assert outputs[0] == pytest.approx(expected)
    assert len(plain_score({7: genome}.values())) == 1


def test_a_role_plays_beside_its_partners_as_in_training(tmp_path):
    settings = TINY | {"session.matches": 2, "neat.first_links": 0.9}  # So that some of the four genomes move.
    train(load_config(preset="gather", settings=settings | {"generations": 2}), tmp_path, workers=1)
    for population in RunFolder(tmp_path).read_generation(2).populations():
        genomes = population.summary().genomes
        scores = score(genomes, config=tmp_path, generation=2, role=population.role, partners=f"{tmp_path}@1")
        assert scores.fitness.tolist() == [genome["scores"]["fitness"] for genome in genomes]
        assert scores.behaviour["distance"].max() > 0


def test_the_result_is_a_table_of_plain_data_with_a_short_repr():
    scores = plain_score([RUNS, STANDS], seed=5)
    assert [row["genome"] for row in json.loads(json.dumps(scores.as_data()))["genomes"]] == [0, 1]
    assert (scores.provenance["seeds"], scores.provenance["settings"]["genomes"]) == ([5], 2)
    assert len(repr(scores)) < 80
    with pytest.raises(BadInput, match="did you mean 'strafing'"):
        scores.descriptors("strafe")


@pytest.mark.parametrize(
    ("genomes", "options", "message"),
    [
        ([], {}, "is empty"),
        (RUNS, {}, "put a single genome, vector or bot in a list"),
        ("hunter", {}, "put a single genome"),
        (None, {}, "takes a list"),
        ([RUNS, RUNS[:8]], {}, r"genome 1 .* 8 numbers, and a vector needs 9 numbers, for 3 inputs"),
        ([RUNS, np.where(RUNS, np.nan, 0)], {}, "genome 1 .* index 2 is nan, and must be finite"),
        ([RUNS.reshape(3, 3)], {}, r"the shape \(3, 3\)"),
        ([RUNS, None], {}, "neither a vector of numbers nor a genome"),
        ([(1, {"kind": "neat"})], {}, "neither a vector"),
        ([{"kind": "layers", "genes": [np.nan] * 9}], {}, "genes.0: it should be a finite number"),
        ([{"kind": "layers", "genes": [0.5]}], {}, "does not have the 9 genes"),
        ([[0.5] * 24], {"settings": {"population": {"optimiser": "ga", "genome": "table"}}}, "must be 0 or 1"),
        (["native3"], {}, "native bot"),
        (["hunter"], {"settings": {"fitness": {"humanness": 1}}}, "must be a plain network"),
        ([RUNS], {"role": "ogre"}, "this has none"),
        ([RUNS], {"partners": "hunter"}, "this configuration has none"),
        ([RUNS], {"seed": -1}, "`seed=`"),
        ([RUNS], {"config": "nowhere.yaml"}, "nowhere.yaml"),
    ],
)
def test_bad_input_is_explained(genomes, options, message):
    with pytest.raises(BadInput, match=message):
        plain_score(genomes, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give `role=collector or protector`"),
        ({"role": "collector"}, "give `partners=` .* protector"),
        ({"role": "collector", "partners": "gather-script"}, "must be evolved networks"),
    ],
)
def test_a_configuration_with_roles_says_what_it_needs(options, message):
    with pytest.raises(BadInput, match=message):
        score([RUNS], preset="gather", **options)


def test_huge_weights_still_give_finite_scores():
    scores = score(random_vectors(2) * 1e308, settings=TINY)
    assert np.isfinite([list(row.values()) for row in scores.rows]).all()


def test_a_configuration_is_read_once_until_its_file_changes(tmp_path, monkeypatch):
    reads = []
    resolve = scoring.resolve_config
    monkeypatch.setattr(scoring, "resolve_config", lambda *given: reads.append(given) or resolve(*given))
    file = tmp_path / "mine.yaml"
    file.write_text("fitness: {seconds: 1}")
    assert [plain_score([STANDS], config=file, seed=seed).fitness[0] > 0 for seed in (1, 2)] == [True, True]
    file.write_text("fitness: {seconds: -1}")
    assert plain_score([STANDS], config=file).fitness[0] < 0
    assert len(reads) == 2


@pytest.mark.slow
def test_workers_give_the_same_scores_and_stay_until_a_part_is_defined(tmp_path):
    def workers():
        return {process.pid for process in multiprocessing.active_children()} - others

    others = {process.pid for process in multiprocessing.active_children()}
    vectors = random_vectors(48)
    alone = score(vectors).rows
    assert score(vectors, workers=2).rows == alone
    first = workers()
    score(vectors, workers=2, seed=1)
    assert workers() == first != set()
    plugin = tmp_path / "late.py"
    plugin.write_text(
        "from sensors import Sensor\n"
        "class Late(Sensor, name='late'):\n"
        "    def signals(self): return ['late']\n"
        "    def reader(self, bank): return lambda percepts, rows, out: None\n"
    )
    late = {"settings": {"sensors+": ["late"]}, "plugins": plugin}
    score(random_vectors(48, **late), workers=2, **late)
    assert not workers() & first
    score(vectors[:1])
    assert not workers()


@pytest.mark.slow
def test_workers_see_a_change_to_a_variable_that_the_programs_sensor_reads(tmp_path):
    script = tmp_path / "study.py"
    script.write_text(
        "import numpy as np, neatbots\n"
        "from sensors import Sensor\n"
        "LEVEL = 0\n"
        "class Dial(Sensor, name='dial'):\n"
        "    def signals(self): return ['dial']\n"
        "    def reader(self, bank): return lambda percepts, rows, out: out.fill(LEVEL)\n"
        "settings = {'sensors': ['dial'], 'motors': ['move'], 'genetic.hidden': []}\n"
        "if __name__ == '__main__':\n"
        "    for LEVEL in (0, 1):\n"
        "        scores = neatbots.score(np.ones((60, 2)), preset='reflex', settings=settings, workers=2)\n"
        "        print(scores.behaviour['distance'].mean())\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=280)
    assert done.returncode == 0, done.stderr
    standing, running = map(float, done.stdout.split())
    assert running > 2 * standing
