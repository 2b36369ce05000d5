"""Makes the blueprint of a level from a seed: a grid of rooms at several heights, joined by passages of every kind."""

import random
from itertools import product

from gamebots_sim.maps.blueprint_schema import Blueprint
from gamebots_sim.maps.generated_rooms import (
    FURNITURE,
    GUNS,
    PRIZES,
    RARE_GUNS,
    Cell,
    carve_room,
    draw_room,
    fill_corners,
    furnish,
    join_rooms,
    shuffled,
)
from gamebots_sim.maps.passages import RISES, Plan, kinds_for

ABOUT = "Nine rooms made from the number N, with stairs, ledges, gaps, doorways, lifts and pads."
NAME = "DM-Generated-{}"
SIDE = 3  # Rooms along each side of the grid.
LOOP_CHANCE = 0.8  # The chance of a passage between two neighbouring rooms that are already connected another way.


def generate_blueprint(seed: int) -> Blueprint:
    """Generate the blueprint of the level with this seed.

    Runs and saved bots refer to these levels only by their seeds, so a seed must always give the same level. A
    generator that gives other levels needs another name for them.
    """
    rng = random.Random(seed)
    floors, joins = _join_cells(rng)
    rooms = {cell: draw_room(cell, floor, rng) for cell, floor in floors.items()}
    plan: Plan = {"version": 1, "name": NAME.format(seed), "about": ABOUT, "jumps": True, "items": {}}
    plan |= {"starts": [], "nodes": [], "pads": []}
    guns = shuffled([*GUNS, *rng.sample(RARE_GUNS, len(rooms) - len(GUNS))], rng)
    furniture = shuffled([*FURNITURE, *rng.choices(FURNITURE, k=len(rooms) - len(FURNITURE))], rng)
    for (cell, room), gun, prize, piece in zip(rooms.items(), guns, shuffled(PRIZES, rng), furniture):
        carve_room(plan, room)
        plan["starts"] += fill_corners(plan, room, gun, rng)
        plan["items"].setdefault(prize, []).append(furnish(plan, cell, room, piece, rng))
    for one, other, kind in joins:
        join_rooms(plan, rooms, (one, other), kind, rng)
    return Blueprint.model_validate(plan)


def _join_cells(rng: random.Random) -> tuple[dict[Cell, int], list[tuple[Cell, Cell, str]]]:
    """Choose each room's floor height and the passages between rooms.

    A spanning tree with every kind of passage comes first, and decides the heights. Further passages then make loops,
    wherever some kind suits the difference in height.
    """
    cells = list(product(range(SIDE), range(SIDE)))
    pairs = shuffled([(a, b) for a, b in product(cells, cells) if a < b and b[0] - a[0] + abs(b[1] - a[1]) == 1], rng)
    floors = {rng.choice(cells): 0}
    joins = []
    for kind in shuffled([*RISES, *rng.choices(["doorway", "stairs"], k=len(cells) - 1 - len(RISES))], rng):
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
