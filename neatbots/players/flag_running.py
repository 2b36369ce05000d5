"""What the scripted teams for capture the flag share: running to a place, past whoever is in the way."""

import numpy as np

from gamebots_client.behaviours import goals, pathing
from gamebots_client.behaviours.flag_goals import is_in_reach, step_onto
from gamebots_client.behaviours.team_board import TEAM_BOARD
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Record, record
from gamebots_client.kernels.rng import draw, draw_between
from gamebots_client.kernels.vectors import (
    Vec,
    along,
    flat,
    is_within,
    put,
    sub,
    turned,
    unit,
    vec,
)
from gamebots_client.level.navgraph import NO_POINT, Nav
from gamebots_client.play.orders import Leap, Movement, run_to

ESCAPE_SECONDS = 2.5  # A bot that is stuck makes for somewhere else for this long, and then tries again.
BLOCKED_STEP = 25.0  # A running bot that has moved less than this many UU in a tick is blocked, usually by a player.
SIDESTEP = 65.0  # It then runs this many UU, at an angle in radians between these two, and usually to the right.
SIDESTEP_ANGLES = (1.0, 2.0)
RIGHT_CHANCE = 0.7

FLAG_RUNNER = record(
    rng_state=np.int64,
    life=INT,
    duty=INT,
    is_defender=BOOL,
    via=INT,  # The nav point that it means to pass on its way, or NO_POINT.
    escape=INT,  # The nav point that it makes for until `escape_until`.
    escape_until=REAL,
    was_running=BOOL,  # Whether it was told to run in the previous tick, when it was at `last_place`.
    last_place=VECTOR,
    skipped_until=(REAL, len(goals.Goal)),  # It fetches no item for each kind of goal until then.
    route=pathing.ROUTE,
    goals=goals.GOALS,
    board=TEAM_BOARD,
)


@inner
def run_for(nav: Nav, runner: Record, percept: Record, order: Record, point: int, place: Vec) -> None:
    """Order a run along the nav graph to `point`, and then straight to `place`, where the bot stops."""
    here = vec(percept.location)
    _follow_route(nav, runner, percept, order, point, place)
    is_running = order.movement == Movement.TO and not is_within(flat(sub(vec(order.first), here)), pathing.REACH)
    if is_running and runner.was_running and is_within(sub(here, vec(runner.last_place)), BLOCKED_STEP):
        angle = draw_between(runner, *SIDESTEP_ANGLES) * (1.0 if draw(runner) < RIGHT_CHANCE else -1.0)
        aside = along(here, turned(unit(flat(sub(vec(order.first), here))), angle), SIDESTEP)
        run_to(order, aside, aside)
    runner.was_running = is_running
    put(runner.last_place, here)


@inner
def stand(runner: Record, order: Record) -> None:
    """Order the bot to stand still."""
    order.movement = Movement.STOP.value
    runner.was_running = runner.route.active = False


@inner
def _follow_route(nav: Nav, runner: Record, percept: Record, order: Record, point: int, place: Vec) -> None:
    if percept.time < runner.escape_until and pathing.travel(nav, runner.route, percept, runner.escape, order):
        return
    if point != NO_POINT and is_in_reach(percept, point, place):
        step_onto(percept, order, place)
        runner.route.active = False
        return
    progress = pathing.Progress.FAILED if point == NO_POINT else pathing.track(nav, runner.route, percept, point)
    if progress == pathing.Progress.UNDER_WAY:
        pathing.steer(nav, runner.route, percept, point, order)
    elif progress == pathing.Progress.ARRIVED:
        step_onto(percept, order, place)
    else:
        runner.escape = goals.draw_busy_place(nav, runner, percept.nav_point, 1)
        runner.escape_until = percept.time + ESCAPE_SECONDS
        order.jump = Leap.DOUBLE.value
