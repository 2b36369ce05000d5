"""Turns one player's successive percepts into a trajectory. The same code serves the simulator and a server."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.behaviour_stats import STILL_SPEED
from gamebots_client.play.parts import signal_names
from gamebots_client.play.percepts import Needs, new_percepts
from motors import Motor
from neatbots.errors import BadInput
from neatbots.players.layout import Layout
from neatbots.recordings.demonstrations.recording_file import Trajectory
from sensors import Sensor, SensorBank

ROW = np.zeros(1, np.int64)
LONGEST_TICK = 2 * BATCH_PERIOD
LONGEST_STEP = 600.0  # Moving more than this many UU in a tick is a teleport.


def check_inferable(layout: Layout) -> None:
    """Raise `BadInput` if a layout has a motor whose signals cannot be inferred from how a player moves."""
    try:
        for spec in layout.motors:
            Motor.named(spec).infer(new_percepts(0), new_percepts(0))
    except ValueError as error:
        raise BadInput(f"{error}; record with other motors, such as those of `preset=imitation`") from None


def trajectory_of(percepts: Array, signals: Array, actions: Array) -> Trajectory:
    """Build a trajectory from a player's ticks, leaving out those that end in a death, a gap or a teleport.

    `percepts` and `signals` have a row for each tick. `actions` has one row fewer, since the last tick has no successor
    to infer them from.
    """
    before, after = percepts[:-1], percepts[1:]
    step = np.linalg.norm(after["location"] - before["location"], axis=1)
    whole = (after["life"] == before["life"]) & (after["time"] - before["time"] <= LONGEST_TICK) & (step < LONGEST_STEP)
    still = (np.linalg.norm(after["velocity"], axis=1) < STILL_SPEED) & (after["yaw"] == before["yaw"])
    idle = still & ~after["shooting"] & (before["player_count"] == 0)
    if percepts["role"].any():  # In Defend and Gather, as in its paper, a tick is idle if nothing was sensed in it.
        idle = ~signals[:-1].any(axis=1)
    return Trajectory(signals[:-1][whole], actions[whole], idle[whole])


class DemoRecorder:
    """Records the player in the first row of the percepts, inferring each tick's actions from the next tick's state.

    Args:
        layout: The sensors and motors to record through.
        graph: The level's nav graph.
        seed: The seed of the sensors' random choices.
        besides: The percepts that the player itself needs, if it is a bot. The attribute `needs` has these together
            with the sensors' own.
    """

    def __init__(self, layout: Layout, graph: NavGraph, seed: int, besides: Needs | None = None) -> None:
        self._motors = [Motor.named(spec) for spec in layout.motors]
        sensors = [Sensor.named(spec) for spec in layout.sensors]
        self._sensors = SensorBank(sensors, graph, 1, signal_names(self._motors), besides)
        self._sensors.reset(0, seed)
        self._sensors.read(new_percepts(1), ROW[:0])  # This compiles the sensors.
        self.needs = self._sensors.needs
        self._percepts: list[Array] = []
        self._signals: list[Array] = []

    def note(self, percepts: Array) -> None:
        """Record one tick, by reading the sensors from the first row of `percepts`."""
        if self._percepts:  # Some sensors read what the motors last did.
            self._sensors.motor_signals[0, :-1] = self._infer(self._percepts[-1], percepts[:1])
        self._sensors.read(percepts, ROW)
        self._percepts.append(percepts[:1].copy())
        self._signals.append(self._sensors.signals[0, :-1].copy())

    def _infer(self, before: Array, after: Array) -> Array:
        return np.hstack([motor.infer(before, after) for motor in self._motors])

    def take_trajectory(self, *, goes_on: bool = False) -> Trajectory:
        """Return the ticks recorded since the previous call, and forget them.

        With `goes_on`, the last percept is kept, so that the next trajectory begins where this one ends.
        """
        percepts = np.concatenate([new_percepts(0), *self._percepts])
        signals = np.array(self._signals).reshape(len(percepts), len(self._sensors.names))
        self._percepts = self._percepts[-1:] if goes_on else []
        self._signals = self._signals[-1:] if goes_on else []
        return trajectory_of(percepts, signals, self._infer(percepts[:-1], percepts[1:]))
