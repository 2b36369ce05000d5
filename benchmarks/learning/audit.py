"""Looks for signs that a trained bot wins by a flaw of the simulator, and not by playing well."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import DUEL_MAP, HOME_MAP, TINY_MATCHES, evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.learning.main_runs import default_runs, league_runs, marathon_runs
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import EYE_HEIGHT
from gamebots_client.play.match import Match
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.sight_lines import lines_clear
from gamebots_sim.session import SimSession
from gamebots_sim.weapons.tables import DamageType
from neatbots.players.composite import CompositePlayer

MATCHES = 10
LOOK_EVERY = 10  # In game seconds. A snapshot lists only the latest kills, so they are collected as the match goes.
JUST_SPAWNED = 3.0  # In game seconds.
COLUMNS = {
    "default_crowd": "`default` against five `hunter`",
    "marathon_crowd": "`marathon` against five `native7`",
    "league_crowd": "`league` against five `native7`",
    "league_duel": "`league` in a duel with `native7`",
}


class Kill(NamedTuple):
    """The circumstances of one kill."""

    is_by_bot: bool
    damage_type: str
    distance: float
    victim_age: float
    is_in_sight: bool


def measure(setup: Setup) -> Figures:
    """Audit the kills of the first seed's bots and of their opponents, and note the bots' habits."""
    default = default_runs(setup, 1)[0].champion
    marathon = marathon_runs(setup)[0].champion
    league = league_runs(setup, 1)[0].champion
    return {
        "kills": {
            "default_crowd": audit_kills(setup, default, "hunter", 5, HOME_MAP),
            "marathon_crowd": audit_kills(setup, marathon, "native7", 5, HOME_MAP),
            "league_crowd": audit_kills(setup, league, "native7", 5, HOME_MAP),
            "league_duel": audit_kills(setup, league, "native7", 1, DUEL_MAP),
        },
        "habits": {"default": _habits(setup, default), "league": _habits(setup, league)},
    }


def _habits(setup: Setup, bot: neatbots.Bot) -> Figures:
    measures = evaluated(setup, bot).bot
    return {name: measures[name].mean for name in ("strafing", "dodges", "deaths")}


def audit_kills(setup: Setup, bot: neatbots.Bot, against: str, opponents: int, map_name: str) -> Figures:
    """Play a bot against copies of an opponent, and sum up how each side made its kills."""
    level = load_level(map_name)
    seats = (bot.seat(), *[neatbots.load_bot(against).seat()] * opponents)
    count, seconds = setup.size((MATCHES, 300), (TINY_MATCHES, 30))
    session = SimSession(level, [Match(level.name, seed, seconds, seats) for seed in range(count)], CompositePlayer)
    kills = []
    snapshots = [session.snapshot(number) for number in range(count)]
    while not session.finished:
        session.advance(LOOK_EVERY)
        for number, before in enumerate(snapshots):
            snapshots[number] = session.snapshot(number)
            for kill in snapshots[number].kills_since(before):
                if kill["killer"] in (kill["victim"], NOBODY):
                    continue
                eyes = np.array([kill["killer_location"], kill["location"]]) + (0, 0, EYE_HEIGHT)
                kills.append(
                    Kill(
                        is_by_bot=kill["killer"] == 0,
                        damage_type=DamageType(kill["damage_type"]).name,
                        distance=float(np.linalg.norm(eyes[0] - eyes[1])),
                        victim_age=kill["life_seconds"],
                        is_in_sight=lines_clear(level, eyes[:1], eyes[1:])[0],
                    )
                )
    # A match's result hides a native bot's tallies, as a server does. The roster has them.
    tallies = session.roster.tallies.reshape(count, -1)
    return {
        "bot": _summary([kill for kill in kills if kill.is_by_bot], tallies[:, :1]),
        "opponents": _summary([kill for kill in kills if not kill.is_by_bot], tallies[:, 1:]),
    }


def _summary(kills: list[Kill], tallies: Array) -> Figures:
    """Sum up one side's kills and the damage that it took. A side with no kills gets zeros."""
    count = max(len(kills), 1)
    damage_types = Counter(kill.damage_type for kill in kills)
    return {
        "in_sight": sum(kill.is_in_sight for kill in kills) / count,
        "just_spawned": sum(kill.victim_age < JUST_SPAWNED for kill in kills) / count,
        "median_range": np.median([kill.distance for kill in kills] or [0.0]),
        "damage_types": {name: own / count for name, own in damage_types.most_common()},
        "damage_rate": tallies["damage_taken"].sum() / max(tallies["contact_seconds"].sum(), 1.0),
    }


def _shown(side: Figures) -> dict[str, float]:
    """Return one side's figures by the labels of their rows."""
    return {
        "Kills with the victim in line of sight, %": 100 * side["in_sight"],
        f"Kills within {JUST_SPAWNED:g} s of the victim's spawn, %": 100 * side["just_spawned"],
        "Median range of a kill, UU": side["median_range"],
        "Kills by the Assault Rifle's bullets, %": 100 * side["damage_types"].get(DamageType.AssaultBullet.name, 0.0),
        "Damage taken in a second with an enemy in view": side["damage_rate"],
    }


def kills_table(headings: Mapping[str, str], audits: Figures) -> Table:
    """Make a column for each result of `audit_kills`. Each cell has the bot's figure and then its opponents'."""
    columns = [(_shown(audits[key]["bot"]), _shown(audits[key]["opponents"])) for key in headings]
    rows = [[label, *(f"{bot[label]:.0f}, {others[label]:.0f}" for bot, others in columns)] for label in columns[0][0]]
    return Table(["The bot, its opponents", *headings.values()], rows)


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the kills."""
    return {"kills": kills_table(COLUMNS, figures["kills"])}


BENCHMARK = Benchmark("How the bots of the default, the marathon and the league make their kills.", measure, tables)
