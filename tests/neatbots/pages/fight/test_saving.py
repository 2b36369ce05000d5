"""`fight --save` loses no match to a failed write, and holds none in memory."""

import tempfile
import tracemalloc

import numpy as np
import pytest
from twisted.internet.task import Clock

from gamebots_sim.maps.loading import load_level
from neatbots.errors import NeatbotsError
from neatbots.pages.fight.match import FightSettings, LocalGame, compile_fight
from neatbots.pages.fight.saving import MatchSaver
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.recordings.replays.replay import load_replay
from neatbots.runs.bot_lookup import find_bot
from tests.neatbots.pages.fight.test_command import play_out
from tests.support.configs import load_config


def a_saved_fight(folder, seconds=1, bots=0):
    clock, saver = Clock(), MatchSaver(folder / "it", load_config(preset="imitation").layout())
    settings = FightSettings(load_level("DM-Box"), (find_bot("hunter").seat(),) * bots, seconds)
    compile_fight(settings)
    local_game = LocalGame(clock, settings, saver, lambda host: None, pytest.fail)
    local_game.clock.start()
    return local_game, clock, saver


@pytest.mark.parametrize("blocked", ["it.replay.json.gz", "it.recording.json.gz"])
def test_a_file_that_could_not_be_written_is_written_later_and_holds_no_other_up(tmp_path, blocked):
    local_game, clock, saver = a_saved_fight(tmp_path)
    play_out(local_game, clock)
    (tmp_path / blocked).mkdir()
    with pytest.raises(NeatbotsError, match=blocked):
        saver.save()
    assert sum(file.is_file() for file in tmp_path.iterdir()) == 1
    (tmp_path / blocked).rmdir()
    replay, recording = saver.write_due()
    assert load_replay(replay).frames[-1].time == pytest.approx(1.1, abs=0.02)
    assert len(load_recording(recording).poses) == 1
    assert saver.save() == [] and sorted(tmp_path.iterdir()) == [recording, replay]


def test_a_match_that_is_not_saved_yet_outlasts_a_rematch(tmp_path):
    folder = tmp_path / "stick"
    folder.mkdir()
    local_game, clock, saver = a_saved_fight(folder)
    folder.rmdir()
    play_out(local_game, clock, "Ann")
    with pytest.raises(NeatbotsError):
        saver.save()
    local_game.rematch()
    play_out(local_game, clock, "Bob")
    folder.mkdir()
    first, second, anns, bobs = saver.save()
    assert [load_replay(file).frames[0].names for file in (first, second)] == [["Ann"], ["Bob"]]
    assert [load_recording(file).teacher for file in (anns, bobs)] == ["Ann", "Bob"]
    assert (second.name, bobs.name) == ("it.2.replay.json.gz", "it.2.recording.json.gz")


def test_what_can_never_be_written_is_kept_in_the_temporary_folder(tmp_path, monkeypatch):
    local_game, clock, saver = a_saved_fight(tmp_path / "gone")
    play_out(local_game, clock)
    with pytest.raises(NeatbotsError):
        saver.save()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone too"))
    assert all(sentence.startswith("No copy") for sentence in saver.rescue_due())
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    said = saver.rescue_due()
    (replay,), (recording,) = tmp_path.glob("*/it.replay.json.gz"), tmp_path.glob("*/it.recording.json.gz")
    assert str(replay) in said[0] and str(recording) in said[1]
    assert load_replay(replay).frames and load_recording(recording).matches


def test_a_match_waits_in_its_own_folder_since_the_temporary_one_may_be_in_memory(tmp_path, monkeypatch):
    folders, make = [], tempfile.TemporaryFile
    monkeypatch.setattr(tempfile, "TemporaryFile", lambda **options: folders.append(options["dir"]) or make(**options))
    local_game, clock, saver = a_saved_fight(tmp_path, seconds=2)
    play_out(local_game, clock)
    saver.save()
    assert folders == [tmp_path, tmp_path]


def test_somebody_who_leaves_and_comes_back_has_one_recording_and_one_track(tmp_path):
    local_game, clock, saver = a_saved_fight(tmp_path, seconds=2)
    member = local_game.add_person("Ann", "Ann")
    local_game.attend(True)
    clock.pump([1 / 66] * 66)
    local_game.remove_person(member)
    play_out(local_game, clock, "Ann")
    recording = load_recording(saver.save()[1])
    ((_, (track,)),) = recording.poses
    assert len(recording.matches) == 2 and len(track.poses) == 9


@pytest.mark.slow
def test_no_frame_pose_or_tick_is_lost_between_blocks(tmp_path):
    local_game, clock, saver = a_saved_fight(tmp_path, seconds=30)
    play_out(local_game, clock)
    replay_file, recording_file = saver.save()
    recording = load_recording(recording_file)
    # 33 game seconds are 1,980 steps. A frame is taken in every fifth and at the end, and a pose in every fifteenth.
    assert np.diff([frame.time for frame in load_replay(replay_file).frames]) == pytest.approx(
        [1 / 12] * 395 + [4 / 60], abs=1e-3
    )
    assert np.diff(recording.poses[0].tracks[0].poses["time"]) == pytest.approx([0.25] * 131, abs=2e-3)
    assert [len(stretch.idle) for stretch in recording.matches] == [40, 31, 30, 30]


@pytest.mark.slow
def test_a_longer_match_takes_no_more_memory_to_record_and_to_save(tmp_path):
    def peak_bytes(seconds):
        local_game, clock, saver = a_saved_fight(tmp_path, seconds, bots=3)
        tracemalloc.start()
        try:
            play_out(local_game, clock)
            saver.save()
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak_bytes(1)  # This loads whatever is loaded once.
    assert peak_bytes(100) < peak_bytes(25) + 200_000  # The poses alone of 75 s would take 600,000.
