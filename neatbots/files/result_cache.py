"""Caches results on disk, each under a hash of everything that determines it, so that resumed work is not repeated."""

import hashlib
import json
import logging
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import BaseModel

from neatbots.files.writing import DamagedFile, read_json, validated, write_json

log = logging.getLogger(__name__)

Saved = TypeVar("Saved", bound=BaseModel)


def key_of(*deciding: object) -> str:
    """Return a result's cache key, which is a hash of plain data that holds everything that determines the result."""
    return hashlib.sha256(json.dumps(deciding, sort_keys=True, default=repr).encode()).hexdigest()[:24]


@dataclass(frozen=True)
class ResultCache(Generic[Saved]):
    """A folder with one versioned JSON file for each result.

    Args:
        folder: The folder, which is created when the first result is stored.
        format: The name of the files' format.
        version: The version of that format.
        schema: The pydantic model of a result.
    """

    folder: Path
    format: str
    version: int
    schema: type[Saved]

    def get(self, key: str) -> Saved | None:
        """Return the result with this key, or None. A damaged file is reported and deleted, and counts as missing."""
        file = self._file(key)
        if not file.exists():
            return None
        try:
            return validated(file, self.schema, read_json(file, self.format, self.version))
        except DamagedFile as error:
            log.warning("%s; its match is played again", error)
            self.discard(key)
            return None

    def put(self, key: str, result: Saved) -> None:
        """Store a result under this key, replacing any earlier one."""
        self.folder.mkdir(exist_ok=True)
        write_json(self._file(key), self.format, self.version, result.model_dump())

    def discard(self, key: str) -> None:
        """Delete the result with this key, if there is one."""
        self._file(key).unlink(missing_ok=True)

    def clear(self) -> None:
        """Delete the folder, with every result in it."""
        shutil.rmtree(self.folder, ignore_errors=True)

    def _file(self, key: str) -> Path:
        return self.folder / f"{key}.json"
