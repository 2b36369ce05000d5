"""Motors that fire, set the range and choose the weapon."""

from functools import partial
from typing import Annotated

import numpy as np
from pydantic import Field

from gamebots_client.documents.problems import one_of
from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import WEAPON_NAMES
from gamebots_client.play.orders import Trigger
from gamebots_client.play.units import RANGE_SPAN, USUAL_RANGE
from motors.bank import Button, Driver, Motor, MotorBank, Signed, signed


class Fire(Button, name="fire"):
    """Fires the held weapon, in either of its two modes.

    If both signals are above the threshold, the higher one wins.

    Signals:
        fire (button): Hold the trigger of the primary mode.
        alt_fire (button): Hold the trigger of the secondary mode.

    Origin:
        The thesis's system.
    """

    def signals(self) -> list[str]:
        """Return a name for each fire mode."""
        return ["fire", "alt_fire"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which sets the intent's trigger."""
        return partial(_drive_fire, self.threshold)

    def infer(self, before: Array, after: Array) -> Array:
        """Return a press for the mode that the player was firing at the end of each tick."""
        return self.pressed(after["shooting"] & ~after["alt_firing"], after["alt_firing"])


@kernel
def _drive_fire(threshold: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        if max(signals[row, 0], signals[row, 1]) > threshold:
            is_primary = signals[row, 0] >= signals[row, 1]
            intents[row].trigger = Trigger.PRIMARY.value if is_primary else Trigger.SECONDARY.value


class Range(Signed, name="range"):
    """Sets the distance to the point that the bot aims at.

    Shots converge on that point however the bot moves, and lobbed ones, such as grenades, land on it. Without this
    motor the point is 3,000 UU away, or 800 UU for a lobbed shot.

    Signals:
        range (-1 to 1): The distance, as a range: -1 is 133 UU, 0 is 800 UU and 1 is 4,800 UU.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return the name of the one signal, `range`."""
        return ["range"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which sets the intent's range."""
        return partial(_drive_range, self.centre)


@kernel
def _drive_range(centre: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].range = USUAL_RANGE * RANGE_SPAN ** signed(signals[row, 0], centre)


class WeaponBids(Motor, name="weapon_bids"):
    """Chooses which weapon to hold.

    The bot switches to the weapon with the highest bid, among those that it owns. The held weapon wins a tie.

    Signals:
        bid.WEAPON (any): The bid for this weapon.

    Attributes:
        weapons: The weapons to bid for.
        loaded_only: Whether to skip a weapon that has no primary ammo.
        loyalty: An amount that is added to the held weapon's bid, so that the bot does not keep switching.

    Origin:
        The thesis's system.
    """

    weapons: tuple[Annotated[str, one_of("weapon", WEAPON_NAMES)], ...] = Field(WEAPON_NAMES, min_length=1)
    loaded_only: bool = False
    loyalty: float = Field(0.0, ge=0)

    def signals(self) -> list[str]:
        """Return a name for each weapon's bid."""
        return [f"bid.{name}" for name in self.weapons]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which sets the intent's weapon. A tiny extra loyalty lets the held one win a tie."""
        weapons = np.array([WEAPON_NAMES.index(name) for name in self.weapons], np.int64)
        return partial(_drive_bids, weapons, self.loaded_only, self.loyalty + 1e-9)

    def infer(self, before: Array, after: Array) -> Array:
        """Return 1 for the weapon that was held at the end of each tick, and 0 for the others."""
        return np.column_stack([after["weapon"] == WEAPON_NAMES.index(name) for name in self.weapons]).astype(float)


@kernel
def _drive_bids(
    weapons: Array, loaded_only: bool, loyalty: float, percepts: Array, rows: Array, signals: Array, intents: Array
) -> None:
    for row in rows:
        percept = percepts[row]
        highest = -np.inf
        for signal, weapon in enumerate(weapons):
            bid = signals[row, signal] + (loyalty if weapon == percept.weapon else 0.0)
            if percept.owned[weapon] and bid > highest and (percept.ammo[weapon, 0] > 0 or not loaded_only):
                intents[row].weapon = weapon
                highest = bid
