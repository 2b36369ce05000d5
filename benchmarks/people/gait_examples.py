"""Turns people's traces into examples for the gait's three networks: what a bot would know, and what the person did."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d

from benchmarks.people.leaps import ROWS_PER_TICK, STEP, leaps_of
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import vec
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.behaviour_stats import STILL_SPEED
from motors.humanlike.gait_model import (
    INPUTS,
    LEAPS,
    MOTION,
    PACES,
    REACHES,
    REMEMBERED,
    SLANTS,
    TURNS,
    add_pace,
    add_turn,
    fill_inputs,
    note_stride,
)
from neatbots.recordings.humanness.features import wrapped
from neatbots.recordings.people.sources import PersonsPlay, lives_of, resampled

NETWORKS = 3
TOLERANCES = (50.0, 90.0, 130.0)  # A route through nav points is taken to stray from a path by up to this many UU.
CORNER_NOISE = 50.0  # With fewer UU than this, the model leans on a route more exact than a nav graph gives.
STYLE_SECONDS = 30.0  # A person's style is averaged over this long.
SHORTEST_LIFE = 20  # In ticks.
ROUTE_TICKS = 8  # The last ticks of a life have no route ahead of them.


class Examples(NamedTuple):
    """What the networks are fitted to. Each array has a row for each tick."""

    inputs: Array  # The other axes are [network, input].
    classes: Array  # For each network, the class that the person chose.
    styles: Array  # How much the person was sidestepping, jumping and standing at about that time.


def examples_of(plays: list[PersonsPlay]) -> Examples:
    """Return the examples in every life of these traces."""
    rng = np.random.default_rng(0)
    parts = [part for play in plays for life in lives_of(play.track.poses) for part in _examples_in(life, rng)]
    return Examples(*(np.concatenate(column) for column in zip(*parts)))


def _examples_in(life: Array, rng: np.random.Generator) -> Iterator[Examples]:
    """Yield a life's examples ten times over: a tick may begin at any of five rows, and each life can be mirrored."""
    poses = resampled(life, np.arange(life["time"][0], life["time"][-1], STEP))
    if len(poses) < SHORTEST_LIFE * ROWS_PER_TICK:
        return
    airborne, leaps = leaps_of(poses["location"][:, 2])
    for phase in range(2 * ROWS_PER_TICK):
        # Each pass mirrors the one before. Five is odd, so each starting row comes up once in each mirror image.
        poses["location"][:, 1] *= -1
        poses["yaw"] *= -1
        rows = np.arange(phase % ROWS_PER_TICK, len(poses) - ROWS_PER_TICK, ROWS_PER_TICK)
        starts, ends = poses[rows], poses[rows + ROWS_PER_TICK]
        steps = (ends["location"] - starts["location"]) @ (1, 1j, 0)
        turns = wrapped(ends["yaw"] - starts["yaw"])
        paces = np.abs(steps) / BATCH_PERIOD
        slants = np.where(paces >= STILL_SPEED, wrapped(np.angle(steps) - starts["yaw"] - turns / 2), 0.0)
        leap = np.max([leaps[rows + late] for late in range(ROWS_PER_TICK)], axis=0)

        habits = np.column_stack([np.abs(slants) > np.pi / 8, leap > 0, paces < STILL_SPEED]).astype(float)
        styles = np.sqrt(uniform_filter1d(habits, round(STYLE_SECONDS / BATCH_PERIOD), axis=0).clip(0))
        given = np.column_stack([_bearings(poses, rows, rng.choice(TOLERANCES), rng), styles])
        moves = np.column_stack([_bin(paces, PACES), leap, turns.clip(TURNS[0], TURNS[-1])])
        inputs = np.zeros((len(rows), NETWORKS, INPUTS), np.float32)
        _fill(np.zeros(1, MOTION), starts, airborne[rows], given, moves, inputs)

        classes = np.column_stack([_bin(paces, PACES) * LEAPS + leap, _bin(turns, TURNS), _bin(slants, SLANTS)])
        usable = slice(REMEMBERED + 1, -ROUTE_TICKS)  # The first ticks have no past to remember.
        yield Examples(inputs[usable], classes[usable], styles[usable])


def _bin(values: Array, edges: Array) -> Array:
    return np.searchsorted(edges[1:-1], values)


def _bearings(poses: Array, rows: Array, tolerance: float, rng: np.random.Generator) -> Array:
    """Return the bearings of the route ahead, at each of `REACHES`, from these rows.

    A trace does not say where the person meant to go. So the corners of the path stand in for a bot's nav points.
    """
    places = poses["location"][:, 0] + 1j * poses["location"][:, 1]
    corners = np.array(_corners(places, tolerance))
    points = places[corners] + CORNER_NOISE * (rng.normal(size=len(corners)) + 1j * rng.normal(size=len(corners)))
    along_route = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(points)))])
    next_corner = np.minimum(np.searchsorted(corners, rows + 2), len(corners) - 1)
    to_next = points[next_corner] - places[rows]
    beyond_next = REACHES - np.abs(to_next)[:, None]
    to_farther = np.interp(along_route[next_corner, None] + beyond_next, along_route, points) - places[rows, None]
    lines = np.where(beyond_next > 0, to_farther, to_next[:, None])
    return wrapped(np.angle(lines) - poses["yaw"][rows, None])


def _corners(places: Array, tolerance: float) -> list[int]:
    """Return the rows at which a path bends, by Douglas and Peucker's simplification. Places are complex numbers."""
    corners = {0, len(places) - 1}
    spans = [(0, len(places) - 1)]
    while spans:
        first, last = spans.pop()
        line = places[last] - places[first]
        inside = places[first:last] - places[first]
        nearest_on_line = line * np.clip((inside * line.conjugate()).real / (abs(line) ** 2 + 1e-9), 0, 1)
        distances = np.abs(inside - nearest_on_line)
        if distances.max(initial=0.0) > tolerance:
            middle = first + int(distances.argmax())
            corners.add(middle)
            spans += [(first, middle), (middle, last)]
    return sorted(corners)


@kernel
def _fill(motions: Array, poses: Array, airborne: Array, given: Array, moves: Array, inputs: Array) -> None:
    """Write each tick's `inputs` with the gait's own code, so that fitting and playing cannot differ.

    `given` has each tick's bearings and then its style, and `moves` has its pace, leap and turn.
    """
    motion = motions[0]
    for tick in range(len(poses)):
        note_stride(motion, vec(poses[tick].location), poses[tick].yaw, airborne[tick], BATCH_PERIOD)
        for number in range(len(REACHES)):
            motion.bearings[number] = given[tick, number]
            motion.style[number] = given[tick, len(REACHES) + number]
        fill_inputs(motion)
        for network in range(NETWORKS):
            if network == 1:
                add_pace(motion, int(moves[tick, 0]), int(moves[tick, 1]))
            elif network == 2:
                add_turn(motion, moves[tick, 2])
            for number in range(inputs.shape[2]):
                inputs[tick, network, number] = motion.inputs[number]
