"""`fight` and `serve --page` as a user runs them, and what `--save` leaves."""

import re
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager

import numpy as np
import pytest
from twisted.internet.task import Clock

from gamebots_sim.host.controls import Key, PersonInput
from gamebots_sim.maps.loading import load_level
from gamebots_sim.state.effects import EffectKind
from neatbots.pages.fight.match import FightSettings, LocalGame
from neatbots.pages.fight.saving import MatchSaver
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.recordings.replays.replay import load_replay
from neatbots.runs.bot_lookup import find_bot
from neatbots.training.cloning import clone_behaviour
from tests.support.configs import load_config
from tests.support.fighting import INPUT, client_of
from tests.support.rig import PROGRAM, neatbots


def play_out(local_game, clock, name="Ann"):
    """A script circles to the right, and clicks twice a second. Returns its pawn."""
    member, step = local_game.add_person(name, name), 0
    local_game.attend(True)
    while local_game.status().phase != "over":
        keys = Key.FORWARD | Key.RIGHT | (Key.FIRE if step % 30 < 3 else Key(0))
        member.controls.give(PersonInput(keys, member.pawn["yaw"] + 0.02, view=member.controls.view))
        clock.advance(1 / 66)
        step += 1
    return member.pawn


@pytest.fixture
def saved(tmp_path):
    clock, saver = Clock(), MatchSaver(tmp_path / "it", load_config(preset="imitation").layout())
    settings = FightSettings(load_level("cloister"), (find_bot("hunter7").seat(),) * 3, 40)
    local_game = LocalGame(clock, settings, saver, lambda host: None, pytest.fail)
    local_game.clock.start()
    return local_game, clock, saver


def test_a_saved_match_has_every_kill_and_everyones_poses_and_can_be_imitated(saved, tmp_path):
    local_game, clock, saver = saved
    pawn = play_out(local_game, clock)
    replay_file, recording_file = saver.save()
    assert (replay_file.name, recording_file.name) == ("it.replay.json.gz", "it.recording.json.gz")
    replay, recording = load_replay(replay_file), load_recording(recording_file)
    kills = sum((frame.effects["kind"] == EffectKind.KILL).sum() for frame in replay.frames)
    assert kills == replay.frames[-1].poses["deaths"].sum() > 0
    assert replay.frames[-1].time == pytest.approx(44, abs=0.02)
    (match,) = recording.poses
    assert [track.kind for track in match.tracks] == ["bot"] * 3 + ["person"] and recording.teacher == "Ann"
    assert np.allclose(np.diff(match.tracks[3].poses["time"]), 0.25, atol=2e-3)
    assert match.tracks[3].poses["deaths"][-1] == pawn["deaths"]
    actions = dict(zip(recording.layout.names().outputs, np.concatenate([one.actions for one in recording.matches]).T))
    assert np.median(actions["turn"]) > 0.1 and 0.1 < actions["fire"].mean() < 0.8
    assert clone_behaviour(recording.matches, None, 5, 0).rows["held_out"] > 0


@pytest.mark.slow
def test_a_rematch_gets_its_own_replay_and_adds_to_the_recording_and_no_old_file_is_lost(saved, tmp_path):
    local_game, clock, saver = saved
    (tmp_path / "it.recording.json.gz").write_bytes(b"yesterday")
    for _ in range(2):
        play_out(local_game, clock)
        files = saver.save()
        local_game.rematch()
    assert files[0].name == "it.2.replay.json.gz" and len(load_recording(files[1]).poses) == 2
    assert b"yesterday" in [file.read_bytes() for file in tmp_path.iterdir()] and saver.save() == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nobody"], "nobody"),
        (["hunter", "random", "--count", "16"], "32 bots"),
        (["hunter", "--save", "missing/it"], "missing"),
        (["hunter", "--map", "nowhere"], "nowhere"),
        (["hunter", "--seconds", "nan"], "--seconds"),
    ],
)
def test_bad_input_is_named(tmp_path, words, cause):
    assert cause in neatbots("fight", *words, "--no-browser", cwd=tmp_path, expect=2).stderr


@contextmanager
def serving(folder, *words):
    """Gives the process, the page's address and what was printed up to it."""
    with subprocess.Popen([*PROGRAM, *words], stdout=subprocess.PIPE, text=True, cwd=folder) as process:
        try:
            said = ""
            while "http://" not in said:
                said += (line := process.stdout.readline())
                assert line
            yield process, re.findall(r"http://\S+", said)[0], said
        finally:
            process.kill()


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_tells_the_pages_and_keeps_what_was_played(tmp_path):
    words = ["fight", "reflex-champion", "--count", "2", "--save", "it", "--no-browser", "--port", "0"]
    with serving(tmp_path, *words) as (process, address, _), client_of(address) as ann:
        ann.play("Ann\x1b[2J").say(**INPUT | {"keys": int(Key.FORWARD)})
        names = ann.next("frame", lambda message: message["frame"]["time"] > 2)["frame"]["names"]
        process.send_signal(signal.SIGINT)
        assert ann.next("bye")["reason"] == "The server has stopped."
        assert "neatbots imitate it.recording.json.gz" in process.communicate(timeout=60)[0]
    assert names == ["reflex-champion 1", "reflex-champion 2", "Ann [2J"]
    assert load_replay(tmp_path / "it.replay.json.gz").frames[-1].names == names


@pytest.mark.slow
def test_on_the_page_of_serve_a_person_meets_a_bot_that_came_by_gamebots(tmp_path):
    with serving(tmp_path, "serve", "--port", "0", "--page", "--page-port", "0") as (_, address, said):
        port = int(re.findall(r"--server [\d.]+:(\d+)", said)[0])
        with client_of(address) as ann, socket.create_connection(("127.0.0.1", port), timeout=30) as bot:
            bot.sendall(b"INIT {Name Wired}\r\n")
            lines = bot.makefile(encoding="latin-1")
            next(line for line in lines if line.startswith("SPW"))
            assert ann.play("Ann}").next("frame")["frame"]["names"] == ["Wired", "Ann}"]
            joined = next(line for line in lines if line.startswith("JOIN"))
            assert "GBxPlayer" in joined and "{Name Ann_}" in joined
