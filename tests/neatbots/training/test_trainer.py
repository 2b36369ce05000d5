import csv
import errno
import gzip
import json
import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.play.match import Result
from gamebots_client.play.tallies import new_tallies
from neatbots.errors import BadInput, NeatbotsError
from neatbots.fitness import score
from neatbots.players.bot_files import save_bot
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.run_folder import RunFolder
from neatbots.training.opponents import OpponentPool
from neatbots.training.optimisers import make_optimiser
from neatbots.training.scheduling import Schedule
from neatbots.training.trainer import train
from tests.support.configs import load_config
from tests.support.rig import FIXTURES

SMALL = ["map=DM-Cloister", "population.size=8", "session.seconds=10", "validation={every: 2, matches: 1, seconds: 10}"]


def small(generations, *settings, preset=None):
    return load_config(None, preset, [*SMALL, f"generations={generations}", *settings])


def run(folder, generations, *settings, preset=None, **options):
    return train(small(generations, *settings, preset=preset), folder, **{"workers": 1} | options)


def files(folder):
    return {path.name: path.read_bytes() for path in (folder / "generations").glob("*.gz")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "run"
    run(folder, 4)
    return folder


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "run")


def test_a_run_folder_has_the_files_of_the_design_and_no_path_time_or_target(finished):
    assert {"config.yaml", "champion.json", "stats.csv"} < set(os.listdir(finished))
    assert sorted(files(finished)) == [f"00000{number}.json.gz" for number in (1, 2, 3, 4)]
    rows = list(csv.DictReader((finished / "stats.csv").read_text().splitlines()))
    assert [row["generation"] for row in rows] == list("1234")
    assert [row["test_frag_ratio"] != "" for row in rows] == [True, True, False, True]
    packed = files(finished)["000004.json.gz"]
    assert packed[3:8] == bytes(5)  # These bytes are gzip's flags and time.
    scores = [genome["scores"]["fitness"] for genome in json.loads(gzip.decompress(packed))["optimiser"]["genomes"]]
    assert (len(scores), max(scores)) == (8, float(rows[-1]["best_fitness"]))
    assert finished.parent.name.encode() not in gzip.decompress(packed)


@pytest.mark.parametrize(
    ("preset", "settings"),
    [
        ("thesis", ["session.genomes=3"]),
        ("rtneat", ["population={replace_every: 1, least_age: 2}"]),
        ("curriculum", []),
        (
            "default",
            [
                "neat={archive_size: 2, archive_rate: 0.3}",
                "session={opponents: [archive, native3], other_maps: caldera}",
            ],
        ),
    ],
)
def test_stopping_after_any_generation_and_resuming_changes_nothing(tmp_path, preset, settings):
    run(tmp_path / "whole", 3, *settings, preset=preset)
    for generations in (1, 2, 3):
        run(tmp_path / "pieces", generations, *settings, preset=preset)
    assert files(tmp_path / "pieces") == files(tmp_path / "whole")
    assert (tmp_path / "pieces" / "stats.csv").read_bytes() == (tmp_path / "whole" / "stats.csv").read_bytes()


@given(st.data())
@pytest.mark.slow
def test_a_damaged_newest_generation_is_set_aside_and_played_again(finished, tmp_path_factory, caplog, data):
    folder = shutil.copytree(finished, tmp_path_factory.mktemp("damaged") / "run")
    whole = files(folder)["000004.json.gz"]
    cut = data.draw(st.integers(0, len(whole) - 9))
    damaged = data.draw(st.sampled_from([whole[:cut], whole[:cut] + bytes(len(whole) - cut), gzip.compress(b"[1]")]))
    (folder / "generations" / "000004.json.gz").write_bytes(damaged)
    run(folder, 4)
    assert files(folder) == files(finished)
    assert (folder / "generations" / "000004.json.gz.damaged").read_bytes() == damaged
    assert f"{folder / 'generations' / '000004.json.gz'} is" in caplog.text and "set aside" in caplog.text


def test_a_full_disk_loses_only_the_generation_in_play(copy, monkeypatch):
    before, real_fsync = files(copy), os.fsync

    def fill_disk(stats):
        def full(descriptor):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        monkeypatch.setattr(os, "fsync", full)

    with pytest.raises(NeatbotsError, match=r"cannot write .*000005.*space"):
        run(copy, 5, on_progress=fill_disk)
    monkeypatch.setattr(os, "fsync", real_fsync)
    assert (files(copy), list(copy.rglob("*.partial"))) == (before, [])
    assert len(run(copy, 5).stats) == 5


def test_stats_that_cannot_be_written_stop_nothing_and_are_rebuilt(copy, caplog):
    expected = (copy / "stats.csv").read_text()
    (copy / "stats.csv").unlink()
    (copy / "stats.csv").mkdir()
    run(copy, 6)
    assert caplog.text.count("open in a spreadsheet") == 1
    (copy / "stats.csv").rmdir()
    (copy / "stats.csv").write_text("generation;best_fitness\n1;2,5\n")
    run(copy, 6)
    assert (copy / "stats.csv").read_text().startswith(expected)


def test_breeding_ahead_leaves_the_state_that_is_being_saved_as_it_was():
    optimiser = make_optimiser(small(2))
    optimiser.tell([{"fitness": 1.0} for _ in optimiser.ask()])
    state = optimiser.state()
    before = json.dumps(state)
    optimiser.breed()
    assert json.dumps(state) == before


def test_a_second_trainer_is_refused(copy):
    with RunFolder(copy).locked(), pytest.raises(BadInput, match="another neatbots is training"):
        run(copy, 5)


def test_a_conflicting_configuration_is_explained_and_nothing_is_overwritten(copy):
    before = {path: path.read_bytes() for path in copy.rglob("*") if path.is_file()}
    with pytest.raises(BadInput, match=r"seed is 0 there and 5 here; population\.size is 8 there and 9 here"):
        run(copy, 9, "population.size=9", "seed=5")
    assert {path: path.read_bytes() for path in copy.rglob("*") if path.is_file()} == before


def test_a_folder_with_someone_elses_config_is_left_alone(tmp_path):
    (tmp_path / "config.yaml").write_text("mine")
    with pytest.raises(BadInput, match="is not a run"):
        run(tmp_path, 1)
    assert (tmp_path / "config.yaml").read_text() == "mine"


def test_a_file_from_a_newer_release_is_refused_and_not_taken_for_damage(copy):
    file = copy / "generations" / "000004.json.gz"
    file.write_bytes(
        gzip.compress(json.dumps(json.loads(gzip.decompress(file.read_bytes())) | {"version": 99}).encode())
    )
    with pytest.raises(BadInput, match="newer neatbots"):
        run(copy, 5)
    assert file.exists()


def test_any_generation_can_be_branched_and_what_was_cut_is_said(finished, tmp_path, caplog):
    def links(folder, number):
        return sorted(genome["links"] for genome in RunFolder(folder).read_generation(number).ranked())

    run(tmp_path / "same", 1, "seed=9", start_from=f"{finished}@2")
    assert links(tmp_path / "same", 1) == links(finished, 2)
    run(
        tmp_path / "other",
        1,
        "sensors=[target, vitals]",
        "motors=[turn, move, jump]",
        start_from=str(finished / "champion.json"),
    )
    assert "these motor signals are gone, with their links: pitch" in caplog.text
    assert "links of the inherited genomes were cut" in caplog.text
    with pytest.raises(BadInput, match="no generation 9; it has 1 to 4"):
        find_bot(f"{finished}@9")


def test_the_champion_is_the_best_by_its_tests_and_a_bot_file_stands_alone(finished, tmp_path):
    champion = find_bot(str(finished))
    assert champion.origin["record"]["matches"] >= 1
    assert champion.origin["generation"] in (1, 2, 4)
    save_bot(tmp_path / "alone.json", champion)
    assert find_bot(str(tmp_path / "alone.json")).player == champion.player


JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=3), lambda inner: st.lists(inner, max_size=3), max_leaves=5
)


@given(st.data(), JSON)
def test_a_bot_file_with_any_part_replaced_loads_or_is_refused_by_name(finished, tmp_path, data, junk):
    content = node = json.loads((finished / "champion.json").read_text())
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 4))):
            break
        node = node[key]
    node[key] = junk
    (tmp_path / "bot.json").write_text(json.dumps(content))
    try:
        assert find_bot(str(tmp_path / "bot.json")).player["type"] == "network"
    except BadInput as error:
        assert "bot.json" in str(error)


def test_a_run_saved_in_format_1_opens_whole_and_goes_on(tmp_path):
    folder = shutil.copytree(FIXTURES / "run-v1", tmp_path / "run")
    config = load_config(folder / "config.yaml", None, ["generations=3"])
    assert (config.population.size, len(RunFolder(folder).read_generation(2).ranked())) == (4, 4)
    assert find_bot(str(folder)).player["genome"]["links"]
    assert [row["generation"] for row in train(config, folder, workers=1).stats] == [1, 2, 3]


def test_every_genome_gets_its_matches_on_each_map_with_varied_conditions():
    config = small(
        1, "session={genomes: 3, matches: 2, other_maps: [other], opponents: []}", "variation.friction=[4, 9]"
    )
    genomes = [{"id": number} for number in range(8)]
    fixtures = Schedule(config, 1, {"DM-Cloister": "A", "other": "B"}, OpponentPool({})).rounds(genomes)
    for name in "AB":
        played = [places for places, match in fixtures if match.map == name]
        assert ([len(places) for places in played], set().union(*played)) == ([3, 3, 3], set(range(8)))
    assert len({match.seed for _, match in fixtures}) == 6
    assert len({match.conditions.friction for _, match in fixtures if 4 <= match.conditions.friction <= 9}) == 2


def test_the_thesis_fitness_counts_events_not_health_points():
    tallies = new_tallies(1)
    counts = {
        "hits": 7,
        "damage_dealt": 300,
        "frags": 2,
        "times_hurt": 4,
        "deaths": 1,
        "ammo_pickups": 3,
        "other_pickups": 5,
    }
    for name, count in counts.items():
        tallies[name] = count
    assert score(Result(tallies, 1), load_config(preset="thesis").fitness)["fitness"] == [7 + 20 - 2 - 4 + 6]
