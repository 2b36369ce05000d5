"""Moves lifts and doors, which the game calls movers. Each goes to its other position, waits there, and comes back."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import along, clamp, put, scale, vec
from gamebots_client.level.catalogue import BODY_RADIUS
from gamebots_sim.state.game import half_height_of, is_due


@inner
def move_movers(game: Record, seconds: float) -> None:
    """Put each mover where its cycle has it, after a step of `seconds`."""
    for mover in game.movers[: game.mover_count]:
        elapsed = game.time - mover.started_at
        if elapsed > _cycle(mover) + 1.0 and mover.share == 0:  # It has been at rest for several steps.
            continue
        share = clamp(min(elapsed, _cycle(mover) - elapsed) / mover.travel, 0.0, 1.0)
        if mover.eased:
            share = share * share * (3 - 2 * share)
        put(mover.velocity, scale(vec(mover.high_shift), (share - mover.share) / seconds))
        put(mover.low, along(vec(mover.rest_low), vec(mover.low_shift), share))
        put(mover.high, along(vec(mover.rest_high), vec(mover.high_shift), share))
        mover.share = share


@inner
def touch_doors(game: Record, pawn: Record) -> None:
    """Open the doors whose triggers a player touches."""
    for door in game.movers[game.lift_count : game.mover_count]:
        if _touches_trigger(pawn, door):
            start_if_idle(game, door)
            elapsed = game.time - door.started_at
            if elapsed > door.travel + door.wait:  # It is closing, and opens again from where it is.
                door.started_at = game.time - (_cycle(door) - elapsed)


@inner
def _cycle(mover: Record) -> float:
    return float(2 * mover.travel + mover.wait)


@inner
def start_if_idle(game: Record, mover: Record) -> None:
    """Start a mover's cycle, unless it is in the middle of one."""
    if is_due(game, mover.started_at + _cycle(mover)):
        mover.started_at = game.time + mover.delay


@inner
def _touches_trigger(pawn: Record, door: Record) -> bool:
    for axis in range(3):
        reach = BODY_RADIUS if axis < 2 else half_height_of(pawn)
        if not door.trigger_low[axis] - reach <= pawn.location[axis] <= door.trigger_high[axis] + reach:
            return False
    return True
