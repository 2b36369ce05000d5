"""Makes the blueprint of a symmetric level for capture the flag from a seed.

The level is a grid of rooms, three wide and three or five long. Only red's half is drawn, with the room at the centre,
and blue's half is the same turned round.
"""

import random
from itertools import product

from gamebots_sim.maps.blueprint_schema import Blueprint
from gamebots_sim.maps.generated_rooms import (
    FURNITURE,
    GUNS,
    PITCH,
    PRIZES,
    Cell,
    GridRoom,
    carve_room,
    draw_room,
    fill_corners,
    furnish,
    join_rooms,
    shuffled,
)
from gamebots_sim.maps.passages import RISES, Plan, add_part, kinds_for

ABOUT = "For capture the flag. Nine or fifteen rooms made from the number N, the same for both teams."
NAME = "CTF-Generated-{}"
CENTRE = (0, 0)
LONG_CHANCE = 0.4  # The chance that the level is five rooms long.
LOOP_CHANCE = 0.85  # The chance of a passage between two neighbouring rooms that are already connected another way.
# The kinds of passage that the first routes are drawn from. Each kind that can slow a carrier is drawn less often.
PASSAGES = (*RISES, "doorway", "doorway", "stairs", "stairs", "ramp")
CHASM_CHANCE = 0.25  # The chance that a room, even the one with the flag, has bridges over a chasm.
CHASM_DEPTH, WALK_WIDTH = 400, 230  # UU.
BRIDGE_HALF_WIDTHS = (65, 100)
CENTRE_PRIZES = ("super_shield", "udamage", "super_health", "shield")

Join = tuple[Cell, Cell, str]


def generate_blueprint(seed: int) -> Blueprint:
    """Generate the blueprint of the level with this seed. As in `generator.py`, a seed must always give the same."""
    rng = random.Random(seed)
    depth = 2 if rng.random() < LONG_CHANCE else 1
    base = (-depth, rng.choice((-1, 0, 1)))
    floors, joins = _join_cells(depth, base, rng)
    rooms = {cell: draw_room(cell, floor, rng) for cell, floor in floors.items()}
    rooms[CENTRE] = rooms[CENTRE]._replace(x=_centred(rooms[CENTRE].x), y=_centred(rooms[CENTRE].y))
    plan: Plan = {"version": 1, "name": NAME.format(seed), "about": ABOUT, "jumps": True, "symmetric": True}
    plan |= {"items": {rng.choice(CENTRE_PRIZES): [(0, 0, 0)]}, "starts": [], "nodes": [], "pads": []}
    plan["flags"] = {"red": (base[0] * PITCH, base[1] * PITCH, floors[base])}
    carve_room(plan, rooms[CENTRE])
    sides = [cell for cell in rooms if cell != CENTRE]
    for cell, gun, prize in zip(sides, shuffled(GUNS, rng) * 2, shuffled(PRIZES, rng)):
        carve_room(plan, rooms[cell])
        starts = fill_corners(plan, rooms[cell], gun, rng)
        if cell[0] == base[0] and abs(cell[1] - base[1]) <= 1:
            plan["starts"] += starts
        piece = "nothing" if cell == base else rng.choice(FURNITURE)
        if rng.random() < CHASM_CHANCE:
            piece = "nothing"
            _dig_chasm(plan, cell, rooms[cell], rng)
        if cell != base:
            plan["items"].setdefault(prize, []).append(furnish(plan, cell, rooms[cell], piece, rng))
    rooms |= {_opposite(cell): _turned(room) for cell, room in rooms.items()}
    for one, other, kind in joins:
        join_rooms(plan, rooms, (one, other), kind, rng)
    return Blueprint.model_validate(plan)


def _dig_chasm(plan: Plan, cell: Cell, room: GridRoom, rng: random.Random) -> None:
    """Dig four deadly pits in a room, which leave a walk along its walls and two narrow bridges that cross."""
    x, y = cell[0] * PITCH, cell[1] * PITCH
    half = rng.randint(*BRIDGE_HALF_WIDTHS)
    xs, ys = (
        ((low + WALK_WIDTH, middle - half), (middle + half, high - WALK_WIDTH))
        for middle, (low, high) in ((x, room.x), (y, room.y))
    )
    depths = {"z": (room.floor - CHASM_DEPTH, room.floor), "kill_height": room.floor - CHASM_DEPTH // 2}
    for along_x, along_y in product(xs, ys):
        add_part(plan, "rooms", {"x": along_x, "y": along_y} | depths)
    inset = WALK_WIDTH // 2
    plan["nodes"] += [(end, y, room.floor) for end in (room.x[0] + inset, room.x[1] - inset)]
    plan["nodes"] += [(x, end, room.floor) for end in (room.y[0] + inset, room.y[1] - inset)]


def _opposite(cell: Cell) -> Cell:
    return -cell[0], -cell[1]


def _in_red_half(cell: Cell) -> Cell:
    """Return whichever of a cell and its opposite is drawn."""
    return min(cell, _opposite(cell))


def _centred(span: tuple[int, int]) -> tuple[int, int]:
    return -span[1], span[1]


def _turned(room: GridRoom) -> GridRoom:
    return room._replace(x=(-room.x[1], -room.x[0]), y=(-room.y[1], -room.y[0]))


def _join_cells(depth: int, base: Cell, rng: random.Random) -> tuple[dict[Cell, int], list[Join]]:
    """Choose the floor height of each room in red's half, and the passages that lead from those rooms.

    A spanning tree from the centre decides the heights, and further passages make loops. The choice is made again
    until no single room lies on every route between the bases.
    """
    cells = list(product(range(-depth, depth + 1), (-1, 0, 1)))
    neighbours = [(a, b) for a, b in product(cells, cells) if a < b and b[0] - a[0] + abs(b[1] - a[1]) == 1]
    while True:
        pairs = shuffled([(a, b) for a, b in neighbours if (a, b) < (_opposite(b), _opposite(a))], rng)
        floors = {CENTRE: 0}
        joins: list[Join] = []
        while len(floors) <= len(cells) // 2:
            pair = next(pair for pair in pairs if sum(_in_red_half(cell) in floors for cell in pair) == 1)
            pairs.remove(pair)
            old, new = sorted(map(_in_red_half, pair), key=lambda cell: cell not in floors)
            kind = rng.choice(PASSAGES)
            floors[new] = floors[old] + rng.randint(*RISES[kind]) * (-1 if floors[old] > 0 else 1)
            joins.append((pair[0], pair[1], kind))
        for one, other in pairs:
            kinds = kinds_for(abs(floors[_in_red_half(one)] - floors[_in_red_half(other)]))
            if kinds and rng.random() < LOOP_CHANCE:
                joins.append((one, other, rng.choice(kinds)))
        if all(_joins_bases(joins, base, closed) for closed in cells if _in_red_half(closed) != base):
            return floors, joins


def _joins_bases(joins: list[Join], base: Cell, closed: Cell) -> bool:
    """Return whether these passages and their copies lead from base to base without passing through one room."""
    pairs = [{one, other} for one, other, _ in joins] + [{_opposite(one), _opposite(other)} for one, other, _ in joins]
    reached = {base}
    while more := {cell for pair in pairs if pair & reached for cell in pair} - reached - {closed}:
        reached |= more
    return _opposite(base) in reached
