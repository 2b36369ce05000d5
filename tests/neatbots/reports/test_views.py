import gzip
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console
from twisted.internet.defer import Deferred

from gamebots_client.protocol import messages
from gamebots_sim.mock_server.server import MockServer
from gamebots_sim.state.effects import EffectKind
from neatbots.arenas.simulator import play_batch
from neatbots.cli.dashboard import dashboard
from neatbots.errors import BadInput
from neatbots.players.composite import CompositePlayer
from neatbots.recordings.replays.filming import fresh_match, record_match
from neatbots.recordings.replays.inference import with_inferred_effects
from neatbots.recordings.replays.live import LiveFeed
from neatbots.recordings.replays.replay import load_replay, save_replay
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.run_folder import RunFolder
from neatbots.training.monitor import Monitor
from tests.neatbots.training.test_trainer import run
from tests.support.rig import FIXTURES, Served, neatbots

HOSTILE = "<img src=x onerror=alert(1)>[red]"


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seen")
    for seed in (0, 1):
        run(folder / f"a&b-seed{seed}", 4, f"seed={seed}", "population.size=6", "session.genomes=6", preset="thesis")
    return sorted(folder.iterdir())


@pytest.fixture(scope="module")
def match(runs):
    return fresh_match(replace(find_bot(f"{runs[0]}@2"), name=HOSTILE), find_bot("hunter"), 3, "cloister", 30, 0)


def test_recording_a_match_never_changes_it_and_shows_what_happened(match):
    (replay, result), (plain,) = record_match(match), play_batch([match])
    assert result.tallies.tolist() == plain.tallies.tolist()
    assert replay.frames[-1].poses["deaths"].tolist() == plain.tallies["deaths"].tolist()
    assert len(replay.frames) == 120 and any(len(frame.beams) for frame in replay.frames)
    assert len(replay.frames[0].signals[0]) == 151 + 22 + 27


@pytest.fixture(scope="module")
def replay(match):
    return record_match(match)[0]


@settings(max_examples=15)
@given(st.integers(0, 119), st.text(max_size=8))
def test_a_replay_is_read_back(tmp_path, replay, number, name):
    frame = replay.frames[number]._replace(names=[name] * 4)
    save_replay(file := tmp_path / "it.replay.json.gz", replace(replay, frames=[frame]))
    (read,) = load_replay(file).frames
    assert (read.time, read.names, read.items.tolist()) == (frame.time, frame.names, frame.items.tolist())
    assert np.allclose(read.poses["location"], frame.poses["location"], atol=0.06)
    assert all(
        (read.effects[name] == frame.effects[name]).all() for name in ("kind", "slot", "other", "what", "amount")
    )
    assert (read.flights["serial"] == frame.flights["serial"]).all()
    assert np.allclose(read.poses["pitch"], frame.poses["pitch"], atol=1e-3)
    assert np.allclose(read.beams, frame.beams, atol=0.06) and np.allclose(read.signals[0], frame.signals[0], atol=1e-3)


def test_a_replay_of_format_1_opens_whole_and_a_damaged_one_is_named(tmp_path):
    replay = load_replay(FIXTURES / "box-v1.replay.json.gz")
    assert (replay.level.name, len(replay.frames), len(replay.signal_names[0].sensors)) == ("DM-Box", 8, 18)
    content = json.loads(gzip.decompress((FIXTURES / "box-v1.replay.json.gz").read_bytes()))
    content["frames"][3]["poses"]["yaw"] = [1, 2, 3, 4]
    (file := tmp_path / "odd.replay.json.gz").write_bytes(gzip.compress(json.dumps(content).encode()))
    with pytest.raises(BadInput, match=r"odd\.replay"):
        load_replay(file)


def test_status_shows_a_run_from_its_folder_even_without_its_status_file(runs, tmp_path):
    best = RunFolder(runs[0]).read_generation(4).ranked()[0]
    shown = neatbots("status", runs[0]).stdout
    assert all(
        words in shown for words in ("generation 4/4", "real time", "species", "fixed opponents", f"\n{best['id']} ")
    )
    (shutil.copytree(runs[0], tmp_path / "run") / "status.json").write_text("{")
    assert Monitor.read(RunFolder(tmp_path / "run")).scoreboard[0]["id"] == best["id"]


@pytest.mark.slow
def test_status_says_how_to_resume_only_a_run_that_is_unfinished(runs, tmp_path):
    assert "resumes it" not in neatbots("status", runs[0]).stdout
    unfinished = shutil.copytree(runs[0], tmp_path / "run")
    RunFolder(unfinished).generation_file(4).unlink()
    assert "resumes it: neatbots train --run" in neatbots("status", unfinished).stdout


def test_the_dashboard_shows_each_servers_health_as_text(runs):
    monitor, console = Monitor.read(RunFolder(runs[0])), Console(width=100, record=True)
    monitor.health = lambda: [{"address": "host:3000", "played": 7, "spoiled": 2, "state": "[red]down\x1b[2J"}]
    console.print(dashboard(monitor, console))
    assert ["host:3000", "7", "2", "[red]down?[2J"] in [line.split() for line in console.export_text().splitlines()]


def test_a_live_server_is_followed_through_its_control_port_across_a_map_change():
    served = Served(maps=("DM-Cloister", "DM-Box"))
    feed, control = LiveFeed(served.network, served.address, []), served.control()
    served.network.run(feed.connect())
    Deferred.fromCoroutine(feed.follow())
    control.say("ADDBOT {Name One}", "ADDBOT {Name Two}", wait=5)
    earlier, last = feed.replay.frames[-20], feed.replay.frames[-1]
    assert last.names == ["One", "Two"] and (last.poses["location"] != earlier.poses["location"]).any()
    control.say("CHANGEMAP {MapName DM-Box}", wait=15)
    assert feed.replay.level.name == "DM-Box" and feed.replay.frames


def test_live_players_keep_their_slots_when_one_leaves_and_another_joins():
    served = Served(maps=("DM-Box",))
    feed, control = LiveFeed(served.network, served.address, []), served.control()
    served.network.run(feed.connect())
    first, *_ = [served.bot(100 * place, init=f"{{Name {name}}}") for place, name in enumerate(["One", "Two"])]
    control.say(f"KICK {{Id {first.id}}}", wait=1)
    assert feed.replay.frames[-1].names == ["", "Two"]
    control.say("ADDBOT {Name Three}", wait=1)
    assert feed.replay.frames[-1].names == ["", "Two", "Three"]


def test_a_live_feed_says_once_that_its_server_has_stopped_and_that_it_is_back(caplog):
    caplog.set_level("INFO")
    served = Served(maps=("DM-Box",))
    feed = LiveFeed(served.network, served.address, [])
    served.network.run(feed.connect())
    Deferred.fromCoroutine(feed.follow())
    served.server.stop()
    served.network.run_for(5)
    assert not feed.is_connected and caplog.text.count("is not answering") == 1
    MockServer(served.network, served.server.settings, CompositePlayer).start()
    served.network.run_for(3)
    assert feed.is_connected and feed.replay.frames and "is back, on DM-Box" in caplog.text


def test_half_a_batch_from_a_lost_connection_is_not_shown_after_the_next_one_opens():
    served = Served(maps=("DM-Box",))
    feed = LiveFeed(served.network, served.address, [])
    served.control().say("ADDBOT {Name One}", wait=1)
    feed._hear(messages.PlayerInView(name="Stale"))
    served.network.run(feed.connect())
    served.network.run_for(1)
    assert feed.replay.frames[0].names == ["One"]


def test_a_replay_tells_who_killed_whom(replay):
    effects = np.concatenate([frame.effects for frame in replay.frames])
    kills, last = effects[effects["kind"] == EffectKind.KILL], replay.frames[-1].poses
    own_doing = (kills["slot"] == kills["other"]) | (kills["slot"] < 0)
    scores = np.bincount(kills["slot"][~own_doing], minlength=4) - np.bincount(kills["other"][own_doing], minlength=4)
    assert np.bincount(kills["other"], minlength=4).tolist() == last["deaths"].tolist()
    assert scores.tolist() == last["score"].tolist()


def test_the_kills_of_a_source_that_tells_only_scores_are_worked_out(replay):
    found = 0
    for before, frame in zip(replay.frames, replay.frames[1:]):
        guessed, true = (
            one.effects[one.effects["kind"] == EffectKind.KILL] for one in (with_inferred_effects(frame, before), frame)
        )
        assert sorted(guessed["other"]) == sorted(true["other"])
        if len(true) == 1:
            found += 1
            assert guessed["slot"][0] in (true["slot"][0], true["other"][0] if true["slot"][0] < 0 else None)
    assert found
