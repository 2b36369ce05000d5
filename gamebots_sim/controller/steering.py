"""In each step, turns where a bot was told to go and to look into its Command's move axes and view angles."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import Vec, flat, is_within, offset, pitch_of, put, sub, vec, yaw_of
from gamebots_client.play.orders import Aim, Movement
from gamebots_sim.state.game import NEVER, FocusKind, eye

# A move ends within this many UU of its destination. That is over half a step's run, so it is not overshot.
ARRIVAL = 16.0
NATIVE_ACQUIRING_TURN = 0.75  # The share of its yaw rate at which a native bot turns while it acquires a target.


@inner
def steer(game: Record, pawn: Record) -> None:
    """Write the view angles and move axes of a bot's Command for the next step."""
    _look(game, pawn)
    _head(pawn)


@inner
def is_acquiring(game: Record, pawn: Record) -> bool:
    """Return whether a native bot has only just picked its enemy, and so still turns slowly and aims badly."""
    return pawn.profile.native and game.time < pawn.controller.acquired_at + 0.5 + 0.5 * (7 - pawn.profile.skill)


@inner
def _look(game: Record, pawn: Record) -> None:
    controller, command = pawn.controller, pawn.command
    command.turn = 0.0
    if controller.focus == FocusKind.NOTHING:
        return
    if controller.focus == FocusKind.PLAYER:
        put(controller.focal_point, vec(game.pawns[controller.focus_player].location))
    elif controller.focus == FocusKind.PATH:
        put(controller.focal_point, vec(controller.first))
    toward = sub(vec(controller.focal_point), vec(pawn.location) if controller.focus == FocusKind.PATH else eye(pawn))
    if toward[0] ** 2 + toward[1] ** 2 > 1.0:
        command.yaw, command.pitch = yaw_of(toward), pitch_of(toward)
        command.turn = NATIVE_ACQUIRING_TURN if is_acquiring(game, pawn) else 1.0


@inner
def _has_arrived(pawn: Record) -> bool:
    gap = offset(pawn.location, pawn.controller.first)
    return is_within(gap if pawn.submerged else flat(gap), ARRIVAL)


@inner
def _head(pawn: Record) -> None:
    controller, command = pawn.controller, pawn.command
    if controller.movement == Movement.TO and _has_arrived(pawn):
        put(controller.first, vec(controller.second))
        if _has_arrived(pawn):
            end_move(controller)
    command.world_axes, command.brake = controller.movement == Movement.TO, controller.movement == Movement.STOP
    if controller.movement == Movement.TO:
        command.forward, command.right, command.up = offset(pawn.location, controller.first)
    else:
        command.forward = 1.0 if controller.movement == Movement.FORWARD else 0.0
        command.right = command.up = 0.0


@inner
def begin_move(controller: Record, first: Vec, second: Vec) -> None:
    """Start running to `first` and then to `second`, facing the way ahead."""
    controller.movement, controller.focus = Movement.TO.value, FocusKind.PATH.value
    put(controller.first, first)
    put(controller.second, second)


@inner
def end_move(controller: Record) -> None:
    """Stop running, and stop turning towards the destination."""
    controller.movement = Movement.STOP.value
    if controller.focus == FocusKind.PATH:
        controller.focus = FocusKind.NOTHING.value


@inner
def note_ledge(pawn: Record) -> None:
    """End the bot's move if its body has stopped at a ledge."""
    if pawn.held_at_ledge:
        pawn.controller.movement = Movement.STOP.value


@inner
def note_teleport(controller: Record) -> None:
    """End a move to a location, because the body has just been teleported."""
    if controller.movement == Movement.TO:
        end_move(controller)


@inner
def note_spawn(controller: Record) -> None:
    """Reset the controller for a new life. Only the stored focal point is kept from the last one."""
    controller.movement, controller.focus = Movement.KEEP.value, FocusKind.NOTHING.value
    controller.aim, controller.acquired_at = Aim.KEEP.value, -NEVER
