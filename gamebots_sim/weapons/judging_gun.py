"""The judging gun of the BotPrize contest, with which a player says whether another is a human or a bot.

It takes the Link Gun's place in a match whose `judging` is set.
"""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, along, put
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.game import EventKind, eye, log
from gamebots_sim.state.tracing import trace, trace_pawns
from gamebots_sim.weapons.damage import kill
from gamebots_sim.weapons.tables import SECONDARY, VERDICT_POINTS, DamageType


@inner
def fire_verdict(game: Record, geometry: Geometry, pawn: Record, mode: Record, direction: Vec) -> None:
    """Fire the judging gun. The primary mode says that the target is a bot, and the secondary that it is a human.

    A right verdict kills the target and gains points. A wrong one kills the judge and loses points. Each player can
    judge each other player only once.
    """
    to_level = trace(game, geometry, eye(pawn), direction, mode.reach)[0]
    distance, slot = trace_pawns(game, eye(pawn), direction, to_level, 0.0, pawn.slot)
    put(show(game, EffectKind.BEAM, pawn.slot, mode.damage_type, eye(pawn)).end, along(eye(pawn), direction, distance))
    if slot == NOBODY or (pawn.judged >> slot) & 1:
        return
    pawn.judged |= 1 << slot
    target, says_human = game.pawns[slot], pawn.arms.trigger == SECONDARY
    event = log(game, EventKind.VERDICT, pawn)
    event.other, event.what = slot, says_human
    is_right, score = says_human == target.profile.person, pawn.score
    kill(game, target if is_right else pawn, pawn.slot, DamageType.Verdict.value)
    pawn.score = score + (VERDICT_POINTS if is_right else -VERDICT_POINTS)
