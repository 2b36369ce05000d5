"""Connects a learner to a simulator session: actions go in through the motors, and observations come out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from gamebots_client.play.match import Match, Result
from gamebots_client.play.orders import new_orders
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import Observation, SimSession, UnwatchedSession
from neatbots.fitness import TERMS, is_of_one_seat, score
from neatbots.players.composite import CompositePlayer
from neatbots.players.limiter import Limiter
from neatbots.players.network import SensorsAndMotors
from neatbots.rl.episodes import Episodes

SIGNAL_LIMIT = 5.0  # Observations are clipped to this. Built-in sensors stay well within it.


class RunningTotals(NamedTuple):
    """Each agent's fitness, frags and deaths so far in its match."""

    fitness: Array
    frags: Array
    deaths: Array


class Agents:
    """Matches on one level, played in one session, in which a learner controls the first seats of each.

    The arrays that go in and out have a row for each agent: those of the first match, then those of the second, and so
    on.
    """

    def __init__(self, episodes: Episodes, matches: Sequence[Match]) -> None:
        level = load_level(matches[0].map)
        size = len(matches) * episodes.seats
        self._episodes = episodes
        self._description = episodes.layout._asdict()
        self._body = SensorsAndMotors(level.graph, size, self._description)
        self._limiter = Limiter(size)
        self.session: SimSession = UnwatchedSession(level, matches, CompositePlayer)
        self._is_agent = np.arange(size) % episodes.seats < episodes.agents
        self._rows = np.flatnonzero(self._is_agent)
        self._orders = new_orders(size)
        self._due: Array = self._rows[:0]  # The session's rows of the agents that are alive.
        self._restarted: list[int] = []
        self._tallies = self.session.roster.tallies.reshape(len(matches), -1)[:, : episodes.agents]  # A live view.
        self._weights = episodes.config.fitness
        self._scores_at_once = all(map(is_of_one_seat, self._weights))
        self._begin(matches)

    def reset(self, matches: Sequence[Match]) -> None:
        """Replace all the matches with new ones on the same level."""
        self.session.reset(matches)
        self._begin(matches)

    def _begin(self, matches: Sequence[Match]) -> None:
        for number, match in enumerate(matches):
            self._seat(number, match)
        self._sense(self.session.observe())

    def _seat(self, number: int, match: Match) -> None:
        for slot in range(self._episodes.agents):
            row = number * self._episodes.seats + slot
            seed = derive_seed(match.seed, slot)
            self.session.set_needs(row, self._body.reset(row, seed))
            self._limiter.seat(row, self._description, seed)

    def restart(self, number: int, match: Match) -> None:
        """Replace one match with a new one. The next `step` or `catch_up` gives its first observations."""
        self.session.restart(number, match)
        self._seat(number, match)
        self._due = self._due[self._due // self._episodes.seats != number]
        self._restarted.append(number)

    def catch_up(self) -> None:
        """Play the first tick of the matches that were just restarted, without advancing the others."""
        waiting = self._due
        self._sense(self.session.catch_up())
        self._due = np.union1d(waiting, self._due)

    def step(self, signals: Array) -> None:
        """Play one tick with a row of motor signals for each agent. Those of a just restarted match are ignored."""
        self._body.sensors.motor_signals[self._rows, :-1] = signals
        for number in self._restarted:
            first = number * self._episodes.seats
            self._body.sensors.motor_signals[first : first + self._episodes.agents] = 0.0
        self._orders.view(np.uint8).fill(0)
        self._body.motors.drive(self._percepts, self._orders, self._due)
        if self._limiter.limited[0]:
            self._limiter.shake(self._orders, self._due)
        self._sense(self.session.step(self._orders))

    def _sense(self, seen: Observation) -> None:
        self._due = seen.rows[self._is_agent[seen.rows]]
        self._restarted = []
        self._percepts = self._limiter.narrow(seen.percepts, self._due) if self._limiter.limited[0] else seen.percepts
        self._body.sensors.read(self._percepts, self._due)

    def observations(self) -> Array:
        """Return each agent's sensor signals, clipped. An agent that is dead keeps its last observation."""
        signals = self._body.sensors.signals[self._rows, :-1].astype(np.float32)
        return np.minimum(np.maximum(signals, -SIGNAL_LIMIT, out=signals), SIGNAL_LIMIT, out=signals)

    def totals(self) -> RunningTotals:
        """Return each agent's fitness, frags and deaths so far in its match."""
        session = self.session
        tallies = self._tallies
        if self._scores_at_once:
            together = Result(tallies, len(session.level.points))
            fitness = np.zeros(tallies.shape)
            for name, weight in self._weights.items():
                fitness += float(weight) * TERMS[name](together)
        else:
            results = map(session.result, range(len(session.matches)))
            fitness = np.array([score(one, self._weights)["fitness"][: self._episodes.agents] for one in results])
        return RunningTotals(
            fitness.ravel(), tallies["frags"].astype(int).ravel(), tallies["deaths"].astype(int).ravel()
        )
