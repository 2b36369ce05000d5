"""The step loop that sessions and the host share: matches on one level, and the kernel calls that move them on.

A session runs it tick by tick as fast as it can, and the host runs it in real time.
"""

import functools
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.repeated import RepeatedCall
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
    """The state of several matches on one level, with the percepts, orders and tallies of their players.

    Args:
        level: The level of all the matches.
        seeds: A seed for each match.
        rows: The total number of seats. Rows count through the first match's slots, then the second's.
        players: The factory of the `Player` that decides for the rows.
        watched: False saves time where nobody looks at the matches. They then keep no effects, and cast no ray and
            look for no dropped weapon that their players ignore.
    """

    def __init__(self, level: Level, seeds: list[int], rows: int, players: PlayerFactory, watched: bool = True) -> None:
        self.level, self.geometry, self._watched = level, level.geometry, watched
        self.games, self._safe_ground = new_games(level, seeds), safe_ground(level)
        self.games["watched"] = watched
        self.roster = Roster(level.graph, rows, players)
        self.needs = [Needs()] * rows
        self._senses = np.zeros(rows, SENSES)
        self._senses_as_bytes = self._senses.view(np.uint8).reshape(rows, SENSES.itemsize)
        self._due_rows = np.zeros(rows, np.int64)
        self._run_games = RepeatedCall(run_games)
        self._report_events = RepeatedCall(report_events)
        self._perceive = RepeatedCall(perceive)

    def fits(self, level: Level, games: int, rows: int) -> bool:
        """Return whether these arrays can be reused for this level and these numbers of matches and rows."""
        return level is self.level and (games, rows) == (len(self.games), len(self.needs))

    def reset(self, seeds: list[int]) -> None:
        """Start new games, with nobody in them, in the same arrays."""
        self.games.view(np.uint8).fill(0)
        lay_out(self.games, self.level, seeds)
        self.games["watched"] = self._watched
        self.roster.clear(slice(None))

    def reset_game(self, number: int, seed: int, rows: slice) -> None:
        """Start one new, empty match, and clear its rows. This copies a template, which is quicker than `lay_out`."""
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
        """Start a player in a row, and arrange for the percepts that it needs."""
        self.set_needs(row, self.roster.seat(row, description, seed))

    def set_needs(self, row: int, needs: Needs) -> None:
        """Choose which of the costly percepts are computed for a row."""
        unread = () if self._watched else needs.unread_rays
        self.needs[row] = needs
        drops = needs.items and (self._watched or not needs.unread_drops)
        switches = needs.items, drops, needs.projectiles, needs.noises
        self._senses_as_bytes[row] = _senses_of(tuple(needs.rays), unread, switches)

    def play(self, seconds: Array, orders: Array, due: Array) -> None:
        """Move each match on, and carry out the orders of the rows that are marked in `due` on the way.

        `seconds` has a row for each match: the game seconds to play before the orders take effect, and after. All
        three arrays must be contiguous, in C's order.
        """
        self._run_games.call(self.games, self.geometry, self._safe_ground, seconds, orders, due)

    def obey(self, orders: Array, due: Array) -> None:
        """Hand the orders of the rows that are due to their GameBots controllers, and clear them."""
        self.play(np.zeros((len(self.games), 2)), orders, due)

    def run(self, seconds: float) -> None:
        """Move every match on by this many game seconds, with no new orders."""
        self.play(np.full((len(self.games), 2), (seconds, 0.0)), self.roster.orders, np.zeros(len(self.needs), bool))

    def report_events(self) -> None:
        """Empty the games' logs into the percepts and tallies of their players."""
        self._report_events.call(self.games, self.roster.percepts, self.roster.tallies)

    def open_tick(self, due: Array) -> Array:
        """Give fresh percepts to the living players among those that are due, and return their rows."""
        roster = self.roster
        count = self._perceive.call(
            self.games, self.geometry, due, self._senses, roster.percepts, roster.tallies, self._due_rows
        )
        rows = self._due_rows[:count]
        roster.open_tick(rows)
        return rows


@functools.cache
def _spans_in_use(seats: int) -> list[slice]:
    """Return the byte ranges of a GAME record that a reset has to overwrite.

    They leave out the unused slots, and the long tables whose rows are always written before they are read.
    """
    fields: Any = GAME.fields
    kept = {"pawns": seats * PAWN.itemsize, "projectiles": 0, "effects": 0, "events": 0}
    gaps = sorted((fields[name][1] + size, fields[name][1] + GAME[name].itemsize) for name, size in kept.items())
    return [slice(start, end) for start, end in zip([0, *[end for _, end in gaps]], [*[at for at, _ in gaps], None])]


@functools.lru_cache(maxsize=256)
def _senses_of(rays: tuple[Ray, ...], unread: tuple[int, ...], switches: tuple[bool, ...]) -> Array:
    """Return the bytes of a SENSES record, which are much quicker to copy than to fill in field by field."""
    cast = [(facing(ray.yaw, ray.pitch), ray.length, place) for place, ray in enumerate(rays) if place not in unread]
    senses = np.zeros(1, SENSES)
    senses["items"], senses["drops"], senses["projectiles"], senses["noises"] = switches
    senses["ray_count"] = len(cast)
    senses["longest_ray"] = max((ray.length for ray in rays), default=0.0)
    senses["rays"][0, : len(cast)] = np.array(cast, RAY)
    return senses.view(np.uint8)
