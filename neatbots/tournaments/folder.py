"""A tournament's folder. Each match is saved as it ends, under a hash of everything that determines its result."""

import gzip
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, StrictStr

from evolution.schemas import Count, Whole
from neatbots.errors import BadInput
from neatbots.files.folders import LOCK_FILE, locked_folder, safe_file_name
from neatbots.files.result_cache import ResultCache, key_of
from neatbots.files.writing import packed, write_atomically
from neatbots.recordings.replays.frame_data import packed_frames
from neatbots.recordings.replays.replay import ENDING, Replay, save_replay
from neatbots.tournaments.submissions.file_tree import MARKER

MATCH_FORMAT = "neatbots match"
FORFEIT_FORMAT = "neatbots forfeit"
VERSION = 1
"""The only version."""
LONGEST_NAME = 40
# In compact JSON, this is a frame's list of seats and lines. Inside a string, its quotes would be escaped.
LOGS_OF_A_FRAME = re.compile(rb',"logs":\[(?:\[\d+,"(?:[^"\\]|\\.)*"\],?)*\]')
Key = Annotated[StrictStr, Field(pattern=r"^[0-9a-f]{24}$")]


class SavedMatch(BaseModel):
    """A finished match of a tournament, saved in its folder as `matches/KEY.json`.

    The key is a digest of the version of neatbots, the rules, the map, the seed and the entrants, so a match is played
    again only if one of those changes.
    """

    names: list[StrictStr]
    """The entrants, in the order of their seats."""
    map: StrictStr
    """The name of the level."""
    seed: int
    """The seed that the match was played with."""
    scores: list[Whole]
    """Each entrant's score, in the order of `names`."""
    deaths: list[Count]
    """How often each entrant died, in the order of `names`."""
    printed: dict[StrictStr, StrictStr] = {}
    """What each entrant printed during the match, by its name."""


class SavedForfeit(BaseModel):
    """Why an entrant is out of a tournament, saved in its folder as `forfeits/KEY.json`."""

    name: StrictStr
    """The entrant's name."""
    cause: StrictStr
    """What went wrong, in words."""
    printed: StrictStr = ""
    """What the entrant printed before it failed."""
    names: list[StrictStr] = []
    """The entrants of the match in which it failed. It is empty if the entrant never reached a match."""
    map: StrictStr = ""
    """The level of that match."""
    match: Key | None = None
    """The key of that match."""


def file_name(name: str) -> str:
    """Return a name that is valid on every file system. A changed name gets a short hash, so that it stays unique."""
    plain = safe_file_name(re.sub(r"^[. ]", "_", name), " ,.()+@-", 3 * LONGEST_NAME)
    return plain if plain == name else f"{plain}-{key_of(name)[:6]}"


class TournamentFolder:
    """The saved matches, forfeits, replays and logs of one tournament, or of one check."""

    def __init__(self, path: Path, purpose: str = "tournament") -> None:
        """Refer to a folder without touching it. `purpose` keeps a check from clearing a tournament's matches."""
        self._purpose = purpose
        self.path = path
        self.scratch = Path(os.path.abspath(path)) / ".scratch"
        self.matches = ResultCache(path / "matches", MATCH_FORMAT, VERSION, SavedMatch)
        self.forfeits = ResultCache(path / "forfeits", FORFEIT_FORMAT, VERSION, SavedForfeit)

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Lock the folder, and give it an empty scratch folder until the block ends."""
        marker = self.path / MARKER
        is_ours = os.path.isfile(marker) and marker.read_bytes() in (b"", self._purpose.encode())
        if not is_ours and self._contents():
            raise BadInput(f"{self.path} holds files that are not from a {self._purpose}; choose another `out=`")
        is_unused = False
        try:
            with locked_folder(self.path, "playing", "out"):
                try:
                    marker.write_text(self._purpose)
                    shutil.rmtree(self.scratch, ignore_errors=True)
                    self.scratch.mkdir(exist_ok=True)
                    yield
                finally:
                    shutil.rmtree(self.scratch, ignore_errors=True)
                    is_unused = self._contents() <= {MARKER}
        finally:
            if is_unused:  # Windows cannot delete the lock's file until the lock is released.
                shutil.rmtree(self.path, ignore_errors=True)

    def _contents(self) -> set[str]:
        """Return the names of what the folder holds, apart from the files of its lock."""
        names = os.listdir(self.path) if os.path.isdir(self.path) else []
        return {name for name in names if not name.startswith(LOCK_FILE)}

    def clear(self) -> None:
        """Delete the saved matches, forfeits and replays."""
        self.matches.clear()
        self.forfeits.clear()
        shutil.rmtree(self.path / "replays", ignore_errors=True)

    def replay_file(self, key: str, names: list[str]) -> Path:
        """Return the path of a match's replay, which is named after its first two entrants and its key."""
        # A run of other characters becomes one underscore.
        stem = "-v-".join(safe_file_name(re.sub(r"\W+", " ", name), "", LONGEST_NAME) for name in names[:2])
        return self.path / "replays" / f"{stem}-{key[:8]}{ENDING}"

    def _frames_file(self, key: str) -> Path:
        return self.matches.folder / f"{key}.frames.gz"

    def save_replay(self, key: str, names: list[str], replay: Replay) -> None:
        """Save a match's replay, and its frames in the page's format, so that writing the page need not parse it."""
        for file in (self.replay_file(key, names), self._frames_file(key)):
            file.parent.mkdir(exist_ok=True)
        save_replay(self.replay_file(key, names), replay)
        write_atomically(self._frames_file(key), packed_frames(replay.frames))

    def has_replay(self, key: str) -> bool:
        """Return whether a replay of this match has been saved."""
        return self._frames_file(key).exists()

    def packed_frames(self, key: str) -> bytes:
        """Return a saved replay's frames, compressed as the page embeds them."""
        return self._frames_file(key).read_bytes()

    def public_frames(self, key: str) -> bytes:
        """Return the packed frames without the bots' log lines, which only the teacher may see."""
        frames = gzip.decompress(self.packed_frames(key))
        public = LOGS_OF_A_FRAME.sub(b"", frames)
        return self.packed_frames(key) if len(public) == len(frames) else packed(public)

    def log_file(self, name: str) -> Path:
        """Return the path of an entrant's log, which may not exist."""
        return self.path / "logs" / f"{file_name(name)}.log"
