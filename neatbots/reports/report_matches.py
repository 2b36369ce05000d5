"""Plays the champion's new matches for a report, and builds the sections that describe them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.match import Result
from gamebots_client.play.modes import RED
from gamebots_sim.maps.loading import find_map
from neatbots.players.bot_files import Bot
from neatbots.plurals import count_of
from neatbots.progress import progress_meter
from neatbots.recordings.replays.filming import fresh_match, record_match
from neatbots.recordings.replays.replay import Replay
from neatbots.reports.charts.play import heat_map, score_chart, weapons_chart
from neatbots.reports.section import Section
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.schema import Config

MATCHES, TEAM_MATCHES, SECONDS, OPPONENTS = 5, 4, 300.0, 5
DEATH_CELLS = 22  # Deaths are few, so they are counted in larger cells.


class ReportMatches(NamedTuple):
    """What the champion's new matches showed."""

    summary: str
    sections: list[Section]
    replays: Sequence[Replay]
    shown: Replay  # The replay that is embedded in the page.


def play_matches(champion: Bot, config: Config, map_name: str | None, progress: bool) -> ReportMatches:
    """Play the champion against the game's usual opponent or own enemies, on `map_name` or where it was tested."""
    maps = [find_map(map_name or name or config.game.default_map) for name in config.test_maps()]
    has_teams = config.game.has_teams
    count = max(len(maps), TEAM_MATCHES if has_teams else MATCHES)
    opponents = config.team_size if has_teams else OPPONENTS
    against = find_bot(config.game.opponent)
    played = []
    with progress_meter("match", count, progress) as meter:
        for seed in range(count):
            place = maps[seed % len(maps)]
            match = fresh_match(champion, against, opponents, place, SECONDS, seed, config.mode, config.team_size)
            played.append(record_match(match))
            meter.advance()
    replays, results = zip(*played)
    if has_teams:
        return _describe_team(replays, results, config, shown=len(maps) // 2)
    return _describe_player(replays, results)


def _describe_team(replays: Sequence[Replay], results: Sequence[Result], config: Config, shown: int) -> ReportMatches:
    level = replays[shown].level
    matches = f"matches on {level.name} against {config.team_size} x {config.game.opponent}"
    if config.game.has_own_enemies:
        matches = f"games of {config.game.title}"
    summary = f"The champion won {sum(result.winner == RED for result in results)} of {len(results)} new {matches}."
    if config.game.has_flags:
        summary += " " + _describe_flag_play(results)
    is_own = np.array(results[shown].teams) == RED
    poses = np.concatenate([frame.poses[is_own] for frame in replays[shown].frames])
    visits = heat_map(level, poses["location"][poses["alive"]], BATCH_PERIOD, "seconds")
    sections = [
        Section("Where the team goes", f"Time spent in one match on {level.name}.", visits),
        Section(config.game.score_title, "Through each of the champion's new matches.", score_chart(replays)),
    ]
    return ReportMatches(summary, sections, replays, replays[shown])


def _describe_flag_play(results: Sequence[Result]) -> str:
    own = np.concatenate([result.tallies[np.array(result.teams) == RED] for result in results])
    captures, conceded = np.sum([result.team_scores for result in results], axis=0)
    deeds = ", ".join(
        f"{verb} {count_of(own[tally].sum(), noun)}"
        for verb, tally, noun in (
            ("took", "takes", "flag"),
            ("returned", "returns", "flag"),
            ("killed", "carrier_frags", "carrier"),
        )
    )
    return f"In all, its team {deeds}, and made {count_of(captures, 'capture')} to its opponents' {conceded}."


def _describe_player(replays: Sequence[Replay], results: Sequence[Result]) -> ReportMatches:
    level = replays[0].level
    tallies = np.array([result.tallies for result in results])
    summary = (
        f"In {len(results)} new matches of {SECONDS:g} s on {level.name}, the champion had "
        f"{tallies['frags'][:, 0].mean():.1f} frags and {tallies['deaths'][:, 0].mean():.1f} deaths a match, "
        f"and each of {OPPONENTS} Hunters {tallies['frags'][:, 1:].mean():.1f} frags."
    )
    poses = np.array([[frame.poses[0] for frame in replay.frames] for replay in replays])  # The axes are [match, tick].
    visits = heat_map(level, poses["location"][poses["alive"]], BATCH_PERIOD, "seconds")
    deaths = heat_map(level, poses["location"][:, :-1][np.diff(poses["deaths"]) > 0], 1, "deaths", DEATH_CELLS)
    sections = [
        Section("Where it goes", "The time that the champion spent at each place in its new matches.", visits),
        Section("Where it dies", "The champion's deaths in the same matches.", deaths),
        Section("Weapon use", "How long the champion held and fired each weapon.", weapons_chart(poses)),
    ]
    return ReportMatches(summary, sections, replays, replays[0])
