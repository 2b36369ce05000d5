"""Nothing but the play tells a person's clip from a bot's."""

import numpy as np
import pytest

from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.sight_lines import lines_clear
from neatbots.errors import BadInput
from neatbots.recordings.demonstrations.tracks import TRACKED_POSE, MatchTracks, Track
from neatbots.recordings.people import clips
from neatbots.recordings.people.clips import ClipPool
from neatbots.recordings.people.fitting import fitted_parts
from neatbots.recordings.people.identity import bot_digest
from neatbots.recordings.people.sources import People, PersonsPlay, find_people
from neatbots.runs.bot_lookup import find_bot
from tests.support.rig import RANGE

# DM-Range has a floor at 0, a wall from x = 0 to 20 beyond y = 600, and a lintel 70 high from y = 1000 to 1100.
STANDING = 44


def a_run(xs, y=0, z=STANDING, **fields):
    poses = np.zeros(len(xs), TRACKED_POSE)
    poses["time"], poses["alive"] = np.arange(len(xs)) / 4, True
    poses["location"][:, 0], poses["location"][:, 1], poses["location"][:, 2] = xs, y, z
    for name, value in fields.items():
        poses[name] = value
    return poses


def fitted(poses):
    return [part["location"].tolist() for part in fitted_parts(poses, load_level(RANGE))]


def test_a_run_through_a_wall_is_cut_at_the_wall():
    before, after = fitted(a_run([-250, -150, -50, 70, 170], y=800))
    assert ([x for x, _, _ in before], [x for x, _, _ in after]) == ([-250, -150, -50], [70, 170])


def test_a_body_that_overlaps_a_wall_is_pushed_out_by_its_radius():
    assert fitted(a_run([-200, -100, -10], y=800))[0][-1] == [-25, 800, STANDING]


@pytest.mark.parametrize("error", [-20, 12])
def test_a_jump_keeps_its_height_over_a_floor_that_was_rebuilt_too_high_or_too_low(error):
    heights = np.array([0, 0, 3, 0, 55, 51, 0, 0, 0])
    (part,) = fitted(a_run(np.arange(9) * 100, z=STANDING + error + heights))
    assert [z - STANDING for _, _, z in part] == [0, 0, 0, 0, 55, 51, 0, 0, 0]


def test_the_top_of_a_low_hop_is_not_taken_for_standing():
    (part,) = fitted(a_run(np.arange(5) * 100, z=STANDING + np.array([0, 0, 28, 0, 0])))
    assert part[2][2] == STANDING + 28


def test_a_walk_along_a_ledge_that_the_level_lacks_is_left_out():
    heights = np.array([0, 0, 0, 60, 60, 60, 0, 0])
    parts = fitted(a_run(np.arange(8) * 100, z=STANDING + heights))
    assert [[x for x, _, _ in part] for part in parts] == [[0, 100, 200], [600, 700]]


def test_a_long_fall_is_kept():
    heights = [480, 450, 361, 213, 5, 0, 0]
    assert [len(part) for part in fitted(a_run(np.arange(7) * 100, z=np.add(heights, STANDING)))] == [7]


def test_only_a_crouching_body_passes_under_a_low_lintel():
    ys = [850, 950, 1050, 1150, 1250]
    assert [len(part) for part in fitted(a_run([-1900] * 5, y=ys, z=29, crouched=True))] == [5]
    assert [len(part) for part in fitted(a_run([-1900] * 5, y=ys))] == [2, 2]


def a_pool(poses, others=(), name="Ann", kind="person", bots=("hunter",), against=None, seconds=2):
    track = Track(name, kind, poses)
    people = People([PersonsPlay("one", track, MatchTracks("DM-Range", [track, *others]))])
    return ClipPool(people, [*map(find_bot, bots)], against and find_bot(against), str(RANGE), seconds, 0)


def peoples_clips(pool):
    return [clip for _, clip in pool._people]


def test_clips_are_cut_from_either_side_of_a_wall_and_never_through_it():
    pool = a_pool(a_run(np.arange(-1050, 1000, 100), y=800))
    spans = sorted(clip.poses["location"][[0, -1], 0, 0].tolist() for clip in peoples_clips(pool))
    assert spans == [[-1050, -250], [50, 850]]


def test_recordings_that_fit_nowhere_in_the_level_are_refused():
    with pytest.raises(BadInput, match="walls and floors of this DM-Range"):
        a_pool(a_run(np.arange(30) * 50, z=300))


def test_people_who_gave_no_name_are_not_taken_for_one_person():
    def key(name, y):
        return peoples_clips(a_pool(a_run(np.arange(9) * 100, y=y), name=name))[0].player.key

    assert key("Ann", 0) == key("Ann", 100) and key("Player", 0) != key("Player", 100)


def test_a_clip_has_the_same_digest_in_every_round_and_no_other_clip_has_it():
    def digests():
        return {clip.digest for clip in peoples_clips(a_pool(a_run(np.arange(25) * 100)))}

    assert digests() == digests() and len(digests()) == 3


def test_an_observed_player_whose_opponents_were_not_recorded_is_not_shown_firing_at_nobody():
    poses = a_run(np.arange(9) * 100, firing=True, pitch=0.3)
    (observed,), (recorded,) = (peoples_clips(a_pool(poses, kind=kind)) for kind in ("observed", "person"))
    assert recorded.poses["firing"].all() and not observed.poses["firing"].any() and not observed.poses["pitch"].any()


@pytest.mark.parametrize(
    ("against", "expected"), [(None, ["random", "hunter3", "hunter", "hunter"]), ("native2", ["native2"] * 4)]
)
def test_a_bot_meets_the_bots_that_the_person_met(monkeypatch, against, expected):
    poses, matches = a_run(np.arange(9) * 100), []

    def play(match):
        matches.append(match)
        return MatchTracks("DM-Range", [Track("it", "bot", poses)])

    monkeypatch.setattr(clips, "track_players", play)
    met = [("random 2", "bot"), ("hunter3", "bot"), ("my-run", "bot"), ("random", "person")]
    pool = a_pool(poses, [Track(name, kind, poses) for name, kind in met], bots=["coach"], against=against)
    clip = pool._of_a_bot(pool._people[0][0])
    assert [seat.name for seat in matches[0].seats] == ["coach", *expected]
    assert clip.player == ("coach", "bot", bot_digest(find_bot("coach").player))


@pytest.mark.slow
def test_no_clip_of_real_people_passes_through_a_level_rebuilt_from_its_navmesh(shared):
    people = find_people(sorted((shared / "human").glob("*-DM-Asbestos-*")))
    pool = ClipPool(people, [find_bot("hunter")], None, str(shared / "maps" / "DM-Asbestos"), 8, 0)
    paths = [clip.poses["location"][:, 0] for clip in peoples_clips(pool)]
    assert len(paths) > 80 and all(lines_clear(pool.level, path[:-1], path[1:]).all() for path in paths)
