"""A tournament's folder. Each match is saved as it ends, under a key made of all that decides it."""

import gzip
import hashlib
import json
import logging
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, StrictStr

from evolution.schemas import Count, Whole
from gamebots_client.documents.locks import Locked, locked
from neatbots.errors import WRONG_PATH, BadInput, NeatbotsError
from neatbots.files.writing import DamagedFile, packed, read_json, validated, write_atomically, write_json
from neatbots.recordings.replays.frame_data import compact, frame_as_data
from neatbots.recordings.replays.replay import ENDING, Replay, save_replay
from neatbots.tournaments.submissions.file_tree import MARKER

MATCH_FORMAT, FORFEIT_FORMAT, VERSION = "neatbots match", "neatbots forfeit", 1
LONGEST_NAME = 40
LOCK = ".lock"
# In compact JSON, this is a frame's list of seats and lines. Inside a string, its quotes would be escaped.
LOGS_OF_A_FRAME = re.compile(rb',"logs":\[(?:\[\d+,"(?:[^"\\]|\\.)*"\],?)*\]')
Key = Annotated[StrictStr, Field(pattern=r"^[0-9a-f]{24}$")]


class SavedMatch(BaseModel):
    """A match. The lists are by entrant, in the order of their seats."""

    names: list[StrictStr]
    map: StrictStr
    seed: int
    scores: list[Whole]
    deaths: list[Count]
    printed: dict[StrictStr, StrictStr] = {}


class Forfeited(BaseModel):
    name: StrictStr
    cause: StrictStr
    printed: StrictStr = ""
    names: list[StrictStr] = []  # This and the rest are of the match in which it failed, if it got as far as one.
    map: StrictStr = ""
    match: Key | None = None


Saved = TypeVar("Saved", SavedMatch, Forfeited)


def key_of(*decides: object) -> str:
    return hashlib.sha256(json.dumps(decides, sort_keys=True).encode()).hexdigest()[:24]


def file_name(name: str) -> str:
    """A name that no file system objects to. One that had to be changed gets a mark, which keeps two such apart."""
    plain = re.sub(r"[^\w ,.()+@-]|^[. ]", "_", name).encode()[: 3 * LONGEST_NAME].decode(errors="ignore")
    return plain if plain == name else f"{plain}-{key_of(name)[:6]}"


class TournamentFolder:
    def __init__(self, path: Path, purpose: str = "tournament") -> None:
        """A folder keeps its `purpose`, since a check forgets the matches that it finds."""
        self._purpose = purpose
        self.path, self.scratch = path, Path(os.path.abspath(path)) / ".scratch"
        self._matches, self._forfeits = path / "matches", path / "forfeits"

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Lock the folder, and give it an empty scratch folder until the block ends."""
        with ExitStack() as held:
            self._lock(held)
            try:
                shutil.rmtree(self.scratch, ignore_errors=True)
                self.scratch.mkdir(exist_ok=True)
                yield
            finally:
                shutil.rmtree(self.scratch, ignore_errors=True)
                held.close()
                if {path.name for path in self.path.iterdir()} <= {MARKER, LOCK}:  # It failed before it began.
                    shutil.rmtree(self.path, ignore_errors=True)

    def _lock(self, held: ExitStack) -> None:
        try:
            marker = self.path / MARKER
            is_ours = marker.is_file() and marker.read_bytes() in (b"", self._purpose.encode())
            if self.path.is_dir() and not is_ours and any(self.path.iterdir()):
                raise BadInput(f"{self.path} has other things in it than a {self._purpose}; choose another --out")
            self.path.mkdir(parents=True, exist_ok=True)
            marker.write_text(self._purpose)
            held.enter_context(locked(self.path / LOCK))
        except Locked as error:
            raise BadInput(f"another neatbots is playing in {self.path}: {error}. Or choose another --out") from None
        except OSError as error:
            kind = BadInput if error.errno in WRONG_PATH else NeatbotsError
            raise kind(f"cannot use {self.path} for the results: {error.strerror}") from None

    def _read(self, file: Path, kind: str, schema: type[Saved]) -> Saved | None:
        try:
            return validated(file, schema, read_json(file, kind, VERSION)) if file.exists() else None
        except DamagedFile as error:
            logging.getLogger(__name__).warning("%s; its match is played again", error)
            file.unlink(missing_ok=True)
            return None

    def _write(self, file: Path, kind: str, saved: BaseModel) -> None:
        file.parent.mkdir(exist_ok=True)
        write_json(file, kind, VERSION, saved.model_dump())

    def played(self, key: str) -> SavedMatch | None:
        return self._read(self._matches / f"{key}.json", MATCH_FORMAT, SavedMatch)

    def save_played(self, key: str, played: SavedMatch) -> None:
        self._write(self._matches / f"{key}.json", MATCH_FORMAT, played)

    def forfeited(self, key: str) -> Forfeited | None:
        return self._read(self._forfeits / f"{key}.json", FORFEIT_FORMAT, Forfeited)

    def save_forfeited(self, key: str, forfeited: Forfeited) -> None:
        self._write(self._forfeits / f"{key}.json", FORFEIT_FORMAT, forfeited)

    def forget_forfeit(self, key: str) -> None:
        (self._forfeits / f"{key}.json").unlink(missing_ok=True)

    def forget_matches(self) -> None:
        for folder in (self._matches, self._forfeits, self.path / "replays"):
            shutil.rmtree(folder, ignore_errors=True)

    def replay_file(self, key: str, names: list[str]) -> Path:
        stem = "-v-".join(
            re.sub(r"\W+", "_", name).encode()[:LONGEST_NAME].decode(errors="ignore") for name in names[:2]
        )
        return self.path / "replays" / f"{stem}-{key[:8]}{ENDING}"

    def _frames_file(self, key: str) -> Path:
        return self._matches / f"{key}.frames.gz"

    def save_replay(self, key: str, names: list[str], replay: Replay) -> None:
        """Its frames are also kept as the page takes them, so that writing the page need not read every replay."""
        for file in (self.replay_file(key, names), self._frames_file(key)):
            file.parent.mkdir(exist_ok=True)
        save_replay(self.replay_file(key, names), replay)
        write_atomically(self._frames_file(key), packed(compact([*map(frame_as_data, replay.frames)]).encode()))

    def has_replay(self, key: str) -> bool:
        return self._frames_file(key).exists()

    def packed_frames(self, key: str) -> bytes:
        return self._frames_file(key).read_bytes()

    def public_frames(self, key: str) -> bytes:
        """The packed frames without what the bots logged, which is for the teacher alone."""
        frames = gzip.decompress(self.packed_frames(key))
        public = LOGS_OF_A_FRAME.sub(b"", frames)
        return self.packed_frames(key) if len(public) == len(frames) else packed(public)

    def log_file(self, name: str) -> Path:
        return self.path / "logs" / f"{file_name(name)}.log"
