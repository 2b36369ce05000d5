"""Every stored format, damaged at random, is either used or refused by name. None ends in a traceback."""

import os
import shutil
from contextlib import contextmanager

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

import neatbots
from gamebots_client.play.match import Match, Seat
from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import load_level
from neatbots.arenas.mapping.files import read_replies, save_replies
from neatbots.arenas.simulator import play_batch
from neatbots.cli.dashboard import dashboard
from neatbots.errors import BadInput
from neatbots.evaluation.comparison import plan_jobs, run_jobs, summarise
from neatbots.players.match_settings import MatchSettings
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.recordings.replays.replay import load_replay, save_replay
from neatbots.runs.run_folder import RunFolder
from neatbots.training.monitor import Monitor
from neatbots.training.trainer import train
from tests.support.configs import load_config
from tests.support.damage import damaged, mistyped
from tests.support.rig import FIXTURES

TINY = [
    "map=box",
    "population.size=4",
    "session.seconds=2",
    "validation={every: 1, matches: 1, seconds: 2, candidates: 1}",
]
SEARCHES = {
    "neat": ["neat={archive_size: 2, archive_rate: 0.5, target_species: 2}", "session.opponents=[archive]"],
    "nsga2": [
        "population={optimiser: nsga2, genome: layers}",
        "genetic.hidden=[1]",
        "sensors=[target]",
        "motors=[turn]",
    ],
}
MANY = settings(max_examples=int(os.environ.get("NEATBOTS_TEST_EXAMPLES", "40")))


@contextmanager
def used_or_refused(*names):
    try:
        yield
    except (BadInput, MapError) as error:
        assert any(name in str(error) for name in names)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    for name, search in SEARCHES.items():
        train(load_config(settings=[*TINY, *search, "generations=2"]), folder / name, workers=1)
    return folder


def spoil(data, source, target):
    target.write_bytes(data.draw(damaged(source.read_bytes())))
    return target


@pytest.mark.parametrize(
    ("search", "file"),
    [
        *[(name, "generations/000002.json.gz") for name in SEARCHES],
        *[("neat", name) for name in ("provenance.json", "champion.json", "status.json")],
    ],
)
@MANY
@given(data=st.data())
@pytest.mark.slow
def test_a_run_with_a_damaged_file_is_shown_and_goes_on_or_names_the_file(runs, tmp_path_factory, search, file, data):
    run = shutil.copytree(runs / search, tmp_path_factory.mktemp("damaged") / "run")
    spoil(data, run / file, run / file)
    with used_or_refused(str(run)):
        (console := Console(width=80, quiet=True)).print(dashboard(Monitor.read(RunFolder(run)), console))
    with used_or_refused(str(run)):
        stats = train(load_config(settings=[*TINY, *SEARCHES[search], "generations=3"]), run, workers=1).stats
        assert [row["generation"] for row in stats] == [1, 2, 3]
        assert neatbots.load_bot(run).origin["generation"] is not None


@MANY
@given(data=st.data())
def test_a_damaged_stats_file_always_gives_the_generations_own_rows(runs, tmp_path_factory, data):
    run = shutil.copytree(runs / "neat", tmp_path_factory.mktemp("damaged") / "run")
    text = data.draw(mistyped((run / "stats.csv").read_text().replace(",", " , ")))
    (run / "stats.csv").write_text(text.replace(" , ", ","))
    assert RunFolder(run).read_stats() == [RunFolder(run).read_generation(number).stats for number in (1, 2)]


@pytest.mark.parametrize("run", ["run-v1", "dodge-v1", "duel-v1"])
@MANY
@given(data=st.data())
def test_a_damaged_bot_plays_or_is_refused(tmp_path, run, data):
    file = spoil(data, FIXTURES / run / "champion.json", tmp_path / "bot.json")
    with used_or_refused("bot.json"):
        assert neatbots.evaluate(file, map="box", opponents=1, matches=1, seconds=2)["bot"]["distance"] >= 0


@MANY
@given(data=st.data())
def test_a_damaged_map_is_played_or_refused(tmp_path_factory, data):
    file = spoil(data, FIXTURES / "range-v1.map", tmp_path_factory.mktemp("damaged") / "it.map")
    with used_or_refused("it.map", "DM-Range"):
        assert len(play_batch([Match(str(file), 0, 2, (Seat({"type": "hunter"}),) * 2)])[0].tallies) == 2


@MANY
@given(data=st.data())
def test_a_mistyped_blueprint_is_built_or_refused(tmp_path_factory, data):
    text = (
        "version: 1\nname: DM-It\nrooms:\n  hall: {x: [0, 600], y: [0, 600], z: [0, 400]}\nblocks:\n"
        "  step: {x: [0, 100], y: [0, 100], z: [0, 30]}\n"
        "starts: [[300, 300, 0, 45]]\nitems:\n  health: [[450, 450, 0]]\n"
        "pads:\n  - {at: [500, 100, 0], to: [100, 500, 0]}\n"
    )
    (file := tmp_path_factory.mktemp("damaged") / "it.yaml").write_text(data.draw(mistyped(text)))
    with used_or_refused("it.yaml", "DM-It"):
        assert load_level(str(file)).points


@MANY
@given(data=st.data())
@pytest.mark.parametrize("version", [1, 2])
def test_a_damaged_replay_is_refused_or_can_be_saved_again(tmp_path, version, data):
    file = spoil(data, FIXTURES / f"box-v{version}.replay.json.gz", tmp_path / "it.replay.json.gz")
    with used_or_refused(file.name):
        save_replay(tmp_path / "again.replay.json.gz", replay := load_replay(file))
        assert len(load_replay(tmp_path / "again.replay.json.gz").frames) == len(replay.frames)


@MANY
@given(data=st.data())
@pytest.mark.parametrize("version", [1, 2])
def test_a_damaged_recording_is_refused_or_has_whole_tables(tmp_path, version, data):
    with used_or_refused("it.json.gz"):
        recording = load_recording(spoil(data, FIXTURES / f"recording-v{version}.json.gz", tmp_path / "it.json.gz"))
        assert all(len(one.signals) == len(one.actions) == len(one.idle) for one in recording.matches)


@MANY
@given(data=st.data())
def test_a_damaged_scan_is_refused_or_has_only_distances(tmp_path, data):
    save_replies(file := tmp_path / "it.scan.json", "DM-It", {"a": 1.5, "b": 20.0})
    with used_or_refused(file.name):
        (replies,) = read_replies(spoil(data, file, file)).values()
        assert all(abs(distance) < float("inf") for distance in replies.values())


@MANY
@given(data=st.data())
@pytest.mark.slow
def test_a_comparison_survives_a_damaged_evaluation(tmp_path, data):
    def compared():
        config = load_config(settings=[*TINY, "generations=1"])
        settings = MatchSettings(opponents=1, matches=2, seconds=2)
        jobs = plan_jobs({"a": config}, [0], tmp_path, neatbots.load_bot("hunter"), settings)
        return summarise(jobs, run_jobs(jobs, 1, lambda: None))

    compared()
    whole = (file := tmp_path / "a-seed0" / "evaluation.json").read_bytes()
    spoil(data, file, file)
    with used_or_refused(file.name):
        assert len(compared()[0].per_seed) == 1
    file.write_bytes(whole)
