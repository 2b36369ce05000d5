"""Measures the champions that come with neatbots, on seeds that their training never used."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import DUEL_MAP, HOME_MAP, TINY_MATCHES, duels, evaluated
from benchmarks.harness.flag_matches import flag_matches
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.learning.audit import audit_kills, kills_table
from benchmarks.learning.real_levels import level_names
from benchmarks.learning.telling_apart import LEVELS, level_table, skill_and_humanness
from gamebots_client.play.match import Match
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer

LEAGUE, HUMANLIKE, DEFAULT = "league-champion", "humanlike-champion", "default-champion"
CLOSE_MATCHES, LEVEL_MATCHES, DUELS, TEAM_MATCHES = 1000, 60, 100, 60
CROWD_SEED = 2004  # The presets were chosen by matches with other seeds, whose figures flatter the winners.
DUEL_OPPONENTS = ("native7", "hunter7", "dodge-champion", "ut2-champion", "duel-champion", "reflex-champion")
UNSEEN_MAP = "DM-Caldera"
AUDITS = {"crowd": "Against five `native7`", "duel": "In a duel with `native7`"}
TEAM_TESTS = (
    ("teams-champion", "hunter7", "DM-Foundry"),
    ("teams-champion", "native7", "DM-Foundry"),
    ("teams-champion", "native7", UNSEEN_MAP),
    ("ctf-champion", "ctf-script", "CTF-Outpost"),
    ("ctf-champion", "ctf-script7", "CTF-Outpost"),
    ("ctf-champion", "ctf-script7", "CTF-Ramparts"),
)


def measure(setup: Setup) -> Figures:
    """Play each champion against the yardsticks of its game."""
    league = neatbots.load_bot(LEAGUE)
    unseen = {UNSEEN_MAP: UNSEEN_MAP} | {name: setup.real_level(name) for name in level_names(setup)}
    return {
        "crowds": {
            bot: {one: _crowd_ratio(setup, bot, one) for one in ("native7", "hunter7")}
            for bot in (LEAGUE, DEFAULT, HUMANLIKE)
        },
        "unseen": {
            name: evaluated(setup, league, "native7", map=level, matches=LEVEL_MATCHES).score_ratio
            for name, level in unseen.items()
        },
        "duels": {one: duels(setup, league, one, DUELS).win_rate.mean for one in (*DUEL_OPPONENTS, DEFAULT, HUMANLIKE)},
        "kills": {
            "crowd": audit_kills(setup, league, "native7", 5, HOME_MAP),
            "duel": audit_kills(setup, league, "native7", 1, DUEL_MAP),
        },
        "humanness": skill_and_humanness(setup, {HUMANLIKE: neatbots.load_bot(HUMANLIKE)}),
        "manners": {bot: _manners(setup, bot) for bot in (HUMANLIKE, LEAGUE, DEFAULT, "ut2-champion", "native7")},
        "teams": [{"names": test, "won": _team_wins(setup, *test)} for test in TEAM_TESTS],
        "gather": evaluated(setup, "gather-champion", map=None, matches=400).win_rate,
    }


def _crowd_ratio(setup: Setup, bot: str, against: str) -> neatbots.Estimate:
    return evaluated(setup, bot, against, matches=CLOSE_MATCHES, seed=CROWD_SEED).score_ratio


def _team_wins(setup: Setup, bot: str, against: str, level: str) -> neatbots.Estimate:
    if level.startswith("CTF"):
        return flag_matches(setup, bot, against, level, TEAM_MATCHES).win_rate
    return evaluated(setup, bot, against, mode="team", map=level, matches=TEAM_MATCHES).win_rate


def _manners(setup: Setup, bot: str) -> Figures:
    """Count what would make a bot look like a machine, on a level so crowded that it is mostly fighting."""
    count, seconds = setup.size((20, 300), (TINY_MATCHES, 10))
    seats = (neatbots.load_bot(bot).seat(), *[neatbots.load_bot("native5").seat()] * 5)
    matches = [Match(DUEL_MAP, seed, seconds, seats) for seed in range(count)]
    session = SimSession(load_level(DUEL_MAP), matches, CompositePlayer)
    session.advance(seconds)
    tallies = session.roster.tallies.reshape(count, -1)[:, 0]
    names = ("contact_seconds", "jitter_seconds", "spinning_seconds", "jumps", "dodges")
    return {name: tallies[name].sum() / tallies["seconds"].sum() for name in names}


def tables(figures: Figures) -> dict[str, Table]:
    """Make a table of each kind of match."""
    crowds = [[f"`{bot}`", *map(with_interval, ratios.values())] for bot, ratios in figures["crowds"].items()]
    unseen = [[name, with_interval(ratio)] for name, ratio in figures["unseen"].items()]
    won = [[f"`{name}`", f"{100 * share:.0f}"] for name, share in figures["duels"].items()]
    manners = [
        [
            f"`{bot}`",
            *(f"{100 * rates[name]:.1f}" for name in ("contact_seconds", "jitter_seconds", "spinning_seconds")),
            *(f"{60 * rates[name]:.1f}" for name in ("jumps", "dodges")),
        ]
        for bot, rates in figures["manners"].items()
    ]
    teams = [
        [f"`{bot}`", f"`{against}`", level, with_interval(one["won"], 0, 100)]
        for one in figures["teams"]
        for bot, against, level in [one["names"]]
    ]
    teams.append(["`gather-champion`", "The level's enemies", "DG-1 to DG-4", with_interval(figures["gather"], 0, 100)])
    shares = ["Enemy in view, % of time", "Jitter, %", "Spinning, %"]
    return {
        "crowds": Table(["Score ratio on DM-Foundry", "Against `native7`", "Against `hunter7`"], crowds),
        "unseen": Table(["Level that it never saw", "Score ratio against `native7`"], unseen),
        "duels": Table(["Opponent", "Duels won, %"], won),
        "kills": kills_table(AUDITS, figures["kills"]),
        **{level: level_table(level, {HUMANLIKE: f"`{HUMANLIKE}`"}, figures["humanness"]) for level in LEVELS},
        "manners": Table(["Bot", *shares, "Jumps a minute", "Dodges a minute"], manners),
        "teams": Table(["Team", "Against", "Level", "Won, %"], teams, label_columns=3),
    }


BENCHMARK = Benchmark(
    "How well the shipped champions play, and how often the humanlike one is told from people.",
    measure,
    tables,
    flags="--levels FOLDER --traces FOLDER",
)
