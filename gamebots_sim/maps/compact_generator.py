"""Makes the blueprint of a small, crowded level from a seed: one hall, often with a hazard, and a few side rooms.

The levels of `generator.py` are large and safe. On these, players meet at once, guns are scarce, and a step in the
wrong direction can kill.
"""

import random
from itertools import product

from gamebots_sim.maps.blueprint_schema import Blueprint
from gamebots_sim.maps.generated_rooms import (
    FURNITURE,
    GUNS,
    PRIZES,
    RARE_GUNS,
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

ABOUT = "A hall and its side rooms, made from the number N. Most halls have lava or a chasm."
NAME = "DM-Compact-{}"
HALL = (0, 0)
# The side rooms lie towards +x and +y, so the hall is free to grow the other way. Each is listed with its neighbour.
SIDE_ROOMS = {(1, 0): HALL, (0, 1): HALL, (1, 1): (1, 0)}
FLOORS = ("lava", "lava", "chasm", "pillars", "pillars")  # What the middle of the hall is, drawn from this list.
BRIDGE_NODES = (0.33, 0.67, 1.0)  # Path nodes stand at these shares of the way from the hall's middle to each side.

# These lengths are in UU.
HALL_GROWTH = (700, 1700)  # The range of what is added to the hall's length, and to its width.
HALL_HEIGHTS = (600, 1000)
WALK_WIDTHS = (300, 520)  # The range of the width of the floor that is left along the walls.
BRIDGE_HALF_WIDTHS = (90, 170)
ISLAND_HALF_WIDTH = 220
LAVA_DEPTHS = (90, 180)  # The range of a lava pit's depth. A player can jump out of a shallow one.
LAVA_RIM = 30  # The lava lies this far below the floor.
CHASM_DEPTH = 400
PILLAR_HALF_WIDTHS = (50, 130)


def generate_blueprint(seed: int) -> Blueprint:
    """Generate the blueprint of the level with this seed. As in `generator.py`, a seed must always give the same."""
    rng = random.Random(seed)
    plan: Plan = {"version": 1, "name": NAME.format(seed), "about": ABOUT, "jumps": True, "items": {}}
    plan |= {"starts": [], "nodes": [], "pads": []}
    guns = shuffled([*GUNS, rng.choice(RARE_GUNS)], rng)
    prizes = shuffled(PRIZES, rng)
    rooms = {HALL: _build_hall(plan, guns, rng)}
    for cell, neighbour in list(SIDE_ROOMS.items())[: rng.randint(1, len(SIDE_ROOMS))]:
        kind = rng.choice(list(RISES))
        floor = rooms[neighbour].floor + rng.randint(*RISES[kind]) * (-1 if rooms[neighbour].floor > 0 else 1)
        rooms[cell] = draw_room(cell, floor, rng)
        carve_room(plan, rooms[cell])
        plan["starts"] += fill_corners(plan, rooms[cell], guns.pop(), rng)
        _add_item(plan, prizes.pop(), furnish(plan, cell, rooms[cell], rng.choice(FURNITURE), rng))
        join_rooms(plan, rooms, (neighbour, cell), kind, rng)
    _close_loop(plan, rooms, rng)
    return Blueprint.model_validate(plan)


def _add_item(plan: Plan, name: str, spot: tuple[int, int, int]) -> None:
    plan["items"].setdefault(name, []).append(spot)


def _close_loop(plan: Plan, rooms: dict[Cell, GridRoom], rng: random.Random) -> None:
    """Join the last two side rooms, if there are three and some kind of passage suits their heights."""
    if (1, 1) in rooms and (kinds := kinds_for(abs(rooms[1, 1].floor - rooms[0, 1].floor))):
        join_rooms(plan, rooms, ((0, 1), (1, 1)), rng.choice(kinds), rng)


def _build_hall(plan: Plan, guns: list[str], rng: random.Random) -> GridRoom:
    """Build the hall, with four of the guns, which are taken from the list. One lies in its very middle."""
    usual = draw_room(HALL, 0, rng)
    xs, ys = ((low - rng.randint(*HALL_GROWTH), high) for low, high in (usual.x, usual.y))
    hall = GridRoom(xs, ys, 0, rng.randint(*HALL_HEIGHTS))
    carve_room(plan, hall)
    plan["starts"] += fill_corners(plan, hall, guns.pop(), rng)
    walk = rng.randint(*WALK_WIDTHS)
    x, y = sum(xs) // 2, sum(ys) // 2
    sides = [(xs[0] + walk // 2, y), (xs[1] - walk // 2, y), (x, ys[0] + walk // 2), (x, ys[1] - walk // 2)]
    for side, share in product(sides, BRIDGE_NODES):
        plan["nodes"].append((x + share * (side[0] - x), y + share * (side[1] - y), 0))
    first, second, *others = shuffled(sides, rng)
    for spot_x, spot_y in ((x, y), first, second):
        _add_item(plan, guns.pop(), (spot_x, spot_y, 0))
    plan["starts"] += [(*side, 0, rng.randrange(360)) for side in others]
    _fill_quarters(plan, hall, walk, rng.choice(FLOORS), rng)
    return hall


def _fill_quarters(plan: Plan, hall: GridRoom, walk: int, kind: str, rng: random.Random) -> None:
    """Put a pit or a pillar in each quarter of the hall. The pits leave two crossing bridges and an island."""
    half = rng.randint(*BRIDGE_HALF_WIDTHS)
    depth = rng.randint(*LAVA_DEPTHS) if kind == "lava" else CHASM_DEPTH
    x, y = sum(hall.x) // 2, sum(hall.y) // 2
    xs, ys = (
        ((low + walk, middle - half), (middle + half, high - walk))
        for middle, (low, high) in ((x, hall.x), (y, hall.y))
    )
    for along_x, along_y in product(xs, ys):
        outline = {"x": along_x, "y": along_y}
        if kind == "pillars":
            centre = sum(along_x) // 2, sum(along_y) // 2
            width = min(
                rng.randint(*PILLAR_HALF_WIDTHS), (along_x[1] - along_x[0]) // 2, (along_y[1] - along_y[0]) // 2
            )
            pillar = {name: (middle - width, middle + width) for name, middle in zip("xy", centre)}
            add_part(plan, "blocks", pillar | {"z": (0, rng.choice((100, hall.height)))})
        elif kind == "lava":
            add_part(plan, "rooms", outline | {"z": (-depth, 0)})
            add_part(plan, "lava", outline | {"z": (-depth, -LAVA_RIM)})
        else:
            add_part(plan, "rooms", outline | {"z": (-depth, 0), "kill_height": -depth // 2})
    if kind != "pillars":
        island = {name: (middle - ISLAND_HALF_WIDTH, middle + ISLAND_HALF_WIDTH) for name, middle in zip("xy", (x, y))}
        add_part(plan, "blocks", island | {"z": (-depth, 0)})
