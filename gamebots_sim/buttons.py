"""Carries out a Command's buttons. Its move axes and view angles are read by the movement of each step."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, put
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.movement.leaps import dodge, jump
from gamebots_sim.state.game import NO_MODE
from gamebots_sim.weapons.handling import change_weapon, pull_trigger
from gamebots_sim.weapons.tables import PRIMARY, SECONDARY


@inner
def press_buttons(game: Record, geometry: Geometry, pawn: Record) -> bool:
    """Carry out the Command's buttons: change weapon, stop, level the view, jump, dodge, and pull or release a trigger.

    The buttons that act once are then cleared.

    Returns:
        Whether the body dodged.
    """
    command = pawn.command
    if command.change_weapon:
        change_weapon(game, pawn, command.weapon)
    if command.stop and pawn.grounded and not pawn.rules.slides:
        put(pawn.velocity, ZERO)
    if command.level_view:
        pawn.pitch = 0.0
    if command.jump and not pawn.rules.no_leaps:
        jump(game, pawn)
    dodged = command.dodge and not pawn.rules.no_leaps and dodge(game, geometry, pawn)
    if not (command.keep_trigger or pawn.rules.unarmed):
        if command.primary or command.secondary:
            pull_trigger(game, pawn, PRIMARY if command.primary else SECONDARY)
        else:
            pawn.arms.trigger = NO_MODE
    command.change_weapon = command.stop = command.level_view = command.jump = command.dodge = False
    return dodged
