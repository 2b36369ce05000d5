"""Saves a server's own score and time limits while we have them raised, so that they can be restored after a kill.

The files are in the user's state folder.
"""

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
    """The saved limits of one server, in a file for each game, since a server keeps separate limits for each.

    A file that cannot be read or written causes a warning, and never stops a match.
    """

    def __init__(self, address: Address) -> None:
        host = address.host.lower()
        self._name = f"{THIS_MACHINE[0] if host in THIS_MACHINE else host}-{address.port}"

    def path(self, mode: ModeName) -> Path:
        """Return the path of the file for this game."""
        return platformdirs.user_state_path("neatbots", appauthor=False) / "limits" / f"{self._name}-{mode}.json"

    def read(self, mode: ModeName) -> MatchLimits:
        """Return the saved limits for this game, or zeros if none are saved."""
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
        """Save the limits for this game, or delete the file if they are all zero."""
        path = self.path(mode)
        try:
            if any(limits):
                path.parent.mkdir(parents=True, exist_ok=True)
                write_json(path, FORMAT, VERSION, limits._asdict())
            elif path.exists():
                path.unlink()
        except (NeatbotsError, OSError):
            log.warning("%s cannot be written, so the server's limits stay raised if this command is killed", path)
