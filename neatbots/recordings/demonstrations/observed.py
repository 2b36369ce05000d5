"""Records a player on a server, through the observer port."""

from collections.abc import Callable
from contextlib import ExitStack

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import vec
from gamebots_client.level.navgraph import NavGraph, nearest_point
from gamebots_client.net import reactor_thread
from gamebots_client.net.observed_player import ObservedPlayer
from neatbots.arenas.server import reach
from neatbots.recordings.demonstrations.demo_recorder import DemoRecorder
from neatbots.recordings.demonstrations.recording_file import Recording
from neatbots.recordings.demonstrations.tracks import Tracker

SEEN = ("location", "velocity", "yaw", "pitch", "alive", "crouched", "weapon")


def observe(server: str, recording: Recording, matches: int, seconds: float, on_match: Callable[[], None]) -> None:
    """Record a player on a server, and append its matches to `recording`.

    Whatever was seen stays in `recording`, even if this ends in an error or Ctrl-C.

    Args:
        server: The server, as `reach` takes it.
        recording: The recording to add to. Its `teacher` is the name of the player to follow.
        matches: The number of matches to record.
        seconds: The game seconds of play that count as one match.
        on_match: Called after each match.
    """
    DemoRecorder(recording.layout, NavGraph.empty(), 0)  # Compiles the kernels first, as the game would not wait.
    with ExitStack() as cleanup:
        observed = ObservedPlayer(reactor_thread.get_reactor(), reach(server, [], cleanup))
        cleanup.callback(lambda: reactor_thread.run(observed.close()))
        reactor_thread.run(record_trajectories(observed, recording, matches, seconds, on_match))


async def record_trajectories(
    observed: ObservedPlayer, recording: Recording, matches: int, seconds: float, on_match: Callable[[], None]
) -> None:
    """Follow the recording's player, and append a trajectory and its poses for each stretch of `seconds`."""
    await observed.connect(recording.teacher)
    recorder = DemoRecorder(recording.layout, observed.graph, 0)
    nav = observed.graph.arrays

    def note(percepts: Array) -> None:
        percepts["nav_point"] = nearest_point(nav, vec(percepts["location"][0]), 0)
        recorder.note(percepts)
        seen = {name: percepts[name][0] for name in SEEN}
        seen["firing"] = percepts["shooting"][0]
        seen["deaths"] = np.maximum(percepts["life"][0] - 1, 0)
        tracker.note(float(percepts["time"][0]), [(0, recording.teacher, "observed", seen)])

    for _ in range(matches):
        tracker = Tracker(observed.level_name)
        try:
            await observed.watch(seconds, recorder.needs.rays, note)
        finally:
            trajectory = recorder.take_trajectory()
            if len(trajectory.idle):
                recording.matches.append(trajectory)
                recording.poses.append(tracker.tracks())
        on_match()
