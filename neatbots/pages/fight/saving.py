"""What `fight` saves: a replay of each match, and a recording of each person."""

import os
from dataclasses import dataclass, field
from functools import partial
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
    stretches: list[Block] = field(default_factory=list)
    matches: list[PoseCapture] = field(default_factory=list)
    saved_matches: int = 0  # The file has this many of them.

    @property
    def is_unsaved(self) -> bool:
        return bool(self.stretches) and self.saved_matches < len(self.matches)


class MatchSaver:
    """Records matches and writes their files. The first is NAME and the next NAME.2, and so are people's recordings.

    A recording grows with each rematch. A file that cannot be written stays due until a later try writes it.
    """

    def __init__(self, name: Path, layout: Layout) -> None:
        self._name = name
        self._layout = layout
        self._spool = Spool(name.parent)
        self._match: MatchCapture | None = None
        self._matches = 0
        self._replays: dict[Path, ReplayCapture] = {}  # These are not yet written.
        self._recordings: dict[str, _Recording] = {}  # These are by their people's keys.
        self._written: list[Path] = []  # No caller has been told of these yet.
        DemoRecorder(layout, NavGraph.empty(), 0)  # This compiles the kernels now, since the game would not wait.

    def begin(self, host: Host) -> None:
        """Start on a new match. One that was not saved, as when a blind match starts again, is dropped."""
        if self._match:
            self._match.replay.close()
        self._match = MatchCapture(host, self._layout, self._name.parent, self._spool)

    def add_person(self, member: HostedPlayer, key: str, name: str) -> None:
        if self._match:
            self._match.add_person(member, key, name)

    def note_step(self) -> None:
        if self._match:
            self._match.note_step()

    def save(self) -> list[Path]:
        """End the recording of the present match, if anything was played in it, and then `write_due`."""
        if self._match and self._match.steps:
            self._finish(self._match)
            self._match = None
        return self.write_due()

    def _finish(self, match: MatchCapture) -> None:
        match.finish()
        self._matches += 1
        self._replays[self._file(self._matches, ENDING)] = match.replay
        for key, name, play in match.plays:
            if key not in self._recordings:
                self._recordings[key] = _Recording(name, self._file(len(self._recordings) + 1, RECORDING_ENDING))
            recording = self._recordings[key]
            recording.stretches += play.stretches
            if match.poses not in recording.matches:  # Somebody who came back has two plays in one match.
                recording.matches.append(match.poses)

    def write_due(self) -> list[Path]:
        """Write the files of the finished matches, and return those that no earlier call returned, replays first.

        Raises `NeatbotsError` if any cannot be written, after trying them all.
        """
        failures = []
        jobs = [partial(self._save_replay, path) for path in self._replays]
        jobs += [partial(self._save_recording, one) for one in self._recordings.values() if one.is_unsaved]
        for job in jobs:
            try:
                job()
            except NeatbotsError as failure:
                failures.append(str(failure))
        if failures:
            raise NeatbotsError("\n".join(failures))
        written = sorted(dict.fromkeys(self._written), key=lambda path: not path.name.endswith(ENDING))
        self._written = []
        return written

    def _save_replay(self, path: Path) -> None:
        self._replays[path].write(path)
        self._replays.pop(path).close()
        self._written.append(path)

    def _save_recording(self, recording: _Recording) -> None:
        self._write_recording(recording, recording.path)
        recording.saved_matches = len(recording.matches)
        self._written.append(recording.path)

    def _write_recording(self, recording: _Recording, path: Path) -> None:
        stretches = map(self._spool.read, recording.stretches)
        poses = [(match.map, match.tracks()) for match in recording.matches]
        write_recording(path, recording.name, self._layout, stretches, poses, keep_old=not recording.saved_matches)

    def rescue_due(self) -> list[str]:
        """Write the files that are still due in temporary folders. Returns a sentence on each."""
        sentences = [rescue(path.name, replay.write) for path, replay in self._replays.items()]
        for recording in self._recordings.values():
            if recording.is_unsaved:
                sentences.append(rescue(recording.path.name, partial(self._write_recording, recording)))
        return sentences

    def _file(self, number: int, ending: str) -> Path:
        numbering = f".{number}" if number > 1 else ""
        return self._name.with_name(self._name.name + numbering + ending)


def saver_named(name: str, game: Game) -> MatchSaver:
    """Make a saver for the name that a user gave. Raises BadInput now if its files could not be written."""
    path = Path(os.path.expanduser(name.removesuffix(ENDING).removesuffix(RECORDING_ENDING)))
    if not path.name or name.endswith(("/", os.sep)):
        raise BadInput("`save=` takes a name for the files, such as first-match")
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise BadInput(f"`save=` cannot write in {path.parent}, which is not a folder that you may write in")
    return MatchSaver(path, resolve_config(preset=game.imitation_preset).layout())
