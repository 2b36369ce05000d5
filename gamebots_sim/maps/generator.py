"""Makes the blueprint of a level from a seed: a grid of rooms at several heights, joined by passages of every kind."""

import random
import re
from itertools import product
from typing import Any, NamedTuple

from gamebots_sim.maps.blueprint_schema import Blueprint
from gamebots_sim.maps.passages import RISES, Corridor, Plan, add_part, build_passage, kinds_for

ABOUT = "Nine rooms made from the number N, with stairs, ledges, gaps, doorways, lifts and pads."
NAME = "DM-Generated-{}"
SIDE = 3  # Rooms along each side of the grid.
PITCH = 1900  # UU between the centres of neighbouring rooms.
HALF_WIDTHS = (460, 640)  # The range, in UU, of the distance from a room's centre to each wall.
HEIGHTS = (380, 640)  # The range of a room's height, in UU.
LOOP_CHANCE = 0.8  # The chance of a passage between two neighbouring rooms that are already connected another way.
CORNER_INSET = 110  # UU from the walls to an item or a start in a corner.
GUNS = ("shock_rifle", "link_gun", "minigun", "flak_cannon", "rocket_launcher", "lightning_gun")
RARE_GUNS = ("bio_rifle", "sniper_rifle", *GUNS)
PRIZES = ("shield", "super_shield", "udamage", "super_health", "shield", "health", "mini_health", *GUNS[1:3])
FURNITURE = ("pillar", "platform", "pit", "crate", "screen", "nothing")

Cell = tuple[int, int]


class _Room(NamedTuple):
    x: tuple[int, int]
    y: tuple[int, int]
    floor: int
    height: int


def generated_seed(name: str) -> int | None:
    """Return the number in a name such as `DM-Generated-7` or `generated-7`, or None for any other name."""
    parts = re.fullmatch(r"(?:dm-)?generated-(\d{1,9})", name, re.IGNORECASE | re.ASCII)
    return int(parts[1]) if parts else None


def generate_blueprint(seed: int) -> Blueprint:
    """Generate the blueprint of the level with this seed.

    Runs and saved bots refer to these levels only by their seeds, so a seed must always give the same level. A
    generator that gives other levels needs another name for them.
    """
    rng = random.Random(seed)
    floors, joins = _join_cells(rng)
    rooms = {cell: _draw_room(cell, floor, rng) for cell, floor in floors.items()}
    plan: Plan = {"version": 1, "name": NAME.format(seed), "about": ABOUT, "jumps": True, "items": {}}
    plan |= {"starts": [], "nodes": [], "pads": []}
    guns = _shuffled([*GUNS, *rng.sample(RARE_GUNS, len(rooms) - len(GUNS))], rng)
    furniture = _shuffled([*FURNITURE, *rng.choices(FURNITURE, k=len(rooms) - len(FURNITURE))], rng)
    for (cell, room), gun, prize, piece in zip(rooms.items(), guns, _shuffled(PRIZES, rng), furniture):
        add_part(plan, "rooms", {"x": room.x, "y": room.y, "z": (room.floor, room.floor + room.height)})
        _fill_corners(plan, room, gun, rng)
        plan["items"].setdefault(prize, []).append(_furnish(plan, cell, room, piece, rng))
    for one, other, kind in joins:
        low, high = sorted((one, other), key=floors.__getitem__)
        axis = int(low[0] == high[0])
        sign = high[axis] - low[axis]
        near, far = (rooms[cell].y if axis else rooms[cell].x for cell in (low, high))
        start, end = (near[1], far[0]) if sign > 0 else (near[0], far[1])
        middle = low[1 - axis] * PITCH + rng.randint(-140, 140)
        corridor = Corridor(plan, axis, sign, start, abs(end - start), middle, floors[low], floors[high] - floors[low])
        build_passage(corridor, kind, rng)
    return Blueprint.model_validate(plan)


def _shuffled(things: Any, rng: random.Random) -> list[Any]:
    return rng.sample(list(things), len(things))


def _join_cells(rng: random.Random) -> tuple[dict[Cell, int], list[tuple[Cell, Cell, str]]]:
    """Choose each room's floor height and the passages between rooms.

    A spanning tree with every kind of passage comes first, and decides the heights. Further passages then make loops,
    wherever some kind suits the difference in height.
    """
    cells = list(product(range(SIDE), range(SIDE)))
    pairs = _shuffled([(a, b) for a, b in product(cells, cells) if a < b and b[0] - a[0] + abs(b[1] - a[1]) == 1], rng)
    floors = {rng.choice(cells): 0}
    joins = []
    for kind in _shuffled([*RISES, *rng.choices(["doorway", "stairs"], k=len(cells) - 1 - len(RISES))], rng):
        pair = next(pair for pair in pairs if (pair[0] in floors) != (pair[1] in floors))
        pairs.remove(pair)
        old, new = pair if pair[0] in floors else pair[::-1]
        # Going back towards the first floor's height keeps neighbours near enough in height for loops.
        floors[new] = floors[old] + rng.randint(*RISES[kind]) * (-1 if floors[old] > 0 else 1)
        joins.append((old, new, kind))
    for one, other in pairs:
        kinds = kinds_for(abs(floors[one] - floors[other]))
        if kinds and rng.random() < LOOP_CHANCE:
            joins.append((one, other, rng.choice(kinds)))
    return floors, joins


def _draw_room(cell: Cell, floor: int, rng: random.Random) -> _Room:
    x, y = ((part * PITCH - rng.randint(*HALF_WIDTHS), part * PITCH + rng.randint(*HALF_WIDTHS)) for part in cell)
    return _Room(x, y, floor, rng.randint(*HEIGHTS))


def _fill_corners(plan: Plan, room: _Room, gun: str, rng: random.Random) -> None:
    xs, ys = ((low + CORNER_INSET, high - CORNER_INSET) for low, high in (room.x, room.y))
    (x, y), health, *starts = _shuffled(list(product(xs, ys)), rng)
    beside = x + (CORNER_INSET if x == xs[0] else -CORNER_INSET), y
    for name, spot in ((gun, (x, y)), (gun.split("_")[0] + "_ammo", beside), ("health", health)):
        plan["items"].setdefault(name, []).append((*spot, room.floor))
    plan["starts"] += [(*start, room.floor, rng.randrange(360)) for start in starts]


def _furnish(plan: Plan, cell: Cell, room: _Room, piece: str, rng: random.Random) -> tuple[int, int, int]:
    """Put an obstacle or a pit in the middle of a room. Return a place for an item on, in or beside it."""
    x, y, floor = cell[0] * PITCH, cell[1] * PITCH, room.floor
    least = 185 if piece == "pit" else 100  # A body that runs into a narrower pit overshoots its middle.
    halves = _shuffled([20, 190], rng) if piece == "screen" else [rng.randint(least, least + 70) for _ in range(2)]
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
