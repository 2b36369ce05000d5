"""Percepts: what each bot knows now, a row per bot. Nothing here goes beyond what the protocol tells that bot."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, FLAGS, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec, length, offset, raised, vec, wrap, yaw_of
from gamebots_client.level.catalogue import (
    AMMO_LIMITS,
    CROUCHED_EYE_HEIGHT,
    EYE_HEIGHT,
    NO_WEAPON,
    SHIELD_GUN,
    WEAPON_COUNT,
)
from gamebots_client.level.navgraph import MAX_ITEMS
from gamebots_client.play.modes import NO_TEAM

MAX_PLAYERS = 32
MAX_RAYS = 64
MAX_SEEN = 16  # This many projectiles, dropped weapons and noises are kept, and those are the nearest.
NOBODY = -1
CALL_SIGNALS = 4
MAX_RESOURCES = 8

SEEN_PLAYER = record(
    id=INT,  # The id stays the same for one player, and is what an order names as its target.
    weapon=INT,
    firing=INT,  # This is 0 for not firing, 1 for the primary mode and 2 for the secondary.
    crouched=BOOL,
    location=VECTOR,
    velocity=VECTOR,
    yaw=REAL,
    pitch=REAL,
)
# A projectile, a dropped weapon or a noise. `kind` is the catalogue's number, which for a noise is that of the pickup
# that somebody took, or -1.
SIGHTING = record(kind=INT, distance=REAL, location=VECTOR, velocity=VECTOR)
SIGHTINGS = record(count=INT, nearest=(SIGHTING, MAX_SEEN))

# What a teammate last said. `time` is that of the listener's last batch before it.
CALL = record(id=INT, time=REAL, location=VECTOR, signals=(REAL, CALL_SIGNALS))
RESOURCE = record(location=VECTOR, left=INT)

# What happened since the bot's last decision.
NEWS = record(
    hurt=BOOL,
    damage_taken=INT,
    hit_enemy=BOOL,
    fired=BOOL,
    hit_wall=BOOL,
    deaths=np.int64,  # There is a bit for each player id that died.
)

PERCEPT = record(
    time=REAL,  # This counts game seconds since the map was loaded.
    life=INT,  # This grows by one at each spawn.
    alive=BOOL,
    crouched=BOOL,
    walking=BOOL,
    shooting=BOOL,
    alt_firing=BOOL,
    location=VECTOR,
    velocity=VECTOR,
    yaw=REAL,
    pitch=REAL,
    nav_point=INT,  # This is the nearest nav point.
    health=INT,
    armor=INT,
    small_armor=INT,  # This part of the armor came from the small pack.
    adrenaline=INT,
    udamage_until=REAL,
    weapon=INT,
    news=NEWS,
    owned=(FLAGS, WEAPON_COUNT),
    ammo=(INT, (WEAPON_COUNT, 2)),  # Ammo is counted from the events. The second pool is the Assault Rifle's grenades.
    ammo_limit=(INT, (WEAPON_COUNT, 2)),
    player_count=INT,
    players=(SEEN_PLAYER, MAX_PLAYERS),  # These are the opponents in view, and never a teammate.
    projectiles=SIGHTINGS,
    drops=SIGHTINGS,
    noises=SIGHTINGS,
    rays=(REAL, MAX_RAYS),  # Each is the distance to the level along a ray, or the ray's length.
    item_back_at=(REAL, MAX_ITEMS),  # An item is believed to be there once the time has reached this.
    team=INT,  # This is RED, BLUE or NO_TEAM.
    team_scores=(INT, 2),  # A server tells them in every fifth batch.
    teammate_count=INT,
    teammates=(SEEN_PLAYER, MAX_SEEN),  # These are in view.
    call_count=INT,
    calls=(CALL, MAX_SEEN),
    role=INT,  # This field and the rest belong to Defend and Gather.
    energy=INT,
    resource_count=INT,
    resources=(RESOURCE, MAX_RESOURCES),
)


class Ray(NamedTuple):
    yaw: float  # The yaw is in radians from the body's facing.
    pitch: float
    length: float


@dataclass(frozen=True)
class Needs:
    """The costly percepts that a player reads. The simulator fills only these."""

    rays: tuple[Ray, ...] = ()
    items: bool = False
    projectiles: bool = False
    noises: bool = False
    # These places in `rays` make no difference to the player, so only a viewer needs them.
    unread_rays: tuple[int, ...] = field(default=(), compare=False, repr=False)


def new_percepts(count: int) -> Array:
    percepts = np.zeros(count, PERCEPT)
    percepts["weapon"], percepts["team"] = NO_WEAPON, NO_TEAM
    percepts["ammo_limit"] = AMMO_LIMITS
    return percepts


@inner
def eye_of(percept: Record) -> Vec:
    return raised(vec(percept.location), CROUCHED_EYE_HEIGHT if percept.crouched else EYE_HEIGHT)


@inner
def bearing_to(percept: Record, direction: Vec) -> float:
    """The turn that would face along `direction`; positive is to the right."""
    return wrap(yaw_of(direction) - percept.yaw)


@inner
def nearest_player(percept: Record) -> int:
    """The place in `players` of the nearest one in view, or NOBODY."""
    return _nearest(percept, percept.players, percept.player_count)


@inner
def nearest_teammate(percept: Record) -> int:
    """The place in `teammates` of the nearest one in view, or NOBODY."""
    return _nearest(percept, percept.teammates, percept.teammate_count)


@inner
def _nearest(percept: Record, seen: Array, count: int) -> int:
    best, best_distance = NOBODY, np.inf
    for index in range(count):
        distance = length(offset(percept.location, seen[index].location))
        if distance < best_distance:
            best, best_distance = index, distance
    return best


@inner
def find_player(percept: Record, player_id: int) -> int:
    """The place in `players` of this player, or NOBODY if it is out of view."""
    for index in range(percept.player_count):
        if percept.players[index].id == player_id:
            return index
    return NOBODY


@inner
def has_died(percept: Record, player_id: int) -> bool:
    return player_id != NOBODY and (percept.news.deaths >> player_id) & 1 == 1


@inner
def item_is_there(percept: Record, item: int) -> bool:
    return percept.item_back_at[item] <= percept.time


@inner
def is_loaded(percept: Record, weapon: int) -> bool:
    return (percept.owned[weapon] != 0) & (percept.ammo[weapon, 0] > 0)


@inner
def has_loaded_gun(percept: Record) -> bool:
    for weapon in range(WEAPON_COUNT):
        if weapon != SHIELD_GUN and is_loaded(percept, weapon):
            return True
    return False
