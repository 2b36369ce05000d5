"""Vectors and angles for kernels. A vector is a tuple, or a record's field of three numbers.

Axes are Unreal's: Z is up, and yaw grows from +X towards +Y, which is a turn to the right. Angles are in radians.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from gamebots_client.kernels.jit import inner

Vec: TypeAlias = tuple[float, float, float]

ZERO = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)
TURN = 2 * math.pi
DEGREE = TURN / 360
ROTATOR_UNIT = TURN / 65536
_SLOPES = 32
_ANGLES = np.array([math.atan(row / _SLOPES) for row in range(_SLOPES + 1)])
_SECTORS = 128
_CIRCLE = np.array([(math.cos(TURN * row / _SECTORS), math.sin(TURN * row / _SECTORS)) for row in range(_SECTORS)])


@inner
def vec(field: Any) -> Vec:
    """Copy a record's field of three numbers into a tuple."""
    return field[0], field[1], field[2]


@inner
def put(field: Any, v: Vec) -> None:
    """Write a vector into a record's field of three numbers."""
    field[0] = v[0]
    field[1] = v[1]
    field[2] = v[2]


@inner
def add(a: Vec, b: Vec) -> Vec:
    """Return the vector sum `a + b`."""
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inner
def sub(a: Vec, b: Vec) -> Vec:
    """Return the vector difference `a - b`."""
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inner
def scale(a: Vec, factor: float) -> Vec:
    """Return a vector multiplied by a number."""
    return a[0] * factor, a[1] * factor, a[2] * factor


@inner
def along(start: Vec, direction: Vec, distance: float) -> Vec:
    """Return `start + direction * distance`."""
    return start[0] + direction[0] * distance, start[1] + direction[1] * distance, start[2] + direction[2] * distance


@inner
def raised(a: Vec, height: float) -> Vec:
    """Return a point moved up by `height`."""
    return a[0], a[1], a[2] + height


@inner
def flat(a: Vec) -> Vec:
    """Return a vector with its vertical part set to zero."""
    return a[0], a[1], 0.0


@inner
def dot(a: Vec, b: Vec) -> float:
    """Return the dot product of two vectors."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inner
def length(a: Vec) -> float:
    """Return a vector's Euclidean length."""
    return math.sqrt(a[0] * a[0] + a[1] * a[1] + a[2] * a[2])


@inner
def flat_length(a: Vec) -> float:
    """Return the length of a vector's horizontal part."""
    return math.sqrt(a[0] * a[0] + a[1] * a[1])


@inner
def is_within(a: Vec, reach: float) -> bool:
    """Return whether a vector is shorter than `reach`, without taking a square root."""
    return dot(a, a) < reach * reach


@inner
def unit(a: Vec) -> Vec:
    """Return a vector scaled to length 1, or zero if it is too short to have a direction."""
    size = length(a)
    return scale(a, 1.0 / size) if size > 1e-9 else ZERO


@inner
def offset(start: Any, end: Any) -> Vec:
    """Return the vector from `start` to `end`, each of which may be a tuple or a record's field."""
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


@inner
def clamp(value: float, low: float, high: float) -> float:
    """Return `value` limited to the range from `low` to `high`."""
    return min(max(value, low), high)


@inner
def wrap(angle: float) -> float:
    """Return the equivalent angle from -π to π."""
    return angle - TURN * np.floor(angle * (1.0 / TURN) + 0.5)


@inner
def arc_tangent(y: float, x: float) -> float:
    """Return `math.atan2(y, x)` to within 1e-15, but faster, from the nearest slope in a table and a short series."""
    slope = min(abs(x), abs(y)) / max(abs(x), abs(y), 1e-300)
    row = np.uint32(slope * _SLOPES + 0.5) if slope <= 1.0 else np.uint32(0)
    rest = (slope - row / _SLOPES) / (1.0 + slope * (row / _SLOPES))
    square = rest * rest
    angle = _ANGLES[row] + rest * (1.0 - square * (1 / 3 - square * (1 / 5 - square * (1 / 7))))
    angle = math.pi / 4 - math.copysign(math.pi / 4 - angle, abs(x) - abs(y))
    return math.copysign(math.pi / 2 - math.copysign(math.pi / 2 - angle, x), y)


@inner
def cos_and_sin(angle: float) -> tuple[float, float]:
    """Return an angle's cosine and sine to within 1e-14, but faster, from a table and two short series."""
    if not abs(angle) < 2 * TURN:
        return math.cos(angle), math.sin(angle)
    sector = np.rint(angle * (_SECTORS / TURN))
    row, rest = np.int64(sector) & (_SECTORS - 1), angle - sector * (TURN / _SECTORS)
    square = rest * rest
    cos = 1.0 - square * (1 / 2 - square * (1 / 24 - square * (1 / 720)))
    sin = rest * (1.0 - square * (1 / 6 - square * (1 / 120)))
    return _CIRCLE[row, 0] * cos - _CIRCLE[row, 1] * sin, _CIRCLE[row, 1] * cos + _CIRCLE[row, 0] * sin


@inner
def yaw_of(a: Vec) -> float:
    """Return the horizontal angle of a direction, from +X towards +Y."""
    return arc_tangent(a[1], a[0])


@inner
def pitch_of(a: Vec) -> float:
    """Return the angle of a direction above the horizontal."""
    return arc_tangent(a[2], flat_length(a))


@inner
def facing(yaw: float, pitch: float) -> Vec:
    """Return the unit vector that has this yaw and pitch."""
    cos, sin = cos_and_sin(yaw)
    level, rise = cos_and_sin(pitch)
    return level * cos, level * sin, rise


@inner
def turned(a: Vec, yaw: float) -> Vec:
    """Rotate a vector from the frame of a body with this yaw (X forward, Y right) into the world's frame."""
    cos, sin = cos_and_sin(yaw)
    return a[0] * cos - a[1] * sin, a[0] * sin + a[1] * cos, a[2]


@inner
def on_wire(value: float) -> float:
    """Round a number to two decimals, as sending it through the protocol would."""
    return np.rint(value * 100.0) / 100.0


@inner
def wire_vec(field: Any) -> Vec:
    """Round a vector to two decimals, as sending it through the protocol would."""
    return on_wire(field[0]), on_wire(field[1]), on_wire(field[2])


@inner
def to_rotator_units(angle: float) -> int:
    """Convert radians to Unreal's rotator units, from 0 to 65535 for a full turn."""
    return int(np.rint(angle / ROTATOR_UNIT)) & 0xFFFF


@inner
def from_rotator_units(units: int) -> float:
    """Convert rotator units from 0 to 65535 to radians from -π to π."""
    return (units - 65536 if units >= 32768 else units) * ROTATOR_UNIT
