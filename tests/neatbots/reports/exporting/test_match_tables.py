"""A replay's tables have a row for each player and event, and credit whoever held the seat at the time."""

import csv

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_client.play.modes import BLUE, NO_TEAM, RED
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.host.host import Control, Host
from gamebots_sim.maps.loading import load_level
from gamebots_sim.snapshot import POSE, GameStatus
from gamebots_sim.state.effects import EFFECT, EffectKind
from gamebots_sim.weapons.tables import DamageType
from neatbots.recordings.replays.frames import UNKNOWN, Camera, Frame
from neatbots.recordings.replays.replay import Replay
from neatbots.reports.exporting.matches import export_match, tables_of

ARRIVAL, SHOT, HIT, KILL = EffectKind.ARRIVAL, EffectKind.SHOT, EffectKind.HIT, EffectKind.KILL


def effect(kind, seat, other=NOBODY, what=0, amount=0, time=0.5):
    return time, kind, seat, other, what, amount, (1.26, -2.0, 3.0), (0, 0, 0)


def frame(time, names, *effects, dead=(), **more):
    poses = np.zeros(len(names), POSE)
    poses["alive"] = [bool(name) and seat not in dead for seat, name in enumerate(names)]
    poses["location"] = np.arange(3 * len(names)).reshape(-1, 3)
    nothing = np.zeros(0)
    return Frame(time, names, poses, nothing, nothing, nothing, {}, effects=np.array(list(effects), EFFECT), **more)


def replay_of(*frames):
    return Replay(load_level("DM-Box"), frames=list(frames))


def rows(table, *columns):
    return list(zip(*[table[name] for name in columns or table], strict=True))


def credits(*frames):
    return rows(tables_of(replay_of(*frames)).events, "event", "seat", "player", "other_seat", "other")


@settings(max_examples=30)
@given(st.lists(st.lists(st.sampled_from(["", "Ann", "Bo"]), max_size=3), min_size=1, max_size=4))
def test_there_is_a_row_for_each_taken_seat_and_none_for_an_empty_one(seatings):
    frames = [
        frame(
            time, names, *[effect(SHOT, seat) for seat in range(3)], logs=[(seat, "hi") for seat in range(len(names))]
        )
        for time, names in enumerate(seatings)
    ]
    events, trajectories, _ = tables_of(replay_of(*frames))
    taken = [(time, seat, name) for time, names in enumerate(seatings) for seat, name in enumerate(names) if name]
    assert rows(trajectories, "time", "seat", "player") == taken
    assert set(events["player"]) == {name for _, _, name in taken}


@pytest.mark.parametrize("names_after", [["Ann", ""], ["Ann"]])
def test_a_player_who_left_keeps_what_it_did_and_suffered_just_before(names_after):
    last = frame(1, names_after, effect(HIT, 1, 0), effect(KILL, 0, 1))
    assert credits(frame(0, ["Ann", "Bo"]), last) == [("hit", 1, "Bo", 0, "Ann"), ("kill", 0, "Ann", 1, "Bo")]


def test_a_seat_that_changes_hands_between_two_frames_is_the_newcomers_from_its_spawn():
    happened = effect(ARRIVAL, 1), effect(KILL, 0, 1), effect(ARRIVAL, 1), effect(HIT, 0, 1), effect(ARRIVAL, 0)
    assert credits(frame(0, ["Ann", "Bo"]), frame(1, ["Ann", "Cy"], *happened)) == [
        ("arrival", 1, "Bo", None, None),
        ("kill", 0, "Ann", 1, "Bo"),
        ("arrival", 1, "Cy", None, None),
        ("hit", 0, "Ann", 1, "Cy"),
        ("arrival", 0, "Ann", None, None),
    ]


def test_a_shot_before_the_newcomers_only_spawn_is_the_leavers():
    found = credits(frame(0, ["Bo"]), frame(1, ["Cy"], effect(SHOT, 0), effect(ARRIVAL, 0)))
    assert [row[2] for row in found] == ["Bo", "Cy"]


@pytest.mark.parametrize(("dead", "shooter"), [((0,), "Bo"), ((), "Cy")])
def test_a_newcomer_who_never_spawned_is_credited_only_if_it_took_over_the_body(dead, shooter):
    assert credits(frame(0, ["Bo"]), frame(1, ["Cy"], effect(SHOT, 0), dead=dead)) == [("shot", 0, shooter, None, None)]


def test_a_visitor_whom_no_frame_saw_has_no_rows_but_its_victim_keeps_its_own():
    visit = frame(1, ["Ann", ""], effect(ARRIVAL, 1), effect(HIT, 1, 0), effect(HIT, 0, 1))
    assert credits(frame(0, ["Ann", ""]), visit) == [("hit", None, None, 0, "Ann"), ("hit", 0, "Ann", None, None)]


def test_people_who_come_and_go_in_a_hosted_match_each_get_their_own_arrival():
    host, frames, camera = Host(load_level("DM-Box"), 0, None), [], Camera()
    for name in ("Ann", "Bo", "Cy", None):
        for member in list(host.members.values()):
            host.step(0.05)
            host.leave(member)
        if name:
            host.join(Seat(EXTERNAL, name), Control.COMMANDS)
        host.step(0.05)
        frames.append(camera.take(host.snapshot(), host.members))
    events, trajectories, _ = tables_of(replay_of(*frames))
    happened = rows(events, "event", "player")
    assert [player for event, player in happened if event == "arrival"] == ["Ann", "Bo", "Cy"]
    assert events["player"] == sorted(events["player"])
    assert trajectories["player"] == ["Ann", "Bo", "Cy"]


def test_each_row_has_its_own_seats_team_at_that_moment():
    def with_teams(time, teams):
        return frame(time, ["Ann", "", "Bo", "Cy"], game_status=GameStatus(teams, [0] * 4, [0, 0], 0, [], ""))

    replay = replay_of(with_teams(0, [BLUE, BLUE, RED, NO_TEAM]), with_teams(1, [RED, RED, RED, BLUE]))
    assert tables_of(replay).trajectories["team"] == ["blue", "red", None, "red", "red", "blue"]
    assert tables_of(replay_of(frame(0, ["Ann"]))).trajectories["team"] == [None]


def test_each_kind_of_event_has_the_columns_that_apply_to_it_in_the_order_of_time():
    happened = (
        effect(SHOT, 1, other=0, what=WEAPON_NAMES.index("minigun"), amount=1, time=0.2),
        effect(EffectKind.BEAM, 1),
        effect(EffectKind.PICKUP, 0, what=0, amount=9, time=0.1),
        effect(HIT, 1, 0, DamageType.Rocket, 45, time=0.3),
        effect(KILL, NOBODY, 0, UNKNOWN, 45, time=0.4),
    )
    events = tables_of(replay_of(frame(0.5, ["Ann", "Bo"], *happened, logs=((1, "got her"),)))).events
    assert rows(events) == [
        (0.1, "pickup", 0, "Ann", None, None, PICKUP_NAMES[0], None, 1.3, -2, 3),
        (0.2, "shot", 1, "Bo", None, None, "minigun", 1, 1.3, -2, 3),
        (0.3, "hit", 1, "Bo", 0, "Ann", "Rocket", 45, 1.3, -2, 3),
        (0.4, "kill", None, None, 0, "Ann", None, None, 1.3, -2, 3),
        (0.5, "log", 1, "Bo", None, None, "got her", None, 3, 4, 5),
    ]


def test_events_of_one_moment_stay_in_the_order_in_which_they_happened():
    found = credits(frame(1, ["Ann", "Bo"], effect(SHOT, 1), effect(HIT, 1, 0)))
    assert [row[0] for row in found] == ["shot", "hit"]


def test_the_files_have_the_tables_rows_and_a_heading_even_with_none(tmp_path):
    replay = replay_of(frame(0.25, ["", "Bo"]))
    replay.frames[0].poses[["health", "weapon"]][1] = 70, WEAPON_NAMES.index("link_gun")
    folder = tmp_path / "new" / "tables"
    export_match(replay, folder)
    events, trajectories = export_match(replay, folder)
    assert (events, trajectories) == (folder / "events.csv", folder / "trajectories.csv")
    assert events.read_text().startswith("time,event,seat,player,")
    (row,) = csv.DictReader(trajectories.read_text().splitlines())
    columns = "time", "seat", "player", "x", "z", "weapon", "health"
    assert [row[name] for name in columns] == ["0.25", "1", "Bo", "3", "5", "link_gun", "70"]
    assert "neatbots_version" in row
    assert tables_of(replay).provenance["settings"] == {"map": "DM-Box"}
