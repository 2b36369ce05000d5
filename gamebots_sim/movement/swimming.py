"""How a body moves in water.

The engine's own code for this is not published, so the steps are assumed. They use the game's constants.
"""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import UP, Vec, along, length, raised, scale, unit, vec
from gamebots_sim.state import rules
from gamebots_sim.state.regions import gravity_in


@inner
def swims(pawn: Record) -> bool:
    """Return whether the water is carrying a body. It is not while the body is still rising from a jump."""
    return bool(pawn.swimming and not (pawn.leaps.from_water and pawn.velocity[2] > 0))


@inner
def swim(game: Record, pawn: Record, level_wish: Vec, seconds: float) -> Vec:
    """Return a body's velocity after a step in water. `level_wish` is the way that it would run, or zero.

    The body floats with its head just out of the water, and needs a jump or a slope to get out.
    """
    command = pawn.command
    across = length((command.forward, command.right, 0.0))
    wish = unit(along(scale(level_wish, across), UP, command.up))
    velocity = scale(vec(pawn.velocity), max(1.0 - rules.WATER_FRICTION * seconds, 0.0))
    velocity = along(velocity, wish, rules.ACCELERATION * seconds)
    velocity = raised(velocity, -(1.0 - rules.BUOYANCY) * gravity_in(game, pawn.volume) * seconds)
    x, y, z = scale(velocity, min(1.0, rules.WATER_SPEED * pawn.rules.speed / max(length(velocity), 1e-9)))
    return x, y, z if pawn.submerged else min(z, 0.0)
