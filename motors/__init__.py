"""Motors, which turn the named output signals of a network into a bot's orders.

Subclass `Motor` to write your own. Importing this package registers every built-in motor; docs/reference/motors.md
lists them.
"""

from motors import calling, following, internal, limits, movement, tactics, weapons  # noqa: F401
from motors.bank import Driver, Motor, MotorBank
from motors.humanlike import gait, mimicry  # noqa: F401
from motors.papers import defend_and_gather, dodge, duel  # noqa: F401
from motors.papers.ut2 import pilot  # noqa: F401

__all__ = ["Driver", "Motor", "MotorBank"]
