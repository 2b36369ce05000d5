"""Carries out an order. This is the only way in for players, in process or through the mock server."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, along, facing, put, vec, wire_vec
from gamebots_client.level.catalogue import WEAPON_COUNT
from gamebots_client.play.orders import Aim, Focus, Leap, Movement, Switch, Trigger
from gamebots_sim.geometry.grids import Geometry
from gamebots_sim.movement.collision import leave_ground
from gamebots_sim.movement.motion import dodge, stop
from gamebots_sim.state import rules
from gamebots_sim.state.game import NO_LIFT, NO_MODE, EventKind, FocusKind, eye, is_due
from gamebots_sim.state.tracing import is_clear
from gamebots_sim.weapons.handling import begin_switch, best_weapon, log_weapon, pull_trigger

BEST_WEAPON = WEAPON_COUNT  # as an order's weapon, it leaves the choice to the game


@inner
def obey(game: Record, geometry: Geometry, pawn: Record, order: Record) -> None:
    """Points are rounded as the wire rounds them, so that both ways in give the same match."""
    if not pawn.alive:
        return
    if order.change_weapon:
        _change_weapon(game, pawn, order.weapon)
    if order.crouch != Switch.KEEP:
        pawn.controller.crouch = order.crouch == Switch.ON
    if order.walk != Switch.KEEP:
        pawn.controller.walk = order.walk == Switch.ON
    _move(pawn, order)
    _focus(game, geometry, pawn, order)
    if order.jump != Leap.NONE:
        _jump(game, pawn, order)
    if order.dodge != Leap.NONE:
        _dodge(game, pawn, order)
    if order.trigger == Trigger.RELEASE:
        pawn.controller.trigger = NO_MODE
    elif order.trigger != Trigger.KEEP:
        _aim(game, geometry, pawn, order)
        pull_trigger(game, pawn, order.trigger - Trigger.PRIMARY.value)


@inner
def _change_weapon(game: Record, pawn: Record, weapon: int) -> None:
    arms = pawn.arms
    if not 0 <= weapon <= BEST_WEAPON or (weapon != BEST_WEAPON and not arms.owned[weapon]):
        return
    pawn.controller.trigger = NO_MODE
    if arms.charging == NO_MODE:
        if weapon != BEST_WEAPON and weapon != arms.weapon:
            log_weapon(game, EventKind.WEAPON_AWAY, pawn)
        begin_switch(game, pawn, best_weapon(arms) if weapon == BEST_WEAPON else weapon)


@inner
def _move(pawn: Record, order: Record) -> None:
    controller = pawn.controller
    if order.movement == Movement.STOP:
        stop(pawn)
    elif order.movement == Movement.TO:
        controller.movement, controller.focus = Movement.TO.value, FocusKind.PATH.value
        put(controller.first, wire_vec(order.first))
        put(controller.second, wire_vec(order.second))
        put(controller.focal_point, vec(controller.first))
    elif order.movement == Movement.FORWARD:
        controller.movement, controller.focus, pawn.pitch = Movement.FORWARD.value, FocusKind.NOTHING.value, 0.0
        put(controller.focal_point, along(eye(pawn), facing(pawn.yaw, 0.0), rules.TURN_FOCUS_DISTANCE))


@inner
def _can_see(game: Record, geometry: Geometry, pawn: Record, slot: int) -> bool:
    if not 0 <= slot < game.pawn_count or slot == pawn.slot:
        return False
    return game.pawns[slot].alive and is_clear(game, geometry, eye(pawn), eye(game.pawns[slot]))


@inner
def _face_point(controller: Record, point: Vec) -> None:
    controller.focus = FocusKind.POINT.value
    put(controller.focal_point, point)


@inner
def _lock_on(game: Record, controller: Record, slot: int) -> None:
    if controller.aim != Aim.PLAYER or controller.aim_player != slot:
        controller.acquired_at = game.time
    controller.focus, controller.focus_player = FocusKind.PLAYER.value, slot
    controller.aim, controller.aim_player = Aim.PLAYER.value, slot


@inner
def _focus(game: Record, geometry: Geometry, pawn: Record, order: Record) -> None:
    if order.focus == Focus.POINT:
        _face_point(pawn.controller, wire_vec(order.focus_point))
    elif order.focus == Focus.PLAYER and _can_see(game, geometry, pawn, order.focus_player):
        if order.movement == Movement.TO:
            _lock_on(game, pawn.controller, order.focus_player)
        else:
            pawn.controller.focus, pawn.controller.focus_player = FocusKind.PLAYER.value, order.focus_player


@inner
def _aim(game: Record, geometry: Geometry, pawn: Record, order: Record) -> None:
    """A named player that is out of sight gives way to the point, and a point at the origin counts as absent."""
    controller, point = pawn.controller, wire_vec(order.aim_point)
    if order.aim == Aim.PLAYER and _can_see(game, geometry, pawn, order.aim_player):
        _lock_on(game, controller, order.aim_player)
    elif order.aim != Aim.KEEP and point != (0.0, 0.0, 0.0):
        controller.aim = Aim.POINT.value
        put(controller.aim_point, point)
        _face_point(controller, point)
    elif controller.aim == Aim.POINT:
        controller.aim = Aim.KEEP.value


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
        pawn.controller.second_jump_at = game.time + (
            order.jump_delay if order.jump_delay > 0 else rules.SECOND_JUMP_DELAY
        )
        pawn.controller.second_jump_speed = min(force - rules.JUMP_SPEED, second) * game.jump_boost


@inner
def _dodge(game: Record, pawn: Record, order: Record) -> None:
    controller = pawn.controller
    if not is_due(game, controller.dodge_ready_at) or (pawn.profile.native and not pawn.grounded):
        return
    # The wire's direction has six decimals.
    controller.dodge_ready_at, controller.dodge_angle = (
        game.time + rules.DODGE_INTERVAL,
        round(order.dodge_angle * 1e4) / 1e4,
    )
    if order.dodge == Leap.DOUBLE:
        controller.second_dodge_at = game.time + rules.SECOND_DODGE_DELAY
    dodge(pawn)
    if order.focus != Focus.POINT and controller.focus != FocusKind.PLAYER:
        _face_point(controller, along(eye(pawn), facing(pawn.yaw, 0.0), rules.DODGE_FOCUS_DISTANCE))
