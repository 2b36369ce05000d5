"""Kills a body that stays in a place with no way out, such as a pit of an imported level.

A real level has invisible volumes that keep players out of such places or kill them there. Its own file has those, but
no export or scan does.
"""

import functools
import math

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_sim.level import Level
from gamebots_sim.state.game import NO_LIFT, half_height_of, is_due
from gamebots_sim.stepping.footholds import HIGHEST_JUMP, SPACING, find_footholds
from gamebots_sim.weapons.damage import kill
from gamebots_sim.weapons.tables import DamageType

CHECK_INTERVAL = 1.0  # Game seconds.
FATAL_CHECKS = 5  # A body dies once this many intervals have passed with every check finding it trapped.
FLOOR_SLACK = 36.0  # On a slope or a stair, the nearest foothold may be this many UU above or below the feet.
SPAN = 2**18  # A key packs x, y and height into one integer, with room for this many values of each.


@functools.lru_cache(maxsize=8)
def safe_ground(level: Level) -> Array:
    """Return the sorted keys of the footholds that have a way out.

    The array is empty for a blueprint's level and for one from the game's own file, whose pits are as they were made.
    """
    if not level.lacks_hazards:
        return np.zeros(0, np.int64)
    found = find_footholds(level)
    x, y = found.columns[found.has_way_out].T
    return np.sort(_key(x, y, np.rint(found.places[found.has_way_out, 2]).astype(np.int64)))


@inner
def _key(x: int, y: int, height: int) -> int:
    return (x * SPAN + y) * SPAN + height


@inner
def kill_trapped(game: Record, safe: Array) -> None:
    """Check once a second for players that are not over safe ground, and kill any that has been so for five seconds.

    The death counts as a fall. `safe` comes from `safe_ground`, and nothing is checked if it is empty.
    """
    if len(safe) == 0 or not is_due(game, game.trap_check_at):
        return
    game.trap_check_at = game.time + CHECK_INTERVAL
    for pawn in game.pawns[: game.pawn_count]:
        trapped = pawn.alive and pawn.lift == NO_LIFT and not _is_over_safe_ground(pawn, safe)
        pawn.trapped_checks = pawn.trapped_checks + 1 if trapped else 0
        if pawn.trapped_checks > FATAL_CHECKS:
            pawn.trapped_checks = 0
            kill(game, pawn, pawn.last_attacker, DamageType.Fell.value)


@inner
def _is_over_safe_ground(pawn: Record, safe: Array) -> bool:
    """Return whether one of the four lattice columns round a body has a safe foothold at the height of its feet.

    The body is wider than the columns' spacing, so all four are on its own side of any wall.
    """
    feet = pawn.location[2] - half_height_of(pawn)
    lowest = int(feet - FLOOR_SLACK - (0.0 if pawn.grounded else HIGHEST_JUMP))
    highest = int(feet + (FLOOR_SLACK if pawn.grounded else 0.0))
    west, north = math.floor(pawn.location[0] / SPACING), math.floor(pawn.location[1] / SPACING)
    for x in range(west, west + 2):
        for y in range(north, north + 2):
            if _has_key_between(safe, _key(x, y, lowest), _key(x, y, highest)):
                return True
    return False


@inner
def _has_key_between(keys: Array, least: int, most: int) -> bool:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < least else (low, middle)
    return low < len(keys) and keys[low] <= most
