"""What `fight` saves: a replay of each match, and a recording of each person."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from gamebots_client.level.navgraph import NavGraph
from gamebots_sim.host.host import Host, HostedPlayer
from neatbots.errors import BadInput, NeatbotsError
from neatbots.files.rescue import rescue
from neatbots.files.spool import Block, Spool
from neatbots.pages.fight.capture import MatchCapture, PoseCapture, ReplayCapture
from neatbots.players.games import Game
from neatbots.players.layout import Layout
from neatbots.recordings.demonstrations.demo_recorder import DemoRecorder
from neatbots.recordings.demonstrations.recording_file import write_recording
from neatbots.recordings.replays.replay import ENDING
from neatbots.runs.paths import resolve_config

RECORDING_ENDING = ".recording.json.gz"


@dataclass(eq=False)
class _Recording:
    """One person's play in all the matches so far."""

    name: str
    path: Path
    layout: Layout
    spool: Spool
    stretches: list[Block] = field(default_factory=list)
    matches: list[PoseCapture] = field(default_factory=list)
    was_saved: bool = False  # Until it has been saved once, a file at its path is not ours to overwrite.

    def write(self, path: Path) -> None:
        stretches = map(self.spool.read, self.stretches)
        poses = [(match.map, match.tracks()) for match in self.matches]
        write_recording(path, self.name, self.layout, stretches, poses, keep_old=not self.was_saved)


class MatchSaver:
    """Records matches, and writes a replay of each match and a recording of each person.

    The first replay is called NAME, the next NAME.2, and so on, and people's recordings are numbered in the same way. A
    recording grows with each rematch. A file that cannot be written stays due until a later try writes it.

    Args:
        name: The path of the files, without their endings.
        layout: The sensors and motors in whose terms people's play is recorded.
    """

    def __init__(self, name: Path, layout: Layout) -> None:
        self._name = name
        self._layout = layout
        self._spool = Spool(name.parent)
        self._match: MatchCapture | None = None
        self._matches = 0
        self._due: dict[Path, ReplayCapture | _Recording] = {}  # The files that have yet to be written.
        self._recordings: dict[str, _Recording] = {}  # By each person's key.
        self._written: list[Path] = []  # Files that were written, but not yet returned by `write_due`.

    def compile(self) -> None:
        """Compile the recorder's kernels, which would otherwise stall the game when a person joins."""
        DemoRecorder(self._layout, NavGraph.empty(), 0)

    def begin(self, host: Host) -> None:
        """Start recording a new match. A match that was not saved, as when a blind match restarts, is discarded."""
        if self._match:
            self._match.replay.close()
        self._match = MatchCapture(host, self._layout, self._name.parent, self._spool)

    def add_person(self, member: HostedPlayer, key: str, name: str) -> None:
        """Start recording a person who has joined the current match."""
        if self._match:
            self._match.add_person(member, key, name)

    def note_step(self) -> None:
        """Record the step that the current match has just played."""
        if self._match:
            self._match.note_step()

    def save(self) -> list[Path]:
        """Finish recording the current match, if anything was played in it, and then do as `write_due` does."""
        if self._match and self._match.steps:
            self._finish(self._match)
            self._match = None
        return self.write_due()

    def _finish(self, match: MatchCapture) -> None:
        match.finish()
        self._matches += 1
        self._due[self._file(self._matches, ENDING)] = match.replay
        for key, name, play in match.plays:
            if key not in self._recordings:
                path = self._file(len(self._recordings) + 1, RECORDING_ENDING)
                self._recordings[key] = _Recording(name, path, self._layout, self._spool)
            recording = self._recordings[key]
            recording.stretches += play.stretches
            if match.poses not in recording.matches:  # Somebody who came back has two plays in one match.
                recording.matches.append(match.poses)
            if recording.stretches:
                self._due[recording.path] = recording

    def write_due(self) -> list[Path]:
        """Write the files of the finished matches.

        Returns:
            The files that have been written and that no earlier call returned, replays first.

        Raises:
            NeatbotsError: A file could not be written. All the others are tried first.
        """
        failures = []
        for path in _replays_first(self._due):
            try:
                self._write(path)
            except NeatbotsError as failure:
                failures.append(str(failure))
        if failures:
            raise NeatbotsError("\n".join(failures))
        written = _replays_first(dict.fromkeys(self._written))
        self._written = []
        return written

    def _write(self, path: Path) -> None:
        due = self._due[path]
        due.write(path)
        del self._due[path]
        self._written.append(path)
        if isinstance(due, _Recording):
            due.was_saved = True
        else:
            due.close()

    def rescue_due(self) -> list[str]:
        """Write the files that are still due to temporary folders, and return a sentence about each for the user."""
        return [rescue(path.name, self._due[path].write) for path in _replays_first(self._due)]

    def _file(self, number: int, ending: str) -> Path:
        numbering = f".{number}" if number > 1 else ""
        return self._name.with_name(self._name.name + numbering + ending)


def _replays_first(paths: Iterable[Path]) -> list[Path]:
    return sorted(paths, key=lambda path: not path.name.endswith(ENDING))


def saver_named(name: str, game: Game) -> MatchSaver:
    """Create a saver for the file name that a user gave.

    Raises:
        BadInput: The name is not a file's, or its folder cannot be written in. That is checked before anybody plays.
    """
    path = Path(os.path.expanduser(name.removesuffix(ENDING).removesuffix(RECORDING_ENDING)))
    if not path.name or name.endswith(("/", os.sep)):
        raise BadInput("`save=` takes a name for the files, such as first-match")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise BadInput(f"`save=` cannot write in {path.parent}, which is not a folder that you may write in")
    return MatchSaver(path, resolve_config(preset=game.imitation_preset).layout())
