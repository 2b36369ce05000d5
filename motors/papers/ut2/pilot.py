"""Schrum, Karpov and Miikkulainen's UT^2: a list of modules, of which the first that applies controls each tick."""

import math
from enum import IntEnum
from functools import partial

import numpy as np

from gamebots_client.behaviours import goals, item_trips, threats
from gamebots_client.behaviours.item_trips import NO_ITEM
from gamebots_client.behaviours.pathing import STOREY
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.rng import draw, draw_between
from gamebots_client.kernels.vectors import facing, flat_length, length, offset, put, scale, vec
from gamebots_client.level.catalogue import ASSAULT_RIFLE, LINK_GUN, PICKUP_NAMES, SHIELD_GUN, WEAPON_COUNT
from gamebots_client.level.navgraph import Nav, PointKind
from gamebots_client.play.orders import Leap, Movement, Trigger, ask_for_weapon, run_to
from gamebots_client.play.percepts import NOBODY, has_loaded_gun, is_loaded
from motors.bank import Driver, MotorBank, Pilot
from motors.papers.scripted_orders import PRIMARY, SECONDARY, run_along, shoot_at_player, watch
from motors.papers.ut2 import battle, gunnery, judging, traces

HEADWAY = 40.0  # In UU. A bot that is told to run has stalled if it gets no further than this.
STALLED_AT_WALL, STALLED, ESCAPE_SECONDS = 0.75, 1.5, 0.5  # In seconds.
DROP_REACH, IMPORTANT_REACH, RUSH_REACH, BATTLE_REACH = 500.0, 900.0, 300.0, 3000.0  # In UU.
LOW_HEALTH, VERY_LOW_HEALTH = 50, 20
PRIZES = PICKUP_NAMES.index("super_health"), PICKUP_NAMES.index("udamage")


class Module(IntEnum):
    """UT^2's behaviours, in order of priority."""

    UNSTUCK = 0
    DROPPED_WEAPON = 1
    IMPORTANT_ITEM = 2
    SHIELD_GUN = 3
    BATTLE = 4
    CHASE = 5
    GET_ITEM = 6
    JUDGE = 7  # In priority, this module comes straight after IMPORTANT_ITEM.


BOT_STATE = record(
    rng_state=np.int64,
    life=INT,
    module=INT,
    anchor=VECTOR,  # With `anchored_at`, where and when the bot last made headway.
    anchored_at=REAL,
    heading=VECTOR,  # The direction of its last run.
    escape_until=REAL,
    drops_after=REAL,
    foe=threats.FOE,
    trip=item_trips.ITEM_TRIP,
    gunner=gunnery.GUNNER,
)


class UT2(Pilot, name="ut2"):
    """The whole UT^2 bot, whose network controls only how it moves and fires in battle.

    The signals count only while the bot is fighting an enemy in view. The first six are movements, and the highest
    wins. Each of the other three acts when it is above 0, so the network's outputs should run from -1 to 1.

    Signals:
        battle.advance (-1 to 1): Run towards the enemy. With rockets or a sniping weapon, this is skipped within 700
            UU.
        battle.strafe_right (-1 to 1): Circle the enemy to the right.
        battle.retreat (-1 to 1): Run away from the enemy.
        battle.strafe_left (-1 to 1): Circle the enemy to the left.
        battle.goto_item (-1 to 1): Run to the nearest useful pickup. This is skipped if there is none.
        battle.stand_still (-1 to 1): Stand still.
        battle.shoot (-1 to 1): Fire.
        battle.alt_mode (-1 to 1): Use the weapon's secondary mode.
        battle.jump (-1 to 1): Jump, unless standing still.

    Attributes:
        random: Whether to replace the signals with random values in each tick. That makes the baseline with which the
            paper compares its evolved bot.

    Scripted:
        Everything else: getting unstuck, fetching pickups, chasing, choosing a weapon, aiming and judging. The server
        aims some of the weapons. docs/explanation/published-bots.md describes the script.

    Origin:
        UT^2.
    """

    random: bool = False

    def signals(self) -> list[str]:
        """Return a name for each `BattleSignal`."""
        return [f"battle.{signal.name.lower()}" for signal in battle.BattleSignal]

    def driver(self, bank: MotorBank) -> Driver:
        """Ask for pickups, load any traces of people, and return the driver, which writes whole orders."""
        bank.needs_items = True
        memories = tuple(map(bank.memory, (BOT_STATE, goals.GOALS, judging.JUDGE, traces.REPLAY)))
        steps = traces.steps_on(bank.nav, bank.shared.get("traces", ()))
        return partial(_drive, bank.nav, memories, steps, self.random, float(bank.shared.get("judging", 0)))


@kernel
def _drive(
    nav: Nav,
    memories: tuple[Array, ...],
    steps: Array,
    is_random: bool,
    judged_seconds: float,
    percepts: Array,
    rows: Array,
    signals: Array,
    orders: Array,
) -> None:
    """Write each row's order. `judged_seconds` is the match's length if it has the judging gun, and otherwise 0."""
    states, goal_memories, judges, replays = memories
    for row in rows:
        state, percept, order, judge, replay = states[row], percepts[row], orders[row], judges[row], replays[row]
        if state.life != percept.life:
            state.life = percept.life
            state.escape_until = 0.0
            state.gunner.rng_state = int(draw(state) * 2**40)
            replay.end = 0
            _anchor(state, percept)
        if is_random:
            for signal in range(signals.shape[1]):
                signals[row, signal] = draw_between(state, -1.0, 1.0)
        goals.remember(nav, goal_memories[row], percept, False)
        if judged_seconds:
            judging.learn(judge, percept)
        foe = threats.choose_foe(state.foe, percept)
        order.trigger = Trigger.RELEASE.value
        if _get_unstuck(nav, state, steps, replay, percept, order):
            state.module = Module.UNSTUCK.value
        else:
            due = judging.is_judging(judge, percept, foe, judged_seconds)
            state.module = _run_stack(nav, state, goal_memories[row], percept, foe, due, signals[row], order).value
        if state.module == Module.JUDGE:
            watch(order, percept.players[foe])
            judging.use_judging_gun(judge, state.gunner.request, percept, percept.players[foe], order)
        else:
            _use_gun(state, percept, foe, order)
            if judged_seconds and percept.weapon == LINK_GUN:  # The bot has yet to put the judging gun away.
                order.trigger = Trigger.RELEASE.value
        if order.movement == Movement.TO:
            put(state.heading, offset(percept.location, order.first))
        else:
            _anchor(state, percept)


@inner
def _run_stack(
    nav: Nav, state: Record, memory: Record, percept: Record, foe: int, is_judging: bool, signals: Array, order: Record
) -> Module:
    trip = state.trip
    armed = has_loaded_gun(percept)
    if _take_dropped_weapon(state, percept, order):
        return Module.DROPPED_WEAPON
    if item_trips.fetch(nav, trip, percept, _important_item(nav, trip, percept), order):
        return Module.IMPORTANT_ITEM
    if is_judging:
        battle.fight(nav, state, percept, percept.players[foe], signals, order)
        return Module.JUDGE
    if foe != NOBODY and not armed:
        _use_shield_gun(nav, state, percept, percept.players[foe], order)
        return Module.SHIELD_GUN
    if armed and percept.health >= VERY_LOW_HEALTH:
        if foe != NOBODY and threats.distance_to(percept, foe) < BATTLE_REACH:
            battle.fight(nav, state, percept, percept.players[foe], signals, order)
            return Module.BATTLE
        if foe == NOBODY and item_trips.chase(nav, trip, memory, percept, order):
            return Module.CHASE
    item = item_trips.nearest_wanted(nav, trip, percept, item_trips.ANYTHING, False)
    if not item_trips.fetch(nav, trip, percept, item, order):
        item_trips.roam(nav, trip, memory, percept, order)
    return Module.GET_ITEM


@inner
def _use_gun(state: Record, percept: Record, foe: int, order: Record) -> None:
    """Choose a weapon, and watch and fire at any foe in view, whichever module is moving the bot."""
    if foe != NOBODY:
        watch(order, percept.players[foe])
    if has_loaded_gun(percept):
        distance = gunnery.CLOSE if foe == NOBODY else threats.distance_to(percept, foe)
        gunnery.choose_weapon(state.gunner, percept, order, distance)
        if foe != NOBODY and state.module != Module.BATTLE:
            gunnery.shoot(state.gunner, percept, order, percept.players[foe], True, PRIMARY)
    state.gunner.held = order.trigger


@inner
def _anchor(state: Record, percept: Record) -> None:
    put(state.anchor, vec(percept.location))
    state.anchored_at = percept.time


@inner
def _get_unstuck(nav: Nav, state: Record, steps: Array, replay: Record, percept: Record, order: Record) -> bool:
    """Free the bot if it is stuck, and return whether that takes this tick.

    The bot replays a person's trace if one passes here. Otherwise it backs away from a wall, or jumps in a random
    direction.
    """
    route = state.trip.route
    waits_for_lift = route.active and nav.points[route.ahead].kind == PointKind.LIFT_CENTRE
    if waits_for_lift or length(offset(state.anchor, percept.location)) > HEADWAY:
        _anchor(state, percept)
    stuck = percept.time - state.anchored_at >= (STALLED_AT_WALL if percept.news.hit_wall else STALLED)
    replaying = replay.step < replay.end
    if (replaying and not stuck) or (stuck and not replaying and traces.begin_replay(steps, replay, percept)):
        if stuck:
            route.active = False
            state.drops_after = percept.time + item_trips.SHUN_SECONDS
            _anchor(state, percept)
        if traces.go_on(steps, replay, percept, order):
            return True
        stuck = replay.step < replay.end
    replay.end = 0
    if stuck:
        state.escape_until = percept.time + ESCAPE_SECONDS
        state.drops_after = percept.time + item_trips.SHUN_SECONDS
        _anchor(state, percept)
        if percept.news.hit_wall:
            put(state.heading, scale(vec(state.heading), -1.0))
        else:
            put(state.heading, facing(math.tau * draw(state), 0.0))
            order.jump = Leap.SINGLE.value
    if percept.time < state.escape_until:
        run_along(percept, order, vec(state.heading))
    return percept.time < state.escape_until


@inner
def _take_dropped_weapon(state: Record, percept: Record, order: Record) -> bool:
    for drop in percept.drops.nearest[: percept.drops.count]:
        line = offset(percept.location, drop.location)
        if flat_length(line) < DROP_REACH and abs(line[2]) < STOREY and percept.time >= state.drops_after:
            state.trip.route.active = False
            run_to(order, vec(drop.location), vec(drop.location))
            return True
    return False


@inner
def _important_item(nav: Nav, trip: Record, percept: Record) -> int:
    wants = item_trips.HEALTH if percept.health < LOW_HEALTH else 0
    basic = True
    for weapon in range(ASSAULT_RIFLE + 1, WEAPON_COUNT):
        if is_loaded(percept, weapon):
            basic = False
    if basic:
        wants |= item_trips.WEAPONS | item_trips.AMMO
    best, shortest = NO_ITEM, IMPORTANT_REACH
    for item in range(len(nav.items)):
        distance = item_trips.path_to(nav, percept, item)
        prize = nav.items[item].pickup in PRIZES
        if (
            distance < shortest
            and item_trips.is_wanted(nav, trip, percept, item, item_trips.ANYTHING if prize else wants, False)
            and item_trips.seems_in_view(nav, percept, item)
        ):
            best, shortest = item, distance
    return best


@inner
def _use_shield_gun(nav: Nav, state: Record, percept: Record, enemy: Record, order: Record) -> None:
    """Rush a foe that is very near. Otherwise raise the shield, and fetch a nearer gun or ammo, or back away."""
    line = offset(percept.location, enemy.location)
    item = item_trips.nearest_wanted(nav, state.trip, percept, item_trips.WEAPONS | item_trips.AMMO, False)
    rushing = length(line) < RUSH_REACH
    if rushing or item_trips.path_to(nav, percept, item) > length(line):
        item = NO_ITEM
    if not item_trips.fetch(nav, state.trip, percept, item, order):
        run_along(percept, order, scale(line, 1.0 if rushing else -1.0))
    ask_for_weapon(state.gunner.request, percept, order, SHIELD_GUN)
    shoot_at_player(order, PRIMARY if rushing else SECONDARY, enemy)
