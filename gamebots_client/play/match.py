"""A match as plain data, and the contracts of those who play it and those who host it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BATCH_PERIOD, FULL_HEALTH, YAW_RATE
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.modes import BLUE, DEATHMATCH, MODES, NO_TEAM, RED, ModeName, leader
from gamebots_client.play.percepts import Needs

Description = Mapping[str, Any]  # This describes a player. Only the factory of players looks inside it.
EXTERNAL: Description = {"type": None}  # No player takes such a seat: its orders come from the session's caller.


@dataclass(frozen=True)
class Seat:
    player: Description
    name: str = "bot"
    skill: float = 7.0  # The skill sets the error that the server adds to each shot.
    speed: float = 1.0
    loadout: tuple[str, ...] = ()  # These pickups are granted at each spawn, by their names in the catalogue.
    health: int = FULL_HEALTH  # It has this health at each spawn.
    leads: bool = False  # This says whether the server leads a named target.
    native: bool = False  # A native bot is one of the game's own. A server does not use its `player`.
    team: int = NO_TEAM  # In a team game a seat with no team is red, as on a server.
    role: str = ""  # Defend and Gather has rules for each of its roles. In another game this is only a label.


@dataclass(frozen=True)
class Conditions:
    """What the reference leaves unconfirmed. Only the simulator can be told these; a server is what it is."""

    order_delay: float = 0.0  # Orders take effect this many game seconds after their batch.
    batch_period: float = BATCH_PERIOD
    friction: float = 8.0  # This is per second.
    turn_rate: float = YAW_RATE  # This is in rotator units per second.
    # Each of these multiplies the reference's value.
    run_speed: float = 1.0
    jump_height: float = 1.0
    fire_rate: float = 1.0
    weapon_stay: bool = False  # An ordinary weapon stays where it is when taken, and gives its owners nothing.
    friendly_fire: float = 0.0  # This multiplies the damage done to a teammate.


@dataclass(frozen=True)
class Match:
    map: str
    seed: int
    seconds: float
    seats: tuple[Seat, ...]
    conditions: Conditions = Conditions()
    mode: ModeName = DEATHMATCH
    cut_short: bool = False  # Defend and Gather stops once it cannot be won, which saves training the wait.

    @property
    def teams(self) -> tuple[int, ...]:
        """Each seat's team. It is empty in deathmatch."""
        if not MODES[self.mode].has_teams:
            return ()
        return tuple(BLUE if seat.team == BLUE else RED for seat in self.seats)


@dataclass(frozen=True)
class Result:
    tallies: Array  # There is a row for each seat.
    nav_points: int  # The map has this many.
    late_ticks: int = 0  # This many orders reached the server after the next batch was due.
    humanness: Array | None = None  # Where training judges it, this is each seat's, from 0 to 1.
    teams: tuple[int, ...] = ()  # This is each seat's team, and is empty in deathmatch.
    winner: int | None = None  # This is a team, or None for a draw.
    ending: str = ""  # This says how a game of Defend and Gather ended.
    team_scores: tuple[int, ...] = ()  # The game gives these, for red and blue. They need not be sums of the seats'.

    def with_teams(self, teams: Sequence[int], team_scores: Sequence[int]) -> "Result":
        """Return the result with its sides and their scores. The team with the higher score is the winner."""
        return replace(self, teams=tuple(teams), team_scores=tuple(team_scores), winner=leader(team_scores))

    def totals_by_team(self, teams: Sequence[int]) -> list[int]:
        """Return the sums of the red seats' and of the blue seats' own scores."""
        scores = self.tallies["score"].tolist()
        return [sum(score for score, own in zip(scores, teams) if own == team) for team in (RED, BLUE)]


class Player(Protocol):
    """Turns percepts into orders for any subset of its rows. It keeps its state per row and goes by game time."""

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Start this player afresh in this row."""

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Write the orders of these rows."""


PlayerFactory = Callable[[NavGraph, int], Player]  # It is given the level and the number of rows.


class Signals(NamedTuple):
    """What a network was told and what it answered, in its last decision."""

    sensor_names: list[str]
    motor_names: list[str]
    sensors: Array
    motors: Array


def signals_of(player: Player, row: int) -> Signals | None:
    """A player that has signals to show gives them by a method `signals(row)`, which others need not have."""
    show = getattr(player, "signals", None)
    return show(row) if callable(show) else None


def log_of(player: Player, row: int) -> list[str]:
    """A player that keeps a log gives its new lines by a method `take_log(row)`, which others need not have."""
    take = getattr(player, "take_log", None)
    return take(row) if callable(take) else []


class Session(Protocol):
    """A match in progress. Its arrays have a row per seat."""

    @property
    def percepts(self) -> Array: ...

    def advance(self, seconds: float) -> None:
        """Play on for this many game seconds."""

    def listen(self, listener: Callable[[Array, Array, Array], None]) -> None:
        """Have `listener` called with the percepts, the orders and the rows, after each decision."""

    def replace(self, seat: int, description: Description, seed: int) -> None:
        """Hand a body to another player with the same needs."""

    def result(self) -> Result:
        """The tallies so far."""

    def close(self) -> None: ...
