"""Who meets whom in a tournament.

A match depends only on who is in it, and an entrant who is added brings no match in which it does not play.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match
from gamebots_client.play.modes import GATHER
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings


class Fixture(NamedTuple):
    names: tuple[str, ...]  # These are in the order of their seats.
    map: str
    number: int  # This counts a pair's matches on one map, or in a free-for-all those that one entrant hosts.
    seed: int


class MatchOutcome(NamedTuple):
    fixture: Fixture
    scores: list[int]  # This and the next are by entrant, so a team's are its totals.
    deaths: list[int]

    def wins(self, one: int, other: int) -> float:
        """A draw is half a win."""
        return 0.5 if self.scores[one] == self.scores[other] else float(self.scores[one] > self.scores[other])


@dataclass(frozen=True)
class TournamentFormat:
    trial: MatchSettings  # Each pair plays its `matches` on each of the maps.
    maps: tuple[str, ...]
    free_for_all: int | None = None  # A match has this many entrants, or all if they are fewer.
    rounds: int | None = None  # Each entrant meets at least this many others, in place of all of them.

    def __post_init__(self) -> None:
        if self.trial.mode == GATHER:
            raise BadInput("Defend and Gather has its own enemies, so bots cannot meet in it; run eval on each")
        if self.free_for_all and self.rounds:
            raise BadInput("--rounds is for pairs; in a free-for-all, --matches says how many each entrant hosts")

    def on(self, maps: Iterable[str]) -> "TournamentFormat":
        return replace(self, maps=tuple(dict.fromkeys(maps)))

    @property
    def is_round_robin(self) -> bool:
        return not (self.free_for_all or self.rounds)

    def fixtures(self, names: Sequence[str]) -> list[Fixture]:
        if len(names) < 2:
            return []
        return self._free_for_all(names) if self.free_for_all else self._duels(names)

    def _draw(self, *purpose: object) -> int:
        return derive_seed("draw", self.trial.seed, *purpose)

    def _pairs(self, names: Sequence[str]) -> list[tuple[str, str]]:
        """Every pair draws a lot, and each entrant meets the others with whom it drew the lowest."""
        pairs = list(combinations(names, 2))
        if self.rounds is None:
            return pairs
        met, chosen = dict.fromkeys(names, 0), set()
        for one, other in sorted(pairs, key=lambda pair: self._draw(*sorted(pair))):
            if min(met[one], met[other]) < self.rounds:
                chosen.add((one, other))
            met[one], met[other] = met[one] + 1, met[other] + 1
        return [pair for pair in pairs if pair in chosen]

    def _duels(self, names: Sequence[str]) -> list[Fixture]:
        """The two change seats from one match to the next. Every pair gets the same seeds."""
        seeds = [derive_seed("tournament", self.trial.seed, number) for number in range(self.trial.matches)]
        return [
            Fixture(pair if number % 2 else pair[::-1], map_name, number, seed)
            for pair in self._pairs(names)
            for map_name in self.maps
            for number, seed in enumerate(seeds)
        ]

    def _free_for_all(self, names: Sequence[str]) -> list[Fixture]:
        fixtures = []
        for host in names:
            for number in range(self.trial.matches):
                lots = {name: self._draw(host, number, name) for name in names}
                guests = sorted(set(names) - {host}, key=lots.__getitem__)[: (self.free_for_all or 0) - 1]
                seated = tuple(sorted([host, *guests], key=lambda name: self._draw("seat", lots[name])))
                seed = derive_seed("tournament", self.trial.seed, host, number)
                fixtures += [Fixture(seated, venue, number, seed) for venue in self.maps]
        return fixtures

    def match(self, fixture: Fixture, bots: Mapping[str, Bot]) -> Match:
        """Each entrant has as many seats as the others, and its seats are next to one another."""
        trial, players = self.trial, [bots[name] for name in fixture.names]
        seats = tuple(bot.seat() for bot in players)
        if trial.game.has_teams:
            seats = replace(trial, opponents=trial.team_size).line_up(players[0], players[1], fixture.map)
        return trial.match(seats, fixture.map, fixture.seed)
