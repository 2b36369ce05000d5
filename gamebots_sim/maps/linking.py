"""Completes a nav graph with the links that the simulator's own body can travel."""

import numpy as np

from gamebots_client.behaviours import pathing
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ZERO, Vec, along, flat, flat_length, put, raised, sub, unit, vec
from gamebots_client.level.catalogue import BODY_HALF_HEIGHT, BODY_RADIUS, RUN_SPEED
from gamebots_client.level.navgraph import NavLink, PointKind
from gamebots_client.play.match import Seat
from gamebots_client.play.orders import Leap, Movement
from gamebots_sim.controller.steering import steer
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.level import Level
from gamebots_sim.movement.collision import clear_of_walls, headroom
from gamebots_sim.movement.leaps import cancel_leaps
from gamebots_sim.movement.leaps import jump as start_jump
from gamebots_sim.movement.motion import move_pawn
from gamebots_sim.state import rules
from gamebots_sim.stepping.setup import new_games, seat_pawn

LONGEST_LINK = 750.0  # UU, measured horizontally.
HIGHEST_DROP = 700.0  # UU that a link may descend.
DETOUR = 1.12  # A link is left out if there is already a route at most this many times as long.
JUMP_DETOUR = 4.0  # A link that needs a jump is added only if the other routes are over this many times as long.
SWERVE = 30.0  # A link must also work from this many UU to either side, since nobody follows it exactly.
SLACK = 0.35  # Game seconds that a run may take beyond what its length needs at full speed.
HAZARD_MARGIN = 45.0  # UU that a link keeps away from lava, lifts, pads and teleporters.
WALK, JUMP = False, True


class ReachTester:
    """Tests where a player can stand and go, by moving one simulated body through an otherwise empty level."""

    def __init__(self, level: Level) -> None:
        self._geometry = level.geometry
        self._games = new_games(level, [0])  # Python passes a kernel an array far faster than it passes one record.
        seat_pawn(self._games[0], 0, Seat({}))

    def can_stand(self, place: Vec) -> bool:
        """Return whether a body has a floor and enough room at a nav point's location."""
        return try_trip(self._games, self._geometry, place, place, False)

    def can_travel(self, start: Vec, end: Vec, jump: bool) -> bool:
        """Return whether a body can run straight from `start` to `end`. With `jump`, it may jump on the way."""
        return try_trip(self._games, self._geometry, start, end, jump)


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
    np.fill_diagonal(possible, False)
    possible[[pad.point for pad in level.pads] + [lift.point for lift in level.lifts]] = False
    possible[:, [lift.point for lift in level.lifts]] = False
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
def try_trip(games: Array, geometry: Geometry, start: Vec, end: Vec, jump: bool) -> bool:
    """Return whether the first body of the first match gets from `start` to `end`, and from a little to each side."""
    game = games[0]
    x, y, _ = unit(flat(sub(end, start)))
    for swerve in (0.0, SWERVE, -SWERVE):
        if _set_down(game, geometry, along(start, (-y, x, 0.0), swerve)):
            if not _run(game, geometry, start, end, jump):
                return False
        elif swerve == 0:
            return False
    return True


@inner
def _set_down(game: Record, geometry: Geometry, place: Vec) -> bool:
    pawn = game.pawns[0]
    free, centre = clear_of_walls(game, geometry, place, BODY_HALF_HEIGHT, rules.STEP_HEIGHT)
    floor, ceiling, pawn.lift = headroom(game, geometry, centre, centre[2] - BODY_HALF_HEIGHT)
    put(pawn.location, (centre[0], centre[1], floor + BODY_HALF_HEIGHT))
    put(pawn.velocity, ZERO)
    pawn.alive = pawn.grounded = True
    cancel_leaps(pawn)
    return free and ceiling - floor >= 2 * BODY_HALF_HEIGHT and abs(pawn.location[2] - place[2]) < pathing.STOREY


@inner
def _run(game: Record, geometry: Geometry, start: Vec, end: Vec, jump: bool) -> bool:
    """Return whether the body gets to `end` in time. A jump is made when and how the path follower would make it."""
    pawn = game.pawns[0]
    pawn.controller.movement = Movement.TO.value
    put(pawn.controller.first, end)
    put(pawn.controller.second, end)
    falling = np.sqrt(2 * max(start[2] - end[2], 0.0) / rules.GRAVITY)
    deadline = game.time + flat_length(sub(end, start)) / RUN_SPEED + falling + SLACK + (2.5 if jump else 0.0)
    while game.time < deadline and not _is_in_hazard(game, pawn, start, end):
        gap = sub(end, vec(pawn.location))
        if pawn.grounded and flat_length(gap) < BODY_RADIUS and abs(gap[2]) < pathing.STOREY:
            return True
        at_wall = pawn.wall_notice_at > game.time
        if jump and pawn.grounded and (at_wall or flat_length(sub(vec(pawn.location), start)) < pathing.RUN_UP):
            cancel_leaps(pawn)
            pawn.command.double_jump = pathing.leap_for(gap) == Leap.DOUBLE
            start_jump(game, pawn)
        steer(game, pawn)
        move_pawn(game, geometry, pawn, rules.MAX_STEP)
        game.time, game.event_count = game.time + rules.MAX_STEP, 0
    return False


@inner
def _is_in_hazard(game: Record, pawn: Record, start: Vec, end: Vec) -> bool:
    """Return whether the body is near lava or a lift, or on a pad or teleporter that is not an end of the trip."""
    here = vec(pawn.location)
    for volume in game.volumes[: game.volume_count]:
        if volume.damage > 0 and _is_near_box(raised(here, -BODY_HALF_HEIGHT), vec(volume.low), vec(volume.high)):
            return True
    for lift in game.lifts[: game.lift_count]:
        if _is_near_box(here, vec(lift.low), (lift.high[0], lift.high[1], lift.top)):
            return True
    for pad in game.pads[: game.pad_count]:
        if _is_in_the_way(here, vec(pad.location), start, end):
            return True
    for teleporter in game.teleporters[: game.teleporter_count]:
        if _is_in_the_way(here, vec(teleporter.location), start, end):
            return True
    return False


@inner
def _is_near_box(here: Vec, low: Vec, high: Vec) -> bool:
    return min(sub(here, low)) > -HAZARD_MARGIN and min(sub(high, here)) > -HAZARD_MARGIN


@inner
def _is_in_the_way(here: Vec, place: Vec, start: Vec, end: Vec) -> bool:
    gap = sub(here, place)
    touching = flat_length(gap) < rules.PAD_RADIUS + HAZARD_MARGIN and abs(gap[2]) < 2 * BODY_HALF_HEIGHT
    return touching and place != start and place != end
