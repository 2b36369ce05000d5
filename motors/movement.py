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

JUMP_RISE = 100.0  # This many UU/s are left of a jump's speed after a tick.


def travel_direction(percepts: Array, yaws: Array) -> tuple[Array, Array]:
    """Return the forward and rightward parts of the direction of travel, from these yaws. Both are 0 when standing."""
    velocity = (percepts["velocity"][:, 0] + 1j * percepts["velocity"][:, 1]) * np.exp(-1j * yaws)
    direction = np.where(np.abs(velocity) > STILL_SPEED, np.exp(1j * np.angle(velocity)), 0)
    return direction.real, direction.imag


def _turn(before: Array, after: Array) -> Array:
    return np.angle(np.exp(1j * (after["yaw"] - before["yaw"]))) / FULL_TURN


class OpposingMove(Motor, name="opposing_move"):
    """The thesis's four motors, for signals from 0 to 1. Opposites cancel."""

    def signals(self) -> list[str]:
        return ["move_forward", "move_backward", "move_left", "move_right"]

    def driver(self, bank: MotorBank) -> Driver:
        return _drive_opposing_move

    def infer(self, before: Array, after: Array) -> Array:
        forward, right = travel_direction(after, after["yaw"])
        return np.column_stack([forward, -forward, -right, right]).clip(0.0, 1.0)


@kernel
def _drive_opposing_move(percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].forward += signals[row, 0] - signals[row, 1]
        intents[row].right += signals[row, 3] - signals[row, 2]


class OpposingTurn(Motor, name="opposing_turn"):
    def signals(self) -> list[str]:
        return ["turn_left", "turn_right"]

    def driver(self, bank: MotorBank) -> Driver:
        return _drive_opposing_turn

    def infer(self, before: Array, after: Array) -> Array:
        return np.outer(_turn(before, after), (-1, 1)).clip(0.0, 1.0)


@kernel
def _drive_opposing_turn(percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].turn += clamp(signals[row, 1] - signals[row, 0], -1.0, 1.0) * FULL_TURN


class MoveMotor(Signed, name="move"):
    def signals(self) -> list[str]:
        return ["forward", "strafe"]

    def driver(self, bank: MotorBank) -> Driver:
        return partial(_drive_move, self.centre)

    def infer(self, before: Array, after: Array) -> Array:
        return self.meaning(*travel_direction(after, after["yaw"]))


@kernel
def _drive_move(centre: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].forward += signed(signals[row, 0], centre)
        intents[row].right += signed(signals[row, 1], centre)


class Turn(Signed, name="turn"):
    def signals(self) -> list[str]:
        return ["turn"]

    def driver(self, bank: MotorBank) -> Driver:
        return partial(_drive_turn, self.centre)

    def infer(self, before: Array, after: Array) -> Array:
        return self.meaning(_turn(before, after))


@kernel
def _drive_turn(centre: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].turn += signed(signals[row, 0], centre) * FULL_TURN


class Pitch(Signed, name="pitch"):
    """From level, not from the present pitch, since how fast a real server tilts the view is unconfirmed."""

    def signals(self) -> list[str]:
        return ["pitch"]

    def driver(self, bank: MotorBank) -> Driver:
        return partial(_drive_pitch, self.centre)

    def infer(self, before: Array, after: Array) -> Array:
        return self.meaning(after["pitch"] / FULL_TURN)


@kernel
def _drive_pitch(centre: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].pitch += signed(signals[row, 0], centre) * FULL_TURN


class JumpMotor(Button, name="jump"):
    def signals(self) -> list[str]:
        return ["jump"]

    def driver(self, bank: MotorBank) -> Driver:
        return partial(_drive_jump, self.threshold, Leap.SINGLE.value)

    def infer(self, before: Array, after: Array) -> Array:
        return self.pressed((before["velocity"][:, 2] == 0) & (after["velocity"][:, 2] > JUMP_RISE))


class DoubleJump(Button, name="double_jump"):
    def signals(self) -> list[str]:
        return ["double_jump"]

    def driver(self, bank: MotorBank) -> Driver:
        return partial(_drive_jump, self.threshold, Leap.DOUBLE.value)


@kernel
def _drive_jump(threshold: float, leap: int, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        if signals[row, 0] > threshold:
            intents[row].jump = max(intents[row].jump, leap)


class Crouch(Button, name="crouch"):
    """A jump overrides it."""

    def signals(self) -> list[str]:
        return ["crouch"]

    def driver(self, bank: MotorBank) -> Driver:
        return partial(_drive_crouch, self.threshold)

    def infer(self, before: Array, after: Array) -> Array:
        return self.pressed(after["crouched"])


@kernel
def _drive_crouch(threshold: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intents[row].crouch = signals[row, 0] > threshold


class DodgeMotor(Button, name="dodge"):
    """Along the movement that the motors listed before it want; straight ahead if they want none."""

    def signals(self) -> list[str]:
        return ["dodge"]

    def driver(self, bank: MotorBank) -> Driver:
        return partial(_drive_dodge, self.threshold)


@kernel
def _drive_dodge(threshold: float, percepts: Array, rows: Array, signals: Array, intents: Array) -> None:
    for row in rows:
        intent = intents[row]
        if signals[row, 0] > threshold:
            intent.dodge = Leap.SINGLE.value
            intent.dodge_angle = intent.turn + math.atan2(intent.right, intent.forward)
