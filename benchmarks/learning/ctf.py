"""Measures the preset `ctf`, and whether its strength comes from playing together."""

from statistics import median
from typing import Any

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.flag_matches import flag_matches, real_flag_level, record_in_words
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import trained
from neatbots.runs.config.loading import load_config

SEEDS = (0, 1, 2)
MATCHES = 200
HOME, UNSEEN = "CTF-Outpost", "CTF-BP2-Concentrate"
TINY = {"generated_levels": 0}
# The control has the nearness of each goal wherever the preset has the bot's rank among its teammates.
IN_PLACE_OF_RANKS = {"squad.nearer_own_flag": "goal.own_flag", "squad.nearer_enemy_flag": "goal.enemy_flag"}
RECORDS = {
    "script": f"`ctf-script` on {HOME}",
    "script7": f"`ctf-script7` on {HOME}",
    "ramparts": "`ctf-script` on CTF-Ramparts",
    "unseen": f"`ctf-script` on {UNSEEN}",
    "misled": f"Its misled copy on {HOME}",
    "control": f"The control on {HOME}",
}
HABITS = {
    "kill_share": "Its share of the kills, %",
    "captures_per_take": "Takes that became captures, %",
    "escorted": "Carrier escorted, % of time",
    "unguarded": "Base unguarded, % of time",
}


def measure(setup: Setup) -> Figures:
    """Train the preset from each seed, and a control. Play each against the script and its own misled copy."""
    control = trained(setup, "ctf", name="ctf-control", settings=_without_teammates(), tiny_settings=TINY)
    teams: dict[str, list[Figures]] = {"preset": [], "control": [_play(setup, control.champion)]}
    for seed in SEEDS[: setup.size(len(SEEDS), 1)]:
        run = trained(setup, "ctf", seed, tiny_settings=TINY)
        meeting = flag_matches(setup, run.champion, control.champion, HOME, MATCHES)["record"]
        teams["preset"].append(_play(setup, run.champion) | {"control": meeting, "cpu_minutes": run.cpu_seconds / 60})
    preset = teams["preset"]
    won = {key: median(team[key]["won"] / sum(team[key].values()) for team in preset) for key in RECORDS}
    lost = {key: median(team[key]["lost"] / sum(team[key].values()) for team in preset) for key in RECORDS}
    return {"teams": teams, "won": won, "lost": lost, "cpu_minutes": median(team["cpu_minutes"] for team in preset)}


def _without_teammates() -> dict[str, Any]:
    """Return the settings for a team that neither senses its teammates nor reports to them."""
    preset = load_config(None, "ctf").model_dump(mode="json")
    for stage in preset["stages"]:
        for sources in stage["links"].values():
            sources[:] = [IN_PLACE_OF_RANKS.get(source, source) for source in sources]
    return {
        "sensors": [sensor for sensor in preset["sensors"] if sensor != "squad"],
        "motors": [motor for motor in preset["motors"] if motor != "report"],
        "stages": preset["stages"],
    }


def _play(setup: Setup, bot: neatbots.Bot) -> Figures:
    home = flag_matches(setup, bot, "ctf-script", HOME, MATCHES, teamwork=True)
    frags, enemy_frags = home.bot["frags"].mean, home.opponents["frags"].mean
    return {
        "script": home["record"],
        "script7": flag_matches(setup, bot, "ctf-script7", HOME, MATCHES)["record"],
        "ramparts": flag_matches(setup, bot, "ctf-script", "CTF-Ramparts", MATCHES)["record"],
        "unseen": flag_matches(setup, bot, "ctf-script", real_flag_level(setup, UNSEEN), MATCHES)["record"],
        "misled": {outcome: home["misled"][outcome] for outcome in ("won", "drawn", "lost")},
        "kill_share": frags / max(frags + enemy_frags, 1),
        **{name: home["teamwork"]["bot"][name] or 0.0 for name in HABITS if name != "kill_share"},
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make a table for the preset and one for the control, each with a column for each seed."""
    found = {}
    for name, teams in figures["teams"].items():
        rows = [
            [label, *[record_in_words(team[key]) for team in teams]]
            for key, label in RECORDS.items()
            if key in teams[0]
        ]
        rows += [[label, *[f"{100 * team[key]:.0f}" for team in teams]] for key, label in HABITS.items()]
        if "cpu_minutes" in teams[0]:
            rows.append(["CPU minutes to train", *[f"{team['cpu_minutes']:.1f}" for team in teams]])
        found[name] = Table(["Won, drawn and lost against", *[f"Seed {seed}" for seed in SEEDS[: len(teams)]]], rows)
    return found


BENCHMARK = Benchmark(
    "How an evolved team plays capture the flag, and what it gains by knowing where its teammates are.",
    measure,
    tables,
    flags="--levels FOLDER",
)
