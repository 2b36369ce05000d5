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
    """Senses how many players are in view, as a share of `many`."""

    many: int = 4  # A field is an option that the YAML file can set.

    def signals(self) -> list[str]:
        """Name the sensor's one input to the network."""
        return ["crowd"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the function that fills in the signal for the bots in `rows`."""

        def read(percepts: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
            out[rows, 0] = percepts["player_count"][rows] / self.many

        return read


class AboutTurn(Motor, name="about_turn"):
    """Spins the bot almost half a turn when its signal is high."""

    def signals(self) -> list[str]:
        """Name the motor's one output of the network."""
        return ["about_turn"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the function that adds the turn, in radians, to the intents of the bots in `rows`."""

        def drive(percepts: np.ndarray, rows: np.ndarray, signals: np.ndarray, intents: np.ndarray) -> None:
            turning = rows[signals[rows, 0] > 0.8]
            intents["turn"][turning] += 3.0

        return drive


@fitness_term
def damage_margin(result: Result) -> np.ndarray:
    """Return the damage that each seat dealt, minus the damage that it took."""
    return result.tallies["damage_dealt"] - result.tallies["damage_taken"]
