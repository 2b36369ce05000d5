"""Percepts to named signals. Importing this package lists every built-in sensor."""

from sensors import awareness, body, enemies, memory, motion, pickups, teams, terrain, ways  # noqa: F401
from sensors.bank import Reader, Sensor, SensorBank
from sensors.papers import defend_and_gather, duel, ut2_battle, ut2_items  # noqa: F401

__all__ = ["Reader", "Sensor", "SensorBank"]
