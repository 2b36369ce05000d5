"""Plays one bot against copies of another, on seeds that no training uses."""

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
from gamebots_client.play.match import Match, Result
from gamebots_client.play.modes import GATHER, RED
from gamebots_client.play.tallies import WEAPON_TICKS
from gamebots_sim.modes.gather import ENDINGS
from neatbots.arenas.arena import Arena
from neatbots.estimates import NOT_NEGATIVE, SHARE, UNLIMITED, Estimate, mean_of, ratio_of, share_of
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings

COUNTS = ("frags", "deaths", "score", "suicides", "damage_dealt", "damage_taken", "shots", "distance", "wall_bumps")
TIME_SHARES = {
    "still": "still_seconds",
    "spinning": "spinning_seconds",
    "out_of_ammo": "empty_seconds",
    "enemy_in_view": "contact_seconds",
}
OF_TEAMS = ("friendly_damage", "team_kills", "calls", "gathered", "spent")
RATIOS = ("frag_ratio", "frags_per_death", "score_ratio", "win_rate")
KNOWN_OF_NATIVES = ("frags", "deaths", "score")

WEAPON_USE = tuple(f"use_{name}" for name in WEAPON_NAMES)
SHARES = ("accuracy", "map_visited", *TIME_SHARES, "trapped", "strafing", *WEAPON_USE)
MEASURES = (*COUNTS, *SHARES, "pickups", "jumps", "dodges", "fighting_range")


def _is_native(side: list[dict[str, float]]) -> bool:
    return bool(side) and side[0].keys() == set(KNOWN_OF_NATIVES)


def measures(result: Result, seats: slice | list[int], native: bool) -> dict[str, float]:
    """The means over these seats. A native bot's score stands in for its frags, and little else is known of it."""
    rows = result.tallies[seats]
    columns: dict[str, Array] = {name: rows[name] for name in COUNTS}
    columns |= {"accuracy": tallies.accuracy(rows), "pickups": tallies.pickups(rows)}
    columns |= {name: rows[seconds] / np.maximum(rows["seconds"], 1e-9) for name, seconds in TIME_SHARES.items()}
    columns["map_visited"] = rows["points_visited"] / result.nav_points
    columns["trapped"] = rows["trapped_windows"] / np.maximum(rows["windows"], 1)
    columns["strafing"] = rows["strafing_seconds"] / np.maximum(rows["seconds"], 1e-9)
    columns |= {"jumps": rows["jumps"], "dodges": rows["dodges"]}
    # These two are taken over the seats together, so that a seat which never fired does not count.
    columns["fighting_range"] = rows["range_seconds"].sum() / np.maximum(rows["fighting_seconds"].sum(), 1e-9)
    columns |= {
        use: rows[ticks].sum() / max(rows["firing_ticks"].sum(), 1) for use, ticks in zip(WEAPON_USE, WEAPON_TICKS)
    }
    columns |= {name: rows[name] for name in OF_TEAMS if result.teams}
    if native:
        columns = {name: columns["score" if name == "frags" else name] for name in KNOWN_OF_NATIVES}
    return {name: float(column.mean()) for name, column in columns.items()}


def win_of(result: Result) -> float:
    """The first seat wins with the highest score, and shares the win with any that equal it.

    A draw between teams is half a win, but running out of time in Defend and Gather is none.
    """
    if result.teams:
        return 0.5 if result.winner is None and not result.ending else float(result.winner == result.teams[0])
    scores = result.tallies["score"]
    return float((scores[0] == scores.max()) / np.count_nonzero(scores == scores.max()))


@dataclass(frozen=True)
class Evaluation:
    map: str
    bot: list[dict[str, float]]  # There is an entry for each match.
    opponents: list[dict[str, float]]  # This is empty if the bot played alone.
    wins: list[float] = field(default_factory=list)
    # Each match has an entry in the first of these in team deathmatch, and in the other two in Defend and Gather.
    team_scores: list[list[int]] = field(default_factory=list)
    levels: list[str] = field(default_factory=list)
    endings: list[str] = field(default_factory=list)

    def by_level(self) -> dict[str, dict[str, Any]]:
        """For each level of Defend and Gather: its `games`, its `win_rate`, and how many ended in each way."""
        rows = {}
        for level in dict.fromkeys(self.levels):
            games = [number for number, name in enumerate(self.levels) if name == level]
            endings = [self.endings[number] for number in games]
            rows[level] = {"games": len(games), "win_rate": float(np.mean([self.wins[number] for number in games]))}
            rows[level] |= {ending: endings.count(ending) for ending in ENDINGS}
        return rows

    @property
    def win_rate(self) -> Estimate | None:
        return share_of(self.wins) if self.wins and self.opponents else None

    def estimates(self, side: list[dict[str, float]]) -> dict[str, Estimate]:
        if not side:
            return {}
        limits = dict.fromkeys(SHARES, SHARE) | dict.fromkeys(["score", *["frags"] * _is_native(side)], UNLIMITED)
        return {name: mean_of([match[name] for match in side], limits.get(name, NOT_NEGATIVE)) for name in side[0]}

    @property
    def by_score(self) -> bool:
        """A native bot's frags are unknown. Its score counts suicides too, so it is compared only with a score."""
        return _is_native(self.bot) or _is_native(self.opponents)

    @property
    def score_ratio(self) -> Estimate:
        return ratio_of([match["score"] for match in self.bot], [match["score"] for match in self.opponents], UNLIMITED)

    @property
    def frag_ratio(self) -> Estimate:
        if self.by_score:
            return self.score_ratio
        return ratio_of([match["frags"] for match in self.bot], [match["frags"] for match in self.opponents])

    @property
    def frags_per_death(self) -> Estimate:
        return ratio_of([match["frags"] for match in self.bot], [match["deaths"] for match in self.bot])

    def verdict(self) -> str:
        """Returns the ratios as the end of a sentence."""
        ratios = f"{self.frag_ratio.show()} times the mean opponent's frags, {self.score_ratio.show()} times its score"
        if self.by_score:
            ratios = f"{self.score_ratio.show()} times the mean opponent's score"
        return f"{ratios}, {self.frags_per_death.show()} {'points' if _is_native(self.bot) else 'frags'} per death"

    def match_rows(self, seed: int) -> list[dict[str, Any]]:
        """A row for each match, with the bot's measures and the mean opponent's. `seed` is the trial's."""
        rows = []
        for number, own in enumerate(self.bot):
            row: dict[str, Any] = {"match": number, "match_seed": _seed_of(seed, number)}
            row["map"] = self.levels[number] if self.levels else PurePath(self.map).name
            row |= {"won": self.wins[number]} if self.wins and self.opponents else {}
            row |= {"ending": self.endings[number]} if self.endings else {}
            row |= dict(
                zip(("team_score", "opponent_team_score"), self.team_scores[number] if self.team_scores else ())
            )
            others = self.opponents[number] if self.opponents else {}
            rows.append(row | own | {f"opponent_{name}": value for name, value in others.items()})
        return rows

    def as_data(self) -> dict[str, Any]:
        sides = {"bot": self.estimates(self.bot), "opponents": self.estimates(self.opponents)}
        ratios = {name: getattr(self, name) if self.opponents else None for name in RATIOS}
        unknown = dict.fromkeys(("accuracy", "distance"))  # These are null for native bots.
        data: dict[str, Any] = {
            side: unknown | {name: e.mean for name, e in found.items()} for side, found in sides.items()
        }
        intervals = {side: {name: e.interval for name, e in found.items()} for side, found in sides.items()}
        data |= {name: estimate and estimate.mean for name, estimate in ratios.items()}
        if self.team_scores:
            data["team_scores"] = np.mean(self.team_scores, axis=0).tolist()
        if self.endings:
            data |= {"levels": self.by_level(), "endings": {one: self.endings.count(one) for one in ENDINGS}}
        return data | {"intervals": intervals | {name: one and one.interval for name, one in ratios.items()}}


def _seed_of(seed: int, number: int) -> int:
    return derive_seed("evaluation", seed, number)


def matches_of(bot: Bot, against: Bot, trial: MatchSettings, arena: Arena) -> list[Match]:
    maps = [arena.find_map(name) for name in trial.maps()]
    line_ups = [(name, trial.line_up(bot, against, name)) for name in maps]
    return [
        trial.match(seats, name, _seed_of(trial.seed, number))
        for number, (name, seats) in zip(range(trial.matches), cycle(line_ups))
    ]


def evaluate(
    bot: Bot, against: Bot, trial: MatchSettings, arena: Arena, on_match: Callable[[], None] = lambda: None
) -> Evaluation:
    matches, mode = matches_of(bot, against, trial, arena), trial.mode
    venues = [arena.find_map(name) for name in trial.maps()]
    results = {}
    for number, result in arena.play(matches):
        results[number] = result
        on_match()
    ordered = [results[number] for number in range(trial.matches)]
    seats, is_gather = matches[0].seats, mode == GATHER
    own = matches[0].teams.count(RED) or 1
    natives = [any(seat.native for seat in side) for side in (seats[:own], seats[own:])]
    return Evaluation(
        ", ".join(venues),
        [measures(result, slice(0, own), natives[0]) for result in ordered],
        [measures(result, slice(own, None), natives[1]) for result in ordered if len(seats) > own],
        [*map(win_of, ordered)],
        [list(result.team_scores) for result in ordered if result.teams and not is_gather],
        [PurePath(match.map).name for match in matches if is_gather],
        [result.ending for result in ordered if is_gather],
    )
