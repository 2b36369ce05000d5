"""The player called `coach`: it stands where it spawned and fires rockets at whoever it sees, aimed by the server."""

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
    state_record = WEAPON_REQUEST

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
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
