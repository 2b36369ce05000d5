"""The gauntlet of `eval --suite`: fixed opponents in crowds and duels, on levels that training knows and does not."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from neatbots.arenas.arena import Arena
from neatbots.evaluation.trials import Evaluation, evaluate
from neatbots.players.bot_files import Bot
from neatbots.players.match_settings import MatchSettings
from neatbots.runs.bot_lookup import find_bot

CROWD, DUEL, ALONE = 5, 1, 0


class Event(NamedTuple):
    against: str
    opponents: int
    map: str
    held_out: bool = False  # Neither the default preset nor the league trains with this opponent, or on this level.


def _on_new_level(name: str) -> list[Event]:
    return [Event("hunter", CROWD, name, True), Event("native7", CROWD, name, True), Event("hunter", ALONE, name, True)]


EVENTS = (
    *[Event(name, CROWD, "DM-Foundry") for name in ("hunter", "hunter7", "native7")],
    Event("reflex-champion", CROWD, "DM-Foundry", True),
    *[Event(name, DUEL, "DM-Cloister") for name in ("hunter7", "native7", "dodge-champion", "ut2-champion")],
    *[Event(name, DUEL, "DM-Cloister", True) for name in ("duel-champion", "reflex-champion")],
    *_on_new_level("DM-Caldera"),
    *_on_new_level("DM-Generated-0"),
)


def events_with(map_name: str | None) -> list[Event]:
    """A user's own level is played after the others."""
    return [*EVENTS, *[event._replace(held_out=False) for event in (_on_new_level(map_name) if map_name else [])]]


def run_suite(
    bot: Bot, trial: MatchSettings, arena: Arena, on_match: Callable[[], None]
) -> list[tuple[Event, Evaluation]]:
    events = events_with(trial.map)
    for event in events:  # A mistake in a level's name is found before anything is played.
        arena.find_map(event.map)
    return [
        (
            event,
            evaluate(
                bot, find_bot(event.against), replace(trial, map=event.map, opponents=event.opponents), arena, on_match
            ),
        )
        for event in events
    ]
