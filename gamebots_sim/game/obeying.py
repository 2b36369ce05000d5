"""Carries out an order. This is the only way in for players, in process or through the mock server."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, along, facing, put, vec, wire_vec
from gamebots_client.play.orders import Aim, Focus, Leap, Movement, Switch, Trigger
from gamebots_client.world.catalogue import WEAPON_COUNT
from gamebots_sim.arms.handling import begin_switch, best_weapon, log_weapon, pull_trigger
from gamebots_sim.game import rules
from gamebots_sim.game.collision import leave_ground
from gamebots_sim.game.movement import dodge, stop
from gamebots_sim.game.state import NO_LIFT, NO_MODE, Gaze, Happening, eye, is_due
from gamebots_sim.game.tracing import is_clear
from gamebots_sim.space.geometry import Geometry

BEST_WEAPON = WEAPON_COUNT  # as an order's weapon, it leaves the choice to the game


@inner
def obey(game: Record, geometry: Geometry, pawn: Record, order: Record) -> None:
    """Points are rounded as the wire rounds them, so that both ways in give the same match."""
    if not pawn.alive:
        return
    if order.change_weapon:
        _change_weapon(game, pawn, order.weapon)
    if order.crouch != Switch.KEEP:
        pawn.will.crouch = order.crouch == Switch.ON
    if order.walk != Switch.KEEP:
        pawn.will.walk = order.walk == Switch.ON
    _move(pawn, order)
    _focus(game, geometry, pawn, order)
    if order.jump != Leap.NONE:
        _jump(game, pawn, order)
    if order.dodge != Leap.NONE:
        _dodge(game, pawn, order)
    if order.trigger == Trigger.RELEASE:
        pawn.will.trigger = NO_MODE
    elif order.trigger != Trigger.KEEP:
        _aim(game, geometry, pawn, order)
        pull_trigger(game, pawn, order.trigger - Trigger.PRIMARY.value)


@inner
def _change_weapon(game: Record, pawn: Record, weapon: int) -> None:
    arms = pawn.arms
    if not 0 <= weapon <= BEST_WEAPON or (weapon != BEST_WEAPON and not arms.owned[weapon]):
        return
    pawn.will.trigger = NO_MODE
    if arms.charging == NO_MODE:
        if weapon != BEST_WEAPON and weapon != arms.weapon:
            log_weapon(game, Happening.WEAPON_AWAY, pawn)
        begin_switch(game, pawn, best_weapon(arms) if weapon == BEST_WEAPON else weapon)


@inner
def _move(pawn: Record, order: Record) -> None:
    will = pawn.will
    if order.movement == Movement.STOP:
        stop(pawn)
    elif order.movement == Movement.TO:
        will.movement, will.gaze = Movement.TO.value, Gaze.PATH.value
        put(will.first, wire_vec(order.first))
        put(will.second, wire_vec(order.second))
        put(will.focal_point, vec(will.first))
    elif order.movement == Movement.FORWARD:
        will.movement, will.gaze, pawn.pitch = Movement.FORWARD.value, Gaze.NOTHING.value, 0.0
        put(will.focal_point, along(eye(pawn), facing(pawn.yaw, 0.0), rules.TURN_FOCUS_DISTANCE))


@inner
def _can_see(game: Record, geometry: Geometry, pawn: Record, slot: int) -> bool:
    if not 0 <= slot < game.pawn_count or slot == pawn.slot:
        return False
    return game.pawns[slot].alive and is_clear(game, geometry, eye(pawn), eye(game.pawns[slot]))


@inner
def _face_point(will: Record, point: Vec) -> None:
    will.gaze = Gaze.POINT.value
    put(will.focal_point, point)


@inner
def _lock_on(game: Record, will: Record, slot: int) -> None:
    if will.aim != Aim.PLAYER or will.aim_player != slot:
        will.acquired_at = game.time
    will.gaze, will.focus_player = Gaze.PLAYER.value, slot
    will.aim, will.aim_player = Aim.PLAYER.value, slot


@inner
def _focus(game: Record, geometry: Geometry, pawn: Record, order: Record) -> None:
    if order.focus == Focus.POINT:
        _face_point(pawn.will, wire_vec(order.focus_point))
    elif order.focus == Focus.PLAYER and _can_see(game, geometry, pawn, order.focus_player):
        if order.movement == Movement.TO:
            _lock_on(game, pawn.will, order.focus_player)
        else:
            pawn.will.gaze, pawn.will.focus_player = Gaze.PLAYER.value, order.focus_player


@inner
def _aim(game: Record, geometry: Geometry, pawn: Record, order: Record) -> None:
    """A named player that is out of sight gives way to the point, and a point at the origin counts as absent."""
    will, point = pawn.will, wire_vec(order.aim_point)
    if order.aim == Aim.PLAYER and _can_see(game, geometry, pawn, order.aim_player):
        _lock_on(game, will, order.aim_player)
    elif order.aim != Aim.KEEP and point != (0.0, 0.0, 0.0):
        will.aim = Aim.POINT.value
        put(will.aim_point, point)
        _face_point(will, point)
    elif will.aim == Aim.POINT:
        will.aim = Aim.KEEP.value


@inner
def _jump(game: Record, pawn: Record, order: Record) -> None:
    native = pawn.profile.native
    if not pawn.grounded or (native and pawn.crouched):
        return
    double = order.jump == Leap.DOUBLE
    second = rules.NATIVE_SECOND_JUMP_SPEED if native else rules.SECOND_JUMP_SPEED
    force = order.jump_force if order.jump_force > 0 else rules.JUMP_SPEED + (second if double else 0.0)
    pawn.velocity[2] = min(force, rules.JUMP_SPEED) * game.jump_boost
    if native and pawn.lift != NO_LIFT:
        pawn.velocity[2] += game.lifts[pawn.lift].speed
    leave_ground(pawn)
    if double and force > rules.JUMP_SPEED:
        pawn.will.second_jump_at = game.time + (order.jump_delay if order.jump_delay > 0 else rules.SECOND_JUMP_DELAY)
        pawn.will.second_jump_speed = min(force - rules.JUMP_SPEED, second) * game.jump_boost


@inner
def _dodge(game: Record, pawn: Record, order: Record) -> None:
    will = pawn.will
    if not is_due(game, will.dodge_ready_at) or (pawn.profile.native and not pawn.grounded):
        return
    # The wire's direction has six decimals.
    will.dodge_ready_at, will.dodge_angle = game.time + rules.DODGE_INTERVAL, round(order.dodge_angle * 1e4) / 1e4
    if order.dodge == Leap.DOUBLE:
        will.second_dodge_at = game.time + rules.SECOND_DODGE_DELAY
    dodge(pawn)
    if order.focus != Focus.POINT and will.gaze != Gaze.PLAYER:
        _face_point(will, along(eye(pawn), facing(pawn.yaw, 0.0), rules.DODGE_FOCUS_DISTANCE))
