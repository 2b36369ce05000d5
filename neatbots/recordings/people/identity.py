"""Identifies the players and judges in votes: a person by name, and a bot by a hash of its content."""

import json
import re
from collections.abc import Callable
from itertools import chain, count

from gamebots_client.play.match import Description
from neatbots import plugins
from neatbots.players.layout import Layout
from neatbots.runs.user_parts import program_digest

NAME_NEEDED = "Give a name of your own first, since your votes are saved under it."


def is_anonymous(name: str) -> bool:
    """Return whether this is the default name, such as "player 2", which a page gives to anybody who types none."""
    return re.fullmatch(r"player( \d+)?", name, re.IGNORECASE) is not None


def is_same_person(name: str, recorded: str) -> bool:
    """Return whether a recorded name is this name, ignoring case and any number that a match added to it."""
    return name.casefold() in (recorded.casefold(), without_number(recorded).casefold())


def without_number(name: str) -> str:
    """Drop the number that a match gives to players who share a name, as in "hunter 2"."""
    return re.sub(r" \d+$", "", name)


def with_number(name: str, is_taken: Callable[[str], bool]) -> str:
    """Return the name if it is free, or else the name followed by the lowest number from 2 that makes it free."""
    names = chain([name], (f"{name} {number}" for number in count(2)))
    return next(one for one in names if not is_taken(one))


def bot_digest(player: Description) -> str:
    """Return a hash of everything that determines how a bot plays, including the source of any plugin that it uses.

    The bot's name, its file and the run that it came from do not affect the hash.
    """
    content = {"difficulty": 1.0, **player}
    if player["type"] == "network":
        content.update(Layout.of(player).as_data())
    sources = []
    for part in plugins.parts_of(player):
        if plugin := plugins.plugin_of(part):
            sources.append(plugins.digests[plugin])
        elif part in plugins.program_parts() and "code" not in player:
            sources.append(program_digest(part))
    return plugins.digest_of(json.dumps([content, sources], sort_keys=True).encode())
