"""How like its teacher a bot is that `imitate` has taught from one match of `fight --save`.

python -m benchmarks.copying

The teachers are scripts that press keys and turn the view sixty times a second, each in a style of its own.
"""

import json
import math
import random
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from twisted.internet.task import Clock

from benchmarks.old.results import neatbots
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import TIME_DILATION
from gamebots_sim.host.controls import Key, PersonInput
from gamebots_sim.host.host import Host, HostedPlayer
from gamebots_sim.maps.loading import DEFAULT_MAP, load_level
from gamebots_sim.maps.sight_lines import lines_clear
from neatbots.pages.fight.hosted_game import STEP
from neatbots.pages.fight.match import FightSettings, LocalGame
from neatbots.pages.fight.saving import MatchSaver
from neatbots.recordings.demonstrations.recording_file import load_recording
from neatbots.recordings.demonstrations.tracks import Track
from neatbots.runs.bot_lookup import find_bot
from neatbots.runs.config.loading import load_config

SEED = 0
HALF_VIEW = math.radians(50)
TURN_SHARE = 0.12  # In each step the view turns this share of the way to its goal.


class Style(NamedTuple):
    fighting: Key
    hops: bool


STYLES = {
    "charges": Style(Key.FORWARD, hops=False),
    "circles": Style(Key.RIGHT, hops=False),
    "backs off, hopping": Style(Key.BACK, hops=True),
}


class Teacher:
    """Wanders along the level's links, and fights the nearest player on its screen."""

    def __init__(self, host: Host, member: HostedPlayer, style: Style, seed: int) -> None:
        self._host = host
        self._member = member
        self._style = style
        self._rng = random.Random(seed)
        self._places = host.level.graph.arrays.points["location"]
        self._point = 0
        self._given_up_at = 0.0
        self._steps = 0

    def _waypoint(self, pose: Array) -> Array:
        place, gaps = pose["location"], np.linalg.norm(self._places - pose["location"], axis=1)
        if gaps[self._point] < 90 or self._host.time > self._given_up_at:
            ends = [end for start, end, jump in self._host.level.links if start == gaps.argmin() and not jump]
            ahead = np.array([math.cos(pose["yaw"]), math.sin(pose["yaw"]), 0])
            weights = [math.exp(3 * ahead @ (self._places[end] - place) / (gaps[end] + 1)) for end in ends]
            self._point = self._rng.choices(ends, weights)[0] if ends else int(gaps.argmin())
            self._given_up_at = self._host.time + 2
        return self._places[self._point] - place

    def play(self) -> None:
        self._steps += 1
        poses = self._host.snapshot().poses
        controls = self._member.controls
        assert controls
        pose, others = poses[self._member.slot], np.delete(poses, self._member.slot)
        lines = others["location"] - pose["location"]
        bearings = (np.arctan2(lines[:, 1], lines[:, 0]) - pose["yaw"] + math.pi) % math.tau - math.pi
        eyes = np.broadcast_to(pose["location"] + (0, 0, 38), lines.shape).copy()
        seen = lines[others["alive"] & (abs(bearings) < HALF_VIEW) & lines_clear(self._host.level, eyes, eyes + lines)]
        if len(seen):
            line = seen[np.linalg.norm(seen, axis=1).argmin()] - (0, 0, 30)
            keys = self._style.fighting | Key.FIRE
            if self._style.hops and self._steps % 50 == 0:
                keys |= Key.JUMP
        else:
            line = self._waypoint(pose) * (1, 1, 0)
            keys = Key.FORWARD
        if not pose["alive"]:
            keys = Key.FIRE if self._steps % 20 < 10 else Key(0)
        turn = math.remainder(math.atan2(line[1], line[0]) - pose["yaw"], math.tau)
        tilt = math.atan2(line[2], math.hypot(*line[:2])) - pose["pitch"]
        yaw = pose["yaw"] + TURN_SHARE * turn + self._rng.gauss(0, 0.004)
        controls.give(PersonInput(keys, yaw, pose["pitch"] + TURN_SHARE * tilt, view=controls.view))


def demonstrate(style: Style, seed: int, name: Path) -> Path:
    clock = Clock()
    saver = MatchSaver(name, load_config(preset="imitation").layout())
    settings = FightSettings(load_level(DEFAULT_MAP), (find_bot("hunter").seat(),) * 3, 300, seed=seed)
    local_game = LocalGame(clock, settings, saver, lambda host: None, print)
    member = local_game.add_person("Teacher", "teacher")
    assert member
    teacher = Teacher(local_game.host, member, style, seed)
    local_game.attend(True)
    local_game.clock.start()
    while local_game.status().phase != "over":
        teacher.play()
        clock.advance(STEP / TIME_DILATION)
    return saver.save()[1]


def habits(tracks: list[Track]) -> list[float]:
    """Its speed ahead and to the right and its time in the air while firing, its speed otherwise, and its firing."""
    poses = np.concatenate([track.poses[track.poses["alive"]] for track in tracks])
    x, y, z = poses["velocity"].T
    cos, sin = np.cos(poses["yaw"]), np.sin(poses["yaw"])
    firing = poses["firing"]
    fights = [values[firing].mean() for values in (x * cos + y * sin, y * cos - x * sin, 100 * (abs(z) > 1))]
    return [*fights, np.hypot(x, y)[~firing].mean(), 100 * firing.mean()]


def main() -> None:
    print("| Teacher, and its copy | Ahead | To the right | In the air, % | Otherwise | Firing, % | Error |")
    for name, style in STYLES.items():
        with tempfile.TemporaryDirectory() as folder:
            recording = demonstrate(style, SEED, Path(folder, "it"))
            copy, played = Path(folder, "me.json"), Path(folder, "played.json.gz")
            taught = json.loads(neatbots("imitate", recording, "--out", copy, "--json"))
            neatbots("record", copy, "--out", played, "--matches", 2, "--opponents", 3)
            teachers = [match.tracks[-1] for match in load_recording(recording).poses]
            copies = [match.tracks[0] for match in load_recording(played).poses]
        cells = [f"{one:.0f}, {other:.0f}" for one, other in zip(habits(teachers), habits(copies))]
        error = taught["held_out_error"] / taught["error_of_the_mean"]
        print(f"| It {name} | {' | '.join(cells)} | {error:.2f} |", flush=True)


if __name__ == "__main__":
    main()
