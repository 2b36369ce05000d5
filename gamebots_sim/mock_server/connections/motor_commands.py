"""Turns a bot's motor commands, such as MOVE and SHOOT, back into the Orders that the simulator carries out."""

import math

from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ROTATOR_UNIT, along, facing, from_rotator_units
from gamebots_client.level.catalogue import WEAPON_COUNT
from gamebots_client.play.orders import Aim, Focus, Leap, Movement, Switch, Trigger, face, run_to
from gamebots_client.protocol import commands
from gamebots_client.protocol.commands import Command
from gamebots_sim.host.host import Host, HostedPlayer
from gamebots_sim.state.command import BEST_WEAPON
from gamebots_sim.state.game import eye
from gamebots_sim.state.rules import TURN_FOCUS_DISTANCE


def fill_order(host: Host, member: HostedPlayer, command: Command, order: Record) -> None:
    """Write one motor command into a blank order. A command that lacks a field that it needs leaves it blank."""
    match command:
        case commands.Move() if command.has("first_location"):
            second = command.second_location if command.has("second_location") else command.first_location
            run_to(order, command.first_location, second)
            if target := host.find(command.focus_target):
                order["focus"], order["focus_player"] = Focus.PLAYER, target.slot
            elif command.has("focus_location"):
                face(order, command.focus_location)
        case commands.Shoot():
            order["trigger"] = Trigger.SECONDARY if command.alt else Trigger.PRIMARY
            order["aim_point"] = command.location
            if target := host.find(command.target):
                order["aim"], order["aim_player"] = Aim.PLAYER, target.slot
            elif command.has("location"):
                order["aim"] = Aim.POINT
        case commands.StopShoot():
            order["trigger"] = Trigger.RELEASE
        case commands.Stop():
            order["movement"] = Movement.STOP
        case commands.MoveForward():
            order["movement"] = Movement.FORWARD
        case commands.TurnTo():
            _turn_to(host, member, command, order)
        case commands.Rotate() if command.axis == "Vertical":
            _face_along(member, order, member.pawn["yaw"], member.pawn["pitch"] + command.amount * ROTATOR_UNIT)
        case commands.Rotate():
            _face_along(member, order, member.pawn["yaw"] + command.amount * ROTATOR_UNIT, member.pawn["pitch"])
        case commands.Jump():
            order["jump"] = Leap.DOUBLE if command.double_jump else Leap.SINGLE
            order["jump_force"], order["jump_delay"] = command.force, command.delay
        case commands.Dodge() if command.has("direction"):
            order["dodge"] = Leap.DOUBLE if command.double else Leap.SINGLE
            order["dodge_angle"] = math.atan2(command.direction[1], command.direction[0])
            if command.has("focus_point"):
                face(order, command.focus_point)
        case commands.SetCrouch():
            order["crouch"] = Switch.ON if command.crouch else Switch.OFF
        case commands.SetWalk():
            order["walk"] = Switch.ON if command.walk else Switch.OFF
        case commands.ChangeWeapon():
            known = [weapon for weapon in range(WEAPON_COUNT) if host.inventory_id(weapon) == command.id]
            order["change_weapon"] = bool(known) or command.id.lower() == "best"
            order["weapon"] = known[0] if known else BEST_WEAPON


def _turn_to(host: Host, member: HostedPlayer, command: commands.TurnTo, order: Record) -> None:
    if command.has("target"):
        if target := host.find(command.target):
            order["focus"], order["focus_player"] = Focus.PLAYER, target.slot
    elif any(command.rotation):
        # A rotation of 0,0,0 counts as absent. If the location is absent too, the bot faces the origin.
        _face_along(member, order, from_rotator_units(command.rotation[1]), from_rotator_units(command.rotation[0]))
    else:
        face(order, command.location)


def _face_along(member: HostedPlayer, order: Record, yaw: float, pitch: float) -> None:
    face(order, along(eye(member.pawn), facing(yaw, pitch), TURN_FOCUS_DISTANCE))
