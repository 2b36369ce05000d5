"""Notes, in the user's state folder, the limits of a server that have been raised and not yet put back."""

import logging
from pathlib import Path

import platformdirs
from pydantic import BaseModel, NonNegativeInt, ValidationError

from gamebots_client.net.address import Address
from gamebots_client.net.passwords import THIS_MACHINE
from gamebots_client.net.server_changes import MatchLimits
from gamebots_client.play.modes import ModeName
from neatbots.errors import NeatbotsError
from neatbots.files.writing import read_json, write_json

log = logging.getLogger(__name__)

FORMAT = "neatbots-server-limits"
VERSION = 1


class _Note(BaseModel):
    goal_score: NonNegativeInt
    minutes: NonNegativeInt


class LimitNoteFiles:
    """A server has a file for each game type, as it has limits for each. Trouble with a file never stops a match."""

    def __init__(self, address: Address) -> None:
        host = address.host.lower()
        self._name = f"{THIS_MACHINE[0] if host in THIS_MACHINE else host}-{address.port}"

    def path(self, mode: ModeName) -> Path:
        return platformdirs.user_state_path("neatbots", appauthor=False) / "limits" / f"{self._name}-{mode}.json"

    def read(self, mode: ModeName) -> MatchLimits:
        path = self.path(mode)
        try:
            if not path.exists():
                return MatchLimits()
            note = _Note.model_validate(read_json(path, FORMAT, VERSION))
        except (NeatbotsError, ValidationError, OSError):
            log.warning("%s cannot be read, so limits that an earlier run left raised are not put back", path)
            return MatchLimits()
        return MatchLimits(note.goal_score, note.minutes)

    def write(self, mode: ModeName, limits: MatchLimits) -> None:
        path = self.path(mode)
        try:
            if any(limits):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_json(path, FORMAT, VERSION, limits._asdict())
            elif path.exists():
                path.unlink()
        except (NeatbotsError, OSError):
            log.warning("%s cannot be written, so the server's limits stay raised if this command is killed", path)
