"""Records the first seat of a match in the simulator. Recording only reads, so it does not change the match."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.players.composite import CompositePlayer
from neatbots.players.layout import Layout
from neatbots.recordings.demonstrations.demo_recorder import DemoRecorder, trajectory_of
from neatbots.recordings.demonstrations.recording_file import Recording, Trajectory
from neatbots.recordings.demonstrations.tracks import MatchTracks, Tracker


def record_matches(
    recording: Recording, match: Match, count: int, seed: int, is_own_layout: bool, on_match: Callable[[], None]
) -> None:
    """Play `count` copies of a match, each with its own seed derived from `seed`, and add them to a recording.

    Pass `is_own_layout` if the first seat is a network with the recording's own sensors and motors. Its signals are
    then recorded directly, and not inferred. `on_match` is called after each match.
    """
    for number in range(count):
        seeded = replace(match, seed=derive_seed("recording", seed, number))
        recording.matches.append(tap_network(seeded) if is_own_layout else watch_player(seeded, recording.layout))
        recording.poses.append(track_players(seeded))
        on_match()


def _session_of(match: Match) -> SimSession:
    return SimSession(load_level(match.map), [match], CompositePlayer)


def watch_player(match: Match, layout: Layout) -> Trajectory:
    """Play a match, and record its first seat through `layout`, inferring the actions from how that player moves."""
    session = _session_of(match)
    recorder = DemoRecorder(layout, session.level.graph, derive_seed(match.seed, 0), session.needs(0))
    session.set_needs(0, recorder.needs)
    session.listen(lambda percepts, orders, rows: recorder.note(percepts) if 0 in rows else None)
    session.advance(match.seconds)
    return recorder.take_trajectory()


def tap_network(match: Match) -> Trajectory:
    """Play a match, and record the inputs and outputs of the first seat's own network."""
    session = _session_of(match)
    ticks = []

    def note(percepts: Array, orders: Array, rows: Array) -> None:
        last = session.signals(0) if 0 in rows else None
        if last:
            ticks.append((percepts[:1].copy(), last.sensors[None], last.motors[None]))

    session.listen(note)
    session.advance(match.seconds)
    percepts, signals, actions = map(np.concatenate, zip(*ticks))
    return trajectory_of(percepts, signals, actions[:-1])


def track_players(match: Match) -> MatchTracks:
    """Play a match, and return every player's poses.

    A match always plays out the same way, so the poses line up with a trajectory that was recorded separately.
    """
    session = _session_of(match)
    tracker = Tracker(session.level.name)

    def note(percepts: Array, orders: Array, rows: Array) -> None:
        seen = session.snapshot()
        tracker.note(seen.time, [(slot, seat.name, "bot", seen.poses[slot]) for slot, seat in enumerate(match.seats)])

    session.listen(note)
    session.advance(match.seconds)
    return tracker.tracks()
