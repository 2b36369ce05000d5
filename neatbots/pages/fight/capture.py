"""Records a hosted match as it is played.

The data goes to spools, which are temporary files, so that memory use does not grow with the length of the match.
"""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_sim.host.host import Host, HostedPlayer
from gamebots_sim.snapshot import Snapshot
from neatbots.files.spool import Block, Spool
from neatbots.pages.fight.hosted_game import STEP
from neatbots.players.layout import Layout
from neatbots.recordings.demonstrations.demo_recorder import DemoRecorder
from neatbots.recordings.demonstrations.recording_file import Trajectory, trajectory_as_json
from neatbots.recordings.demonstrations.tracks import TRACKED_POSE, Track, Tracker, TrackKind
from neatbots.recordings.replays.frames import Camera
from neatbots.recordings.replays.replay import Replay, frame_as_json, save_replay
from neatbots.runs.stamps import stamp

STEPS_PER_FRAME = 5
STEPS_PER_POSE = round(BATCH_PERIOD / STEP)
STRETCH = 40  # Ticks. `imitate` holds out whole trajectories for testing, so a person's play is cut into short ones.
FRAMES_PER_BLOCK, POSES_PER_BLOCK = 24, 60  # A block of either size takes a few milliseconds to compress.


class ReplayCapture:
    """The frames of one match's replay, which are kept in a spool in `folder` until `close` is called."""

    def __init__(self, host: Host, folder: Path) -> None:
        self._camera = Camera()
        provenance = stamp({"command": "fight", "mode": host.mode}, [])
        self._replay = Replay(host.level, provenance=provenance, mode=host.mode)
        self._spool = Spool(folder)
        self._blocks: list[Block] = []
        self._frames: list[bytes] = []
        self._last_time = -math.inf

    def note(self, host: Host, snapshot: Snapshot) -> None:
        """Add a snapshot as a frame, unless no game time has passed since the last frame."""
        frame = self._camera.take(snapshot, host.members)
        if frame.time <= self._last_time:
            return
        self._last_time = frame.time
        self._frames.append(frame_as_json(frame))
        if len(self._frames) == FRAMES_PER_BLOCK:
            self._blocks.append(self._spool.add(b"\n".join(self._frames)))
            self._frames = []

    def write(self, path: Path) -> None:
        """Write the replay to a file. A file that is already there is kept under another name."""
        save_replay(path, self._replay, keep_old=True, encoded_frames=self._all_frames())

    def _all_frames(self) -> Iterator[bytes]:
        for block in self._blocks:
            yield from self._spool.read(block).splitlines()
        yield from self._frames

    def close(self) -> None:
        """Delete the spool. The replay cannot be written after this."""
        self._spool.close()


@dataclass
class _SpooledTrack:
    name: str
    kind: TrackKind
    blocks: list[Block] = field(default_factory=list)


class PoseCapture:
    """Every player's poses through one match, from which clips and measures of humanness are made."""

    def __init__(self, map_name: str, spool: Spool) -> None:
        self.map = map_name
        self._spool = spool
        self._tracker = Tracker(map_name)
        self._tracks: dict[Hashable, _SpooledTrack] = {}
        self._people: dict[str, tuple[str, str]] = {}  # Each person's key and name, by their id in the game.
        self._count = 0

    def add_person(self, member: HostedPlayer, key: str, name: str) -> None:
        """Register a person under their real name, not their alias. Someone who rejoins has the same `key`."""
        self._people[member.id] = key, name

    def note(self, host: Host, snapshot: Snapshot) -> None:
        """Record every player's pose in a snapshot."""
        players = []
        for slot, member in host.members.items():
            key, name = self._people.get(member.id, (member.id, member.name))
            kind: TrackKind = "person" if member.controls else "bot"
            players.append((key, name, kind, snapshot.poses[slot]))
        self._tracker.note(snapshot.time, players)
        self._count += 1
        if self._count % POSES_PER_BLOCK == 0:
            self.flush()

    def flush(self) -> None:
        """Move the poses that are still in memory to the spool."""
        for key, track in self._tracker.by_key().items():
            spooled = self._tracks.setdefault(key, _SpooledTrack(track.name, track.kind))
            spooled.blocks.append(self._spool.add(track.poses.tobytes()))
        self._tracker = Tracker(self.map)

    def tracks(self) -> Iterator[Track]:
        """Yield each player's track of the poses that have been flushed, reading only one into memory at a time."""
        for track in self._tracks.values():
            poses = np.frombuffer(b"".join(map(self._spool.read, track.blocks)), TRACKED_POSE)
            yield Track(track.name, track.kind, poses)


class PlayCapture:
    """One person's play from joining until leaving: what a bot would have sensed there, and what the person did.

    Attributes:
        stretches: The blocks in the spool, each of which holds one short trajectory as JSON.
    """

    def __init__(self, host: Host, member: HostedPlayer, layout: Layout, spool: Spool) -> None:
        self.stretches: list[Block] = []
        self._spool = spool
        self._recorder = DemoRecorder(layout, host.level.graph, 0)
        self._pending = self._recorder.take_trajectory()
        self._ticks = 0
        host.follow(member, self._recorder.needs, self._note)

    def _note(self, percepts: Array) -> None:
        # A person's click is often over before the next tick, so a shot since the last tick counts as a held trigger.
        percepts["shooting"] |= percepts["news"]["fired"]
        self._recorder.note(percepts)
        self._ticks += 1
        if self._ticks % STRETCH == 0:
            self._collect()
            # Keep one stretch in hand, so that the last one is never very short.
            if len(self._pending.idle) >= 2 * STRETCH:
                self._spool_stretch(STRETCH)

    def _collect(self) -> None:
        latest = self._recorder.take_trajectory(goes_on=True)
        self._pending = Trajectory(*[np.concatenate(tables) for tables in zip(self._pending, latest)])

    def _spool_stretch(self, ticks: int) -> None:
        stretch = Trajectory(*[table[:ticks] for table in self._pending])
        self._pending = Trajectory(*[table[ticks:] for table in self._pending])
        self.stretches.append(self._spool.add(trajectory_as_json(stretch)))

    def flush(self) -> None:
        """Cut the rest of the play into stretches of about equal length, and spool them."""
        self._collect()
        for stretches_left in range(math.ceil(len(self._pending.idle) / STRETCH), 0, -1):
            self._spool_stretch(math.ceil(len(self._pending.idle) / stretches_left))


class MatchCapture:
    """All that is recorded of one match: its replay, everybody's poses, and each person's play.

    The poses and the play go into `spool`, which outlasts the match because a person's recording spans rematches.
    """

    def __init__(self, host: Host, layout: Layout, folder: Path, spool: Spool) -> None:
        self.replay = ReplayCapture(host, folder)
        self.poses = PoseCapture(host.level.name, spool)
        self.plays: list[tuple[str, str, PlayCapture]] = []  # Each with its person's key and name.
        self.steps = 0
        self._host = host
        self._layout = layout
        self._spool = spool

    def add_person(self, member: HostedPlayer, key: str, name: str) -> None:
        """Start recording a person who has just joined."""
        self.poses.add_person(member, key, name)
        self.plays.append((key, name, PlayCapture(self._host, member, self._layout, self._spool)))

    def note_step(self) -> None:
        """Count a step of the match, and record a frame and the poses when they are due."""
        if self.steps % STEPS_PER_FRAME == 0:
            snapshot = self._host.snapshot()
            self.replay.note(self._host, snapshot)
            if self.steps % STEPS_PER_POSE == 0:
                self.poses.note(self._host, snapshot)
        self.steps += 1

    def finish(self) -> None:
        """Take the last frame, and move what is still in memory to the spool."""
        self.replay.note(self._host, self._host.snapshot())
        self.poses.flush()
        for _, _, play in self.plays:
            play.flush()
