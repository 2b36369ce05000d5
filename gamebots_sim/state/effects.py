"""Effects: the shots, hits and other things that a spectator would see or hear, kept for replays and pages.

No rule of the game reads them.
"""

from enum import IntEnum

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import INT, REAL, Record, record
from gamebots_client.kernels.vectors import Vec, put
from gamebots_client.play.percepts import NOBODY

KEPT_EFFECTS = 1024


class EffectKind(IntEnum):
    """The kinds of effect, which decide what the fields of an EFFECT record mean.

    In every kind, `slot` is the player who caused the effect, or NOBODY. Replays store these numbers, so they must not
    change.
    """

    SHOT = 0  # A weapon fired. `what` is the weapon, and `amount` is the fire mode.
    BEAM = 1  # A hitscan shot went from `place` to `end`. `what` is the damage type.
    LAUNCH = 2  # A projectile was launched. `what` is its kind, and `other` is its serial number.
    IMPACT = 3  # A projectile ended. The fields are the same as for its launch.
    BLAST = 4  # An explosion. `what` is the damage type, and `amount` is the radius in UU.
    HIT = 5  # A player was hurt. `other` is the victim, `what` the damage type, and `amount` the health lost.
    KILL = 6  # A player died. `other` is the victim, and `what` is the damage type.
    PICKUP = 7  # An item was picked up. `what` is the kind of pickup.
    ARRIVAL = 8  # A player spawned, or came out of a teleporter.
    # In these four kinds, `what` is the team that owns the flag.
    FLAG_TAKEN = 9
    FLAG_DROPPED = 10
    FLAG_RETURNED = 11  # `slot` is NOBODY if the flag went home by itself.
    FLAG_CAPTURED = 12


FLAG_EFFECTS = (EffectKind.FLAG_TAKEN, EffectKind.FLAG_DROPPED, EffectKind.FLAG_RETURNED, EffectKind.FLAG_CAPTURED)

EFFECT = record(
    time=REAL, kind=INT, slot=INT, other=INT, what=INT, amount=INT, place=(np.float32, 3), end=(np.float32, 3)
)


@inner
def show(game: Record, kind: EffectKind, slot: int, what: int, place: Vec) -> Record:
    """Add an effect to the match's ring buffer, and return it so that the caller can fill in the rest.

    In a match that nobody watches, the count stays at zero and each effect overwrites the last.
    """
    effect = game.effects[game.effect_count % KEPT_EFFECTS]
    game.effect_count += game.watched
    effect.time, effect.kind, effect.slot, effect.what = game.time, kind.value, slot, what
    effect.other, effect.amount = NOBODY, 0
    put(effect.place, place)
    put(effect.end, place)
    return effect
