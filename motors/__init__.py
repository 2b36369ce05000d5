"""Named signals to Orders. Importing this package lists every built-in motor."""

from motors import calling, internal, limits, movement, tactics, weapons  # noqa: F401
from motors.bank import Driver, Motor, MotorBank
from motors.humanlike import gait, mimicry  # noqa: F401
from motors.papers import defend_and_gather, dodge, duel  # noqa: F401
from motors.papers.ut2 import pilot  # noqa: F401

__all__ = ["Driver", "Motor", "MotorBank"]
