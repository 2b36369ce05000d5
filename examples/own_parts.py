"""A sensor, a motor and a fitness term of your own, in plain NumPy.

neatbots train examples/own_parts.yaml --plugin examples/own_parts.py

In a script or a notebook they need no file of their own: define or import them, and then call `neatbots.train`.
"""

import numpy as np

from gamebots_client import Result
from motors import Driver, Motor, MotorBank
from neatbots.fitness import fitness_term
from sensors import Reader, Sensor, SensorBank


class Crowd(Sensor, name="crowd"):
    """How many players are in view."""

    many: int = 4  # A field is an option that the YAML file can set.

    def signals(self) -> list[str]:
        return ["crowd"]

    def reader(self, bank: SensorBank) -> Reader:
        def read(percepts: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
            out[rows, 0] = percepts["player_count"][rows] / self.many

        return read


class AboutTurn(Motor, name="about_turn"):
    def signals(self) -> list[str]:
        return ["about_turn"]

    def driver(self, bank: MotorBank) -> Driver:
        def drive(percepts: np.ndarray, rows: np.ndarray, signals: np.ndarray, intents: np.ndarray) -> None:
            turning = rows[signals[rows, 0] > 0.8]
            intents["turn"][turning] += 3.0

        return drive


@fitness_term
def damage_margin(result: Result) -> np.ndarray:
    return result.tallies["damage_dealt"] - result.tallies["damage_taken"]
