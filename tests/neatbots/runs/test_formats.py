"""Map files, replays and recordings."""

import gzip
import json
import math

import pytest

from gamebots_sim.errors import MapError
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.map_file import read_map_file
from neatbots.arenas.mapping.files import save_map
from neatbots.errors import BadInput
from neatbots.recordings.demonstrations.recording_file import load_recording, save_recording
from neatbots.recordings.replays.replay import load_replay, save_replay
from tests.support.rig import FIXTURES, RANGE

REPLAY = "box-v1.replay.json.gz"


def content_of(name):
    return json.loads(gzip.decompress((FIXTURES / name).read_bytes()))


def packed(folder, content):
    (file := folder / "altered.json.gz").write_bytes(gzip.compress(json.dumps(content).encode()))
    return file


def test_a_map_file_with_a_link_just_past_its_last_point_is_refused(tmp_path):
    content = content_of("range-v1.map")
    content["links"].append([0, len(content["points"]), False])
    with pytest.raises(MapError, match="refers to a nav point"):
        read_map_file(packed(tmp_path, content))


def test_a_map_file_keeps_the_way_that_starts_and_teleporters_face(tmp_path):
    save_map(tmp_path / "it.map", level := load_level(RANGE))
    assert any(level.yaws.values())
    assert read_map_file(tmp_path / "it.map").yaws == level.yaws


def test_a_replay_keeps_a_yaw_to_three_decimals(tmp_path):
    replay = load_replay(FIXTURES / REPLAY)
    replay.frames[0].poses["yaw"] = 1.234
    save_replay(tmp_path / REPLAY, replay)
    assert set(load_replay(tmp_path / REPLAY).frames[0].poses["yaw"]) == {1.234}


def test_a_replay_without_frames_is_refused(tmp_path):
    with pytest.raises(BadInput, match="no frames"):
        load_replay(packed(tmp_path, content_of(REPLAY) | {"frames": []}))


@pytest.mark.parametrize("part", ["signals", "actions"])
def test_a_recording_with_one_value_that_is_no_number_is_refused(tmp_path, part):
    content = content_of("recording-v1.json.gz")
    content["matches"][0][part][0][0] = math.nan
    with pytest.raises(BadInput, match="should be a finite number"):
        load_recording(packed(tmp_path, content))


def test_a_replay_of_format_2_opens_whole(tmp_path):
    save_replay(tmp_path / REPLAY, replay := load_replay(FIXTURES / "box-v2.replay.json.gz"))
    again = json.loads(gzip.decompress((tmp_path / REPLAY).read_bytes()))
    assert again["frames"] == content_of("box-v2.replay.json.gz")["frames"]
    assert any(len(frame.effects) for frame in replay.frames) and any(len(frame.flights) for frame in replay.frames)


def test_a_recording_has_poses_from_format_2_on(tmp_path):
    assert load_recording(FIXTURES / "recording-v1.json.gz").poses == []
    save_recording(tmp_path / "again.json.gz", recording := load_recording(FIXTURES / "recording-v2.json.gz"))
    again = json.loads(gzip.decompress((tmp_path / "again.json.gz").read_bytes()))
    assert again["poses"] == content_of("recording-v2.json.gz")["poses"]
    assert [(match.map, len(match.tracks)) for match in recording.poses] == [("DM-Box", 2)] * 2


def test_a_map_of_format_2_opens_whole(tmp_path):
    save_map(tmp_path / "again.map", level := read_map_file(FIXTURES / "works-v2.map"))
    assert json.loads(gzip.decompress((tmp_path / "again.map").read_bytes())) == content_of("works-v2.map")
    assert [len(parts) for parts in (level.lifts, level.doors, level.volumes, level.zones)] == [1, 1, 3, 3]


def test_a_replay_of_format_4_opens_whole(tmp_path):
    save_replay(tmp_path / REPLAY, replay := load_replay(FIXTURES / "baths-v4.replay.json.gz"))
    again, stored = json.loads(gzip.decompress((tmp_path / REPLAY).read_bytes())), content_of("baths-v4.replay.json.gz")
    assert (again["level"], again["frames"]) == (stored["level"], stored["frames"])
    assert max(frame.doors[0] for frame in replay.frames) == 1
