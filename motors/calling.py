"""The motor by which a network talks to its teammates."""

from functools import partial

from pydantic import Field

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import REAL, Array
from gamebots_client.play.percepts import CALL_SIGNALS
from motors.bank import Driver, Motor, MotorBank

SLACK = 0.05  # A batch may come this many seconds early.


class SayMotor(Motor, name="say"):
    """Tells the teammates its place and its signals by team chat, which the `calls` sensor hears."""

    count: int = Field(2, ge=1, le=CALL_SIGNALS)
    every: float = Field(0.5, ge=0.25, le=1)  # This is in seconds.

    def signals(self) -> list[str]:
        return [f"say.{number}" for number in range(self.count)]

    def driver(self, bank: MotorBank) -> Driver:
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
