"""Records the first seat of a match in the simulator. It only reads, so the match is the same as without it."""

from typing import cast

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.play.match import Description, Match
from gamebots_client.play.percepts import Needs
from gamebots_client.world.navgraph import NavGraph
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.imitation.lessons import Lesson
from neatbots.imitation.scribe import Scribe, lesson_of
from neatbots.players.layout import Layout
from neatbots.players.lineup import Lineup
from neatbots.players.network import NetworkPlayer


class _Watched(Lineup):
    """Has the percepts that the scribe reads filled, too."""

    def __init__(self, graph: NavGraph, size: int, layout: Layout) -> None:
        super().__init__(graph, size)
        self._layout = layout

    def seat(self, row: int, description: Description, seed: int) -> Needs:
        needs = super().seat(row, description, seed)
        if row > 0:
            return needs
        self.scribe = Scribe(self._layout, self._graph, seed, needs)
        return self.scribe.needs


def watch_player(match: Match, layout: Layout) -> Lesson:
    """Any player, through the sensors and motors of `layout`."""
    session = SimSession(load_level(match.map), [match], lambda graph, size: _Watched(graph, size, layout))
    scribe = cast(_Watched, session.roster.player).scribe
    session.listen(lambda percepts, orders, rows: scribe.note(percepts) if 0 in rows else None)
    session.advance(match.seconds)
    return scribe.take_lesson()


def tap_network(match: Match) -> Lesson:
    """An evolved player's own signals, and its own outputs."""
    session = SimSession(load_level(match.map), [match], Lineup)
    bank, ticks = cast(NetworkPlayer, cast(Lineup, session.roster.player).player_of(0)).sensors, []

    def note(percepts: Array, orders: Array, rows: Array) -> None:
        if 0 in rows:
            ticks.append((percepts[:1].copy(), bank.signals[:1, :-1].copy(), bank.motor_signals[:1, :-1].copy()))

    session.listen(note)
    session.advance(match.seconds)
    percepts, signals, actions = map(np.concatenate, zip(*ticks))
    return lesson_of(percepts, signals, actions[:-1])
