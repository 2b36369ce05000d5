"""One moment of a match, as a replay keeps it and a page draws it."""

from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, record
from gamebots_sim.snapshot import DROPPED, FLIGHT, GameStatus, Snapshot
from gamebots_sim.state.effects import EFFECT

POSE = record(
    location=VECTOR,
    yaw=REAL,
    alive=BOOL,
    firing=BOOL,
    health=INT,
    weapon=INT,
    score=INT,
    deaths=INT,
    pitch=REAL,
    crouched=BOOL,
    grounded=BOOL,
    shielding=BOOL,
    amplified=BOOL,  # It has double damage.
    protected=BOOL,  # It has spawn protection.
)
UNKNOWN = -1  # This stands for a health or a damage type that the source does not tell.


class Frame(NamedTuple):
    time: float
    names: list[str]  # A slot that a player has left has an empty name.
    poses: Array
    beams: Array  # The axes are [shot, end, axis].
    projectiles: Array  # The axes are [shot, axis].
    items: Array  # This says of each item whether it is there.
    signals: dict[int, Array]  # Each seat has its sensors, then its motors, then its rays' distances.
    flights: Array = np.zeros(0, FLIGHT)
    drops: Array = np.zeros(0, DROPPED)
    lifts: Array = np.zeros(0)  # These are the heights of the platforms. With none, all are at the bottom.
    effects: Array = np.zeros(0, EFFECT)  # These have happened since the frame before.
    contest: GameStatus | None = None
    logs: tuple[tuple[int, str], ...] = ()  # Each is a seat, and a line that its bot logged at this moment.


def frame_of(seen: Snapshot, names: list[str], effects_before: int) -> Frame:
    """`effects_before` is the `effect_count` of the snapshot of the frame before."""
    poses = np.zeros(len(seen.poses), POSE)
    for name in POSE.names or ():
        poses[name] = seen.poses[name]
    moving = seen.flights, seen.drops, seen.lifts, seen.effects_since(effects_before)
    return Frame(round(seen.time, 4), names, poses, seen.beams, seen.projectiles, seen.items, {}, *moving, seen.contest)
