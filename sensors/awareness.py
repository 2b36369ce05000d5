"""Sensors that describe a fight: what the target is doing, where enemies were, and which shots are incoming."""

import math
from functools import partial

from gamebots_client.behaviours import threats
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import (
    Vec,
    along,
    clamp,
    cos_and_sin,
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

LONGEST_LEAD = 1.0  # In seconds. A target is not expected to keep its course for longer.
HALF_LIFE = 1.5  # In seconds. The memory of a sighting, a noise or a hit fades by half in this time.

TRACE = record(place=VECTOR, time=REAL, strength=REAL)
TRACES = record(life=INT, enemy=INT, seen=TRACE, heard=TRACE, hurt=TRACE)


class Foe(Sensor, name="foe"):
    """How the target enemy is moving and fighting, and whether other enemies are near.

    It describes the same enemy as the `target` sensor. That sensor is enough for aiming; this one lets a network lead
    its shots and choose how to move. All signals are 0 while no enemy is in view.

    Signals:
        foe.lead (-1 to 1): How far ahead of the enemy to aim, as a signed angle, so that a shot from the held weapon
            meets it. The lead is for at most 1 s of flight, and is 0 for a weapon that hits instantly.
        foe.near (0 to 1): The enemy's nearness, 1 / (1 + (distance / 400 UU)²).
        foe.closing (-2 to 2): The enemy's speed towards the bot, where 1 is running speed.
        foe.crossing (-2 to 2): The enemy's speed across the line of sight, positive to the bot's right.
        foe.rising (-2 to 2): The enemy's upward speed.
        foe.facing (-1 to 1): 1 if the enemy faces the bot, 0 if it is side-on, and -1 if it faces away.
        foe.firing (0 or 1): Whether the enemy is firing.
        foe.weak (0 or 1): Whether the enemy holds a starting weapon (Shield Gun or Assault Rifle), or no known one.
        foe.splash (0 or 1): Whether the enemy's weapon does splash damage, in the mode that it is firing or else in its
            primary mode.
        foe.hit (0 or 1): Whether the bot hit an enemy since the last tick.
        foe.others (0 to 2): The sum of the nearness of all the other enemies in view.
        foe.others_aside (-2 to 2): The same sum, with each enemy weighted by the sine of its bearing. It is positive
            when the others are mostly to the right.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return ten names about the target, and two about the other enemies."""
        names = ("lead", "near", "closing", "crossing", "rising", "facing", "firing", "weak", "splash", "hit")
        return [f"foe.{name}" for name in (*names, "others", "others_aside")]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which remembers each bot's target."""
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
        heading = yaw_of(line)
        away, across, up = turned(vec(enemy.velocity), -heading)
        signals[0] = _lead(percept, line, vec(enemy.velocity))
        signals[1] = _nearness(length(line))
        signals[2] = _speed(-away)
        signals[3] = _speed(across)
        signals[4] = _speed(up)
        signals[5] = -cos_and_sin(enemy.yaw - heading)[0]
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
    """Return the signed angle by which the target's bearing will change while a shot from the held weapon flies."""
    speed = TRAITS[max(percept.weapon, 0), int(percept.alt_firing)].speed
    if speed == 0:
        return 0.0
    later = along(line, velocity, min(length(line) / speed, LONGEST_LEAD))
    return clamp(wrap(yaw_of(later) - yaw_of(line)) / FULL_TURN, -1.0, 1.0)


class Traces(Sensor, name="traces"):
    """Fading memories of where an enemy was last seen and heard, and of being hurt.

    They let a network without loops follow an enemy that has gone round a corner, or turn towards gunfire. Each memory
    halves in 1.5 s, and all are cleared when the bot dies. The two bearings are 0 while an enemy is in view, so they
    can be linked straight to the `turn` motor without spoiling the aim.

    Signals:
        seen.bearing (-2 to 2): The signed angle to the place where an enemy was last seen, times `seen.lately`.
        seen.lately (0 to 1): 1 while an enemy is in view, and then fading. It drops to 0 when that enemy dies.
        heard.bearing (-2 to 2): The signed angle to the last noise, times `heard.lately`.
        heard.lately (0 to 1): How recent and how near the last noise was. It starts at 1 - distance / 2,000 UU, but at
            least at 0.1.
        hurt.lately (0 to 1): 1 when the bot is hurt, and then fading.
        hurt.unseen (0 or 1): Whether the bot was hurt since the last tick and has no enemy in view.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return two names each for seeing, hearing and being hurt."""
        return ["seen.bearing", "seen.lately", "heard.bearing", "heard.lately", "hurt.lately", "hurt.unseen"]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask for noises, and return the reader, which keeps each bot's three memories."""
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
    """A warning of the next projectile that will hit the bot or explode near it.

    A network can use it to sidestep or dodge. Only projectiles in view count, and both signals are 0 if none is a
    threat.

    Signals:
        incoming.soon (0 to 1): How soon the projectile arrives: 0 if it is 2 s away, rising to 1 on arrival.
        incoming.aside (-1 to 1): The same value with a sign: positive if the projectile will pass to the bot's right,
            and negative to its left.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return the names of the threat's timing and of its side."""
        return ["incoming.soon", "incoming.aside"]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask for the projectiles in view, and return the reader."""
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
