"""A script that plays with a person's keys and mouse, sixty times a second, in a person's place in `fight`."""

import math
import random
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_sim.host.controls import Key, PersonInput
from gamebots_sim.host.host import Host, HostedPlayer
from gamebots_sim.maps.sight_lines import lines_clear

HALF_VIEW = math.radians(50)
EYES_ABOVE_CENTRE = 38  # In UU.
AIM_BELOW_EYES = 30  # In UU.
TURN_SHARE = 0.12  # In each step the view turns this share of the way to its goal.
HAND_TREMOR = 0.004  # The standard deviation of the yaw's noise, in radians.
ARRIVED = 90  # In UU from a nav point.
PATIENCE = 2  # It gives up on a nav point after this many game seconds.
HOP_STEPS = 50
RESPAWN_STEPS = 10  # While it is dead, it holds and releases fire for this many steps each.


class Style(NamedTuple):
    """How a teacher moves in a fight: the key that it holds, and whether it keeps jumping."""

    fighting_key: Key
    hops: bool


class KeyboardTeacher:
    """A player that wanders along the level's links, and fights the nearest player on its screen."""

    def __init__(self, host: Host, member: HostedPlayer, style: Style, seed: int) -> None:
        self._host = host
        self._member = member
        self._style = style
        self._rng = random.Random(seed)
        self._places = host.level.graph.arrays.points["location"]
        self._point = 0
        self._gives_up_at = 0.0
        self._steps = 0

    def play(self) -> None:
        """Give the keys and the view for the next step."""
        self._steps += 1
        poses = self._host.snapshot().poses
        pose = poses[self._member.slot]
        to_enemy = self._line_to_nearest_in_view(pose, np.delete(poses, self._member.slot))
        if to_enemy is None:
            line = self._line_to_waypoint(pose) * (1, 1, 0)
            keys = Key.FORWARD
        else:
            line = to_enemy - (0, 0, AIM_BELOW_EYES)
            keys = self._style.fighting_key | Key.FIRE
            if self._style.hops and self._steps % HOP_STEPS == 0:
                keys |= Key.JUMP
        if not pose["alive"]:
            keys = Key.FIRE if self._steps % (2 * RESPAWN_STEPS) < RESPAWN_STEPS else Key(0)

        turn = math.remainder(math.atan2(line[1], line[0]) - pose["yaw"], math.tau)
        tilt = math.atan2(line[2], math.hypot(*line[:2])) - pose["pitch"]
        yaw = pose["yaw"] + TURN_SHARE * turn + self._rng.gauss(0, HAND_TREMOR)
        controls = self._member.controls
        assert controls is not None
        controls.give(PersonInput(keys, yaw, pose["pitch"] + TURN_SHARE * tilt, view=controls.view))

    def _line_to_nearest_in_view(self, pose: Array, others: Array) -> Array | None:
        lines = others["location"] - pose["location"]
        bearings = (np.arctan2(lines[:, 1], lines[:, 0]) - pose["yaw"] + math.pi) % math.tau - math.pi
        eyes = np.broadcast_to(pose["location"] + (0, 0, EYES_ABOVE_CENTRE), lines.shape).copy()
        seen = lines[others["alive"] & (abs(bearings) < HALF_VIEW) & lines_clear(self._host.level, eyes, eyes + lines)]
        return seen[np.linalg.norm(seen, axis=1).argmin()] if len(seen) else None

    def _line_to_waypoint(self, pose: Array) -> Array:
        """Return the line to the nav point that it is heading for. It picks the next at random, mostly straight on."""
        lines = self._places - pose["location"]
        distances = np.linalg.norm(lines, axis=1)
        if distances[self._point] < ARRIVED or self._host.time > self._gives_up_at:
            nearest = int(distances.argmin())
            ends = [end for start, end, needs_jump in self._host.level.links if start == nearest and not needs_jump]
            ahead = np.array([math.cos(pose["yaw"]), math.sin(pose["yaw"]), 0])
            weights = [math.exp(3 * ahead @ lines[end] / (distances[end] + 1)) for end in ends]
            self._point = self._rng.choices(ends, weights)[0] if ends else nearest
            self._gives_up_at = self._host.time + PATIENCE
        return lines[self._point]
