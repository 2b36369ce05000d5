"""The rooms of a generated level: their sizes, what is in them, and the passages that join them."""

import random
from itertools import product
from typing import Any, NamedTuple

from gamebots_sim.maps.passages import Corridor, Plan, add_part, build_passage

PITCH = 1900  # UU between the centres of neighbouring rooms.
HALF_WIDTHS = (460, 640)  # The range, in UU, of the distance from a room's centre to each wall.
HEIGHTS = (380, 640)  # The range of a room's height, in UU.
CORNER_INSET = 110  # UU from the walls to an item or a start in a corner.
GUNS = ("shock_rifle", "link_gun", "minigun", "flak_cannon", "rocket_launcher", "lightning_gun")
RARE_GUNS = ("bio_rifle", "sniper_rifle", *GUNS)
PRIZES = ("shield", "super_shield", "udamage", "super_health", "shield", "health", "mini_health", *GUNS[1:3])
FURNITURE = ("pillar", "platform", "pit", "crate", "screen", "nothing")

Cell = tuple[int, int]


class GridRoom(NamedTuple):
    """The extent of the room in one cell of the grid, in UU."""

    x: tuple[int, int]
    y: tuple[int, int]
    floor: int
    height: int


def shuffled(things: Any, rng: random.Random) -> list[Any]:
    """Return the things in a random order."""
    return rng.sample(list(things), len(things))


def draw_room(cell: Cell, floor: int, rng: random.Random) -> GridRoom:
    """Choose the size of the room in a cell."""
    x, y = ((part * PITCH - rng.randint(*HALF_WIDTHS), part * PITCH + rng.randint(*HALF_WIDTHS)) for part in cell)
    return GridRoom(x, y, floor, rng.randint(*HEIGHTS))


def carve_room(plan: Plan, room: GridRoom) -> None:
    """Add a room to a blueprint."""
    add_part(plan, "rooms", {"x": room.x, "y": room.y, "z": (room.floor, room.floor + room.height)})


def join_rooms(
    plan: Plan, rooms: dict[Cell, GridRoom], cells: tuple[Cell, Cell], kind: str, rng: random.Random
) -> None:
    """Build a passage of this kind between the rooms of two neighbouring cells."""
    low, high = sorted(cells, key=lambda cell: rooms[cell].floor)
    axis = int(low[0] == high[0])
    sign = high[axis] - low[axis]
    near, far = (rooms[cell].y if axis else rooms[cell].x for cell in (low, high))
    start, end = (near[1], far[0]) if sign > 0 else (near[0], far[1])
    middle = low[1 - axis] * PITCH + rng.randint(-140, 140)
    floor, rise = rooms[low].floor, rooms[high].floor - rooms[low].floor
    build_passage(Corridor(plan, axis, sign, start, abs(end - start), middle, floor, rise), kind, rng)


def fill_corners(plan: Plan, room: GridRoom, gun: str, rng: random.Random) -> list[tuple[int, int, int, int]]:
    """Put a gun with its ammo in one corner of a room, and health in another. Return starts for the other two."""
    xs, ys = ((low + CORNER_INSET, high - CORNER_INSET) for low, high in (room.x, room.y))
    (x, y), health, *starts = shuffled(list(product(xs, ys)), rng)
    beside = x + (CORNER_INSET if x == xs[0] else -CORNER_INSET), y
    for name, spot in ((gun, (x, y)), (gun.split("_")[0] + "_ammo", beside), ("health", health)):
        plan["items"].setdefault(name, []).append((*spot, room.floor))
    return [(start[0], start[1], room.floor, rng.randrange(360)) for start in starts]


def furnish(plan: Plan, cell: Cell, room: GridRoom, piece: str, rng: random.Random) -> tuple[int, int, int]:
    """Put an obstacle or a pit in the middle of a room. Return a place for an item on, in or beside it."""
    x, y, floor = cell[0] * PITCH, cell[1] * PITCH, room.floor
    least = 185 if piece == "pit" else 100  # A body that runs into a narrower pit overshoots its middle.
    halves = shuffled([20, 190], rng) if piece == "screen" else [rng.randint(least, least + 70) for _ in range(2)]
    outline = {"x": (x - halves[0], x + halves[0]), "y": (y - halves[1], y + halves[1])}
    if piece == "nothing":
        return x, y, floor
    if piece == "pit":
        depth = rng.randint(50, 110)
        add_part(plan, "rooms", outline | {"z": (floor - depth, floor)})
        return x, y, floor - depth
    height = {"platform": rng.randint(70, 110), "crate": rng.randint(40, 60)}.get(piece, room.height)
    add_part(plan, "blocks", outline | {"z": (floor, floor + height)})
    return (x, y, floor + height) if height < room.height else (x + halves[0] + CORNER_INSET, y, floor)
