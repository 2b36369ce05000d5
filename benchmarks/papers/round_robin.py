"""Plays every published bot against every other in duels."""

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import DUEL_MAP, HOME_MAP, TINY_SECONDS
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import trained
from benchmarks.learning.presets import champion_of
from benchmarks.papers.duel import trained_duelist
from benchmarks.papers.duel_actions import CHARACTERS
from benchmarks.papers.imitation import hunter_imitator, reflex_imitator
from benchmarks.papers.ut2 import trained_ut2


def measure(setup: Setup) -> Figures:
    """Hold a tournament of the ten bots on each of two maps."""
    bots = {
        "ut2": trained_ut2(setup).champion,
        "dodge": trained(setup, "dodge").champion,
        **{character: trained_duelist(setup, character).champion for character in CHARACTERS},
        "reflex-imitator": reflex_imitator(setup),
        "hunter-imitator": hunter_imitator(setup),
        "thesis": champion_of(setup, "thesis"),
        "reflex": champion_of(setup, "reflex"),
        "hunter": neatbots.load_bot("hunter"),
    }
    figures = {}
    for map_name in setup.size((HOME_MAP, DUEL_MAP), (DUEL_MAP,)):
        result = neatbots.tournament(
            bots,
            maps=[map_name],
            matches=setup.size(20, 1),
            seconds=setup.size(300.0, TINY_SECONDS),
            workers=setup.workers,
            progress=False,
        )
        figures[map_name] = {one.name: {"wins": one.wins, "score": one.score.mean} for one in result.ranking}
    return figures


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each bot, in the order of the first map's standings."""
    headings = ["Bot"]
    rows = {name: [name] for name in next(iter(figures.values()))}
    for map_name, standings in figures.items():
        headings += [f"Duels won on {map_name}, %", "Mean score there"]
        for name, standing in standings.items():
            rows[name] += [with_interval(standing["wins"], 0, 100), f"{standing['score']:.1f}"]
    return {"standings": Table(headings, list(rows.values()))}


BENCHMARK = Benchmark("How the published bots rank in duels with one another.", measure, tables)
