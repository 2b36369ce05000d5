"""Motors that move and turn the body."""

import math
from functools import partial

import numpy as np

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import clamp
from gamebots_client.play.behaviour_stats import STILL_SPEED
from gamebots_client.play.orders import Leap
from gamebots_client.play.units import FULL_TURN
from motors.bank import Button, Driver, Motor, MotorBank, Signed, signed

JUMP_RISE = 100.0  # In UU/s. A tick after it jumps, a body is still rising faster than this.


def travel_direction(percepts: Array, yaws: Array) -> tuple[Array, Array]:
    """Return the forward and rightward parts of each direction of travel, relative to `yaws`, or 0 when standing."""
    velocity = (percepts["velocity"][:, 0] + 1j * percepts["velocity"][:, 1]) * np.exp(-1j * yaws)
    direction = np.where(np.abs(velocity) > STILL_SPEED, np.exp(1j * np.angle(velocity)), 0)
    return direction.real, direction.imag


def _turn(before: Array, after: Array) -> Array:
    return np.angle(np.exp(1j * (after["yaw"] - before["yaw"]))) / FULL_TURN


class OpposingMove(Motor, name="opposing_move"):
    """Runs in any direction, with one signal for each of four directions.

    It suits a network whose outputs run from 0 to 1. Opposite signals cancel. The bot runs at full speed in the
    direction that is left, or stops if that is no longer than 0.1.

    Signals:
        move_forward (0 to 1): The push forwards.
        move_backward (0 to 1): The push backwards.
        move_left (0 to 1): The push to the left.
        move_right (0 to 1): The push to the right.

    Origin:
        The thesis's system.
    """

    def signals(self) -> list[str]:
        """Return a name for each of the four directions."""
        return ["move_forward", "move_backward", "move_left", "move_right"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which adds to the intent's movement."""
        return _drive_opposing_move

    def infer(self, before: Array, after: Array) -> Array:
        """Return the part of the direction of travel that lies in each of the four directions."""
        forward, right = travel_direction(after, after["yaw"])
        return np.column_stack([forward, -forward, -right, right]).clip(0.0, 1.0)


@kernel
def _drive_opposing_move(percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].forward += signals[row, 0] - signals[row, 1]
        intents[row].right += signals[row, 3] - signals[row, 2]


class OpposingTurn(Motor, name="opposing_turn"):
    """Turns left or right, with one signal for each direction.

    It suits a network whose outputs run from 0 to 1. The bot turns by the difference between the two signals, where 1
    is the most that it can turn in a tick.

    Signals:
        turn_left (0 to 1): The turn to the left.
        turn_right (0 to 1): The turn to the right.

    Origin:
        The thesis's system.
    """

    def signals(self) -> list[str]:
        """Return a name for each direction of turning."""
        return ["turn_left", "turn_right"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which adds to the intent's turn."""
        return _drive_opposing_turn

    def infer(self, before: Array, after: Array) -> Array:
        """Return the change in yaw as a turn to one side, with 0 for the other."""
        return np.outer(_turn(before, after), (-1, 1)).clip(0.0, 1.0)


@kernel
def _drive_opposing_turn(percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].turn += clamp(signals[row, 1] - signals[row, 0], -1.0, 1.0) * FULL_TURN


class MoveMotor(Signed, name="move"):
    """Runs in any direction, with one signed signal for each axis.

    The two signals give only a direction. The bot runs that way at full speed, or stops if the vector that they make is
    no longer than 0.1.

    Signals:
        forward (-1 to 1): The push forwards, or backwards if negative.
        strafe (-1 to 1): The push to the right, or to the left if negative.

    Origin:
        A proposal of the thesis.
    """

    def signals(self) -> list[str]:
        """Return a name for each of the two axes."""
        return ["forward", "strafe"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which adds to the intent's movement."""
        return partial(_drive_move, self.centre)

    def infer(self, before: Array, after: Array) -> Array:
        """Return the direction of travel, relative to the facing at the end of each tick."""
        return self.meaning(*travel_direction(after, after["yaw"]))


@kernel
def _drive_move(centre: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].forward += signed(signals[row, 0], centre)
        intents[row].right += signed(signals[row, 1], centre)


class Turn(Signed, name="turn"):
    """Turns left or right, with one signed signal.

    Signals:
        turn (-1 to 1): The signed angle to turn in this tick, positive to the right.

    Origin:
        A proposal of the thesis.
    """

    def signals(self) -> list[str]:
        """Return the name of the one signal, `turn`."""
        return ["turn"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which adds to the intent's turn."""
        return partial(_drive_turn, self.centre)

    def infer(self, before: Array, after: Array) -> Array:
        """Return the change in yaw during each tick."""
        return self.meaning(_turn(before, after))


@kernel
def _drive_turn(centre: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].turn += signed(signals[row, 0], centre) * FULL_TURN


class Pitch(Signed, name="pitch"):
    """Aims up or down.

    The angle is measured from the horizontal, and not from the present pitch, so it does not depend on how fast a
    server tilts the view, which is not documented. Without this motor, the bot aims horizontally.

    Signals:
        pitch (-1 to 1): The signed angle from level, positive upwards.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return the name of the one signal, `pitch`."""
        return ["pitch"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which adds to the intent's pitch."""
        return partial(_drive_pitch, self.centre)

    def infer(self, before: Array, after: Array) -> Array:
        """Return the pitch at the end of each tick."""
        return self.meaning(after["pitch"] / FULL_TURN)


@kernel
def _drive_pitch(centre: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].pitch += signed(signals[row, 0], centre) * FULL_TURN


class JumpMotor(Button, name="jump"):
    """Makes the bot jump.

    Signals:
        jump (button): Jump in this tick.

    Origin:
        The thesis's system.
    """

    def signals(self) -> list[str]:
        """Return the name of the one signal, `jump`."""
        return ["jump"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which asks for at least a single jump."""
        return partial(_drive_jump, self.threshold, Leap.SINGLE.value)

    def infer(self, before: Array, after: Array) -> Array:
        """Return a press for each tick that began on the ground and ended rising fast."""
        return self.pressed((before["velocity"][:, 2] == 0) & (after["velocity"][:, 2] > JUMP_RISE))


class DoubleJump(Button, name="double_jump"):
    """Makes the bot jump, and jump again in mid-air to get higher.

    If the `jump` motor acts in the same tick, the double jump wins.

    Signals:
        double_jump (button): Make a double jump in this tick.

    Origin:
        A proposal of the thesis.
    """

    def signals(self) -> list[str]:
        """Return the name of the one signal, `double_jump`."""
        return ["double_jump"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which asks for a double jump."""
        return partial(_drive_jump, self.threshold, Leap.DOUBLE.value)


@kernel
def _drive_jump(threshold: float, leap: int, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        if signals[row, 0] > threshold:
            intents[row].jump = max(intents[row].jump, leap)


class Crouch(Button, name="crouch"):
    """Makes the bot crouch.

    A jump in the same tick overrides it.

    Signals:
        crouch (button): Stay crouched during this tick.

    Origin:
        The thesis's system.
    """

    def signals(self) -> list[str]:
        """Return the name of the one signal, `crouch`."""
        return ["crouch"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which sets whether the intent crouches."""
        return partial(_drive_crouch, self.threshold)

    def infer(self, before: Array, after: Array) -> Array:
        """Return a press for each tick that ended in a crouch."""
        return self.pressed(after["crouched"])


@kernel
def _drive_crouch(threshold: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].crouch = signals[row, 0] > threshold


class DodgeMotor(Button, name="dodge"):
    """Makes the bot dodge, which is a quick, low leap in any direction.

    The dodge goes in the direction that the motors listed before this one ask for, so list it after `move` and `turn`.
    If they ask for no movement, it goes straight ahead. A bot can dodge once a second.

    Signals:
        dodge (button): Dodge in this tick.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return the name of the one signal, `dodge`."""
        return ["dodge"]

    def driver(self, bank: MotorBank) -> Driver:
        """Return the driver, which dodges along the movement that is in the intent so far."""
        return partial(_drive_dodge, self.threshold)


@kernel
def _drive_dodge(threshold: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intent = intents[row]
        if signals[row, 0] > threshold:
            intent.dodge = Leap.SINGLE.value
            intent.dodge_angle = intent.turn + math.atan2(intent.right, intent.forward)
