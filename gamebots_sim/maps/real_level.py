"""Makes a playable level from a real one's outline and triangles, and notes what had to be guessed."""

import math
from pathlib import Path

from gamebots_client.kernels.vectors import offset, yaw_of
from gamebots_client.level.navgraph import NavLink, PointKind
from gamebots_sim.errors import MapError
from gamebots_sim.level import POINT_HEIGHT, Level, Lift, Pad, Teleporter
from gamebots_sim.maps import exports, navmesh
from gamebots_sim.maps.flag_routes import add_walkable_links, join_up
from gamebots_sim.maps.linking import ReachTester, complete_links
from gamebots_sim.maps.outline import Outline, outline_from_file
from gamebots_sim.maps.playability import find_traps, stranded_starts
from gamebots_sim.stepping.setup import check_limits
from gamebots_sim.stepping.traps import CHECK_INTERVAL, FATAL_CHECKS

LEAST_FLOORED = 0.8  # The share of the nav points that must have a floor. The rest may be in mid-air or on lifts.
LEAST_LIFT_HALF_WIDTH = 48.0  # UU.
LIFT_EXIT_GAP = 64.0  # UU between a lift's platform and its nearest exit.
LIFT_SPEED = 500.0  # UU/s, for a lift that is too tall to rise in the default time of one second.
LIFT_EXIT_RANGE = 400.0  # An exit belongs to a lift whose centre is within this many UU, horizontally.


def load_exported(stem: Path, outline: Outline | None = None, *, prefer_navmesh: bool = False) -> Level:
    """Import a real level from its exported files: exactly from its `.obj`, or else approximately from its navmesh.

    Args:
        stem: The path of the files, without their extensions.
        outline: The nav points, items and links. None reads them from the `.nav.json` file.
        prefer_navmesh: Whether to use the navmesh even if there is an `.obj` file.

    Raises:
        MapError: A file is missing or not valid, the files do not fit together, or the level exceeds the limits.
    """
    outline = outline or outline_from_file(stem)
    level = outline.level
    mesh = exports.sibling(stem, ".navmesh")
    guess_features(outline)
    check_limits(level)
    if exports.sibling(stem, ".obj").exists() and not prefer_navmesh:
        level.method = "imported exactly, from its triangles"
        level.triangles = exports.read_triangles(stem)
        if level.flag_bases:
            level.triangles = exports.without_markers(level.triangles, [point.location for point in level.points])
        return finish(outline, exact=True)
    if not mesh.exists():
        raise MapError(f"{stem} has neither an .obj nor a .navmesh file")
    level.method = "approximate, rebuilt from its navmesh"
    level.triangles = navmesh.rebuild(level, *exports.read_navmesh(mesh), outline.links)
    level.guesses.insert(0, "its walls and ceilings are guessed")
    return finish(outline, exact=False)


def guess_features(outline: Outline) -> None:
    """Add lifts, pads and teleporters to the level. A nav graph says where they are, but not how they move."""
    level = outline.level
    _guess_lifts(level)
    _guess_pads(level, outline.links)
    ends = level.points_of(PointKind.TELEPORTER)
    level.teleporters = [Teleporter(start, end) for start, end, _ in outline.links if start in ends and end in ends]
    level.links += [NavLink(one.point, one.exit) for one in level.teleporters]


def finish(outline: Outline, *, exact: bool) -> Level:
    """Complete a level once it has its triangles: link its nav points, turn its starts, and note any traps.

    Args:
        outline: The outline, whose level is changed and returned.
        exact: Whether the triangles are the real level's own. If so, all of the real links are trusted, and more of the
            nav points must have a floor.

    Raises:
        MapError: Too few of the nav points have a floor, so the triangles do not belong to them.
    """
    level = outline.level
    reach_tester = ReachTester(level)
    floored = sum(reach_tester.can_stand(point.location) for point in level.points)
    if floored < (LEAST_FLOORED if exact else LEAST_FLOORED / 2) * len(level.points):
        raise MapError(
            f"only {floored} of the {len(level.points)} nav points of {level.name} have a floor: its files are "
            "truncated, or do not come from the same level"
        )
    if not outline.complete or not _keep_known_links(outline, reach_tester, exact):
        if level.flag_bases:
            add_walkable_links(level, outline.links, exact=exact)
        complete_links(level, jumps=True)
        level.guesses.append("its links are those that the simulator's body can travel")
    if level.flag_bases:
        join_up(level, outline.links)
    _settle_starts(level)
    if traps := find_traps(level):
        places = "place" if len(traps) == 1 else "places"
        level.guesses.append(
            f"it has {len(traps)} {places} with no way out, where a body dies after {FATAL_CHECKS * CHECK_INTERVAL:g} s"
        )
    return level


def _keep_known_links(outline: Outline, reach_tester: ReachTester, exact: bool) -> bool:
    """Add the real level's links, and return whether all were kept. An approximate level drops those that it blocks."""
    level = outline.level
    special = {link[:2] for link in level.links}
    kept_all = True
    for start, end, jump in outline.links:
        if (start, end) in special:
            continue
        ends = level.points[start].location, level.points[end].location
        ways = [leap for leap in (False, True) if reach_tester.can_travel(*ends, leap)]
        if ways or exact:
            level.links.append(NavLink(start, end, ways[0] if ways else jump))
        else:
            kept_all = False
    return kept_all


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
            level.links += [link for point in exits for link in (NavLink(centre, point), NavLink(point, centre))]
    if level.lifts:
        level.guesses.append("the size and timing of its lifts are guessed")


def _guess_pads(level: Level, known: list[NavLink]) -> None:
    for point in level.points_of(PointKind.JUMP_PAD):
        if ends := [link.end for link in known if link.start == point]:
            level.pads.append(Pad(point, max(ends, key=lambda end: level.points[end].location[2])))
            level.links.append(NavLink(point, level.pads[-1].target))
    if level.pads:
        level.guesses.append("the arcs of its jump pads are guessed")


def _settle_starts(level: Level) -> None:
    """Face each start along its longest link, and turn a start that is cut off from the level into a path node."""
    starts, stranded = level.points_of(PointKind.START), stranded_starts(level)
    for start in starts:
        here = level.points[start].location
        ends = [level.points[link.end].location for link in level.links if link.start == start]
        level.yaws[start] = yaw_of(offset(here, max(ends, key=lambda end: math.dist(here, end), default=here)))
        if start in stranded and stranded != starts:
            level.points[start] = level.points[start]._replace(kind=PointKind.PATH)
    if cut := len(starts) - len(level.points_of(PointKind.START)):
        level.guesses.append(f"{cut} of its starts lead nowhere and are not used")
        del level.graph
