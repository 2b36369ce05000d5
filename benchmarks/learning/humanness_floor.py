"""Measures how often even people's own moves are told from people, once a bot has to make them by its orders."""

import numpy as np

from benchmarks.harness.catalogue import Benchmark, Figures
from benchmarks.harness.setup import Setup
from benchmarks.harness.tables import Table
from benchmarks.learning.spreads import Row, spread_table, spreads_of
from benchmarks.learning.telling_apart import told_apart
from benchmarks.people.leaps import ROWS_PER_TICK, STEP, leaps_of
from benchmarks.people.traces import read_plays, traces_folder, windows_by_recording
from gamebots_client.kernels.records import Array
from gamebots_client.play.match import EXTERNAL, Match, Seat
from gamebots_client.play.orders import Focus, Movement, new_orders
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from motors.humanlike.gait import FAR_FOCUS, HUMAN_JUMP_DELAY, HUMAN_JUMP_FORCE
from neatbots.players.composite import CompositePlayer
from neatbots.recordings.humanness.features import SAMPLE, WINDOW
from neatbots.recordings.people.sources import PersonsPlay, lives_of, resampled

SPLITS = 4
EMPTY_FLOOR = """version: 1
name: DM-Plain
rooms: {plain: {x: [-4900, 4900], y: [-4900, 4900], z: [0, 600]}}
starts: [[0, 0, 0, 0]]
"""
RUN_UP = 2  # The bot starts at rest, so this many ticks come before each window, and are not judged.
TICKS = RUN_UP + WINDOW + 1
LEAST_STEP, FULL_STEP = 10, 95  # In UU a tick. The person was standing below the first, and running above the second.
ROWS = {
    "replayed": Row("People's moves, replayed by a bot", 0, 100),
    "as_played": Row("People's moves, as they were recorded", 0, 100),
}


def measure(setup: Setup) -> Figures:
    """Split the recordings into halves at random, and tell one half, replayed and as it was, from the other."""
    plays = read_plays(traces_folder(setup))
    recordings = sorted({play.recording for play in plays})
    level_file = setup.work / "DM-Plain.yaml"
    level_file.write_text(EMPTY_FLOOR)
    replayed = {
        name: _replay_recording([play for play in plays if play.recording == name], str(level_file))
        for name in recordings
    }
    by_split = []
    for seed in range(setup.size(SPLITS, 1)):
        half = set(np.random.default_rng(seed).permutation(recordings)[::2])
        people = windows_by_recording([play for play in plays if play.recording not in half])
        as_played = windows_by_recording([play for play in plays if play.recording in half])
        by_split.append(
            {
                "replayed": told_apart(people, [replayed[name] for name in sorted(half)]),
                "as_played": told_apart(people, as_played),
            }
        )
    return spreads_of(by_split)


def _replay_recording(plays: list[PersonsPlay], level: str) -> Array:
    return np.concatenate([_replay_life(life, level) for play in plays for life in lives_of(play.track.poses)])


def _replay_life(poses: Array, level: str) -> Array:
    """Have a bot play each window of a person's life again on an empty floor, and return the bot's windows."""
    fine_poses = resampled(poses, np.arange(poses["time"][0], poses["time"][-1], STEP))
    ticks = fine_poses[::ROWS_PER_TICK]
    starts = np.arange(0, len(ticks) - TICKS, WINDOW)
    if not len(starts):
        return np.zeros((0, WINDOW + 1), SAMPLE)
    _, leaps = leaps_of(fine_poses["location"][:, 2])

    # Each window has a match of its own, in which the bot starts in the middle of the floor with the person's yaw.
    session = SimSession(load_level(level), [Match(level, 0, 20, (Seat(EXTERNAL),))] * len(starts), CompositePlayer)
    percepts = session.observe().percepts
    pawns = session.games["pawns"]
    pawns["location"][:, 0, :2] = 0
    pawns["yaw"][:, 0] = ticks["yaw"][starts]
    orders = new_orders(len(starts))
    session.step(orders)

    samples = np.zeros((len(starts), TICKS), SAMPLE)
    for tick in range(TICKS):
        now = starts + tick
        _order_move(orders, percepts["location"], ticks[now], ticks[now + 1])
        orders["jump"] = [leaps[ROWS_PER_TICK * one : ROWS_PER_TICK * (one + 1)].max() for one in now]
        session.step(orders)
        samples["location"][:, tick] = percepts["location"]
        samples["yaw"][:, tick] = percepts["yaw"]
    return samples[:, RUN_UP:]


def _order_move(orders: Array, places: Array, before: Array, after: Array) -> None:
    """Order the bots at `places` to make the steps and the turns that took the people from `before` to `after`."""
    steps = (after["location"] - before["location"]) * (1, 1, 0)
    lengths = np.linalg.norm(steps, axis=1, keepdims=True)
    # A bot slows down near its goal and stops a little short of it, so a run aims far ahead and a short step 8 UU on.
    goals = places + steps * np.where(lengths > FULL_STEP, 3, 1 + 8 / (lengths + 1))
    orders["movement"] = np.where(lengths[:, 0] > LEAST_STEP, Movement.TO, Movement.STOP)
    orders["first"] = goals
    orders["second"] = goals
    yaws = after["yaw"]
    orders["focus"] = Focus.POINT
    orders["focus_point"] = places + FAR_FOCUS * np.column_stack([np.cos(yaws), np.sin(yaws), np.zeros_like(yaws)])
    orders["jump_force"] = HUMAN_JUMP_FORCE
    orders["jump_delay"] = HUMAN_JUMP_DELAY


def tables(figures: Figures) -> dict[str, Table]:
    """Make the table of the accuracies over the splits."""
    return {"accuracy": spread_table("Told from the other half, %", ROWS, figures)}


BENCHMARK = Benchmark(
    "How often the classifier tells people's own moves from people, when a bot replays them.",
    measure,
    tables,
    flags="--traces FOLDER",
)
