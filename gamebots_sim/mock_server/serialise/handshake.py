"""The blocks of a handshake."""

from collections.abc import Iterable

from gamebots_client.kernels.vectors import ZERO
from gamebots_client.level.catalogue import ASSAULT_RIFLE, PICKUPS, SHIELD_GUN, STARTING_WEAPONS, WEAPONS, Category
from gamebots_client.level.navgraph import PointKind
from gamebots_client.protocol import messages
from gamebots_client.world.level_info import KIND_FLAGS, REACH_JUMP, REACH_SPECIAL, REACH_WALK
from gamebots_sim.host.host import Host
from gamebots_sim.mock_server.serialise.batches import NO_TEAM, describe_lift, describe_player
from gamebots_sim.weapons.tables import MODES

CATEGORY_NAMES = {Category.UDAMAGE: "Other"} | {
    kind: kind.name.title() for kind in Category if kind != Category.UDAMAGE
}
CARRYING = (PointKind.LIFT_CENTRE, PointKind.JUMP_PAD)


def listed(word: str, entries: Iterable[object]) -> list[str]:
    return [f"S{word}", *map(str, entries), f"E{word}"]


def item_class(pickup: int) -> messages.ItemClass:
    facts = PICKUPS[pickup]
    names = {
        "inventory_type": inventory_class(pickup),
        "pickup_type": facts.class_name,
        "item_category": CATEGORY_NAMES[facts.category],
    }
    if facts.weapon < 0:
        super_heal = facts.ceiling > 100 if facts.category == Category.HEALTH else None
        return messages.ItemClass(
            **names, amount=None if facts.category == Category.UDAMAGE else facts.amount, super_heal=super_heal
        )
    weapon, own_pool = WEAPONS[facts.weapon], int(facts.weapon == ASSAULT_RIFLE)
    primary = {
        "pri_ammo_type": weapon.ammo_class,
        "pri_initial_amount": weapon.initial[0],
        "pri_max_amount": weapon.limit[0],
    }
    if facts.category == Category.AMMO:
        return messages.ItemClass(**names, amount=facts.amount, **primary)
    return messages.ItemClass(
        **names,
        melee=pickup == SHIELD_GUN,
        sniping=MODES["head_damage"][pickup, 0] > 0,
        uses_alt_ammo=own_pool,
        pri_fire_rate=MODES["interval"][pickup, 0],
        **primary,
        sec_fire_rate=MODES["interval"][pickup, 1],
        sec_ammo_type="XWeapons.GrenadeAmmo" if own_pool else weapon.ammo_class,
        sec_initial_amount=weapon.initial[own_pool],
        sec_max_amount=weapon.limit[own_pool],
    )


def inventory_class(pickup: int) -> str:
    return PICKUPS[pickup].class_name.removesuffix("Pickup") if PICKUPS[pickup].weapon >= 0 else "None"


def pickups_on(host: Host) -> list[int]:
    return sorted({*STARTING_WEAPONS, *[item.pickup for item in host.level.items]})


def nav_points(host: Host) -> list[str]:
    level, lines = host.level, []
    on_spot = {item.point: number for number, item in enumerate(level.items)}
    flag_of = {kind: flag for flag, kind in KIND_FLAGS.items()}
    outgoing: list[list[messages.NavLink]] = [[] for _ in level.points]
    for start, end, jump in level.links:
        kinds = level.points[start].kind, level.points[end].kind
        special = kinds[0] in CARRYING or kinds[1] == PointKind.LIFT_CENTRE or set(kinds) == {PointKind.TELEPORTER}
        flags = REACH_SPECIAL if special else REACH_WALK | REACH_JUMP * jump
        outgoing[start].append(messages.NavLink(id=level.points[end].id, flags=flags, collision_r=72, collision_h=100))
    for number, point in enumerate(level.points):
        details: dict[str, object] = {flag_of[point.kind]: True} if point.kind in flag_of else {}
        if number in on_spot:
            item = level.items[on_spot[number]]
            spawned = host.game["items"]["back_at"][on_spot[number]] <= host.time
            details |= {"item": item.id, "item_class": PICKUPS[item.pickup].class_name, "item_spawned": spawned}
        if point.kind == PointKind.START:
            details["team_number"] = 0
        message = messages.NavPoint(id=point.id, location=point.location, visible=False, **details)
        message.raw["Visible"] = "false"  # The real server writes this literal, unlike its other booleans.
        lines += [str(message), *listed("NGP", outgoing[number])]
    return listed("NAV", lines)


def movers(host: Host) -> list[str]:
    found = []
    for number, lift in enumerate(host.level.lifts):
        resting = {
            "move_time": lift.travel,
            "open_time": lift.wait,
            "state": "StandOpenTimed",
            "base_pos": lift.low,
            "base_rot": ZERO,
        }
        mover = describe_lift(host, number, visible=None)
        mover.raw |= messages.Mover(**resting, delay_time=0, nav_point_marker=host.level.points[lift.point].id).raw
        found.append(mover)
    return listed("MOV", found)


def items(host: Host) -> list[str]:
    found = []
    for item in host.level.items:
        facts, spot = PICKUPS[item.pickup], host.level.points[item.point].id
        message = messages.Item(
            id=item.id, location=item.location, amount=facts.amount, dropped=False, type=facts.class_name
        )
        message.raw |= {"Visible": "false", "NavPointId": spot}
        found.append(message)
    return listed("INV", found)


def players(host: Host, *, long: bool) -> list[str]:
    members = host.members.values()
    if long:
        return listed("PLR", [describe_player(member) for member in members])
    return listed(
        "PLR", [messages.Player(id=member.id, spectator=False, name=member.name, team=NO_TEAM) for member in members]
    )
