"""The built-in bot `coach`, which gives a bot rockets to practise dodging."""

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import ROCKET_LAUNCHER
from gamebots_client.play.orders import WEAPON_REQUEST, Trigger, ask_for_weapon
from gamebots_client.play.percepts import NOBODY, nearest_player
from motors.bank import SCRIPTED_SKILL
from motors.papers.scripted_orders import PRIMARY, look_round, shoot_at_player
from neatbots.players.kernel_player import KernelPlayer

OUTFIT = {"skill": SCRIPTED_SKILL, "loadout": ("rocket_launcher", "rocket_ammo", "rocket_ammo")}


class Coach(KernelPlayer):
    """A bot that stands where it spawned, and fires rockets at the nearest enemy in view.

    It brings its own Rocket Launcher and ammo to every match, and turns round while it sees nobody. The server aims for
    it, at skill 5. The `dodge` preset trains against it.
    """

    state_record = WEAPON_REQUEST

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write an order for each of these rows."""
        _act(self.states, percepts, orders, rows)


@kernel
def _act(requests: Array, percepts: Array, orders: Array, rows: Array) -> None:
    for row in rows:
        percept = percepts[row]
        order = orders[row]
        target = nearest_player(percepts[row])
        order.trigger = Trigger.RELEASE.value
        if percept.owned[ROCKET_LAUNCHER]:
            ask_for_weapon(requests[row], percept, order, ROCKET_LAUNCHER)
        if target == NOBODY:
            look_round(percept, order)
        elif percept.weapon == ROCKET_LAUNCHER:
            shoot_at_player(order, PRIMARY, percept.players[target])
