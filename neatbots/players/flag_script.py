"""The built-in team `ctf-script`, for capture the flag."""

import numpy as np

from gamebots_client.behaviours import goals
from gamebots_client.behaviours.flag_goals import find_flag_goal
from gamebots_client.behaviours.goals import Goal
from gamebots_client.behaviours.pathing import STOREY, is_at, place_of
from gamebots_client.behaviours.team_board import Duty, update_board, write_report
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.repeated import RepeatedCall
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import Vec, along, facing, length, sub, vec
from gamebots_client.level.catalogue import (
    ASSAULT_RIFLE,
    BIO_RIFLE,
    FLAK_CANNON,
    LIGHTNING_GUN,
    LINK_GUN,
    MINIGUN,
    REDEEMER,
    ROCKET_LAUNCHER,
    SHOCK_RIFLE,
    SNIPER_RIFLE,
)
from gamebots_client.level.navgraph import NO_POINT, Nav, NavGraph, PointKind, path_length
from gamebots_client.play.flags import FlagState, enemy_flag, has_flags, own_flag
from gamebots_client.play.match import Description
from gamebots_client.play.orders import Focus, Movement, Trigger, ask_for_weapon, face
from gamebots_client.play.percepts import NOBODY, Needs, eye_of, find_player, has_loaded_gun, is_loaded, nearest_player
from motors.bank import SCRIPTED_SKILL
from neatbots.players.flag_running import FLAG_RUNNER, run_for, stand
from neatbots.players.footwork import FOOTWORK, add_footwork
from neatbots.players.hunter import PRIMARY, Hunter, hunt, shoot

# Lengths of routes, in UU.
NEAR_FLAG = 1500.0  # A bot goes for a flag that lies this near, whatever else it was doing.
DEFENDERS_LEAD = 2000.0  # The defender keeps its job until a teammate is this much nearer home.
GUARD_RANGE = 1300.0  # The defender fetches nothing that is further than this from its flag.
INTRUDER_RANGE = 2500.0  # It goes out to meet an enemy who is this near its flag.
FIRST_GUN_DETOUR, DETOUR = 2200.0, 500.0  # How far a bot goes to its first gun, and out of its way for anything else.
ESCORT_RANGE = 600.0  # An escort that is this near its carrier, and nearer home, runs ahead of it.
KEEP_AWAY = 300.0  # An escort stops this near its carrier.

# The weapons and triggers, the best first. A change of weapon takes too long to make one for each range.
GUNS = np.array(
    [
        (gun, PRIMARY)
        for gun in (
            MINIGUN, FLAK_CANNON, LINK_GUN, LIGHTNING_GUN, SHOCK_RIFLE, SNIPER_RIFLE, ROCKET_LAUNCHER, ASSAULT_RIFLE,
            BIO_RIFLE,
        )
    ]
)  # fmt: skip

PLAYERS_PER_DEFENDER, LEAST_TEAM_TO_DEFEND = 4, 3
WEAK_HEALTH = 70
SKIP_SECONDS = 15.0  # After standing on an item that it could not take, a bot leaves that kind alone for this long.
ROUTE_DRAWS = 24  # An attacker tries this many random nav points for one that is on another way to the flag.
LONGEST_WAY_ROUND = 1.25  # Such a way is at most this many times as long as the shortest.
LOOK_ROUND = 1.0  # A bot that waits turns by this many radians in each tick.


class FlagScript(Hunter):
    """A scripted team for capture the flag, with attackers, a defender, escorts, and a hunt for its own flag.

    Its players know only what a server would tell them, and share their places and the flags' by team chat. Each takes
    the first of these jobs that applies:

    - The carrier runs home, and waits there if its own flag is away.
    - Anybody picks up a dropped flag that lies near.
    - While the team's flag is away, its players hunt that, except those nearer to the enemy's flag,
      and one escort.
    - In a team of three or more, the player nearest home defends, and goes out to meet intruders. In a team of
      seven or more, two do.
    - While a teammate carries the flag, the others escort it.
    - The rest attack, each by a route of its own, and fetch a gun first.

    They shoot as they run, at the enemy's carrier first, and hold their best gun. The server aims for them.
    `ctf-script` plays at skill 5, like the other scripted bots, and `ctf-script7` at skill 7, like an evolved one. In a
    game without flags they hunt as Hunter does, and circle their enemy.
    """

    has_radio = True

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size, description)
        self._runners = self.memory(FLAG_RUNNER)
        self._footwork = self.memory(FOOTWORK)
        self._play = RepeatedCall(_play)

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Put a bot in a row, and return the costly percepts that it needs."""
        needs = super().seat(row, description, seed)
        self._footwork["skill"][row] = description.get("skill", SCRIPTED_SKILL)
        return needs

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write an order for each of these rows."""
        self._play.call(self.nav, self.states, self._runners, self.has_radio, percepts, orders, rows)
        add_footwork(self._footwork, percepts, orders, rows)


class SilentFlagScript(FlagScript):
    """The same team without its reports. It cannot agree on a defender, so the bot in every fourth row defends."""

    has_radio = False


@kernel
def _play(
    nav: Nav, hunters: Array, runners: Array, has_radio: bool, percepts: Array, orders: Array, rows: Array
) -> None:
    for row in rows:
        runner, percept, order = runners[row], percepts[row], orders[row]
        if not has_flags(percept):
            hunt(nav, hunters[row], percept, order)
            continue
        update_board(nav, runner.board, percept)
        goals.remember(nav, runner.goals, percept, False)
        if runner.life != percept.life:
            runner.life, runner.duty, runner.escape_until = percept.life, Duty.OTHER.value, 0.0
            runner.via = _choose_via(nav, runner, percept)
        runner.is_defender = _is_defender(nav, runner, percept) if has_radio else row % PLAYERS_PER_DEFENDER == 1
        _do_job(nav, runner, percept, order)
        _use_weapon(hunters[row], percept, order)
        if order.focus == Focus.KEEP and (order.movement == Movement.STOP or percept.news.hurt):
            turn = np.pi if percept.news.hurt else LOOK_ROUND
            face(order, along(eye_of(percept), facing(percept.yaw + turn, 0.0), NEAR_FLAG))
        if has_radio:
            order.call = True
            write_report(runner.board, percept, runner.duty, order.call_place, order.call_signals)


@inner
def _use_weapon(hunter: Record, percept: Record, order: Record) -> None:
    """Fire at the enemy's carrier, or else at the nearest enemy. With none in view, get the best weapon ready."""
    order.trigger = Trigger.RELEASE.value
    if percept.player_count > 0 and has_loaded_gun(percept):
        carrier = find_player(percept, own_flag(percept).holder)
        shoot(hunter, percept, order, percept.players[nearest_player(percept) if carrier == NOBODY else carrier], GUNS)
        return
    for place in range(len(GUNS)):
        if is_loaded(percept, GUNS[place, 0]):
            ask_for_weapon(hunter.request, percept, order, GUNS[place, 0])
            return


@inner
def _is_defender(nav: Nav, runner: Record, percept: Record) -> bool:
    """Return whether the bot is one of those nearest home. All its teammates work that out from the same reports."""
    board, home = runner.board, own_flag(percept).base_point
    own_way = path_length(nav, percept.nav_point, home) - (DEFENDERS_LEAD if runner.duty == Duty.DEFEND else 0.0)
    nearer = 0
    for mate in board.mates[: board.mate_count]:
        way = path_length(nav, mate.point, home) - (DEFENDERS_LEAD if mate.duty == Duty.DEFEND else 0.0)
        if not mate.carrying and (way < own_way or (way == own_way and draw(runner) < 0.5)):
            nearer += 1
    return nearer < (board.mate_count + 1 + PLAYERS_PER_DEFENDER - LEAST_TEAM_TO_DEFEND) // PLAYERS_PER_DEFENDER


@inner
def _do_job(nav: Nav, runner: Record, percept: Record, order: Record) -> None:
    goal = _choose_goal(nav, runner, percept)
    point, place = find_flag_goal(nav, runner.board, percept, goal)
    gap = length(sub(place, vec(percept.location)))
    ours = own_flag(percept)
    if point != NO_POINT and goal == Goal.CARRIER and gap < ESCORT_RANGE and _is_ahead_of(nav, percept, point):
        point, place = ours.base_point, vec(ours.base_location)  # It leads the way, and so does not block it.
        gap = length(sub(place, vec(percept.location)))
    is_guarding = runner.duty == Duty.DEFEND
    is_attacking = runner.duty == Duty.ATTACK and enemy_flag(percept).state == FlagState.HOME
    errand = NO_POINT
    if point != NO_POINT and (is_guarding or is_attacking):
        errand = _errand(nav, runner, percept, point, is_guarding)
    if errand != NO_POINT:
        run_for(nav, runner, percept, order, errand, place_of(nav, errand))
    elif goal == Goal.CARRIER and gap < KEEP_AWAY and _is_level_with(percept, place):
        stand(runner, order)
    else:
        run_for(nav, runner, percept, order, point, place)


@inner
def _is_ahead_of(nav: Nav, percept: Record, point: int) -> bool:
    home = own_flag(percept).base_point
    return path_length(nav, percept.nav_point, home) <= path_length(nav, point, home)


@inner
def _is_level_with(percept: Record, place: Vec) -> bool:
    return abs(place[2] - percept.location[2]) < 2 * STOREY


@inner
def _choose_goal(nav: Nav, runner: Record, percept: Record) -> int:
    """Return the flag goal to go to, and set the runner's duty."""
    ours, theirs = own_flag(percept), enemy_flag(percept)
    to_ours = _way_to(nav, runner, percept, Goal.OWN_FLAG.value)
    to_theirs = _way_to(nav, runner, percept, Goal.ENEMY_FLAG.value)
    has_carrier = _way_to(nav, runner, percept, Goal.CARRIER.value) < np.inf
    goal, duty = Goal.ENEMY_FLAG if to_theirs < np.inf else Goal.ENEMY_BASE, Duty.ATTACK
    if ours.state == FlagState.DROPPED and to_ours < NEAR_FLAG:
        goal, duty = Goal.OWN_FLAG, Duty.RECOVER
    elif theirs.held_by_me:
        goal, duty = Goal.HOME, Duty.OTHER
    elif to_theirs < NEAR_FLAG or (to_theirs < to_ours < np.inf):
        goal, duty = Goal.ENEMY_FLAG, Duty.ATTACK
    elif to_ours < np.inf and not (has_carrier and _is_nearest_to_carrier(nav, runner, percept)):
        goal, duty = Goal.OWN_FLAG, Duty.RECOVER
    elif runner.is_defender and ours.state == FlagState.HOME and has_loaded_gun(percept):
        goal, duty = Goal.HOME, Duty.DEFEND
    elif has_carrier:
        goal, duty = Goal.CARRIER, Duty.ESCORT
    runner.duty = duty.value
    return goal.value


@inner
def _way_to(nav: Nav, runner: Record, percept: Record, goal: int) -> float:
    point = find_flag_goal(nav, runner.board, percept, goal)[0]
    return np.inf if point == NO_POINT else path_length(nav, percept.nav_point, point)


@inner
def _is_nearest_to_carrier(nav: Nav, runner: Record, percept: Record) -> bool:
    """Return whether the bot is the carrier's nearest teammate, of at least two."""
    board = runner.board
    own_way, others = path_length(nav, percept.nav_point, board.enemy_flag.point), 0
    for mate in board.mates[: board.mate_count]:
        if not mate.carrying and path_length(nav, mate.point, board.enemy_flag.point) < own_way:
            return False
        others += not mate.carrying
    return others > 0


@inner
def _errand(nav: Nav, runner: Record, percept: Record, goal: int, is_defending: bool) -> int:
    """Return a nav point to visit before `goal`: an intruder, an item worth the detour, or another way round."""
    here = percept.nav_point
    intruder = goals.find_goal(nav, runner.goals, percept, Goal.ENEMY.value) if is_defending else NO_POINT
    if intruder != NO_POINT and path_length(nav, intruder, goal) < INTRUDER_RANGE:
        return intruder
    if not is_defending and path_length(nav, here, goal) < NEAR_FLAG:
        return NO_POINT
    for kind in (Goal.WEAPON.value, Goal.HEALTH.value, Goal.ARMOR.value, Goal.AMMO.value):
        point = goals.find_goal(nav, runner.goals, percept, kind)
        if point != NO_POINT and not runner.was_running and is_at(vec(percept.location), place_of(nav, point)):
            runner.skipped_until[kind] = percept.time + SKIP_SECONDS
        is_wanted = percept.time >= runner.skipped_until[kind] and (kind != Goal.HEALTH or percept.health < WEAK_HEALTH)
        if point == NO_POINT or not is_wanted:
            continue
        onward = path_length(nav, point, goal)
        if kind == Goal.WEAPON and not _has_gun(percept):
            is_worth_it = path_length(nav, here, point) < FIRST_GUN_DETOUR and onward < np.inf
        elif is_defending:
            is_worth_it = onward < GUARD_RANGE and percept.player_count == 0
        else:
            is_worth_it = path_length(nav, here, point) + onward < path_length(nav, here, goal) + DETOUR
        if is_worth_it:
            return point
    if runner.via != NO_POINT and path_length(nav, here, goal) < path_length(nav, runner.via, goal) + KEEP_AWAY:
        runner.via = NO_POINT
    return NO_POINT if is_defending else int(runner.via)


@inner
def _has_gun(percept: Record) -> bool:
    for weapon in range(ASSAULT_RIFLE + 1, REDEEMER):
        if is_loaded(percept, weapon):
            return True
    return False


@inner
def _choose_via(nav: Nav, runner: Record, percept: Record) -> int:
    """Return a random nav point in the middle of some fairly short way to the enemy's base, or NO_POINT."""
    here, goal = percept.nav_point, enemy_flag(percept).base_point
    shortest = path_length(nav, here, goal)
    for _ in range(ROUTE_DRAWS):
        point = int(draw(runner) * len(nav.points))
        there, onward = path_length(nav, here, point), path_length(nav, point, goal)
        is_midway = there + onward < LONGEST_WAY_ROUND * shortest and 0.25 * shortest < onward < 0.6 * shortest
        if is_midway and nav.points[point].kind <= PointKind.ITEM:
            return point
    return NO_POINT
