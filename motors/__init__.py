"""Named signals to Orders. Importing this package lists every built-in motor."""

from motors import arms, legs, mind, tactics
from motors.bank import Driver, Motor, MotorBank

__all__ = ["Driver", "Motor", "MotorBank"]

del arms, legs, mind, tactics
