"""Builds a blueprint's doors, volumes and zones."""

import numpy as np

from gamebots_client.kernels.vectors import vec
from gamebots_sim.level import Door, Level, Split, Volume, Zone
from gamebots_sim.maps.blueprint_schema import Blueprint, RoomBox, SlidingDoor

USUAL_ZONE = -1  # As a side of a split, this leads to the level's first zone.


def add_regions(level: Level, plan: Blueprint) -> None:
    """Give a level the blueprint's gravity, its volumes, and a zone for each room that has a kill height."""
    level.gravity = plan.gravity
    level.volumes = [
        *[Volume(box.low, box.high, 0, gravity=box.gravity) for box in plan.low_gravity.values()],
        *[Volume(pool.low, pool.high, 0, water=True) for pool in plan.water.values()],
        *[Volume(lava.low, lava.high, lava.damage) for lava in plan.lava.values()],
    ]
    pits = [(room, room.kill_height) for room in plan.rooms.values() if room.kill_height is not None]
    for number, (room, kill_height) in enumerate(pits):
        level.zones.append(Zone(kill_height, bounds=(room.low, room.high), name=f"ZoneInfo{number}"))
        level.splits += _splits_of(room, len(level.splits), -len(level.zones), is_last=number == len(pits) - 1)


def _splits_of(room: RoomBox, first: int, zone: int, *, is_last: bool) -> list[Split]:
    """Return a room's six planes, facing inwards. A place behind any of them is tried against the next room's."""
    planes = [(normal, low) for normal, low in zip(np.eye(3), room.low)]
    planes += [(-normal, -high) for normal, high in zip(np.eye(3), room.high)]
    after = first + len(planes)
    fronts = [*range(first + 1, after), zone]
    back = USUAL_ZONE if is_last else after
    return [Split(vec(normal.tolist()), distance, back, front) for (normal, distance), front in zip(planes, fronts)]


def build_door(door: SlidingDoor, point: int) -> Door:
    """Return the level's door for one of a blueprint, given the index of the nav point in its doorway."""
    axis = "xyz".index(door.slides[1])
    closed = np.array([door.low, door.high])
    opened = closed.copy()
    opened[:, axis] += (closed[1, axis] - closed[0, axis]) * (1 if door.slides[0] == "+" else -1)
    trigger = closed + np.outer([-1, 1], [door.reach, door.reach, 0])
    at_rest, moved, touched = ((vec(box[0].tolist()), vec(box[1].tolist())) for box in (closed, opened, trigger))
    return Door(at_rest, moved, touched, door.travel, door.wait, point=point)
