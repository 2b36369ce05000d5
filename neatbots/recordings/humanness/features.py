"""Describes a window of play, normally ten seconds long, by features that an onlooker could estimate.

The features must be fair to both people and bots, so they leave out whatever would reveal the recording or the level
rather than the player. None of them reads jitter or bursts in speed, absolute height, a turn faster than a server lets
a bot make, an exactly frozen view, or anything sampled more than four times a second.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, record
from gamebots_client.kernels.vectors import DEGREE
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.behaviour_stats import STILL_SPEED
from gamebots_client.play.units import FULL_TURN

# One tick of play. A *stretch* is an array of these that covers an unbroken part of one life.
SAMPLE = record(location=VECTOR, yaw=REAL, pitch=REAL, firing=BOOL, crouched=BOOL, weapon=INT)
WINDOW, FIGHT_WINDOW = 40, 20  # The ticks in an ordinary window, and in a window of fighting.
FIGHTING_SHARE = 0.25  # A window counts as a fight if the player fired in at least this share of its ticks.
SLOW_SPEED, RUNNING_SPEED = 250.0, 380.0  # In UU/s.
LEAST_TURN = 1 * DEGREE  # A smaller turn in a tick counts as this large, and as having no direction.
GENTLE_TURN, BRISK_TURN, SHARP_TURN = 2.5 * DEGREE, 10 * DEGREE, 30 * DEGREE  # Each is a turn in one tick.
# The range of the change in rise, in UU from one tick to the next, that counts as free fall. Gravity gives -59, and
# stairs and lifts seldom come near that.
FALLING = (-75.0, -40.0)
TAKE_OFF = 15.0  # A jump has risen by this many UU in the tick before it is seen to be in free fall.


class Feature(NamedTuple):
    """How one feature is shown to a reader.

    Attributes:
        label: The feature's name and unit.
        more: What to say of a bot that has more of it than people do.
        less: What to say of a bot that has less of it.
        scale: The factor that converts the feature's value to the label's unit.
    """

    label: str
    more: str
    less: str
    scale: float = 100.0


PER_SECOND = 1 / DEGREE / BATCH_PERIOD
MOVING = {
    "still": Feature("standing still, % of time", "stands still too much", "hardly ever stands still"),
    "slow": Feature("moving slowly, % of time", "moves slowly too often", "seldom slows down"),
    "brisk": Feature("just under a run, % of time", "often loses a little speed", "seldom loses a little speed"),
    "stops": Feature("stops in ten seconds", "stops and starts too often", "seldom stops", 1),
    "ahead": Feature("moving along the view, % of time", "always runs where it looks", "seldom runs where it looks"),
    "diagonal": Feature("moving diagonally, % of time", "moves diagonally too much", "seldom moves diagonally"),
    "sideways": Feature("moving sideways, % of time", "moves sideways too much", "seldom moves sideways"),
    "backwards": Feature("moving backwards, % of time", "moves backwards too much", "seldom moves backwards"),
    "slant": Feature("path to view, median degrees", "looks away from its path", "looks too exactly ahead", 1 / DEGREE),
    "shifts": Feature("changes of keys, % of ticks", "keeps changing its direction keys", "seldom changes its keys"),
    "steady": Feature("view steady, % of time", "holds its view fixed for too long", "never rests its view"),
    "gentle": Feature("gentle turns, % of time", "makes too many gentle turns", "makes few gentle turns"),
    "sharp": Feature("sharp turns, % of time", "makes too many large turns", "makes few large turns"),
    "usual_turn": Feature("turn rate, median degrees a second", "turns too much", "turns too little", PER_SECOND),
    "fast_turn": Feature("turn rate, 90th percentile", "snaps round too fast", "never turns quickly", PER_SECOND),
    "wobble": Feature("reversals of a turn, % of ticks", "wobbles left and right", "seldom corrects a turn"),
    "flow": Feature("likeness of a turn to the last", "turns too evenly", "turns in jerks and not in sweeps", 1),
    "long_flow": Feature("likeness of a turn to the last but one", "draws its turns out", "cuts its turns short", 1),
    "jerk": Feature("change of turn over turning", "holds its view and then snaps", "turns too smoothly", 1),
    "winding": Feature("net turn over all turning", "keeps turning one way", "turns to and fro", 1),
    "lead": Feature(
        "lead of the view on the path", "looks too far ahead of its path", "lets its view trail its path", 1
    ),
    "inward": Feature("view into the bend", "looks too far into bends", "does not look into bends", 1),
    "usual_bend": Feature("bend of the path, median degrees a second", "weaves", "runs on rails", PER_SECOND),
    "sharp_bend": Feature("bend of the path, 90th percentile", "corners too sharply", "corners too softly", PER_SECOND),
    "straight": Feature("ground gained over ground run in 1 s, %", "runs too straight", "zigzags"),
    "onward": Feature("ground gained over ground run in 4 s, %", "seldom turns back", "doubles back or circles"),
    "jumps": Feature("jumps a minute", "jumps too often", "jumps too seldom", 60 / BATCH_PERIOD),
    "airborne": Feature("in free fall, % of time", "is in the air too much", "is seldom in the air"),
}
FIGHTING = MOVING | {
    "firing": Feature("firing, % of time", "never lets go of the trigger", "fires too little"),
    "bursts": Feature("bursts of fire a minute", "fires in many bursts", "fires in few bursts", 60 / BATCH_PERIOD),
    "tilt": Feature("view off level, mean degrees", "looks up and down too far", "keeps its view level", 1 / DEGREE),
    "nodding": Feature("tilting, degrees a second", "nods too much", "seldom tilts its view", PER_SECOND),
    "crouched": Feature("crouched, % of time", "crouches too much", "seldom crouches"),
    "swaps": Feature("changes of weapon a minute", "swaps weapons too often", "keeps one weapon", 60 / BATCH_PERIOD),
}


def windows_of(stretches: Iterable[Array], ticks: int = WINDOW, stride: int | None = None) -> Array:
    """Cut stretches into windows, and return their samples as [window, sample].

    A window of `ticks` ticks has one more sample than that. Windows start `stride` ticks apart, or by default follow
    one another without overlapping.
    """
    found = [sliding_window_view(one, ticks + 1)[:: stride or ticks] for one in stretches if len(one) > ticks]
    return np.concatenate([np.zeros((0, ticks + 1), SAMPLE), *found])


def is_fight(windows: Array) -> Array:
    """Return for each window whether the player fired enough in it to count as fighting."""
    return windows["firing"].mean(axis=1) >= FIGHTING_SHARE


def wrapped(angles: Array) -> Array:
    """Return the equivalent angles from -π to π."""
    return (angles + np.pi) % (2 * np.pi) - np.pi


def _likeness(one: Array, other: Array) -> Array:
    """Return the cosine similarity of two series of angles, damped towards zero if either hardly moves."""
    size = np.sqrt((one**2).sum(axis=1) * (other**2).sum(axis=1))
    return (one * other).sum(axis=1) / (size + BRISK_TURN**2)


def _gain(places: Array, run: Array, ticks: int) -> Array:
    """Return the straight-line distance covered in this many ticks, as a share of the distance that was run."""
    gained = np.abs(places[:, ticks:] - places[:, :-ticks]).sum(axis=1)
    return gained / (sliding_window_view(run, ticks, axis=1).sum(axis=(1, 2)) + 1.0)


def _of_turns(turns: Array) -> dict[str, Array]:
    sizes = np.maximum(np.abs(turns), LEAST_TURN)
    usual, fast = np.percentile(sizes, (50, 90), axis=1)
    return {
        "steady": sizes < GENTLE_TURN,
        "gentle": (sizes >= GENTLE_TURN) & (sizes < BRISK_TURN),
        "sharp": sizes >= SHARP_TURN,
        "usual_turn": usual,
        "fast_turn": fast,
        "wobble": turns[:, 1:] * turns[:, :-1] < 0,
        "flow": _likeness(turns[:, 1:], turns[:, :-1]),
        "long_flow": _likeness(turns[:, 2:], turns[:, :-2]),
        "jerk": np.abs(np.diff(turns)).sum(axis=1) / sizes.sum(axis=1),
        "winding": np.abs(turns.sum(axis=1)) / sizes.sum(axis=1),
    }


def _of_path(places: Array, yaws: Array, turns: Array) -> dict[str, Array]:
    steps = np.diff(places)
    speeds = np.abs(steps) / BATCH_PERIOD
    headings = np.angle(steps)
    moving = speeds >= STILL_SPEED
    slants = np.where(moving, wrapped(headings - yaws[:, :-1] - wrapped(np.diff(yaws)) / 2), 0.0)
    keys = np.rint(slants / (np.pi / 4))
    bends = np.where(moving[:, 1:] & moving[:, :-1], wrapped(np.diff(headings)), 0.0)
    usual, sharp = np.percentile(np.maximum(np.abs(bends), LEAST_TURN), (50, 90), axis=1)
    bends = bends.clip(-FULL_TURN, FULL_TURN)
    return {
        "still": ~moving,
        "slow": moving & (speeds < SLOW_SPEED),
        "brisk": (speeds >= SLOW_SPEED) & (speeds < RUNNING_SPEED),
        "stops": (moving[:, :-1] & ~moving[:, 1:]).sum(axis=1),
        "ahead": moving & (keys == 0),
        "diagonal": np.abs(keys) == 1,
        "sideways": np.abs(keys) == 2,
        "backwards": np.abs(keys) > 2,
        "slant": np.median(np.maximum(np.abs(slants), LEAST_TURN), axis=1),
        "shifts": np.diff(keys) != 0,
        # A bend of the path lies between two ticks. A view that leads the path turns in the first of them, and one that
        # trails it turns in the second.
        "lead": _likeness(turns[:, :-1], bends) - _likeness(turns[:, 1:], bends),
        "inward": -_likeness(slants[:, :-1].clip(-FULL_TURN, FULL_TURN), bends),
        "usual_bend": usual,
        "sharp_bend": sharp,
        "straight": _gain(places, np.abs(steps), 4),
        "onward": _gain(places, np.abs(steps), 16),
    }


def _of_heights(heights: Array) -> dict[str, Array]:
    rises = np.diff(heights)
    falling = (np.diff(rises) > FALLING[0]) & (np.diff(rises) < FALLING[1])
    return {"airborne": falling, "jumps": falling[:, 1:] & ~falling[:, :-1] & (rises[:, 1:-1] > TAKE_OFF)}


def _of_weapons(windows: Array) -> dict[str, Array]:
    firing = windows["firing"]
    return {
        "firing": firing,
        "bursts": firing[:, 1:] & ~firing[:, :-1],
        "tilt": np.abs(windows["pitch"]),
        "nodding": np.abs(np.diff(windows["pitch"])),
        "crouched": windows["crouched"],
        "swaps": np.diff(windows["weapon"]) != 0,
    }


def describe(windows: Array, features: dict[str, Feature] = MOVING) -> Array:
    """Compute the features of windows, as [window, feature]. A value for each tick is averaged over its window."""
    if not len(windows):
        return np.zeros((0, len(features)))
    location = windows["location"]
    yaws = windows["yaw"]
    turns = wrapped(np.diff(yaws)).clip(-FULL_TURN, FULL_TURN)
    turns[np.abs(turns) < LEAST_TURN] = 0.0
    places = location[..., 0] + 1j * location[..., 1]
    columns = _of_turns(turns) | _of_path(places, yaws, turns) | _of_heights(location[..., 2]) | _of_weapons(windows)
    return np.column_stack([columns[name].reshape(len(windows), -1).mean(axis=1) for name in features])
