"""Lag compensation: for the instant of a shot, the game is put back as the shooter's screen showed it."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import along, put, vec
from gamebots_client.level.catalogue import SHOCK_BALL, WARHEAD

BACK, FORTH = -1.0, 1.0


@inner
def rewind(game: Record, shooter: Record, way: float) -> None:
    """Move the players and the shootable projectiles to where a person's screen showed them, or back again.

    Call it with BACK before a hitscan shot, and with FORTH after it. Each call swaps the players' locations with those
    in `shooter.seen`, so the second undoes the first.
    """
    seen_at = shooter.command.seen_at
    for pawn in game.pawns[: game.pawn_count]:
        if pawn.spawned_at < seen_at:
            here = vec(pawn.location)
            put(pawn.location, vec(shooter.seen[pawn.slot]))
            put(shooter.seen[pawn.slot], here)
    for shot in game.projectiles[: game.projectile_count]:
        if (shot.kind == SHOCK_BALL or shot.kind == WARHEAD) and not shot.resting:
            flown = game.time - max(seen_at, shot.born_at)
            put(shot.location, along(vec(shot.location), vec(shot.velocity), way * flown))
