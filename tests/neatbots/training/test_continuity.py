"""A run knows what it was made from, and no resuming or restarting destroys what its folder holds."""

import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import neatbots
from gamebots_client.play.match import Conditions, Match, Seat
from neatbots.arenas.caching import CachingArena
from neatbots.errors import BadInput
from neatbots.files import writing as storage_files
from neatbots.runs.config.loading import dump_config
from neatbots.runs.run_folder import RunFolder
from tests.neatbots.training.test_trainer import files
from tests.support import rig
from tests.support.configs import load_config
from tests.support.staged import StagedArena, a_result

ROOM = (
    "version: 1\nname: DM-Den\nrooms:\n  den: {x: [0, 900], y: [0, 900], z: [0, 300]}\n"
    "starts: [[100, 100, 0, 0], [800, 800, 0, 0]]\n"
)
CONFIG = (
    "map: den.yaml\npopulation: {size: 4}\nsession: {seconds: 3, opponents: [rival.json]}\nvalidation: {every: 0}\n"
)


@pytest.fixture
def project(tmp_path):
    """A user's folder, with a map, an opponent, a configuration and a run of two generations."""
    (folder := tmp_path / "project").mkdir()
    (folder / "den.yaml").write_text(ROOM)
    (folder / "c.yaml").write_text(CONFIG)
    shutil.copy(rig.FIXTURES / "run-v1" / "champion.json", folder / "rival.json")
    train(folder, 2)
    return folder


def train(project, generations, run="run", **settings):
    return neatbots.train(project / run, config=project / "c.yaml", settings={"generations": generations} | settings)


def resume(run, generations):
    return neatbots.train(run, config=run / "config.yaml", settings={"generations": generations})


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def test_a_renamed_project_and_a_run_moved_alone_go_on_as_if_left_where_they_were(project, tmp_path):
    train(project, 5, "whole")
    expected = files(project / "whole")
    train(renamed := project.rename(tmp_path / "renamed"), 3)
    alone = (renamed / "run").rename(tmp_path / "alone")
    shutil.rmtree(renamed)
    resume(alone, 4)
    resume(again := alone.rename(tmp_path / "again"), 5)
    assert files(again) == expected
    assert Path(RunFolder(again).read_config().map).read_text() == ROOM


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("den.yaml", "300", "310", r"the map .*den\.yaml is not as it was"),
        ("rival.json", '"clamped"', '"tanh"', r"the opponent .*rival\.json is not as it was"),
        ("c.yaml", "seconds: 3", "seconds: 4", r"session\.seconds is 3\.0 there and 4\.0 here"),
        ("run/config.yaml", "frags: 10.0", "frags: 11.0", r"config\.yaml is no longer .*fitness\.frags is 10\.0 there"),
    ],
)
def test_whatever_was_edited_is_named_and_nothing_changes(project, file, old, new, named):
    edit(project / file, old, new)
    before = contents(project)
    with pytest.raises(BadInput, match=named):
        train(project, 3)
    assert contents(project) == before


def test_other_line_endings_are_no_change_and_a_deleted_configuration_is_written_again(project):
    (project / "den.yaml").write_bytes(ROOM.replace("\n", "\r\n").encode())
    (project / "run" / "config.yaml").unlink()
    assert len(train(project, 3).stats) == 3
    assert RunFolder(project / "run").config_file.exists()


def test_comments_in_a_runs_configuration_are_never_lost(project):
    edit(project / "run" / "config.yaml", "seed: 0", "seed: 0  # My lucky seed.")
    train(project, 3)
    assert "lucky" in (project / "run" / "config-1.yaml").read_text()


@pytest.mark.parametrize(
    ("setting", "named"),
    [
        ("population.size=9", "population.size is 4 there and 9 here"),
        ("population.optimiser=ga", "population.optimiser is neat there"),
        ("fitness.hits=1", "other terms"),
        ("fitness.points_visited=3", "other weights"),
    ],
)
def test_a_released_run_has_no_record_but_its_generations_show_an_edit(tmp_path, setting, named):
    run = shutil.copytree(rig.FIXTURES / "run-v1", tmp_path / "run")
    (run / "config.yaml").write_text(dump_config(load_config(run / "config.yaml", None, [setting])))
    with pytest.raises(BadInput, match=named):
        resume(run, 3)


def test_a_run_of_format_1_goes_on_with_what_it_saved_by_its_folder_alone(tmp_path):
    run = shutil.copytree(rig.FIXTURES / "run-v1", tmp_path / "run")
    edit(run / "config.yaml", "activation: clamped", "activation: sigmoid")  # A new run would centre its motors.
    saved = RunFolder(run).read_config()
    for generations in (3, 4):
        neatbots.train(run, generations=generations)
    assert dump_config(RunFolder(run).read_config()) == dump_config(saved.model_copy(update={"generations": 4}))
    assert saved.motors[0] == {"move": {"centre": 0.0}}


def test_a_run_of_format_1_with_a_record_and_its_own_copies_goes_on(tmp_path):
    assert len(resume(shutil.copytree(rig.FIXTURES / "recorded-v1", tmp_path / "run"), 2).stats) == 2


def test_a_run_whose_generations_were_cleared_away_keeps_its_champion(project):
    shutil.rmtree(project / "run" / "generations")
    (project / "run" / "generations").mkdir()
    before = contents(project)
    with pytest.raises(BadInput, match="no generations to go on from"):
        train(project, 1)
    assert contents(project) == before


@pytest.mark.parametrize("name", ["champion.json", "stats.csv", "provenance.json", "status.json", "unfinished-matches"])
def test_a_folder_that_is_no_run_keeps_a_file_that_a_run_would_write(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(BadInput, match=f"has a {name}"):
        neatbots.train(tmp_path)
    assert contents(tmp_path) == {tmp_path / name: b"mine"}


def test_the_statistics_of_early_generations_outlive_their_files(project):
    rows = (project / "run" / "stats.csv").read_text()
    RunFolder(project / "run").generation_file(1).unlink()
    train(project, 3)
    assert (project / "run" / "stats.csv").read_text().startswith(rows)


def test_statistics_that_a_spreadsheet_rounded_are_rebuilt(project):
    rows = (file := project / "run" / "stats.csv").read_text()
    heading, *lines = rows.splitlines()
    file.write_text(
        "\n".join([heading, *[",".join(cell.partition(".")[0] for cell in line.split(",")) for line in lines]])
    )
    assert file.read_text().split() != rows.split()
    train(project, 2)
    assert file.read_text() == rows


def test_a_champion_that_is_newer_than_the_generations_left_is_kept(project):
    champion = (project / "run" / "champion.json").read_bytes()
    RunFolder(project / "run").generation_file(2).unlink()
    train(project, 1)
    assert (project / "run" / "champion-1.json").read_bytes() == champion


def test_a_champion_file_that_stays_locked_stops_nothing(project, monkeypatch, caplog):
    real = Path.replace

    def locked(source, target):
        if target.name == "champion.json":
            raise PermissionError(13, "Access is denied")
        return real(source, target)

    monkeypatch.setattr(Path, "replace", locked)
    monkeypatch.setattr(storage_files.time, "sleep", lambda seconds: None)
    assert len(train(project, 3).stats) == 3
    assert "Training goes on" in caplog.text


@pytest.mark.slow
def test_a_plugin_that_a_run_needs_is_named_when_it_is_missing_or_edited(tmp_path):
    (plugin := tmp_path / "terms.py").write_text(
        "from neatbots.fitness import fitness_term\n@fitness_term\ndef calm(result):\n    return 1\n"
    )
    tiny = [
        "--workers=1",
        "--generations=1",
        "--map=box",
        "--set=population.size=4",
        "--set=fitness={calm: 1}",
        "--set=validation.every=0",
    ]
    commands = [["train", "--run=run", *tiny], ["compare", "default", "--seeds=1", "--matches=1", "--seconds=2", *tiny]]
    said = [rig.neatbots(*words, "--plugin", plugin, cwd=tmp_path).stdout for words in commands]
    assert "report run --plugin terms.py" in said[0]
    assert f"add --plugin {plugin}" in rig.neatbots("report", "run", cwd=tmp_path, expect=2).stderr
    edit(plugin, "return 1", "return 2")
    for words in commands:
        assert "terms.py is not as it was" in rig.neatbots(*words, "--plugin", plugin, cwd=tmp_path, expect=2).stderr


def network(weight, sensor="target"):
    return Seat(
        {"type": "network", "sensors": [sensor], "genome": {"id": 1, "links": [[-1, 0, weight, 1]]}}, "candidate"
    )


MATCH = Match("box", 1, 10, (network(0.5),))


@pytest.mark.parametrize(
    ("change", "context", "played"),
    [
        ({}, "", 0),
        ({}, "another plugin", 1),
        ({"seats": (network(0.6),)}, "", 1),
        ({"seats": (network(0.5, "vitals"),)}, "", 1),
        ({"seats": (replace(network(0.5), loadout=("minigun",)),)}, "", 1),
        ({"seconds": 11}, "", 1),
        ({"conditions": Conditions(friction=7)}, "", 1),
    ],
)
def test_a_saved_result_is_given_only_to_the_very_same_match(tmp_path, change, context, played):
    list(CachingArena(StagedArena(lambda match: {"frags": [3]}), tmp_path).play([MATCH]))
    cache = CachingArena(arena := StagedArena(lambda match: {"frags": [8]}), tmp_path)
    cache.context = context
    ((_, result),) = cache.play([replace(MATCH, **change)])
    assert (len(arena.matches), result.tallies["frags"][0]) == (played, 8 if played else 3)


def test_a_saved_result_keeps_the_games_own_team_scores(tmp_path):
    match = Match("box", 1, 10, (Seat({}, team=0), Seat({}, team=1)), mode="team")
    played = replace(a_result(score=[9, -1], distance=[0.1, 1e9]), late_ticks=2).with_teams((0, 1), (1, 3))
    list(CachingArena(SimpleNamespace(simulated=False, play=lambda matches: [(0, played)]), tmp_path).play([match]))
    ((_, saved),) = CachingArena(StagedArena(None), tmp_path).play([match])
    assert saved.tallies.tolist() == played.tallies.tolist()
    assert replace(saved, tallies=None) == replace(played, tallies=None)


@pytest.mark.parametrize(("old", "new"), [("}", ""), ('"frags":[3.0]', '"frags":[3,3]'), ('"deaths":[0.0],', "")])
@pytest.mark.slow
def test_a_damaged_result_is_played_again(tmp_path, caplog, old, new):
    list(CachingArena(StagedArena(lambda match: {"frags": [3]}), tmp_path).play([MATCH]))
    edit(next(tmp_path.iterdir()), old, new)
    ((_, result),) = CachingArena(StagedArena(lambda match: {"frags": [8]}), tmp_path).play([MATCH])
    assert result.tallies["frags"][0] == 8 and "played again" in caplog.text
