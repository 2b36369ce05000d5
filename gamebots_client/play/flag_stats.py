"""Counts takes, captures, returns and team play into the bots' tallies, from one percept to the next.

No message announces any of these events, so each is inferred from how the flags' states and the scores change.
"""

import numpy as np

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec, flat_length, is_within, put, sub, vec
from gamebots_client.level.catalogue import SCORES_EVERY
from gamebots_client.level.navgraph import Nav, off_link, path_length
from gamebots_client.play.flags import DROPPED_REACH, FlagState, enemy_flag, has_flags, own_flag
from gamebots_client.play.percepts import FLAG

COMPANY_RANGE = 1000.0  # A teammate escorts a carrier, or guards a flag, within this many UU of it.
RETURN_SLACK = 30.0  # The bot's path and a sliding flag may each be off by this many UU between two ticks.

# One trip of a flag away from its base.
_ABSENCE = record(
    seconds=REAL,  # The length of the present trip so far.
    # A trip that has ended is undecided until the scores can have shown whether it was a capture.
    undecided_ticks=INT,
    undecided_seconds=REAL,
)
# What these statistics remember of a bot's earlier ticks.
FLAG_HISTORY = record(
    ticks=INT,
    life=INT,
    time=REAL,
    location=VECTOR,
    way_home=REAL,  # The length of the route to the bot's own base, in UU.
    died_carrying=BOOL,  # It died with the flag, which was then at home, so it may have scored just before.
    team_scores=(INT, 2),
    team_flags=(FLAG, 2),
    absences=(_ABSENCE, 2),
)


@kernel
def count_flag_play(nav: Nav, percepts: Array, tallies: Array, histories: Array, matches: Array, rows: Array) -> None:
    """Add what the fresh percepts of `rows` show of the flags to their tallies, and bring their histories up to date.

    `matches` has the first row and the end of the rows of each row's match. Escorting and guarding depend on where the
    teammates are, which their own percepts say.
    """
    for row in rows:
        percept, tally, history = percepts[row], tallies[row], histories[row]
        if not has_flags(percept):
            continue
        way_home = path_length(nav, percept.nav_point, own_flag(percept).base_point)
        if history.ticks > 0:
            _count_own_deeds(nav, percept, tally, history, way_home)
            for team in range(2):
                _count_trip(percept, tally, history, team)
            _count_time(percepts[matches[row, 0] : matches[row, 1]], row - matches[row, 0], tally, history)
        history.ticks += 1
        history.life, history.time, history.way_home = percept.life, percept.time, way_home
        put(history.location, vec(percept.location))
        for team in range(2):
            history.team_scores[team] = percept.team_scores[team]
            history.team_flags[team] = percept.team_flags[team]


@inner
def _count_own_deeds(nav: Nav, percept: Record, tally: Record, history: Record, way_home: float) -> None:
    ours, ours_before = own_flag(percept), history.team_flags[percept.team]
    theirs, theirs_before = enemy_flag(percept), history.team_flags[1 - percept.team]
    same_life = history.life == percept.life
    if theirs.held_by_me and not (theirs_before.held_by_me and same_life):
        tally.takes += 1
    elif theirs.held_by_me:
        progress = (history.way_home - way_home) / path_length(nav, theirs.base_point, ours.base_point)
        tally.flag_progress += progress if np.isfinite(progress) else 0.0
    elif theirs_before.held_by_me and same_life:  # A living bot has no other way to lose the flag.
        tally.captures += 1
    elif theirs_before.held_by_me:
        history.died_carrying = theirs.state == FlagState.HOME
    if same_life and ours.state == FlagState.HOME and ours_before.state == FlagState.DROPPED and ours_before.located:
        miss = off_link(vec(ours_before.location), vec(history.location), vec(percept.location))
        if flat_length(miss) < DROPPED_REACH + RETURN_SLACK and abs(miss[2]) < 2 * DROPPED_REACH:
            tally.returns += 1


@inner
def _count_trip(percept: Record, tally: Record, history: Record, team: int) -> None:
    """Follow the trips of one team's flag, each of which begins with a take, and ends in a capture or a recovery."""
    absence, is_own = history.absences[team], team == percept.team
    is_away, was_away = (
        percept.team_flags[team].state != FlagState.HOME,
        history.team_flags[team].state != FlagState.HOME,
    )
    is_taken = is_away and not was_away
    if was_away:
        absence.seconds += percept.time - history.time
    if was_away and not is_away:
        _decide_trip(tally, history, absence, is_own)
        absence.undecided_ticks, absence.undecided_seconds = SCORES_EVERY, absence.seconds
        absence.seconds = 0.0
    # The first scores that a bot is told are those from before it joined.
    if percept.team_scores[1 - team] > history.team_scores[1 - team] and history.ticks > SCORES_EVERY:
        if absence.undecided_ticks == 0 and is_away:  # It was captured and taken again between two ticks.
            is_taken = True
            absence.seconds = 0.0
        absence.undecided_ticks = 0
        _count_capture(tally, history, is_own)
    elif absence.undecided_ticks == 1:
        _decide_trip(tally, history, absence, is_own)
    elif absence.undecided_ticks > 1:
        absence.undecided_ticks -= 1
    if is_taken and is_own:
        tally.enemy_takes += 1
    elif is_taken:
        tally.team_takes += 1


@inner
def _count_capture(tally: Record, history: Record, of_own_flag: bool) -> None:
    if of_own_flag:
        tally.enemy_captures += 1
        return
    tally.team_captures += 1
    if history.died_carrying:
        tally.captures += 1
        history.died_carrying = False


@inner
def _decide_trip(tally: Record, history: Record, absence: Record, of_own_flag: bool) -> None:
    """Settle that a flag's undecided trip, if it has one, did not end in a capture."""
    if absence.undecided_ticks == 0:
        return
    absence.undecided_ticks = 0
    if of_own_flag:
        tally.recoveries += 1
        tally.recovery_seconds += absence.undecided_seconds
    else:
        history.died_carrying = False


@inner
def _count_time(match: Array, seat: int, tally: Record, history: Record) -> None:
    percept = match[seat]
    ours, theirs, elapsed = own_flag(percept), enemy_flag(percept), percept.time - history.time
    if theirs.state != FlagState.HOME:
        tally.enemy_flag_away_seconds += elapsed
    if theirs.held_by_me:
        tally.carrying_seconds += elapsed
        if has_teammate_near(match, seat, vec(percept.location)):
            tally.escorted_seconds += elapsed
    if ours.state != FlagState.HOME:
        tally.flag_away_seconds += elapsed
    elif is_within(sub(vec(ours.base_location), vec(percept.location)), COMPANY_RANGE):
        tally.guarding_seconds += elapsed
    elif not has_teammate_near(match, seat, vec(ours.base_location)):
        tally.unguarded_seconds += elapsed


@inner
def has_teammate_near(match: Array, seat: int, place: Vec) -> bool:
    """Return whether a living teammate of one seat is within COMPANY_RANGE of a place, given a match's percepts."""
    for other in range(len(match)):
        is_teammate = other != seat and match[other].alive and match[other].team == match[seat].team
        if is_teammate and is_within(sub(vec(match[other].location), place), COMPANY_RANGE):
            return True
    return False
