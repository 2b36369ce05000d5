"""Measures a bot's skill, and how often classifiers tell its movement from people's."""

from collections.abc import Mapping

import numpy as np

import neatbots
from benchmarks.harness.catalogue import Figures
from benchmarks.harness.evaluating import HOME_MAP, evaluated
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table, with_interval
from benchmarks.people.traces import read_plays, split, traces_folder, windows_by_recording
from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Match
from neatbots.recordings.humanness.classifier import FOLDS, separate
from neatbots.recordings.humanness.features import MOVING, WINDOW, describe, windows_of, wrapped
from neatbots.recordings.humanness.reference import Sample
from neatbots.recordings.humanness.sampling import sample_matches

LEVELS = {"foundry": HOME_MAP, "asbestos": "DM-Asbestos"}
SKILL_MATCHES = 60
LONE_MATCHES = 115  # With twelve windows each, these give about as many windows as the people have.
LONE_SECONDS = 121
# The second classifier clips its features at these, as the measure does, since beyond them they tell of the recording.
FASTEST_TURN = 1.43  # In radians a tick, which is all that a server allows a bot.
LEAST_ANGLE = 0.02  # In radians.
LEAST_STEP, FULL_STEP = 10, 95  # In UU a tick.
FALLING = -45  # A tick's rise is this many UU less than the one before.


def skill_and_humanness(setup: Setup, bots: Mapping[str, neatbots.Bot]) -> Figures:
    """Return each bot's frag ratio on each of the `LEVELS`, and how often it is told from people in three ways."""
    plays = read_plays(traces_folder(setup))
    everyone = windows_by_recording(plays)
    held_out = windows_by_recording(split(plays)[1])
    levels = {"foundry": HOME_MAP}
    if not setup.tiny:  # Each level trains three classifiers for each bot, which is slow even on few windows.
        levels["asbestos"] = setup.real_level(LEVELS["asbestos"])
    figures: Figures = {name: {} for name in bots}
    for name, bot in bots.items():
        for key, level in levels.items():
            alone = _windows_alone(setup, bot, level)
            figures[name][key] = {
                "frag_ratio": evaluated(setup, bot, map=level, matches=SKILL_MATCHES).frag_ratio,
                "told_apart": told_apart(everyone, alone),
                "by_other_classifier": _told_apart_by_other_features(everyone, alone),
                "from_held_out": told_apart(held_out, alone),
            }
    return figures


def _windows_alone(setup: Setup, bot: neatbots.Bot, level: str) -> list[Array]:
    count, seconds = setup.size((LONE_MATCHES, LONE_SECONDS), (FOLDS, 21))
    matches = [Match(level, seed, seconds, (bot.seat(),)) for seed in range(count)]
    return [windows_of(lives) for lives in sample_matches(matches)]


def told_apart(people: list[Array], others: list[Array]) -> float:
    """Return the balanced accuracy of the classifier of `neatbots humanness`. Each array is one recording's windows."""
    people_sample = Sample.of([describe(windows) for windows in people])
    other_sample = Sample.of([describe(windows) for windows in others])
    return separate(people_sample, other_sample, MOVING).accuracy


def _told_apart_by_other_features(people: list[Array], bots: list[Array]) -> float:
    """Return the balanced accuracy of boosted trees, on features that training never sees."""
    from sklearn.ensemble import HistGradientBoostingClassifier
    from sklearn.model_selection import GroupKFold, cross_val_predict

    recordings = people + bots
    features = _other_features(np.concatenate(recordings))
    groups = np.repeat(np.arange(len(recordings)), [len(windows) for windows in recordings])
    is_bot = groups >= len(people)
    trees = HistGradientBoostingClassifier(class_weight="balanced", random_state=0)
    is_right = cross_val_predict(trees, features, is_bot, groups=groups, cv=GroupKFold(FOLDS)) == is_bot
    return float(is_right[is_bot].mean() + is_right[~is_bot].mean()) / 2


def _other_features(windows: Array) -> Array:
    """Return quantiles of each window's turns and steps, and how its turns go with what comes before and after."""
    steps = np.diff(windows["location"] @ (1, 1j, 0))
    turns = wrapped(np.diff(windows["yaw"])).clip(-FASTEST_TURN, FASTEST_TURN)
    is_moving = np.abs(steps) > LEAST_STEP
    slants = np.where(is_moving, wrapped(np.angle(steps) - windows["yaw"][:, 1:]), 0.0)
    bends = np.where(is_moving[:, 1:] & is_moving[:, :-1], wrapped(np.diff(np.angle(steps))), 0.0)

    columns = [
        np.percentile(np.abs(angles).clip(LEAST_ANGLE), (25, 50, 75, 95), axis=1).T
        for angles in (turns, slants, bends, np.diff(turns))
    ]
    columns.append(np.percentile(np.abs(steps).clip(max=FULL_STEP), (5, 15, 30), axis=1).T)
    columns.append((np.diff(windows["location"][..., 2], 2) < FALLING).mean(axis=1, keepdims=True))
    lags = 4
    length = WINDOW - lags
    for lag in range(lags):
        lagged_turns = np.tanh(5 * turns[:, lag : lag + length])
        for angles in (bends[:, 2:-1], slants[:, 2:-2], turns[:, 4:]):
            columns.append((lagged_turns * np.tanh(5 * angles[:, :length])).mean(axis=1, keepdims=True))
    return np.hstack(columns)


def level_table(level: str, labels: Mapping[str, str], bots: Figures) -> Table:
    """Make a row for each bot in a result of `skill_and_humanness`. `level` is a key of `LEVELS`."""
    accuracies = ("told_apart", "by_other_classifier", "from_held_out")
    rows = [
        [labels[name], with_interval(bot[level]["frag_ratio"]), *(f"{100 * bot[level][key]:.1f}" for key in accuracies)]
        for name, bot in bots.items()
        if level in bot
    ]
    headings = [f"On {LEVELS[level]}", "Frag ratio", "Told apart, %", "By the second classifier, %"]
    return Table([*headings, "From the held-out recordings, %"], rows)
