"""Builds the blocks of a handshake, in which a server describes its level and players to a new client."""

import math
from collections.abc import Iterable

from gamebots_client.behaviours.pathing import leap_for
from gamebots_client.kernels.vectors import ZERO, Vec, flat, flat_length, raised, scale, sub, unit
from gamebots_client.level.catalogue import PICKUPS, RUN_SPEED, STARTING_WEAPONS
from gamebots_client.level.navgraph import PointKind
from gamebots_client.play.orders import Leap
from gamebots_client.protocol import messages
from gamebots_client.world.level_info import KIND_FLAGS, REACH_JUMP, REACH_SPECIAL, REACH_WALK
from gamebots_sim.host.host import Host
from gamebots_sim.mock_server.serialise.batches import describe_item, describe_lift, describe_player
from gamebots_sim.state.rules import GRAVITY

CARRYING = (PointKind.LIFT_CENTRE, PointKind.JUMP_PAD)
HIGHEST_NEEDED_JUMP = 680.0  # UU/s. Pogamut takes a link that needs more than this for a rocket jump, and avoids it.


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
    centres = {lift.point: host.object_id(f"Mover{number}") for number, lift in enumerate(level.lifts)}
    mover_at = {end: centres[start] for start, end, _ in level.links if start in centres} | centres
    flag_of = {kind: flag for flag, kind in KIND_FLAGS.items()}
    outgoing: list[list[messages.NavLinkInfo]] = [[] for _ in level.points]
    for start, end, jump in level.links:
        kinds = level.points[start].kind, level.points[end].kind
        special = kinds[0] in CARRYING or kinds[1] == PointKind.LIFT_CENTRE or set(kinds) == {PointKind.TELEPORTER}
        flags = REACH_SPECIAL if special else REACH_WALK
        leap = {}
        if jump and not special:
            flags |= REACH_JUMP
            leap = _leap(sub(level.points[end].location, level.points[start].location))
        link = messages.NavLinkInfo(id=level.points[end].id, flags=flags, collision_r=72, collision_h=100, **leap)
        outgoing[start].append(link)
    for number, point in enumerate(level.points):
        details: dict[str, object] = {flag_of[point.kind]: True} if point.kind in flag_of else {}
        if number in on_spot:
            item = level.items[on_spot[number]]
            spawned = host.game["items"]["back_at"][on_spot[number]] <= host.time
            details |= {"item": item.id, "item_class": PICKUPS[item.pickup].class_name, "item_spawned": spawned}
        if point.kind == PointKind.START:
            details["team_number"] = 0
        elif point.kind == PointKind.LIFT_CENTRE:
            details |= {"mover": mover_at.get(number, "None"), "lift_offset": ZERO}
        elif point.kind == PointKind.LIFT_EXIT:
            details |= {"mover": mover_at.get(number, "None"), "lift_jump_exit": False, "no_double_jump": False}
        message = messages.NavPointInfo(id=point.id, location=point.location, visible=False, **details)
        message.raw["Visible"] = "false"  # The real server writes this literal, unlike its other booleans.
        lines += [str(message), *listed("NGP", outgoing[number])]
    return listed("NAV", lines)


def _leap(gap: Vec) -> dict[str, object]:
    """Return the jump fields of a link, with the velocity that carries a running body across the gap in one arc."""
    seconds = max(flat_length(gap), 1.0) / RUN_SPEED
    upward = max(gap[2] / seconds + GRAVITY * seconds / 2, math.sqrt(2 * GRAVITY * max(gap[2], 0.0)))
    return {
        "force_double_jump": leap_for(gap) == Leap.DOUBLE,
        "calculated_gravity_z": -GRAVITY,
        "needed_jump": raised(scale(unit(flat(gap)), RUN_SPEED), min(upward, HIGHEST_NEEDED_JUMP)),
    }


def movers(host: Host) -> list[str]:
    """Return the MOV block, which lists the lifts."""
    found = []
    for number, lift in enumerate(host.level.lifts):
        mover = describe_lift(host, number, visible=None)
        resting = {"move_time": lift.travel, "open_time": lift.wait, "state": "StandOpenTimed", "base_pos": lift.low}
        marker = host.level.points[lift.point].id
        mover.raw |= messages.Mover(**resting, base_rot=ZERO, delay_time=0, nav_point_marker=marker).raw
        found.append(mover)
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
