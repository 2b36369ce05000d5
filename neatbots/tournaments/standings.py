"""Ranks bots by their matches with one another."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from statistics import fmean
from typing import Any

from gamebots_client.kernels.records import Array
from neatbots.arenas.arena import Arena
from neatbots.estimates import NOT_NEGATIVE, UNLIMITED, Bounds, Estimate, mean_of, share_of, within
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings
from neatbots.tournaments.fixtures import Fixture, MatchOutcome, TournamentFormat
from neatbots.tournaments.ratings import rate

NOTHING = Estimate(0.0, None)
TIE_DECIMALS = 12  # Means that agree this far differ only by the order in which they were added up.


@dataclass(frozen=True)
class Standing:
    name: str
    wins: Estimate  # This is the share of its duels that it won, with a draw as a half.
    score: Estimate  # The score is per duel.
    deaths: Estimate
    against: dict[str, float]  # This has the share of wins against each other bot that it met.
    rating: Estimate | None = None
    matches: int = 0
    forfeit: str | None = None  # This is the cause, if it forfeited.
    rank: int | None = None  # Tied entrants share a rank, and one that forfeited has none.

    def as_data(self) -> dict[str, Any]:
        means = {key: getattr(self, key).mean for key in ("wins", "score", "deaths")}
        rating = {"rating": self.rating and self.rating.mean, "rating_interval": self.rating and self.rating.interval}
        more = {"rank": self.rank, **rating, "matches": self.matches, "forfeit": self.forfeit}
        return {"name": self.name, **means, "wins_interval": self.wins.interval, "against": self.against, **more}


def outcome_of(fixture: Fixture, scores: Array, deaths: Array) -> MatchOutcome:
    """The arrays are by seat."""
    return MatchOutcome(
        fixture, *[column.reshape(len(fixture.names), -1).sum(axis=1).tolist() for column in (scores, deaths)]
    )


def play_fixtures(
    bots: Sequence[Bot], rules: TournamentFormat, arena: Arena, on_match: Callable[[], None]
) -> list[MatchOutcome]:
    by_name = {bot.name: bot for bot in bots}
    fixtures, outcomes = rules.fixtures(list(by_name)), {}
    for place, result in arena.play([rules.match(fixture, by_name) for fixture in fixtures]):
        outcomes[place] = outcome_of(fixtures[place], result.tallies["score"], result.tallies["deaths"])
        on_match()
    return [outcomes[place] for place in range(len(fixtures))]


def run_tournament(
    bots: Sequence[Bot], trial: MatchSettings, arena: Arena, on_match: Callable[[], None] = lambda: None
) -> list[Standing]:
    """The best first. Each pair plays `trial.matches` duels, and the higher score wins. Names must differ.

    In team deathmatch each bot makes a team, and the scores and deaths are its teams'.
    """
    rules = TournamentFormat(trial, (arena.find_map(trial.map),))
    return standings_of([bot.name for bot in bots], play_fixtures(bots, rules, arena, on_match), rules, {})


def _mean_by_round(rounds: Mapping[int, list[int]], limits: Bounds) -> Estimate:
    """The mean of all matches. A round is one sample for the interval, so that unequal opponents do not widen it."""
    mean = fmean(value for values in rounds.values() for value in values)
    return within(limits, mean, mean_of([fmean(values) for values in rounds.values()]).margin)


class _Tally:
    """One entrant's results."""

    def __init__(self) -> None:
        self.wins: list[float] = []
        self.scores: dict[int, list[int]] = defaultdict(list)  # This and the next are by round.
        self.deaths: dict[int, list[int]] = defaultdict(list)
        self.against: dict[str, list[float]] = defaultdict(list)

    def add(self, outcome: MatchOutcome, seat: int) -> None:
        """In a free-for-all, a match is won by the share of the others whom it outscored."""
        names = outcome.fixture.names
        shares = {name: outcome.wins(seat, other) for other, name in enumerate(names) if other != seat}
        for name, share in shares.items():
            self.against[name].append(share)
        self.wins.append(sum(shares.values()) / len(shares))
        self.scores[outcome.fixture.number].append(outcome.scores[seat])
        self.deaths[outcome.fixture.number].append(outcome.deaths[seat])

    def estimates(self) -> tuple[Estimate, Estimate, Estimate]:
        """Its share of wins, its score and its deaths."""
        if not self.wins:  # All the others forfeited.
            return Estimate(1.0, None), NOTHING, NOTHING
        return share_of(self.wins), _mean_by_round(self.scores, UNLIMITED), _mean_by_round(self.deaths, NOT_NEGATIVE)


def standings_of(
    names: Sequence[str], outcomes: Sequence[MatchOutcome], rules: TournamentFormat, forfeits: Mapping[str, str]
) -> list[Standing]:
    """The best come first, and those who forfeited last. The outcomes are of the matches between the rest."""
    sound = [name for name in names if name not in forfeits]
    tallies = {name: _Tally() for name in sound}
    for outcome in outcomes:
        for seat, name in enumerate(outcome.fixture.names):
            tallies[name].add(outcome, seat)
    ratings = rate(sound, outcomes)
    figures_of = {name: tally.estimates() for name, tally in tallies.items()}

    def merit(name: str) -> tuple[float, ...]:
        """Where not all meet all, the share of wins depends on the draw, and the rating allows for that."""
        rating = ratings[name].mean if ratings and not rules.is_round_robin else 0.0
        wins, score, _ = figures_of[name]
        return rating, round(wins.mean, TIE_DECIMALS), round(score.mean, TIE_DECIMALS)

    standings, merits = [], sorted(map(merit, sound), reverse=True)
    for name in sorted(sound, key=merit, reverse=True):
        met = tallies[name].against
        against = {other: fmean(met[other]) for other in sound if other in met}
        played = len(tallies[name].wins)
        rank = merits.index(merit(name)) + 1
        won, score, died = figures_of[name]
        walkovers = dict.fromkeys(forfeits, 1.0)
        standings.append(Standing(name, won, score, died, against | walkovers, ratings.get(name), played, rank=rank))
    return standings + [
        Standing(
            name, NOTHING, NOTHING, NOTHING, {other: 0.0 for other in names if other != name}, forfeit=forfeits[name]
        )
        for name in names
        if name in forfeits
    ]


def match_rows(outcomes: Sequence[MatchOutcome]) -> Iterator[dict[str, Any]]:
    """A row for each match, with columns for each of its entrants in the order of their seats."""
    for fixture, scores, deaths in outcomes:
        best = [name for name, score in zip(fixture.names, scores) if score == max(scores)]
        row = {"map": PurePath(fixture.map).name, "match": fixture.number, "match_seed": fixture.seed}
        for seat, figures in enumerate(zip(fixture.names, scores, deaths), 1):
            row |= dict(zip((f"entrant_{seat}", f"score_{seat}", f"deaths_{seat}"), figures))
        yield row | {"winner": best[0] if len(best) == 1 else ""}
