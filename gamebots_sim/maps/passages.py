"""The kinds of passage between two rooms of a generated level."""

import math
import random
from typing import Any, NamedTuple

Plan = dict[str, Any]  # This is a blueprint as plain data, while it is being made.

# Each kind climbs from the first of these many UU to the second.
RISES = {
    "doorway": (0, 0),
    "gap": (0, 0),
    "ledge": (45, 115),
    "stairs": (20, 240),
    "ramp": (60, 260),
    "lift": (200, 380),
    "pad": (200, 340),
}
HEADROOM = 320
STEP = 22  # A stair is at most this high.
MOUTH = 120  # A path node stands this far outside each end.
PLATFORM = 170  # A lift is this long.


class Corridor(NamedTuple):
    """Places in it are given by their distance from the lower room, and their height over that room's floor."""

    plan: Plan
    axis: int
    sign: int  # This is 1 if the coordinate along the axis grows towards the higher room, and otherwise -1.
    start: int
    length: int
    middle: int  # This is the coordinate across the axis.
    floor: int
    rise: int

    def spot(self, along: float, height: float, aside: float = 0.0) -> tuple[float, float, float]:
        x, y = self.start + self.sign * along, self.middle + aside
        return (y, x, self.floor + height) if self.axis else (x, y, self.floor + height)

    def box(self, along: tuple[float, float], aside: tuple[float, float], heights: tuple[float, float]) -> Plan:
        corners = [self.spot(*corner) for corner in zip(along, heights, aside)]
        return {name: sorted(ends) for name, ends in zip("xyz", zip(*corners))}


def add_part(plan: Plan, heading: str, part: Plan) -> None:
    parts = plan.setdefault(heading, {})
    parts[str(len(parts))] = part


def kinds_for(rise: int) -> list[str]:
    return [kind for kind, (least, most) in RISES.items() if least <= rise <= most]


def build_passage(corridor: Corridor, kind: str, rng: random.Random) -> None:
    plan, length, rise = corridor.plan, corridor.length, corridor.rise
    half = {"lift": PLATFORM // 2, "pad": 200}.get(kind) or rng.randint(90, 190)
    across = -half, half
    middle = length // 2
    add_part(plan, "rooms", corridor.box((0, length), across, (0, rise + HEADROOM)))
    plan["nodes"] += [corridor.spot(-MOUTH, 0), corridor.spot(length + MOUTH, rise)]
    if kind == "doorway":
        door = rng.randint(56, 80)
        for side, bottom in (((-half, -door), 0), ((door, half), 0), (across, 150)):
            add_part(plan, "blocks", corridor.box((middle - 16, middle + 16), side, (bottom, HEADROOM)))
    elif kind == "gap":
        reach = rng.randint(70, 105)
        add_part(plan, "rooms", corridor.box((middle - reach, middle + reach), across, (-rng.randint(80, 115), 0)))
        plan["nodes"] += [corridor.spot(middle + side * (reach + 40), 0) for side in (-1, 1)]
    elif kind == "stairs":
        count = math.ceil(rise / STEP)
        for stair in range(count):
            height = rise * (stair + 1) // count
            add_part(plan, "blocks", corridor.box((length * stair // count, length), across, (0, height)))
        plan["nodes"].append(corridor.spot(middle, rise * (count // 2 + 1) // count))
    elif kind == "ramp":
        rises = ("+" if corridor.sign > 0 else "-") + "xy"[corridor.axis]
        add_part(plan, "ramps", corridor.box((0, length), across, (0, rise)) | {"rises": rises})
    else:
        _build_cliff(corridor, kind, across, middle + 60)


def _build_cliff(corridor: Corridor, kind: str, across: tuple[int, int], edge: int) -> None:
    """A ledge is jumped up. A higher one has a lift, or a pad that is to one side so that a body can drop past it."""
    plan, rise = corridor.plan, corridor.rise
    add_part(plan, "blocks", corridor.box((edge, corridor.length), across, (0, rise)))
    if kind == "lift":
        exits = [corridor.spot(edge - PLATFORM - 100, 0), corridor.spot(edge + 100, rise)]
        add_part(plan, "lifts", corridor.box((edge - PLATFORM, edge), across, (0, rise)) | {"exits": exits})
    elif kind == "pad":
        plan["pads"].append({"at": corridor.spot(edge - 300, 0, 130), "to": corridor.spot(edge + 140, rise, 130)})
        plan["nodes"] += [corridor.spot(edge + 60, rise, -100), corridor.spot(edge - 300, 0, -100)]
    else:
        plan["nodes"] += [corridor.spot(edge - 130, 0), corridor.spot(edge + 80, rise)]
