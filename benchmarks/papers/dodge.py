"""Repeats the experiment of Cuadrado and Saez: a bot with evolved rules for dodging, against itself without them."""

from contextlib import closing

import numpy as np

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import TINY_SECONDS
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import trained
from benchmarks.papers.verdicts import claims_table
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Seat
from neatbots.arenas.simulator import SimArena
from neatbots.estimates import mean_of
from neatbots.training.evaluators import in_order

MAPS = ("DM-1on1-Crash", "DM-1on1-Idoma", "DM-1on1-Albatross")
MATCHES = 60  # It is a multiple of three, so that each bot has each seat as often.
PLAYERS = ("with_rules", "without_rules", "hunter")
PUBLISHED_GAIN = 0.56


def measure(setup: Setup) -> Figures:
    """Evolve the rules, and then play the three bots against one another on the paper's three maps."""
    run = trained(setup, "dodge")
    stats = neatbots.load_run(run.folder).stats
    bot = run.champion
    seats = (
        bot.seat(),
        bot.changed(motors=[{"dodger": {"dodging": False}}]).seat(),
        neatbots.load_bot("hunter").seat(),
    )
    with closing(SimArena(setup.workers)) as arena:
        tallies = {name: _play(setup, arena, seats, name) for name in MAPS}
    return {
        "cpu_minutes": run.cpu_seconds / 60,
        "first_mean_life": stats[0]["mean_fitness"],
        "last_mean_life": stats[-1]["mean_fitness"],
        "last_best_life": stats[-1]["best_fitness"],
        "maps": {name: _summary(one) for name, one in tallies.items()},
        "all_maps": _summary(np.concatenate(list(tallies.values()))),
    }


def _play(setup: Setup, arena: SimArena, seats: tuple[Seat, ...], map_name: str) -> Array:
    """Return the tallies by match and then by player, in the order of `seats`. The seats rotate between matches."""
    level = arena.find_map(setup.real_level(map_name))
    matches = []
    for number in range(setup.size(MATCHES, len(seats))):
        first = number % len(seats)
        rotated = seats[first:] + seats[:first]
        matches.append(Match(level, derive_seed("dodging", number), setup.size(300.0, TINY_SECONDS), rotated))
    results = in_order(arena.play(matches), lambda: None)
    return np.array([np.roll(result.tallies, number) for number, result in enumerate(results)])


def _summary(tallies: Array) -> Figures:
    margins = tallies["frags"] - tallies["deaths"]
    figures: Figures = {
        name: {
            "margin": mean_of(margins[:, seat]),
            "frags": tallies["frags"][:, seat].mean(),
            "deaths": tallies["deaths"][:, seat].mean(),
        }
        for seat, name in enumerate(PLAYERS)
    }
    figures["gain"] = mean_of(margins[:, 0] - margins[:, 1])
    return figures


def _change(with_rules: float, without_rules: float) -> str:
    """Word a relative change, which means nothing unless it starts from above zero."""
    return f"{with_rules / without_rules - 1:+.0%}" if without_rules > 0 else ""


def _row(label: str, summary: Figures) -> list[str]:
    with_rules, without_rules = summary["with_rules"], summary["without_rules"]
    return [
        label,
        *(with_interval(summary[name]["margin"], 1) for name in PLAYERS),
        with_interval(summary["gain"], 1),
        _change(with_rules["margin"][0], without_rules["margin"][0]),
        _change(with_rules["frags"], without_rules["frags"]),
        _change(with_rules["deaths"], without_rules["deaths"]),
    ]


def tables(figures: Figures) -> dict[str, Table]:
    """Make the tables of the claims and of the frags minus deaths."""
    overall = figures["all_maps"]
    highest_gain = overall["gain"][2]
    claims = [
        (
            "The bot does better with the rules than without (Figures 6 and 7)",
            [summary["gain"][1] > 0 for summary in figures["maps"].values()],
            "maps",
        ),
        (
            f"Over all three maps, the rules raise its frags minus deaths by {PUBLISHED_GAIN:.0%}",
            [highest_gain >= PUBLISHED_GAIN * overall["without_rules"]["margin"][0] and overall["gain"][1] > 0],
            "totals",
        ),
    ]
    headings = ["Frags minus deaths", "Evolved rules", "No dodging", "Hunter", "Gain"]
    headings += ["Relative gain", "Change in frags", "Change in deaths"]
    rows = [*(_row(name, summary) for name, summary in figures["maps"].items()), _row("All three", overall)]
    return {"claims": claims_table(claims), "margins": Table(headings, rows)}


BENCHMARK = Benchmark("What evolved rules for dodging add to a scripted bot.", measure, tables, flags="--levels FOLDER")
