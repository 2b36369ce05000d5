"""Sensors, which turn what a bot perceives into the named input signals of its network.

Subclass `Sensor` to write your own. Importing this package registers every built-in sensor; docs/reference/sensors.md
lists them.
"""

from sensors import awareness, body, enemies, flags, memory, motion, pickups, teams, terrain, ways  # noqa: F401
from sensors.bank import Reader, Sensor, SensorBank
from sensors.papers import defend_and_gather, duel, ut2_battle, ut2_items  # noqa: F401

__all__ = ["Reader", "Sensor", "SensorBank"]
