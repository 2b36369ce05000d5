"""A match and its result as plain data, and the interfaces of the players in it and of the session that runs it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Protocol

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BATCH_PERIOD, FULL_HEALTH, YAW_RATE
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.modes import BLUE, DEATHMATCH, MODES, NO_TEAM, RED, ModeName, leader
from gamebots_client.play.percepts import Needs

Description = Mapping[str, Any]  # A player as plain data. Only the code that builds players looks inside it.
EXTERNAL: Description = {"type": None}
"""A stand-in for a player, for a seat whose orders you supply yourself in each `step` of the session.

Pass it to `neatbots.simulate` in place of a bot, or use it as the `player` of a `Seat`.
"""


@dataclass(frozen=True)
class Seat:
    """One participant's place in a match: who plays there, and with what body.

    Args:
        player: The description of who decides, such as a `Bot`'s `player`, `{"type": "hunter"}` or `EXTERNAL`.
        name: The name shown in the game and in results.
        skill: The game's skill level, up to 7. The lower it is, the more error the server adds to each shot.
        speed: A multiplier of the running speed.
        loadout: The `PickupName`s of the items that the bot is given at each spawn.
        health: The bot's health at each spawn.
        leads: Whether the server aims ahead of a moving player that the bot names as its target.
        native: Whether this is a native bot, which is one of the game's own. A server then ignores `player`.
        team: 0 for red, 1 for blue, or 255 for none. In a team game, a seat with no team is red, as on a server.
        role: The seat's role. Defend and Gather has rules for each of its roles. In other games it is only a label.
    """

    player: Description
    name: str = "bot"
    skill: float = 7.0
    speed: float = 1.0
    loadout: tuple[str, ...] = ()
    health: int = FULL_HEALTH
    leads: bool = False
    native: bool = False
    team: int = NO_TEAM
    role: str = ""


@dataclass(frozen=True)
class Conditions:
    """The simulator's settings for timing, physics and optional rules in one match.

    Most of these are values that the published descriptions of the game leave unconfirmed. Vary them to test whether a
    bot depends on our assumptions. Only the simulator applies them: a server keeps its own timing and physics.

    Args:
        order_delay: The game seconds from a bot's percept until its order takes effect. At most `batch_period` counts.
        batch_period: The game seconds between a bot's percepts, which is the length of a tick.
        friction: The friction of the ground, per second.
        turn_rate: How fast a bot turns, in rotator units per second, where 65,536 units make a full turn. It does not
            apply to native bots.
        run_speed: A multiplier of every player's running speed.
        jump_height: A multiplier of the height of jumps.
        fire_rate: A multiplier of every weapon's rate of fire.
        weapon_stay: Whether an ordinary weapon stays in place when it is picked up. It then gives nothing to a player
            that already owns it.
        friendly_fire: A multiplier of the damage done to a teammate. At 0, teammates cannot hurt each other.
    """

    order_delay: float = 0.0
    batch_period: float = BATCH_PERIOD
    friction: float = 8.0
    turn_rate: float = YAW_RATE
    run_speed: float = 1.0
    jump_height: float = 1.0
    fire_rate: float = 1.0
    weapon_stay: bool = False
    friendly_fire: float = 0.0


@dataclass(frozen=True)
class Match:
    """Everything that defines one match. Pass it to `neatbots.simulate` to choose the seats and conditions yourself.

    ```python
    match = Match("DM-Box", seed=1, seconds=60, seats=(Seat(EXTERNAL), Seat({"type": "hunter"})))
    ```

    Args:
        map: The name of the map, or the path of a map file.
        seed: The seed of the match's random numbers. In the simulator, the same match always gives the same result.
        seconds: The match's length, in game seconds.
        seats: The participants. The arrays of percepts, orders and tallies have a row for each, in this order.
        conditions: The simulator's timing, physics and optional rules.
        mode: The game: `"deathmatch"`, `"team"` for team deathmatch, `"ctf"` for capture the flag, or `"gather"` for
            Defend and Gather.
        cut_short: Whether Defend and Gather stops as soon as it cannot be won, which saves time in training.
    """

    map: str
    seed: int
    seconds: float
    seats: tuple[Seat, ...]
    conditions: Conditions = Conditions()
    mode: ModeName = DEATHMATCH
    cut_short: bool = False

    @property
    def teams(self) -> tuple[int, ...]:
        """Each seat's team, 0 for red or 1 for blue. The tuple is empty in a game without teams."""
        if not MODES[self.mode].has_teams:
            return ()
        return tuple(BLUE if seat.team == BLUE else RED for seat in self.seats)


@dataclass(frozen=True)
class Result:
    """The outcome of a match, or its state so far.

    Attributes:
        tallies: A NumPy structured array with a row for each seat and the fields of `Tally`. For example,
            `result.tallies["frags"][0]` is the first seat's frags.
        nav_points: The number of nav points in the map.
        late_ticks: The number of orders that reached a server after the bot's next percept was due.
        humanness: Each seat's humanness from 0 to 1, if training measured it, or else None.
        teams: Each seat's team, 0 for red or 1 for blue. It is empty in a game without teams.
        winner: The winning team, or None for a draw or a game without teams.
        ending: How a game of Defend and Gather ended: `"time"`, `"enemies_killed"`, `"energy_spent"` or
            `"agents_killed"`. It is empty in other games.
        team_scores: The red and the blue team's scores, as the game gives them. They need not be the sums of the seats'
            scores. It is empty in a game without teams.
    """

    tallies: Array
    nav_points: int
    late_ticks: int = 0
    humanness: Array | None = None
    teams: tuple[int, ...] = ()
    winner: int | None = None
    ending: str = ""
    team_scores: tuple[int, ...] = ()

    def with_teams(self, teams: Sequence[int], team_scores: Sequence[int]) -> "Result":
        """Return a copy of the result with its teams, their scores and the winner filled in.

        Args:
            teams: Each seat's team, 0 for red or 1 for blue.
            team_scores: The red and the blue team's scores.

        Returns:
            The copy. Its winner is the team with the higher score, or None if the scores are equal.
        """
        return replace(self, teams=tuple(teams), team_scores=tuple(team_scores), winner=leader(team_scores))

    def totals_by_team(self, teams: Sequence[int]) -> list[int]:
        """Add up the seats' own scores for each team.

        Args:
            teams: Each seat's team, 0 for red or 1 for blue.

        Returns:
            The red seats' total and the blue seats' total.
        """
        scores = self.tallies["score"].tolist()
        return [sum(score for score, own in zip(scores, teams) if own == team) for team in (RED, BLUE)]


class Player(Protocol):
    """The interface of whatever decides for bots: it turns percepts into orders.

    One player serves many bots, each of which is a row of the arrays. It keeps separate state for each row, and may be
    asked about any subset of its rows. It must measure time by the percepts' `time`, never by the wall clock. To write
    a single bot, subclass `ScriptedBot` instead.
    """

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        """Start a bot in a row, discarding any state that the row had.

        Args:
            row: The row of the arrays that belongs to the bot.
            description: Which bot to play, as in `Seat.player`.
            seed: The seed of the bot's random choices.

        Returns:
            The optional percepts that the bot reads.
        """

    def act(self, percepts: Array, orders: Array, rows: Array) -> None:
        """Decide for some of the bots, and write their orders in place.

        Args:
            percepts: The percepts of all the bots, with the fields of `Percept`.
            orders: The orders of all the bots, with the fields of `Order`. Only `rows` may be written.
            rows: The indices of the rows that must decide in this tick.
        """


PlayerFactory = Callable[[NavGraph, int], Player]  # Called with the level's nav graph and the number of rows.


class Signals(NamedTuple):
    """A network's inputs and outputs in its latest decision.

    Attributes:
        sensor_names: The name of each input.
        motor_names: The name of each output.
        sensors: The value of each input.
        motors: The value of each output.
    """

    sensor_names: list[str]
    motor_names: list[str]
    sensors: Array
    motors: Array


def signals_of(player: Player, row: int) -> Signals | None:
    """Return a row's signals from the player's optional method `signals(row)`, or None if it has no such method."""
    show = getattr(player, "signals", None)
    return show(row) if callable(show) else None


def log_of(player: Player, row: int) -> list[str]:
    """Return a row's unread log lines from the player's optional method `take_log(row)`, or none if it has no log."""
    take = getattr(player, "take_log", None)
    return take(row) if callable(take) else []


class Session(Protocol):
    """The interface of a match in progress, in the simulator or on a server. Its arrays have a row for each seat."""

    @property
    def percepts(self) -> Array:
        """Each seat's latest percept, as a structured array with the fields of `Percept`."""

    def advance(self, seconds: float) -> None:
        """Play on for a while, with each seat's own player deciding.

        Args:
            seconds: How long to play, in game seconds. Play stops sooner if the match ends.
        """

    def listen(self, listener: Callable[[Array, Array, Array], None]) -> None:
        """Register a function to be called after each decision.

        Args:
            listener: Called with the percepts array, the orders array and the indices of the rows that have just
                decided.
        """

    def replace(self, seat: int, description: Description, seed: int) -> None:
        """Hand a seat to another player in mid-match. The seat keeps its body and its tally.

        Args:
            seat: The seat's index.
            description: The player that takes over. It must have the same `Needs` as the one that it replaces.
            seed: The seed of that player's random choices.
        """

    def result(self) -> Result:
        """Return the result of the match so far.

        Returns:
            A `Result` with each seat's tally.
        """

    def close(self) -> None:
        """End the session and release what it holds. On a server, the bots leave the game."""
