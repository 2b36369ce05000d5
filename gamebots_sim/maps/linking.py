"""Completes a nav graph with the links that the simulator's own body can travel."""

import numpy as np

from gamebots_client.behaviours import pathing
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ZERO, Vec, along, flat, flat_length, length, put, raised, sub, unit, vec
from gamebots_client.level.catalogue import BODY_HALF_HEIGHT, BODY_RADIUS, RUN_SPEED
from gamebots_client.level.navgraph import NO_POINT, NavLink, PointKind
from gamebots_client.play.match import Seat
from gamebots_client.play.orders import Leap
from gamebots_sim.controller.steering import begin_move, steer
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import Level
from gamebots_sim.movement.collision import clear_of_walls, headroom
from gamebots_sim.movement.leaps import cancel_leaps
from gamebots_sim.movement.leaps import jump as start_jump
from gamebots_sim.movement.motion import move_pawn
from gamebots_sim.movement.swimming import swims
from gamebots_sim.state import rules
from gamebots_sim.state.game import NO_VOLUME
from gamebots_sim.state.regions import is_below_kill_height, locate
from gamebots_sim.stepping.setup import new_games, seat_pawn

LONGEST_LINK = 750.0  # UU, measured horizontally.
HIGHEST_DROP = 700.0  # UU that a link may descend.
DETOUR = 1.12  # A link is left out if there is already a route at most this many times as long.
JUMP_DETOUR = 4.0  # A link that needs a jump is added only if the other routes are over this many times as long.
SWERVE = 30.0  # A link must also work from this many UU to either side, since nobody follows it exactly.
SLACK = 0.35  # Game seconds that a run may take beyond what its length needs at full speed.
JUMP_SLACK = 2.5  # More of them, for a trip with a jump.
HAZARD_MARGIN = 45.0  # UU that a link keeps away from lava, lifts, pads and teleporters.
WALK, JUMP = False, True


class ReachTester:
    """Tests where a player can stand and go, by moving one simulated body through an otherwise empty level.

    Doors are taken to be open.

    Args:
        level: The level.
        cautious: Whether a trip must also work from a little to each side, and keep well clear of hazards. That suits a
            link that we make up. A link that a level's author has placed need only work.
    """

    def __init__(self, level: Level, *, cautious: bool = True) -> None:
        self._geometry, self._cautious = level.geometry, cautious
        self._games = new_games(level, [0])  # Python passes a kernel an array far faster than it passes one record.
        self._games["mover_count"] = len(level.lifts)
        seat_pawn(self._games[0], 0, Seat({}))

    def can_stand(self, place: Vec) -> bool:
        """Return whether a body has a floor or water, and enough room, at a nav point's location."""
        return try_trip(self._games, self._geometry, place, place, False, self._cautious)

    def can_travel(self, start: Vec, end: Vec, jump: bool) -> bool:
        """Return whether a body can run straight from `start` to `end`. With `jump`, it may jump on the way."""
        return try_trip(self._games, self._geometry, start, end, jump, self._cautious)


def complete_links(level: Level, *, jumps: bool) -> None:
    """Add links between nearby nav points wherever the simulator's body can travel and no short route exists yet.

    The links of lifts, pads and teleporters are not found here. The code that places those must add them.

    Args:
        level: The level, whose `links` are extended.
        jumps: Whether to add links that need a jump, where the way on foot is much longer.
    """
    from scipy.sparse import csgraph
    from scipy.spatial.distance import cdist

    reach_tester = ReachTester(level)
    places = np.array([point.location for point in level.points])
    apart, rise = cdist(places, places), places[None, :, 2] - places[:, None, 2]
    near = cdist(places[:, :2], places[:, :2]) < LONGEST_LINK
    possible = near & (rise > -HIGHEST_DROP) & (rise < apart * 0.75 + 100)
    centres = [lift.point for lift in level.lifts if lift.point != NO_POINT]
    np.fill_diagonal(possible, False)
    possible[[pad.point for pad in level.pads] + centres] = False
    possible[:, centres] = False
    known = np.full(apart.shape, np.inf)
    for start, end, _ in level.links:
        known[start, end], possible[start, end] = apart[start, end], False
    candidates = np.argwhere(possible)[np.argsort(apart[possible], kind="stable")].tolist()
    # A route cannot pass through a teleporter's point, because a player who steps on it is sent elsewhere.
    through = np.where([point.kind == PointKind.TELEPORTER for point in level.points], np.inf, 0.0)

    def link(start: int, end: int, jump: bool) -> bool:
        found = reach_tester.can_travel(level.points[start].location, level.points[end].location, jump)
        if found:
            level.links.append(NavLink(start, end, jump))
        return found

    for start, end in candidates:
        way = (known[start] + through + known[:, end]).min()
        if way <= DETOUR * apart[start, end]:
            known[start, end] = way
        elif link(start, end, WALK):
            known[start, end] = apart[start, end]
    if jumps:
        ways = csgraph.dijkstra(csgraph.csgraph_from_dense(known))
        for start, end in candidates:
            if ways[start, end] > JUMP_DETOUR * max(apart[start, end], 200.0) and link(start, end, JUMP):
                ways = np.minimum(ways, ways[:, start, None] + apart[start, end] + ways[end])


@kernel
def try_trip(games: Array, geometry: Geometry, start: Vec, end: Vec, jump: bool, cautious: bool) -> bool:
    """Return whether the first body of the first match gets from `start` to `end`. See `ReachTester`."""
    game = games[0]
    x, y, _ = unit(flat(sub(end, start)))
    for swerve in (0.0, SWERVE, -SWERVE):
        if _set_down(game, geometry, along(start, (-y, x, 0.0), swerve)):
            if not _run(game, geometry, start, end, jump, cautious):
                return False
        elif swerve == 0:
            return False
        if not cautious:
            break
    return True


@inner
def _set_down(game: Record, geometry: Geometry, place: Vec) -> bool:
    pawn = game.pawns[0]
    free, centre = clear_of_walls(game, geometry, place, BODY_HALF_HEIGHT, rules.STEP_HEIGHT)
    floor, ceiling, pawn.lift = headroom(game, geometry, centre, centre[2] - BODY_HALF_HEIGHT)
    put(pawn.location, centre)
    put(pawn.velocity, ZERO)
    locate(game, geometry, pawn)
    pawn.alive, pawn.grounded = True, not pawn.swimming
    if pawn.grounded or floor + BODY_HALF_HEIGHT > centre[2]:
        pawn.location[2] = floor + BODY_HALF_HEIGHT
    cancel_leaps(pawn)
    return free and ceiling - floor >= 2 * BODY_HALF_HEIGHT and abs(pawn.location[2] - place[2]) < pathing.STOREY


@inner
def _run(game: Record, geometry: Geometry, start: Vec, end: Vec, jump: bool, cautious: bool) -> bool:
    """Return whether the body gets to `end` in time. A jump is made when and how the path follower would make it."""
    pawn = game.pawns[0]
    begin_move(pawn.controller, end, end)
    margin, slack = (HAZARD_MARGIN, SLACK) if cautious else (0.0, SLACK + pathing.PROGRESS_TIMEOUT)
    falling = np.sqrt(2 * max(start[2] - end[2], 0.0) / game.gravity)
    deadline = game.time + flat_length(sub(end, start)) / RUN_SPEED + falling + slack + (JUMP_SLACK if jump else 0.0)
    # Water and a volume's own gravity slow a body, so a trip that meets any volume gets longer.
    slow_deadline = game.time + length(sub(end, start)) / rules.WATER_SPEED + falling + slack + JUMP_SLACK
    while game.time < deadline and not _is_in_hazard(game, geometry, start, end, margin):
        gap = sub(end, vec(pawn.location))
        if (pawn.grounded or pawn.swimming) and flat_length(gap) < BODY_RADIUS and abs(gap[2]) < pathing.STOREY:
            return True
        at_wall = pawn.wall_notice_at > game.time
        at_start = flat_length(sub(vec(pawn.location), start)) < pathing.RUN_UP
        if (at_wall and swims(pawn)) or (jump and pawn.grounded and (at_wall or at_start)):
            cancel_leaps(pawn)
            pawn.command.double_jump = pawn.swimming or pathing.leap_for(gap) == Leap.DOUBLE
            start_jump(game, pawn)
        if pawn.swimming or not cautious:  # A body that has flown past the end comes back, as a new order makes it.
            begin_move(pawn.controller, end, end)
        steer(game, pawn)
        move_pawn(game, geometry, pawn, rules.MAX_STEP)
        locate(game, geometry, pawn)
        if pawn.volume != NO_VOLUME:
            deadline = slow_deadline
        game.time, game.event_count = game.time + rules.MAX_STEP, 0
    return False


@inner
def _is_in_hazard(game: Record, geometry: Geometry, start: Vec, end: Vec, margin: float) -> bool:
    """Return whether the body is being hurt, or is within `margin` UU of something that would hurt or carry it.

    A pad or a teleporter at an end of the trip does not count.
    """
    pawn = game.pawns[0]
    here = vec(pawn.location)
    if is_below_kill_height(game, geometry, pawn) or (
        pawn.volume != NO_VOLUME and game.volumes[pawn.volume].damage > 0
    ):
        return True
    for volume in game.volumes[: game.volume_count if margin > 0 else 0]:
        feet = raised(here, -BODY_HALF_HEIGHT)
        if volume.damage > 0 and _is_near_box(feet, vec(volume.low), vec(volume.high), margin):
            return True
    for lift in game.movers[: game.lift_count]:
        if _is_near_box(here, vec(lift.low), raised(vec(lift.high), max(lift.high_shift[2], 0.0)), margin):
            return True
    for pad in game.pads[: game.pad_count]:
        if _is_in_the_way(here, pad, start, end, margin):
            return True
    for teleporter in game.teleporters[: game.teleporter_count]:
        if _is_in_the_way(here, teleporter, start, end, margin):
            return True
    return False


@inner
def _is_near_box(here: Vec, low: Vec, high: Vec, margin: float) -> bool:
    return min(sub(here, low)) > -margin and min(sub(high, here)) > -margin


@inner
def _is_in_the_way(here: Vec, feature: Record, start: Vec, end: Vec, margin: float) -> bool:
    place = vec(feature.location)
    gap = sub(here, place)
    touching = flat_length(gap) < feature.radius + max(margin, BODY_RADIUS) and abs(gap[2]) < 2 * BODY_HALF_HEIGHT
    return touching and place != start and place != end
