"""Sensors for capture the flag: where the flags are, and what the teammates are doing about them."""

import math
from functools import partial

import numpy as np

from gamebots_client.behaviours.team_board import Duty
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import cos_and_sin, length, offset
from gamebots_client.level.navgraph import Nav, path_length
from gamebots_client.play.flags import FlagState, enemy_flag, has_flags, own_flag
from gamebots_client.play.percepts import NOBODY, bearing_to, find_player
from gamebots_client.play.units import USUAL_RANGE
from sensors.bank import Reader, Sensor, SensorBank
from sensors.flag_memory import flag_memories

CLEAR_LEAD = 2.0  # A lead of this many captures gives a signal of about three quarters.
FULL_SQUAD = 3.0  # Counts of teammates are divided by this.
NEAR_PLACE = 1500.0  # The nearness of a place is one half at this many UU of path.
FRESH_SECONDS = 3.0  # Knowledge of a flag's place counts half after this long.

FLAG_SIGNALS = (
    *("carrying", "upfield", "capture_lead"),
    *[f"own_flag.{name}" for name in ("held", "dropped", "upfield", "fresh", "in_view")],
    *[f"enemy_flag.{name}" for name in ("held", "dropped", "upfield")],
)
SQUAD_SIGNALS = (
    *("nearer_home", "nearer_enemy_base", "nearer_own_flag", "nearer_enemy_flag"),
    *("attacking", "defending", "escorting", "recovering"),
    *("guard", "vanguard", "alarm", "company", "enemies", "near", "ahead", "aside"),
)


class Flags(Sensor, name="flags"):
    """The states of the two flags in capture the flag, and roughly where they are.

    A place is "upfield" by -1 at the bot's own base and by 1 at the enemy's, going by the routes to the two. A flag
    that is out of sight is taken to be where the bot last saw it, or where a teammate last reported it. All signals are
    0 in a game without flags. The `way` sensor gives the route to each flag and base.

    Signals:
        carrying (0 or 1): Whether the bot carries the enemy's flag.
        upfield (-1 to 1): How far upfield the bot is.
        capture_lead (-1 to 1): tanh(lead / 2), where the lead is the team's captures minus the other team's.
        own_flag.held (0 or 1): Whether somebody carries the bot's own flag.
        own_flag.dropped (0 or 1): Whether that flag lies where it was dropped.
        own_flag.upfield (-1 to 1): How far upfield it is.
        own_flag.fresh (0 to 1): While it is away, 3 / (3 + the seconds since its place was known).
        own_flag.in_view (0 or 1): Whether the enemy who was last seen carrying it is in view.
        enemy_flag.held (0 or 1): Whether a teammate carries the enemy's flag.
        enemy_flag.dropped (0 or 1): Whether that flag lies where it was dropped.
        enemy_flag.upfield (-1 to 1): How far upfield it is.

    Scripted:
        A script remembers where each flag was seen or reported.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return three names about the bot, five about its own flag and three about the enemy's."""
        return list(FLAG_SIGNALS)

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which shares the bank's team boards."""
        return partial(_read_flags, bank.nav, flag_memories(bank)[0])


@kernel
def _read_flags(nav: Nav, boards: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept, board = percepts[row], boards[row]
        out[row, :] = 0.0
        if not has_flags(percept):
            continue
        ours, theirs = own_flag(percept), enemy_flag(percept)
        out[row, 0] = theirs.held_by_me
        out[row, 1] = _upfield(nav, percept, percept.nav_point)
        lead = percept.team_scores[percept.team] - percept.team_scores[1 - percept.team]
        out[row, 2] = math.tanh(lead / CLEAR_LEAD)
        out[row, 3] = ours.state == FlagState.HELD
        out[row, 4] = ours.state == FlagState.DROPPED
        out[row, 5] = _upfield(nav, percept, board.own_flag.point)
        if ours.state != FlagState.HOME:
            out[row, 6] = FRESH_SECONDS / (FRESH_SECONDS + max(percept.time - board.own_flag.known_at, 0.0))
        out[row, 7] = find_player(percept, ours.holder) != NOBODY
        out[row, 8] = theirs.state == FlagState.HELD and not theirs.held_by_me
        out[row, 9] = theirs.state == FlagState.DROPPED
        out[row, 10] = _upfield(nav, percept, board.enemy_flag.point)


@inner
def _upfield(nav: Nav, percept: Record, point: int) -> float:
    to_home = path_length(nav, point, own_flag(percept).base_point)
    to_enemy = path_length(nav, point, enemy_flag(percept).base_point)
    return (to_home - to_enemy) / (to_home + to_enemy) if 0 < to_home + to_enemy < np.inf else 0.0


class Squad(Sensor, name="squad"):
    """Where the teammates are in capture the flag, and what they are doing.

    It knows of a teammate that has been in view, or has sent a report through the `report` motor, in the last 2 s.
    Each count is divided by 3, and stops at 1. A nearness is 1,500 / (1,500 + the path length in UU). All signals are 0
    in a game without flags, and while the bot knows of no teammate.

    Signals:
        squad.nearer_home (0 to 1): How many teammates are nearer to the team's base than the bot is.
        squad.nearer_enemy_base (0 to 1): How many are nearer to the enemy's base.
        squad.nearer_own_flag (0 to 1): How many are nearer to the team's flag, wherever that is believed to be.
        squad.nearer_enemy_flag (0 to 1): How many are nearer to the enemy's flag.
        squad.attacking (0 to 1): How many say that they are going to the enemy's flag or base.
        squad.defending (0 to 1): How many say that they are going home, or staying there, without the flag.
        squad.escorting (0 to 1): How many say that they are going to the team's carrier.
        squad.recovering (0 to 1): How many say that they are going to the team's own flag.
        squad.guard (0 to 1): The nearness to the team's base of the teammate who is nearest to it.
        squad.vanguard (0 to 1): The same for the enemy's base.
        squad.alarm (0 to 1): The highest nearness to the team's base of a teammate who sees enemies.
        squad.company (0 to 1): How many teammates are within 1,500 UU of the bot by path.
        squad.enemies (0 to 1): The most enemies that one of those sees.
        squad.near (0 to 1): 800 / (800 + the distance in UU to the nearest teammate).
        squad.ahead (-1 to 1): The cosine of the angle to that teammate.
        squad.aside (-1 to 1): The sine of that angle, positive to the right.

    Scripted:
        A script keeps each teammate's latest place and report.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return four ranks, four counts of duties, three names about the bases and five about the bot's company."""
        return [f"squad.{name}" for name in SQUAD_SIGNALS]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which shares the bank's team boards."""
        return partial(_read_squad, bank.nav, flag_memories(bank)[0])


@kernel
def _read_squad(nav: Nav, boards: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept, board = percepts[row], boards[row]
        out[row, :] = 0.0
        if not has_flags(percept):
            continue
        for mate in board.mates[: board.mate_count]:
            _add_mate(nav, board, percept, mate, out[row])
        for signal in range(len(SQUAD_SIGNALS)):
            out[row, signal] = min(out[row, signal], 1.0)


@inner
def _add_mate(nav: Nav, board: Record, percept: Record, mate: Record, out: Array) -> None:
    home, enemy_base = own_flag(percept).base_point, enemy_flag(percept).base_point
    for signal, point in enumerate((home, enemy_base, board.own_flag.point, board.enemy_flag.point)):
        if path_length(nav, mate.point, point) < path_length(nav, percept.nav_point, point):
            out[signal] += 1 / FULL_SQUAD
    if Duty.ATTACK <= mate.duty <= Duty.RECOVER:
        out[3 + mate.duty] += 1 / FULL_SQUAD
    near_home = NEAR_PLACE / (NEAR_PLACE + path_length(nav, mate.point, home))
    out[8] = max(out[8], near_home)
    out[9] = max(out[9], NEAR_PLACE / (NEAR_PLACE + path_length(nav, mate.point, enemy_base)))
    if mate.enemies > 0:
        out[10] = max(out[10], near_home)
    if path_length(nav, percept.nav_point, mate.point) < NEAR_PLACE:
        out[11] += 1 / FULL_SQUAD
        out[12] = max(out[12], mate.enemies)
    line = offset(percept.location, mate.location)
    nearness = USUAL_RANGE / (USUAL_RANGE + length(line))
    if nearness > out[13]:
        out[13] = nearness
        out[14], out[15] = cos_and_sin(bearing_to(percept, line))
