"""Simple teams for capture the flag, against which a team's play can be measured."""

import numpy as np

from gamebots_client.behaviours import goals
from gamebots_client.behaviours.flag_goals import find_flag_goal
from gamebots_client.behaviours.goals import Goal
from gamebots_client.behaviours.pathing import place_of
from gamebots_client.behaviours.team_board import update_board
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import FLAGS, INT, Array, Record, record
from gamebots_client.kernels.vectors import dot, facing, length, offset, unit, vec
from gamebots_client.level.catalogue import (
    ASSAULT_RIFLE,
    BIO_RIFLE,
    FLAK_CANNON,
    LIGHTNING_GUN,
    LINK_GUN,
    MINIGUN,
    ROCKET_LAUNCHER,
    SHOCK_RIFLE,
)
from gamebots_client.level.navgraph import MAX_ITEMS, NO_POINT, Nav, NavGraph, nearest_point
from gamebots_client.play.flags import FlagState, enemy_flag, has_flags, own_flag
from gamebots_client.play.match import Description
from gamebots_client.play.orders import Trigger
from gamebots_client.play.percepts import NOBODY, has_loaded_gun, item_is_there, nearest_player
from neatbots.players.flag_running import FLAG_RUNNER, run_for
from neatbots.players.footwork import CirclingHunter
from neatbots.players.hunter import PREFERENCES, PRIMARY, SECONDARY, Hunter, hunt, range_of, shoot

# The example bot's weapons and triggers, the best first, and the priorities of its goals.
EXAMPLE_WEAPONS = np.array(
    [
        (MINIGUN, SECONDARY), (LINK_GUN, SECONDARY), (LIGHTNING_GUN, PRIMARY), (SHOCK_RIFLE, PRIMARY),
        (ROCKET_LAUNCHER, PRIMARY), (ASSAULT_RIFLE, PRIMARY), (FLAK_CANNON, PRIMARY), (BIO_RIFLE, PRIMARY),
    ]
)  # fmt: skip
DYING_HEALTH = 20  # Below this, fetching health outbids everything.
SMALL_TEAM_PRIORITY, LARGE_TEAM_PRIORITY, CARRIER_GAP = 55, 20, 200.0
CARRYING_PRIORITY, TAKING_PRIORITY, ITEMS_PRIORITY = 50, 10, 8
ITEM_SIGHT, ITEM_COSINE = 1200.0, 0.737  # An item counts as in sight within this many UU, and 42.5 degrees of the view.
STRAIGHT_WAY = 1.15  # It must also have a route that is at most this many times as long as the straight line.

EXAMPLE_MEMORY = record(known_mates=np.int64, item=INT, fetched=(FLAGS, MAX_ITEMS))  # `item` counts from 1.


class FlagRush(Hunter):
    """A team for capture the flag that only rushes: every player runs for the enemy's flag, and then home.

    Its players shoot at the nearest enemy on the way, with whatever they happen to pick up. They never defend, escort,
    talk or go for their own flag. The server aims for them, at skill 5.
    """

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size, description)
        self._runners = self.memory(FLAG_RUNNER)

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write an order for each of these rows."""
        _rush(self.nav, self.states, self._runners, percepts, orders, rows)


@kernel
def _rush(nav: Nav, hunters: Array, runners: Array, percepts: Array, orders: Array, rows: Array) -> None:
    for row in rows:
        runner, percept, order = runners[row], percepts[row], orders[row]
        if not has_flags(percept):
            hunt(nav, hunters[row], percept, order)
            continue
        update_board(nav, runner.board, percept)
        goal = Goal.HOME if enemy_flag(percept).held_by_me else Goal.ENEMY_FLAG
        point, place = find_flag_goal(nav, runner.board, percept, goal.value)
        if point == NO_POINT:
            point, place = find_flag_goal(nav, runner.board, percept, Goal.ENEMY_BASE.value)
        run_for(nav, runner, percept, order, point, place)
        order.trigger = Trigger.RELEASE.value
        if percept.player_count > 0 and has_loaded_gun(percept):
            enemy = percept.players[nearest_player(percept)]
            distance = length(offset(percept.location, enemy.location))
            shoot(hunters[row], percept, order, enemy, PREFERENCES[range_of(distance)])


class FlagFight(CirclingHunter):
    """A team for capture the flag that only fights, and touches a flag only by chance.

    Its players arm themselves and hunt as Hunter does, and circle their enemy as `ctf-script` does. The server aims for
    them, at skill 5.
    """


class FlagExample(Hunter):
    """Pogamut's example bot for capture the flag, `09-ctf-bot`, from a description of its rules.

    In each tick it follows the goal with the highest priority. It fetches health when it has under 20. In a team of one
    or two it then hunts its own flag, even while it carries the other. It carries the enemy's flag home, fetches the
    items in sight if there are three or more, and otherwise goes for the enemy's flag. It shoots at the nearest enemy
    all the while, and never defends, dodges or talks. The server aims for it, at skill 5.

    The code that follows paths is ours. It takes an item to be in sight if that lies ahead within 1,200 UU, on a nearly
    straight route. The example's goal of closing in on an enemy is left out, since it is outbid by taking the flag.
    """

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size, description)
        self._runners = self.memory(FLAG_RUNNER)
        self._recollections = self.memory(EXAMPLE_MEMORY)

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write an order for each of these rows."""
        _follow_example(self.nav, self.states, self._runners, self._recollections, percepts, orders, rows)


@kernel
def _follow_example(
    nav: Nav, hunters: Array, runners: Array, memories: Array, percepts: Array, orders: Array, rows: Array
) -> None:
    for row in rows:
        runner, percept, order = runners[row], percepts[row], orders[row]
        if not has_flags(percept):
            hunt(nav, hunters[row], percept, order)
            continue
        goals.remember(nav, runner.goals, percept, False)
        for mate in percept.teammates[: percept.teammate_count]:
            memories[row].known_mates |= 1 << mate.id
        _pursue_best_goal(nav, runner, memories[row], percept, order)
        order.trigger = Trigger.RELEASE.value
        if percept.player_count > 0 and has_loaded_gun(percept):
            shoot(hunters[row], percept, order, percept.players[nearest_player(percept)], EXAMPLE_WEAPONS)


@inner
def _pursue_best_goal(nav: Nav, runner: Record, memory: Record, percept: Record, order: Record) -> None:
    ours, theirs = own_flag(percept), enemy_flag(percept)
    highest = CARRYING_PRIORITY if theirs.held_by_me else TAKING_PRIORITY
    place = vec(ours.base_location if theirs.held_by_me else theirs.location)
    recovering = _recovery_priority(memory, percept)
    if recovering > highest:
        highest, place = recovering, vec(ours.location if ours.located else theirs.base_location)
    in_sight = _look_for_items(nav, memory, percept)
    if ITEMS_PRIORITY + in_sight > highest and memory.item > 0:
        place = place_of(nav, nav.items[memory.item - 1].point)
    if percept.health < DYING_HEALTH and not theirs.held_by_me:
        cure = goals.find_goal(nav, runner.goals, percept, Goal.HEALTH.value)
        place = place if cure == NO_POINT else place_of(nav, cure)
    run_for(nav, runner, percept, order, nearest_point(nav, place, percept.nav_point), place)


@inner
def _recovery_priority(memory: Record, percept: Record) -> int:
    theirs = enemy_flag(percept)
    if own_flag(percept).state == FlagState.HOME:
        return 0
    if memory.known_mates & (memory.known_mates - 1) == 0:  # At most one bit is set.
        return SMALL_TEAM_PRIORITY
    sees_carrier = theirs.visible and theirs.holder != NOBODY
    return (
        LARGE_TEAM_PRIORITY if sees_carrier and length(offset(percept.location, theirs.location)) >= CARRIER_GAP else 0
    )


@inner
def _look_for_items(nav: Nav, memory: Record, percept: Record) -> int:
    """Return how many items are in sight, and keep in `memory.item` one of them that the bot has not been to."""
    if memory.item > 0 and percept.nav_point == nav.items[memory.item - 1].point:
        memory.fetched[memory.item - 1], memory.item = True, 0
    count = 0
    for number in range(len(nav.items)):
        line = offset(percept.location, nav.items[number].location)
        is_ahead = length(line) < ITEM_SIGHT and dot(unit(line), facing(percept.yaw, 0.0)) > ITEM_COSINE
        is_open = nav.item_distances[percept.nav_point, number] < STRAIGHT_WAY * length(line)
        if is_ahead and is_open and item_is_there(percept, number):
            count += 1
            if memory.item == 0 and not memory.fetched[number]:
                memory.item = number + 1
    return count
