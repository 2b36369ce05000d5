"""The limits that make a bot see and aim more as a person does, and how a difficulty tightens them."""

from typing import Self

import numpy as np
from pydantic import Field

from gamebots_client.kernels.records import Array
from motors.bank import Motor, MotorBank

SERVER_VIEW = 215.0  # A server tells a bot of the players within this many degrees, from side to side.


class Limits(Motor, name="limits"):
    """Gives the bot a person's limits: slower reactions, a narrower view and a less steady aim.

    It has no signals. It is listed among the motors so that the bot is trained, and saved, with its limits. The
    defaults limit nothing. docs/reference/limits.md has the values for a person, and their sources.

    Attributes:
        reaction: The mean delay before the bot notices an enemy, or a change in its course, in seconds.
        fov: The field of view from side to side, in degrees. Enemies, projectiles and dropped weapons outside it are
            not seen.
        drift: The standard deviation with which the aim wanders while an enemy is in view, in degrees. It wanders half
            as much up and down.
        overshoot: The mean share by which a turn goes too far while an enemy is in view.
        own_aim: The share of ticks in which the server may not aim for the bot. In those, a player that the bot names
            as its target is replaced by a point.

    Origin:
        Ours.
    """

    reaction: float = Field(default=0.0, ge=0, le=5)
    fov: float = Field(default=360.0, ge=10, le=360)
    drift: float = Field(default=0.0, ge=0, le=45)
    overshoot: float = Field(default=0.0, ge=0, le=0.9)
    own_aim: float = Field(default=0.0, ge=0, le=1)

    def signals(self) -> list[str]:
        """Return no names, since the network does not control its limits."""
        return []

    def driver(self, bank: MotorBank) -> None:
        """Return None, since the limits are applied around the whole player, by a `Limiter`."""
        return None

    def infer(self, before: Array, after: Array) -> Array:
        """Return a table with no columns, so that a bot with limits can still be recorded."""
        return np.zeros((len(after), 0))

    def at_difficulty(self, difficulty: float) -> Self:
        """Return these limits, tightened for a difficulty from 0 to 1.

        At 1 they are unchanged. At 0 each is at least as tight as a beginner's.
        """
        if difficulty >= 1:
            return self
        own = self.model_dump() | {"fov": min(self.fov, SERVER_VIEW)}
        ease = 1.0 - difficulty
        tightened = {}
        for name, worst in BEGINNER.model_dump().items():
            worst = min(worst, own[name]) if name == "fov" else max(worst, own[name])
            tightened[name] = own[name] + (worst - own[name]) * ease ** CURVES.get(name, 1.0)
        return self.model_copy(update=tightened)


# docs/reference/limits.md gives the source of each value, or says that it is assumed.
PERSON = Limits(reaction=0.25, fov=100.0, drift=1.0, overshoot=0.1, own_aim=1.0)
BEGINNER = Limits(reaction=1.2, fov=80.0, drift=15.0, overshoot=0.3, own_aim=1.0)
CURVES = {"drift": 1.6}  # Exponents. The first degrees of drift cost the most, so drift comes in slowly.
