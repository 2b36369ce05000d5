"""How votes tell one player or judge from another: a person by a name of their own, and a bot by its content."""

import json
import re
from collections.abc import Callable
from itertools import chain, count

from gamebots_client.play.match import Description
from neatbots import plugins
from neatbots.players.layout import Layout

NAME_NEEDED = "Give a name of your own first, since your votes are saved under it."


def is_anonymous(name: str) -> bool:
    """Whether this is the name that a page gives to everybody who types none."""
    return re.fullmatch(r"player( \d+)?", name, re.IGNORECASE) is not None


def is_same_person(name: str, recorded: str) -> bool:
    """Whether a recording has this name, in any case, and perhaps with the number that a match adds to a taken one."""
    return name.casefold() in (recorded.casefold(), without_number(recorded).casefold())


def without_number(name: str) -> str:
    """Drop the number that a match gives to players who share a name, as in "hunter 2"."""
    return re.sub(r" \d+$", "", name)


def with_number(name: str, is_taken: Callable[[str], bool]) -> str:
    """Return a name, with the lowest number after it that makes it free if it is taken."""
    names = chain([name], (f"{name} {number}" for number in count(2)))
    return next(one for one in names if not is_taken(one))


def bot_digest(player: Description) -> str:
    """Return a digest of all that decides how a bot plays, with the source of any plugin that it uses.

    The bot's name, its file and the run that it came from have no part in it.
    """
    content = {"difficulty": 1.0, **player}
    parts = [f"bot {player['type']}"]
    if player["type"] == "network":
        layout = Layout(player["sensors"], player["motors"])
        content.update(layout.as_data())
        parts += [f"sensor {name}" for spec in content["sensors"] for name in _names_in(spec)]
        parts += [f"motor {name}" for spec in content["motors"] for name in _names_in(spec)]
    sources = [plugins.digests[plugin] for part in parts if (plugin := plugins.plugin_of(part))]
    return plugins.digest_of(json.dumps([content, sources], sort_keys=True).encode())


def _names_in(spec: str | dict[str, object]) -> list[str]:
    """A part is given by its name alone, or by a mapping from its name to its options."""
    return [spec] if isinstance(spec, str) else list(spec)
