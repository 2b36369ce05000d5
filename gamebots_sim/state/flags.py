"""What happens to the flags when a player dies or leaves, or a match restarts. `modes/ctf.py` has the other rules."""

import math

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.rng import draw, draw_between
from gamebots_client.kernels.vectors import ZERO, along, dot, facing, length, offset, put, raised, scale, vec
from gamebots_client.play.flags import RETURN_SECONDS, FlagState
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.state import rules
from gamebots_sim.state.effects import EffectKind, show


@inner
def send_home(game: Record, flag: Record) -> None:
    """Put a flag on its base, where it forgets its carriers."""
    flag.state = FlagState.HOME.value
    flag.holder = flag.first_taker = NOBODY
    flag.carriers = 0
    flag.due_at = game.time + rules.FLAG_SETTLING
    put(flag.location, vec(flag.base_location))
    put(flag.velocity, ZERO)


@inner
def drop_flags(game: Record, pawn: Record) -> None:
    """Let go of any flag that a player holds."""
    for team in range(2):
        flag = game.contest.team_flags[team]
        if flag.holder != pawn.slot:
            continue
        flag.state, flag.holder, flag.resting = FlagState.DROPPED.value, NOBODY, False
        flag.due_at = game.time + RETURN_SECONDS
        put(flag.location, vec(pawn.location))
        put(flag.toss, raised(scale(facing(pawn.yaw, 0.0), -rules.FLAG_TOSS_BEHIND), rules.FLAG_TOSS_UP))
        direction = facing(math.tau * draw(game), math.asin(draw_between(game, -1.0, 1.0)))
        velocity = along(scale(vec(pawn.velocity), 0.5), direction, rules.FLAG_TOSS_SPEED * draw(game))
        put(flag.velocity, scale(velocity, draw_between(game, *rules.FLAG_TOSS_FACTORS)))
        show(game, EffectKind.FLAG_DROPPED, pawn.slot, team, vec(pawn.location))


@inner
def forget_carrier(game: Record, pawn: Record) -> None:
    """Cancel the claims of a player who leaves, so that the next one in its slot gets no points for a capture."""
    for flag in game.contest.team_flags:
        flag.carriers &= ~(1 << pawn.slot)
        if flag.first_taker == pawn.slot:
            flag.first_taker = NOBODY


@inner
def holds_a_flag(game: Record, pawn: Record) -> bool:
    """Return whether a player carries either flag."""
    return game.contest.team_flags[0].holder == pawn.slot or game.contest.team_flags[1].holder == pawn.slot


@inner
def threatens_carrier(game: Record, pawn: Record) -> bool:
    """Return whether a player is aiming at the carrier of its own team's flag."""
    holder = game.contest.team_flags[pawn.team].holder
    if holder == NOBODY or holder == pawn.slot:
        return False
    line = offset(pawn.location, game.pawns[holder].location)
    is_aimed = dot(line, facing(pawn.yaw, pawn.pitch)) > rules.THREAT_COSINE * length(line)
    return is_aimed and length(line) < rules.THREAT_RANGE
