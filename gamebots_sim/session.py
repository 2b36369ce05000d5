"""Plays matches in the caller's process. Matches on one level share arrays, so that one kernel call serves them all."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Description, Match, PlayerFactory, Result, Signals
from gamebots_client.play.modes import MODES
from gamebots_client.play.orders import ORDER
from gamebots_client.play.percepts import MAX_PLAYERS, Needs
from gamebots_client.play.roster import Roster
from gamebots_client.play.tallies import TALLY
from gamebots_sim.level import Level
from gamebots_sim.modes.registry import RULES, begin_game
from gamebots_sim.simulation import Simulation
from gamebots_sim.snapshot import Snapshot, take_snapshot
from gamebots_sim.state.rules import MOMENT
from gamebots_sim.stepping.setup import seat_pawn, set_conditions
from gamebots_sim.worlds import Worlds, take_worlds


class Observation(NamedTuple):
    """What `SimSession.observe` and `SimSession.step` return: the percepts on which the next decision is made.

    Attributes:
        percepts: A structured array with a row for each seat, which holds what the protocol would tell that bot. It is
            the session's own array, and is overwritten in the next tick, so copy what you want to keep.
        rows: The indices of the rows that have fresh percepts and are due to give orders. Dead players, and the players
            of matches that have ended, are not among them.
    """

    percepts: Array
    rows: Array


class SimSession:
    """One or more matches in the simulator, which the caller plays tick by tick or for a stretch of time.

    `neatbots.simulate` is the usual way to make one. A seat is one player's place in a match. A tick is the time
    between two decisions, which is a quarter of a game second by default.

    There are two ways to play. `advance` plays on for a while, and asks only the seats' own players for orders.
    `observe` and `step` stop before each decision, so that the caller can give the orders of the seats whose player is
    `gamebots_client.EXTERNAL`.

    The arrays of percepts and orders have a row for each seat: first the seats of the first match, then those of the
    second, and so on. The matches are played side by side for speed, and none affects another.

    Args:
        level: The level on which all the matches are played. The matches' own `map` is not read.
        matches: The matches, each with its seats, seed, length and rules.
        players: A function that takes the level's nav graph and the number of rows, and returns the `Player` that makes
            the decisions of all seats that are not external.

    Attributes:
        matches: The matches that are being played, as a tuple.

    Raises:
        ValueError: A match has no seats or more than 32, an unknown mode, or a role that its game does not have.
        MapError: The level has no player start, exceeds the simulator's limits, or does not suit the game.
    """

    _watched = True

    def __init__(self, level: Level, matches: Sequence[Match], players: PlayerFactory) -> None:
        self._players = players
        self._simulation = Simulation(level, _game_seeds(matches), _count_rows(matches), players, self._watched)
        self._begin(matches)

    def reset(self, matches: Sequence[Match], level: Level | None = None) -> None:
        """Start new matches in place of all the current ones.

        The arrays are reused, which is faster than making a session, as long as the level, the number of matches and
        the total number of seats stay the same. Listeners are kept.

        Args:
            matches: The matches to start.
            level: The level to play them on. None keeps the current level.

        Raises:
            ValueError: A match has no seats or more than 32, an unknown mode, or a role that its game does not have.
            MapError: The level has no player start, exceeds the simulator's limits, or does not suit the game.
        """
        level, rows, listeners = level or self.level, _count_rows(matches), self.roster.listeners
        if self._simulation.fits(level, len(matches), rows):
            self._simulation.reset(_game_seeds(matches))
        else:
            self._simulation = Simulation(level, _game_seeds(matches), rows, self._players, self._watched)
            self.roster.listeners = listeners
        self._begin(matches)

    def _begin(self, matches: Sequence[Match]) -> None:
        self.matches = tuple(matches)
        self._match_of_row = np.repeat(np.arange(len(matches)), [len(match.seats) for match in matches])
        self._periods = np.array([match.conditions.batch_period for match in matches])
        self._delays = np.minimum([match.conditions.order_delay for match in matches], self._periods)
        self._last_ticks = self._ticks_in(np.array([match.seconds for match in matches]))
        self._ticks, self._elapsed = np.zeros(len(matches), int), np.zeros(len(matches))
        self._usual_timing = self._timing(np.ones(len(matches), bool))
        self._undecided: Array | None = None  # The rows that have been observed and have not yet given their orders.
        self._may_end_early = any(MODES[match.mode].ends_early for match in matches)
        self._first_rows = np.cumsum([0, *[len(match.seats) for match in matches]]).tolist()
        self.roster.matches[:] = np.take(self._first_rows, self._match_of_row[:, None] + (0, 1))
        for number, match in enumerate(matches):
            self._seat(number, match)

    def _seat(self, number: int, match: Match) -> None:
        game = self.games[number]
        set_conditions(game, match.conditions)
        game["contest"]["cut_short"] = match.cut_short
        rules = begin_game(game, self.level, match.mode)
        for slot, seat in enumerate(match.seats):
            rules.admit(game, self.level, seat_pawn(game, slot, seat, match.conditions), seat)
            self.replace(self._first_rows[number] + slot, seat.player, derive_seed(match.seed, slot))

    def restart(self, number: int, match: Match) -> None:
        """Replace one match with a new one, and leave the others as they are.

        The next `step` plays the new match's first tick along with the other matches' next tick. To get its first
        percepts without moving the others on, call `catch_up`.

        Args:
            number: The index in `matches` of the match to replace.
            match: The new match, which must have as many seats as the old one.

        Raises:
            ValueError: The number of seats differs.
        """
        first, end = self._first_rows[number : number + 2]
        if len(match.seats) != end - first:
            raise ValueError(f"match {number} has {end - first} seats, and the new one has {len(match.seats)}")
        self._simulation.reset_game(number, _game_seeds([match])[0], slice(first, end))
        self.matches = (*self.matches[:number], match, *self.matches[number + 1 :])
        period = self._periods[number] = match.conditions.batch_period
        delay = self._delays[number] = min(match.conditions.order_delay, period)
        self._usual_timing[0][number] = delay, period - delay
        self._last_ticks[number] = min(match.seconds / period + MOMENT, 2.0**62) // 1
        self._ticks[number] = self._elapsed[number] = 0
        self._may_end_early |= MODES[match.mode].ends_early
        if self._undecided is not None:
            self._undecided = self._undecided[self._match_of_row[self._undecided] != number]
        self._seat(number, match)

    def catch_up(self) -> Observation:
        """Play the first tick of each match that `restart` has started, and leave the other matches waiting.

        Returns:
            The percepts, with only the restarted matches' rows in `rows`. The next `step` takes the orders of those
            rows together with the orders of the rows that were already waiting.
        """
        waiting, new = self._undecided, self._ticks == 0
        rows = self._play_running(new)
        self._undecided = rows if waiting is None else np.union1d(waiting, rows)
        return Observation(self.percepts, rows)

    def _play_running(self, running: Array) -> Array:
        rows = self._play_tick(*(self._usual_timing if running.all() else self._timing(running))).copy()
        self._ticks += running
        self._elapsed = np.maximum(self._elapsed, self._ticks * self._periods)
        return rows

    @property
    def level(self) -> Level:
        """The level on which the matches are played."""
        return self._simulation.level

    @property
    def games(self) -> Array:
        """The simulator's internal state, with a record for each match.

        Its fields are not a stable interface. Use `snapshot` to look at a match.
        """
        return self._simulation.games

    @property
    def roster(self) -> Roster:
        """The internal object that holds every seat's player, percepts, orders and tallies."""
        return self._simulation.roster

    @property
    def percepts(self) -> Array:
        """The latest percepts, with a row for each seat. Reading them does not move the matches on."""
        return self.roster.percepts

    @property
    def finished(self) -> bool:
        """Whether every match has played its last tick, or has been ended by its rules."""
        return bool(((self._ticks >= self._last_ticks) | self.games["over"]).all())

    def listen(self, listener: Callable[[Array, Array, Array], None]) -> None:
        """Register a function to be called after each decision, for example to record it.

        Args:
            listener: A function that takes the percepts, the orders, and the indices of the rows that decided. The
                arrays are reused, so it must copy what it wants to keep.
        """
        self.roster.listeners.append(listener)

    def replace(self, seat: int, description: Description, seed: int) -> None:
        """Hand a seat to another player. The body keeps its location, health, weapons and tally.

        Args:
            seat: The seat's row.
            description: The new player, in the form of `Seat.player`.
            seed: The seed of the new player's random choices.
        """
        self._simulation.seat_player(seat, description, seed)

    def needs(self, seat: int) -> Needs:
        """Return which of the costly percepts (rays, items, projectiles and noises) are computed for a seat.

        Args:
            seat: The seat's row.

        Returns:
            What the seat's player asked for, or what `set_needs` last set.
        """
        return self._simulation.needs[seat]

    def set_needs(self, seat: int, needs: Needs) -> None:
        """Choose which of the costly percepts (rays, items, projectiles and noises) are computed for a seat.

        An external seat gets none of them until it asks for them here.

        Args:
            seat: The seat's row.
            needs: The percepts to compute. They must include all that the seat's own player needs, with that player's
                rays first and in the same order.
        """
        self._simulation.set_needs(seat, needs)

    def signals(self, seat: int) -> Signals | None:
        """Return the inputs and outputs of a seat's neural network in its last decision.

        Args:
            seat: The seat's row.

        Returns:
            The names and values of the sensor and motor signals, or None if the seat's player is not a network.
        """
        return self.roster.signals(seat)

    def observe(self) -> Observation:
        """Return the percepts on which the next decision is made.

        If no decision is waiting, as at the start or after `advance`, one tick is played first. Calling this again
        before `step` returns the same observation.

        Returns:
            The percepts, with a row for each seat, and the rows that are alive and due to decide.
        """
        if self._undecided is None:
            self._undecided = self._play_running(self._ticks < self._last_ticks)
        return Observation(self.percepts, self._undecided)

    def step(self, orders: Array | None = None) -> Observation:
        """Make the waiting decision, play one tick, and observe again.

        Args:
            orders: An array from `gamebots_client.new_orders`, with a row for every seat of the session. Only the rows
                of external seats are read, since the other seats' own players decide for them. None gives the external
                seats no new orders.

        Returns:
            The next observation, as `observe` would return it.

        Raises:
            ValueError: `orders` is not an array of orders with a row for each seat.
            PlayerError: An order holds a value that is not valid.
        """
        if orders is not None and (orders.dtype != ORDER or orders.shape != self.percepts.shape):
            raise ValueError(f"the orders must have a row for each seat, as new_orders({len(self.percepts)}) has")
        self.roster.close_tick(self.observe().rows, orders)
        self._undecided = None
        return self.observe()

    def advance(self, seconds: float) -> None:
        """Play on for a while, asking only the seats' own players for orders.

        External seats get no new orders. Only whole ticks are played, and time that is left over counts towards the
        next call. No match is played beyond its own end.

        Args:
            seconds: How long to play, in game seconds.
        """
        if self._undecided is not None:
            self.roster.close_tick(self._undecided)
            self._undecided = None
        self._elapsed += seconds
        targets = self._ticks_in(np.minimum([match.seconds for match in self.matches], self._elapsed))
        while (running := self._ticks < targets).any():
            ticks, timing, roster = int((targets - self._ticks)[running].min()), self._timing(running), self.roster
            for _ in range(ticks):
                roster.close_tick(self._play_tick(*timing))
                if self._may_end_early and self.games["over"].all():
                    break
            self._ticks += ticks * running

    def compile_perception(self) -> None:
        """Compile the perception kernels, or load them from the cache, without playing a tick."""
        self._simulation.report_events()
        self._simulation.open_tick(np.zeros(len(self.percepts), bool))

    def _ticks_in(self, seconds: Array) -> Array:
        return np.floor(np.minimum(seconds / self._periods + MOMENT, 2.0**62)).astype(int)

    def _timing(self, running: Array) -> tuple[Array, Array]:
        """Return the game seconds of each match's tick before and after orders take effect, and the due rows."""
        halves = np.column_stack([self._delays, self._periods - self._delays])
        return np.where(running[:, None], halves, 0.0), running[self._match_of_row]

    def _play_tick(self, seconds: Array, due: Array) -> Array:
        simulation = self._simulation
        simulation.play(seconds, simulation.roster.orders, due)
        simulation.report_events()
        return simulation.open_tick(due)

    def snapshot(self, match: int = 0) -> Snapshot:
        """Copy what a spectator would see of one match. This changes nothing in the match.

        Args:
            match: The index of the match in `matches`.

        Returns:
            The players' poses, the beams and projectiles, the items, and the latest kills.
        """
        return take_snapshot(self.games[match], self.level.geometry, float(self._periods[match]))

    def worlds(self, seats: int, shots: int) -> Worlds:
        """Copy the state of all the matches at once, including what their players cannot perceive.

        Args:
            seats: How many seats of each match to copy, from the first.
            shots: How many projectiles of each match to copy, from the first.

        Returns:
            Arrays whose first axis is the match.
        """
        return take_worlds(self.games, self.level, self._periods, seats, shots)

    def result(self, match: int = 0) -> Result:
        """Return the tallies of one match so far. The match need not have finished.

        A native bot's tally has only its score and deaths, because a real server reports nothing else about it.

        Args:
            match: The index of the match in `matches`.

        Returns:
            A tally for each seat and, in a game with teams, the teams' scores and the winner.
        """
        tallies = self.roster.tallies[self._match_of_row == match]
        for row, seat in enumerate(self.matches[match].seats):
            if seat.native:  # A server reports only the score and deaths of its own bots.
                score, deaths = tallies["score"][row], tallies["deaths"][row]
                tallies[row] = np.zeros((), TALLY)
                tallies["score"][row], tallies["deaths"][row] = score, deaths
        return RULES[self.matches[match].mode].conclude(self.games[match], Result(tallies, len(self.level.points)))

    def close(self) -> None:
        """Do nothing. The method exists so that a session in the simulator can stand in for one on a server."""


class UnwatchedSession(SimSession):
    """A faster session for training and evaluation, where only the results are read.

    It casts no ray that its players ignore, and keeps no effects for replays.
    """

    _watched = False


def _game_seeds(matches: Sequence[Match]) -> list[int]:
    return [derive_seed(match.seed, "game") for match in matches]


def _count_rows(matches: Sequence[Match]) -> int:
    for match in matches:
        if not 0 < len(match.seats) <= MAX_PLAYERS:
            raise ValueError(f"a match takes 1 to {MAX_PLAYERS} players, not {len(match.seats)}")
    return sum(len(match.seats) for match in matches)
