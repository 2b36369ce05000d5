"""The Link Gun's beam joins its holder to a teammate who holds one too, and makes that teammate's shots stronger."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.level.catalogue import LINK_GUN
from gamebots_sim.state.game import are_teammates

LINK_SECONDS = 0.2  # Game seconds that a link lasts, which bridges the gap between two pulses of the beam.
BEAM_GAIN = 1.5  # Each link adds this many times the beam's base damage. For plasma, each adds the base damage once.


@inner
def try_link(game: Record, pawn: Record, struck: Record) -> bool:
    """Link a player to the one that its beam struck, if that is a teammate with a Link Gun. Return whether it did."""
    if not are_teammates(pawn, struck) or struck.arms.weapon != LINK_GUN:
        return False
    pawn.arms.linked_to, pawn.arms.linked_until = struck.slot, game.time + LINK_SECONDS
    return True


@inner
def links_of(game: Record, pawn: Record) -> int:
    """Return how many teammates have their link beams on this player."""
    count = 0
    for other in game.pawns[: game.pawn_count]:
        count += other.alive and other.arms.linked_until > game.time and other.arms.linked_to == pawn.slot
    return count
