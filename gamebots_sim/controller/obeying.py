"""Takes in an Order: presses the Command's buttons, and sets what the controller steers towards and aims at.

All bots' orders reach the game here, whether they play in process or through the mock server.
"""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, along, facing, put, vec, wire_vec
from gamebots_client.play.calls import packed_signals, rounded_place
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.play.orders import Aim, Focus, Leap, Movement, Switch, Trigger
from gamebots_sim.buttons import press_buttons
from gamebots_sim.controller.steering import begin_move, end_move
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state import rules
from gamebots_sim.state.game import EventKind, FocusKind, eye, log
from gamebots_sim.state.tracing import is_clear


@inner
def obey(game: Record, geometry: Geometry, pawn: Record, order: Record) -> None:
    """Carry out one order for a player. A dead player's order is ignored.

    Locations are rounded as the protocol rounds them, so that a match is the same in process as through the mock
    server.
    """
    if not pawn.alive:
        return
    _move(pawn, order)
    sees_focus = order.focus == Focus.PLAYER and _can_see(game, geometry, pawn, order.focus_player)
    _focus(game, pawn, order, sees_focus)
    _set_buttons(pawn.command, order)
    dodged = press_buttons(game, geometry, pawn)
    if dodged and order.focus != Focus.POINT and pawn.controller.focus != FocusKind.PLAYER:
        _face_point(pawn.controller, along(eye(pawn), facing(pawn.yaw, 0.0), rules.DODGE_FOCUS_DISTANCE))
    if order.trigger >= Trigger.PRIMARY:
        _aim(game, geometry, pawn, order, sees_focus)
    if order.call and pawn.team != NO_TEAM:
        call = log(game, EventKind.CALL, pawn)
        call.amount = packed_signals(order)
        put(call.vector, rounded_place(order))


@inner
def _set_buttons(command: Record, order: Record) -> None:
    if order.crouch != Switch.KEEP:
        command.crouch = order.crouch == Switch.ON
    if order.walk != Switch.KEEP:
        command.walk = order.walk == Switch.ON
    command.change_weapon, command.weapon = order.change_weapon, order.weapon
    command.stop, command.level_view = order.movement == Movement.STOP, order.movement == Movement.FORWARD
    command.jump, command.double_jump = order.jump != Leap.NONE, order.jump == Leap.DOUBLE
    command.jump_force, command.jump_delay = order.jump_force, order.jump_delay
    command.dodge, command.double_dodge = order.dodge != Leap.NONE, order.dodge == Leap.DOUBLE
    if command.dodge:  # The protocol's direction has six decimals, which gives the angle to about four.
        command.dodge_angle = round(order.dodge_angle * 1e4) / 1e4
    command.keep_trigger = order.trigger == Trigger.KEEP
    command.primary, command.secondary = order.trigger == Trigger.PRIMARY, order.trigger == Trigger.SECONDARY


@inner
def _move(pawn: Record, order: Record) -> None:
    controller = pawn.controller
    if order.movement == Movement.STOP:
        end_move(controller)
    elif order.movement == Movement.TO:
        begin_move(controller, wire_vec(order.first), wire_vec(order.second))
        put(controller.focal_point, vec(controller.first))
    elif order.movement == Movement.FORWARD:
        controller.movement, controller.focus = Movement.FORWARD.value, FocusKind.NOTHING.value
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
def _focus(game: Record, pawn: Record, order: Record, sees_focus: bool) -> None:
    if order.focus == Focus.POINT:
        _face_point(pawn.controller, wire_vec(order.focus_point))
    elif sees_focus:
        if order.movement == Movement.TO:
            _lock_on(game, pawn.controller, order.focus_player)
        else:
            pawn.controller.focus, pawn.controller.focus_player = FocusKind.PLAYER.value, order.focus_player


@inner
def _aim(game: Record, geometry: Geometry, pawn: Record, order: Record, sees_focus: bool) -> None:
    """Set what shots are aimed at: the named player if it is in sight, and otherwise the order's point.

    A point at the origin counts as no point. `sees_focus` says that the player whom the order faces is in sight, which
    usually saves tracing the same line again.
    """
    controller, point = pawn.controller, wire_vec(order.aim_point)
    already_seen = sees_focus and order.aim_player == order.focus_player
    if order.aim == Aim.PLAYER and (already_seen or _can_see(game, geometry, pawn, order.aim_player)):
        _lock_on(game, controller, order.aim_player)
    elif order.aim != Aim.KEEP and point != (0.0, 0.0, 0.0):
        controller.aim = Aim.POINT.value
        put(controller.aim_point, point)
        _face_point(controller, point)
    elif controller.aim == Aim.POINT:
        controller.aim = Aim.KEEP.value
