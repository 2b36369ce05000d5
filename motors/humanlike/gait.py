"""The motor `gait`, which runs along the `way` sensor's route outside fights, by a model of how people run."""

import math
from enum import IntEnum
from functools import partial
from typing import ClassVar

import numpy as np

from gamebots_client.behaviours import compass, goals, pathing, setbacks
from gamebots_client.behaviours.pathing import STOREY, next_point, place_of
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, REAL, Array, Record, record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import DEGREE, along, clamp, dot, flat, flat_length, put, sub, vec, wrap, yaw_of
from gamebots_client.level.catalogue import BATCH_PERIOD, RUN_SPEED
from gamebots_client.level.navgraph import Nav, PointKind, path_length
from gamebots_client.play.orders import Leap, Trigger
from gamebots_client.play.percepts import bearing_to
from motors.bank import Driver, Motor, MotorBank
from motors.humanlike import gait_model
from motors.humanlike.gait_model import LEAPS, MOTION, PACES, REACHES, SLANTS, STYLES, TURNS, GaitModel

ALERT_SECONDS = 0.9  # The other motors stay in control for this long after the bot sees an enemy or is hurt.
STYLE_SECONDS = 20.0
STYLE_SPANS = np.array([0.2, 0.15, 0.15])  # The most that a signal can add to each part of the style.
USUAL_LEEWAY, CAREFUL_LEEWAY = 55 * DEGREE, 17 * DEGREE  # How far the bot may head off the line to its waypoint.
TURNING_BACK = 100 * DEGREE  # While the route is further than this from the view, no leeway applies.
CAREFUL_REACH = 220.0  # Within this many UU of an item, a lift, a pad or a jump, the bot makes straight for it.
PASSED = 100.0  # A nav point that is behind the bot has been passed if it is within this many UU.
PLANNING_REACH = 700.0  # The next busy place is chosen this many UU before the last.
PLANS = 6  # The next busy place is the least awkward of this many candidates.
BUSY_DRAWS = 3  # Each candidate is the busiest of this many random nav points.
RUNNING = len(PACES) - 2
HIGH_JUMP = 125.0  # In UU, and more than a person's double jump rises.
HIGH_JUMP_COST = 10.0
FAR_FOCUS = 50_000.0  # At this many UU, the bot's own motion does not swing its view.
# In a tick, the mean velocity covers this share of the way from the old one to the push, on the ground and in the air.
GRIP, AIR_GRIP = 0.8, 0.2
HUMAN_JUMP_FORCE, HUMAN_JUMP_DELAY = 705.0, 0.38  # These make a double jump match those measured in people.

WALKER = record(life=INT, time=REAL, calm_at=REAL, restyle_at=REAL, style=INT, planned=INT, motion=MOTION)


class GaitSignal(IntEnum):
    """The index of each of the motor's signals."""

    DIAGONALS = 0  # The first three signals are added to the style.
    JUMPS = 1
    PAUSES = 2
    FORESIGHT = 3  # Stretches how far along the route the model looks.
    LEEWAY = 4


class Gait(Motor, name="gait"):
    """Runs along the route by a model of how people run, whenever the bot is not in a fight.

    Once the bot has neither seen an enemy nor been hurt for 0.9 s, this motor takes over. It replaces what the other
    motors ask for in moving, turning, jumping, dodging, crouching and firing. It follows the route of the `way` sensor,
    which the bot must have, and waits on lifts. The network only tunes the style of running. Each signal passes through
    tanh, and at 0 leaves the model as it was fitted.

    Signals:
        gait.diagonals (any): Run diagonally more often, or less often if negative.
        gait.jumps (any): Jump more often.
        gait.pauses (any): Pause more often.
        gait.foresight (any): Look further along the route, by a factor of up to 1.6 either way.
        gait.leeway (any): Stray further from the line to the next waypoint. The usual limit of 55 degrees is at most
            doubled or halved.

    Fitted:
        The pace, the jumps and the turns are drawn from three small networks that were fitted to traces of people, not
        evolved. The traces were recorded by Karpov, Schrum and Miikkulainen, the authors of UT^2, and by those who
        played for them. docs/explanation/humanness.md has more.

    Scripted:
        A script keeps the bot to the route near pickups, lifts and jumps, and picks places to roam to.

    Origin:
        Ours.
    """

    overrules: ClassVar[bool] = True

    def signals(self) -> list[str]:
        """Return a name for each `GaitSignal`."""
        return [f"gait.{signal.name.lower()}" for signal in GaitSignal]

    def driver(self, bank: MotorBank) -> Driver:
        """Load the fitted model, and return the driver. Raise ValueError if the bot has no `way` sensor."""
        if "way" not in bank.shared:
            raise ValueError("the motor 'gait' follows the route of the sensor 'way'; add that sensor")
        walkers = bank.memory(WALKER)
        seeds = bank.memory(record(rng_state=np.int64))
        memories, courses = bank.shared["way"]
        return partial(_drive, bank.nav, gait_model.fitted_model(), memories, courses, walkers, seeds)


@kernel
def _drive(
    nav: Nav,
    model: GaitModel,
    memories: Array,
    courses: Array,
    walkers: Array,
    seeds: Array,
    percepts: Array,
    rows: Array,
    signals: Array,
    intents: Array,
) -> None:
    for row in rows:
        walker, percept, course = walkers[row], percepts[row], courses[row]
        _remember(walker, seeds[row], percept, len(model.styles))
        if percept.time < walker.calm_at or not (course.active or course.sweeping):
            continue
        for number in range(STYLES):
            change = STYLE_SPANS[number] * math.tanh(signals[row, number])
            walker.motion.style[number] = max(model.styles[walker.style, number] + change, 0.0)
        _pass_points(nav, course, percept)
        if not course.sweeping:
            _plan(nav, walker, memories[row], course, percept)
        _look_ahead(nav, course, percept, 1.6 ** math.tanh(signals[row, GaitSignal.FORESIGHT.value]), walker.motion)
        leeway = USUAL_LEEWAY * 2.0 ** math.tanh(signals[row, GaitSignal.LEEWAY.value])
        _stride(nav, model, course, percept, walker.motion, leeway, intents[row])


@inner
def _remember(walker: Record, seed: Record, percept: Record, styles: int) -> None:
    motion = walker.motion
    if walker.life != percept.life:
        walker.life = percept.life
        walker.time = percept.time - BATCH_PERIOD
        walker.calm_at = 0.0
        motion.rng_state = int(draw(seed) * 2**40)
        motion.yaw = percept.yaw
        put(motion.location, vec(percept.location))
    seconds = max(percept.time - walker.time, 0.01)
    gait_model.note_stride(motion, vec(percept.location), percept.yaw, percept.velocity[2] != 0, seconds)
    walker.time = percept.time
    if percept.player_count > 0 or percept.news.hurt:
        walker.calm_at = percept.time + ALERT_SECONDS
    if percept.time >= walker.restyle_at:
        walker.style = int(draw(seed) * styles)
        walker.restyle_at = percept.time + STYLE_SECONDS


@inner
def _is_plain(nav: Nav, course: Record) -> bool:
    """Return whether the nav point ahead is only a corner, which the bot need not touch."""
    following = next_point(nav, course.ahead, course.goal)
    special = nav.points[course.ahead].kind > PointKind.ITEM or nav.trips[course.ahead, following].jump
    return not special and course.ahead != course.goal


@inner
def _pass_points(nav: Nav, course: Record, percept: Record) -> None:
    """Skip the corners that the bot has just run past, since a person does not turn back for one."""
    while not course.sweeping and _is_plain(nav, course):
        gap = sub(place_of(nav, course.ahead), vec(percept.location))
        if flat_length(gap) > PASSED or abs(gap[2]) > STOREY or dot(flat(gap), vec(percept.velocity)) >= 0:
            return
        pathing.make_for(course, percept, course.ahead, next_point(nav, course.ahead, course.goal))


@inner
def _plan(nav: Nav, walker: Record, memory: Record, course: Record, percept: Record) -> None:
    """Choose the next place to roam to before arriving, as a person does, avoiding U-turns and awkward jumps."""
    roaming = course.goal == memory.busy_place
    is_new = walker.planned != course.goal + 1
    if not roaming and is_new and _awkwardness(nav, course.ahead, course.goal) >= HIGH_JUMP_COST:
        setbacks.note(course.setbacks, setbacks.GOAL, course.goal, percept.time)
    elif roaming and (is_new or path_length(nav, course.ahead, course.goal) < PLANNING_REACH):
        least = np.inf
        for _ in range(PLANS):
            goal = goals.draw_busy_place(nav, memory, course.ahead, BUSY_DRAWS)
            if path_length(nav, course.ahead, goal) > 2 * PLANNING_REACH and nav.points[goal].connected and least > 0:
                onward = sub(place_of(nav, next_point(nav, course.ahead, goal)), place_of(nav, course.ahead))
                cost = _awkwardness(nav, course.ahead, goal)
                if abs(bearing_to(percept, onward)) > TURNING_BACK:
                    cost += 1.0
                if cost < least:
                    course.goal = goal
                    least = cost
        memory.busy_place = course.goal
    walker.planned = course.goal + 1


@inner
def _awkwardness(nav: Nav, point: int, goal: int) -> float:
    """Return a route's cost in upward jumps: 1 for each, and much more for one above a person's double jump."""
    cost = 0.0
    while point != goal and path_length(nav, point, goal) < np.inf:
        following = next_point(nav, point, goal)
        rise = nav.points[following].location[2] - nav.points[point].location[2]
        if nav.trips[point, following].jump and rise > 0:
            cost += HIGH_JUMP_COST if rise > HIGH_JUMP else 1.0
        point = following
    return cost


@inner
def _look_ahead(nav: Nav, course: Record, percept: Record, stretch: float, motion: Record) -> None:
    here = vec(percept.location)
    if course.sweeping:
        motion.bearings[:] = wrap(course.heading - percept.yaw)
        return
    start = here
    point = int(course.ahead)
    gone = 0.0
    for number in range(len(REACHES)):
        reach = REACHES[number] * stretch
        leg = sub(place_of(nav, point), start)
        while (
            gone + flat_length(leg) < reach and point != course.goal and nav.points[point].kind != PointKind.TELEPORTER
        ):
            gone += flat_length(leg)
            start = place_of(nav, point)
            point = next_point(nav, point, course.goal)
            leg = sub(place_of(nav, point), start)
        place = along(start, leg, (reach - gone) / max(flat_length(leg), 1.0))
        motion.bearings[number] = bearing_to(percept, sub(place, here))


@inner
def _stride(
    nav: Nav, model: GaitModel, course: Record, percept: Record, motion: Record, leeway: float, intent: Record
) -> None:
    """Draw one tick's move into the intent. The model sets the view, and also the path unless the route needs care."""
    gait_model.fill_inputs(motion)
    pace_bin, leap = divmod(gait_model.draw_class(model.pace, (len(PACES) - 1) * LEAPS, motion), LEAPS)
    # Walls and corners already slow a bot down as they do a person, so the model's slower paces are ignored, except for
    # a stop. A bot that was held up keeps running, or the model would mistake that for the start of a pause.
    held_up = motion.strides[0].pace < PACES[RUNNING] and not motion.pausing
    if pace_bin > 1 or held_up or (pace_bin == 1 and motion.pausing):
        pace_bin = RUNNING
    here = vec(percept.location)
    stalled = compass.is_stalled(nav, course, percept)
    line = sub(compass.waypoint(nav, course, percept, course.goal), here)
    gap = sub(place_of(nav, course.ahead), here)
    jumping = compass.needs_jump(nav, course)
    near = flat_length(gap) < CAREFUL_REACH and not _is_plain(nav, course)
    turning_back = abs(bearing_to(percept, line)) > TURNING_BACK and not near
    careful = (near or jumping or stalled or course.sweeping or percept.news.hit_wall) and not turning_back
    if careful:
        pace_bin = RUNNING
        leap = Leap.NONE.value
        if jumping and gap[2] > -STOREY:
            leap = pathing.leap_for(gap).value
        elif stalled:
            leap = Leap.DOUBLE.value if course.sweeping else Leap.SINGLE.value
    if compass.is_waiting(nav, course, percept) and line[2] > STOREY:
        pace_bin = 0
    if (pace_bin < RUNNING or turning_back) and not careful:  # A deliberate pause must not count as being stuck.
        course.progress_at += BATCH_PERIOD
        course.anchored_at += BATCH_PERIOD
    motion.pausing = pace_bin < RUNNING
    gait_model.add_pace(motion, pace_bin, leap)
    turn = gait_model.draw_angle(model.turn, TURNS, motion)
    gait_model.add_turn(motion, turn)
    heading = turn / 2 + gait_model.draw_angle(model.slant, SLANTS, motion)
    way = bearing_to(percept, line)
    if careful:
        leeway = CAREFUL_LEEWAY
    if not turning_back:
        heading = way + clamp(wrap(heading - way), -leeway, leeway)
    intent.turn = turn
    intent.range = FAR_FOCUS
    intent.trigger = Trigger.RELEASE.value
    intent.jump = leap
    intent.dodge = Leap.NONE.value
    intent.crouch = False
    if leap == Leap.DOUBLE and not careful:
        intent.jump_force = HUMAN_JUMP_FORCE
        intent.jump_delay = HUMAN_JUMP_DELAY
    intent.forward = intent.right = 0.0
    if pace_bin == RUNNING:
        _push(percept, heading, intent)


@inner
def _push(percept: Record, heading: float, intent: Record) -> None:
    """Set the movement so that this tick's run goes along `heading`, allowing for the velocity that the bot has."""
    speed = flat_length(vec(percept.velocity))
    grip = GRIP if percept.velocity[2] == 0 else AIR_GRIP
    swerve = wrap(heading - wrap(yaw_of(vec(percept.velocity)) - percept.yaw))
    extra = swerve * (1 / grip - 1) * min(speed / RUN_SPEED, 1.0)
    room = max(math.pi / 2 - abs(swerve), 0.0)
    push = heading + clamp(extra, -room, room) - intent.turn
    intent.forward = math.cos(push)
    intent.right = math.sin(push)
