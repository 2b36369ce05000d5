"""Measures the preset `teams` in team deathmatch, and whether its strength comes from teamwork."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import trained
from neatbots.players.layout import Layout

MATCHES = 100
TEAM_SIGNALS = ("teammate.", "team.", "call.", "goal.teammate", "goal.call")  # The inputs' names begin with these.
TEAM_GOALS = ("wish.teammate", "wish.call")
LOWEST_BID = -8.0
LABELS = {"default": "`default`", "teams": "`teams`", "cut_off": "`teams`, cut off from its team"}


def measure(setup: Setup) -> Figures:
    """Play four copies of each bot against four Hunters, and against four copies of the default bot."""
    default = trained(setup, "default").champion
    run = trained(setup, "teams")
    bots = {"default": default, "teams": run.champion, "cut_off": _cut_off(run.champion)}
    return {
        "cpu_minutes": run.cpu_seconds / 60,
        "bots": {
            name: {"hunter": _play(setup, bot, "hunter"), "default": _play(setup, bot, default)}
            for name, bot in bots.items()
        },
    }


def _play(setup: Setup, bot: neatbots.Bot, against: neatbots.Bot | str) -> Figures:
    result = evaluated(setup, bot, against, mode="team", team_size=4, matches=MATCHES)
    return {"win_rate": result.win_rate, "score_ratio": result.score_ratio}


def _cut_off(bot: neatbots.Bot) -> neatbots.Bot:
    """Return the bot with no links from its team sensors, and with no wish to go to a teammate or a call."""
    genome = bot.player["genome"]
    inputs, outputs = Layout.of(bot.player).names()
    input_nodes = {name: -1 - place for place, name in enumerate(inputs)}
    unheard = {node for name, node in input_nodes.items() if name.startswith(TEAM_SIGNALS)}
    unwanted = [outputs.index(name) for name in TEAM_GOALS]
    links = [link for link in genome["links"] if link[0] not in unheard and link[1] not in unwanted]
    # Of equal bids the first counts, and a busy place is always known, so the lowest bid is never followed.
    links += [[input_nodes["one"], output, LOWEST_BID, True] for output in unwanted]
    return bot.changed(genome=genome | {"links": links})


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each team."""
    rows = []
    for name, results in figures["bots"].items():
        row = [LABELS[name]]
        for result in results.values():
            row += [with_interval(result["win_rate"], 0, 100), with_interval(result["score_ratio"])]
        rows.append(row)
    headings = ["Four copies of"]
    for opponent in ("`hunter`", "`default`"):
        headings += [f"Won against {opponent}, %", f"Score ratio against {opponent}"]
    return {"matches": Table(headings, rows)}


BENCHMARK = Benchmark("How a team of four evolved bots does, with and without its team sensors.", measure, tables)
