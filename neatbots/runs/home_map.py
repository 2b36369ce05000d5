"""The level that a bot plays on when the user names none: the one that it was trained and tested on."""

from pathlib import Path
from typing import Any

from gamebots_client.play.guards import warn_once
from gamebots_client.play.modes import ModeName
from gamebots_sim.maps.loading import DEFAULT_MAP, is_built_in
from neatbots.errors import BadInput
from neatbots.players.bot_files import Bot, shipped_champions
from neatbots.players.games import GAMES
from neatbots.runs.config.references import Reference
from neatbots.runs.inputs import content_of
from neatbots.runs.provenance import base_name, is_there, read_provenance
from neatbots.runs.run_folder import RunFolder


def home_map(bot: Bot, mode: ModeName | None = None) -> str | None:
    """Returns the map to simulate for a bot that had one named level, or None for the usual one of the game `mode`.

    A bot from a run plays the run's level, and BadInput is raised if that is not here. A bot file stands alone, so it
    plays its level only if that is built in, and otherwise says so.
    """
    name = home_map_name(bot, mode)
    if name is None:
        return None
    if bot.run:
        return map_as_trained(bot.run, name)
    if is_built_in(name):
        return name
    warn_once(f"{bot.name} was trained on {name}, which a bot file does not hold; it plays {DEFAULT_MAP}, or `map=`")
    return None


def home_map_name(bot: Bot, mode: ModeName | None = None) -> str | None:
    """What the bot's run or file calls its level, which need not be on this machine."""
    own_maps = GAMES[bot.mode].own_maps
    if GAMES[mode or bot.mode].own_maps != own_maps:  # These games share no levels.
        return None
    if bot.run:
        return level_of(RunFolder(bot.run))
    if own_maps or any(bot.origin is one.origin for one in shipped_champions().values()):
        return None  # The origin has only the first of a game's own maps, and the yardsticks stay where they are.
    name = bot.origin.get("tested_on") or bot.origin.get("map")
    return name if isinstance(name, str) and name != DEFAULT_MAP else None


def level_of(folder: RunFolder) -> str | None:
    """The map that a run's champion is tested on, if the run has one named level."""
    settings = folder.saved_settings()
    validation: Any = settings.get("validation")
    name = validation.get("map") if isinstance(validation, dict) else None
    name = name or settings.get("map") or folder.start().server_map
    return name if isinstance(name, str) else None


def map_as_trained(run: Path, name: str) -> str:
    """Returns where a map of the run is as it was in training: the user's file if unchanged, or else the run's copy."""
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
