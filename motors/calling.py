"""The motor through which a network talks to its teammates."""

from functools import partial

from pydantic import Field

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import REAL, Array
from gamebots_client.play.percepts import CALL_SIGNALS
from motors.bank import Driver, Motor, MotorBank

SLACK = 0.05  # In seconds. A batch may arrive this early, and a call that is due should not miss it.


class SayMotor(Motor, name="say"):
    """Sends a few values, and the bot's location, to its teammates.

    A call travels by team chat, and the teammates hear it through their `calls` sensor. The values have no fixed
    meaning: evolution decides what they stand for.

    Signals:
        say.N (-1 to 1): A value to send, which is rounded to the nearest ninth. Teammates react only to values above 0.
            N counts from 0.

    Attributes:
        count: The number of values in a call.
        every: The time between calls, in game seconds.

    Origin:
        Ours.
    """

    count: int = Field(2, ge=1, le=CALL_SIGNALS)
    every: float = Field(0.5, ge=0.25, le=1)

    def signals(self) -> list[str]:
        """Return a name for each value in a call."""
        return [f"say.{number}" for number in range(self.count)]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which remembers when each bot's next call is due."""
        return partial(_drive, self.count, self.every, bank.memory(REAL))


@kernel
def _drive(
    count: int, every: float, due_at: Array, percepts: Array, rows: Array, signals: Array, intents: Array
) -> None:
    for row in rows:
        if percepts[row].time + SLACK >= due_at[row]:
            due_at[row] = percepts[row].time + every
            intents[row].call = True
            for signal in range(count):
                intents[row].call_signals[signal] = signals[row, signal]
