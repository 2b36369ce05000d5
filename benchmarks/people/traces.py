"""Reads traces of people's movement, and sets some recordings aside for testing."""

from pathlib import Path

import numpy as np

import neatbots
from benchmarks.harness.setup import STAND_IN_MAP, Setup
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.match import Match
from neatbots.recordings.humanness.features import windows_of
from neatbots.recordings.humanness.sampling import sample_matches
from neatbots.recordings.people.sources import PersonsPlay, find_people, stretches_of

STAND_IN_RECORDINGS = 8  # With this many, two are held out, which is the least that cross-validation needs.
STAND_IN_SECONDS = 45


def traces_folder(setup: Setup) -> Path:
    """Return the folder of people's traces. The tiny mode gets traces of Hunter in their place."""
    if not setup.tiny:
        return setup.traces_folder()
    folder = setup.work / "stand-in-traces"
    if not folder.exists():
        _write_stand_ins(folder)
    return folder


def _write_stand_ins(folder: Path) -> None:
    folder.mkdir()
    seats = (neatbots.load_bot("hunter").seat(),)
    matches = [Match(STAND_IN_MAP, seed, STAND_IN_SECONDS, seats) for seed in range(STAND_IN_RECORDINGS)]
    for number, lives in enumerate(sample_matches(matches)):
        life = max(lives, key=len)
        rows = np.column_stack([np.arange(len(life)) * BATCH_PERIOD, life["location"], np.degrees(life["yaw"])])
        file = folder / f"hunter{number}-{STAND_IN_MAP}-1.csv"
        np.savetxt(file, rows, fmt="%.2f", delimiter=",", header="t,x,y,z,yaw", comments="")


def read_plays(folder: Path) -> list[PersonsPlay]:
    """Return every trace in a folder. Several traces may belong to one recording."""
    return find_people([folder]).plays


def split(plays: list[PersonsPlay]) -> tuple[list[PersonsPlay], list[PersonsPlay]]:
    """Return the traces that the shipped files are fitted to, and then the held-out ones: every fifth recording."""
    held_out = set(sorted({play.recording for play in plays})[2::5])
    return (
        [play for play in plays if play.recording not in held_out],
        [play for play in plays if play.recording in held_out],
    )


def windows_by_recording(plays: list[PersonsPlay]) -> list[Array]:
    """Cut the traces into the windows that humanness is measured on, and return an array for each recording."""
    recordings: dict[str, list[Array]] = {}
    for play in plays:
        recordings.setdefault(play.recording, []).extend(stretches_of(play.track.poses))
    return [windows_of(stretches) for stretches in recordings.values()]
