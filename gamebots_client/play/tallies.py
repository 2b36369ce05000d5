"""Tallies: the running totals of what a bot did in a match, counted from its own messages, percepts and orders.

Each tally is also a fitness term, and its description here is its entry in the manual.
"""

from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import BOOL, FLAGS, INT, REAL, VECTOR, Array, record
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.level.navgraph import MAX_NAV_POINTS

THESIS = "The thesis's system"
PROPOSAL = "A proposal of the thesis"
UT2 = "UT^2"
UT2_PROPOSAL = "A proposal of the UT^2 paper"


class TallyFacts(NamedTuple):
    """What a tally measures, and where its use as a fitness term comes from."""

    unit: str
    meaning: str
    origin: str = "Ours"


# The tallies that are whole numbers. For a native bot, only the score and the deaths are known.
EVENT_COUNTS = {
    "score": TallyFacts(
        "points",
        "Frags, minus suicides and team kills. In capture the flag it also has the game's awards for flags, which a "
        "server reports up to five ticks late.",
    ),
    "frags": TallyFacts("count", "Enemies that the bot killed.", THESIS),
    "deaths": TallyFacts("count", "The bot's deaths, from any cause.", THESIS),
    "suicides": TallyFacts("count", "Deaths by the bot's own weapon or by the level, such as a fall."),
    "hits": TallyFacts("count", "Times that the bot damaged an enemy.", THESIS),
    "damage_dealt": TallyFacts("health", "Health that the bot took from enemies, after armor and including overkill."),
    "times_hurt": TallyFacts("count", "Times that the bot took damage.", THESIS),
    "damage_taken": TallyFacts("health", "Damage that the bot took."),
    "weapon_pickups": TallyFacts("count", "Weapons picked up.", THESIS),
    "ammo_pickups": TallyFacts("count", "Ammo packs picked up.", THESIS),
    "health_pickups": TallyFacts("count", "Health pickups taken.", THESIS),
    "armor_pickups": TallyFacts("count", "Armor pickups taken.", THESIS),
    "other_pickups": TallyFacts("count", "Double damage and adrenaline picked up."),
    "firing_ticks": TallyFacts("ticks", "Ticks in which the bot spent ammo, or hit an enemy with the Shield Gun."),
    "hitting_ticks": TallyFacts("ticks", "Ticks in which the bot hit an enemy, but at most one for each firing tick."),
    "wall_bumps": TallyFacts("count", "Times that the bot ran into a wall."),
    "bumps": TallyFacts("count", "Bumps into other players. A server reports at most two a second.", UT2),
    "deaths_seen": TallyFacts("count", "Deaths of other players, whoever killed them."),
    "damage_since_frag": TallyFacts("health", "Damage dealt since the bot's last frag."),
    "health": TallyFacts("health", "The bot's health at its last tick."),
    "fight_health": TallyFacts(
        "health", "The bot's health at the moment when a player first died in the match. It is 0 if the bot died first."
    ),
    "points_visited": TallyFacts("count", "Nav points that were at some time the nearest one to the bot."),
    "jumps": TallyFacts("count", "Jumps that the bot ordered while it was neither rising nor falling."),
    "dodges": TallyFacts("count", "Dodges that the bot ordered, long enough after the previous one to be made."),
    "windows": TallyFacts("count", "Ten-second windows of the match that have ended."),
    "trapped_windows": TallyFacts("count", "Windows throughout which the bot stayed within 300 UU of where it began."),
    "friendly_hits": TallyFacts("count", "Times that the bot damaged a teammate. These are not among `hits`."),
    "friendly_damage": TallyFacts("health", "Damage dealt to teammates. It is not part of `damage_dealt`."),
    "team_kills": TallyFacts("count", "Teammates that the bot killed. Each costs it a point."),
    "calls": TallyFacts("count", "Calls that the bot made to its teammates."),
    "gathered": TallyFacts("energy", "Energy that the bot gathered, in Defend and Gather."),
    "spent": TallyFacts("energy", "Energy that the bot spent, in Defend and Gather."),
    "takes": TallyFacts("count", "Times that the bot took the enemy's flag, at its base or where it was dropped."),
    "captures": TallyFacts("count", "Times that the bot brought the enemy's flag home, and scored."),
    "returns": TallyFacts(
        "count",
        "Times that the bot's own dropped flag went home as the bot passed it. No message names who did it.",
    ),
    "carrier_frags": TallyFacts("count", "Enemies that the bot killed, and had last seen carrying its own flag."),
    "team_takes": TallyFacts("count", "Times that the bot's team took the enemy's flag from its base."),
    "team_captures": TallyFacts(
        "count", "Captures by the bot's team. The bot learns of each up to five ticks late, from the teams' scores."
    ),
    "enemy_takes": TallyFacts("count", "Times that the enemy took the bot's own flag from its base."),
    "enemy_captures": TallyFacts("count", "Captures by the enemy. The bot learns of each up to five ticks late."),
    "recoveries": TallyFacts("count", "Times that the bot's own flag came home without having been captured."),
}
# The tallies that are real numbers.
AMOUNTS = {
    "shots": TallyFacts("count", "Shots fired, as inferred from the ammo spent."),
    "needed_pickups": TallyFacts(
        "count", "Pickups taken, each weighted from 0 to 1 by how much the bot needed it.", PROPOSAL
    ),
    "seconds": TallyFacts("seconds", "Time alive."),
    "distance": TallyFacts("UU", "Horizontal distance travelled.", THESIS),
    "still_seconds": TallyFacts("seconds", "Time spent moving at less than 40 UU/s."),
    "spinning_seconds": TallyFacts(
        "seconds", "Time spent still turning one way at over 45 degrees a second, after a whole circle."
    ),
    "jitter_seconds": TallyFacts(
        "seconds", "Time spent reversing the direction of turning, or of running, in one tick after another."
    ),
    "empty_seconds": TallyFacts("seconds", "Time with no ammo for any gun.", PROPOSAL),
    "dry_firing_seconds": TallyFacts("seconds", "Time with the trigger pulled on a mode that has no ammo.", PROPOSAL),
    "contact_seconds": TallyFacts("seconds", "Time with an enemy in view."),
    "facing_seconds": TallyFacts(
        "seconds",
        "Time with an enemy in view, weighted by how squarely the bot faced the nearest one. An enemy 10 degrees "
        "off counts half.",
        PROPOSAL,
    ),
    "inventory_seconds": TallyFacts(
        "seconds", "Time, weighted by the share of all guns' ammo that the bot held.", PROPOSAL
    ),
    "bored_seconds": TallyFacts(
        "seconds", "Time spent within 300 UU of one place, beyond the first 3 s there.", PROPOSAL
    ),
    "strafing_seconds": TallyFacts("seconds", "Time spent moving more sideways than forwards or backwards."),
    "fighting_seconds": TallyFacts("seconds", "Time with an enemy in view and the trigger pulled."),
    "range_seconds": TallyFacts(
        "UU seconds",
        "Fighting time, weighted by the distance to the nearest enemy. Dividing it by `fighting_seconds` gives the "
        "mean range.",
    ),
    "mimicry_seconds": TallyFacts(
        "seconds",
        "Time with an enemy in view, weighted by how nearly the bot and the nearest enemy ran along one line at "
        "full speed, in the same or opposite directions.",
        UT2_PROPOSAL,
    ),
    "company_seconds": TallyFacts("seconds", "Time with a teammate in view."),
    "carrying_seconds": TallyFacts("seconds", "Time spent carrying the enemy's flag."),
    "flag_progress": TallyFacts(
        "runs", "How far the bot carried the enemy's flag towards home, where 1 is the route from base to base."
    ),
    "flag_away_seconds": TallyFacts("seconds", "Time for which the bot's own flag was away from its base."),
    "enemy_flag_away_seconds": TallyFacts("seconds", "Time for which the enemy's flag was away from its base."),
    "recovery_seconds": TallyFacts(
        "seconds", "The part of `flag_away_seconds` that ended in one of the `recoveries`, and not in a capture."
    ),
    "escorted_seconds": TallyFacts("seconds", "Time spent carrying the enemy's flag with a teammate within 1,000 UU."),
    "guarding_seconds": TallyFacts("seconds", "Time spent within 1,000 UU of the bot's own flag while it was at home."),
    "unguarded_seconds": TallyFacts(
        "seconds", "Time for which the bot's own flag was at home, and nobody of its team was within 1,000 UU of it."
    ),
}
# The firing ticks again, split by the weapon that the bot held.
WEAPON_TICKS = tuple(f"{name}_ticks" for name in WEAPON_NAMES)
TALLY = record(**dict.fromkeys(EVENT_COUNTS, INT), **dict.fromkeys(AMOUNTS, REAL), **dict.fromkeys(WEAPON_TICKS, INT))
# A tally's fields are scalars, so that it fits a row of a table. This view of the same bytes lets a kernel find a
# weapon's ticks by the weapon's number.
BY_WEAPON = record(counts=(INT, len(EVENT_COUNTS)), amounts=(REAL, len(AMOUNTS)), ticks=(INT, len(WEAPON_TICKS)))

# What the behaviour statistics remember of a bot's earlier ticks.
HISTORY = record(
    life=INT,
    time=REAL,
    elapsed=REAL,  # Seconds since the previous tick, or 0 in the first tick of a life.
    location=VECTOR,
    yaw=REAL,
    winding=REAL,  # Radians turned without a pause or a change of direction.
    turn=REAL,  # The radians turned in the previous tick, or 0 if that was too little to notice.
    stride=VECTOR,  # The level move of the previous tick, or 0 likewise.
    turn_reversed=BOOL,
    run_reversed=BOOL,
    lingering_at=VECTOR,
    lingering_since=REAL,
    window_at=VECTOR,
    window_ends=REAL,
    left_window=BOOL,
    dodge_ready_at=REAL,
    visited=(FLAGS, MAX_NAV_POINTS),
)


def new_tallies(count: int) -> Array:
    """Return an array of `count` tallies, all zero."""
    return np.zeros(count, TALLY)


def pickups(tallies: Array) -> Array:
    """Return the total number of pickups, of every kind, in each tally."""
    return np.sum([tallies[name] for name in EVENT_COUNTS if name.endswith("_pickups")], axis=0)


def accuracy(tallies: Array) -> Array:
    """Return the share of firing ticks that hit an enemy, in each tally."""
    return tallies["hitting_ticks"] / np.maximum(tallies["firing_ticks"], 1)
