"""Sensors of a bot's own team: the teammates in view, their calls, and the score."""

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
    """The teammates in view, and the team's lead.

    The first five signals are 0 while no teammate is in view.

    Signals:
        teammate.count (0 to 1): The number of teammates in view, divided by 3.
        teammate.bearing (-2 to 2): The signed angle to the nearest of them.
        teammate.near (0 to 1): 800 / (800 + its distance in UU).
        teammate.firing (0 or 1): Whether that teammate is firing.
        teammate.in_line (0 or 1): Whether any teammate in view is within about 50 UU of the bot's line of fire.
        team.lead (-1 to 1): tanh(lead / 5), where the lead is the team's score minus the other team's. It is 0 in a
            game without teams.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return five names about the teammates in view, and one for the team's lead."""
        return [*[f"teammate.{name}" for name in ("count", "bearing", "near", "firing", "in_line")], "team.lead"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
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
    """What the teammates are saying through the `say` motor, and where they are.

    For each of that motor's signals, the sensor picks the teammate who is calling it most loudly, which means with the
    highest value above 0. A call counts for 1.5 s, and is heard at any distance. All three signals are 0 if nobody is
    calling.

    Signals:
        call.N (0 to 1): The value of `say.N` in that teammate's call. N counts from 0.
        call.N.bearing (-2 to 2): The signed angle to the place that the teammate called from.
        call.N.near (0 to 1): 800 / (800 + the distance to that place in UU).

    Attributes:
        count: How many of the `say` motor's signals to listen to.

    Origin:
        Ours.
    """

    count: int = Field(2, ge=1, le=CALL_SIGNALS)

    def signals(self) -> list[str]:
        """Return three names for each of the `say` motor's signals."""
        return [f"call.{number}{part}" for number in range(self.count) for part in ("", ".bearing", ".near")]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader for the first `count` signals of each call."""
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
