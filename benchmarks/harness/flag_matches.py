"""Plays and words the matches by which a benchmark judges a team for capture the flag."""

from collections.abc import Mapping

import neatbots
from benchmarks.harness.evaluating import evaluated
from benchmarks.harness.setup import Setup
from gamebots_sim.maps.loading import FLAG_MAP
from neatbots.api.arguments import BotLike


def real_flag_level(setup: Setup, name: str) -> str:
    """Return what `map=` takes for an exported level with flags. The tiny mode gets a built-in one."""
    return FLAG_MAP if setup.tiny else setup.real_level(name)


def flag_matches(
    setup: Setup, bot: BotLike, against: BotLike, level: str, matches: int, *, teamwork: bool = False
) -> neatbots.EvaluationResult:
    """Play four against four, with the colours swapped after each match."""
    return evaluated(setup, bot, against, mode="ctf", map=level, matches=matches, teamwork=teamwork)


def record_in_words(record: Mapping[str, float]) -> str:
    """Word the matches that were won, drawn and lost, as "61, 30, 9"."""
    return ", ".join(f"{record[outcome]:.0f}" for outcome in ("won", "drawn", "lost"))
