"""What a spectator would see or hear happen, for replays and pages. No rule of the game reads it."""

from enum import IntEnum

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import INT, REAL, Record, record
from gamebots_client.kernels.vectors import Vec, put
from gamebots_client.play.percepts import NOBODY

KEPT_EFFECTS = 1024


class EffectKind(IntEnum):
    """An effect's `slot` is the player who caused it, or NOBODY. Replays store these numbers."""

    SHOT = 0  # Here `what` is the weapon and `amount` is the fire mode.
    BEAM = 1  # An instant shot went as far as `end`. Here `what` is the damage type.
    LAUNCH = 2  # Here `what` is the kind of projectile and `other` is its serial.
    IMPACT = 3  # A projectile ended. The fields are those of its launch.
    BLAST = 4  # Here `what` is the damage type and `amount` is the radius.
    HIT = 5  # Here `other` is the victim, `what` is the damage type and `amount` is the health lost.
    KILL = 6  # Here `other` is the victim and `what` is the damage type.
    PICKUP = 7  # Here `what` is the pickup.
    ARRIVAL = 8  # A player spawned, or came out of a teleporter.


EFFECT = record(
    time=REAL, kind=INT, slot=INT, other=INT, what=INT, amount=INT, place=(np.float32, 3), end=(np.float32, 3)
)


@inner
def show(game: Record, kind: EffectKind, slot: int, what: int, place: Vec) -> Record:
    """A new effect, for the caller to fill in. A game that nobody watches writes each over the last."""
    effect = game.effects[game.effect_count % KEPT_EFFECTS]
    game.effect_count += game.watched
    effect.time, effect.kind, effect.slot, effect.what = game.time, kind.value, slot, what
    effect.other, effect.amount = NOBODY, 0
    put(effect.place, place)
    put(effect.end, place)
    return effect
