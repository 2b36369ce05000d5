"""The motors through which a network talks to its teammates."""

from functools import partial

import numpy as np
from pydantic import Field

from gamebots_client.behaviours.goals import Goal
from gamebots_client.behaviours.team_board import Duty, write_report
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import REAL, Array, Record
from gamebots_client.kernels.vectors import offset, put
from gamebots_client.play.flags import has_flags, is_carrier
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


class ReportMotor(Motor, name="report"):
    """Tells the teammates, in each tick of capture the flag, where the bot is and what it is doing.

    A report is a call with fixed meanings, which the teammates read through their `squad`, `flags` and `way` sensors.
    It says whether the bot carries the flag, how many enemies it sees, and which flag goal its network has wished for.
    While the bot sees a flag away from its base, every other report gives that flag's place. The motor has no signals,
    and needs the `way` sensor with a flag goal. It takes the place of `say`, so list only one of the two.

    Scripted:
        A script writes the reports. What the network decides is the goal that they announce, and what to do about those
        that it hears.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return no names, since the reports are scripted."""
        return []

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which reads the team board and the wish that the `way` sensor keeps."""
        if not {"way", "team_board"} <= bank.shared.keys():
            raise ValueError("the motor report needs the sensor way, with a goal such as enemy_flag")
        return partial(_drive_report, bank.shared["team_board"][0], bank.shared["way"][1])

    def infer(self, before: Array, after: Array) -> Array:
        """Return a table with no columns, so that a bot that reports can still be recorded."""
        return np.zeros((len(after), 0))


@kernel
def _drive_report(boards: Array, courses: Array, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        percept, intent = percepts[row], intents[row]
        if has_flags(percept):
            intent.call = True
            duty = _duty_of(percept, courses[row].wish)
            write_report(boards[row], percept, duty, intent.call_offset, intent.call_signals)
            put(intent.call_offset, offset(percept.location, intent.call_offset))


@inner
def _duty_of(percept: Record, wish: int) -> int:
    if wish == Goal.ENEMY_FLAG or wish == Goal.ENEMY_BASE:
        return Duty.ATTACK.value
    if wish == Goal.HOME and not is_carrier(percept):
        return Duty.DEFEND.value
    if wish == Goal.CARRIER:
        return Duty.ESCORT.value
    return Duty.RECOVER.value if wish == Goal.OWN_FLAG else Duty.OTHER.value
