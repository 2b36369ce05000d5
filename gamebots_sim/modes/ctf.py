"""Capture the flag: a team scores by bringing the enemy's flag to its own, while that is at home.

`state/flags.py` has what a death does to the flags, and `state/rules.py` has the points.
"""

from dataclasses import replace

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import UP, ZERO, along, flat_length, length, offset, put, raised, scale, vec
from gamebots_client.play.flags import DROPPED_REACH, HOME_REACH, FlagState
from gamebots_client.play.match import Result
from gamebots_client.play.modes import BLUE, RED, TEAM_NAMES
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.errors import MapError
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import Level
from gamebots_sim.modes import team
from gamebots_sim.state import rules
from gamebots_sim.state.effects import EffectKind, show
from gamebots_sim.state.falling import let_fall
from gamebots_sim.state.flags import send_home
from gamebots_sim.state.game import NO_VOLUME, half_height_of, is_due
from gamebots_sim.state.regions import volume_at, zone_at
from gamebots_sim.state.tracing import distance_to_level, is_clear, is_near_mover
from gamebots_sim.weapons.damage import gain_adrenaline

admit = team.admit
standings = team.standings


def require_bases(level: Level) -> None:
    """Check that a level has a flag base and a start for each team.

    Raises:
        MapError: It lacks one of them.
    """
    for number, name in enumerate(TEAM_NAMES):
        if number not in level.flag_bases:
            raise MapError(
                f"{level.name} is not a level for capture the flag, since it has no {name} flag base. Choose "
                "CTF-Outpost, CTF-Ramparts, CTF-Generated-N for any number N, or another level with two flags"
            )
        if not level.starts_of(number):
            raise MapError(f"{level.name} has no player start for the {name} team")


def begin(game: Record, level: Level) -> None:
    """Put both flags on their bases in a new match.

    Raises:
        MapError: The level is not one for capture the flag.
    """
    require_bases(level)
    team.begin(game, level)
    game["has_flags"] = True
    flags = game["contest"]["team_flags"]
    flags["base_location"] = flags["location"] = [level.points[level.flag_bases[side]].location for side in (RED, BLUE)]
    flags["state"] = FlagState.HOME
    flags["holder"] = flags["first_taker"] = NOBODY


def conclude(game: Record, result: Result) -> Result:
    """Add the teams, their captures and the winner to a result, and give each seat the game's own score."""
    tallies = result.tallies.copy()
    tallies["score"] = game["pawns"]["score"][: len(tallies)]
    return team.conclude(game, replace(result, tallies=tallies))


@inner
def play(game: Record, geometry: Geometry, seconds: float) -> None:
    """Move the flags on by a step of `seconds`, and let the players who touch one take, return or capture."""
    for owner in range(2):
        flag = game.contest.team_flags[owner]
        if flag.state == FlagState.DROPPED:
            _move_dropped(game, geometry, flag, seconds)
            if is_due(game, flag.due_at) or _is_lost(game, geometry, flag):
                show(game, EffectKind.FLAG_RETURNED, NOBODY, owner, vec(flag.location))
                send_home(game, flag)
    # Two players may reach a flag in the same step, so a different one goes first in each.
    pawns = game.pawns[: game.pawn_count]
    for turn in range(game.pawn_count):
        pawn = pawns[game.first_shooter + turn - game.pawn_count]
        for owner in range(2):
            if _touches(game, pawn, game.contest.team_flags[owner]):
                _touch(game, pawn, owner)
    for flag in game.contest.team_flags:
        if flag.state == FlagState.HELD:
            put(flag.location, vec(game.pawns[flag.holder].location))


@inner
def _move_dropped(game: Record, geometry: Geometry, flag: Record, seconds: float) -> None:
    here = vec(flag.location)
    if vec(flag.toss) != ZERO:
        start = along(here, vec(flag.toss), 1.0)
        if is_clear(game, geometry, here, along(start, vec(flag.toss), 0.5)):
            put(flag.location, start)
        put(flag.toss, ZERO)
    if flag.resting and is_near_mover(game, here, 0.0):  # A lift carries it up, or goes down from under it.
        flag.resting = _rest_on_floor(game, geometry, flag, rules.STEP_HEIGHT)
    elif not flag.resting:
        has_landed = let_fall(game, geometry, flag, seconds)
        flag.resting = flag.velocity[2] <= 0 and (_rest_on_floor(game, geometry, flag, 0.0) or has_landed)


@inner
def _rest_on_floor(game: Record, geometry: Geometry, flag: Record, leeway: float) -> bool:
    """Stand a flag on the floor if its foot is at most `leeway` UU above that, and return whether it was."""
    reach = rules.FLAG_HALF_HEIGHT + leeway
    depth = distance_to_level(game, geometry, vec(flag.location), scale(UP, -1.0), reach)
    if depth >= reach:
        return False
    put(flag.location, raised(vec(flag.location), rules.FLAG_HALF_HEIGHT - depth))
    put(flag.velocity, ZERO)
    return True


@inner
def _is_lost(game: Record, geometry: Geometry, flag: Record) -> bool:
    """Return whether a dropped flag touches a volume that does damage, or has fallen out of the world."""
    if flag.location[2] < game.zones[zone_at(geometry, vec(flag.location))].kill_height:
        return True
    for height in (0.0, 1.0 - rules.FLAG_HALF_HEIGHT):
        volume = volume_at(game, geometry, raised(vec(flag.location), height))
        if volume != NO_VOLUME and game.volumes[volume].damage > 0:
            return True
    return False


@inner
def _touches(game: Record, pawn: Record, flag: Record) -> bool:
    if not pawn.alive or pawn.rules.no_pickups or flag.state == FlagState.HELD:
        return False
    is_home = flag.state == FlagState.HOME
    gap = offset(pawn.location, flag.location)
    is_level = abs(gap[2]) < half_height_of(pawn) + rules.FLAG_HALF_HEIGHT
    if not is_level or flat_length(gap) >= (HOME_REACH if is_home else DROPPED_REACH):
        return False
    return not is_home or is_due(game, flag.due_at)


@inner
def _touch(game: Record, pawn: Record, owner: int) -> None:
    flag, other = game.contest.team_flags[owner], game.contest.team_flags[1 - owner]
    if pawn.team != owner:
        _take(game, pawn, flag)
        show(game, EffectKind.FLAG_TAKEN, pawn.slot, owner, vec(flag.location))
    elif flag.state == FlagState.DROPPED:
        pawn.score += _return_points(flag, other)
        gain_adrenaline(pawn, rules.RETURN_ADRENALINE)
        show(game, EffectKind.FLAG_RETURNED, pawn.slot, owner, vec(flag.location))
        send_home(game, flag)
    elif other.holder == pawn.slot:
        _award_capture(game, pawn, other)
        show(game, EffectKind.FLAG_CAPTURED, pawn.slot, 1 - owner, vec(flag.location))
        send_home(game, other)


@inner
def _take(game: Record, pawn: Record, flag: Record) -> None:
    if flag.state == FlagState.HOME:
        flag.first_taker = pawn.slot
    flag.state, flag.holder = FlagState.HELD.value, pawn.slot
    flag.carriers |= 1 << pawn.slot
    pawn.protected_until = 0.0


@inner
def _return_points(flag: Record, other: Record) -> int:
    from_home, from_enemy = (
        length(offset(flag.location, flag.base_location)),
        length(offset(flag.location, other.base_location)),
    )
    if from_home <= rules.NEAR_BASE:
        return rules.RETURN_POINTS[0]
    if from_home < from_enemy:
        return rules.RETURN_POINTS[1]
    return rules.RETURN_POINTS[2] if from_enemy > rules.NEAR_BASE else rules.RETURN_POINTS[3]


@inner
def _award_capture(game: Record, pawn: Record, flag: Record) -> None:
    game.contest.team_scores[pawn.team] += 1
    pawn.score += rules.CAPTURE_POINTS
    gain_adrenaline(pawn, rules.CAPTURE_ADRENALINE)
    if flag.first_taker != NOBODY:
        game.pawns[flag.first_taker].score += rules.FIRST_TAKE_POINTS
    carriers = 0
    for slot in range(game.pawn_count):
        carriers += (flag.carriers >> slot) & 1
    for slot in range(game.pawn_count):
        if (flag.carriers >> slot) & 1:
            game.pawns[slot].score += min(max(rules.ASSIST_POINTS // carriers, 1), rules.MOST_ASSIST_POINTS)
