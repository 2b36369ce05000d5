"""Makes the stamp by which every output says what made it: the version, the settings, the seeds and the inputs."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from gamebots_sim.errors import MapError
from neatbots import __version__, plugins
from neatbots.errors import NeatbotsError
from neatbots.files.path_names import BOT_KEYS, FILE_KEYS, MAP_KEYS, name_of, without_paths
from neatbots.files.tables import Stamp
from neatbots.players.given_bots import class_of, display_name, is_given_bot
from neatbots.runs.bot_lookup import place_of
from neatbots.runs.config.loading import nested, plain_settings
from neatbots.runs.config.references import Reference
from neatbots.runs.inputs import content_of
from neatbots.runs.provenance import Provenance, read_provenance
from neatbots.terminal_text import harmless_data

# A stamp leaves these out. They say where results go or how the work is shared out, or are too large for it.
NOT_SETTINGS = (
    *("out", "record", "replays", "figures", "figure_format", "report", "progress"),
    *("workers", "cluster", "retry", "list_only", "on_generation", "on_progress", "reporters"),
    *("on_match", "on_saved", "host", "genomes"),
)
RUN_SETTINGS = ("configuration", "origin", "runs")  # What lies under these keys is as a run had it when it was trained.


def stamp_call(command: str, arguments: Mapping[str, Any], seeds: Iterable[int] = (), **settled: Any) -> Stamp:
    """Return the stamp for the result of a function of the API.

    Args:
        command: The name of the command that the function stands behind.
        arguments: The function's arguments, by name. Those that do not affect the result are left out.
        seeds: The seeds that were used.
        **settled: The values that were worked out from the arguments, such as the map that was played.
    """
    deciding = {name: value for name, value in arguments.items() if name not in NOT_SETTINGS}
    if deciding.get("settings"):
        deciding["settings"] = [nested(key, value) for key, value in plain_settings(deciding["settings"])]
    return stamp({"command": command} | deciding | settled, seeds)


def _as_text(value: object) -> str:
    """Name a value that JSON has no form for. A bot, class or function gets its name, not its memory address."""
    if isinstance(value, os.PathLike):
        return str(value)
    if is_given_bot(value):
        return display_name(class_of(value))
    return str(getattr(value, "__name__", None) or getattr(value, "name", None) or type(value).__name__)


def stamp(settings: Mapping[str, Any], seeds: Iterable[int]) -> Stamp:
    """Record the version, settings and seeds behind an output, as plain JSON.

    Each path among the settings becomes a name. The setting `digests` lists the user's files, if there are any.
    """
    texts: list[tuple[tuple[str, ...], str]] = []
    plain = json.loads(json.dumps(settings, default=_as_text))
    named = without_paths(plain, note=lambda keys, text: texts.append((keys, text)))
    if digests := digests_of(texts):
        named["digests"] = digests
    return {"neatbots": __version__, "settings": harmless_data(named), "seeds": list(seeds)}


def digests_of(texts: Sequence[tuple[tuple[str, ...], str]]) -> list[dict[str, str]]:
    """Return the name and digest of each user's file among these settings, which come with the keys that lead to them.

    A run's maps, opponents and plugins have the digests that it recorded, since the files may have changed since.
    """
    named = [(keys, text) for keys, text in dict.fromkeys(texts) if keys]
    records = list(_records(text for keys, text in named if keys[-1] in BOT_KEYS))
    recorded = {name: one.digest for record in records for name, one in record.inputs.items()}
    found = {(name_of(one.path), one.digest) for record in records for one in record.plugins.values()}
    for keys, text in named:
        is_recorded = keys[0] in RUN_SETTINGS and text in recorded
        if digest := recorded[text] if is_recorded else _digest(keys[-1], text):
            found.add((name_of(text), digest))
    return [{"name": name, "digest": digest} for name, digest in sorted(found)]


def _records(bots: Iterable[str]) -> Iterable[Provenance]:
    for place in map(place_of, bots):
        try:
            record = read_provenance(place.parent if place.name == "champion.json" else place)
        except (NeatbotsError, OSError):
            continue
        if record:
            yield record


def _digest(key: str, text: str) -> str | None:
    """Return the digest of the file that a setting names, or None if it is built in or cannot be read.

    Making a stamp must never stop a command, so no error is raised.
    """
    try:
        if key in MAP_KEYS:
            content = content_of(Reference(key, "map", text))
        elif key in BOT_KEYS and _is_other_file(text):
            return _file_digest(Path(text))
        elif key in BOT_KEYS and os.path.exists(place_of(text)):
            content = content_of(Reference(key, "bot", text))
        else:
            return _file_digest(Path(text).expanduser()) if key in FILE_KEYS else None
    except (NeatbotsError, MapError, OSError):
        return None
    return content.record.digest if content else None


def _is_other_file(text: str) -> bool:
    """Return whether this is a file but no bot file. A script, a replay or an archive may be given for a bot."""
    return os.path.isfile(text) and (text.endswith(".replay.json.gz") or not text.endswith((".json", ".json.gz")))


def _file_digest(path: Path) -> str | None:
    """Return the digest of a file, or of the files directly in a folder, or None if there are none."""
    if digest := plugins.digests.get(Path(os.path.realpath(path))):
        return digest
    if path.is_dir():
        digests = [_file_digest(file) for file in sorted(path.iterdir()) if file.is_file()]
        return plugins.digest_of(repr(digests).encode()) if digests else None
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
