"""Playable levels in the game's own format, in a folder that is laid out as the game's is."""

import numpy as np

from gamebots_sim.maps.voxels import surface_of
from tests.support.level_writer import (
    Byte,
    LevelWriter,
    Name,
    Package,
    Rotator,
    box_quads,
    box_triangles,
    polygons_of,
)

ROOM = (-600, -600, 0), (600, 600, 500)


def a_room(version=128):
    """An empty room with two linked starts and an item."""
    level = LevelWriter(polygons_of(box_quads(*ROOM)), version)
    level.starts = [level.actor("PlayerStart", (x, -500, 46)) for x in (-500, 500)]
    level.chain(*level.starts, level.item("XPickups.MiniHealthPack", (500, 500, 0)))
    return level


def carved(rooms):
    borders = [np.unique([box[side][axis] for box in rooms for side in (0, 1)]).astype(float) for axis in range(3)]
    air = np.zeros([len(axis) - 1 for axis in borders], bool)
    for low, high in rooms:
        air[tuple(slice(*np.searchsorted(borders[axis], (low[axis], high[axis]))) for axis in range(3))] = True
    return surface_of(air, borders)


def write_works(game):
    """Write DM-Works, which has one of everything, with an item that can be reached only by each. Return its file.

    A hall has a balcony that a lift serves, a ledge that a pad throws to, a pool, a lava trench and a deadly pit. A
    door leads to one side room, and only a teleporter to another, which has low gravity.
    """
    rooms = [
        ((0, 0, 0), (2400, 2000, 700)),  # The hall.
        ((-500, 0, 300), (0, 600, 700)),  # The balcony.
        ((2400, 0, 260), (2900, 600, 700)),  # The ledge.
        ((300, 1300, -320), (900, 1900, 0)),  # The pool.
        ((1100, 900, -100), (1300, 1500, 0)),  # The trench.
        ((1900, 1600, -900), (2300, 1900, 0)),  # The pit.
        ((1100, -200, 0), (1300, 0, 200)),  # The doorway.
        ((900, -700, 0), (1500, -200, 300)),
        ((4000, 0, 0), (4800, 800, 600)),
    ]
    triangles = carved(rooms)
    is_pit = (triangles[..., 0].min(axis=1) >= 1900) & (triangles[..., 2].min(axis=1) < 0)
    level = LevelWriter(polygons_of(triangles[~is_pit]) + polygons_of(triangles[is_pit], zone=2))
    level.zones = [
        0,
        level.actor("ZoneInfo", (500, 500, 100)),
        level.actor("ZoneInfo", (2100, 1700, -400), KillZ=-200.0),
    ]
    level.tree = [((0, 0, 1, 0), (1, -1), (0, 1)), ((1, 0, 0, 1800), (-1, -1), (1, 2))]
    level.actor("DefaultPhysicsVolume")

    def node(x, y, floor=0, kind="PathNode", **properties):
        return level.actor(kind, (x, y, floor + 46), **properties)

    west, middle = node(500, 800, kind="PlayerStart"), node(1200, 500)
    east = node(1900, 900, kind="PlayerStart", Rotation=Rotator(yaw=32768), TeamNumber=Byte(1))
    south = node(1600, 1750, kind="PlayerStart", Rotation=Rotator(yaw=-16384))
    level.chain(west, middle, east, south, node(1200, 1750), node(1000, 1150, kind="XGame.xRedFlagBase"), west)
    level.link(west, south)  # It leads through the lava.

    lift = level.mover(
        (0, 200, -14), (200, 400, 2), (0, 0, 298), InitialState=Name("StandOpenTimed"), MoveTime=1.5, DelayTime=0.25
    )
    below, above = node(350, 300, kind="LiftExit", MyLift=lift), node(-100, 300, 300, kind="LiftExit", MyLift=lift)
    level.chain(below, node(100, 300, 2, kind="LiftCenter", MyLift=lift), above, flags=32)
    level.chain(west, below, middle)
    level.chain(
        above,
        level.item("XGame.xWeaponBase", (-350, 300, 300), WeaponType=level.imported("Class", "XWeapons.FlakCannon")),
    )

    level.mover((1100, -110, 0), (1300, -90, 200), (0, 0, 200))
    level.chain(middle, node(1200, 100), node(1200, -300), level.item("XGame.ShieldCharger", (1400, -550, 0)))

    level.volume("WaterVolume", (300, 1300, -320), (900, 1900, -20))
    afloat = node(600, 1420, -100)
    level.chain(west, node(600, 1200), afloat, level.item("XPickups.MiniHealthPack", (600, 1750, -320)), flags=4)
    level.volume("XGame.LavaVolume", (1100, 900, -100), (1300, 1500, -10))

    ledge = level.item("XGame.HealthCharger", (2600, 300, 260))
    pad = node(2000, 300, kind="XGame.UTJumpPad", JumpTarget=ledge, JumpVelocity=(440.0, 0.0, 840.0))
    level.link(middle, pad)
    level.link(pad, ledge, 256)
    level.link(ledge, landing := node(2250, 520))
    level.chain(landing, east)

    here = node(2250, 1200, kind="Teleporter", Tag=Name("Hall"), URL="Vault", Rotation=Rotator(yaw=32768))
    there = node(4150, 400, kind="Teleporter", Tag=Name("Vault"), URL="hall")
    level.chain(east, here)
    level.chain(there, level.item("XWeapons.FlakAmmoPickup", (4600, 400, 0)))
    level.volume("PhysicsVolume", (4000, 0, 0), (4800, 800, 600), Gravity=(0.0, 0.0, -300.0))

    crates = Package()
    crates.mesh("Crate", box_triangles((-50, -50, 0), (50, 50, 120)), outer=crates.add("Core.Package", "Boxes"))
    crates.save(game / "StaticMeshes" / "WorksMeshes.usx")
    level.actor("StaticMeshActor", (1600, 1100, 0), StaticMesh=level.imported("StaticMesh", "worksmeshes.Boxes.Crate"))
    level.volume("BlockingVolume", (0, 1000, 0), (200, 2000, 700))
    return level.save(game / "Maps" / "DM-Works.ut2")
