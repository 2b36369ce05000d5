"""Matches played in process. Several on one level share their arrays, so each kernel call serves them all."""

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
    percepts: Array  # There is a row for each seat.
    rows: Array  # These rows have fresh percepts, and are due to give orders. The dead are not among them.


class SimSession:
    """Rows count through the first match's seats, then the second's. No match is affected by the others.

    `advance` plays on with the seats' own players. `observe` and `step` go tick by tick, and stop before each decision
    so that the caller can give the orders of its external seats.
    """

    _watched = True

    def __init__(self, level: Level, matches: Sequence[Match], players: PlayerFactory) -> None:
        self._players = players
        self._simulation = Simulation(level, _game_seeds(matches), _count_rows(matches), players, self._watched)
        self._begin(matches)

    def reset(self, matches: Sequence[Match], level: Level | None = None) -> None:
        """Start these matches. The arrays are used again unless the level or the number of matches or seats differs."""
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
        self._undecided: Array | None = None  # These rows have been observed, and have not yet given their orders.
        self._may_end_early = any(MODES[match.mode].ends_early for match in matches)
        self._first_rows = np.cumsum([0, *[len(match.seats) for match in matches]]).tolist()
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
        """Put a new match, with as many seats, in the place of one. The others go on as they were.

        Its first tick is played by the next `step`, or alone by `catch_up`.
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
        """Play the first tick of the matches that were restarted, and of no others. Only their rows are returned."""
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
        return self._simulation.level

    @property
    def games(self) -> Array:
        """This is the simulator's own state, whose fields may change. `snapshot` is the way to look at a match."""
        return self._simulation.games

    @property
    def roster(self) -> Roster:
        return self._simulation.roster

    @property
    def percepts(self) -> Array:
        return self.roster.percepts

    @property
    def finished(self) -> bool:
        """Whether every match has played its last tick, or has been ended by its rules."""
        return bool(((self._ticks >= self._last_ticks) | self.games["over"]).all())

    def listen(self, listener: Callable[[Array, Array, Array], None]) -> None:
        self.roster.listeners.append(listener)

    def replace(self, seat: int, description: Description, seed: int) -> None:
        self._simulation.seat_player(seat, description, seed)

    def needs(self, seat: int) -> Needs:
        return self._simulation.needs[seat]

    def set_needs(self, seat: int, needs: Needs) -> None:
        """Have these costly percepts filled for a seat. They must begin with those that its own player needs."""
        self._simulation.set_needs(seat, needs)

    def signals(self, seat: int) -> Signals | None:
        """What the seat's network sensed and answered in its last decision, or None if it is not a network."""
        return self.roster.signals(seat)

    def observe(self) -> Observation:
        """The percepts on which the next decision is made. If none are waiting, the matches play on until they are."""
        if self._undecided is None:
            self._undecided = self._play_running(self._ticks < self._last_ticks)
        return Observation(self.percepts, self._undecided)

    def step(self, orders: Array | None = None) -> Observation:
        """Make the waiting decision and play one tick. `orders` has a row per seat; only external seats' are read."""
        if orders is not None and (orders.dtype != ORDER or orders.shape != self.percepts.shape):
            raise ValueError(f"the orders must have a row for each seat, as new_orders({len(self.percepts)}) has")
        self.roster.close_tick(self.observe().rows, orders)
        self._undecided = None
        return self.observe()

    def advance(self, seconds: float) -> None:
        """Play whole ticks, but no match beyond its own end."""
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
        """Have the kernels of sight compiled, without playing."""
        self._simulation.report_events()
        self._simulation.open_tick(np.zeros(len(self.percepts), bool))

    def _ticks_in(self, seconds: Array) -> Array:
        return np.floor(np.minimum(seconds / self._periods + MOMENT, 2.0**62)).astype(int)

    def _timing(self, running: Array) -> tuple[Array, Array]:
        """The seconds of each match before and after its orders take effect, and which rows are due."""
        halves = np.column_stack([self._delays, self._periods - self._delays])
        return np.where(running[:, None], halves, 0.0), running[self._match_of_row]

    def _play_tick(self, seconds: Array, due: Array) -> Array:
        simulation = self._simulation
        simulation.play(seconds, simulation.roster.orders, due)
        simulation.report_events()
        return simulation.open_tick(due)

    def snapshot(self, match: int = 0) -> Snapshot:
        return take_snapshot(self.games[match], self.level.geometry, float(self._periods[match]))

    def worlds(self, seats: int, shots: int) -> Worlds:
        """The state of all the matches, with the first so many seats and projectiles of each."""
        return take_worlds(self.games, self.level, self._periods, seats, shots)

    def result(self, match: int = 0) -> Result:
        tallies = self.roster.tallies[self._match_of_row == match]
        for row, seat in enumerate(self.matches[match].seats):
            if seat.native:  # A server tells no more than these two of its own bots.
                score, deaths = tallies["score"][row], tallies["deaths"][row]
                tallies[row] = np.zeros((), TALLY)
                tallies["score"][row], tallies["deaths"][row] = score, deaths
        return RULES[self.matches[match].mode].conclude(self.games[match], Result(tallies, len(self.level.points)))

    def close(self) -> None:
        """There is nothing to release."""


class UnwatchedSession(SimSession):
    """A session of which only the results are read, so it casts no ray that its players ignore."""

    _watched = False


def _game_seeds(matches: Sequence[Match]) -> list[int]:
    return [derive_seed(match.seed, "game") for match in matches]


def _count_rows(matches: Sequence[Match]) -> int:
    for match in matches:
        if not 0 < len(match.seats) <= MAX_PLAYERS:
            raise ValueError(f"a match takes 1 to {MAX_PLAYERS} players, not {len(match.seats)}")
    return sum(len(match.seats) for match in matches)
