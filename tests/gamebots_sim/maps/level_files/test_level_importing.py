"""What the simulator makes of each thing in a level file."""

import math

import numpy as np
import pytest

import neatbots
from gamebots_client.level.catalogue import PICKUP_NAMES
from gamebots_client.level.navgraph import PointKind
from gamebots_client.play.match import Match, Seat
from gamebots_sim.errors import MapError
from gamebots_sim.geometry import building
from gamebots_sim.level import Door, Lift
from gamebots_sim.maps import level_cache
from gamebots_sim.maps.level_files.importing import read_level_file
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.map_file import level_as_data
from gamebots_sim.maps.sight_lines import are_in_lava, lines_clear
from gamebots_sim.session import SimSession
from gamebots_sim.stepping.traps import safe_ground
from neatbots.players.composite import CompositePlayer
from tests.neatbots.players.test_opponents import arrivals
from tests.support.level_writer import Byte, Name, Package, Polygon, Rotator, box_quads, box_triangles, polygons_of
from tests.support.rig import Range
from tests.support.written_levels import a_room, write_works

SCREEN = (-10, -300, 0), (10, 300, 400)  # It stands across the middle of the room.


@pytest.fixture(scope="module")
def works_file(tmp_path_factory):
    return write_works(tmp_path_factory.mktemp("game"))


@pytest.fixture(scope="module")
def works(works_file):
    return load_level(str(works_file))


@pytest.fixture
def save(tmp_path):
    return lambda writer: str(writer.save(tmp_path / "Maps" / "DM-Room.ut2"))


def links_of(level):
    names = [point.id.partition(".")[2] for point in level.points]
    return {(names[start], names[end]): jump for start, end, jump in level.links}


def what_is_stopped(file):
    """Whether a body and a line of sight are stopped on their way across the middle of the room."""
    field = Range(file)
    pawn = field.put(-200, 0)
    field.move(pawn, 200, 0)
    field.run(1.5)
    (is_clear,) = lines_clear(field.host.level, np.array([[-200, 0, 80]]), np.array([[200, 0, 80]]))
    return pawn.location[0] < 0, not is_clear


def test_every_item_of_a_level_with_one_of_everything_is_reached(works):
    assert len(works.items) == 5
    assert arrivals(works, tries=3).all()


def test_nothing_in_that_level_is_guessed_and_no_rule_clears_its_pits(works):
    assert works.guesses == []
    assert len(safe_ground(works)) == 0


def test_its_lift_door_and_pad_are_as_the_file_has_them(works):
    lift = Lift(8, (0, 200, 2), (200, 400, 300), travel=1.5, wait=4, delay=0.25, depth=35, name="Mover0")
    closed, opened = ((1100, -110, 0), (1300, -90, 200)), ((1100, -110, 200), (1300, -90, 400))
    assert works.movers == [lift, Door(closed, opened, ((1098, -112, -2), (1302, -88, 202)), name="Mover1")]
    assert works.pad_velocity(works.pads[0]) == (440, 0, 840)


def test_its_starts_and_items_have_the_servers_ids(works):
    starts = works.points_of(PointKind.START)
    assert [works.points[start].id for start in starts] == [f"DM-Works.PlayerStart{number}" for number in range(3)]
    assert np.abs([works.yaws[start] for start in starts]) == pytest.approx([0, math.pi, math.pi / 2])
    assert works.start_teams == {starts[1]: 1}
    assert works.points[works.flag_bases[0]].id == "DM-Works.xRedFlagBase0"
    assert [(item.id, PICKUP_NAMES[item.pickup], item.location[2]) for item in works.items[:3]] == [
        ("DM-Works.xWeaponBase0", "flak_cannon", 350),
        ("DM-Works.ShieldCharger0", "shield", 45),
        ("DM-Works.MiniHealthPack0id0", "mini_health", -300),
    ]


def test_a_link_through_lava_is_dropped(works):
    assert ("PlayerStart0", "PlayerStart2") not in links_of(works)


def test_only_the_pits_zone_kills_at_its_height(works_file):
    field = Range(str(works_file))
    in_pit, in_pool = field.put(2100, 1750, -100), field.put(600, 1750, -270)
    field.run(1)
    assert (in_pit.deaths, in_pool.deaths) == (1, 0)


def test_links_that_a_remote_bot_cannot_take_are_dropped(save):
    level = a_room()
    level.volume("BlockingVolume", (-600, 300, 0), (-300, 600, 100))
    level.volume("BlockingVolume", (-200, 300, 0), (100, 600, 300))
    here = level.actor("PathNode", (-300, 100, 46), name="Here")
    cases = {
        "Forbidden": {"flags": 128},
        "Ladder": {"flags": 64},
        "Narrow": {"radius": 24},
        "Low": {"half_height": 43},
        "Plain": {},
    }
    for name, link in cases.items():
        level.link(here, level.actor("PathNode", (0, 0, 46), name=name), **link)
    level.link(here, level.actor("PathNode", (-400, 400, 146), name="Step"))
    level.link(here, level.actor("PathNode", (-100, 400, 346), name="TooHigh"), flags=9)
    spot = level.actor("JumpSpot", (-400, 400, 146), name="Boosted")
    level.properties_of(spot).update(UpstreamPaths={2: level.link(here, spot, 256)}, NeededJump={2: (0, 0, 900)})
    kept = {end: jump for (start, end), jump in links_of(load_level(save(level))).items() if start == "Here"}
    assert kept == {"Plain": False, "Step": True}


def test_a_level_without_links_gets_those_that_work_and_says_so(save):
    level = a_room()
    for export in level.exports:
        export["properties"].pop("PathList", None)
    level.actor("PathNode", (0, -300, 46))
    found = load_level(save(level))
    assert ("PlayerStart0", "PathNode0") in links_of(found)
    assert "it has no links" in found.guesses[0]


@pytest.mark.parametrize(
    ("flags", "stopped"), [(0, (True, True)), (0x1, (True, True)), (0x20, (True, True)), (0x8, (False, False))]
)
def test_a_wall_blocks_unless_its_surface_is_not_solid(save, flags, stopped):
    level = a_room()
    level.walls += polygons_of(box_quads(*SCREEN), flags=flags)
    assert what_is_stopped(save(level)) == stopped


@pytest.mark.parametrize(
    ("properties", "stopped"),
    [
        ({}, (True, True)),
        ({"bCollideActors": False}, (False, False)),
        ({"bBlockZeroExtentTraces": False}, (True, False)),
        ({"bBlockNonZeroExtentTraces": False}, (False, True)),
        ({"bWorldGeometry": False}, (True, False)),
        ({"bDeleteMe": True}, (False, False)),
        ({"Rotation": Rotator(roll=32768)}, (False, False)),
        ({"Location": (0, 2000, 0), "bUseCylinderCollision": True, "CollisionRadius": 1.0}, (False, False)),
        (
            {"DrawScale": 0.01, "bUseCylinderCollision": True, "CollisionRadius": 90.0, "CollisionHeight": 200.0},
            (True, True),
        ),
    ],
)
def test_a_meshs_properties_say_what_it_stops(save, properties, stopped):
    level = a_room()
    level.actor("StaticMeshActor", StaticMesh=level.mesh("Screen", box_triangles(*SCREEN)), **properties)
    assert what_is_stopped(save(level)) == stopped


@pytest.mark.parametrize(
    ("properties", "stopped"),
    [
        ({}, (True, False)),
        ({"UseSimpleLineCollision": True}, (True, True)),
        ({"UseSimpleBoxCollision": False}, (False, False)),
    ],
)
def test_a_collision_model_stands_in_for_a_mesh_where_the_mesh_says(save, properties, stopped):
    level = a_room()
    simple = level.model(polygons_of(box_quads(*SCREEN)))
    level.actor(
        "StaticMeshActor", StaticMesh=level.mesh("Pebble", box_triangles((0, 0, 0), (1, 1, 1)), simple, **properties)
    )
    assert what_is_stopped(save(level)) == stopped


@pytest.mark.parametrize(("blocked", "stopped"), [(None, True), ("Engine.Vehicle", False), ("XGame.xPawn", True)])
def test_a_blocking_volume_stops_only_bodies_of_its_classes(save, blocked, stopped):
    level = a_room()
    only = {"bClassBlocker": True, "BlockedClasses": [level.imported("Class", blocked)]} if blocked else {}
    level.volume("BlockingVolume", *SCREEN, **only)
    assert what_is_stopped(save(level)) == (stopped, False)


def test_a_mesh_is_moved_by_its_pivot_then_scaled_turned_and_placed(save):
    level = a_room()
    mesh = level.mesh("Sliver", [[(11, 2, 3), (1, 12, 3), (1, 2, 13)]] * 2)
    pose = {"PrePivot": (1, 2, 3), "DrawScale": 2.0, "DrawScale3D": (1, -2, 3), "Rotation": Rotator(16384, 16384, 0)}
    level.actor("StaticMeshActor", (100, 200, 300), StaticMesh=mesh, **pose)
    # Its x now points up, its y along -x, and its z along -y.
    assert load_level(save(level)).triangles[-1].tolist() == [[100, 200, 320], [140, 200, 300], [100, 140, 300]]


def terrain_room(**bitmaps):
    level = a_room()
    level.terrain([[(x, y, 200 + 50 * (x > 0 and y > 0)) for x in (-300, 0, 300)] for y in (-300, 0, 300)], **bitmaps)
    return level


def test_terrain_has_holes_and_turned_squares(save):
    bitmaps = {"QuadVisibilityBitmap": np.array([0b10010]), "EdgeTurnBitmap": np.array([0b10000])}
    terrain = load_level(save(terrain_room(**bitmaps))).terrain
    assert terrain[..., :2].tolist() == [
        [[0, -300], [300, -300], [300, 0]],
        [[0, -300], [300, 0], [0, 0]],
        [[0, 0], [300, 0], [0, 300]],
        [[300, 0], [300, 300], [0, 300]],
    ]


def test_terrain_bears_a_body_and_hides_only_what_is_below_it(save):
    file = save(terrain_room())
    seats = (Seat({"type": "hunter"}),) * 2
    session = SimSession(load_level(file), [Match(file, 0, 9, seats)], CompositePlayer)
    pawns = session.games["pawns"][0]
    pawns["has_start"], pawns["location"][:2], pawns["yaw"][:2] = True, [(-250, -99, 250), (-50, -99, 44)], [0, math.pi]
    session.advance(0.3)
    assert session.percepts["player_count"].tolist() == [0, 1]
    assert session.percepts["location"][0, 2] == pytest.approx(244)


def test_a_volume_keeps_its_shape_and_a_higher_priority_overrides_it(save):
    level = a_room()
    wedge = [[(0, 0, z), (400, 0, z), (0, 400, z)] for z in (0, 200)]
    sides = [[wedge[0][side], wedge[0][side - 1], wedge[1][side - 1], wedge[1][side]] for side in range(3)]
    level.volume("PhysicsVolume", (0, 0, 0), (50, 50, 200), Priority=5)
    level.actor("PhysicsVolume", Brush=level.model([*map(Polygon, wedge + sides)]), bPainCausing=True, DamagePerSec=7.0)
    level.volume("PhysicsVolume", (-500, -500, 0), (-400, -400, 200))
    found = load_level(save(level))
    assert [volume.damage for volume in found.volumes] == [7, 0]
    assert are_in_lava(found, np.array([(100, 100, 50), (300, 300, 50), (25, 25, 50)])).tolist() == [True, False, False]


def test_a_level_may_have_low_gravity(save):
    level = a_room()
    level.actor("DefaultPhysicsVolume", Gravity=(0, 0, -300))
    assert load_level(save(level)).gravity == 300


def test_a_lift_that_goes_down_and_sideways_carries_its_rider_at_a_constant_speed(save):
    level = a_room()
    level.mover(
        (-100, -100, 280),
        (100, 100, 300),
        (200, 0, -280),
        InitialState=Name("StandOpenTimed"),
        MoveTime=2.0,
        MoverGlideType=Byte(0),
    )
    field = Range(save(level))
    pawn = field.put(0, 0, 344)
    field.run(0.55)
    assert pawn.location == pytest.approx((50, 0, 274), abs=12)
    field.run(2)
    assert pawn.location == pytest.approx((200, 0, 64), abs=1)


def test_a_lifts_platform_is_its_floor_and_not_its_railing(save):
    level = a_room()
    parts = [box_triangles((-100, -100, 0), (100, 100, 20)), box_triangles((100, -100, 0), (110, 100, 120))]
    level.actor(
        "Mover",
        StaticMesh=level.mesh("Cage", np.concatenate(parts)),
        InitialState=Name("StandOpenTimed"),
        KeyPos={1: (0, 0, 200)},
    )
    (lift,) = load_level(save(level)).lifts
    assert (lift.low, lift.high) == ((-100, -100, 20), (100, 100, 220))


def test_a_trigger_opens_its_door_from_afar_and_a_mover_that_nothing_starts_is_a_wall(save):
    level = a_room()
    level.mover(*SCREEN, (0, 0, 400), InitialState=Name("TriggerOpenTimed"), Tag=Name("Gate"))
    assert what_is_stopped(save(level)) == (True, True)
    assert "stand still, since no player starts them: Mover0" in load_level(save(level)).guesses[0]
    level.actor("Trigger", (-200, 0, 40), Event=Name("gate"))
    load_level(save(level), fresh=True)
    field = Range(save(level))
    field.put(-200, 0)
    field.run(1)
    assert field.host.snapshot(0.25).doors.tolist() == [1]


def test_a_teleporter_with_two_exits_uses_both(save):
    level = a_room()
    level.actor("Teleporter", (0, 0, 46), URL="Out")
    for x in (-400, 400):
        level.actor("Teleporter", (x, 300, 46), Tag=Name("Out"))
    file = save(level)
    assert {Range(file, seed).put(0, 0).location[0] for seed in range(8)} == {-400, 400}


def test_a_class_from_a_script_package_is_traced_to_its_parent(save, tmp_path):
    scripts = Package()
    scripts.add(None, "Slime", parent=scripts.imported("Class", "Engine.LavaVolume"))
    scripts.save(tmp_path / "system" / "MYMOD.u")
    level = a_room()
    level.volume("MyMod.Slime", (0, 0, 0), (99, 99, 99))
    level.actor("OtherMod.Fountain")
    level.item("OtherMod.LaserPickup", (0, 0, 0))
    found = load_level(save(level))
    assert found.volumes[0].damage == 40
    assert [guess.rpartition(": ")[2] for guess in found.guesses] == ["LaserPickup", "Fountain (1)"]


def test_a_missing_package_is_refused_by_name_unless_its_meshes_stop_nothing(save):
    level = a_room()
    level.actor("StaticMeshActor", StaticMesh=level.imported("StaticMesh", "Ferns.Fern"), bCollideActors=False)
    assert load_level(save(level)).guesses == []
    for _ in range(2):
        level.actor("StaticMeshActor", StaticMesh=level.imported("StaticMesh", "Rocks.Big.Boulder"))
    with pytest.raises(MapError, match=r"meshes of 2 solid objects .* not found: Rocks \(2\)\. "):
        load_level(save(level), fresh=True)


def test_a_level_is_found_by_its_name_in_the_games_folder(works_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(MapError, match="UT2004_FOLDER"):
        load_level("DM-Works")
    summary = neatbots.import_map("dm-works.ut2", game=works_file.parents[1])
    monkeypatch.setenv("UT2004_FOLDER", str(works_file.parent))
    assert level_as_data(load_level(str(summary.file))) == level_as_data(load_level("works"))
    assert (summary.file.name, summary.unreachable_items) == ("DM-Works.map", ())


def test_a_level_is_imported_again_only_when_one_of_its_packages_changes(tmp_path, monkeypatch):
    file, imports = write_works(tmp_path), []
    monkeypatch.setattr(level_cache, "read_level_file", lambda *given: imports.append(1) or read_level_file(*given))
    assert level_as_data(level_cache.cached_level_file(file)) == level_as_data(level_cache.cached_level_file(file))
    assert len(imports) == 1
    Package().save(tmp_path / "StaticMeshes" / "WorksMeshes.usx")
    with pytest.raises(MapError, match=r"worksmeshes \(which lacks Boxes.Crate\)"):
        level_cache.cached_level_file(file)


def test_a_run_on_one_of_the_games_levels_goes_on_without_the_game(works_file, tmp_path):
    tiny = {"population.size": 4, "session.seconds": 2, "validation.every": 0}
    first = neatbots.train(
        tmp_path / "run", preset="reflex", settings=tiny, generations=1, map="DM-Works", game=works_file.parents[1]
    )
    assert neatbots.evaluate(first, matches=1, seconds=1).map == "DM-Works.map"
    assert neatbots.train(tmp_path / "run", generations=2).generations == 2
    assert neatbots.train(tmp_path / "run", generations=3, game=works_file.parents[1]).generations == 3


def test_a_large_levels_trees_come_back_from_the_cache_as_they_were_built(monkeypatch):
    triangles = np.random.default_rng(0).uniform(-500, 500, (30, 3, 3))
    sets = triangles, triangles[:20], triangles[20:]
    built = building.geometry_of(*sets)
    monkeypatch.setattr(building, "LARGE", 0)
    building.geometry_of(*sets)
    assert not np.array_equal(building.geometry_of(triangles, triangles[:10], triangles[10:]).faces, built.faces)
    monkeypatch.setattr(building, "build_geometry", None)
    for fresh, cached in zip(built, building.geometry_of(*sets)):
        assert type(fresh) is type(cached) or isinstance(fresh, float)
        assert np.array_equal(fresh, cached)
