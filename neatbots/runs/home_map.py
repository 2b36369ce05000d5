"""Finds a bot's home map: the level that it was trained and tested on, which it plays when the user names none."""

from pathlib import Path
from typing import Any

from gamebots_client.play.guards import warn_once
from gamebots_client.play.modes import ModeName
from gamebots_sim.maps.loading import is_built_in
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, shipped_champions
from neatbots.players.games import GAMES
from neatbots.runs.config.references import Reference
from neatbots.runs.inputs import content_of
from neatbots.runs.provenance import base_name, is_there, read_provenance
from neatbots.runs.run_folder import RunFolder


def home_map(bot: Bot, mode: ModeName | None = None) -> str | None:
    """Return the map to simulate for a bot that was trained on one named level, or None for the game's usual map.

    A bot from a run plays the run's level. A bot file does not hold its level, so it plays that level only if it is
    built in, and otherwise warns that it does not.

    Args:
        bot: The bot.
        mode: The game that will be played. None means the game that the bot was made for.

    Raises:
        BadInput: If the bot is from a run, and neither its level nor the run's copy of that is on this machine.
    """
    name = home_map_name(bot, mode)
    if name is None:
        return None
    if bot.run:
        return map_as_trained(bot.run, name)
    if is_built_in(name):
        return name
    usual = GAMES[bot.mode].default_map
    warn_once(f"{bot.name} was trained on {name}, which a bot file does not hold; it plays {usual}, or `map=`")
    return None


def home_map_name(bot: Bot, mode: ModeName | None = None) -> str | None:
    """Return the name that the bot's run or file gives its level, or None. The level need not be on this machine."""
    game = GAMES[bot.mode]
    if GAMES[mode or bot.mode].default_map != game.default_map:  # These games share no levels.
        return None
    if bot.run:
        return level_of(RunFolder(bot.run))
    if game.own_maps or any(bot.origin is one.origin for one in shipped_champions().values()):
        # The origin names only the first of a game's own maps. The shipped champions are yardsticks, which are always
        # measured on the usual map.
        return None
    name = bot.origin.get("tested_on") or bot.origin.get("map")
    return name if isinstance(name, str) and name != game.default_map else None


def level_of(folder: RunFolder) -> str | None:
    """Return the map that a run's champion is tested on, or None if the run names no one level."""
    settings = folder.saved_settings()
    validation: Any = settings.get("validation")
    name = validation.get("map") if isinstance(validation, dict) else None
    name = name or settings.get("map") or folder.start().server_map
    return name if isinstance(name, str) else None


def map_as_trained(run: Path, name: str) -> str:
    """Return where a run's map is, as it was in training: the user's file if it is unchanged, or else the run's copy.

    Raises:
        BadInput: If neither is there.
    """
    record = read_provenance(run)
    recorded = record.inputs.get(name) if record else None
    places = [name]
    if recorded:
        places.append(str(recorded.copy_in(run.resolve())))
    for place in places:
        reference = Reference("map", "map", place)
        if not is_there(reference):
            continue
        content = content_of(reference)
        if recorded is None or (content and content.record.digest == recorded.digest):
            return place
    raise BadInput(
        f"{run} was trained on {base_name(name)}, and neither that level nor a copy of it is here. Name the level to "
        "play with `map=`; neatbots map scan makes a map file of one that a server has"
    )
