"""Detects a column of a trace that is clearly not in seconds, Unreal units (UU) or degrees.

The evidence is how people move: they run at 440 UU/s, turn at tens of degrees a second, and mostly look where they go.
"""

from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array

STEP = 0.25  # Movement is measured between rows at least this many seconds apart, which evens out jitter.
LEAST_STEPS = 8  # Fewer steps than this are too little evidence.
SHORT_GAP, LONG_GAP = 0.005, 0.6  # The rows of a trace are nearly always between these many seconds apart.
CRAWL, WALK, SPRINT, FASTEST_FALL = 40.0, 250.0, 750.0, 2600.0  # In UU/s. A dodge reaches 660.
FASTEST_TURNING = 1000.0  # Nobody keeps up this many degrees a second.
UNREAL_TURN = 65536  # A full turn in the game's own rotator units.
TWO_TURNS, RADIAN_TURN = 720.0, 6.3  # A yaw that wraps round stays below these, in degrees and in radians.


class Steps(NamedTuple):
    """A trace's movement, in the units of its file. Each array has an entry for each step.

    Attributes:
        seconds: The step's duration.
        velocity: The velocity, as [step, axis].
        yaw: The yaw at the step's end.
        turning: The size of the change of yaw per second.
    """

    seconds: Array
    velocity: Array
    yaw: Array
    turning: Array

    @property
    def speed(self) -> Array:
        """The horizontal speed in each step."""
        return np.hypot(self.velocity[:, 0], self.velocity[:, 1])

    @property
    def heading(self) -> Array:
        """The horizontal direction of travel in each step, in radians."""
        return np.arctan2(self.velocity[:, 1], self.velocity[:, 0])


def wrong_units(rows: Array) -> str | None:
    """Return a message about the wrong units in rows of t, x, y, z and yaw, or None if nothing is clearly wrong."""
    if len(rows) <= LEAST_STEPS:
        return None
    steps = _steps_of(rows)
    travel = _travel_in(steps)
    return _wrong_time(rows, travel) or _wrong_yaw(steps, travel) or _wrong_axis(travel) or _wrong_place(travel)


def _steps_of(rows: Array) -> Steps:
    firsts = np.unique(np.floor((rows[:, 0] - rows[0, 0]) / STEP + 1e-6), return_index=True)[1]
    changes = np.diff(rows[firsts], axis=0)
    seconds = changes[:, 0]
    return Steps(seconds, changes[:, 1:4] / seconds[:, None], rows[firsts[1:], 4], np.abs(changes[:, 4]) / seconds)


def _travel_in(steps: Steps) -> Steps:
    """Return the steps that continue in the direction of the one before. A body that only jitters in place has none."""
    is_moving = steps.speed > 0
    is_onward = is_moving & np.roll(is_moving, 1) & (np.cos(steps.heading - np.roll(steps.heading, 1)) > 0.5)
    if is_onward.sum() < max(LEAST_STEPS, is_moving.sum() / 2):
        is_onward[:] = False
    return Steps(*(values[is_onward] for values in steps))


def _wrong_time(rows: Array, travel: Steps) -> str | None:
    """Describe a time column that is not in seconds, or return None.

    Milliseconds or frames make the rows seem far apart and the player slow. Minutes do the opposite.
    """
    changes = np.diff(rows, axis=0)
    changes = changes[changes[:, 0] > 0]
    if len(changes) < LEAST_STEPS:
        return None
    gap = np.median(changes[:, 0])
    speed = np.median(np.hypot(changes[:, 1], changes[:, 2]) / changes[:, 0])
    is_stretched = gap > LONG_GAP and len(travel.speed) > 0 and np.percentile(travel.speed, 90) < WALK
    is_squeezed = gap < SHORT_GAP and speed > 10 * SPRINT
    if is_stretched or is_squeezed:
        return f"t is not in seconds: its rows are {gap:.3g} apart, so that the player runs at {speed:.3g} UU/s"
    return None


def _alignment(travel: Steps, full_turn: float) -> float:
    """Return the mean cosine between the view and the path, if a full turn is this many units of yaw."""
    if not len(travel.yaw):
        return 0.0
    return float(np.cos(travel.heading - travel.yaw * 2 * np.pi / full_turn).mean())


def _fits_better_than_degrees(travel: Steps, full_turn: float) -> bool:
    return _alignment(travel, full_turn) > max(0.6, _alignment(travel, 360) + 0.3)


def _wrong_yaw(steps: Steps, travel: Steps) -> str | None:
    """Describe a yaw column that is not in degrees, or return None.

    A yaw in degrees may count on past 360, so its size alone proves nothing.
    """
    if len(steps.yaw) < LEAST_STEPS:
        return None
    largest = np.abs(steps.yaw).max()
    turns = steps.turning[steps.turning > 0]
    spins = len(turns) >= LEAST_STEPS and np.percentile(turns, 75) > FASTEST_TURNING
    if largest > TWO_TURNS and (spins or _fits_better_than_degrees(travel, UNREAL_TURN)):
        return (
            f"yaw is not in degrees: it reaches {largest:g}. If it is in the game's own units, multiply it by "
            f"360/{UNREAL_TURN}"
        )
    winds_about = len(travel.yaw) > 0 and abs(np.exp(1j * travel.heading).mean()) < 0.8
    is_small = largest < RADIAN_TURN
    fills_a_circle = is_small and winds_about and np.ptp(steps.yaw) > 1.5 * np.pi
    if fills_a_circle or ((is_small or winds_about) and _fits_better_than_degrees(travel, 2 * np.pi)):
        return "yaw is not in degrees, and seems to be in radians; multiply it by 180/pi"
    if largest <= 1 and winds_about and _fits_better_than_degrees(travel, 1):
        return "yaw is not in degrees, and seems to be in whole turns; multiply it by 360"
    return None


def _pace_along(velocity: Array, view: Array) -> float | None:
    """Return the speed along one axis while the view points along it, or None if the trace does not show that."""
    if len(view) < 4 * LEAST_STEPS or view.std() < 0.3 or velocity.std() == 0:
        return None
    if np.corrcoef(velocity, view)[0, 1] < 0.6:
        return None
    return float(velocity.std() / view.std())


def _wrong_axis(travel: Steps) -> str | None:
    """Describe a difference in scale between x and y, or return None. People run equally fast along both."""
    view = np.radians(travel.yaw)
    along_x = _pace_along(travel.velocity[:, 0], np.cos(view))
    along_y = _pace_along(travel.velocity[:, 1], np.sin(view))
    if not along_x or not along_y or 1 / 4 < along_x / along_y < 4:
        return None
    name = "y" if CRAWL < along_x < SPRINT else "x"
    return (
        f"{name} is not in Unreal units: the player runs at {along_x:.3g} a second along x, and at {along_y:.3g} "
        "along y"
    )


def _wrong_place(travel: Steps) -> str | None:
    if not len(travel.seconds):
        return None
    usual, brisk = np.percentile(travel.speed, [50, 90])
    if brisk < CRAWL or usual > SPRINT:
        return (
            f"x, y and z are not in Unreal units, or t is not in seconds: the player runs at {usual:.3g} a second, "
            "and in the game at 440"
        )
    climb = np.percentile(np.abs(travel.velocity[:, 2]), 90)
    if climb > FASTEST_FALL:
        return f"z is not in Unreal units: the player often rises or falls at {climb:.0f} a second"
    return None
