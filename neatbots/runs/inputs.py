"""Takes digests and copies of the maps, opponents and plugins that a user brings to a run."""

import json
from pathlib import Path
from typing import NamedTuple

from gamebots_client.play.guards import warn_once
from gamebots_client.play.match import Description
from gamebots_sim.errors import MapError
from gamebots_sim.maps.game_folder import is_level_file
from gamebots_sim.maps.loading import find_map, load_level, source_files
from neatbots import plugins
from neatbots.errors import NeatbotsError
from neatbots.files.map_files import map_file_bytes
from neatbots.files.writing import write_atomically
from neatbots.players import bot_files
from neatbots.players.layout import Layout
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import as_plain_data
from neatbots.runs.config.references import Reference, references
from neatbots.runs.config.schema import ARCHIVE, Config
from neatbots.runs.provenance import Plugin, Provenance, RecordedInput, is_built_in_bot, is_there
from neatbots.runs.user_parts import label_of


class InputContent(NamedTuple):
    """The content of a map or an opponent that a user brought.

    Attributes:
        record: Its digest and name, as the run's provenance records them.
        files: The bytes of each file of its copy, by the file's name.
    """

    record: RecordedInput
    files: dict[str, bytes]


def content_of(reference: Reference) -> InputContent | None:
    """Return the content of a map or a bot, or None if it is built in or is a map that only a server has."""
    if reference.kind == "map":
        return _map_content(find_map(reference.name)) if is_there(reference) else None
    return None if is_built_in_bot(reference.name) else _bot_content(find_bot(reference.name))


def _map_content(name: str) -> InputContent | None:
    if is_level_file(Path(name)):
        return _level_file_content(name)
    files = {file.name: file.read_bytes() for file in source_files(name)}
    if not files:
        return None
    return InputContent(RecordedInput(digest=plugins.digest_of(*files.values()), name=Path(name).name), files)


def _level_file_content(name: str) -> InputContent | None:
    """Return the game's own level as a map file, since its file is of no use without the rest of the game."""
    try:
        level = load_level(name)
    except MapError:  # A run on a server does not need the level, and any other has been told already.
        return None
    data, copy = map_file_bytes(level), f"{level.name}.map"
    return InputContent(RecordedInput(digest=plugins.digest_of(data), name=copy), {copy: data})


def _bot_content(bot: bot_files.Bot) -> InputContent:
    saved = bot_files.bot_as_data(bot)
    # The copy's name is the bot's. A file named champion.json would be called after its folder.
    name = bot.name if bot.name == "champion" else f"{bot.name}.json"
    players = [_what_plays(one["player"]) for one in saved.get("members") or [saved]]
    digest = plugins.digest_of(json.dumps(players if bot.members else players[0], sort_keys=True).encode())
    return InputContent(RecordedInput(digest=digest, name=name), {name: bot_files.bot_file_bytes(bot)})


def _what_plays(player: Description) -> Description:
    """Return what decides how a player plays, for its digest.

    Options at their defaults are left out, so that a part which gains an option does not make the same bot look like
    another.
    """
    if player["type"] != "network":
        return {key: value for key, value in player.items() if key != "code"}  # `changed_parts` checks the code.
    genome = {key: value for key, value in player["genome"].items() if key not in ("id", "scores")}
    parts = Layout.of(player).parts()
    chosen = [[part.label(), part.model_dump(mode="json", exclude_defaults=True)] for part in parts]
    return {"genome": genome, "parts": chosen}


def plugins_of(config: Config) -> dict[str, Plugin]:
    """Return the record of each user's part that the run's genomes, opponents, fitness or search use."""
    bots = {one.name for one in references(config) if one.kind == "bot" and one.name != ARCHIVE}
    players = [one.layout().describe({}) for one in config.populations()]
    players += [one.player for bot in map(find_bot, sorted(bots)) for one in bot.members or [bot]]
    parts = [part for player in players for part in plugins.parts_of(player)]
    phases = [phase for one in config.populations() for phase in one.phases()]
    parts += [f"term {name}" for phase in phases for name in phase.fitness]
    parts += [f"optimiser {phase.population.optimiser}" for phase in phases]
    records = {part: Plugin.of(part) for part in dict.fromkeys(parts)}
    return {part: record for part, record in records.items() if record}


def changed_parts(record: Provenance, config: Config) -> list[str]:
    """Name the user's plugins and parts that differ from the run's record, and warn of any that cannot be compared."""
    changed = []
    for part, now in plugins_of(config).items():
        before = record.plugins.get(part, now)
        if not before.is_comparable(now):
            warn_once(
                f"cannot tell whether {label_of(part)} has changed: it came from {before.path}, and now comes "
                f"from {now.path}"
            )
        elif before.digest != now.digest:
            changed.append(f"the plugin {now.path}" if now.is_file else label_of(part))
    return changed


def keep_inputs(config: Config, run: Path) -> Provenance:
    """Copy the user's maps and opponents into the run's folder, and return the record of all that it is made from."""
    inputs = {}
    for reference in {one.name: one for one in references(config)}.values():
        content = content_of(reference)
        if content is None:
            continue
        inputs[reference.name] = content.record
        folder = content.record.copy_in(run).parent
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise NeatbotsError(f"cannot make the folder {folder}: {error.strerror}") from None
        for name, data in content.files.items():
            copy = folder / name
            if not copy.is_file() or copy.read_bytes() != data:
                write_atomically(copy, data)
    return Provenance(settings=as_plain_data(config), inputs=inputs, plugins=plugins_of(config))
