"""What a bot knows of the two flags in capture the flag, and how a FLG message changes that.

A server always tells a flag's state. It tells where the flag is, and who holds it, only while the bot sees it.
"""

from enum import IntEnum

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import Vec, put, vec
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.percepts import NOBODY

# A flag is touched within these horizontal distances of a player's centre, in UU.
HOME_REACH, DROPPED_REACH = 73.0, 49.0
RETURN_SECONDS = 25.0  # A dropped flag goes home by itself after this many game seconds.


class FlagState(IntEnum):
    """Where a flag is: the values of a flag's `state`."""

    ABSENT = 0
    """The game has no flags, or the bot has not yet been told of them."""
    HOME = 1
    """The flag stands at its base."""
    HELD = 2
    """A player carries the flag."""
    DROPPED = 3
    """The flag lies where its carrier lost it."""


def note_bases(percepts: Array, graph: NavGraph) -> None:
    """Write the level's flag bases, if it has any, into new percepts."""
    for team, point in graph.flag_bases.items():
        percepts["team_flags"]["base_location"][:, team] = graph.points[point].location
        percepts["team_flags"]["base_point"][:, team] = point


@inner
def note_flag_state(flag: Record, state: int) -> None:
    """Take in the state of a flag, as if it were out of sight. What was known of it in another state is forgotten."""
    flag.visible = flag.held_by_me = False
    if state != flag.state:
        flag.state = state
        flag.holder = NOBODY
        flag.located = state == FlagState.HOME
        put(flag.location, vec(flag.base_location))


@inner
def note_flag_seen(percept: Record, flag: Record, location: Vec, holder: int, held_by_me: bool) -> None:
    """Take in where a visible flag is. `holder` is the number of another player who carries it, or NOBODY."""
    flag.visible = flag.located = True
    flag.seen_at = percept.time
    flag.holder = holder
    flag.held_by_me = held_by_me
    put(flag.location, location)


@inner
def has_flags(percept: Record) -> bool:
    """Return whether the bot is on a team in a game with flags, and has been told of both."""
    return (
        percept.team_flags[0].state != FlagState.ABSENT
        and percept.team_flags[1].state != FlagState.ABSENT
        and percept.team < 2
    )


@inner
def own_flag(percept: Record) -> Record:
    """Return the flag that the bot's team defends. Call it only if `has_flags`."""
    return percept.team_flags[percept.team]


@inner
def enemy_flag(percept: Record) -> Record:
    """Return the flag that the bot's team must take. Call it only if `has_flags`."""
    return percept.team_flags[1 - percept.team]


@inner
def is_carrier(percept: Record) -> bool:
    """Return whether the bot carries the enemy's flag."""
    return has_flags(percept) and enemy_flag(percept).held_by_me
