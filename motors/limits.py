"""A person's limits, as options of any bot, and how a difficulty tightens them."""

from typing import Self

import numpy as np
from pydantic import Field

from gamebots_client.kernels.records import Array
from motors.bank import Motor, MotorBank

SERVER_VIEW = 215.0  # A server tells a bot of the players within this many degrees, from side to side.


class Limits(Motor, name="limits"):
    """Among a network's motors it has no signals, and is there so that the bot is trained and saved with its limits."""

    reaction: float = Field(default=0.0, ge=0, le=5)  # It notices an enemy or a change of course this late.
    fov: float = Field(default=360.0, ge=10, le=360)  # This is its field of view in degrees, from side to side.
    drift: float = Field(default=0.0, ge=0, le=45)  # Its aim wanders with a deviation of this many degrees.
    overshoot: float = Field(default=0.0, ge=0, le=0.9)  # A turn in a fight goes too far by about this share.
    own_aim: float = Field(default=0.0, ge=0, le=1)  # In this share of ticks it takes no aim from the server.

    def signals(self) -> list[str]:
        return []

    def driver(self, bank: MotorBank) -> None:
        return None

    def infer(self, before: Array, after: Array) -> Array:
        return np.zeros((len(after), 0))

    def at_difficulty(self, difficulty: float) -> Self:
        """At 1 they are as they stand, and at 0 none is looser than a beginner's."""
        if difficulty >= 1:
            return self
        own = self.model_dump() | {"fov": min(self.fov, SERVER_VIEW)}
        ease = 1.0 - difficulty
        tightened = {}
        for name, worst in BEGINNER.model_dump().items():
            worst = min(worst, own[name]) if name == "fov" else max(worst, own[name])
            tightened[name] = own[name] + (worst - own[name]) * ease ** CURVES.get(name, 1.0)
        return self.model_copy(update=tightened)


# docs/humanlike.md gives the source of each value, or says that it is assumed.
PERSON = Limits(reaction=0.25, fov=100.0, drift=1.0, overshoot=0.1, own_aim=1.0)
BEGINNER = Limits(reaction=1.2, fov=80.0, drift=15.0, overshoot=0.3, own_aim=1.0)
CURVES = {"drift": 1.6}  # The first degrees of drift cost the most, so they come in slowly.
