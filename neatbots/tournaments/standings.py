"""Turns the outcomes of a tournament's matches into standings."""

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
    """One entrant's place in a tournament, and its figures with their 95% intervals.

    Attributes:
        name: The entrant's name.
        wins: The share of its matches that it won, from 0 to 1. A draw is half a win.
        score: Its mean score in a match.
        deaths: Its mean deaths in a match.
        against: Its share of wins against each entrant that it met, by name. An entrant that forfeited counts as
            beaten.
        rating: Its Bradley-Terry rating on Elo's scale, where the mean is 1500, or None if it played no match.
        matches: The number of its matches that count.
        forfeit: The cause of its forfeit, or None if it did not forfeit.
        rank: Its place, from 1. Tied entrants share a rank, and one that forfeited has None.
    """

    name: str
    wins: Estimate
    score: Estimate
    deaths: Estimate
    against: dict[str, float]
    rating: Estimate | None = None
    matches: int = 0
    forfeit: str | None = None
    rank: int | None = None

    def as_data(self) -> dict[str, Any]:
        """Return the standing as it appears in the JSON of `neatbots tournament`."""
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
        """Return the standing as a row of the grade book.

        An entrant that played no match has None for its figures, so that a spreadsheet does not take zeros for results.
        """
        row: dict[str, Any] = {"name": self.name, "rank": self.rank}
        row.update(zip(("rating", "rating_low", "rating_high"), self.rating or (None, None, None)))
        row["matches"] = self.matches
        for key in ("wins", "score", "deaths"):
            row[key] = getattr(self, key).mean if self.matches else None
        return row | {"forfeit": self.forfeit}


def _mean_by_round(rounds: Mapping[int, list[int]], limits: Bounds) -> Estimate:
    """Estimate the mean of all matches. Each round is one sample, so unequal opponents do not widen the interval."""
    mean = fmean(value for values in rounds.values() for value in values)
    return within(limits, mean, mean_of([fmean(values) for values in rounds.values()]).margin)


class _Tally:
    """One entrant's results."""

    def __init__(self) -> None:
        self.wins: list[float] = []
        self.scores: dict[int, list[int]] = defaultdict(list)  # Scores and deaths are kept by round.
        self.deaths: dict[int, list[int]] = defaultdict(list)
        self.against: dict[str, list[float]] = defaultdict(list)

    def add(self, outcome: MatchOutcome, seat: int) -> None:
        """Count one match. In a free-for-all, the entrant wins the share of the other players that it outscored."""
        names = outcome.fixture.names
        shares = {name: outcome.wins(seat, other) for other, name in enumerate(names) if other != seat}
        for name, share in shares.items():
            self.against[name].append(share)
        self.wins.append(sum(shares.values()) / len(shares))
        self.scores[outcome.fixture.number].append(outcome.scores[seat])
        self.deaths[outcome.fixture.number].append(outcome.deaths[seat])

    def estimates(self) -> tuple[Estimate, Estimate, Estimate]:
        """Return the entrant's share of wins, its mean score and its mean deaths."""
        if not self.wins:  # All the others forfeited.
            return Estimate(1.0), NOTHING, NOTHING
        return share_of(self.wins), _mean_by_round(self.scores, UNLIMITED), _mean_by_round(self.deaths, NOT_NEGATIVE)


def standings_of(
    names: Sequence[str], outcomes: Sequence[MatchOutcome], rules: TournamentFormat, forfeits: Mapping[str, str]
) -> list[Standing]:
    """Rank the entrants, with the best first and those who forfeited last.

    `outcomes` has only the matches between entrants who did not forfeit, and `forfeits` has the others' causes by name.
    """
    remaining = [name for name in names if name not in forfeits]
    tallies = {name: _Tally() for name in remaining}
    for outcome in outcomes:
        for seat, name in enumerate(outcome.fixture.names):
            tallies[name].add(outcome, seat)
    ratings = rate(remaining, outcomes)
    figures_of = {name: tally.estimates() for name, tally in tallies.items()}

    def merit(name: str) -> tuple[float, ...]:
        """Return an entrant's sort key. Unless all pairs meet, wins depend on the draw, so the rating leads."""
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
