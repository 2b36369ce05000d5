"""Measures how level `--difficulty auto` keeps a duel, against scripted bots that stand in for people."""

from functools import partial
from statistics import fmean
from typing import NamedTuple

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import DUEL_MAP, TINY_SECONDS
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import trained
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_sim.host.host import Control, Host
from gamebots_sim.maps.loading import load_level
from neatbots.estimates import SHARE, mean_of
from neatbots.players.composite import CompositePlayer
from neatbots.players.difficulty import AutoDifficulty
from neatbots.players.limiter import AUTO

DUELS = 20
FIXED_DUELS = 10
SECONDS = 300 * TIME_DILATION  # A match of `fight` lasts five real minutes.
STEP = 0.05
CLOSE = (0.4, 0.6)  # A duel is close if the bot's share of the frags is within these.
LABELS = {
    "native3": "`native3`",
    "hunter5": "`hunter5`",
    "hunter3": "`hunter3`",
    "hunter1": "`hunter1`",
    "weak_hunter": "`hunter` at difficulty 0.25",
    "random": "`random`",
}


class Duel(NamedTuple):
    """The bot's share of the frags in a duel, and its difficulty at the end."""

    share: float
    last_difficulty: float


def measure(setup: Setup) -> Figures:
    """Play the default bot against each stand-in, at its full strength and with `auto`."""
    bot = trained(setup, "default").champion
    adapting = bot.changed(difficulty=AUTO)
    seconds = setup.size(SECONDS, TINY_SECONDS)
    figures = {}
    for name in LABELS:
        stand_in = neatbots.load_bot("hunter", difficulty=0.25) if name == "weak_hunter" else neatbots.load_bot(name)
        fixed = [_duel(bot, stand_in, seed, seconds) for seed in range(setup.size(FIXED_DUELS, 1))]
        adapted = [_duel(adapting, stand_in, seed, seconds) for seed in range(setup.size(DUELS, 1))]
        figures[name] = {
            "fixed_share": fmean(duel.share for duel in fixed),
            "auto_share": mean_of([duel.share for duel in adapted], SHARE),
            "close_duels": sum(CLOSE[0] <= duel.share <= CLOSE[1] for duel in adapted),
            "last_difficulty": fmean(duel.last_difficulty for duel in adapted),
        }
    return figures


def _duel(bot: neatbots.Bot, stand_in: neatbots.Bot, seed: int, seconds: float) -> Duel:
    """Play one duel on a host, as `fight` does, since `evaluate` has no difficulty that follows the score."""
    difficulty = AutoDifficulty()
    host = Host(load_level(DUEL_MAP), seed, partial(CompositePlayer, auto=difficulty))
    pawns = []
    for player in (bot, stand_in):
        member = host.join(player.seat(), Control.PLAYER)
        assert member is not None
        pawns.append(member.pawn)
    scores = [0, 0]
    frags = [0, 0]
    while host.time < seconds:
        host.step(STEP)
        for side, pawn in enumerate(pawns):
            score = int(pawn["score"])
            frags[side] += max(score - scores[side], 0)  # A suicide lowers the score, and is not a frag.
            scores[side] = score
        difficulty.note(host.time, scores[:1], scores[1:])
    return Duel(frags[0] / max(sum(frags), 1), difficulty())


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each stand-in."""
    rows = [
        [
            LABELS[name],
            f"{100 * row['fixed_share']:.0f}",
            with_interval(row["auto_share"], 0, 100),
            row["close_duels"],
            f"{row['last_difficulty']:.2f}",
        ]
        for name, row in figures.items()
    ]
    headings = ["Stand-in", "The bot's share at difficulty 1, %", "With `auto`, %", f"Close duels, of {DUELS}"]
    return {"duels": Table([*headings, "Mean difficulty at the end"], rows)}


BENCHMARK = Benchmark("How level `--difficulty auto` keeps a duel with a weaker player.", measure, tables)
