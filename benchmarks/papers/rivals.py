"""Plays the duel's three characters against each other, after they have evolved together as the paper proposes."""

from contextlib import closing

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.harness.training import trained
from benchmarks.papers.duel_actions import BOX, CHARACTERS, SAMPLED_FIGHTS, actions_text, commonest_actions
from gamebots_client.play.match import Match
from neatbots.arenas.simulator import SimArena

FIGHTS = 100
SECONDS = 15


def measure(setup: Setup) -> Figures:
    """Train the preset `rivals`, and have each champion fight each of the others."""
    run = trained(setup, "rivals")
    bots = {character: run.champion.in_role(character) for character in CHARACTERS}
    characters = {}
    with closing(SimArena(setup.workers)) as arena:
        for character, bot in bots.items():
            won = {}
            sampled = []
            for rival in CHARACTERS:
                if rival == character:
                    continue
                seats = (bot.seat(), bots[rival].seat())
                fights = [Match(BOX, seed, SECONDS, seats) for seed in range(setup.size(FIGHTS, 1))]
                healths = [result.tallies["fight_health"] for _, result in arena.play(fights)]
                won[rival] = sum(own > theirs for own, theirs in healths)
                sampled += fights[:SAMPLED_FIGHTS]
            characters[character] = {"won": won, "actions": commonest_actions(bot, sampled, 3)}
    return {"cpu_minutes": run.cpu_seconds / 60, "characters": characters}


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each character, with a column for each of its rivals."""
    rows = [
        [character, *(row["won"].get(rival, "") for rival in CHARACTERS), actions_text(row["actions"])]
        for character, row in figures["characters"].items()
    ]
    headings = [f"Fights won of {FIGHTS}", *(f"Against the {rival}" for rival in CHARACTERS), "Commonest actions"]
    return {"wins": Table(headings, rows)}


BENCHMARK = Benchmark("Who wins when the duel's three characters evolve against each other.", measure, tables)
