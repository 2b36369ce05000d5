"""The rules of what a bot can see and hear, which in-process percepts and the mock server's batches share.

In every function here, `view` is the unit vector along which `pawn` is looking.
"""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, dot, is_within, length, offset, sub, vec
from gamebots_client.level.catalogue import HEARING_RANGE, NOISE_INTERVAL
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state import rules
from gamebots_sim.state.game import KEPT_SOUNDS, eye, is_due
from gamebots_sim.state.tracing import is_clear, is_clear_again


@inner
def is_in_field_of_view(pawn: Record, view: Vec, other: Record) -> bool:
    """Return whether `other` is alive, and within the player's range and field of view. Walls are not tested."""
    line = offset(pawn.location, other.location)
    distance = length(line)
    ahead = (distance <= pawn.profile.sight_range) & (dot(line, view) >= pawn.profile.sight_cosine * distance)
    return bool(ahead & other.alive & (other.slot != pawn.slot))


@inner
def sees_player(game: Record, geometry: Geometry, pawn: Record, view: Vec, other: Record) -> bool:
    """Return whether `other` is in the player's field of view, and visible from eye to eye.

    `sight_lines.py` answers the same question for all players at once.
    """
    if not is_in_field_of_view(pawn, view, other):
        return False
    if geometry.has_one_sided:
        return is_clear_again(game, geometry, eye(pawn), eye(other), pawn.player_blockers, other.slot)
    # Trace from the lower slot, so that the answer does not depend on who asks.
    low, high = game.pawns[min(pawn.slot, other.slot)], game.pawns[max(pawn.slot, other.slot)]
    return is_clear_again(game, geometry, eye(low), eye(high), low.player_blockers, high.slot)


@inner
def is_in_cone(pawn: Record, view: Vec, place: Vec) -> bool:
    """Return whether a place is within 42.5 degrees of the view, or so near that it is noticed in any direction."""
    line = sub(place, vec(pawn.location))
    ahead, squared = dot(line, view), dot(line, line)
    return (squared < rules.ALL_ROUND_RANGE**2) | (ahead * abs(ahead) > rules.VIEW_COSINE**2 * squared)


@inner
def is_in_range_and_cone(pawn: Record, view: Vec, place: Vec) -> bool:
    """Return whether a place is in the cone of `is_in_cone` and near enough to be seen. Walls are not tested."""
    line = sub(place, vec(pawn.location))
    return is_in_cone(pawn, view, place) & (dot(line, line) <= rules.VIEW_RANGE**2)


@inner
def sees_place(game: Record, geometry: Geometry, pawn: Record, view: Vec, place: Vec) -> bool:
    """Return whether an item or a projectile at this place is in view, with no wall in the way."""
    return is_in_range_and_cone(pawn, view, place) and is_clear(game, geometry, eye(pawn), place)


@inner
def sees_item_spot(game: Record, geometry: Geometry, pawn: Record, view: Vec, number: int) -> bool:
    """Return whether the player sees the nav point of the item with this index, and so learns whether it is there."""
    ahead = is_in_range_and_cone(pawn, view, vec(game.items[number].spot))
    return ahead and is_item_spot_open(game, geometry, pawn, number)


@inner
def is_item_spot_open(game: Record, geometry: Geometry, pawn: Record, number: int) -> bool:
    """Return whether the line to an item's nav point is clear, or the point is near enough to sense through walls."""
    spot = vec(game.items[number].spot)
    near = is_within(sub(spot, vec(pawn.location)), rules.ITEM_SPOT_RANGE)
    return near or is_clear_again(game, geometry, eye(pawn), spot, pawn.item_blockers, number)


@inner
def sees_projectile(game: Record, geometry: Geometry, pawn: Record, view: Vec, shot: Record) -> bool:
    """Return whether a projectile is in view. A warhead that has gone off does not count as one."""
    return not shot.gone and shot.pulses == 0 and sees_place(game, geometry, pawn, view, vec(shot.location))


@inner
def sees_flag(game: Record, geometry: Geometry, pawn: Record, view: Vec, flag: Record) -> bool:
    """Return whether a flag is in view, at any distance. A held flag is seen if its carrier is, in the same cone."""
    if flag.holder == pawn.slot:
        return True
    target = vec(flag.location) if flag.holder == NOBODY else eye(game.pawns[flag.holder])
    return is_in_cone(pawn, view, vec(flag.location)) and is_clear(game, geometry, eye(pawn), target)


@inner
def hears_gunfire(game: Record, pawn: Record, other: Record) -> bool:
    """Return whether the player has heard `other` fire since its last batch.

    This changes the state: once a shooter has been heard, it is not heard again for NOISE_INTERVAL.
    """
    if other.arms.fired_at <= pawn.perceived_at or other.slot == pawn.slot or not other.alive:
        return False
    if (
        not is_due(game, pawn.hears_again_at[other.slot])
        or length(offset(pawn.location, other.location)) > HEARING_RANGE
    ):
        return False
    pawn.hears_again_at[other.slot] = game.time + NOISE_INTERVAL
    return True


@inner
def first_new_sound(game: Record, since: float) -> int:
    """Return the number of the oldest kept pickup sound after a game time, counting from the match's first sound."""
    number = int(game.sound_count)
    while number > max(game.sound_count - KEPT_SOUNDS, 0) and game.sounds[(number - 1) % KEPT_SOUNDS].time > since:
        number -= 1
    return number


@inner
def hears_pickup(game: Record, pawn: Record, number: int) -> bool:
    """Return whether the player hears the pickup sound with this number.

    With weapon stay an item can be taken again at once, but one item is heard only once in a second.
    """
    sound = game.sounds[number % KEPT_SOUNDS]
    if sound.time <= pawn.spawned_at or length(offset(pawn.location, sound.location)) > HEARING_RANGE:
        return False
    for earlier in range(first_new_sound(game, sound.time - NOISE_INTERVAL), number):
        if sound.place >= 0 and game.sounds[earlier % KEPT_SOUNDS].place == sound.place:
            return False
    return True
