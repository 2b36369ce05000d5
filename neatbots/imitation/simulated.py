"""Records the first seat of a match in the simulator. It only reads, so the match is the same as without it."""

from typing import cast

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.navgraph import NavGraph
from gamebots_client.play.match import Description, Match
from gamebots_client.play.percepts import Needs
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.imitation.demo_recorder import DemoRecorder, trajectory_of
from neatbots.imitation.recordings import Trajectory
from neatbots.players.composite import CompositePlayer
from neatbots.players.layout import Layout
from neatbots.players.network import NetworkPlayer


class _Watched(CompositePlayer):
    """Has the percepts that the recorder reads filled, too."""

    def __init__(self, graph: NavGraph, size: int, layout: Layout) -> None:
        super().__init__(graph, size)
        self._layout = layout

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        needs = super().seat(row, description, seed)
        if row > 0:
            return needs
        self.recorder = DemoRecorder(self._layout, self._graph, seed, needs)
        return self.recorder.needs


def watch_player(match: Match, layout: Layout) -> Trajectory:
    """Any player, through the sensors and motors of `layout`."""
    session = SimSession(load_level(match.map), [match], lambda graph, size: _Watched(graph, size, layout))
    recorder = cast(_Watched, session.roster.player).recorder
    session.listen(lambda percepts, orders, rows: recorder.note(percepts) if 0 in rows else None)
    session.advance(match.seconds)
    return recorder.take_trajectory()


def tap_network(match: Match) -> Trajectory:
    """An evolved player's own signals, and its own outputs."""
    session = SimSession(load_level(match.map), [match], CompositePlayer)
    bank, ticks = cast(NetworkPlayer, cast(CompositePlayer, session.roster.player).player_of(0)).sensors, []

    def note(percepts: Array, orders: Array, rows: Array) -> None:
        if 0 in rows:
            ticks.append((percepts[:1].copy(), bank.signals[:1, :-1].copy(), bank.motor_signals[:1, :-1].copy()))

    session.listen(note)
    session.advance(match.seconds)
    percepts, signals, actions = map(np.concatenate, zip(*ticks))
    return trajectory_of(percepts, signals, actions[:-1])
