"""Reads people's play from the files and folders that a user names, and resamples it to four poses a second."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import ASSAULT_RIFLE, BATCH_PERIOD
from gamebots_sim.snapshot import narrowed
from neatbots.errors import BadInput
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.recordings.demonstrations.tracks import TRACKED_POSE, MatchTracks, Track
from neatbots.recordings.humanness.features import SAMPLE, wrapped
from neatbots.recordings.people.traces import MovementTrace, is_trace, read_traces

LONGEST_GAP = 0.6  # A stretch ends where no pose is known for this many seconds.
FASTEST = 2600.0  # A stretch also ends where the body exceeds this many UU/s, which takes a teleport or a spawn.
NOT_RECORDINGS = (".replay.json.gz", ".replay.json", "votes.json", "champion.json")
HOW_TO_RECORD = "To record a person, play a match with: neatbots fight hunter `count=3` `save=me`"


class PersonsPlay(NamedTuple):
    """One person's play in one match, or in one file of traces.

    Attributes:
        recording: A label for the source. Plays with the same label are kept together when data is split for testing.
        track: The person's own poses.
        match: Every track of that match, including the person's own.
        is_trace: Whether it came from a trace, which has no pitch, weapons or other players.
    """

    recording: str
    track: Track
    match: MatchTracks
    is_trace: bool = False


@dataclass
class People:
    """The play that was found in a user's files.

    Attributes:
        plays: Each person's play in each match.
        bots: The names of any bots whose recordings were given, and whose play stands in for a person's in `plays`.
    """

    plays: list[PersonsPlay] = field(default_factory=list)
    bots: list[str] = field(default_factory=list)


def lives_of(poses: Array) -> Iterator[Array]:
    """Yield the parts of a track in which the body is alive and moves without a break."""
    gaps = np.diff(poses["time"])
    moves = np.linalg.norm(np.diff(poses["location"], axis=0), axis=1)
    breaks = (gaps > LONGEST_GAP) | (gaps < 0) | (moves > FASTEST * np.maximum(gaps, BATCH_PERIOD / 2))
    breaks |= (np.diff(poses["deaths"]) != 0) | (poses["alive"][1:] != poses["alive"][:-1])
    for part in np.split(poses, np.flatnonzero(breaks) + 1):
        if len(part) > 1 and part["alive"][0]:
            yield part


def resampled(poses: Array, times: Array) -> Array:
    """Return poses at these times. Locations and angles are interpolated, and the rest comes from the pose before."""
    taken = poses[np.maximum(np.searchsorted(poses["time"], times + 1e-6) - 1, 0)]
    taken["time"] = times
    taken["pitch"] = np.interp(times, poses["time"], poses["pitch"])
    taken["yaw"] = wrapped(np.interp(times, poses["time"], np.unwrap(poses["yaw"])))
    taken["location"] = np.column_stack([np.interp(times, poses["time"], axis) for axis in poses["location"].T])
    return taken


def lives_by_tick(poses: Array) -> Iterator[Array]:
    """Yield each life in a track, at four poses a second."""
    for life in lives_of(poses):
        yield resampled(life, np.arange(life["time"][0], life["time"][-1] + 1e-3, BATCH_PERIOD))


def stretches_of(poses: Array) -> list[Array]:
    """Return each life in a track as the samples from which humanness is measured."""
    return [narrowed(life, SAMPLE) for life in lives_by_tick(poses)]


def _play_of(trace: MovementTrace) -> PersonsPlay:
    poses = np.zeros(len(trace.rows), TRACKED_POSE)
    poses["time"], poses["location"], poses["yaw"] = trace.rows[:, 0], trace.rows[:, 1:4], trace.rows[:, 4]
    poses["alive"] = True
    poses["weapon"] = ASSAULT_RIFLE
    track = Track(trace.player, "person", poses)
    return PersonsPlay(trace.recording, track, MatchTracks(trace.map, [track]), is_trace=True)


def _add_recording(people: People, file: Path, seen: set[bytes]) -> None:
    recording = load_recording(file)
    if not recording.poses:
        raise BadInput(
            f"{file} has no poses, since version 1 of the format kept only signals; record the player again. "
            f"{HOW_TO_RECORD}"
        )
    for number, match in enumerate(recording.poses):
        tracks = [track for track in match.tracks if track.kind != "bot"]
        if not tracks and match.tracks:  # `record` writes the recorded player first.
            tracks = match.tracks[:1]
            if recording.teacher not in people.bots:
                people.bots.append(recording.teacher)
        for track in tracks:
            # People who played together each have a file, and every such file has all their poses.
            content = track.poses["location"].tobytes()
            if content not in seen:
                seen.add(content)
                people.plays.append(PersonsPlay(f"{file} {number}", track, match))


def _is_recording(path: Path) -> bool:
    name = path.name.lower()
    return name.endswith((".json.gz", ".recording.json")) and not name.endswith(NOT_RECORDINGS) and name[0] != "."


def find_people(paths: Sequence[Path]) -> People:
    """Read people's play. Each path is a file of traces, a recording, or a folder of either.

    Raises:
        BadInput: If a path is missing, a folder has no such files, a file is damaged, or a recording has no poses.
    """
    files = []
    for path in (path.expanduser() for path in paths):
        if not path.exists():
            raise BadInput(f"there is no file or folder {path}")
        inside = [one for one in sorted(path.iterdir()) if is_trace(one) or _is_recording(one)] if path.is_dir() else []
        if path.is_dir() and not inside:
            raise BadInput(f"{path} has no traces (.csv or .csv.gz) and no recordings (.json.gz). {HOW_TO_RECORD}")
        files += inside or [path]
    files = list(dict.fromkeys(files))
    traces = read_traces([file for file in files if is_trace(file)])
    people = People([_play_of(trace) for trace in traces])
    seen: set[bytes] = set()
    for file in files:
        if not is_trace(file):
            _add_recording(people, file, seen)
    return people
