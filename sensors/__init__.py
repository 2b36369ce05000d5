"""Percepts to named signals. Importing this package lists every built-in sensor."""

from sensors import body, enemies, memory, pickups, terrain, ways
from sensors.bank import Reader, Sensor, SensorBank

__all__ = ["Reader", "Sensor", "SensorBank"]

del body, enemies, memory, pickups, terrain, ways
