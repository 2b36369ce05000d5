"""Ranks bots by their matches with one another."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from statistics import fmean
from typing import Any

from neatbots.estimates import NOT_NEGATIVE, UNLIMITED, Bounds, Estimate, mean_of, share_of, within
from neatbots.tournaments.fixtures import MatchOutcome, TournamentFormat
from neatbots.tournaments.ratings import rate

NOTHING = Estimate(0.0)
TIE_DECIMALS = 12  # Means that agree this far differ only by the order in which they were added up.


@dataclass(frozen=True)
class Standing:
    """One entrant's place in a tournament, and its figures with their 95% intervals."""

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
        return {
            "name": self.name,
            "wins": self.wins.mean,
            "score": self.score.mean,
            "deaths": self.deaths.mean,
            "wins_interval": self.wins.interval,
            "against": self.against,
            "rank": self.rank,
            "rating": self.rating and self.rating.mean,
            "rating_interval": self.rating and self.rating.interval,
            "matches": self.matches,
            "forfeit": self.forfeit,
        }

    def as_row(self) -> dict[str, Any]:
        """An entrant that played no match has no figures, so that a spreadsheet does not take them for results."""
        row: dict[str, Any] = {"name": self.name, "rank": self.rank}
        row.update(zip(("rating", "rating_low", "rating_high"), self.rating or (None, None, None)))
        row["matches"] = self.matches
        for key in ("wins", "score", "deaths"):
            row[key] = getattr(self, key).mean if self.matches else None
        return row | {"forfeit": self.forfeit}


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
            return Estimate(1.0), NOTHING, NOTHING
        return share_of(self.wins), _mean_by_round(self.scores, UNLIMITED), _mean_by_round(self.deaths, NOT_NEGATIVE)


def standings_of(
    names: Sequence[str], outcomes: Sequence[MatchOutcome], rules: TournamentFormat, forfeits: Mapping[str, str]
) -> list[Standing]:
    """The best come first, and those who forfeited last. The outcomes are of the matches between the rest."""
    remaining = [name for name in names if name not in forfeits]
    tallies = {name: _Tally() for name in remaining}
    for outcome in outcomes:
        for seat, name in enumerate(outcome.fixture.names):
            tallies[name].add(outcome, seat)
    ratings = rate(remaining, outcomes)
    figures_of = {name: tally.estimates() for name, tally in tallies.items()}

    def merit(name: str) -> tuple[float, ...]:
        """Where not all meet all, the share of wins depends on the draw, and the rating allows for that."""
        rating = ratings[name].mean if ratings and not rules.is_round_robin else 0.0
        wins, score, _ = figures_of[name]
        return rating, round(wins.mean, TIE_DECIMALS), round(score.mean, TIE_DECIMALS)

    standings = []
    merits = sorted(map(merit, remaining), reverse=True)
    for name in sorted(remaining, key=merit, reverse=True):
        tally = tallies[name]
        against = {other: fmean(tally.against[other]) for other in remaining if other in tally.against}
        against.update(dict.fromkeys(forfeits, 1.0))
        rank = merits.index(merit(name)) + 1
        standings.append(Standing(name, *figures_of[name], against, ratings.get(name), len(tally.wins), rank=rank))
    for name in names:
        if name in forfeits:
            against = {other: 0.0 for other in names if other != name}
            standings.append(Standing(name, NOTHING, NOTHING, NOTHING, against, forfeit=forfeits[name]))
    return standings


def match_rows(outcomes: Sequence[MatchOutcome]) -> list[dict[str, Any]]:
    """Return a row for each match, with columns for each of its entrants in the order of their seats."""
    rows = []
    for fixture, scores, deaths in outcomes:
        row = {"map": PurePath(fixture.map).name, "match": fixture.number, "match_seed": fixture.seed}
        for seat, figures in enumerate(zip(fixture.names, scores, deaths), 1):
            row.update(zip((f"entrant_{seat}", f"score_{seat}", f"deaths_{seat}"), figures))
        best = [name for name, score in zip(fixture.names, scores) if score == max(scores)]
        row["winner"] = best[0] if len(best) == 1 else ""
        rows.append(row)
    return rows
