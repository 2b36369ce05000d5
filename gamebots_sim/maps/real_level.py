"""Makes a playable level from a real one's exported files, and notes what had to be guessed."""

import math
import re
from pathlib import Path

import numpy as np

from gamebots_client.kernels.vectors import offset, yaw_of
from gamebots_client.world.catalogue import PICKUP_NAMES, PICKUPS, Category, pickup_of
from gamebots_client.world.navgraph import Link, PointKind
from gamebots_sim.errors import MapError
from gamebots_sim.maps import exports, navmesh
from gamebots_sim.maps.level import POINT_HEIGHT, Level, Lift, Pad
from gamebots_sim.maps.linking import Surveyor, complete_links

KINDS = {
    "playerstart": PointKind.START,
    "inventoryspot": PointKind.ITEM,
    "liftcenter": PointKind.LIFT_CENTRE,
    "liftexit": PointKind.LIFT_EXIT,
    "jumpspot": PointKind.JUMP_SPOT,
    "utjumppad": PointKind.JUMP_PAD,
    "jumppad": PointKind.JUMP_PAD,
}
CHARGERS = {
    "HealthCharger": "health",
    "SuperHealthCharger": "super_health",
    "ShieldCharger": "shield",
    "SuperShieldCharger": "super_shield",
    "UDamageCharger": "udamage",
}
WEAPON_BASE = "xWeaponBase"
LEAST_LIFT_HALF_WIDTH = 48.0
LIFT_EXIT_GAP = 64.0  # UU from the platform to its nearest exit
LIFT_SPEED = 500.0  # UU/s, for a lift too tall for the default of one second
LIFT_EXIT_RANGE = 400.0


def load_exported(stem: Path) -> Level:
    """From the triangles where there is an .obj, and otherwise from the navmesh."""
    nav = exports.read_nav(exports.sibling(stem, ".nav.json"))
    level = Level(re.sub(r"[^A-Za-z0-9_-]", "_", stem.name), np.zeros((0, 3, 3)))
    number = {
        point.id: level.add_point(point.id, KINDS.get(point.kind.lower(), PointKind.PATH), point.location)
        for point in nav.nav_points
    }
    if not level.points_of(PointKind.START):
        raise MapError(f"{exports.sibling(stem, '.nav.json')} lists no PlayerStart")
    known = [Link(number[str(link["from"])], number[str(link["to"])]) for link in nav.links]
    _guess_lifts(level)
    _guess_pads(level, known)
    if exports.sibling(stem, ".obj").exists():
        level.triangles = exports.read_triangles(stem)
    else:
        level.triangles = navmesh.rebuild(level, *exports.read_navmesh(exports.sibling(stem, ".navmesh")), known)
        level.guesses.append("its walls and ceilings are rebuilt from a navmesh")
    _link(level, known, nav.links_complete, stem)
    for item in nav.items:
        if (pickup := _pickup_named(item.weapon + "Pickup" if item.weapon else item.actor_class)) >= 0:
            level.add_item(pickup, number[item.nav_point])
    if not nav.items and nav.item_ids:
        _guess_items(level, nav.item_ids)
    _settle_starts(level)
    return level


def _pickup_named(actor_class: str) -> int:
    if actor_class in CHARGERS:
        return PICKUP_NAMES.index(CHARGERS[actor_class])
    return max(pickup_of(f"{package}.{actor_class}") for package in ("XWeapons", "XPickups", "UTClassic"))


def _guess_lifts(level: Level) -> None:
    for centre in level.points_of(PointKind.LIFT_CENTRE):
        x, y, z = level.points[centre].location
        exits = {
            point: level.points[point].location[2]
            for point in level.points_of(PointKind.LIFT_EXIT)
            if math.dist(level.points[point].location[:2], (x, y)) < LIFT_EXIT_RANGE
        }
        bottom, top = min([z, *exits.values()]), max([z, *exits.values()])
        if top - bottom > POINT_HEIGHT:
            level.points[centre] = level.points[centre]._replace(location=(x, y, bottom))
            nearest = min(max(map(abs, offset(level.points[point].location, (x, y, z))[:2])) for point in exits)
            half = max(nearest - LIFT_EXIT_GAP, LEAST_LIFT_HALF_WIDTH)
            low, high = (x - half, y - half, bottom - POINT_HEIGHT + 2), (x + half, y + half, top - POINT_HEIGHT)
            level.lifts.append(Lift(centre, low, high, travel=max((top - bottom) / LIFT_SPEED, 1.0)))
            level.links += [link for point in exits for link in (Link(centre, point), Link(point, centre))]
    if level.lifts:
        level.guesses.append("the size and timing of its lifts are guessed")


def _guess_pads(level: Level, known: list[Link]) -> None:
    for point in level.points_of(PointKind.JUMP_PAD):
        if ends := [link.end for link in known if link.start == point]:
            level.pads.append(Pad(point, max(ends, key=lambda end: level.points[end].location[2])))
            level.links.append(Link(*level.pads[-1]))
    if level.pads:
        level.guesses.append("the arcs of its jump pads are guessed")


def _link(level: Level, known: list[Link], complete: bool, stem: Path) -> None:
    surveyor = Surveyor(level)
    if sum(surveyor.can_stand(point.location) for point in level.points) < len(level.points) / 2:
        raise MapError(f"most nav points of {stem} have no floor: its files are truncated, or not of one level")
    if complete:
        for start, end, _ in known:
            ends = level.points[start].location, level.points[end].location
            level.links.append(
                Link(start, end, not surveyor.can_travel(*ends, False) and surveyor.can_travel(*ends, True))
            )
    else:
        complete_links(level, jumps=True)
        level.guesses.append("its links are those that the simulator's body can travel")


def _guess_items(level: Level, item_ids: list[str]) -> None:
    """Weapons go far apart and are those whose ammo the map has. Ammo goes beside them, and the rest in turn."""
    classes = [re.sub(r"\d.*", "", item_id) for item_id in item_ids]
    others = [pickup for name in classes if (pickup := _pickup_named(name)) >= 0]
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


def _settle_starts(level: Level) -> None:
    """A start faces along its longest link. One from which the rest of the level cannot be reached is not used."""
    nav = level.graph.arrays
    leads_in = np.isfinite(nav.trips["distance"][:, nav.points["connected"].argmax()])
    starts = level.points_of(PointKind.START)
    for start in starts:
        here = level.points[start].location
        ends = [level.points[link.end].location for link in level.links if link.start == start]
        level.yaws[start] = yaw_of(offset(here, max(ends, key=lambda end: math.dist(here, end), default=here)))
        if not leads_in[start] and leads_in[starts].any():
            level.points[start] = level.points[start]._replace(kind=PointKind.PATH)
    if cut := len(starts) - len(level.points_of(PointKind.START)):
        level.guesses.append(f"{cut} of its starts lead nowhere and are not used")
        del level.graph
