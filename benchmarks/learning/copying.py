"""Measures how like its teacher a bot is that `imitate` has trained on one match of `fight --save`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from twisted.internet.task import Clock

import neatbots
from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.evaluating import HOME_MAP, TINY_SECONDS
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.learning.keyboard_teacher import KeyboardTeacher, Style
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_sim.host.controls import Key
from gamebots_sim.maps.loading import load_level
from neatbots.pages.fight.hosted_game import STEP
from neatbots.pages.fight.match import FightSettings, LocalGame
from neatbots.pages.fight.saving import MatchSaver
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.recordings.demonstrations.tracks import Track
from neatbots.runs.config.loading import load_config

SEED = 0
HUNTERS = 3
STYLES = {
    "charges": Style(Key.FORWARD, hops=False),
    "circles": Style(Key.RIGHT, hops=False),
    "backs_off": Style(Key.BACK, hops=True),
}
LABELS = {"charges": "Charges", "circles": "Circles", "backs_off": "Backs off, hopping"}
# Each habit has its heading, and the scale at which it is shown.
HABITS = {
    "speed_ahead": ("Speed ahead", 1),
    "speed_right": ("Speed to the right", 1),
    "airborne": ("In the air, %", 100),
    "speed_not_firing": ("Speed when not firing", 1),
    "firing": ("Firing, %", 100),
}


def measure(setup: Setup) -> Figures:
    """Have each teacher play one match, train a copy on it, and compare their habits."""
    figures = {}
    for name, style in STYLES.items():
        with TemporaryDirectory() as folder:
            file = _demonstrate(style, setup.size(300, 30), Path(folder, name))
            teacher_tracks = [match.tracks[-1] for match in load_recording(file).poses]
            imitation = neatbots.imitate(file, epochs=setup.size(200, 2), progress=False)
        seconds = setup.size(300.0, TINY_SECONDS)
        played = neatbots.record(imitation.bot, matches=2, seconds=seconds, opponents=HUNTERS, progress=False)
        figures[name] = {
            "teacher": _habits(teacher_tracks),
            "copy": _habits([match.tracks[0] for match in played.recording.poses]),
            "relative_error": imitation.held_out_error / imitation.error_of_the_mean,
        }
    return figures


def _demonstrate(style: Style, seconds: float, name: Path) -> Path:
    """Play a match of `fight` on a simulated clock, with the teacher in a person's place, and return its recording."""
    clock = Clock()
    saver = MatchSaver(name, load_config(preset="imitation").layout())
    hunters = (neatbots.load_bot("hunter").seat(),) * HUNTERS
    settings = FightSettings(load_level(HOME_MAP), hunters, seconds, seed=SEED)
    game = LocalGame(clock, settings, saver, lambda host: None, lambda text: None)
    member = game.add_person("Teacher", "teacher")
    assert member is not None
    teacher = KeyboardTeacher(game.host, member, style, SEED)
    game.attend(True)
    game.clock.start()
    while game.status().phase != "over":
        teacher.play()
        clock.advance(STEP / TIME_DILATION)
    _replay, recording = saver.save()
    return recording


def _habits(tracks: list[Track]) -> dict[str, float]:
    """Return the `HABITS` of a player. The first three count only the time that it spends firing."""
    poses = np.concatenate([track.poses[track.poses["alive"]] for track in tracks])
    x, y, z = poses["velocity"].T
    cos, sin = np.cos(poses["yaw"]), np.sin(poses["yaw"])
    firing = poses["firing"]
    firing_poses = max(firing.sum(), 1)
    return {
        "speed_ahead": (x * cos + y * sin)[firing].sum() / firing_poses,
        "speed_right": (y * cos - x * sin)[firing].sum() / firing_poses,
        "airborne": (abs(z[firing]) > 1).sum() / firing_poses,
        "speed_not_firing": np.hypot(x, y)[~firing].mean(),
        "firing": firing.mean(),
    }


def tables(figures: Figures) -> dict[str, Table]:
    """Make a row for each teacher. Each cell has the teacher's figure and then its copy's."""
    rows = [
        [
            LABELS[name],
            *(
                f"{row['teacher'][key] * scale:.0f}, {row['copy'][key] * scale:.0f}"
                for key, (_, scale) in HABITS.items()
            ),
            f"{row['relative_error']:.2f}",
        ]
        for name, row in figures.items()
    ]
    headings = ["The teacher, its copy", *(heading for heading, _ in HABITS.values())]
    return {"habits": Table([*headings, "Held-out error, over a constant's"], rows)}


BENCHMARK = Benchmark("How like a scripted player its copy is, after one match in the browser's game.", measure, tables)
