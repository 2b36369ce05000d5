"""The built-in bot `hunter`, which follows the published rules of Pogamut's example bot of that name."""

import numpy as np

from gamebots_client.behaviours import pathing
from gamebots_client.behaviours.item_trips import NO_ITEM
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import INT, REAL, Array, Record, record
from gamebots_client.kernels.repeated import RepeatedCall
from gamebots_client.kernels.rng import draw, draw_between
from gamebots_client.kernels.vectors import ROTATOR_UNIT, along, facing, length, offset, put, vec
from gamebots_client.level.catalogue import (
    ASSAULT_RIFLE,
    BIO_RIFLE,
    FLAK_CANNON,
    FULL_HEALTH,
    HEALTH_PACK,
    LIGHTNING_GUN,
    LINK_GUN,
    MINIGUN,
    PICKUP_TABLE,
    ROCKET_LAUNCHER,
    SHOCK_RIFLE,
    Category,
)
from gamebots_client.level.navgraph import MAX_ITEMS, NO_POINT, Nav, NavGraph, nearest_point
from gamebots_client.play.match import Description
from gamebots_client.play.orders import WEAPON_REQUEST, Aim, Focus, Movement, Trigger, ask_for_weapon, face, run_to
from gamebots_client.play.percepts import (
    NOBODY,
    Needs,
    eye_of,
    find_player,
    has_died,
    has_loaded_gun,
    is_loaded,
    item_is_there,
    nearest_player,
)
from neatbots.players.kernel_player import KernelPlayer

# In UU. In each tick the bot draws a distance from this range, and advances on an enemy beyond it.
STAND_OFF = (200.0, 1000.0)
PAIN_MEMORY = 0.5  # In seconds. The bot reacts to a hit for this long.
PAIN_TURN = 32000 * ROTATOR_UNIT
TURN_FOCUS_DISTANCE = 500.0
PURSUIT_SECONDS = 7.5
WEAK_HEALTH = 75
SHUN_SECONDS = 10.0
WEAPON_CHANGE_INTERVAL = 1.1  # In game seconds, which makes one real second.

PRIMARY = Trigger.PRIMARY.value
SECONDARY = Trigger.SECONDARY.value
RANGE_LIMITS = (500.0, 1000.0)
_FALLBACK = [
    (LIGHTNING_GUN, PRIMARY), (SHOCK_RIFLE, PRIMARY), (MINIGUN, SECONDARY), (FLAK_CANNON, PRIMARY),
    (ROCKET_LAUNCHER, PRIMARY), (LINK_GUN, PRIMARY), (ASSAULT_RIFLE, PRIMARY), (BIO_RIFLE, PRIMARY),
]  # fmt: skip
# Weapons and triggers, the best first, for each range.
PREFERENCES = np.array(
    [
        [(FLAK_CANNON, PRIMARY), (LINK_GUN, PRIMARY), *_FALLBACK],
        [(LINK_GUN, SECONDARY), (MINIGUN, PRIMARY), *_FALLBACK],
        [(LIGHTNING_GUN, PRIMARY), (SHOCK_RIFLE, PRIMARY), *_FALLBACK],
    ]
)

HUNTER = record(
    rng_state=np.int64,
    life=INT,
    enemy=INT,
    enemy_point=INT,
    pursuing_for=REAL,
    decided_at=REAL,
    hurt_at=REAL,
    may_switch_at=REAL,
    item=INT,
    goal=INT,  # The goal is a nav point, either the item's or one to roam to.
    route=pathing.ROUTE,
    request=WEAPON_REQUEST,
    shunned_until=(REAL, MAX_ITEMS),
)


class Hunter(KernelPlayer):
    """The usual opponent and yardstick: the example bot Hunter from Pogamut, a Java toolkit for writing bots.

    In each tick it follows the first of these rules that applies. It fights an enemy in view, if it has a loaded gun.
    It turns round when it is hurt. It pursues an enemy that it has lost sight of. It fetches health when it has under
    75. Otherwise it collects weapons, armor and other pickups.

    The server aims for it. `hunter` plays at skill 5, and `hunter1` to `hunter7` are the same bot at those skills.

    The rules are the published ones, except that it uses the Lightning Gun's primary fire where the example names the
    zoom. The code that follows paths is ours.
    """

    state_record = HUNTER
    needs = Needs(items=True, unread_drops=True)

    def __init__(self, graph: NavGraph, size: int, description: Description) -> None:
        super().__init__(graph, size, description)
        self._act = RepeatedCall(_act)

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write an order for each of these rows."""
        self._act.call(self.nav, self.states, percepts, orders, rows)


@kernel
def _act(nav: Nav, states: Array, percepts: Array, orders: Array, rows: Array) -> None:
    for row in rows:
        hunt(nav, states[row], percepts[row], orders[row])


@inner
def hunt(nav: Nav, state: Record, percept: Record, order: Record) -> None:
    """Write one bot's order, by the first rule that applies: engage, turn round, pursue, heal or collect."""
    if state.life != percept.life:
        state.life = percept.life
        state.hurt_at = -np.inf
        _give_up(state)
    elif percept.news.hurt:
        state.hurt_at = percept.time
    if has_died(percept, state.enemy):
        state.enemy = NOBODY
    armed = has_loaded_gun(percept)
    order.trigger = Trigger.RELEASE.value
    if armed and percept.player_count > 0:
        _engage(nav, state, percept, order)
    elif percept.time - state.hurt_at < PAIN_MEMORY:
        _turn_round(state, percept, order)
    elif not (armed and state.enemy != NOBODY and _pursue(nav, state, percept, order)):
        _fetch(nav, state, percept, order)
    state.decided_at = percept.time


@inner
def _give_up(state: Record) -> None:
    state.enemy = NOBODY
    _drop_trip(state)
    state.route.active = False


@inner
def _drop_trip(state: Record) -> None:
    state.item = NO_ITEM
    state.goal = NO_POINT


@inner
def _engage(nav: Nav, state: Record, percept: Record, order: Record) -> None:
    index = find_player(percept, state.enemy)
    enemy = percept.players[nearest_player(percept) if index == NOBODY else index]
    state.enemy = enemy.id
    state.pursuing_for = 0.0
    _drop_trip(state)
    state.enemy_point = nearest_point(nav, vec(enemy.location), state.enemy_point)
    distance = length(offset(percept.location, enemy.location))
    shoot(state, percept, order, enemy, PREFERENCES[range_of(distance)])
    if distance <= draw_between(state, *STAND_OFF):
        order.movement = Movement.STOP.value
        state.route.active = False
    elif not pathing.travel(nav, state.route, percept, state.enemy_point, order):
        run_to(order, vec(enemy.location), vec(enemy.location))


@inner
def range_of(distance: float) -> int:
    """Return the index in PREFERENCES of the weapons for an enemy this many UU away."""
    return (distance >= RANGE_LIMITS[0]) + (distance >= RANGE_LIMITS[1])


@inner
def shoot(state: Record, percept: Record, order: Record, enemy: Record, liked: Array) -> None:
    """Have the server aim at an enemy. Ask for the first loaded weapon of `liked`, and meanwhile fire the held one."""
    order.aim, order.aim_player = Aim.PLAYER.value, enemy.id
    put(order.aim_point, vec(enemy.location))
    order.focus, order.focus_player = Focus.PLAYER.value, enemy.id
    order.trigger = PRIMARY
    wanted = -1
    for place in range(len(liked) - 1, -1, -1):
        if is_loaded(percept, liked[place, 0]):
            wanted = liked[place, 0]
        if liked[place, 0] == percept.weapon:
            order.trigger = liked[place, 1]
    if wanted >= 0 and percept.time >= state.may_switch_at:
        ask_for_weapon(state.request, percept, order, wanted)
        if order.change_weapon:
            state.may_switch_at = percept.time + WEAPON_CHANGE_INTERVAL


@inner
def _turn_round(state: Record, percept: Record, order: Record) -> None:
    order.movement = Movement.STOP.value
    _drop_trip(state)
    state.route.active = False
    face(order, along(eye_of(percept), facing(percept.yaw + PAIN_TURN, 0.0), TURN_FOCUS_DISTANCE))


@inner
def _pursue(nav: Nav, state: Record, percept: Record, order: Record) -> bool:
    state.pursuing_for += percept.time - state.decided_at
    if state.pursuing_for <= PURSUIT_SECONDS and pathing.travel(nav, state.route, percept, state.enemy_point, order):
        return True
    _give_up(state)
    return False


@inner
def _fetch(nav: Nav, state: Record, percept: Record, order: Record) -> None:
    """Go for health if the bot is weak, or else for another pickup. When a trip ends, the next starts at once."""
    for _ in range(2):
        cure = _nearest_health(nav, state, percept) if percept.health < WEAK_HEALTH else NO_ITEM
        if cure != NO_ITEM:
            state.item, state.goal = cure, nav.items[cure].point
        elif state.goal == NO_POINT:
            _choose_trip(nav, state, percept)
        if pathing.travel(nav, state.route, percept, state.goal, order):
            return
        # If the item still seems to be there, the bot failed to reach or take it, so it is avoided for a while.
        if state.item != NO_ITEM and item_is_there(percept, state.item):
            state.shunned_until[state.item] = percept.time + SHUN_SECONDS
        _give_up(state)


@inner
def _is_open(state: Record, percept: Record, item: int) -> bool:
    return item_is_there(percept, item) and state.shunned_until[item] <= percept.time


@inner
def _nearest_health(nav: Nav, state: Record, percept: Record) -> int:
    best, shortest = NO_ITEM, np.inf
    for number in range(len(nav.items)):
        item = nav.items[number]
        if PICKUP_TABLE[item.pickup].category == Category.HEALTH and _is_open(state, percept, number):
            distance = nav.item_distances[percept.nav_point, number]
            if distance < shortest:
                best, shortest = number, distance
    return best


@inner
def _is_wanted(percept: Record, pickup: int) -> bool:
    category = PICKUP_TABLE[pickup].category
    if category == Category.WEAPON:
        return not is_loaded(percept, pickup)
    return (
        category == Category.ARMOR
        or category == Category.UDAMAGE
        or (pickup == HEALTH_PACK and percept.health < FULL_HEALTH)
    )


@inner
def _choose_trip(nav: Nav, state: Record, percept: Record) -> None:
    """Choose one of the wanted items, all equally likely. If there is none, choose any nav point."""
    state.item = NO_ITEM
    state.goal = int(draw(state) * len(nav.points))
    wanted = 0
    for number in range(len(nav.items)):
        item = nav.items[number]
        if _is_wanted(percept, item.pickup) and _is_open(state, percept, number):
            wanted += 1
            if draw(state) * wanted < 1:
                state.item, state.goal = number, item.point
