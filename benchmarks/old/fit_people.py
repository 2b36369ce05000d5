"""Fits what neatbots ships of people's movement: the gait's `gait.json` and the classifier's `people.json.gz`.

    python benchmarks/fit_people.py FOLDER_OF_TRACES

Every fifth recording is held out of both, so that `benchmarks/humanness.py` can test on people who shaped nothing.
"""

import json
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.ndimage import uniform_filter1d
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import vec
from gamebots_client.level.catalogue import BATCH_PERIOD
from gamebots_client.play.behaviour_stats import STILL_SPEED
from motors.humanlike import gait_model
from motors.humanlike.gait_model import (
    LEAPS,
    MOTION,
    PACES,
    REACHES,
    SLANTS,
    TURNS,
    add_pace,
    add_turn,
    fill_inputs,
    note_stride,
)
from neatbots.recordings.humanness import reference
from neatbots.recordings.humanness.features import describe, windows_of, wrapped
from neatbots.recordings.people.sources import PersonsPlay, find_people, lives_of, resampled, stretches_of

ROOT = Path(__file__).parent.parent
CREDIT = (
    "Fitted to traces of people recorded by the authors of the UT^2 bot and those who played for them: Karpov, Schrum "
    "and Miikkulainen, Believable Bot Navigation via Playback of Human Traces, in Believable Bots (Springer, 2012). "
    "The traces are in the MM-NEAT repository, (c) 2014 The University of Texas at Austin and 2016 Southwestern "
    "University, under a BSD-style licence."
)
STEP, PHASES = 0.05, 5  # The traces have five rows for each tick, and a tick may begin at any of them.
TOLERANCES = (50.0, 90.0, 130.0)  # A route through nav points is taken to stray from a path by up to this many UU.
CORNER_NOISE = 50.0  # With fewer UU than this, the model leans on a route more exact than a nav graph gives.
STYLE_SECONDS = 30.0
EPOCHS = 12
# The people at hand jump less than others in the same source, who were measured at up to 22 jumps a minute. So this
# many of the 200 styles get 20 a minute.
JUMPY_STYLES, JUMPY = 30, (20 * BATCH_PERIOD / 60) ** 0.5


def split(plays: list[PersonsPlay]) -> tuple[list[PersonsPlay], list[PersonsPlay]]:
    """Returns those to fit to, and those that are held out."""
    held_out = set(sorted({play.recording for play in plays})[2::5])
    return [one for one in plays if one.recording not in held_out], [one for one in plays if one.recording in held_out]


def corners_of(places: Array, tolerance: float) -> list[int]:
    """The rows at which a path bends, by Douglas and Peucker's simplification. Places are complex numbers."""
    corners, spans = {0, len(places) - 1}, [(0, len(places) - 1)]
    while spans:
        first, last = spans.pop()
        line, inside = places[last] - places[first], places[first:last] - places[first]
        away = np.abs(inside - line * np.clip((inside * line.conjugate()).real / (abs(line) ** 2 + 1e-9), 0, 1))
        if away.max(initial=0.0) > tolerance:
            corners.add(middle := first + int(away.argmax()))
            spans += [(first, middle), (middle, last)]
    return sorted(corners)


def bearings_of(poses: Array, rows: Array, tolerance: float, rng: np.random.Generator) -> Array:
    """In hindsight, the person's route is the corners of the path, as a bot's is its nav points."""
    places = poses["location"][:, 0] + 1j * poses["location"][:, 1]
    corners = np.array(corners_of(places, tolerance))
    points = places[corners] + CORNER_NOISE * (rng.normal(size=len(corners)) + 1j * rng.normal(size=len(corners)))
    far = np.concatenate([[0.0], np.cumsum(np.abs(np.diff(points)))])
    following = np.minimum(np.searchsorted(corners, rows + 2), len(corners) - 1)
    gap = points[following] - places[rows]
    beyond = REACHES - np.abs(gap)[:, None]
    lines = np.where(
        beyond > 0, np.interp(far[following, None] + beyond, far, points) - places[rows, None], gap[:, None]
    )
    return wrapped(np.angle(lines) - poses["yaw"][rows, None])


def leaps_of(heights: Array) -> tuple[Array, Array]:
    """Returns for each row whether the body is in the air, and the Leap that begins there."""
    rate = np.gradient(heights, STEP)
    before, after, later = np.roll(rate, 2), np.roll(rate, -2), np.roll(rate, -6)
    pull = uniform_filter1d(np.gradient(rate, STEP), 3)
    airborne = uniform_filter1d(((pull < -500) & (pull > -1600)).astype(float), 5) > 0.5
    kicks = np.flatnonzero((after - before > 130) & (after > 150) & (after < 380) & (after - later > 110))
    leaps, last = np.zeros(len(heights), int), -100
    for row in kicks[np.diff(kicks, prepend=-100) > 2] + 1:
        if row - last <= 11:
            leaps[last] = 2
            airborne[last + 1 : row + 12] = True
        elif row < len(leaps):
            leaps[last := row] = 1
            airborne[row], airborne[row + 1 : row + 12] = False, True
    return airborne, leaps


@kernel
def _inputs(motions: Array, poses: Array, airborne: Array, given: Array, moves: Array, out: Array) -> None:
    """`given` has each tick's bearings and style, and `moves` its pace, Leap and turn."""
    motion = motions[0]
    for tick in range(len(poses)):
        note_stride(motion, vec(poses[tick].location), poses[tick].yaw, airborne[tick], BATCH_PERIOD)
        for number in range(len(REACHES)):
            motion.bearings[number], motion.style[number] = given[tick, number], given[tick, len(REACHES) + number]
        fill_inputs(motion)
        for network in range(3):
            if network == 1:
                add_pace(motion, int(moves[tick, 0]), int(moves[tick, 1]))
            elif network == 2:
                add_turn(motion, moves[tick, 2])
            for number in range(out.shape[2]):
                out[tick, network, number] = motion.inputs[number]


def bin_of(values: Array, edges: Array) -> Array:
    return np.searchsorted(edges[1:-1], values)


def examples_of(life: Array, rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    """Yields the networks' inputs, their classes and the styles, for each phase of a life and of its mirror image."""
    poses = resampled(life, np.arange(life["time"][0], life["time"][-1], STEP))
    if len(poses) < 20 * PHASES:
        return
    airborne, leaps = leaps_of(poses["location"][:, 2])
    for phase in range(2 * PHASES):
        poses["location"][:, 1] *= -1
        poses["yaw"] *= -1
        rows = np.arange(phase % PHASES, len(poses) - PHASES, PHASES)
        now, then = poses[rows], poses[rows + PHASES]
        steps = (then["location"] - now["location"]) @ (1, 1j, 0)
        turns, paces = wrapped(then["yaw"] - now["yaw"]), np.abs(steps) / BATCH_PERIOD
        slants = wrapped(np.angle(steps) - now["yaw"] - turns / 2) * (paces >= STILL_SPEED)
        leap = np.max([leaps[rows + late] for late in range(PHASES)], axis=0)
        habits = np.column_stack([np.abs(slants) > np.pi / 8, leap > 0, paces < STILL_SPEED]).astype(float)
        styles = np.sqrt(uniform_filter1d(habits, round(STYLE_SECONDS / BATCH_PERIOD), axis=0).clip(0))
        given = np.column_stack([bearings_of(poses, rows, rng.choice(TOLERANCES), rng), styles])
        moves = np.column_stack([bin_of(paces, PACES), leap, turns.clip(TURNS[0], TURNS[-1])])
        inputs = np.zeros((len(rows), 3, gait_model.INPUTS), np.float32)
        _inputs(np.zeros(1, MOTION), now, airborne[rows], given, moves, inputs)
        classes = np.column_stack([bin_of(paces, PACES) * LEAPS + leap, bin_of(turns, TURNS), bin_of(slants, SLANTS)])
        usable = slice(gait_model.REMEMBERED + 1, -8)  # The first ticks have no past, and the last no route ahead.
        yield inputs[usable], classes[usable], styles[usable]


def examples(plays: list[PersonsPlay]) -> list[Array]:
    rng = np.random.default_rng(0)
    parts = [part for play in plays for life in lives_of(play.track.poses) for part in examples_of(life, rng)]
    return [np.concatenate(column) for column in zip(*parts)]


def fit_gait(fitted: list[PersonsPlay], held_out: list[PersonsPlay]) -> dict[str, object]:
    (inputs, classes, styles), (test_inputs, test_classes, _) = examples(fitted), examples(held_out)
    model: dict[str, object] = {"credit": CREDIT}
    counts = (len(PACES) - 1) * LEAPS, len(TURNS) - 1, len(SLANTS) - 1
    for number, (name, count) in enumerate(zip(gait_model.GaitModel._fields, counts)):
        network = MLPClassifier((gait_model.HIDDEN,) * 2, batch_size=256, alpha=1e-3, random_state=0)
        for epoch in range(EPOCHS):
            network.learning_rate_init = 3e-3 * (1 - epoch / EPOCHS) ** 2
            vars(network).pop("_optimizer", None)  # A new one takes up the new rate.
            network.partial_fit(inputs[:, number], classes[:, number], classes=np.arange(count))
        layers = [np.vstack(pair).ravel() for pair in zip(network.intercepts_, network.coefs_)]
        model[name] = np.concatenate(layers).astype(float).round(3).tolist()
        truth = test_classes[:, number]
        chances = network.predict_proba(test_inputs[:, number])[np.arange(len(truth)), truth]
        usual = (np.bincount(classes[:, number], minlength=count) + 1)[truth] / len(classes)
        print(f"{name}: held-out loss {-np.log(chances).mean():.3f}, and {-np.log(usual).mean():.3f} with no inputs")
    styles = np.random.default_rng(0).choice(styles, 200)
    styles[:JUMPY_STYLES, 1] = JUMPY
    return model | {"styles": styles.round(2).tolist()}


def main(folder: Path) -> None:
    warnings.simplefilter("ignore", ConvergenceWarning)
    fitted, held_out = split(find_people([folder]).plays)
    tables: dict[str, list[Array]] = {}
    for play in fitted:
        tables.setdefault(play.recording, []).append(describe(windows_of(stretches_of(play.track.poses))))
    statistics = ROOT / "neatbots" / "recordings" / "humanness" / reference.FILE
    reference.save_statistics(statistics, [np.concatenate(parts) for parts in tables.values()], CREDIT)
    gait = json.dumps(fit_gait(fitted, held_out), separators=(",", ":"))
    (ROOT / "motors" / "humanlike" / "gait.json").write_text(gait + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
