"""Figures of how a team plays together, which are worked out from its measures in a series of matches."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from neatbots.estimates import NOT_NEGATIVE, SHARE, Bounds, Estimate, ratio_of

# The measures that a game with flags adds. Each is a mean over a team's players, except `team_takes`.
FLAG_MEASURES = (
    *("takes", "captures", "returns", "carrier_frags", "team_takes", "recoveries"),
    *("carrying_seconds", "escorted_seconds", "flag_away_seconds", "recovery_seconds", "unguarded_seconds"),
)


def flag_measures(tallies: Array) -> dict[str, Array]:
    """Return each of FLAG_MEASURES for one team's tallies."""
    # A bot misses a take if the flag is back before the bot respawns, so the team's highest count is the best one.
    return {name: tallies[name] for name in FLAG_MEASURES} | {"team_takes": tallies["team_takes"].max()}


@dataclass(frozen=True, kw_only=True)
class Teamwork:
    """How one team plays capture the flag. Each figure is an `Estimate`, or None if what it measures never happened.

    Attributes:
        captures_per_take: The team's captures, divided by the times that it took the enemy's flag from its base.
        recovery_seconds: The mean game seconds from losing its own flag until that came home without a capture.
        escorted: The share of its carriers' time in which a living teammate was within 1,000 UU.
        unguarded: The share of its flag's time at home in which none of its players was within 1,000 UU of that.
    """

    captures_per_take: Estimate | None
    recovery_seconds: Estimate | None
    escorted: Estimate | None
    unguarded: Estimate | None


def teamwork_of(matches: Sequence[Mapping[str, float]], captures: Sequence[int], seconds: float) -> Teamwork:
    """Work out the figures from a team's measures and captures in matches that lasted `seconds` each."""
    column = {name: np.array([match[name] for match in matches]) for name in FLAG_MEASURES}
    return Teamwork(
        captures_per_take=rate_of(np.array(captures), column["team_takes"], SHARE),
        recovery_seconds=rate_of(column["recovery_seconds"], column["recoveries"], NOT_NEGATIVE),
        escorted=rate_of(column["escorted_seconds"], column["carrying_seconds"], SHARE),
        unguarded=rate_of(column["unguarded_seconds"], seconds - column["flag_away_seconds"], SHARE),
    )


@dataclass(frozen=True, kw_only=True)
class MisledResult:
    """How a team did against a copy of itself whose bots were told of another match's teammates and calls.

    A team that ignores its teammates wins as often as it loses.

    Attributes:
        won: The matches that the team won.
        drawn: The matches that ended level.
        lost: The matches that its misled copy won.
        win_rate: The share of the matches that the team won, with a draw as half a win.
        team_scores: The mean scores of the team and of its misled copy.
        escorted: The share of its carriers' time with a teammate within 1,000 UU, or None if it carried no flag.
        escorted_by_chance: That share if the teammates had been where they were in the other match. Routes that are
            merely shared raise both figures, so only the difference shows escorting.
    """

    won: int
    drawn: int
    lost: int
    win_rate: Estimate
    team_scores: tuple[float, float]
    escorted: Estimate | None
    escorted_by_chance: Estimate | None


def rate_of(amounts: Array, occasions: Array, limits: Bounds) -> Estimate | None:
    """Estimate the ratio of two totals over a series of matches, or return None if the second total is zero."""
    if occasions.sum() <= 0:
        return None
    scale = max(2 / occasions.sum(), 1.0)  # `ratio_of` would take a total under 1 for 1.
    mean, low, high = ratio_of(amounts * scale, occasions * scale, limits)
    return Estimate(min(mean, limits[1]), low if low is None else min(low, limits[1]), high)


def figures_as_data(figures: Teamwork | MisledResult) -> dict[str, Any]:
    """Return the figures as plain data, with the estimates' intervals under the key `intervals`."""
    values = {field.name: getattr(figures, field.name) for field in fields(figures)}
    estimates = {name: value for name, value in values.items() if isinstance(value, Estimate)}
    intervals = {name: estimate.interval for name, estimate in estimates.items()}
    return values | {name: estimate.mean for name, estimate in estimates.items()} | {"intervals": intervals}
