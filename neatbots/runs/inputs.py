"""Takes digests and copies of the maps, opponents and plugins that a user brings to a run."""

import json
from pathlib import Path
from typing import NamedTuple

from gamebots_client.play.match import Description
from gamebots_sim.maps.loading import find_map, source_files
from motors import Motor
from neatbots import plugins
from neatbots.errors import NeatbotsError
from neatbots.files.writing import write_atomically
from neatbots.players import bot_files
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import as_plain_data
from neatbots.runs.config.references import Reference, references
from neatbots.runs.config.schema import ARCHIVE, Config
from neatbots.runs.provenance import COPIES, Plugin, Provenance, RecordedInput, is_built_in_bot, is_there
from sensors import Sensor


class InputContent(NamedTuple):
    record: RecordedInput
    files: dict[str, bytes]  # These make up its copy, by their names.


def content_of(reference: Reference) -> InputContent | None:
    """Returns None for what is built in, and for a map that only a server has."""
    if reference.kind == "map":
        files = source_files(found := find_map(reference.name)) if is_there(reference) else []
        if not files:
            return None
        data = {file.name: file.read_bytes() for file in files}
        return InputContent(RecordedInput(digest=plugins.digest_of(*data.values()), name=Path(found).name), data)
    if is_built_in_bot(reference.name):
        return None
    bot = find_bot(reference.name)
    saved = bot_files.bot_as_data(bot)
    # The copy's name is the bot's. A file named champion.json would be called after its folder.
    name = bot.name + ".json" * (bot.name != "champion")
    players = [_what_plays(one["player"]) for one in saved.get("members") or [saved]]
    digest = plugins.digest_of(json.dumps(players if bot.members else players[0], sort_keys=True).encode())
    return InputContent(RecordedInput(digest=digest, name=name), {name: bot_files.bot_file_bytes(bot)})


def _what_plays(player: Description) -> Description:
    """A later release may give a part more options, which must not make the same bot look like another."""
    if player["type"] != "network":
        return player
    genome = {key: value for key, value in player["genome"].items() if key not in ("id", "scores")}
    chosen = [
        [type(part).label(), part.model_dump(mode="json", exclude_defaults=True)]
        for part in (*map(Sensor.named, player["sensors"]), *map(Motor.named, player["motors"]))
    ]
    return {"genome": genome, "parts": chosen}


def _parts_of(player: Description) -> list[str]:
    names = [
        f"{family} {spec if isinstance(spec, str) else next(iter(spec))}"
        for family in ("sensor", "motor")
        for spec in player.get(family + "s", [])
    ]
    return [f"bot {player['type']}", *names]


def plugins_of(config: Config) -> dict[str, Plugin]:
    """Returns the loaded plugin behind each part that the run's genomes, fitness or opponents use."""
    bots = {one.name for one in references(config) if one.kind == "bot" and one.name != ARCHIVE}
    players = [one.layout().describe({}) for one in config.populations()]
    players += [one.player for bot in map(find_bot, sorted(bots)) for one in bot.members or [bot]]
    parts = [part for player in players for part in _parts_of(player)]
    parts += [f"term {name}" for one in config.populations() for phase in one.phases() for name in phase.fitness]
    return {
        part: Plugin(path=str(path), digest=plugins.digests[path])
        for part in parts
        if (path := plugins.plugin_of(part))
    }


def keep_inputs(config: Config, run: Path) -> Provenance:
    """Copy the user's maps and opponents into the run's folder, and return the record of all that it is made from."""
    inputs = {}
    for reference in {one.name: one for one in references(config)}.values():
        if content := content_of(reference):
            inputs[reference.name], folder = content.record, run / COPIES / content.record.digest
            try:
                folder.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise NeatbotsError(f"cannot make the folder {folder}: {error.strerror}") from None
            for name, data in content.files.items():
                if not ((copy := folder / name).is_file() and copy.read_bytes() == data):
                    write_atomically(copy, data)
    return Provenance(settings=as_plain_data(config), inputs=inputs, plugins=plugins_of(config))
