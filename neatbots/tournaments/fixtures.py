"""Schedules who plays whom in a tournament.

A match depends only on who is in it, and adding an entrant adds only matches in which it plays. Saved matches therefore
stay valid after a late entry.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import PurePath
from typing import NamedTuple

from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings
from neatbots.plurals import count_of


class Fixture(NamedTuple):
    """One match of the schedule."""

    names: tuple[str, ...]  # The entrants, in the order of their seats.
    map: str
    number: int  # Counts a pair's matches on one map, or in a free-for-all the matches that one entrant hosts.
    seed: int


class MatchOutcome(NamedTuple):
    """A match that has been played, with each entrant's score and deaths in the order of `fixture.names`."""

    fixture: Fixture
    scores: list[int]
    deaths: list[int]

    def wins(self, one: int, other: int) -> float:
        """Return 1 if the entrant at index `one` outscored the one at `other`, 0.5 for a draw, and otherwise 0."""
        return 0.5 if self.scores[one] == self.scores[other] else float(self.scores[one] > self.scores[other])


@dataclass(frozen=True)
class TournamentFormat:
    """Who plays whom, how often and where."""

    settings: MatchSettings  # Each pair plays its `matches` on each of the maps.
    maps: tuple[str, ...]  # As the user gave them, until `with_maps_found` resolves them. Empty means the default map.
    free_for_all: int | None = None  # The entrants in each match, or all of them if there are fewer. None plays duels.
    rounds: int | None = None  # Each entrant meets at least this many others. None plays every pair.

    def __post_init__(self) -> None:
        game = self.settings.game
        if game.has_own_enemies:
            raise BadInput(f"{game.title} has its own enemies, so bots cannot meet in it; evaluate each by itself")
        if self.free_for_all and self.rounds:
            raise BadInput("`rounds=` is for pairs; in a free-for-all, `matches=` says how many each entrant hosts")

    def with_maps_found(self, find_map: Callable[[str | None], str]) -> "TournamentFormat":
        """Return the format with its maps resolved to an arena's names. A map that is given twice counts once."""
        found = [find_map(name) for name in self.maps] or [find_map(None)]
        return replace(self, maps=tuple(dict.fromkeys(found)))

    def describe(self) -> str:
        """Return a sentence that says who plays whom, how often and where."""
        settings = self.settings
        maps = ", ".join(PurePath(name).name for name in self.maps)
        where = f"of {settings.seconds:g} s {'on each of' if len(self.maps) > 1 else 'on'} {maps}"
        matches = count_of(settings.matches, "match")
        if self.free_for_all:
            return f"Each entrant hosts {matches} of up to {self.free_for_all} players, {where}."
        who = f"Each entrant meets at least {count_of(self.rounds, 'other')}, in" if self.rounds else "Each pair plays"
        if settings.game.has_teams:
            return f"{who} {matches} between teams of {settings.team_size} {where}."
        return f"{who} {count_of(settings.matches, 'duel')} {where}."

    @property
    def is_round_robin(self) -> bool:
        """Whether every pair of entrants meets in duels."""
        return not (self.free_for_all or self.rounds)

    def fixtures(self, names: Sequence[str]) -> list[Fixture]:
        """Return every match that these entrants must play."""
        if len(names) < 2:
            return []
        return self._free_for_all(names, self.free_for_all) if self.free_for_all else self._duels(names)

    def _draw(self, *purpose: object) -> int:
        return derive_seed("draw", self.settings.seed, *purpose)

    def _pairs(self, names: Sequence[str]) -> list[tuple[str, str]]:
        """Return the pairs that meet: all of them, or with `rounds` a random selection.

        For the selection, every pair draws a random number, and each entrant meets the others with whom it drew lowest.
        """
        pairs = list(combinations(names, 2))
        if self.rounds is None:
            return pairs
        met = dict.fromkeys(names, 0)
        chosen = set()
        for one, other in sorted(pairs, key=lambda pair: self._draw(*sorted(pair))):
            if min(met[one], met[other]) < self.rounds:
                chosen.add((one, other))
            met[one] += 1
            met[other] += 1
        return [pair for pair in pairs if pair in chosen]

    def _duels(self, names: Sequence[str]) -> list[Fixture]:
        """Return each pair's duels. The two swap seats after each match, and every pair gets the same seeds."""
        seeds = [derive_seed("tournament", self.settings.seed, number) for number in range(self.settings.matches)]
        return [
            Fixture(pair if number % 2 else pair[::-1], map_name, number, seed)
            for pair in self._pairs(names)
            for map_name in self.maps
            for number, seed in enumerate(seeds)
        ]

    def _free_for_all(self, names: Sequence[str], size: int) -> list[Fixture]:
        fixtures = []
        for host in names:
            for number in range(self.settings.matches):
                draws = {name: self._draw(host, number, name) for name in names}
                guests = sorted(set(names) - {host}, key=draws.__getitem__)[: size - 1]
                seated = tuple(sorted([host, *guests], key=lambda name: self._draw("seat", draws[name])))
                seed = derive_seed("tournament", self.settings.seed, host, number)
                fixtures += [Fixture(seated, map_name, number, seed) for map_name in self.maps]
        return fixtures

    def match(self, fixture: Fixture, bots: Mapping[str, Bot]) -> Match:
        """Build a fixture's match. Every entrant gets the same number of seats, and its seats are adjacent."""
        players = [bots[name] for name in fixture.names]
        if self.settings.game.has_teams:
            settings = replace(self.settings, opponents=self.settings.team_size)
            seats = settings.line_up(players[0], players[1], fixture.map)
        else:
            seats = tuple(bot.seat() for bot in players)
        return self.settings.match(seats, fixture.map, fixture.seed)
