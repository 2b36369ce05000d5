"""Translates an order into GameBots commands, in the same sequence in which the simulator applies its parts."""

import math
from collections.abc import Callable, Mapping

from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import wire_vec
from gamebots_client.play.calls import write_call
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.play.orders import Aim, Focus, Leap, Movement, Switch, Trigger
from gamebots_client.protocol import commands
from gamebots_client.protocol.commands import Command

PlayerIds = Callable[[int], str | None]


def write_order(
    order: Record, player_id: PlayerIds, weapon_ids: Mapping[int, str], team: int = NO_TEAM
) -> list[Command]:
    """Return the commands that carry out one order.

    The order's fields are converted to plain integers first, since NumPy's take microseconds to compare with an enum.

    Args:
        order: One row of the orders array.
        player_id: Returns the server's id for a player's number, or None if it is unknown.
        weapon_ids: The server's inventory id for each weapon's number, in this life.
        team: The bot's team. With no team, its call is not sent.
    """
    lines: list[Command] = []
    if order["change_weapon"] and order["weapon"] in weapon_ids:
        lines.append(commands.ChangeWeapon(id=weapon_ids[order["weapon"]]))
    if crouch := int(order["crouch"]):
        lines.append(commands.SetCrouch(crouch=crouch == Switch.ON))
    if walk := int(order["walk"]):
        lines.append(commands.SetWalk(walk=walk == Switch.ON))
    lines += _movement(order, player_id)
    if jump := int(order["jump"]):
        force, delay = order["jump_force"] or None, order["jump_delay"] or None
        lines.append(commands.Jump(double_jump=jump == Leap.DOUBLE or None, delay=delay, force=force))
    if dodge := int(order["dodge"]):
        direction = (math.cos(order["dodge_angle"]), math.sin(order["dodge_angle"]), 0.0)
        focus = wire_vec(order["focus_point"]) if int(order["focus"]) == Focus.POINT else None
        lines.append(commands.Dodge(direction=direction, double=dodge == Leap.DOUBLE, focus_point=focus))
    if team != NO_TEAM and order["call"]:  # Without TeamIndex, the server would send a blue bot's chat to red.
        lines.append(commands.Say(text=write_call(order), team_index=team))
    return lines + _trigger(order, player_id)


def _movement(order: Record, player_id: PlayerIds) -> list[Command]:
    movement, focus = int(order["movement"]), int(order["focus"])
    point = wire_vec(order["focus_point"]) if focus == Focus.POINT else None
    target = player_id(order["focus_player"]) if focus == Focus.PLAYER else None
    if movement == Movement.TO:
        first, second = wire_vec(order["first"]), wire_vec(order["second"])
        then = None if second == first else second
        return [commands.Move(first_location=first, second_location=then, focus_location=point, focus_target=target)]
    lines: list[Command] = []
    if movement != Movement.KEEP:
        lines.append(commands.Stop() if movement == Movement.STOP else commands.MoveForward())
    if point or target:
        lines.append(commands.TurnTo(target=target, location=point))
    return lines


def _trigger(order: Record, player_id: PlayerIds) -> list[Command]:
    trigger, aim = int(order["trigger"]), int(order["aim"])
    if trigger == Trigger.KEEP:
        return []
    if trigger == Trigger.RELEASE:
        return [commands.StopShoot()]
    point = wire_vec(order["aim_point"]) if aim != Aim.KEEP else None
    target = player_id(order["aim_player"]) if aim == Aim.PLAYER else None
    return [commands.Shoot(location=point, target=target, alt=trigger == Trigger.SECONDARY)]
