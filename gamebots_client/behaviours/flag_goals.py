"""The places worth going to in capture the flag, from a bot's percept and its team board."""

import numpy as np

from gamebots_client.behaviours.goals import Goal
from gamebots_client.behaviours.pathing import STOREY, next_point, place_of
from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, Vec, flat_length, sub, vec
from gamebots_client.level.catalogue import RUN_SPEED
from gamebots_client.level.navgraph import NO_POINT, Nav, path_length
from gamebots_client.play.flags import FlagState, enemy_flag, own_flag
from gamebots_client.play.orders import Leap, Movement, run_to

FRESH_SECONDS = 0.8  # A carrier that was seen or reported this recently is taken to be at that place.
CLOSE = 150.0  # Within this many UU of a goal, a bot leaves the nav graph and runs straight to it.
ON_THE_SPOT = 30.0  # It stops within this many UU of the place.


@inner
def find_flag_goal(nav: Nav, board: Record, percept: Record, goal: int) -> tuple[int, Vec]:
    """Return the nav point to go to for one of the flag goals, and the exact place. The point is NO_POINT for none."""
    ours, theirs = own_flag(percept), enemy_flag(percept)
    point, place = NO_POINT, ZERO
    if goal == Goal.HOME:
        point, place = ours.base_point, vec(ours.base_location)
    elif goal == Goal.ENEMY_BASE:
        point, place = theirs.base_point, vec(theirs.base_location)
    elif goal == Goal.SUPPORT:
        point, place = _nearest_fight(nav, board, percept)
    elif goal == Goal.OWN_FLAG and ours.state != FlagState.HOME:
        point, place = _whereabouts(nav, board.own_flag, theirs.base_point, percept.time)
    elif goal == _goal_of_enemy_flag(theirs):
        point, place = _whereabouts(nav, board.enemy_flag, ours.base_point, percept.time)
    if point == NO_POINT or path_length(nav, percept.nav_point, point) == np.inf:
        return NO_POINT, ZERO
    return point, place


@inner
def _nearest_fight(nav: Nav, board: Record, percept: Record) -> tuple[int, Vec]:
    point, place, shortest = NO_POINT, ZERO, np.inf
    for mate in board.mates[: board.mate_count]:
        way = path_length(nav, percept.nav_point, mate.point)
        if mate.enemies > 0 and 0 < way < shortest:
            point, place, shortest = mate.point, vec(mate.location), way
    return point, place


@inner
def _goal_of_enemy_flag(flag: Record) -> int:
    """Return the goal that leads to the enemy's flag in its present state. For the bot that has it, that is home."""
    if flag.state != FlagState.HELD:
        return Goal.ENEMY_FLAG.value
    return Goal.HOME.value if flag.held_by_me else Goal.CARRIER.value


@inner
def _whereabouts(nav: Nav, track: Record, destination: int, now: float) -> tuple[int, Vec]:
    """Return where a flag should be. A carrier that is out of sight is taken to run the shortest way to its base."""
    if track.state != FlagState.HELD:
        return NO_POINT if track.is_lost else int(track.point), vec(track.location)
    if now - track.known_at < FRESH_SECONDS:
        return int(track.point), vec(track.location)
    point = int(track.point)
    left = path_length(nav, point, destination) - RUN_SPEED * (now - track.known_at)
    while path_length(nav, point, destination) > left and point != next_point(nav, point, destination):
        point = next_point(nav, point, destination)
    return point, place_of(nav, point)


@inner
def is_in_reach(percept: Record, point: int, place: Vec) -> bool:
    """Return whether a bot is so near a goal, whose nav point is `point`, that it can run straight to its place."""
    gap = sub(place, vec(percept.location))
    return abs(gap[2]) < 2 * STOREY and (percept.nav_point == point or flat_length(gap) < CLOSE)


@inner
def step_onto(percept: Record, order: Record, place: Vec) -> None:
    """Order a straight run to a place that is in reach, with a jump if it lies on something, and a stop there."""
    gap = sub(place, vec(percept.location))
    if flat_length(gap) < ON_THE_SPOT:
        order.movement = Movement.STOP.value
    else:
        run_to(order, place, place)
    if percept.news.hit_wall or gap[2] > STOREY:
        order.jump = Leap.DOUBLE.value
