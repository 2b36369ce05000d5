"""Sensors of where the enemies in view are."""

import math
from functools import partial
from itertools import pairwise

from pydantic import Field

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, REAL, Array, Record, record, table
from gamebots_client.kernels.vectors import DEGREE, Vec, clamp, dot, length, offset, pitch_of, sub, vec
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.flags import has_flags, own_flag
from gamebots_client.play.percepts import NOBODY, bearing_to, eye_of, find_player, nearest_player
from gamebots_client.play.units import FULL_TURN, RANGE_SPAN, USUAL_RANGE
from sensors.bank import Reader, Sensor, SensorBank

ARC = record(left=REAL, right=REAL, low=REAL, high=REAL)  # In degrees.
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
SWITCH_MARGIN = 0.6  # Another enemy becomes the target once its distance is at most this share of the target's.


class EnemyArcs(Sensor, name="enemy_arcs"):
    """The nearness of enemies in each of 30 sectors of the view.

    The view is divided into a grid of five columns and five layers, and five narrow arcs for aiming lie over its
    centre. Each signal is 1 - (distance / `reach`)² for the nearest enemy in that arc, or 0 if there is none.
    Horizontal angles are measured from the bot's facing, and vertical ones from level.

    Signals:
        arc.COLUMN.LAYER (0 to 1): The grid. COLUMN is `far_left`, `left`, `centre`, `right` or `far_right`, with edges
            at 15, 55 and 110 degrees to each side. LAYER is `down`, `low`, `mid`, `high` or `up`, with edges at 10, 30
            and 90 degrees below and above level.
        arc.focus (0 to 1): Within 3 degrees of straight ahead, both ways.
        arc.narrow_left (0 to 1): A strip from 3 to 30 degrees left of the focus.
        arc.narrow_right (0 to 1): The same strip to its right.
        arc.narrow_up (0 to 1): The same strip above it.
        arc.narrow_down (0 to 1): The same strip below it.

    Attributes:
        reach: The distance at which an enemy's signal falls to 0, in UU.
        bleed: Softens the arcs' edges. An enemy this many degrees outside an arc still gives half of its signal. With 0
            the edges are sharp.

    Origin:
        The thesis's system. The option `bleed` is a proposal of the thesis.
    """

    reach: float = Field(5000.0, gt=0)
    bleed: float = Field(0.0, ge=0)

    def signals(self) -> list[str]:
        """Return a name for each arc of the grid, column by column, and then for the narrow arcs."""
        return [f"arc.{name}" for name in ARCS]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, with the arcs' edges as a table for its kernel."""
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
    """Where the nearest enemy in view is, in the units of the motors that would aim at it.

    Linking `target.bearing` to `turn`, `target.elevation` to `pitch` and `target.range` to `range`, each with a weight
    of 1, already aims at the enemy. So that the aim does not flit between enemies, the sensor keeps its target until
    that leaves the view, or until another enemy is within 60% of the target's distance. In capture the flag, an enemy
    who carries the bot's own flag comes before all others. All signals are 0 while no enemy is in view.

    Signals:
        target.seen (0 or 1): Whether an enemy is in view.
        target.bearing (-2.2 to 2.2): The signed angle from the bot's facing to the target.
        target.elevation (-1.1 to 1.1): The signed angle from level up to the target, as seen from the bot's eye.
        target.range (about -1 to 1): The distance to the target, as a range: -1 is 133 UU, 0 is 800 UU and 1 is 4,800
            UU. It is not clamped.
        target.drift (-1 to 1): The signed angle by which the target's own motion will change its bearing in one tick.
        target.own_drift (-1 to 1): The signed angle by which the bot's motion will change that bearing in one tick.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return the names of the six facts about the target."""
        return [f"target.{name}" for name in ("seen", "bearing", "elevation", "range", "drift", "own_drift")]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which remembers each bot's target."""
        return partial(_read_target, bank.memory(TARGET))


@inner
def keep_target(percept: Record, memory: Record) -> int:
    """Return the index in `players` of the enemy to follow, or NOBODY. A flag carrier comes first, then the last."""
    nearest = nearest_player(percept)
    kept = find_player(percept, memory.target - 1)
    if nearest != NOBODY and kept != NOBODY:
        to_kept = length(offset(percept.location, percept.players[kept].location))
        if length(offset(percept.location, percept.players[nearest].location)) > SWITCH_MARGIN * to_kept:
            nearest = kept
    if nearest != NOBODY and has_flags(percept):
        carrier = find_player(percept, own_flag(percept).holder)
        nearest = nearest if carrier == NOBODY else carrier
    memory.target = 0 if nearest == NOBODY else percept.players[nearest].id + 1  # Zeroed memory means nobody.
    return nearest


@inner
def _swing(line: Vec, velocity: Vec) -> float:
    """Return the signed angle by which a line turns in one tick when its far end moves with this velocity."""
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
