"""Plays one bot against copies of another, on seeds that no training uses, and measures both sides."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import PurePath
from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play import tallies
from gamebots_client.play.match import Conditions, Match, Result
from gamebots_client.play.modes import RED
from neatbots.arenas.arena import Arena
from neatbots.estimates import NOT_NEGATIVE, SHARE, UNLIMITED, Estimate, mean_of, ratio_of, share_of
from neatbots.evaluation.teamwork import Teamwork, figures_as_data, flag_measures, teamwork_of
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings
from neatbots.training.evaluators import in_order

COUNTS = ("frags", "deaths", "score", "suicides", "damage_dealt", "damage_taken", "shots", "distance", "wall_bumps")
TIME_SHARES = {
    "still": "still_seconds",
    "spinning": "spinning_seconds",
    "out_of_ammo": "empty_seconds",
    "enemy_in_view": "contact_seconds",
}
WEAPON_USE = tuple(f"use_{name}" for name in WEAPON_NAMES)
SHARES = ("accuracy", "map_visited", *TIME_SHARES, "trapped", "strafing", *WEAPON_USE)
MEASURES = (*COUNTS, *SHARES, "pickups", "jumps", "dodges", "fighting_range")
TEAM_MEASURES = ("friendly_damage", "team_kills", "calls", "gathered", "spent")
NATIVE_MEASURES = ("frags", "deaths", "score")
RATIOS = ("frag_ratio", "frags_per_death", "score_ratio", "win_rate")

Side = list[dict[str, float]]  # The measures of the bot, or of its mean opponent, in each match.


def measures(result: Result, seats: slice | list[int], native: bool, has_flags: bool = False) -> dict[str, float]:
    """Return each measure's mean over these seats.

    A server tells only the score and the deaths of a native bot, so its score stands in for its frags. In a game
    with flags the score is too far from them, and they are left out.
    """
    rows = result.tallies[seats]
    if native:
        score = float(rows["score"].mean())
        known = {"deaths": float(rows["deaths"].mean()), "score": score}
        return known if has_flags else {"frags": score} | known
    seconds = np.maximum(rows["seconds"], 1e-9)
    columns: dict[str, Array] = {
        **{name: rows[name] for name in COUNTS},
        "accuracy": tallies.accuracy(rows),
        "pickups": tallies.pickups(rows),
        **{name: rows[tally] / seconds for name, tally in TIME_SHARES.items()},
        "map_visited": rows["points_visited"] / result.nav_points,
        "trapped": rows["trapped_windows"] / np.maximum(rows["windows"], 1),
        "strafing": rows["strafing_seconds"] / seconds,
        "jumps": rows["jumps"],
        "dodges": rows["dodges"],
        # Range and weapons are taken over the seats together, so that a seat which never fired does not count.
        "fighting_range": rows["range_seconds"].sum() / np.maximum(rows["fighting_seconds"].sum(), 1e-9),
    }
    for name, tally in zip(WEAPON_USE, tallies.WEAPON_TICKS):
        columns[name] = rows[tally].sum() / max(rows["firing_ticks"].sum(), 1)
    if result.teams:
        columns.update({name: rows[name] for name in TEAM_MEASURES})
    if has_flags:
        columns.update(flag_measures(rows))
    return {name: float(column.mean()) for name, column in columns.items()}


def win_of(result: Result) -> float:
    """Return the first seat's share of the win. Without teams, the highest scores share it.

    A draw between teams is half a win. In a game with endings of its own, such as running out of time, it is none.
    """
    if not result.teams:
        scores = result.tallies["score"]
        best = scores == scores.max()
        return float(best[0] / np.count_nonzero(best))
    if result.winner is None and not result.ending:
        return 0.5
    return float(result.winner == result.teams[0])


def own_score_first(result: Result) -> list[int]:
    """Return the score of the first seat's team, and then the other team's."""
    scores = list(result.team_scores)
    return scores[::-1] if result.teams and result.teams[0] != RED else scores


def _is_native(side: Side) -> bool:
    return bool(side) and side[0].keys() <= set(NATIVE_MEASURES)


def _column(side: Side, measure: str) -> list[float]:
    return [match[measure] for match in side]


@dataclass(frozen=True)
class Evaluation:
    """The raw measures of a series of matches. Each list has an entry for each match, or else is empty.

    Attributes:
        map: The map that was played, or the maps joined by commas.
        bot: The bot's measures by name. For a team, they are means over its members.
        opponents: The mean opponent's measures. The list is empty if the bot played alone.
        wins: The bot's share of the win, from 0 to 1.
        team_scores: The bot's team's score and the other's. Only a game of rival teams has them.
        levels: The name of the match's map.
        endings: How the match ended. Only a game that can end in several ways has them.
        settings: The settings that the matches were played with.
    """

    map: str
    bot: Side
    opponents: Side
    wins: list[float] = field(default_factory=list)
    team_scores: list[list[int]] = field(default_factory=list)
    levels: list[str] = field(default_factory=list)
    endings: list[str] = field(default_factory=list)
    settings: MatchSettings = field(default_factory=MatchSettings)

    @staticmethod
    def estimates(side: Side) -> dict[str, Estimate]:
        """Estimate the mean of each measure, given either `bot` or `opponents` as the `side`."""
        if not side:
            return {}
        limits = dict.fromkeys(SHARES, SHARE) | {"score": UNLIMITED}
        if _is_native(side):
            limits["frags"] = UNLIMITED
        return {name: mean_of(_column(side, name), limits.get(name, NOT_NEGATIVE)) for name in side[0]}

    @property
    def by_score(self) -> bool:
        """Whether either side is a native bot. Its frags are then unknown, so scores are compared in their place."""
        return _is_native(self.bot) or _is_native(self.opponents)

    @property
    def win_rate(self) -> Estimate | None:
        """The share of the matches that the bot won, or None if it played alone."""
        return share_of(self.wins) if self.wins and self.opponents else None

    @property
    def score_ratio(self) -> Estimate:
        """The bot's total score divided by the mean opponent's."""
        return ratio_of(_column(self.bot, "score"), _column(self.opponents, "score"), UNLIMITED)

    @property
    def frag_ratio(self) -> Estimate:
        """The bot's total frags divided by the mean opponent's, or the score ratio if either side is native."""
        if self.by_score:
            return self.score_ratio
        return ratio_of(_column(self.bot, "frags"), _column(self.opponents, "frags"))

    @property
    def frags_per_death(self) -> Estimate:
        """The bot's total frags divided by its total deaths."""
        gains = "score" if _is_native(self.bot) else "frags"
        return ratio_of(_column(self.bot, gains), _column(self.bot, "deaths"))

    @property
    def record(self) -> tuple[int, int, int]:
        """How many matches the bot won outright, drew and lost."""
        won, lost = self.wins.count(1.0), self.wins.count(0.0)
        return won, len(self.wins) - won - lost, lost

    def teamwork(self) -> tuple[Teamwork | None, Teamwork | None]:
        """Return how the bot's team and the other play for flags. A native side, or a game without flags, has None."""

        def of_side(side: Side, place: int) -> Teamwork | None:
            if not (side and self.settings.game.has_flags) or _is_native(side):
                return None
            return teamwork_of(side, [scores[place] for scores in self.team_scores], self.settings.seconds)

        return of_side(self.bot, 0), of_side(self.opponents, 1)

    def ratios(self) -> dict[str, Estimate | None]:
        """Return each figure in `RATIOS` by its name. They are all None for a bot that played alone."""
        return {name: getattr(self, name) if self.opponents else None for name in RATIOS}

    def verdict(self) -> str:
        """Return the ratios in words, such as "1.20 ± 0.10 times the mean opponent's frags, ..."."""
        ratios = f"{self.frag_ratio.show()} times the mean opponent's frags, {self.score_ratio.show()} times its score"
        if self.by_score:
            ratios = f"{self.score_ratio.show()} times the mean opponent's score"
        return f"{ratios}, {self.frags_per_death.show()} {'points' if _is_native(self.bot) else 'frags'} per death"

    def by_level(self) -> dict[str, dict[str, Any]]:
        """Return each level's number of `games`, its `win_rate`, and how many games ended in each way."""
        rows = {}
        for level in dict.fromkeys(self.levels):
            wins = [won for won, name in zip(self.wins, self.levels) if name == level]
            endings = [ending for ending, name in zip(self.endings, self.levels) if name == level]
            rows[level] = {"games": len(wins), "win_rate": float(np.mean(wins)), **self._count_endings(endings)}
        return rows

    def _count_endings(self, endings: list[str]) -> dict[str, int]:
        return {ending: endings.count(ending) for ending in self.settings.game.endings}

    def match_rows(self) -> list[dict[str, Any]]:
        """Return a row for each match, with its seed, its outcome and the measures of both sides."""
        rows = []
        for number, level in enumerate(self.levels):
            row: dict[str, Any] = {"match": number, "match_seed": _match_seed(self.settings, number), "map": level}
            if self.opponents:
                row["won"] = self.wins[number]
            if self.endings:
                row["ending"] = self.endings[number]
            if self.team_scores:
                row["team_score"], row["opponent_team_score"] = self.team_scores[number]
            rows.append(row | self.measures_in(number))
        return rows

    def measures_in(self, number: int) -> dict[str, float]:
        """Return the bot's measures in one match, and then the mean opponent's, whose names begin with opponent_."""
        others = self.opponents[number] if self.opponents else {}
        return self.bot[number] | {f"opponent_{name}": value for name, value in others.items()}

    def as_data(self) -> dict[str, Any]:
        """Return the means as plain data. Their intervals are under the key `intervals`, in the same shape."""
        data: dict[str, Any] = {}
        intervals: dict[str, Any] = {}
        unknown = dict.fromkeys(("accuracy", "distance"))  # These are null for native bots.
        for key, side in (("bot", self.bot), ("opponents", self.opponents)):
            estimates = self.estimates(side)
            data[key] = unknown | {name: estimate.mean for name, estimate in estimates.items()}
            intervals[key] = {name: estimate.interval for name, estimate in estimates.items()}
        for name, ratio in self.ratios().items():
            data[name] = ratio.mean if ratio else None
            intervals[name] = ratio.interval if ratio else None
        if self.team_scores:
            data["team_scores"] = np.mean(self.team_scores, axis=0).tolist()
            data["record"] = dict(zip(("won", "drawn", "lost"), self.record))
        if self.settings.game.has_flags:
            sides = zip(("bot", "opponents"), self.teamwork())
            data["teamwork"] = {key: figures_as_data(figures) if figures else None for key, figures in sides}
        if self.endings:
            data["levels"] = self.by_level()
            data["endings"] = self._count_endings(self.endings)
        return data | {"intervals": intervals}


def _match_seed(settings: MatchSettings, number: int) -> int:
    return derive_seed("evaluation", settings.seed, number)


def matches_of(
    bot: Bot, against: Bot, settings: MatchSettings, arena: Arena, conditions: Conditions | None = None
) -> list[Match]:
    """Return the matches of an evaluation, which take its maps in turn."""
    maps = [arena.find_map(name) for name in settings.maps()]
    line_ups = [(name, settings.line_up(bot, against, name)) for name in maps]
    return [
        settings.match(settings.in_turn(seats, number), name, _match_seed(settings, number), conditions)
        for number, (name, seats) in zip(range(settings.matches), cycle(line_ups))
    ]


def evaluate(
    bot: Bot,
    against: Bot,
    settings: MatchSettings,
    arena: Arena,
    on_match: Callable[[], None] = lambda: None,
    conditions: Conditions | None = None,
) -> Evaluation:
    """Play the matches that `settings` describes. `on_match` is called as each ends.

    Without `conditions`, the matches have those of the game as it is shipped.
    """
    matches = matches_of(bot, against, settings, arena, conditions)
    results = in_order(arena.play(matches), on_match)

    def measure_side(seats: slice) -> Side:
        players = matches[0].seats[seats]
        is_native = any(player.native for player in players)
        return [measures(result, seats, is_native, settings.game.has_flags) for result in results] if players else []

    own_seats = matches[0].teams.count(RED) or 1  # The bot is red in the first match.
    return Evaluation(
        map=", ".join(arena.find_map(name) for name in settings.maps()),
        bot=measure_side(slice(own_seats)),
        opponents=measure_side(slice(own_seats, None)),
        wins=[win_of(result) for result in results],
        team_scores=[own_score_first(result) for result in results] if settings.game.has_rival_teams else [],
        levels=[PurePath(match.map).name for match in matches],
        endings=[result.ending for result in results] if settings.game.endings else [],
        settings=settings,
    )
