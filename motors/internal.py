"""Motors that do not move the bot. The network reads their effect back through sensors."""

from pydantic import Field

from gamebots_client.behaviours.goals import GoalName
from motors.bank import Motor, MotorBank


class StateMotor(Motor, name="state"):
    """Raises the internal levels that the `state` sensor reads back.

    It does nothing in the game. With that sensor, it gives a network a memory that fades.

    Signals:
        state.N (any): The new value of level N, which takes effect if it is at least as far from 0 as the faded level.
            N counts from 0.

    Attributes:
        count: The number of levels.

    Origin:
        A proposal of the thesis.
    """

    count: int = Field(2, ge=1, le=64)

    def signals(self) -> list[str]:
        """Return a name for each level."""
        return [f"state.{number}" for number in range(self.count)]

    def driver(self, bank: MotorBank) -> None:
        """Return None, since only the `state` sensor reads these signals."""
        return None


class Wishes(Motor, name="wishes"):
    """Chooses the goal that the `way` sensor points to.

    It does not move the bot: getting to the goal is still up to the other motors.

    Signals:
        wish.GOAL (any): The bid for this goal. The highest wins, among the goals that the sensor knows a route to.

    Attributes:
        to: The goals to bid for. List the same ones as in the `way` sensor, which describes them.

    Origin:
        Ours.
    """

    to: tuple[GoalName, ...] = Field(min_length=2)

    def signals(self) -> list[str]:
        """Return a name for each goal's bid."""
        return [f"wish.{goal}" for goal in self.to]

    def driver(self, bank: MotorBank) -> None:
        """Return None, since only the `way` sensor reads these signals."""
        return None
