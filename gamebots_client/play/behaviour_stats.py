"""Counts a bot's behaviour, such as standing still or spinning, from its percepts and orders into its tally."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import (
    DEGREE,
    TURN,
    Vec,
    dot,
    flat,
    flat_length,
    is_within,
    length,
    offset,
    put,
    turned,
    vec,
    wrap,
)
from gamebots_client.level.catalogue import ASSAULT_RIFLE, DODGE_INTERVAL, RUN_SPEED, SHIELD_GUN, WEAPON_COUNT
from gamebots_client.play.event_handlers import is_first_fight
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.play.orders import Leap, Trigger
from gamebots_client.play.percepts import NOBODY, bearing_to, has_loaded_gun, nearest_player

STILL_SPEED = 40.0  # A bot that is slower than this many UU/s counts as standing still.
SPIN_RATE = 45 * DEGREE  # Turning one way faster than this per second, for over a whole turn, is spinning.
JITTER_RATE = 16 * DEGREE  # A turn that is slower than this per second is too small to look like jitter.
FACING_WIDTH = 10 * DEGREE  # An enemy this far from straight ahead counts as half faced.
LINGER_RADIUS = 300.0
LINGER_SECONDS = 3.0  # A bot is bored after this many seconds within LINGER_RADIUS of one place.

TRAP_SECONDS = 10.0  # A bot is trapped if it stays within LINGER_RADIUS for a window of this many seconds.


@inner
def count_percepts(percepts: Array, tallies: Array, by_weapon: Array, histories: Array, rows: Array) -> None:
    """Add what the fresh percepts of `rows` show to their tallies, and bring their histories up to date.

    `by_weapon` is the same memory as `tallies`, viewed as BY_WEAPON.
    """
    for row in rows:
        percept, tally, history = percepts[row], tallies[row], histories[row]
        if history.life == percept.life:
            history.elapsed = elapsed = max(percept.time - history.time, 1e-3)
            tally.seconds += elapsed
            _count_movement(percept, tally, history, elapsed)
            _count_jitter(percept, tally, history, elapsed)
            _count_ammo(percept, tally, elapsed)
            _count_contact(percept, tally, elapsed)
            if percept.teammate_count > 0:
                tally.company_seconds += elapsed
        else:
            history.elapsed = history.winding = history.turn = 0.0
            put(history.stride, (0.0, 0.0, 0.0))
            _settle(percept, history)
        _count_fire(percept, tally, by_weapon[row])
        _count_window(percept, tally, history)
        tally.health = percept.health
        if is_first_fight(tally):
            tally.fight_health = percept.health
        if not history.visited[percept.nav_point]:
            history.visited[percept.nav_point] = True
            tally.points_visited += 1
        history.life, history.time, history.yaw = percept.life, percept.time, percept.yaw
        put(history.location, vec(percept.location))


@inner
def count_orders(percepts: Array, orders: Array, tallies: Array, histories: Array, rows: Array) -> None:
    """Add what the orders of `rows` show to their tallies. This ends the tick, so it also clears the news."""
    for row in rows:
        percept, order = percepts[row], orders[row]
        if order.trigger >= Trigger.PRIMARY and percept.weapon >= 0:
            pool = 1 if percept.weapon == ASSAULT_RIFLE and order.trigger == Trigger.SECONDARY else 0
            if percept.ammo[percept.weapon, pool] == 0 or _is_empty(percept):
                tallies[row].dry_firing_seconds += histories[row].elapsed
        _count_leaps(percept, order, tallies[row], histories[row])
        if order.call and percept.team != NO_TEAM:
            tallies[row].calls += 1
        clear_news(percept.news)


@inner
def clear_news(news: Record) -> None:
    """Reset a percept's news to nothing having happened."""
    news.hurt = news.hit_enemy = news.fired = news.hit_wall = False
    news.damage_taken = 0
    news.deaths = 0


@inner
def _settle(percept: Record, history: Record) -> None:
    put(history.lingering_at, vec(percept.location))
    history.lingering_since = percept.time


@inner
def _count_window(percept: Record, tally: Record, history: Record) -> None:
    history.left_window |= not is_within(offset(history.window_at, percept.location), LINGER_RADIUS)
    if percept.time >= history.window_ends:
        if history.window_ends > 0:
            tally.windows += 1
            tally.trapped_windows += not history.left_window
        put(history.window_at, vec(percept.location))
        history.window_ends, history.left_window = percept.time + TRAP_SECONDS, False


@inner
def _count_leaps(percept: Record, order: Record, tally: Record, history: Record) -> None:
    if order.jump != Leap.NONE and percept.velocity[2] == 0:
        tally.jumps += 1
    if order.dodge != Leap.NONE and percept.time >= history.dodge_ready_at:
        tally.dodges += 1
        history.dodge_ready_at = percept.time + DODGE_INTERVAL


@inner
def _count_movement(percept: Record, tally: Record, history: Record, elapsed: float) -> None:
    moved = flat_length(offset(history.location, percept.location))
    tally.distance += moved
    if moved < STILL_SPEED * elapsed:
        tally.still_seconds += elapsed
    else:
        ahead, aside, _ = turned(vec(percept.velocity), -percept.yaw)
        tally.strafing_seconds += elapsed * (abs(aside) > abs(ahead))
    turn = wrap(percept.yaw - history.yaw)
    keeps_turning = abs(turn) > SPIN_RATE * elapsed and turn * history.winding >= 0
    history.winding = history.winding + turn if keeps_turning else 0.0
    if abs(history.winding) > TURN:
        tally.spinning_seconds += elapsed
    if length(offset(history.lingering_at, percept.location)) > LINGER_RADIUS:
        _settle(percept, history)
    elif percept.time - history.lingering_since > LINGER_SECONDS:
        tally.bored_seconds += elapsed


@inner
def _count_jitter(percept: Record, tally: Record, history: Record, elapsed: float) -> None:
    """Count a tick that reverses the turn or the run, if the tick before it did so too. One reversal is a feint."""
    turn = wrap(percept.yaw - history.yaw)
    if abs(turn) < JITTER_RATE * elapsed:
        turn = 0.0
    stride = flat(offset(history.location, percept.location))
    if length(stride) < STILL_SPEED * elapsed:
        stride = (0.0, 0.0, 0.0)
    turn_reversed = turn * history.turn < 0
    run_reversed = dot(stride, vec(history.stride)) < 0
    if (turn_reversed and history.turn_reversed) or (run_reversed and history.run_reversed):
        tally.jitter_seconds += elapsed
    history.turn = turn
    put(history.stride, stride)
    history.turn_reversed = turn_reversed
    history.run_reversed = run_reversed


@inner
def _count_ammo(percept: Record, tally: Record, elapsed: float) -> None:
    held = 0.0
    for weapon in range(WEAPON_COUNT):
        if weapon != SHIELD_GUN and percept.owned[weapon]:
            held += min(percept.ammo[weapon, 0] / percept.ammo_limit[weapon, 0], 1.0)
    tally.inventory_seconds += elapsed * held / (WEAPON_COUNT - 1)
    if _is_empty(percept):
        tally.empty_seconds += elapsed


@inner
def _is_empty(percept: Record) -> bool:
    return percept.ammo[ASSAULT_RIFLE, 1] == 0 and not has_loaded_gun(percept)


@inner
def _count_contact(percept: Record, tally: Record, elapsed: float) -> None:
    enemy = nearest_player(percept)
    if enemy != NOBODY:
        line = offset(percept.location, percept.players[enemy].location)
        tally.contact_seconds += elapsed
        tally.facing_seconds += elapsed / (1.0 + (bearing_to(percept, line) / FACING_WIDTH) ** 2)
        tally.mimicry_seconds += elapsed * _likeness(flat(vec(percept.velocity)), vec(percept.players[enemy].velocity))
        if percept.shooting:
            tally.fighting_seconds += elapsed
            tally.range_seconds += elapsed * length(line)


@inner
def _likeness(own: Vec, other: Vec) -> float:
    """Return how closely two velocities lie along one line, where 1 is two full-speed runs along it.

    The sign is ignored: a bot that copies the enemy facing it runs against that enemy's velocity, and one that mirrors
    it runs with it.
    """
    return min(dot(own, other) ** 2 / RUN_SPEED**4, 1.0)


@inner
def _count_fire(percept: Record, tally: Record, by_weapon: Record) -> None:
    """Count the firing ticks and the hitting ticks.

    A projectile hits some ticks after it was fired, so a hit is credited to any firing tick that has no hit yet.
    """
    if percept.news.fired or (percept.news.hit_enemy and percept.weapon == SHIELD_GUN):
        tally.firing_ticks += 1
        by_weapon.ticks[max(percept.weapon, 0)] += 1
    if percept.news.hit_enemy and tally.hitting_ticks < tally.firing_ticks:
        tally.hitting_ticks += 1
