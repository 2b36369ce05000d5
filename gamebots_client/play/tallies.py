"""Tallies: what a bot's own messages reveal about its match, and the behaviour that its percepts and orders show."""

import numpy as np

from gamebots_client.kernels.records import BOOL, FLAGS, INT, REAL, VECTOR, Array, record
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.level.navgraph import MAX_NAV_POINTS

EVENT_COUNTS = (
    "score",  # The score is frags less suicides and team kills. Of a native bot only it and the deaths are known.
    "frags",
    "deaths",
    "suicides",  # These are deaths by its own weapon or by the level.
    "hits",  # These are blows dealt to other players.
    "damage_dealt",  # This is the health that others lost after armor, overkill included.
    "times_hurt",
    "damage_taken",
    "weapon_pickups",
    "ammo_pickups",
    "health_pickups",
    "armor_pickups",
    "other_pickups",
    "firing_ticks",  # Ammo was spent in these ticks.
    "hitting_ticks",  # These are the firing ticks that hit another player.
    "wall_bumps",
    "bumps",  # These are bumps into other players, of which a server reports at most two a second.
    "deaths_seen",  # These are deaths of other players, whoever killed them.
    "damage_since_frag",
    "health",  # This is its health at its last batch.
    "fight_health",  # This follows its health until the match's first death, which may be its own.
    "points_visited",  # These nav points were at some time the nearest.
    "jumps",  # These were ordered while it was neither rising nor falling.
    "dodges",  # These were ordered long enough after the one before to be made.
    "windows",  # The match is cut into windows of ten seconds, and this many have ended.
    "trapped_windows",  # Through these it stayed near where the window began.
    "friendly_hits",  # These blows hurt teammates. They are no part of `hits`, nor the next of `damage_dealt`.
    "friendly_damage",
    "team_kills",  # It killed this many teammates, and lost a point for each.
    "calls",  # It called to its teammates this often.
    "gathered",  # This and the next are energy, in Defend and Gather.
    "spent",
)
AMOUNTS = (
    "shots",  # Shots are inferred from the ammo spent.
    "needed_pickups",  # Each pickup counts from 0 to 1, by how much it was needed.
    "seconds",
    "distance",
    "still_seconds",
    "spinning_seconds",
    "empty_seconds",  # It had no ammo for any gun.
    "dry_firing_seconds",  # It had the trigger pulled on a mode with no ammo.
    "contact_seconds",  # It had an enemy in view.
    "facing_seconds",  # These are the contact seconds, weighted by how squarely it faced the nearest enemy.
    "inventory_seconds",  # Each second is weighted by the share of all guns' ammo that it held.
    "bored_seconds",  # It lingered in one place.
    "strafing_seconds",  # It moved more to its side than along its facing.
    "fighting_seconds",  # It had an enemy in view, and the trigger pulled.
    "range_seconds",  # These are the fighting seconds, weighted by the UU to the nearest enemy.
    "mimicry_seconds",  # These are the contact seconds, weighted by how well it copied or mirrored the nearest enemy.
    "company_seconds",  # It had a teammate in view.
)
# These are the firing ticks, by the weapon in its hands.
WEAPON_TICKS = tuple(f"{name}_ticks" for name in WEAPON_NAMES)
TALLY = record(**dict.fromkeys(EVENT_COUNTS, INT), **dict.fromkeys(AMOUNTS, REAL), **dict.fromkeys(WEAPON_TICKS, INT))
# A tally's fields are plain numbers, so that it fits a table. A kernel finds a weapon's by number through this view.
BY_WEAPON = record(counts=(INT, len(EVENT_COUNTS)), amounts=(REAL, len(AMOUNTS)), ticks=(INT, len(WEAPON_TICKS)))

# The behaviour statistics remember this much of a bot's earlier ticks.
HISTORY = record(
    life=INT,
    time=REAL,
    elapsed=REAL,  # These are the seconds since the tick before, or zero in the first tick of a life.
    location=VECTOR,
    yaw=REAL,
    winding=REAL,  # It has turned this far without a pause or a change of direction.
    lingering_at=VECTOR,
    lingering_since=REAL,
    window_at=VECTOR,
    window_ends=REAL,
    left_window=BOOL,
    dodge_ready_at=REAL,
    visited=(FLAGS, MAX_NAV_POINTS),
)


def new_tallies(count: int) -> Array:
    return np.zeros(count, TALLY)


def pickups(tallies: Array) -> Array:
    return np.sum([tallies[name] for name in EVENT_COUNTS if name.endswith("_pickups")], axis=0)


def accuracy(tallies: Array) -> Array:
    """The share of firing ticks that hit another player."""
    return tallies["hitting_ticks"] / np.maximum(tallies["firing_ticks"], 1)
