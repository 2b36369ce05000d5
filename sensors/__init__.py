"""Percepts to named signals. Importing this package lists every built-in sensor."""

from sensors import battle, body, duel, enemies, items, memory, pickups, terrain, ways
from sensors.bank import Reader, Sensor, SensorBank

__all__ = ["Reader", "Sensor", "SensorBank"]

del battle, body, duel, enemies, items, memory, pickups, terrain, ways
