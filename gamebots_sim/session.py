"""Matches played in process. Several on one level share their arrays, so each kernel call serves them all."""

from collections.abc import Callable, Sequence

import numpy as np

from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.kernels.vectors import facing
from gamebots_client.play.match import Description, Match, PlayerFactory, Result
from gamebots_client.play.percepts import MAX_PLAYERS, Needs
from gamebots_client.play.roster import Roster
from gamebots_client.play.tallies import TALLY
from gamebots_sim.level import Level
from gamebots_sim.perception.perceiving import SENSES, perceive, report_events
from gamebots_sim.state.rules import MOMENT
from gamebots_sim.stepping.setup import new_games, seat_pawn
from gamebots_sim.stepping.step import obey_orders, run_games

__all__ = ["SimSession"]


class SimSession:
    """Rows count through the first match's seats, then the second's. No match is affected by the others."""

    def __init__(self, level: Level, matches: Sequence[Match], players: PlayerFactory) -> None:
        self.level, self.matches = level, tuple(matches)
        self.games = new_games(level, [derive_seed(match.seed, "game") for match in matches])
        self._match_of_row = np.repeat(np.arange(len(matches)), [len(match.seats) for match in matches])
        self.roster = Roster(level.graph, len(self._match_of_row), players)
        self._senses = np.zeros(len(self._match_of_row), SENSES)
        self._rows = np.zeros(len(self._match_of_row), np.int64)
        self._periods = np.array([match.conditions.batch_period for match in matches])
        self._delays = np.minimum([match.conditions.order_delay for match in matches], self._periods)
        self._ticks = np.zeros(len(matches), int)
        self._elapsed = 0.0
        row = 0
        for game, match in zip(self.games, matches):
            if not 0 < len(match.seats) <= MAX_PLAYERS:
                raise ValueError(f"a match takes 1 to {MAX_PLAYERS} players, not {len(match.seats)}")
            game["friction"], game["fire_rate"] = match.conditions.friction, match.conditions.fire_rate
            game["jump_boost"] = match.conditions.jump_height**0.5
            for slot, seat in enumerate(match.seats):
                seat_pawn(game, slot, seat, match.conditions)
                self.replace(row, seat.player, derive_seed(match.seed, slot))
                row += 1

    @property
    def percepts(self) -> Array:
        return self.roster.percepts

    def listen(self, listener: Callable[[Array, Array, Array], None]) -> None:
        self.roster.listeners.append(listener)

    def replace(self, seat: int, description: Description, seed: int) -> None:
        set_senses(self._senses[seat], self.roster.player.seat(seat, description, seed))

    def advance(self, seconds: float) -> None:
        """Play whole ticks, but no match beyond its own end."""
        self._elapsed += seconds
        until = np.minimum([match.seconds for match in self.matches], self._elapsed)
        targets = np.floor(until / self._periods + MOMENT).astype(int)
        while (running := self._ticks < targets).any():
            ticks = int((targets - self._ticks)[running].min())
            delays, rests = self._delays * running, (self._periods - self._delays) * running
            self._play(ticks, delays, rests, running[self._match_of_row])
            self._ticks += ticks * running

    def _play(self, ticks: int, delays: Array, rests: Array, due: Array) -> None:
        games, geometry, roster = self.games, self.level.geometry, self.roster
        delayed = delays.any()
        for _ in range(ticks):
            if delayed:
                run_games(games, geometry, delays)
            obey_orders(games, geometry, roster.orders, due)
            run_games(games, geometry, rests)
            report_events(games, roster.percepts, roster.tallies)
            count = perceive(games, geometry, due, self._senses, roster.percepts, roster.tallies, self._rows)
            roster.decide(self._rows[:count])

    def result(self, match: int = 0) -> Result:
        tallies = self.roster.tallies[self._match_of_row == match]
        for row, seat in enumerate(self.matches[match].seats):
            if seat.native:  # a server tells no more of its own bots
                score, deaths = tallies["score"][row], tallies["deaths"][row]
                tallies[row] = np.zeros((), TALLY)
                tallies["score"][row], tallies["deaths"][row] = score, deaths
        return Result(tallies, len(self.level.points))

    def close(self) -> None:
        """There is nothing to release."""


def set_senses(senses: Record, needs: Needs) -> None:
    senses["items"], senses["projectiles"], senses["noises"] = needs.items, needs.projectiles, needs.noises
    senses["ray_count"] = len(needs.rays)
    senses["rays"][: len(needs.rays)] = [(facing(ray.yaw, ray.pitch), ray.length) for ray in needs.rays]
