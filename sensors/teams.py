"""Sensors of a bot's own team: those whom it sees, what they say, and the score."""

import math
from functools import partial

from pydantic import Field

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import clamp, length, offset
from gamebots_client.level.catalogue import BODY_RADIUS
from gamebots_client.play.calls import loudest_call
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.play.percepts import CALL_SIGNALS, NOBODY, bearing_to, nearest_teammate
from gamebots_client.play.units import FULL_TURN, USUAL_RANGE
from sensors.bank import Reader, Sensor, SensorBank

FULL_COMPANY = 3.0
CLEAR_LEAD = 5.0  # A lead of this many points gives a signal of about three quarters.
LINE_OF_FIRE = 2 * BODY_RADIUS


class Teammates(Sensor, name="teammates"):
    """How many are in view, the nearest of them, whether one is in the line of fire, and the team's lead."""

    def signals(self) -> list[str]:
        return [*[f"teammate.{name}" for name in ("count", "bearing", "near", "firing", "in_line")], "team.lead"]

    def reader(self, bank: SensorBank) -> Reader:
        return _read_teammates


@kernel
def _read_teammates(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        out[row, :] = 0.0
        if percept.team != NO_TEAM:
            lead = percept.team_scores[percept.team] - percept.team_scores[1 - percept.team]
            out[row, 5] = math.tanh(lead / CLEAR_LEAD)
        nearest = nearest_teammate(percept)
        if nearest == NOBODY:
            continue
        line = offset(percept.location, percept.teammates[nearest].location)
        out[row, 0] = min(percept.teammate_count / FULL_COMPANY, 1.0)
        out[row, 1] = clamp(bearing_to(percept, line) / FULL_TURN, -2.0, 2.0)
        out[row, 2] = USUAL_RANGE / (USUAL_RANGE + length(line))
        out[row, 3] = percept.teammates[nearest].firing > 0
        for teammate in percept.teammates[: percept.teammate_count]:
            line = offset(percept.location, teammate.location)
            if abs(bearing_to(percept, line)) * length(line) < LINE_OF_FIRE:
                out[row, 4] = 1.0


class Calls(Sensor, name="calls"):
    """For each signal of the `say` motor: its highest value among the teammates, and where that teammate is."""

    count: int = Field(2, ge=1, le=CALL_SIGNALS)

    def signals(self) -> list[str]:
        return [f"call.{number}{part}" for number in range(self.count) for part in ("", ".bearing", ".near")]

    def reader(self, bank: SensorBank) -> Reader:
        return partial(_read_calls, self.count)


@kernel
def _read_calls(count: int, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        out[row, :] = 0.0
        for signal in range(count):
            loudest = loudest_call(percept, signal)
            if loudest != NOBODY:
                line = offset(percept.location, percept.calls[loudest].location)
                out[row, 3 * signal] = percept.calls[loudest].signals[signal]
                out[row, 3 * signal + 1] = clamp(bearing_to(percept, line) / FULL_TURN, -2.0, 2.0)
                out[row, 3 * signal + 2] = USUAL_RANGE / (USUAL_RANGE + length(line))
