"""Updates what the bots face and aim at when a player dies or leaves."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import draw
from gamebots_client.kernels.vectors import put, vec
from gamebots_client.play.orders import Aim
from gamebots_sim.state.game import FocusKind

CORPSE_CHANCE = 0.5


@inner
def note_frag(game: Record, killer: Record, victim: Record) -> None:
    """Make a killer aim at the corpse half of the time, unless it was aiming at a named player.

    The real game's squad code does this to bots.
    """
    if killer.controller.aim != Aim.PLAYER and draw(game) < CORPSE_CHANCE:
        killer.controller.aim = Aim.POINT.value
        put(killer.controller.aim_point, vec(victim.location))


@inner
def forget_player(game: Record, gone: Record) -> None:
    """Make every bot that was facing or aiming at this player face or aim at its last location instead."""
    for pawn in game.pawns[: game.pawn_count]:
        controller = pawn.controller
        if controller.focus == FocusKind.PLAYER and controller.focus_player == gone.slot:
            controller.focus = FocusKind.POINT.value
        if controller.aim == Aim.PLAYER and controller.aim_player == gone.slot:
            controller.aim = Aim.POINT.value
            put(controller.aim_point, vec(gone.location))
