"""The 3D viewer's page: its controls, its scoreboard and the followed bot's signals."""

import bisect
import io
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from html import escape
from typing import Any

import numpy as np
import viser

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import facing, wrap
from gamebots_client.level.catalogue import WEAPON_NAMES
from neatbots.views import palette
from neatbots.views.replay import UNKNOWN, Frame, Replay, SignalNames
from neatbots.views.scene import SCALE, Scene

FRAMES_PER_SECOND = 20
SPEEDS = ("0.25", "0.5", "1", "2", "4")
NOBODY = "nobody"
JUMP = 400.0  # More UU than this between two frames are a respawn or a teleport, and are not smoothed.
CHASE = (-750.0, 1050.0)  # The camera is this many UU from the followed bot, along its facing and up.


class Viewer:
    def __init__(self, source: Callable[[], Replay], port: int, *, live: bool = False) -> None:
        self._source, self._live = source, live
        with redirect_stdout(io.StringIO()):  # This hides viser's banner.
            self.server = server = viser.ViserServer("127.0.0.1", port, "neatbots", verbose=False)
        gui = server.gui
        gui.configure_theme(control_width="large", dark_mode=True, show_logo=False, show_share_button=False)
        gui.main_panel.dock_right()
        self._playing = gui.add_checkbox("Playing", True)
        self._clock = gui.add_slider("Time", 0.0, 1.0, 0.05, 0.0)
        self._speed = gui.add_dropdown("Speed", SPEEDS, initial_value="1")
        self._follow = gui.add_dropdown("Follow", [NOBODY])
        self._scoreboard, self._signals = gui.add_html(""), gui.add_html("")
        self._time = self._clock_was = self._camera_yaw = 0.0
        self._replay: Replay | None = None
        self._shown: tuple[float, str] | None = None

    @property
    def address(self) -> str:
        return f"http://127.0.0.1:{self.server.get_port()}"

    def run(self, stopped: Callable[[], bool] = lambda: False) -> None:
        last = time.monotonic()
        while not stopped():
            time.sleep(1 / FRAMES_PER_SECOND)
            elapsed, last = time.monotonic() - last, time.monotonic()
            with self.server.atomic():
                self.update(elapsed)

    def update(self, seconds: float) -> None:
        if (replay := self._source()) is not self._replay:
            self._open(replay)
        if not (frames := replay.frames):
            return
        first, last = frames[0].time, frames[-1].time
        if (asked := float(self._clock.value)) != self._clock_was:  # A person has moved the slider.
            self._time = self._clock_was = asked
        elif self._playing.value and (self._live or self.server.get_clients()):  # A replay waits for its audience.
            at_end = self._live and self._time > last - 1  # A live view keeps up, however fast the server runs.
            self._time = last if at_end else self._time + seconds * float(self._speed.value)
        self._time = min(max(self._time, first), last) if self._live or self._time <= last else first
        self._clock.min, self._clock.max = first, max(last, first + 1)
        if self._playing.value:
            self._clock.value = self._clock_was = round(self._time, 2)
        number = max(bisect.bisect(frames, self._time, key=lambda frame: frame.time) - 1, 0)
        self._draw(replay, frames[number], frames[min(number + 1, len(frames) - 1)])

    def _open(self, replay: Replay) -> None:
        self._replay, self._scene, self._shown = replay, Scene(self.server.scene, replay.level), None
        self._time = np.inf if self._live else 0.0
        camera, scene = self.server.initial_camera, self._scene
        camera.look_at, camera.position = (
            tuple(scene.centre),
            tuple(scene.centre + np.array([0, -0.55, 0.85]) * scene.size),
        )

    def _draw(self, replay: Replay, frame: Frame, following: Frame) -> None:
        poses = _between(frame, following, self._time)
        self._scene.place_players(frame.names, poses)
        choices = (NOBODY, *[f"{number + 1}. {name}" for number, name in enumerate(frame.names)])
        if self._follow.options != choices:
            self._follow.options = choices
        seat = choices.index(self._follow.value) - 1 if self._follow.value in choices else -1
        pose, signal_names = poses[seat] if seat >= 0 else None, replay.minds.get(seat)
        if pose is not None and (self._playing.value or self._shown != (frame.time, self._follow.value)):
            self._chase(pose)
        if self._shown != (frame.time, self._follow.value):
            self._shown = frame.time, self._follow.value
            self._scene.show(frame)
            self._scoreboard.content = _scoreboard(replay.level.name, frame)
            self._signals.content = _signals(signal_names, frame.signals[seat]) if signal_names else ""
            self._scene.show_senses(signal_names, frame.signals.get(seat))
        self._scene.place_senses(pose)

    def _chase(self, pose: Any) -> None:
        """The camera swings round slowly, since a bot turns far faster than is pleasant to watch."""
        self._camera_yaw += 0.06 * wrap(pose["yaw"] - self._camera_yaw)
        behind = pose["location"] + CHASE[0] * np.array(facing(self._camera_yaw, 0.0)) + (0, 0, CHASE[1])
        for client in self.server.get_clients().values():
            client.camera.position, client.camera.look_at = behind * SCALE, pose["location"] * SCALE


def _between(frame: Frame, following: Frame, now: float) -> Array:
    poses = frame.poses.copy()
    if following.names == frame.names and following.time > frame.time:
        moves = following.poses["location"] - poses["location"]
        share = (now - frame.time) / (following.time - frame.time) * (np.linalg.norm(moves, axis=1) < JUMP)
        poses["location"] += moves * share[:, None]
        poses["yaw"] += wrap(following.poses["yaw"] - poses["yaw"]) * share
    return poses


def _scoreboard(level: str, frame: Frame) -> str:
    rows = ""
    for number in np.argsort(-frame.poses["score"], kind="stable"):
        pose = frame.poses[number]
        weapon = WEAPON_NAMES[pose["weapon"]].replace("_", " ") if 0 <= pose["weapon"] < len(WEAPON_NAMES) else ""
        health = "" if pose["health"] == UNKNOWN or not pose["alive"] else pose["health"]
        name = f'<span style="color:{palette.player_colour(number)}">&#9632;</span> {escape(frame.names[number])}'
        rows += (
            "<tr>"
            + "".join(f"<td>{cell}</td>" for cell in (name, pose["score"], pose["deaths"], health, weapon))
            + "</tr>"
        )
    heads = "".join(f"<th>{head}</th>" for head in (escape(level), "score", "deaths", "health", "weapon"))
    return f'<table style="width:94%;margin:0.6em 3%;font-size:0.8em;text-align:left"><tr>{heads}</tr>{rows}</table>'


def _signals(signal_names: SignalNames, values: Array) -> str:
    """Each signal is a bar from the middle, right and blue for positive and left and red for negative."""

    def column(title: str, names: list[str], signals: Array) -> str:
        lines = ""
        for name, value in zip(names, signals):
            edges, colour = (
                sorted((50, 50 + 50 * float(np.clip(value, -1, 1)))),
                palette.POSITIVE if value > 0 else palette.NEGATIVE,
            )
            bar = f"linear-gradient(90deg,#0000 {edges[0]:.0f}%,{colour}99 0 {edges[1]:.0f}%,#0000 0)"
            lines += f'<div style="background:{bar};display:flex;justify-content:space-between">'
            lines += f"<span>{escape(name)}</span><span>{value:.2f}</span></div>"
        return f'<div style="flex:1"><b>{title}</b>{lines}</div>'

    columns = column("Sensors", signal_names.sensors, values) + column(
        "Motors", signal_names.motors, values[len(signal_names.sensors) :]
    )
    return f'<div style="display:flex;gap:1em;margin:0.6em 3%;font-size:0.72em">{columns}</div>'
