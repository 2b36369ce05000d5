"""Percepts: what each bot knows in a tick, as an array with a row per bot.

A percept holds nothing that the protocol would not tell that bot. `Percept`, in `typed_records.py`, documents each
field.
"""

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
MAX_SEEN = 16  # Only the nearest this many projectiles, dropped weapons and noises are kept.
NOBODY = -1
CALL_SIGNALS = 4
MAX_RESOURCES = 8

SEEN_PLAYER = record(
    id=INT,  # The id stays the same for one player, and is what an order names as its target.
    weapon=INT,
    firing=INT,  # 0 for not firing, 1 for primary fire and 2 for secondary fire.
    crouched=BOOL,
    location=VECTOR,
    velocity=VECTOR,
    yaw=REAL,
    pitch=REAL,
)
# A projectile, a dropped weapon or a noise. `kind` is its number in the catalogue. For a noise, that is the pickup that
# somebody took, or -1.
SIGHTING = record(kind=INT, distance=REAL, location=VECTOR, velocity=VECTOR)
SIGHTINGS = record(count=INT, nearest=(SIGHTING, MAX_SEEN))

# A teammate's latest call. `time` is that of the listener's last batch before the call arrived.
CALL = record(id=INT, time=REAL, location=VECTOR, signals=(REAL, CALL_SIGNALS))
RESOURCE = record(location=VECTOR, left=INT)
# One team's flag, in capture the flag. `flags.py` keeps it up to date.
FLAG = record(
    state=INT,  # A FlagState.
    visible=BOOL,
    located=BOOL,  # Whether `location` is known: the flag is at home, or has been seen since its state last changed.
    held_by_me=BOOL,
    holder=INT,  # The id of the other player who held it when it was last seen, or NOBODY.
    seen_at=REAL,
    location=VECTOR,
    base_location=VECTOR,
    base_point=INT,
)

# What happened since the bot's last decision.
NEWS = record(
    hurt=BOOL,
    damage_taken=INT,
    hit_enemy=BOOL,
    fired=BOOL,
    hit_wall=BOOL,
    deaths=np.int64,  # A bit mask, with a bit for the id of each player that died.
)

PERCEPT = record(
    time=REAL,  # Game seconds since the map was loaded.
    life=INT,  # Grows by one at each spawn.
    alive=BOOL,
    crouched=BOOL,
    walking=BOOL,
    in_water=BOOL,
    volume_damage=INT,  # The damage in each second of the volume that the bot is in.
    shooting=BOOL,
    alt_firing=BOOL,
    location=VECTOR,
    velocity=VECTOR,
    yaw=REAL,
    pitch=REAL,
    nav_point=INT,  # The nearest nav point.
    health=INT,
    armor=INT,
    small_armor=INT,  # The part of the armor that came from the small pack.
    adrenaline=INT,
    udamage_until=REAL,
    weapon=INT,
    news=NEWS,
    owned=(FLAGS, WEAPON_COUNT),
    ammo=(INT, (WEAPON_COUNT, 2)),  # Ammo is counted from the events. The second pool is the Assault Rifle's grenades.
    ammo_limit=(INT, (WEAPON_COUNT, 2)),
    player_count=INT,
    players=(SEEN_PLAYER, MAX_PLAYERS),  # The opponents in view, and never a teammate.
    projectiles=SIGHTINGS,
    drops=SIGHTINGS,
    noises=SIGHTINGS,
    rays=(REAL, MAX_RAYS),  # The distance to the level along each ray, or the ray's length.
    item_back_at=(REAL, MAX_ITEMS),  # An item is believed to be there once the time has reached this.
    team=INT,  # RED, BLUE or NO_TEAM.
    team_scores=(INT, 2),  # A server reports these only in every fifth batch.
    teammate_count=INT,
    teammates=(SEEN_PLAYER, MAX_SEEN),  # The teammates in view.
    call_count=INT,
    calls=(CALL, MAX_SEEN),
    team_flags=(FLAG, 2),  # Red's flag and blue's.
    role=INT,  # This field and the rest belong to Defend and Gather.
    energy=INT,
    resource_count=INT,
    resources=(RESOURCE, MAX_RESOURCES),
)


class Ray(NamedTuple):
    """A line from the centre of a bot's body, along which the distance to the level is measured in each tick.

    Attributes:
        yaw: The angle to the right of where the bot faces, in radians.
        pitch: The angle above the horizontal, in radians.
        length: The furthest distance to measure, in UU.
    """

    yaw: float
    pitch: float
    length: float


@dataclass(frozen=True)
class Needs:
    """The optional percepts that a player reads.

    These percepts are costly to compute, so the simulator fills in only those that a player asks for.

    Args:
        rays: The rays to cast, up to 64. Their distances appear in the percept's `rays`, in this order.
        items: Whether the bot looks at items, which updates the percept's `item_back_at` and `drops`.
        projectiles: Whether to fill in the percept's `projectiles`.
        noises: Whether to fill in the percept's `noises`.
        unread_rays: The indices in `rays` of those that cannot affect the player's decisions. They need to be cast only
            when a viewer shows them.
        unread_drops: Whether `drops` cannot affect the player's decisions either, although it looks at items.
    """

    rays: tuple[Ray, ...] = ()
    items: bool = False
    projectiles: bool = False
    noises: bool = False
    unread_rays: tuple[int, ...] = field(default=(), compare=False, repr=False)
    unread_drops: bool = field(default=False, compare=False, repr=False)


def new_percepts(count: int) -> Array:
    """Create the percepts of `count` bots that have not spawned yet."""
    percepts = np.zeros(count, PERCEPT)
    percepts["weapon"], percepts["team"] = NO_WEAPON, NO_TEAM
    percepts["ammo_limit"] = AMMO_LIMITS
    percepts["team_flags"]["holder"] = NOBODY
    return percepts


@inner
def eye_of(percept: Record) -> Vec:
    """Return the position of the bot's eyes, which is lower when it crouches."""
    return raised(vec(percept.location), CROUCHED_EYE_HEIGHT if percept.crouched else EYE_HEIGHT)


@inner
def bearing_to(percept: Record, direction: Vec) -> float:
    """Return the turn in radians that would make the bot face along `direction`. Positive is to the right."""
    return wrap(yaw_of(direction) - percept.yaw)


@inner
def nearest_player(percept: Record) -> int:
    """Return the index in `players` of the nearest opponent in view, or NOBODY."""
    return _nearest(percept, percept.players, percept.player_count)


@inner
def nearest_teammate(percept: Record) -> int:
    """Return the index in `teammates` of the nearest teammate in view, or NOBODY."""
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
    """Return the index in `players` of the player with this id, or NOBODY if it is out of view."""
    for index in range(percept.player_count):
        if percept.players[index].id == player_id:
            return index
    return NOBODY


@inner
def has_died(percept: Record, player_id: int) -> bool:
    """Return whether the player with this id has died since the bot's last decision."""
    return player_id != NOBODY and (percept.news.deaths >> player_id) & 1 == 1


@inner
def item_is_there(percept: Record, item: int) -> bool:
    """Return whether the bot believes that the item with this index is in its place."""
    return percept.item_back_at[item] <= percept.time


@inner
def is_loaded(percept: Record, weapon: int) -> bool:
    """Return whether the bot owns this weapon and has primary ammo for it."""
    return (percept.owned[weapon] != 0) & (percept.ammo[weapon, 0] > 0)


@inner
def has_loaded_gun(percept: Record) -> bool:
    """Return whether the bot has ammo for any weapon but the Shield Gun."""
    for weapon in range(WEAPON_COUNT):
        if weapon != SHIELD_GUN and is_loaded(percept, weapon):
            return True
    return False
