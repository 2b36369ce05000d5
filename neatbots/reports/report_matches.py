"""The sections of the report for which the champion plays new matches."""

from collections.abc import Sequence

import numpy as np

from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.modes import DEATHMATCH, GATHER, RED
from gamebots_sim.maps.loading import DEFAULT_MAP, find_map
from neatbots.players.bot_files import Bot
from neatbots.recordings.replays.filming import fresh_match, record_match
from neatbots.recordings.replays.replay import Replay
from neatbots.reports import kills
from neatbots.reports.charts import play
from neatbots.reports.section import Section
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.schema import Config

MATCHES, SECONDS, OPPONENTS = 5, 300.0, 5


def _venue(name: str | None, map_name: str | None) -> str:
    return find_map(map_name or name or DEFAULT_MAP)


def _replay_section(plan: play.Plan, replay: Replay) -> Section:
    return Section(
        "Replay",
        "The first minute of one match, at twice its speed, with scores. Click a kill to see it.",
        play.replay_chart(plan, replay),
        wide=True,
        beside=kills.kill_list(replay.frames[: play.REPLAY_FRAMES]),
    )


def _team_sections(champion: Bot, config: Config, map_name: str | None) -> tuple[str, list[Section], Sequence[Replay]]:
    is_gather, size, hunter = config.mode == GATHER, config.team_size, find_bot("hunter")
    venues = [_venue(name, map_name) for name in config.test_maps()]
    matches = [
        fresh_match(champion, hunter, size, venues[seed % len(venues)], SECONDS, seed, config.mode, size)
        for seed in range(max(len(venues), MATCHES - 1))
    ]
    replays, results = zip(*map(record_match, matches))
    shown = replays[len(venues) // 2]
    plan, own = play.Plan(shown.level), np.array(results[len(venues) // 2].teams) == RED
    poses = np.concatenate([frame.poses[own] for frame in shown.frames])
    where = "games of Defend and Gather" if is_gather else f"matches on {shown.level.name} against {size} Hunters"
    summary = f"The champion won {sum(result.winner == RED for result in results)} of {len(results)} new {where}."
    heat = plan.heat_map(poses["location"][poses["alive"]], BATCH_PERIOD, "s")
    sections = [
        Section("Where the team goes", f"Time spent in one match on {shown.level.name}.", heat),
        Section("Energy" if is_gather else "The teams' scores", "In those matches.", play.contest_chart(replays)),
        _replay_section(plan, shown),
    ]
    return summary, sections, replays


def play_sections(champion: Bot, config: Config, map_name: str | None) -> tuple[str, list[Section], Sequence[Replay]]:
    if config.mode != DEATHMATCH:
        return _team_sections(champion, config, map_name)
    venue = _venue(config.test_map, map_name)
    matches = [fresh_match(champion, find_bot("hunter"), OPPONENTS, venue, SECONDS, seed) for seed in range(MATCHES)]
    replays, results = zip(*map(record_match, matches))
    plan, poses, tallies = (
        play.Plan(replays[0].level),
        play.own_poses(replays),
        np.array([result.tallies for result in results]),
    )
    summary = (
        f"In {MATCHES} new matches of {SECONDS:g} s on {replays[0].level.name}, the champion had "
        f"{tallies['frags'][:, 0].mean():.1f} frags and {tallies['deaths'][:, 0].mean():.1f} deaths a match, "
        f"and each of {OPPONENTS} Hunters {tallies['frags'][:, 1:].mean():.1f} frags."
    )
    sections = [
        Section(
            "Where it goes",
            "Time spent in those matches.",
            plan.heat_map(poses["location"][poses["alive"]], BATCH_PERIOD, "s"),
        ),
        Section(
            "Where it dies", "Its deaths in those matches.", plan.heat_map(play.death_places(poses), 1, "deaths", 22)
        ),
        Section("Weapon use", "What it has in its hands.", play.weapons_chart(poses)),
        _replay_section(plan, replays[0]),
    ]
    return summary, sections, replays
