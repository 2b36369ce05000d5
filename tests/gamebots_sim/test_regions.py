"""Water, doors, low gravity and kill heights, in the simulator and on the wire."""

from dataclasses import replace

import numpy as np
import pytest

import neatbots
from gamebots_client.play.match import Match, Seat
from gamebots_client.play.orders import Leap, Movement
from gamebots_client.protocol.messages import parse_message
from gamebots_client.world.level_info import LevelInfo
from gamebots_sim.host.controls import Key, PersonInput
from gamebots_sim.host.host import Control, Host
from gamebots_sim.level import Zone
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.map_file import level_as_data, level_from_data
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer
from neatbots.recordings.replays.replay import load_replay
from tests.neatbots.players.test_opponents import arrivals
from tests.support.rig import FIXTURES, Range, Served

BATHS = str(FIXTURES / "DM-Baths.yaml")


@pytest.fixture
def field():
    return Range(BATHS)


def swim_to(field, pawn, *place):
    field.order(pawn, movement=Movement.TO, first=place, second=place)


def test_every_item_of_a_blueprint_with_water_and_a_door_is_reached_and_no_path_leads_into_its_pit():
    level = load_level(BATHS)
    assert arrivals(level, tries=2).all()
    assert level.graph.arrays.points["connected"].all()
    assert not any(point.location[0] > 1500 and point.location[2] < 0 for point in level.points)


def test_a_map_file_keeps_all_of_it():
    level = load_level(BATHS)
    again = level_from_data(level_as_data(level))
    assert (again.doors, again.volumes, again.zones, again.splits) == (
        level.doors,
        level.volumes,
        level.zones,
        level.splits,
    )


def test_a_body_swims_at_220_in_any_direction(field):
    pawn = field.put(300, 800, -330)
    swim_to(field, pawn, 900, 1200, -100)
    field.run(1)
    assert np.linalg.norm(pawn.velocity) == pytest.approx(220)
    assert pawn.velocity[2] == pytest.approx(220 * 230 / np.linalg.norm([600, 400, 230]), abs=3)


def test_a_body_floats_with_its_head_out_and_needs_a_jump_to_get_out(field):
    pawn = field.put(600, 900, -200)
    swim_to(field, pawn, 600, 500, 44)
    field.run(25)
    assert (pawn.health, pawn.location[1]) == (100, pytest.approx(725, abs=1))
    assert -20 - 38 - 3 < pawn.location[2] < -20 - 25
    field.order(pawn, jump=Leap.DOUBLE)
    field.run(2)
    assert (pawn.grounded, pawn.location[2]) == (True, 44)


def test_a_body_drowns_by_5_every_2_seconds_after_20(field):
    pawn = field.put(600, 800, -300)
    field.run(24.5)
    times, damages = zip(*field.blows(pawn))
    assert (times, damages) == (pytest.approx([20.05, 22.05, 24.05], abs=0.11), (5, 5, 5))


def test_a_person_swims_up_with_the_jump_key_and_down_by_looking_down(field):
    member = field.host.join(Seat({}), Control.PERSON)
    member.pawn.has_start, member.pawn.location = True, (600, 1000, -300)
    field.run(0.2)
    member.controls.give(PersonInput(Key.JUMP))
    field.run(1.5)
    assert member.pawn.location[2] > -65
    member.controls.give(PersonInput(Key.FORWARD, pitch=-1.2, view=member.controls.view))
    field.run(1)
    assert member.pawn.location[2] < -200


def test_an_evolved_bot_keeps_afloat_whatever_its_network_says():
    idle = neatbots.load_bot(FIXTURES / "default-v1").player
    seat = Seat(idle | {"genome": idle["genome"] | {"links": []}})
    session = SimSession(load_level(BATHS), [Match(BATHS, 0, 30, (seat,))], CompositePlayer)
    session.games["pawns"]["has_start"], session.games["pawns"]["location"] = True, (600, 1000, -300)
    session.advance(1)
    assert session.percepts["in_water"][0]
    session.advance(29)
    assert session.result().tallies["damage_taken"][0] == 0


@pytest.mark.parametrize(("x", "height"), [(200, 340**2 / 600), (700, 340**2 / 1900)])
def test_a_jump_is_as_high_as_the_gravity_there_allows(field, x, height):
    pawn = field.put(x, 350)
    field.order(pawn, jump=Leap.SINGLE)
    field.until(lambda: pawn.velocity[2] <= 0)
    assert pawn.location[2] - 44 == pytest.approx(height, abs=1.5)


def test_a_grenade_falls_by_the_levels_gravity():
    def fall(gravity):
        field = Range(BATHS)
        field.game["volumes"]["gravity"][0] = gravity
        pawn = field.put(50, 50)
        field.arm(pawn, "bio_rifle")
        field.tap(pawn, (350, 350, 82))
        before = field.game["projectiles"]["velocity"][0, 2]
        field.run(0.05)
        return (before - field.game["projectiles"]["velocity"][0, 2]) / 0.05

    assert [fall(300), fall(500)] == pytest.approx([300, 500])


def test_a_door_hides_opens_for_a_body_and_closes_behind_it(field):
    def is_open():
        return field.host.snapshot(0.25).doors[0]

    watcher, pawn = field.put(2600, 300, yaw=180), field.put(1700, 300)
    assert field.host.aimed_at(field.host.members[int(watcher.slot)]) == -1
    field.move(pawn, 2400, 350)
    field.until(is_open)
    assert pawn.location[0] == pytest.approx(2090 - 100 - 25, abs=45)
    assert field.until(lambda: is_open() == 1) == pytest.approx(0.45, abs=0.06)
    assert field.until(lambda: not is_open()) == pytest.approx(2.5, abs=0.06)
    assert pawn.location[0] > 2350


def test_a_door_does_not_close_on_a_body(field):
    field.put(1990, 300)
    field.run(0.6)
    shares = []
    for _ in range(200):
        field.run(0.05)
        shares.append(field.host.snapshot(0.25).doors[0])
    assert min(shares) > 0.9


def test_a_room_kills_below_its_own_kill_height_only(field):
    in_pit, in_pool = field.put(1700, 1250, -200), field.put(600, 1000, -340)
    field.until(lambda: in_pit.deaths)
    assert field.game["kills"]["location"][0, 2] == pytest.approx(-310, abs=12)
    assert in_pool.deaths == 0


def test_a_soft_kill_height_spares_a_body_in_the_air_for_2000_more():
    level = replace(load_level("DM-Box"), zones=[Zone(1000, soft=True)])
    host = Host(level, 0, CompositePlayer)
    pawn = host.join(Seat({"type": "native", "skill": 7})).pawn
    pawn.has_start, pawn.location = True, np.add(level.points[0].location, (0, 0, 150))
    while not pawn.deaths:
        host.step(0.05, ask_players=False)
    assert host.game["kills"]["location"][0, 2] == 44


def test_a_replay_keeps_the_doors(tmp_path):
    (file,) = neatbots.evaluate("hunter", opponents=0, map=BATHS, matches=1, seconds=30, replays=tmp_path).replays
    assert {0, 1} < {frame.doors[0] for frame in load_replay(file).frames}


def test_the_mock_reports_water_and_zones_in_the_protocols_words():
    wire = Served(maps=(BATHS,)).wire()
    wire.say("INIT {Location 600,1000,-200}", wait=0.3)
    assert wire.lines("VCH") == [
        "VCH {Id DM-Baths.WaterVolume1} {ZoneVelocity 0.00,0.00,0.00} {ZoneGravity 0.00,0.00,-950.00} "
        "{GroundFriction 8.00} {FluidFriction 2.40} {TerminalVelocity 2500.00} {WaterVolume True} {PainCausing False} "
        "{Destructive False} {DamagePerSec 0.00} {DamageType None} {NoInventory False} {MoveProjectiles False} "
        "{NeutralZone False}"
    ]
    wire.say("RESPAWN {StartLocation 1700,1250,-100}", wait=0.3)
    assert wire.lines("ZCB")[0] == "ZCB {Id DM-Baths.ZoneInfo0}"


def test_the_mock_lists_a_door_and_reports_it_moving():
    wire = Served(maps=(BATHS,)).wire()
    lines = wire.say("READY", wait=0.1)
    assert (
        "NAV {Id DM-Baths.Door5} {Location 2100.00,300.00,47.00} {Visible false} {Door True} {Mover DM-Baths.Mover0}"
        in lines
    )
    assert (wire.last("MOV")["MoveTime"], wire.last("MOV")["OpenTime"]) == ("0.50", "2.00")
    wire.say("INIT {Location 1990,300,44}", wait=0.35)
    assert (wire.last("MOV")["IsMoving"], wire.vector("MOV", "Velocity")[2] > 0) == ("True", True)


@pytest.mark.parametrize(
    ("link", "kept"),
    [
        ("{Flags 1} {CollisionR 25} {CollisionH 44}", 1),
        ("{Flags 4}", 1),
        ("{Flags 32} {CollisionR 20} {CollisionH 20}", 1),
        ("{Flags 1} {CollisionR 24} {CollisionH 100}", 0),
        ("{Flags 1} {CollisionR 72} {CollisionH 43}", 0),
        ("{Flags 64} {CollisionR 72} {CollisionH 100}", 0),
        ("{Flags 256} {CollisionR 72} {CollisionH 100} {NeededJump 0.00,0.00,900.00}", 0),
    ],
)
def test_a_client_drops_the_links_that_it_cannot_take(link, kept):
    lines = ["NAV {Id A} {Location 0,0,0}", f"INGP {{Id B}} {link}", "NAV {Id B} {Location 99,0,0}"]
    assert len(LevelInfo(map(parse_message, lines)).graph.links) == kept
