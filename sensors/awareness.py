"""Sensors of a fight beyond where the target is: what it is doing, who else is about, and what is flying at the bot."""

import math
from functools import partial

from gamebots_client.behaviours import threats
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import (
    Vec,
    along,
    clamp,
    dot,
    flat,
    flat_length,
    length,
    offset,
    put,
    turned,
    unit,
    vec,
    wrap,
    yaw_of,
)
from gamebots_client.level.catalogue import ASSAULT_RIFLE, HEARING_RANGE, RUN_SPEED
from gamebots_client.level.weapon_traits import TRAITS
from gamebots_client.play.percepts import NOBODY, bearing_to, has_died, nearest_player
from gamebots_client.play.units import FULL_TURN, USUAL_RANGE
from sensors.bank import Reader, Sensor, SensorBank
from sensors.enemies import TARGET, keep_target

LONGEST_LEAD = 1.0  # A target is not expected to keep its course for more than this many seconds.
HALF_LIFE = 1.5  # A trace of an enemy fades by half in this many seconds.

TRACE = record(place=VECTOR, time=REAL, strength=REAL)
TRACES = record(life=INT, enemy=INT, seen=TRACE, heard=TRACE, hurt=TRACE)


class Foe(Sensor, name="foe"):
    """More about the enemy that the `target` sensor follows. All zero when there is none."""

    def signals(self) -> list[str]:
        names = ("lead", "near", "closing", "crossing", "rising", "facing", "firing", "weak", "splash", "hit")
        return [f"foe.{name}" for name in (*names, "others", "others_aside")]

    def reader(self, bank: SensorBank) -> Reader:
        return partial(_read_foe, bank.memory(TARGET))


@kernel
def _read_foe(memories: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept, signals = percepts[row], out[row]
        index = keep_target(percept, memories[row])
        signals[:] = 0.0
        if index == NOBODY:
            continue
        enemy = percept.players[index]
        line = offset(percept.location, enemy.location)
        away, across, up = turned(vec(enemy.velocity), -yaw_of(line))
        signals[0] = _lead(percept, line, vec(enemy.velocity))
        signals[1] = _nearness(length(line))
        signals[2] = _speed(-away)
        signals[3] = _speed(across)
        signals[4] = _speed(up)
        signals[5] = -math.cos(enemy.yaw - yaw_of(line))
        signals[6] = enemy.firing > 0
        signals[7] = enemy.weapon <= ASSAULT_RIFLE
        signals[8] = TRAITS[max(enemy.weapon, 0), max(enemy.firing - 1, 0)].splash
        signals[9] = percept.news.hit_enemy
        for other in range(percept.player_count):
            if other != index:
                line = offset(percept.location, percept.players[other].location)
                signals[10] = min(signals[10] + _nearness(length(line)), 2.0)
                signals[11] = clamp(signals[11] + _nearness(length(line)) * math.sin(bearing_to(percept, line)), -2, 2)


@inner
def _nearness(distance: float) -> float:
    return 1.0 / (1.0 + (2 * distance / USUAL_RANGE) ** 2)


@inner
def _speed(speed: float) -> float:
    return clamp(speed / RUN_SPEED, -2.0, 2.0)


@inner
def _lead(percept: Record, line: Vec, velocity: Vec) -> float:
    """How far the bearing will have swung when a shot of the weapon in hand gets there."""
    speed = TRAITS[max(percept.weapon, 0), int(percept.alt_firing)].speed
    if speed == 0:
        return 0.0
    later = along(line, velocity, min(length(line) / speed, LONGEST_LEAD))
    return clamp(wrap(yaw_of(later) - yaw_of(line)) / FULL_TURN, -1.0, 1.0)


class Traces(Sensor, name="traces"):
    """Where an enemy was last seen and last heard, and how lately the bot was hurt. Each fades.

    The bearings are zero while an enemy is in view, so that they can be linked to the turn.
    """

    def signals(self) -> list[str]:
        return ["seen.bearing", "seen.lately", "heard.bearing", "heard.lately", "hurt.lately", "hurt.unseen"]

    def reader(self, bank: SensorBank) -> Reader:
        bank.need(noises=True)
        return partial(_read_traces, bank.memory(TRACES))


@kernel
def _read_traces(memories: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept, memory = percepts[row], memories[row]
        if memory.life != percept.life:
            memory.life = percept.life
            memory.seen.strength = memory.heard.strength = memory.hurt.strength = 0.0
        index = nearest_player(percept)
        if index != NOBODY:
            memory.enemy = percept.players[index].id
            _set_trace(memory.seen, vec(percept.players[index].location), percept.time, 1.0)
        elif has_died(percept, memory.enemy):
            memory.seen.strength = 0.0
        if percept.noises.count > 0:
            noise = percept.noises.nearest[0]
            _set_trace(memory.heard, vec(noise.location), percept.time, max(1.0 - noise.distance / HEARING_RANGE, 0.1))
        if percept.news.hurt:
            _set_trace(memory.hurt, vec(percept.location), percept.time, 1.0)
        for number, trace in enumerate((memory.seen, memory.heard)):
            strength = _strength_of(trace, percept.time)
            bearing = clamp(bearing_to(percept, offset(percept.location, trace.place)) / FULL_TURN, -2.0, 2.0)
            out[row, 2 * number] = strength * bearing if index == NOBODY else 0.0
            out[row, 2 * number + 1] = strength
        out[row, 4] = _strength_of(memory.hurt, percept.time)
        out[row, 5] = percept.news.hurt and index == NOBODY


@inner
def _set_trace(trace: Record, place: Vec, time: float, strength: float) -> None:
    put(trace.place, place)
    trace.time = time
    trace.strength = strength


@inner
def _strength_of(trace: Record, time: float) -> float:
    return float(trace.strength * 0.5 ** ((time - trace.time) / HALF_LIFE))


class Incoming(Sensor, name="incoming"):
    """The first shot in view that will hit the bot or burst near it: how soon, and on which side it will pass."""

    def signals(self) -> list[str]:
        return ["incoming.soon", "incoming.aside"]

    def reader(self, bank: SensorBank) -> Reader:
        bank.need(projectiles=True)
        return _read_incoming


@kernel
def _read_incoming(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        out[row, 0] = out[row, 1] = 0.0
        number = threats.incoming_shot(percept)
        if number != threats.NO_SHOT:
            shot = percept.projectiles.nearest[number]
            gap = flat(offset(percept.location, shot.location))
            course = unit(flat(vec(shot.velocity)))
            seconds = flat_length(gap) / max(flat_length(vec(shot.velocity)), 1.0)
            out[row, 0] = max(1.0 - seconds / threats.WARNING_SECONDS, 0.0)
            out[row, 1] = math.copysign(out[row, 0], turned(along(gap, course, -dot(gap, course)), -percept.yaw)[1])
