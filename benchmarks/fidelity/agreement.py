"""Whether a bot does as well in the browser game, with its smaller steps, as in the matches of `neatbots eval`."""

import numpy as np

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.harness.training import trained
from gamebots_sim import load_level
from neatbots.estimates import mean_of, ratio_of
from neatbots.pages.fight.hosted_game import STEP
from neatbots.pages.fight.match import FightSettings, new_host

LEVEL = "DM-Foundry"
HUNTERS = 5
LABELS = {"fight": "The browser game, `neatbots fight`", "eval": "The simulator, `neatbots eval`"}


def measure(setup: Setup) -> Figures:
    """Play the default bot against five Hunters in both ways."""
    bot = trained(setup, "default").champion
    matches = setup.size(30, 2)
    seconds = setup.size(300, 10)
    result = neatbots.evaluate(
        bot, map=LEVEL, opponents=HUNTERS, matches=matches, seconds=seconds, workers=setup.workers, progress=False
    )
    return {
        "fight": _play_hosted(bot, matches, seconds),
        "eval": {"score": result.bot["score"], "deaths": result.bot["deaths"], "score_ratio": result.score_ratio},
    }


def _play_hosted(bot: neatbots.Bot, matches: int, game_seconds: int) -> Figures:
    """Step the browser game's host as fast as it goes, with no person and no page. The bot has the first seat."""
    seats = (bot.seat(), *[neatbots.load_bot("hunter").seat()] * HUNTERS)
    settings = FightSettings(load_level(LEVEL), seats, game_seconds)
    endings = []
    for number in range(matches):
        host = new_host(settings, number)
        for _ in range(round(game_seconds / STEP)):
            host.step(STEP)
        endings.append(host.snapshot().poses)
    scores = np.array(endings)["score"]
    deaths = np.array(endings)["deaths"]
    return {
        "score": mean_of(scores[:, 0]),
        "deaths": mean_of(deaths[:, 0]),
        "score_ratio": ratio_of(scores[:, 0], scores[:, 1:].mean(axis=1)),
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the bot's results, with a row for each way of playing."""
    rows = []
    for key, label in LABELS.items():
        one = figures[key]
        cells = [with_interval(one["score"], 1), with_interval(one["deaths"], 1), with_interval(one["score_ratio"])]
        rows.append([label, *cells])
    return {"results": Table(["Played in", "Score", "Deaths", "Score over the mean Hunter's"], rows)}


BENCHMARK = Benchmark(
    summary="The default bot's results against Hunters in the browser game, beside those in `neatbots eval`.",
    measure=measure,
    tables=tables,
)
