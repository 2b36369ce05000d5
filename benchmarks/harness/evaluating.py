"""Plays the matches by which a benchmark judges a bot's strength."""

from typing import Any

import neatbots
from benchmarks.harness.setup import Setup
from neatbots.api.arguments import BotLike

HOME_MAP = "DM-Foundry"
DUEL_MAP = "DM-Cloister"
TINY_MATCHES = 2
TINY_SECONDS = 10.0


def evaluated(
    setup: Setup,
    bot: BotLike,
    against: BotLike | None = None,
    *,
    matches: int = 30,
    seconds: float = 300.0,
    map: str | None = HOME_MAP,
    **options: Any,
) -> neatbots.EvaluationResult:
    """Call `neatbots.evaluate`, on one level for all bots. The tiny mode plays two short matches.

    Args:
        setup: Gives the workers and the size.
        bot: The bot to measure.
        against: Its opponent, or None for Hunter.
        matches: How many matches a full run plays.
        seconds: The game seconds in each of those.
        map: The level, or None for the bot's own.
        **options: Any other arguments of `neatbots.evaluate`.
    """
    result: neatbots.EvaluationResult = neatbots.evaluate(
        bot,
        against,
        matches=setup.size(matches, TINY_MATCHES),
        seconds=setup.size(seconds, TINY_SECONDS),
        map=map,
        workers=setup.workers,
        progress=False,
        **options,
    )
    return result


def duels(setup: Setup, bot: BotLike, against: BotLike, matches: int = 30) -> neatbots.EvaluationResult:
    """Play one against one, on a level that is small enough for two players to find each other."""
    return evaluated(setup, bot, against, matches=matches, map=DUEL_MAP, opponents=1)
