import shutil

import numpy as np
import pandas
import pytest

import neatbots
from neatbots.errors import BadInput
from tests.support.rig import FIXTURES

STORED = sorted(path.parent.name for path in FIXTURES.glob("*/generations"))


@pytest.mark.parametrize("name", STORED)
def test_every_stored_run_opens_with_its_statistics_genomes_and_bots(name, tmp_path):
    run = neatbots.load_run(shutil.copytree(FIXTURES / name, tmp_path / name))
    newest = run.generation()
    assert list(pandas.DataFrame(run.stats)["generation"]) == run.generations
    assert newest.generation == run.generations[-1]
    assert pandas.DataFrame(newest.rows)["fitness"][0] == pytest.approx(run.stats[-1]["best_fitness"], abs=1e-3)
    assert newest.bot().player["genome"] == newest.genomes[0]
    assert run.champion.mode == run.config.mode


def test_any_genome_becomes_a_bot_by_itself_or_by_its_id():
    first = neatbots.load_run(FIXTURES / "run-v1").generation(1)
    worst = first.genomes[-1]
    assert worst["scores"]["fitness"] < first.genomes[0]["scores"]["fitness"]
    assert first.bot(worst).player["genome"] == worst
    assert first.bot(worst["id"]) == first.bot(worst)
    with pytest.raises(BadInput, match="generation 1 has no genome 999"):
        first.bot(999)


def test_a_genome_of_a_role_plays_beside_the_best_of_the_other_roles():
    newest = neatbots.load_run(FIXTURES / "gather-v3").generation()
    _, protectors = newest.populations()
    team = newest.bot(protectors.genomes[-1], role=protectors.role)
    assert [member.player["genome"] for member in team.members] == [newest.genomes[0], protectors.genomes[-1]]
    assert {row["role"] for row in newest.rows} == {"collector", "protector"}
    with pytest.raises(BadInput, match="no role 'medic'"):
        newest.bot(role="medic")


def test_a_run_stands_for_its_champion():
    run = neatbots.load_run(FIXTURES / "run-v1")
    assert neatbots.load_bot(run) == run.champion


@pytest.mark.parametrize("number", ["2", 1.5, None])
def test_a_generation_is_refused_unless_its_number_is_whole(number):
    run = neatbots.load_run(FIXTURES / "run-v1")
    assert run.generation(np.int64(2)).generation == 2
    with pytest.raises(BadInput, match=f"`number=` should be a whole number, not {number!r}"):
        run.generation(number)


@pytest.mark.parametrize("number", [0, 3, -3])
def test_a_generation_that_is_not_there_is_refused_with_those_that_are(number):
    with pytest.raises(BadInput, match="it has 1 to 2"):
        neatbots.load_run(FIXTURES / "run-v1").generation(number)


def test_a_folder_that_is_no_run_is_refused(tmp_path):
    with pytest.raises(BadInput, match="not a run folder"):
        neatbots.load_run(tmp_path)


def test_the_status_has_the_newest_generation_and_the_target():
    shown = neatbots.status(FIXTURES / "run-v1").as_data()
    assert (shown["generation"], len(shown["stats"])) == (2, 2)
    assert shown["best"][0]["fitness"] == pytest.approx(shown["stats"][-1]["best_fitness"], abs=1e-3)


def test_a_written_configuration_has_the_settings_and_is_never_overwritten(tmp_path):
    file = neatbots.init_config(tmp_path / "mine.yaml", preset="thesis", settings={"population.size": 7})
    assert "preset: thesis\n" in file.read_text()
    assert "  size: 7\n" in file.read_text()
    with pytest.raises(BadInput, match="exists"):
        neatbots.init_config(file)
