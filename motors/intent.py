"""The intent, in which the motors add up what they want, and its translation into an order.

The order only ever names points, never a player, so the server does none of the aiming. We call this direct control.
"""

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import (
    ZERO,
    Vec,
    add,
    along,
    clamp,
    facing,
    length,
    put,
    raised,
    scale,
    turned,
    vec,
)
from gamebots_client.level.catalogue import ASSAULT_RIFLE, BIO_RIFLE, FLAK_CANNON, NO_WEAPON
from gamebots_client.play.orders import Aim, Leap, Movement, Switch, Trigger, ask_for_weapon, face, run_to
from gamebots_client.play.percepts import CALL_SIGNALS, eye_of
from gamebots_client.play.units import USUAL_RANGE

FOCUS_DISTANCE = 3000.0  # At this many UU, the bot's own motion hardly swings its aim.
MOVE_DISTANCE = 300.0  # In UU, and well beyond one tick's run.
DEAD_ZONE = 0.1
STEEPEST = 1.5  # The steepest pitch, in radians.

INTENT = record(
    forward=REAL,
    right=REAL,
    turn=REAL,
    pitch=REAL,
    range=REAL,
    trigger=INT,
    jump=INT,
    dodge=INT,
    dodge_angle=REAL,
    crouch=BOOL,
    weapon=INT,
    jump_force=REAL,
    jump_delay=REAL,
    call=BOOL,
    call_signals=(REAL, CALL_SIGNALS),
    call_offset=VECTOR,
)
"""The NumPy record in which the motors add up what they want one bot to do.

It is cleared before every tick, and turned into an order once all the motors have acted. Its fields are:

- `forward`, `right`: the direction to run in, relative to the facing after the turn. The bot runs at full speed, or
  stops if this vector is no longer than 0.1.
- `turn`: the angle to turn to the right, in radians.
- `pitch`: the angle to look above level, in radians.
- `range`: the distance to the point that is aimed at, in UU. With 0 it is chosen to suit the weapon.
- `trigger`: a `Trigger`.
- `jump`, `dodge`: each a `Leap`. `dodge_angle`, `jump_force` and `jump_delay` are as in an `Order`.
- `crouch`: whether to crouch.
- `weapon`: the number of the weapon to switch to, or -1 to keep the held one.
- `call`, `call_signals`: whether to call to the teammates, and the four values to send.
- `call_offset`: the place that the call gives, relative to the bot's own. It is usually zero.
"""
# What was last asked of the server, so that a request is sent only on a change. It includes the fields of a
# WEAPON_REQUEST.
REQUESTS = record(weapon=INT, again_at=REAL, crouching=BOOL, life=INT)


@kernel
def clear_intents(intents: Array, rows: Array) -> None:
    """Reset these rows' intents to doing nothing, before the motors add to them."""
    for row in rows:
        intent = intents[row]
        intent.forward = intent.right = intent.turn = intent.pitch = intent.range = 0.0
        intent.trigger = Trigger.RELEASE.value
        intent.jump = Leap.NONE.value
        intent.dodge = Leap.NONE.value
        intent.crouch = False
        intent.call = False
        put(intent.call_offset, ZERO)
        intent.weapon = NO_WEAPON
        intent.jump_force = intent.jump_delay = 0.0


@kernel
def write_orders(intents: Array, requests: Array, percepts: Array, orders: Array, rows: Array) -> None:
    """Turn these rows' intents into orders. `requests` has a REQUESTS record for each row."""
    for row in rows:
        intent, percept, order = intents[row], percepts[row], orders[row]
        yaw = percept.yaw + intent.turn
        focus = along(eye_of(percept), facing(yaw, clamp(intent.pitch, -STEEPEST, STEEPEST)), _range(intent, percept))
        face(order, focus)
        push = (intent.forward, intent.right, 0.0)
        if length(push) > DEAD_ZONE:
            destination = along(vec(percept.location), turned(scale(push, 1.0 / length(push)), yaw), MOVE_DISTANCE)
            run_to(order, destination, destination)
        else:
            order.movement = Movement.STOP.value
        order.trigger = intent.trigger
        order.aim = Aim.POINT.value
        put(order.aim_point, focus)
        order.jump = intent.jump
        if percept.in_water:
            _keep_afloat(percept, order, length(push) > DEAD_ZONE)
        order.dodge = intent.dodge
        order.dodge_angle = intent.dodge_angle
        order.jump_force = intent.jump_force
        order.jump_delay = intent.jump_delay
        crouch = intent.crouch and intent.jump == Leap.NONE
        if crouch != requests[row].crouching or requests[row].life != percept.life:
            order.crouch = Switch.ON.value if crouch else Switch.OFF.value
            requests[row].crouching = crouch
            requests[row].life = percept.life
        if intent.weapon != NO_WEAPON:
            ask_for_weapon(requests[row], percept, order, intent.weapon)
        if intent.call:
            order.call = True
            put(order.call_place, add(vec(percept.location), vec(intent.call_offset)))
            for signal in range(CALL_SIGNALS):
                order.call_signals[signal] = intent.call_signals[signal]


@inner
def _keep_afloat(percept: Record, order: Record, is_moving: bool) -> None:
    """Change an order so that the bot swims upwards, and jumps out at a wall. An intent has no axis for that."""
    destination = raised(vec(order.first) if is_moving else vec(percept.location), MOVE_DISTANCE / 2)
    run_to(order, destination, destination)
    if percept.news.hit_wall:
        order.jump = Leap.DOUBLE.value


@inner
def push_along(percept: Record, intent: Record, direction: Vec) -> None:
    """Add a direction in the level's axes to the movement, which is relative to the facing after the turn."""
    forward, right, _ = turned(direction, -percept.yaw - intent.turn)
    intent.forward += forward
    intent.right += right


@inner
def _range(intent: Record, percept: Record) -> float:
    """Return the distance to aim at, in UU. It matters most for lobbed shots, which the server makes land there."""
    if intent.range > 0:
        return intent.range
    secondary = intent.trigger == Trigger.SECONDARY
    grenade = percept.weapon == ASSAULT_RIFLE and (secondary or percept.alt_firing)
    lobbed = grenade or percept.weapon == BIO_RIFLE or (percept.weapon == FLAK_CANNON and secondary)
    return USUAL_RANGE if lobbed else FOCUS_DISTANCE
