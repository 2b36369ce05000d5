"""Small pieces of an order that several scripted bots share."""

import math

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import Vec, along, facing, flat, put, unit, vec
from gamebots_client.play.orders import Aim, Focus, Movement, Trigger, ask_for_weapon, face, run_to
from gamebots_client.play.percepts import eye_of, is_loaded
from motors.intent import FOCUS_DISTANCE, MOVE_DISTANCE

PRIMARY, SECONDARY = 0, 1  # The fire modes.
ABOUT_TURN = 0.95 * math.pi


@inner
def run_along(percept: Record, order: Record, direction: Vec) -> None:
    """Order a run in the horizontal part of `direction`, which is in the level's axes."""
    place = along(vec(percept.location), unit(flat(direction)), MOVE_DISTANCE)
    run_to(order, place, place)


@inner
def look_round(percept: Record, order: Record) -> None:
    """Order the bot to stop and turn round. Repeated in each tick, this makes it scan its surroundings."""
    order.movement = Movement.STOP.value
    face(order, along(eye_of(percept), facing(percept.yaw + ABOUT_TURN, 0.0), FOCUS_DISTANCE))


@inner
def watch(order: Record, enemy: Record) -> None:
    """Order the bot to keep facing an enemy."""
    order.focus = Focus.PLAYER.value
    order.focus_player = enemy.id


@inner
def shoot_at_point(order: Record, mode: int, point: Vec) -> None:
    """Order the bot to fire at a point, in the mode PRIMARY or SECONDARY."""
    order.trigger = Trigger.PRIMARY.value + mode
    order.aim = Aim.POINT.value
    put(order.aim_point, point)


@inner
def shoot_at_player(order: Record, mode: int, enemy: Record) -> None:
    """Order the bot to fire at an enemy, and leave the aiming to the server."""
    order.trigger = Trigger.PRIMARY.value + mode
    order.aim = Aim.PLAYER.value
    order.aim_player = enemy.id
    put(order.aim_point, vec(enemy.location))


@inner
def take_up(request: Record, percept: Record, order: Record, liked: Array) -> None:
    """Ask for the first weapon in `liked` that is loaded, if there is one."""
    for weapon in liked:
        if is_loaded(percept, weapon):
            ask_for_weapon(request, percept, order, weapon)
            return
