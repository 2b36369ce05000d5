"""A small model of how people run along a route: its inputs, and how one tick's move is drawn from it.

Three networks are sampled in turn. The first gives the chances of each pace and jump, the second of each turn, and the
third of each slant, which is the angle between the path and the view. `python -m benchmarks fit-people` fits them to
people's traces, and `gait.json` credits those people.
"""

import functools
import json
import math
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.rng import draw, draw_between
from gamebots_client.kernels.vectors import DEGREE, Vec, clamp, flat_length, put, sub, vec, wrap, yaw_of
from gamebots_client.level.catalogue import BATCH_PERIOD, RUN_SPEED
from gamebots_client.play.behaviour_stats import STILL_SPEED
from gamebots_client.play.units import FULL_TURN


def _mirrored(*degrees: float) -> Array:
    return np.array([-one for one in degrees[::-1]] + list(degrees)) * DEGREE


# Each network chooses a bin between two of these edges.
PACES = np.array([0.0, STILL_SPEED, 150.0, 280.0, 380.0, RUN_SPEED])  # In UU/s.
TURNS = _mirrored(0.2, 1, 2, 3.5, 5, 7.5, 10, 14, 19, 25, 32, 40, 50, 62, 80, FULL_TURN / DEGREE)
SLANTS = _mirrored(1, 2.5, 5, 8, 12, 17, 23, 30, 37, 42, 47, 53, 62, 75, 100, 135, 180)
LEAPS = 3  # The first network has a class for each pair of a pace and a Leap.
REACHES = np.array([260.0, 500.0, 850.0])  # The model is told where the route is after this many UU.
STYLES = 3  # A style is the shares of ticks spent moving diagonally, jumping and standing still, each as a square root.
REMEMBERED = 3
INPUTS = 3 * len(REACHES) + 5 * REMEMBERED + 2 + STYLES + 5
HIDDEN = 48
FINE_TURN = 4 * DEGREE  # Angles are also input on this fine scale, which tells holding a course from drifting.

STRIDE = record(turn=REAL, pace=REAL, slant=REAL)  # What the body did in one tick.
MOTION = record(
    rng_state=np.int64,
    location=VECTOR,
    yaw=REAL,
    airborne=BOOL,
    pausing=BOOL,  # Whether the bot chose to stand in the last tick.
    landed=REAL,  # 1 in the air, and halved with each tick on the ground.
    strides=(STRIDE, REMEMBERED),  # The newest comes first.
    style=(REAL, STYLES),
    bearings=(REAL, len(REACHES)),
    inputs=(np.float32, INPUTS),
    values=(np.float32, (3, HIDDEN)),  # Scratch space for the layers, since kernels cannot allocate.
)


class GaitModel(NamedTuple):
    """The weights of the three networks, and the styles of running to draw from."""

    pace: Array  # A network is its three layers in turn. A layer has a row of biases, and a row for each source.
    turn: Array
    slant: Array
    styles: Array  # The styles that people showed, as [example, share].


@functools.cache
def fitted_model() -> GaitModel:
    """Load the model that is shipped in `gait.json`."""
    fitted = json.loads(files("motors.humanlike").joinpath("gait.json").read_text("utf-8"))
    return GaitModel(*[np.array(fitted[name], np.float32) for name in GaitModel._fields])


@inner
def note_stride(motion: Record, location: Vec, yaw: float, airborne: bool, seconds: float) -> None:
    """Record the stride to a new pose, which came `seconds` after the last one."""
    for age in range(REMEMBERED - 1, 0, -1):
        motion.strides[age] = motion.strides[age - 1]
    stride = motion.strides[0]
    step = sub(location, vec(motion.location))
    turn = wrap(yaw - motion.yaw)
    stride.turn = clamp(turn * BATCH_PERIOD / seconds, -FULL_TURN, FULL_TURN)
    stride.pace = min(flat_length(step) / seconds, 0.9 * RUN_SPEED)  # Differences above this are only jitter.
    stride.slant = wrap(yaw_of(step) - motion.yaw - turn / 2) if stride.pace >= STILL_SPEED else 0.0
    put(motion.location, location)
    motion.yaw = yaw
    motion.airborne = airborne
    motion.landed = 1.0 if airborne else motion.landed / 2


@inner
def fill_inputs(motion: Record) -> None:
    """Fill in the networks' inputs. The last five are left at 0, for `add_pace` and `add_turn` to set."""
    inputs = motion.inputs
    at = 0
    for bearing in motion.bearings:
        inputs[at] = bearing
        inputs[at + 1] = math.cos(bearing)
        inputs[at + 2] = math.tanh(3 * bearing)
        at += 3
    for stride in motion.strides:
        inputs[at] = 2 * stride.turn
        inputs[at + 1] = math.tanh(stride.turn / FINE_TURN)
        inputs[at + 2] = 2 * (1 - stride.pace / RUN_SPEED)
        inputs[at + 3] = stride.slant
        inputs[at + 4] = math.tanh(stride.slant / (2 * FINE_TURN))
        at += 5
    inputs[at] = motion.airborne
    inputs[at + 1] = motion.landed
    for number in range(STYLES):
        inputs[at + 2 + number] = 4 * motion.style[number]
    inputs[INPUTS - 5 :] = 0.0


@inner
def add_pace(motion: Record, pace_bin: int, leap: int) -> None:
    """Add the pace and the jump that were drawn to the inputs, for the two later networks."""
    motion.inputs[INPUTS - 5] = (len(PACES) - 2 - pace_bin) / 2
    motion.inputs[INPUTS - 4] = leap > 0


@inner
def add_turn(motion: Record, turn: float) -> None:
    """Add the turn that was drawn to the inputs, for the last network."""
    motion.inputs[INPUTS - 3] = 2 * turn
    motion.inputs[INPUTS - 2] = math.tanh(turn / FINE_TURN)
    motion.inputs[INPUTS - 1] = math.tanh(2 * wrap(motion.bearings[0] - turn / 2))


@inner
def _layer(weights: Array, start: int, sources: Array, sums: Array) -> int:
    """Compute one layer's sums, and return the index at which the next layer's weights start."""
    width = len(sums)
    for node in range(width):
        sums[node] = weights[start + node]
    for source in range(len(sources)):
        value = sources[source]
        links = weights[start + (source + 1) * width :]
        for node in range(width):
            sums[node] += value * links[node]
    return start + (len(sources) + 1) * width


@inner
def draw_class(weights: Array, classes: int, motion: Record) -> int:
    """Run one network on the inputs, and draw a class from the softmax of its outputs."""
    first = motion.values[0]
    second = motion.values[1]
    logits = motion.values[2, :classes]
    start = _layer(weights, 0, motion.inputs, first)
    for node in range(HIDDEN):
        first[node] = max(first[node], 0.0)
    start = _layer(weights, start, first, second)
    for node in range(HIDDEN):
        second[node] = max(second[node], 0.0)
    _layer(weights, start, second, logits)
    highest = -np.inf
    total = 0.0
    for logit in logits:
        highest = max(highest, logit)
    for number in range(classes):
        total += math.exp(logits[number] - highest)
        logits[number] = total
    drawn = draw(motion) * total
    for number in range(classes - 1):
        if drawn < logits[number]:
            return number
    return classes - 1


@inner
def draw_angle(weights: Array, edges: Array, motion: Record) -> float:
    """Draw one of the bins between `edges` from a network, and return a random angle within it, in radians."""
    chosen = draw_class(weights, len(edges) - 1, motion)
    return draw_between(motion, edges[chosen], edges[chosen + 1])
