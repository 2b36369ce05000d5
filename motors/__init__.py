"""Named signals to Orders. Importing this package lists every built-in motor."""

from motors import arms, legs, mind, tactics
from motors.bank import Driver, Motor, MotorBank
from motors.pilots import dodger, duelist, ut2

__all__ = ["Driver", "Motor", "MotorBank"]

del arms, dodger, duelist, legs, mind, tactics, ut2
