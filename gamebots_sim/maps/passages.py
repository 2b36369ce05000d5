"""The kinds of passage between two rooms of a generated level."""

import math
import random
from typing import Any, NamedTuple

Plan = dict[str, Any]  # A blueprint as plain data, while it is being generated.

# The least and the greatest height, in UU, that each kind of passage can climb.
RISES = {
    "doorway": (0, 0),
    "gap": (0, 0),
    "ledge": (45, 115),
    "stairs": (20, 240),
    "ramp": (60, 260),
    "lift": (200, 380),
    "pad": (200, 340),
}
HEADROOM = 320  # UU from the higher floor of a passage to its ceiling.
STEP = 22  # The greatest height of one stair, in UU.
MOUTH = 120  # A path node stands this many UU outside each end of a passage.
PLATFORM = 170  # The length of a lift's platform, in UU.


class Corridor(NamedTuple):
    """The straight space between two rooms, in which a passage is built.

    Its methods take a place as a distance along the corridor from the lower room, a distance to the side of the centre
    line, and a height above the lower room's floor. All are in UU.
    """

    plan: Plan
    axis: int  # 0 if the corridor runs along x, and 1 if it runs along y.
    sign: int  # 1 if the coordinate along the axis grows towards the higher room, and otherwise -1.
    start: int  # The coordinate along the axis at which the corridor leaves the lower room.
    length: int
    middle: int  # The coordinate of the centre line, across the axis.
    floor: int  # The height of the lower room's floor.
    rise: int  # How much higher the other room's floor is.

    def spot(self, along: float, height: float, aside: float = 0.0) -> tuple[float, float, float]:
        """Convert a place in the corridor to the level's coordinates."""
        x, y = self.start + self.sign * along, self.middle + aside
        return (y, x, self.floor + height) if self.axis else (x, y, self.floor + height)

    def box(self, along: tuple[float, float], aside: tuple[float, float], heights: tuple[float, float]) -> Plan:
        """Convert three ranges in the corridor to a box of a blueprint."""
        corners = [self.spot(*corner) for corner in zip(along, heights, aside)]
        return {name: sorted(ends) for name, ends in zip("xyz", zip(*corners))}


def add_part(plan: Plan, heading: str, part: Plan) -> None:
    """Add a part, such as a room or a block, under a heading of the blueprint. It is named by its number."""
    parts = plan.setdefault(heading, {})
    parts[str(len(parts))] = part


def kinds_for(rise: int) -> list[str]:
    """Return the kinds of passage that can climb this many UU."""
    return [kind for kind, (least, most) in RISES.items() if least <= rise <= most]


def build_passage(corridor: Corridor, kind: str, rng: random.Random) -> None:
    """Add a passage of one of the kinds in RISES to the corridor's blueprint, with the path nodes that it needs."""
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
    """Build a sheer step: a ledge that is low enough to jump up, or a higher one with a lift or a jump pad.

    A pad stands to one side, so that a body can drop down past it without being thrown back up.
    """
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
