"""Builds the blocks of a handshake, in which a server describes its level and players to a new client."""

import math
from collections.abc import Iterable

from gamebots_client.behaviours.pathing import leap_for
from gamebots_client.kernels.vectors import ZERO, Vec, flat, flat_length, raised, scale, sub, unit
from gamebots_client.level.catalogue import PICKUPS, RUN_SPEED, STARTING_WEAPONS
from gamebots_client.level.navgraph import NO_POINT, PointKind
from gamebots_client.play.orders import Leap
from gamebots_client.protocol import messages
from gamebots_client.world.level_info import (
    HIGHEST_NEEDED_JUMP,
    KIND_FLAGS,
    REACH_DOOR,
    REACH_JUMP,
    REACH_SPECIAL,
    REACH_SWIM,
    REACH_WALK,
)
from gamebots_sim.host.host import Host
from gamebots_sim.level import Lift
from gamebots_sim.mock_server.serialise.batches import describe_item, describe_mover, describe_player, mover_id
from gamebots_sim.state.game import NO_VOLUME
from gamebots_sim.state.regions import volume_at

CARRYING = (PointKind.LIFT_CENTRE, PointKind.JUMP_PAD)


def listed(word: str, entries: Iterable[object]) -> list[str]:
    """Return the lines of a block: the entries between a start and an end line, such as SNAV and ENAV."""
    return [f"S{word}", *map(str, entries), f"E{word}"]


def pickups_on(host: Host) -> list[int]:
    """Return the kinds of pickup that occur in the match: the level's items and the starting weapons."""
    return sorted({*STARTING_WEAPONS, *[item.pickup for item in host.level.items]})


def nav_points(host: Host) -> list[str]:
    """Return the NAV block, in which each nav point is followed by a block of its outgoing links."""
    level = host.level
    lines = []
    on_spot = {item.point: number for number, item in enumerate(level.items)}
    centres = {lift.point: mover_id(host, number) for number, lift in enumerate(level.lifts)}
    doorways = {door.point: mover_id(host, number) for number, door in enumerate(level.doors, len(level.lifts))}
    in_water = [_is_in_water(host, point.location) for point in level.points]
    mover_at = {end: centres[start] for start, end, _ in level.links if start in centres} | centres
    flag_of = {kind: flag for flag, kind in KIND_FLAGS.items()}
    outgoing: list[list[messages.NavLinkInfo]] = [[] for _ in level.points]
    bases = set(level.flag_bases.values())
    for start, end, jump in level.links:
        kinds = level.points[start].kind, level.points[end].kind
        special = kinds[0] in CARRYING or kinds[1] == PointKind.LIFT_CENTRE or set(kinds) == {PointKind.TELEPORTER}
        flags = REACH_SPECIAL if special else REACH_WALK
        if not special:
            flags |= REACH_SWIM if in_water[start] or in_water[end] else 0
            flags |= REACH_DOOR if start in doorways or end in doorways else 0
        leap = {}
        if jump and not special:
            flags |= REACH_JUMP
            leap = _leap(sub(level.points[end].location, level.points[start].location), level.gravity)
        elif end in bases:
            leap = {"force_double_jump": True, "calculated_gravity_z": 0.0, "needed_jump": ZERO}
        if end in bases:
            leap["only_translocator"] = False
        link = messages.NavLinkInfo(id=level.points[end].id, flags=flags, collision_r=72, collision_h=100, **leap)
        outgoing[start].append(link)
    for number, point in enumerate(level.points):
        details: dict[str, object] = {flag_of[point.kind]: True} if point.kind in flag_of else {}
        if number in bases:  # A real base's class derives from that of a jump spot.
            details["jump_spot"] = True
        if number in on_spot:
            item = level.items[on_spot[number]]
            spawned = host.game["items"]["back_at"][on_spot[number]] <= host.time
            details |= {"item": item.id, "item_class": PICKUPS[item.pickup].class_name, "item_spawned": spawned}
        if point.kind == PointKind.START:
            details["team_number"] = level.start_teams.get(number, 0)
        elif number in doorways:
            details |= {"door": True, "mover": doorways[number]}
        elif point.kind == PointKind.LIFT_CENTRE:
            details |= {"mover": mover_at.get(number, "None"), "lift_offset": ZERO}
        elif point.kind == PointKind.LIFT_EXIT:
            details |= {"mover": mover_at.get(number, "None"), "lift_jump_exit": False, "no_double_jump": False}
        message = messages.NavPointInfo(id=point.id, location=point.location, visible=False, **details)
        message.raw["Visible"] = "false"  # The real server writes this literal, unlike its other booleans.
        lines += [str(message), *listed("NGP", outgoing[number])]
    return listed("NAV", lines)


def _is_in_water(host: Host, place: Vec) -> bool:
    has_water = any(volume.water for volume in host.level.volumes)
    number = volume_at(host.game, host.geometry, place) if has_water else NO_VOLUME
    return number != NO_VOLUME and host.level.volumes[number].water


def _leap(gap: Vec, gravity: float) -> dict[str, object]:
    """Return the jump fields of a link, with the velocity that carries a running body across the gap in one arc."""
    seconds = max(flat_length(gap), 1.0) / RUN_SPEED
    upward = max(gap[2] / seconds + gravity * seconds / 2, math.sqrt(2 * gravity * max(gap[2], 0.0)))
    return {
        "force_double_jump": leap_for(gap) == Leap.DOUBLE,
        "calculated_gravity_z": -gravity,
        "needed_jump": raised(scale(unit(flat(gap)), RUN_SPEED), min(upward, HIGHEST_NEEDED_JUMP)),
    }


def movers(host: Host) -> list[str]:
    """Return the MOV block, which lists the lifts and doors."""
    found = []
    for number, mover in enumerate(host.level.movers):
        is_lift = isinstance(mover, Lift)
        message = describe_mover(host, number, visible=None)
        message.raw |= messages.Mover(
            move_time=mover.travel,
            open_time=mover.wait,
            state="StandOpenTimed" if is_lift else "TriggerOpenTimed",
            base_pos=(*mover.at_rest[0][:2], mover.at_rest[1][2]) if is_lift else mover.at_rest[0],
            base_rot=ZERO,
            delay_time=mover.delay,
            nav_point_marker=None if mover.point == NO_POINT else host.level.points[mover.point].id,
        ).raw
        found.append(message)
    return listed("MOV", found)


def items(host: Host) -> list[str]:
    """Return the INV block, which lists the level's items."""
    found = []
    for item in host.level.items:
        message = describe_item(item, visible=None)
        message.raw |= {"Visible": "false", "NavPointId": host.level.points[item.point].id}
        found.append(message)
    return listed("INV", found)


def players(host: Host, *, long: bool) -> list[str]:
    """Return the PLR block. Its `long` form gives each player's location and weapon as well as its name and team."""
    members = host.members.values()
    if long:
        return listed("PLR", [describe_player(member) for member in members])
    brief = [messages.PlayerInView(id=one.id, spectator=False, name=one.name, team=one.pawn["team"]) for one in members]
    return listed("PLR", brief)


def maps(names: Iterable[str]) -> list[str]:
    """Return the MAP block, which lists these map names."""
    return listed("MAP", [messages.MapName(name=name) for name in names])
