"""The published bots train, resume, are judged and play on a server like any other."""

import json
import shutil

import pytest

from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Result
from gamebots_client.play.tallies import new_tallies
from neatbots.arenas.simulator import play_batch
from neatbots.errors import BadInput
from neatbots.fitness import score
from neatbots.players.composite import CompositePlayer
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import preset_names
from neatbots.runs.run_folder import RunFolder
from neatbots.training.trainer import train
from server_controller import ServerController
from tests.neatbots.training.test_trainer import files, run
from tests.support.configs import load_config
from tests.support.rig import FIXTURES, Served, neatbots

PAPERS = ("ut2", "dodge", "duel")
BRIEF = ("stages=[]", "session.matches=1")


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("papers")
    for preset in PAPERS:
        run(folder / preset, 3, *BRIEF, preset=preset)
    return folder


@pytest.mark.parametrize("preset", PAPERS)
def test_a_resumed_run_equals_one_left_alone(preset, runs, tmp_path):
    for generations in (1, 3):
        run(tmp_path, generations, *BRIEF, preset=preset)
    assert files(tmp_path) == files(runs / preset)


@pytest.mark.parametrize("preset", PAPERS)
def test_a_champion_fights_on_a_server(preset, runs):
    served = Served(maps=("DM-Cloister",))
    match = Match("cloister", 1, 40, (find_bot(str(runs / preset)).seat(), find_bot("random").seat()))
    ours, _ = served.network.run(ServerController(served.network, served.address, CompositePlayer).play(match)).tallies
    assert ours["distance"] > 3000 and ours["contact_seconds"] > 1 and ours["hits"] > 0


def test_a_duelist_takes_its_character_to_every_match(runs):
    seat = find_bot(f"{runs / 'duel'}@1").seat()
    assert (seat.speed, seat.health, seat.loadout, seat.skill) == (0.7, 199, ("flak_cannon",), 5)


@pytest.mark.parametrize("preset", [name for name in preset_names() if not name.endswith("-champion")])
@pytest.mark.slow
def test_nsga2_is_available_to_every_preset(preset, tmp_path):
    settings = ("population={optimiser: nsga2, diversity: true, size: 3}", "session.seconds=2", "validation.every=0")
    game = load_config(preset=preset).game
    if game.own_maps or game.has_flags:
        settings += (f"map={game.default_map}",)
    run(tmp_path, 2, *BRIEF, *settings, preset=preset)
    saved = RunFolder(tmp_path).read_generation(2)
    assert (len(saved.ranked()), len(saved.parents())) == (6, 3)


def test_ut2_has_the_papers_sequence_of_lengths_and_its_opponents():
    config = load_config(preset="ut2")
    seconds = [config.at_generation(number).session.seconds for number in (20, 21, 31, 41, 51, 60)]
    assert (seconds, config.session.opponents) == ([100, 200, 300, 400, 500, 500], ["hunter"] * 5)
    assert (config.generations, config.population.size, len(config.fitness)) == (60, 20, 5)


@pytest.mark.slow
def test_the_front_is_tested_again_and_a_bot_can_be_picked_from_it(runs):
    first, last = json.loads(neatbots("front", runs / "ut2", "--matches", 1, "--json").stdout).values()
    assert (first["generation"], last["generation"]) == (1, 3)
    assert last["provenance"]["seeds"] == [derive_seed(RunFolder(runs / "ut2").read_config().seed, "front")]
    assert last["hypervolume"] > 0 and last["epsilon_additive"] >= 0 and last["epsilon_multiplicative"] >= 1
    pick = ["front", runs / "ut2", "--pick", chosen := last["front"][-1]["id"]]
    neatbots(*pick)
    assert find_bot(str(runs / "ut2" / f"genome-{chosen}.json")).player["genome"]["id"] == chosen
    assert "exists" in neatbots(*pick, expect=2).stderr


def test_a_fixed_genome_can_seed_its_own_kind_or_neat_but_not_another_shape(runs, tmp_path):
    source = {"preset": "duel", "start_from": str(runs / "duel" / "champion.json")}
    run(tmp_path / "same", 1, *BRIEF, **source)
    genes = RunFolder(tmp_path / "same").read_generation(1).optimiser["genomes"][0]["genes"]
    assert genes == find_bot(str(runs / "duel")).player["genome"]["genes"]
    grown = run(tmp_path / "neat", 1, *BRIEF, "population={optimiser: neat, genome: neat}", **source)
    assert grown.stats[0]["best_links"] == pytest.approx(9 * 9 * 5 + 9 * 11, abs=3)
    with pytest.raises(BadInput, match="their shape is fixed"):
        run(tmp_path / "other", 1, *BRIEF, "genetic.hidden=[4]", **source)


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (["population.genome=table"], "only neat genomes"),
        (["population={optimiser: ga, genome: table}"], "at most 8 sensor signals"),
        (["population.optimiser=nsga2", "neat={archive_size: 3, archive_rate: 0.1}"], "keeps no archive"),
    ],
)
def test_a_search_that_cannot_work_is_explained(settings, words):
    with pytest.raises(BadInput, match=words):
        load_config(settings=settings)


def test_the_papers_scores_are_as_they_define_them():
    tallies = new_tallies(2)
    counts = {"frags": 2, "damage_since_frag": 30, "deaths": 3, "health": 60, "hits": 5, "shots": 20, "seconds": 100}
    for name, value in (counts | {"fight_health": 70, "deaths_seen": 2}).items():
        tallies[name][0] = value
    wanted = {"kill_damage": 230, "death_damage": 340, "hits_per_shot": 0.25, "life_seconds": 25}
    wanted |= {"health_margin": 70, "fight_won": 1}
    scores = score(Result(tallies, 1), wanted)
    assert {name: scores[name][0] for name in wanted} == wanted
    assert (scores["health_margin"][1], scores["fight_won"][1]) == (-70, 0)


def test_a_fight_is_scored_at_its_first_death_whatever_follows():
    seats = (find_bot("hunter").seat(),) * 2
    short, long = (result.tallies for result in play_batch([Match("box", 3, seconds, seats) for seconds in (15, 60)]))
    assert short["deaths"].sum() < long["deaths"].sum()
    assert short["fight_health"].tolist() == long["fight_health"].tolist()
    assert short["fight_health"].min() == 0 < short["fight_health"].max() <= 100


@pytest.mark.parametrize("preset", PAPERS)
def test_a_run_saved_in_format_1_opens_and_goes_on(preset, tmp_path):
    folder = RunFolder(shutil.copytree(FIXTURES / f"{preset}-v1", tmp_path / preset))
    train(folder.read_config().model_copy(update={"generations": 2}), folder.path, workers=1)
    assert [row["generation"] for row in folder.read_stats()] == [1, 2]
