"""Measures what `--difficulty` and UT^2's traces do, for docs/playing.md and docs/papers.md.

python -m benchmarks.difficulty steps|auto BOT...
python -m benchmarks.difficulty traces FOLDER_OF_TRACES DM-Asbestos.navmesh
"""

import sys
from contextlib import closing
from functools import partial

import numpy as np

from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_client.play.match import Match
from gamebots_sim.host.host import Control, Host
from gamebots_sim.maps.loading import load_level
from neatbots.api.bots import load_changed
from neatbots.arenas.simulator import SimArena
from neatbots.estimates import mean_of, share_of
from neatbots.evaluation import playing
from neatbots.players.bot_files import Bot
from neatbots.players.composite import CompositePlayer
from neatbots.players.difficulty import AutoDifficulty
from neatbots.recordings.humanness.features import windows_of
from neatbots.recordings.humanness.sampling import sample_matches
from neatbots.runs.bot_lookup import find_bot

LEVELS = ("0", "0.25", "0.5", "0.75", "1")
STAND_INS = (
    ("hunter", "0.25"),
    ("hunter1", None),
    ("hunter3", None),
    ("hunter5", None),
    ("native3", None),
    ("random", None),
)
DUELS, SECONDS, STEP = 20, 300 * TIME_DILATION, 0.05  # A duel is as long as a match of `fight`.


def steps(*names: str) -> None:
    print(f"| Difficulty | {' | '.join(LEVELS)} |")
    with closing(SimArena()) as arena:
        for name in names:
            bots = [load_changed([name], level)[0] for level in LEVELS]
            ratios = [
                playing.evaluate(bot, find_bot("hunter"), playing.MatchSettings(), arena).frag_ratio.show()
                for bot in bots
            ]
            print(f"| {name} | {' | '.join(ratios)} |", flush=True)


def duel(bot: Bot, stand_in: Bot, seed: int) -> tuple[float, float]:
    """Returns the bot's share of the frags, and the difficulty at the end. It is hosted as `fight` hosts it."""
    auto = AutoDifficulty()
    host = Host(load_level("DM-Cloister"), seed, partial(CompositePlayer, auto=auto))
    one, other = (member.pawn for player in (bot, stand_in) if (member := host.join(player.seat(), Control.PLAYER)))
    frags = [0, 0]
    while host.time < SECONDS:
        before = int(one["score"]), int(other["score"])
        host.step(STEP)
        auto.note(host.time, [int(one["score"])], [int(other["score"])])
        frags = [count + max(int(pawn["score"]) - was, 0) for count, pawn, was in zip(frags, (one, other), before)]
    return frags[0] / max(sum(frags), 1), auto()


def auto(*names: str) -> None:
    print("| Bot | Stand-in | Share at difficulty 1 | Share with auto | Duels within 40 to 60% | Last difficulty |")
    for name in names:
        full, adapting = find_bot(name), load_changed([name], "auto", live=True)[0]
        for other, level in STAND_INS:
            (stand_in,) = load_changed([other], level)
            plain = np.mean([duel(full, stand_in, seed)[0] for seed in range(DUELS // 2)])
            shares, ends = np.array([duel(adapting, stand_in, seed) for seed in range(DUELS)]).T
            close = np.sum(np.abs(shares - 0.5) <= 0.1 + 1e-9)
            cells = f"{plain:.0%} | {mean_of(shares).show(0, 100)}% | {close} of {DUELS} | {ends.mean():.2f}"
            print(f"| {name} | {stand_in.name} | {cells} |", flush=True)


def escapes(bot: Bot, venue: str) -> str:
    """A stall is a second within 40 UU after a second of running. It is left behind by being 400 UU away 5 s later."""
    matches = [Match(venue, seed, 300, (bot.seat(),)) for seed in range(200)]
    places = windows_of([life for match in sample_matches(matches) for life in match], 28, 1)["location"]
    away = np.linalg.norm(places - places[:, 4:5], axis=2)
    stalls = away[(away[:, 0] > 300) & (away[:, 4:9].max(axis=1) < 40)]
    return f"{len(stalls)} stalls, of which {share_of(stalls[:, -1] > 400).show(0, 100)}% were left behind"


def traces(folder: str, asbestos: str) -> None:
    plain = find_bot("ut2-champion")
    with closing(SimArena()) as arena:
        for label, bot in {"rule": plain, "traces": load_changed([plain], traces=[folder])[0]}.items():
            print(f"{label}: {escapes(bot, asbestos)}")
            for opponents in (0, 5):
                result = playing.evaluate(
                    bot,
                    find_bot("hunter"),
                    playing.MatchSettings(map=asbestos, opponents=opponents, matches=300),
                    arena,
                )
                found = result.estimates(result.bot)
                shares = [f"{name} {found[name].show(1, 100)}%" for name in ("trapped", "still", "map_visited")]
                counts = [f"{name} {found[name].show(1)}" for name in ("wall_bumps", "pickups", "suicides", "frags")]
                print(f"{label}, {opponents} Hunters: {', '.join(shares + counts)}", flush=True)


if __name__ == "__main__":
    {"steps": steps, "auto": auto, "traces": traces}[sys.argv[1]](*sys.argv[2:])
