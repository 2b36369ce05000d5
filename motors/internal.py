"""Motors that move nothing. The network reads their effect back through sensors."""

from pydantic import Field

from gamebots_client.behaviours.goals import GoalName
from motors.bank import Motor, MotorBank


class StateMotor(Motor, name="state"):
    """Raises the levels that the `state` sensor reads."""

    count: int = Field(2, ge=1, le=64)

    def signals(self) -> list[str]:
        return [f"state.{number}" for number in range(self.count)]

    def driver(self, bank: MotorBank) -> None:
        return None


class Wishes(Motor, name="wishes"):
    """Bids for where the `way` sensor should point. Getting there is still up to the other motors."""

    to: tuple[GoalName, ...] = Field(min_length=2)

    def signals(self) -> list[str]:
        return [f"wish.{goal}" for goal in self.to]

    def driver(self, bank: MotorBank) -> None:
        return None
