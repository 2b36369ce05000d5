"""Chooses whom to fight and what to dodge, from percepts alone."""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, INT, Record, record
from gamebots_client.kernels.vectors import DEGREE, along, dot, length, offset, sub, vec, wrap, yaw_of
from gamebots_client.level.catalogue import BODY_HALF_HEIGHT
from gamebots_client.level.weapon_traits import SPLASH_RADII
from gamebots_client.play.percepts import NOBODY, find_player, nearest_player

NO_SHOT = -1
# The bot leaves a wounded foe only if that is over VERY_FAR UU away, and another is within MUCH_CLOSER of the distance.
VERY_FAR, MUCH_CLOSER = 1500.0, 0.5
AIMING_WIDTH = 20 * DEGREE  # An enemy that faces the bot to within this angle may be aiming at it.
WARNING_SECONDS = 2.0  # A projectile is a threat if it arrives within this time.

FOE = record(id=INT, chosen=BOOL, wounded=BOOL)  # A foe is wounded if the bot has hurt it since choosing it.


@inner
def distance_to(percept: Record, index: int) -> float:
    """Return the distance in UU to the opponent at this index of `players`."""
    return length(offset(percept.location, percept.players[index].location))


@inner
def choose_foe(foe: Record, percept: Record) -> int:
    """Choose the opponent to fight, and return its index in `players`, or NOBODY if none is in view.

    The bot prefers an opponent that it has wounded, then one that is attacking it, and then the nearest. `foe` is the
    FOE record that remembers the choice.
    """
    index, kept = nearest_player(percept), find_player(percept, foe.id) if foe.chosen else NOBODY
    if kept != NOBODY and (foe.wounded or percept.news.hit_enemy):
        far = distance_to(percept, kept)
        if far < VERY_FAR or distance_to(percept, index) > MUCH_CLOSER * far:
            foe.wounded = True
            return kept
    if percept.news.hurt:
        index = _attacker(percept, index)
    foe.chosen, foe.wounded = index != NOBODY, False
    foe.id = percept.players[max(index, 0)].id
    return index


@inner
def _attacker(percept: Record, otherwise: int) -> int:
    """Return the index of the firing opponent that faces the bot most squarely, or `otherwise` if none faces it."""
    best, least = otherwise, AIMING_WIDTH
    for index in range(percept.player_count):
        enemy = percept.players[index]
        error = abs(wrap(yaw_of(offset(enemy.location, percept.location)) - enemy.yaw))
        if enemy.firing and error < least:
            best, least = index, error
    return best


@inner
def incoming_shot(percept: Record) -> int:
    """Return the index in `projectiles` of the first that will hit the bot or explode near it, or NO_SHOT.

    A projectile does not name its owner, but the bot's own are flying away from it and so are skipped. The bot cannot
    know where a projectile will meet a wall. It assumes an explosion at the point of closest approach, or where the
    projectile comes down to the height of the bot's floor if that is sooner.
    """
    best, soonest = NO_SHOT, WARNING_SECONDS
    for number in range(percept.projectiles.count):
        shot = percept.projectiles.nearest[number]
        gap, velocity = offset(shot.location, percept.location), vec(shot.velocity)
        if dot(gap, velocity) <= 0:
            continue
        height = BODY_HALF_HEIGHT - gap[2]
        to_floor = height / -velocity[2] if velocity[2] < 0 < height else np.inf
        seconds = min(dot(gap, velocity) / dot(velocity, velocity), to_floor)
        miss = length(sub(along(vec(shot.location), velocity, seconds), vec(percept.location)))
        if seconds < soonest and miss < max(SPLASH_RADII[shot.kind] if shot.kind >= 0 else 0.0, BODY_HALF_HEIGHT):
            best, soonest = number, seconds
    return best
