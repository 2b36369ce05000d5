"""Tallies: what a bot's own messages reveal about its match, and the habits that its percepts and orders show."""

import numpy as np

from gamebots_client.kernels.records import FLAGS, INT, REAL, VECTOR, Array, record
from gamebots_client.level.navgraph import MAX_NAV_POINTS

__all__ = ["TALLY", "new_tallies"]

EVENT_COUNTS = (
    "score",  # frags less suicides; with deaths, all that is known of a native bot
    "frags",
    "deaths",
    "suicides",  # deaths by its own weapon or by the level
    "hits",  # blows dealt to other players
    "damage_dealt",  # health lost after armor, overkill included
    "times_hurt",
    "damage_taken",
    "weapon_pickups",
    "ammo_pickups",
    "health_pickups",
    "armor_pickups",
    "other_pickups",
    "firing_ticks",  # ticks in which ammo was spent
    "hitting_ticks",  # those of them that hit another player
    "wall_bumps",
    "bumps",  # into other players; a server reports at most two a second
    "deaths_seen",  # of other players, whoever killed them
    "damage_since_frag",
    "health",  # at its last batch
    "fight_health",  # when the first player of the match died, itself included; until then, its health
    "points_visited",  # nav points that were at some time the nearest
)
AMOUNTS = (
    "shots",  # inferred from ammo spent
    "needed_pickups",  # each counts from 0 to 1, by how much it was needed
    "seconds",
    "distance",
    "still_seconds",
    "spinning_seconds",
    "empty_seconds",  # with no ammo for any gun
    "dry_firing_seconds",  # with the trigger pulled on a mode that has no ammo
    "contact_seconds",  # with an enemy in view
    "facing_seconds",  # the same, weighted by how squarely the bot faces the nearest
    "inventory_seconds",  # weighted by the share of all guns' ammo that it holds
    "bored_seconds",  # spent lingering in one place
)
TALLY = record(**dict.fromkeys(EVENT_COUNTS, INT), **dict.fromkeys(AMOUNTS, REAL))

# What the habits need to remember of a bot's earlier ticks.
HISTORY = record(
    life=INT,
    time=REAL,
    elapsed=REAL,  # These are the seconds since the tick before, or zero in the first tick of a life.
    location=VECTOR,
    yaw=REAL,
    winding=REAL,  # the angle turned without a pause or a change of direction
    lingering_at=VECTOR,
    lingering_since=REAL,
    visited=(FLAGS, MAX_NAV_POINTS),
)


def new_tallies(count: int) -> Array:
    return np.zeros(count, TALLY)


def pickups(tallies: Array) -> Array:
    return np.sum([tallies[name] for name in EVENT_COUNTS if name.endswith("_pickups")], axis=0)


def accuracy(tallies: Array) -> Array:
    """The share of firing ticks that hit another player."""
    return tallies["hitting_ticks"] / np.maximum(tallies["firing_ticks"], 1)
