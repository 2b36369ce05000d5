"""The one step loop: games on one level, the rows of their players, and the kernel calls that move them on.

A session runs it tick by tick as fast as it can, and the host runs it by the clock.
"""

import functools
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import facing
from gamebots_client.play.match import Description, PlayerFactory
from gamebots_client.play.percepts import Needs, Ray
from gamebots_client.play.roster import Roster
from gamebots_sim.level import Level
from gamebots_sim.perception.perceiving import RAY, SENSES, perceive, report_events
from gamebots_sim.state.game import GAME, PAWN
from gamebots_sim.stepping.setup import lay_out, new_games
from gamebots_sim.stepping.step import run_games
from gamebots_sim.stepping.traps import safe_ground


class Simulation:
    """There is a game for each seed. Rows count through the first game's slots, then the second's."""

    def __init__(self, level: Level, seeds: list[int], rows: int, players: PlayerFactory, watched: bool = True) -> None:
        """Games that are not `watched` keep no effects, and cast no ray that their players ignore."""
        self.level, self.geometry, self._watched = level, level.geometry, watched
        self.games, self._safe_ground = new_games(level, seeds), safe_ground(level)
        self.games["watched"] = watched
        self.roster = Roster(level.graph, rows, players)
        self.needs = [Needs()] * rows
        self._senses = np.zeros(rows, SENSES)
        self._due_rows = np.zeros(rows, np.int64)

    def fits(self, level: Level, games: int, rows: int) -> bool:
        return level is self.level and (games, rows) == (len(self.games), len(self.needs))

    def reset(self, seeds: list[int]) -> None:
        """Start new games, with nobody in them, in the same arrays."""
        self.games.view(np.uint8).fill(0)
        lay_out(self.games, self.level, seeds)
        self.games["watched"] = self._watched
        self.roster.clear(slice(None))

    def reset_game(self, number: int, seed: int, rows: slice) -> None:
        """As `reset`, for one game and its rows. Copying the bytes of a new game is quicker than laying one out."""
        game = self.games[number : number + 1].view(np.uint8)
        for span in _spans_in_use(rows.stop - rows.start):
            game[span] = self._new_game[span]
        self.games["rng_state"][number] = seed
        self.roster.clear(rows)

    @functools.cached_property
    def _new_game(self) -> Array:
        games = new_games(self.level, [0])
        games["watched"] = self._watched
        return games.view(np.uint8)

    def seat_player(self, row: int, description: Description, seed: int) -> None:
        self.set_needs(row, self.roster.seat(row, description, seed))

    def set_needs(self, row: int, needs: Needs) -> None:
        unread = () if self._watched else needs.unread_rays
        self.needs[row] = needs
        senses = _senses_of(tuple(needs.rays), unread, needs.items, needs.projectiles, needs.noises)
        self._senses.view(np.uint8).reshape(len(self.needs), -1)[row] = senses

    def play(self, seconds: Array, orders: Array, due: Array) -> None:
        """Move each game on by its row of `seconds`: the time before the due rows' orders take effect, and after."""
        run_games(self.games, self.geometry, self._safe_ground, seconds, orders, due)

    def obey(self, orders: Array, due: Array) -> None:
        """Hand the orders of the rows that are due to their GameBots controllers, and clear them."""
        self.play(np.zeros((len(self.games), 2)), orders, due)

    def run(self, seconds: float) -> None:
        self.play(np.full((len(self.games), 2), (seconds, 0.0)), self.roster.orders, np.zeros(len(self.needs), bool))

    def report_events(self) -> None:
        """Empty the games' logs into the percepts and tallies of their players."""
        report_events(self.games, self.roster.percepts, self.roster.tallies)

    def open_tick(self, due: Array) -> Array:
        """Give fresh percepts to the living players among those that are due, and return their rows."""
        roster = self.roster
        count = perceive(self.games, self.geometry, due, self._senses, roster.percepts, roster.tallies, self._due_rows)
        roster.open_tick(self._due_rows[:count])
        return self._due_rows[:count]


@functools.cache
def _spans_in_use(seats: int) -> list[slice]:
    """The bytes of a game, but for its empty seats and for the long tables whose rows are written before being read."""
    fields: Any = GAME.fields
    kept = {"pawns": seats * PAWN.itemsize, "projectiles": 0, "effects": 0, "events": 0}
    gaps = sorted((fields[name][1] + size, fields[name][1] + GAME[name].itemsize) for name, size in kept.items())
    return [slice(start, end) for start, end in zip([0, *[end for _, end in gaps]], [*[at for at, _ in gaps], None])]


@functools.lru_cache(maxsize=64)
def _senses_of(rays: tuple[Ray, ...], unread: tuple[int, ...], items: bool, projectiles: bool, noises: bool) -> Array:
    """The bytes of a row of SENSES, which are much quicker to copy than to fill."""
    cast = [(facing(ray.yaw, ray.pitch), ray.length, place) for place, ray in enumerate(rays) if place not in unread]
    senses = np.zeros(1, SENSES)
    senses["items"], senses["projectiles"], senses["noises"] = items, projectiles, noises
    senses["ray_count"] = len(cast)
    senses["rays"][0, : len(cast)] = np.array(cast, RAY)
    return senses.view(np.uint8)
