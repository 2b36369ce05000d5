"""The first step of importing a real level: its outline, which is its nav points, items and known links.

The outline comes from a server or from a `.nav.json` file. The triangles are added later, by `real_level.py`.
"""

import math
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamebots_client.level.catalogue import PICKUP_NAMES, PICKUPS, Category, pickup_of
from gamebots_client.level.navgraph import NavLink, PointKind
from gamebots_client.play.modes import RED
from gamebots_client.world.level_info import LevelInfo, base_team_of
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.maps import exports
from gamebots_sim.maps.flag_bases import give_starts_to_nearer_base

KINDS = {
    "playerstart": PointKind.START,
    "inventoryspot": PointKind.ITEM,
    "liftcenter": PointKind.LIFT_CENTRE,
    "liftexit": PointKind.LIFT_EXIT,
    "jumpspot": PointKind.JUMP_SPOT,
    "utjumppad": PointKind.JUMP_PAD,
    "jumppad": PointKind.JUMP_PAD,
    "teleporter": PointKind.TELEPORTER,
    "pathnode": PointKind.PATH,
    **dict.fromkeys(("aimarker", "assaultpath", "xredflagbase", "xblueflagbase"), PointKind.PATH),
}
CHARGERS = {
    "HealthCharger": "health",
    "SuperHealthCharger": "super_health",
    "ShieldCharger": "shield",
    "SuperShieldCharger": "super_shield",
    "UDamageCharger": "udamage",
}
WEAPON_BASE = "xWeaponBase"


class Outline(NamedTuple):
    """A level that has nav points and items but no triangles yet, with what is known of its links."""

    level: Level
    links: list[NavLink]  # The links that the real level is known to have.
    complete: bool  # Whether those are all of its links.


def _new_level(name: str) -> Level:
    return Level(re.sub(r"[^A-Za-z0-9_-]", "_", name) or "DM-Unnamed", np.zeros((0, 3, 3)))


def _object_name(wire_id: str) -> str:
    return re.sub(r"[^\w-]", "_", wire_id.rpartition(".")[2], flags=re.ASCII)


def outline_from_server(info: LevelInfo) -> Outline:
    """Build an outline from what a server's handshake says about its level.

    Raises:
        MapError: The server lists no player start.
    """
    level = _new_level(info.game.level)
    graph = info.graph
    for point in graph.points:
        level.add_point(_object_name(point.id), point.kind, point.location)
    level.items = [item._replace(id=f"{level.name}.{_object_name(item.id)}") for item in graph.items]
    level.flag_bases = dict(graph.flag_bases)
    level.start_teams = info.start_teams
    if not level.points_of(PointKind.START):
        raise MapError(f"the server lists no player start on {level.name}")
    return Outline(level, list(graph.links), True)


def outline_from_file(stem: Path) -> Outline:
    """Build an outline from the `.nav.json` file among a level's exported files.

    Unknown kinds of nav point are taken for path nodes, and unknown items are left out. Both are noted in the level's
    `guesses`.

    Raises:
        MapError: The file is missing or not valid, or lists no player start.
    """
    file = exports.sibling(stem, ".nav.json")
    if not file.exists():
        raise MapError(
            f"{stem.name} has no nav points: a level's geometry does not hold them, and there is no {file.name} beside "
            "it. To take them from a server that is on the level, import the map with `server=HOST` (neatbots map "
            "import). Or write that file, as docs/reference/levels.md describes"
        )
    nav = exports.read_nav(file)
    level = _new_level(stem.name)
    number = {
        point.id: level.add_point(point.id, KINDS.get(point.kind.lower(), PointKind.PATH), point.location)
        for point in nav.nav_points
    }
    others = sorted({repr(point.kind) for point in nav.nav_points if point.kind.lower() not in KINDS})
    if not level.points_of(PointKind.START):
        hint = f", though it has {', '.join(others[:5])}" if others else ""
        raise MapError(f"{file} lists no PlayerStart{hint}")
    if others:
        level.guesses.append(f"its nav points of the kinds {', '.join(others)} are taken for path nodes")
    unknown = set()
    for item in nav.items:
        pickup = _pickup_named(item.weapon + "Pickup" if item.weapon else item.actor_class)
        if pickup >= 0:
            level.add_item(pickup, number[item.nav_point])
        else:
            unknown.add(item.weapon or item.actor_class)
    if unknown:
        level.guesses.append(f"its items of these unknown classes are left out: {', '.join(sorted(unknown))}")
    if not nav.items and nav.item_ids:
        _guess_items(level, nav.item_ids)
    _name_items(level, nav.item_ids)
    _add_teams(level, nav, number)
    links = [NavLink(number[str(link["from"])], number[str(link["to"])]) for link in nav.links]
    return Outline(level, links, nav.links_complete)


def _add_teams(level: Level, nav: exports.ExportedNav, number: dict[str, int]) -> None:
    """Give a level its flag bases and its starts' teams, if it is one for capture the flag."""
    named = {team: point for name, point in number.items() if (team := base_team_of(name)) is not None}
    level.flag_bases = named | {base.team: number[base.nav_point] for base in nav.flag_bases}
    level.start_teams = {number[start.nav_point]: start.team for start in nav.start_teams if start.team != RED}
    if len(level.flag_bases) == 2 and not nav.start_teams:
        give_starts_to_nearer_base(level)
        level.guesses.append("each start is given to the team of the nearer base")
    if level.points_of(PointKind.ITEM) and not level.items:
        level.guesses.append("it has no items, since its files do not say what lies on its item spots")


def _pickup_named(actor_class: str) -> int:
    if actor_class in CHARGERS:
        return PICKUP_NAMES.index(CHARGERS[actor_class])
    return max(pickup_of(f"{package}.{actor_class}") for package in ("XWeapons", "XPickups", "UTClassic"))


def _class_in(item_id: str) -> str:
    return re.sub(r"\d.*", "", _object_name(item_id))


def _name_items(level: Level, item_ids: list[str]) -> None:
    """Give each item one of the real level's ids for its kind, while any are left. Weapons may take their bases'."""
    free: dict[int | str, list[str]] = {}
    for name in dict.fromkeys(map(_object_name, item_ids)):
        kind = _class_in(name)
        free.setdefault(kind if kind == WEAPON_BASE else _pickup_named(kind), []).append(name)
    for number, item in enumerate(level.items):
        bases = free.get(WEAPON_BASE) if PICKUPS[item.pickup].category == Category.WEAPON else None
        if names := free.get(item.pickup) or bases:
            level.items[number] = item._replace(id=f"{level.name}.{names.pop(0)}")


def _guess_items(level: Level, item_ids: list[str]) -> None:
    """Place items on the level's item spots, for a file that lists the items' ids but not their locations.

    The level is taken to have the weapons whose ammo it has. They go far apart, ammo goes beside its weapon, and each
    other item takes the free spot nearest to the item before it.
    """
    classes = [*map(_class_in, item_ids)]
    others = [pickup for pickup in map(_pickup_named, classes) if pickup >= 0]
    weapons = sorted({PICKUPS[pickup].weapon for pickup in others if PICKUPS[pickup].category == Category.AMMO})
    free = level.points_of(PointKind.ITEM)
    bases: dict[int, int] = {}

    def distance(one: int, other: int) -> float:
        return math.dist(level.points[one].location, level.points[other].location)

    for weapon in weapons[: min(classes.count(WEAPON_BASE), len(free))]:
        bases[weapon] = max(free, key=lambda spot: min((distance(spot, base) for base in bases.values()), default=0))
        free.remove(bases[weapon])
        level.add_item(weapon, bases[weapon])
    for pickup in sorted(others)[: len(free)]:
        beside = bases.get(PICKUPS[pickup].weapon, level.items[-1].point if level.items else free[0])
        spot = min(free, key=lambda spot: distance(spot, beside))
        free.remove(spot)
        level.add_item(pickup, spot)
    level.guesses.append("which item lies on which spot, and which weapons it has, are guessed")
