"""Finds the digests by which a stamp tells a user's maps, bots and other files from others of the same name."""

import hashlib
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from gamebots_sim.errors import MapError
from neatbots import plugins
from neatbots.config.references import Reference
from neatbots.errors import NeatbotsError
from neatbots.storage.bots import split_generation, split_role
from neatbots.storage.inputs import content_of
from neatbots.storage.path_names import BOT_KEYS, FILE_KEYS, MAP_KEYS, name_of
from neatbots.storage.provenance import Provenance, read_provenance

RUN_SETTINGS = ("configuration", "origin", "runs")  # What lies under these keys is as a run had it when it was trained.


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


def _place_of(bot: str) -> Path:
    return split_generation(split_role(bot)[0])[0]


def _records(bots: Iterable[str]) -> Iterable[Provenance]:
    for place in map(_place_of, bots):
        try:
            record = read_provenance(place.parent if place.name == "champion.json" else place)
        except (NeatbotsError, OSError):
            continue
        if record:
            yield record


def _digest(key: str, text: str) -> str | None:
    """Return None for what is built in or cannot be read. A stamp never stops a command."""
    try:
        if key in MAP_KEYS:
            content = content_of(Reference(key, "map", text))
        elif key in BOT_KEYS and os.path.exists(_place_of(text)):
            return _bot_digest(text)
        else:
            return _file_digest(Path(text).expanduser()) if key in FILE_KEYS else None
    except (NeatbotsError, MapError, OSError):
        return None
    return content.record.digest if content else None


def _bot_digest(text: str) -> str | None:
    """Where a bot may be given, so may a script, a replay or a class's archive."""
    if os.path.isfile(text) and (text.endswith(".replay.json.gz") or not text.endswith((".json", ".json.gz"))):
        return _file_digest(Path(text))
    content = content_of(Reference("bot", "bot", text))
    return content.record.digest if content else None


def _file_digest(path: Path) -> str | None:
    """A folder's digest is that of the files directly in it."""
    if digest := plugins.digests.get(Path(os.path.realpath(path))):
        return digest
    if path.is_dir():
        digests = [_file_digest(file) for file in sorted(path.iterdir()) if file.is_file()]
        return plugins.digest_of(repr(digests).encode()) if digests else None
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
