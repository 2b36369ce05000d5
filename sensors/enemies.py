"""Sensors of the players in view."""

import math
from functools import partial
from itertools import pairwise

from pydantic import Field

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, REAL, Array, Record, record, table
from gamebots_client.kernels.vectors import DEGREE, Vec, clamp, dot, length, offset, pitch_of, sub, vec
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.percepts import NOBODY, bearing_to, eye_of, find_player, nearest_player
from gamebots_client.play.units import FULL_TURN, RANGE_SPAN, USUAL_RANGE
from sensors.bank import Reader, Sensor, SensorBank

ARC = record(left=REAL, right=REAL, low=REAL, high=REAL)  # This is in degrees.
COLUMNS = dict(zip(("far_left", "left", "centre", "right", "far_right"), pairwise((-110, -55, -15, 15, 55, 110))))
LAYERS = dict(zip(("down", "low", "mid", "high", "up"), pairwise((-90, -30, -10, 10, 30, 90))))
ARCS = {f"{column}.{layer}": (*COLUMNS[column], *LAYERS[layer]) for column in COLUMNS for layer in LAYERS} | {
    "focus": (-3, 3, -3, 3),
    "narrow_left": (-30, -3, -3, 3),
    "narrow_right": (3, 30, -3, 3),
    "narrow_up": (-3, 3, 3, 30),
    "narrow_down": (-3, 3, -30, -3),
}
TARGET = record(target=INT)
SWITCH_MARGIN = 0.6  # Another enemy takes the target's place once it is this much nearer.


class EnemyArcs(Sensor, name="enemy_arcs"):
    """Each arc gives 1 - (distance / reach)² for the nearest enemy in it."""

    reach: float = Field(5000.0, gt=0)
    bleed: float = Field(0.0, ge=0)  # An enemy this many degrees outside an arc still gives half its signal.

    def signals(self) -> list[str]:
        return [f"arc.{name}" for name in ARCS]

    def reader(self, bank: SensorBank) -> Reader:
        arcs = table(ARC, [dict(zip(("left", "right", "low", "high"), bounds)) for bounds in ARCS.values()])
        return partial(_read_arcs, arcs, self.reach, self.bleed)


@kernel
def _read_arcs(arcs: Array, reach: float, bleed: float, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        out[row, :] = 0.0
        for enemy in percept.players[: percept.player_count]:
            line = offset(percept.location, enemy.location)
            yaw = bearing_to(percept, line) / DEGREE
            pitch = pitch_of(line) / DEGREE
            nearness = 1.0 - dot(line, line) / reach**2
            for number in range(len(arcs)):
                arc = arcs[number]
                outside = max(arc.left - yaw, yaw - arc.right, arc.low - pitch, pitch - arc.high)
                if outside <= 0:
                    out[row, number] = max(out[row, number], nearness)
                elif bleed > 0:
                    out[row, number] = max(out[row, number], nearness * 0.5 ** (outside / bleed))


class Target(Sensor, name="target"):
    """The nearest enemy in view, in the units of the motors that would aim at it. All zero when there is none."""

    def signals(self) -> list[str]:
        return [f"target.{name}" for name in ("seen", "bearing", "elevation", "range", "drift", "own_drift")]

    def reader(self, bank: SensorBank) -> Reader:
        return partial(_read_target, bank.memory(TARGET))


@inner
def keep_target(percept: Record, memory: Record) -> int:
    nearest = nearest_player(percept)
    kept = find_player(percept, memory.target - 1)
    if nearest != NOBODY and kept != NOBODY:
        to_kept = length(offset(percept.location, percept.players[kept].location))
        if length(offset(percept.location, percept.players[nearest].location)) > SWITCH_MARGIN * to_kept:
            nearest = kept
    memory.target = 0 if nearest == NOBODY else percept.players[nearest].id + 1  # Zeroed memory means nobody.
    return nearest


@inner
def _swing(line: Vec, velocity: Vec) -> float:
    """How far a velocity at the line's end turns the line in one tick."""
    rate = (line[0] * velocity[1] - line[1] * velocity[0]) / max(line[0] ** 2 + line[1] ** 2, 1.0)
    return clamp(rate * BATCH_PERIOD / FULL_TURN, -1.0, 1.0)


@kernel
def _read_target(memories: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        index = keep_target(percept, memories[row])
        if index == NOBODY:
            out[row, :] = 0.0
            continue
        enemy = percept.players[index]
        line = sub(vec(enemy.location), eye_of(percept))
        out[row, 0] = 1.0
        out[row, 1] = bearing_to(percept, line) / FULL_TURN
        out[row, 2] = pitch_of(line) / FULL_TURN
        out[row, 3] = math.log(max(length(line), 1.0) / USUAL_RANGE) / math.log(RANGE_SPAN)
        out[row, 4] = _swing(line, vec(enemy.velocity))
        out[row, 5] = -_swing(line, vec(percept.velocity))
