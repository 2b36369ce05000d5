"""What the motors want between them, and how that becomes an order under direct control.

Only points are ever named, never a player, so the server does none of the aiming.
"""

from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import BOOL, INT, REAL, Array, Record, record
from gamebots_client.kernels.vectors import Vec, along, clamp, facing, length, put, scale, turned, vec
from gamebots_client.level.catalogue import ASSAULT_RIFLE, BIO_RIFLE, FLAK_CANNON, NO_WEAPON
from gamebots_client.play.orders import Aim, Leap, Movement, Switch, Trigger, ask_for_weapon, face, run_to
from gamebots_client.play.percepts import CALL_SIGNALS, eye_of
from gamebots_client.play.units import USUAL_RANGE

FOCUS_DISTANCE = 3000.0  # At this many UU, the bot's own motion hardly swings its aim.
MOVE_DISTANCE = 300.0  # This is well past one tick's run.
DEAD_ZONE = 0.1
STEEPEST = 1.5  # This is in radians of pitch.

INTENT = record(
    forward=REAL,  # These two are relative to the facing after the turn, and only their direction matters.
    right=REAL,
    turn=REAL,  # This is in radians.
    pitch=REAL,  # This is in radians from level.
    range=REAL,  # The point aimed at is this many UU away. Zero leaves that to the weapon.
    trigger=INT,  # This is a Trigger.
    jump=INT,  # This is a Leap.
    dodge=INT,
    dodge_angle=REAL,
    crouch=BOOL,
    weapon=INT,
    jump_force=REAL,  # These two are as in an Order.
    jump_delay=REAL,
    call=BOOL,
    call_signals=(REAL, CALL_SIGNALS),
)
# What was last asked of the server, so that it is asked only on a change. It has the fields of a WEAPON_REQUEST.
REQUESTS = record(weapon=INT, again_at=REAL, crouching=BOOL, life=INT)


@kernel
def clear_intents(intents: Array, rows: Array) -> None:
    for row in rows:
        intent = intents[row]
        intent.forward = intent.right = intent.turn = intent.pitch = intent.range = 0.0
        intent.trigger = Trigger.RELEASE.value
        intent.jump = Leap.NONE.value
        intent.dodge = Leap.NONE.value
        intent.crouch = False
        intent.call = False
        intent.weapon = NO_WEAPON
        intent.jump_force = intent.jump_delay = 0.0


@kernel
def write_orders(intents: Array, requests: Array, percepts: Array, orders: Array, rows: Array) -> None:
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
            put(order.call_place, vec(percept.location))
            for signal in range(CALL_SIGNALS):
                order.call_signals[signal] = intent.call_signals[signal]


@inner
def push_along(percept: Record, intent: Record, direction: Vec) -> None:
    """Add a direction in the level's axes to the movement, which is relative to the facing after the turn."""
    forward, right, _ = turned(direction, -percept.yaw - intent.turn)
    intent.forward += forward
    intent.right += right


@inner
def _range(intent: Record, percept: Record) -> float:
    """The server lobs a grenade, a glob or a shell so that it lands on the point."""
    if intent.range > 0:
        return intent.range
    secondary = intent.trigger == Trigger.SECONDARY
    grenade = percept.weapon == ASSAULT_RIFLE and (secondary or percept.alt_firing)
    lobbed = grenade or percept.weapon == BIO_RIFLE or (percept.weapon == FLAK_CANNON and secondary)
    return USUAL_RANGE if lobbed else FOCUS_DISTANCE
