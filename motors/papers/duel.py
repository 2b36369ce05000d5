"""Uman, Clowdus and Weeks's fighter: the highest of eleven signals picks an action, which a character carries out."""

import math
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from gamebots_client.behaviours import goals, item_trips, threats
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, INT, REAL, Array, Record, record
from gamebots_client.kernels.vectors import length, offset, turned
from gamebots_client.level.catalogue import ASSAULT_RIFLE, FLAK_CANNON, LINK_GUN, ROCKET_LAUNCHER, SHIELD_GUN
from gamebots_client.level.navgraph import Nav
from gamebots_client.play.orders import WEAPON_REQUEST, Leap, Movement, Switch, Trigger, ask_for_weapon
from gamebots_client.play.percepts import NOBODY, is_loaded, nearest_player
from motors.bank import Driver, MotorBank, Pilot
from motors.papers.scripted_orders import PRIMARY, SECONDARY, look_round, run_along, shoot_at_player, watch

NEAR, FAR, SPECIAL, SHIELD, NOTHING = range(5)  # The first four are indices into the table of attacks.
NEAR_REACH = 450.0  # In UU.
STAND = np.inf


class Character(NamedTuple):
    """The speed, health and weapons that stand in for one of the paper's fighters."""

    speed: float
    health: int
    loadout: tuple[str, ...]
    attacks: tuple[tuple[int, int], ...]  # The weapon and mode of its near, far and special attacks.
    lunges: bool = False  # Whether its special attack comes with a dodge forward.


_OGRE_ATTACKS = (FLAK_CANNON, PRIMARY), (ASSAULT_RIFLE, PRIMARY), (FLAK_CANNON, SECONDARY)
_WIZARD_ATTACKS = (LINK_GUN, SECONDARY), (ROCKET_LAUNCHER, PRIMARY), (ROCKET_LAUNCHER, SECONDARY)
CHARACTERS = {
    "ogre": Character(0.7, 199, ("flak_cannon",), _OGRE_ATTACKS),
    "wizard": Character(1.0, 100, ("rocket_launcher", "link_gun"), _WIZARD_ATTACKS),
    "bird": Character(1.6, 100, (), ((SHIELD_GUN, PRIMARY),) * 3, lunges=True),
}

# For each action: its heading in radians from the line to the enemy, whether the bot walks, and its attack. NEAR
# becomes FAR beyond NEAR_REACH.
_ACTIONS = {
    "choose": (STAND, False, NOTHING),
    "close": (0.0, True, NEAR),
    "charge": (0.0, False, NEAR),
    "backup": (math.pi, True, NEAR),
    "retreat": (math.pi, False, NEAR),
    "check": (0.0, False, SHIELD),
    "special": (STAND, False, SPECIAL),
    "hold": (STAND, False, SHIELD),
    "ignore": (STAND, False, NOTHING),
    "zig": (math.pi / 4, False, NEAR),
    "zag": (-math.pi / 4, False, NEAR),
}
ACTIONS = np.array(list(_ACTIONS.values()), record(heading=REAL, walk=BOOL, hands=INT))
IGNORE = list(_ACTIONS).index("ignore")

BOT_STATE = record(saw_foe=BOOL, trip=item_trips.ITEM_TRIP, request=WEAPON_REQUEST)


class Duelist(Pilot, name="duelist"):
    """A whole scripted fighter, whose network picks one of eleven actions in each tick.

    The highest signal wins, and is carried out against the nearest enemy in view. An ordinary attack uses the
    character's near weapon within 450 UU, and its far weapon beyond that.

    Signals:
        action.choose (any): Stand and watch the enemy.
        action.close (any): Walk towards the enemy, attacking.
        action.charge (any): Run towards the enemy, attacking.
        action.backup (any): Walk away from the enemy, attacking.
        action.retreat (any): Run away from the enemy, attacking.
        action.check (any): Run towards the enemy behind the Shield Gun's shield.
        action.special (any): Make the character's special attack.
        action.hold (any): Stand behind the shield.
        action.ignore (any): Ignore the enemy, and roam.
        action.zig (any): Run 45 degrees to the right of the enemy, attacking.
        action.zag (any): Run 45 degrees to the left of the enemy, attacking.

    Attributes:
        character: The fighter's speed, health and weapons, which it takes to every match. The `ogre` is slow and tough,
            with a Flak Cannon. The `wizard` has a Link Gun and rockets. The `bird` is fast, and has only the Shield
            Gun.

    Scripted:
        A script carries out each action, and searches while no enemy is in view. The server aims.
        docs/explanation/published-bots.md describes the script and the characters.

    Origin:
        The duel paper.
    """

    character: Literal["ogre", "wizard", "bird"] = "ogre"

    def signals(self) -> list[str]:
        """Return a name for each action."""
        return [f"action.{name}" for name in _ACTIONS]

    def outfit(self) -> dict[str, Any]:
        """Return the character's speed, health and weapons, with a scripted bot's skill."""
        character = CHARACTERS[self.character]
        return super().outfit() | {"speed": character.speed, "health": character.health, "loadout": character.loadout}

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which writes whole orders with this character's attacks."""
        character = CHARACTERS[self.character]
        attacks = np.array([*character.attacks, (SHIELD_GUN, SECONDARY)], np.int64)
        return partial(_drive, bank.nav, bank.memory(BOT_STATE), bank.memory(goals.GOALS), attacks, character.lunges)


@kernel
def _drive(
    nav: Nav,
    states: Array,
    memories: Array,
    attacks: Array,
    lunges: bool,
    percepts: Array,
    rows: Array,
    signals: Array,
    orders: Array,
) -> None:
    for row in rows:
        state = states[row]
        percept = percepts[row]
        order = orders[row]
        action = 0
        for option in range(len(ACTIONS)):
            if signals[row, option] > signals[row, action]:
                action = option
        goals.remember(nav, memories[row], percept, False)
        foe = nearest_player(percept)
        walk = False
        order.trigger = Trigger.RELEASE.value
        if foe != NOBODY and action != IGNORE:
            state.trip.route.active = False
            walk = ACTIONS[action].walk
            _act(state, percept, percept.players[foe], ACTIONS[action], attacks, lunges, order)
        elif foe == NOBODY and (percept.news.hurt or state.saw_foe):
            look_round(percept, order)
        elif foe != NOBODY or not item_trips.chase(nav, state.trip, memories[row], percept, order):
            item_trips.roam(nav, state.trip, memories[row], percept, order)
        state.saw_foe = foe != NOBODY and threats.distance_to(percept, foe) < NEAR_REACH
        if percept.walking != walk:
            order.walk = Switch.ON.value if walk else Switch.OFF.value


@inner
def _act(
    state: Record, percept: Record, enemy: Record, action: Record, attacks: Array, lunges: bool, order: Record
) -> None:
    line = offset(percept.location, enemy.location)
    watch(order, enemy)
    if action.heading != STAND:
        run_along(percept, order, turned(line, action.heading))
    elif lunges and action.hands == SPECIAL:
        run_along(percept, order, line)
        order.dodge = Leap.SINGLE.value
        order.dodge_angle = 0.0
    else:
        order.movement = Movement.STOP.value
    if action.hands != NOTHING:
        hands = FAR if action.hands == NEAR and length(line) > NEAR_REACH else action.hands
        weapon = attacks[hands, 0]
        mode = attacks[hands, 1]
        if weapon != SHIELD_GUN and not is_loaded(percept, weapon):
            weapon = ASSAULT_RIFLE if is_loaded(percept, ASSAULT_RIFLE) else SHIELD_GUN
            mode = PRIMARY
        ask_for_weapon(state.request, percept, order, weapon)
        if percept.weapon == weapon:
            shoot_at_player(order, mode, enemy)
