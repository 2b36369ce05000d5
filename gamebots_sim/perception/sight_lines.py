"""Finds who sees whom in many matches at once, by the rules of `sight.sees_player`.

The line between two players is traced once for both of them, and all the matches' lines are cast together in fans.
Terrain blocks a line in one direction only, so on a level that has any, each player's lines are traced for itself.
"""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import facing, length, put, scale, sub, vec
from gamebots_client.play.percepts import MAX_PLAYERS
from gamebots_sim.geometry.fans import aim_ray, cast_fan
from gamebots_sim.geometry.lanes import first_lane
from gamebots_sim.geometry.rays import NO_FACE
from gamebots_sim.geometry.tree import FAN_SIZE, Geometry
from gamebots_sim.perception.sight import is_in_field_of_view
from gamebots_sim.state.game import eye
from gamebots_sim.state.tracing import distance_to_movers, is_blocked_by


@inner
def trace_sight_lines(games: Array, geometry: Geometry, due: Array) -> None:
    """Set the `gaze` and the `seen_slots` of every player, in each match that has a row marked in `due`."""
    queued = end = 0
    for number in range(len(games)):
        game = games[number]
        end += game.pawn_count
        if not due[end - game.pawn_count : end].any():
            continue
        for pawn in game.pawns[: game.pawn_count]:
            _look_around(game, pawn)
        for pawn in game.pawns[: game.pawn_count]:
            unsettled = pawn.seen_slots if geometry.has_one_sided else _lines_to_trace(game, geometry, pawn)
            while unsettled:
                if queued == FAN_SIZE:
                    _trace_queued(games, geometry, queued)
                    queued = 0
                _queue(geometry, queued, number, pawn, game.pawns[first_lane(unsettled)])
                queued += 1
                unsettled &= unsettled - 1
    _trace_queued(games, geometry, queued)


@inner
def _look_around(game: Record, pawn: Record) -> None:
    """Mark everybody in the player's field of view as seen, for now."""
    view, seen = facing(pawn.yaw, pawn.pitch), 0
    for slot in range(game.pawn_count if pawn.alive else 0):
        seen |= int(is_in_field_of_view(pawn, view, game.pawns[slot])) << slot
    put(pawn.gaze, view)
    pawn.seen_slots = seen


@inner
def _lines_to_trace(game: Record, geometry: Geometry, pawn: Record) -> int:
    """Return a bit for each higher slot whose line must be traced.

    A line needs no tracing if neither player looks along it, or if the face that last blocked it still does. Both tests
    run without branches, because their outcomes are nearly random.
    """
    looked_along = 0
    for slot in range(pawn.slot + 1, game.pawn_count):
        looked_along |= ((pawn.seen_slots >> slot | game.pawns[slot].seen_slots >> pawn.slot) & 1) << slot
    unsettled = 0
    while looked_along:
        other = game.pawns[first_lane(looked_along)]
        blocked = is_blocked_by(geometry.faces[np.uint32(pawn.player_blockers[other.slot])], eye(pawn), eye(other))
        _hide_if(blocked, pawn, other)
        unsettled |= int(not blocked) << other.slot
        looked_along &= looked_along - 1
    return unsettled


@inner
def _hide_if(blocked: bool, pawn: Record, other: Record) -> None:
    pawn.seen_slots &= ~(int(blocked) << other.slot)
    other.seen_slots &= ~(int(blocked) << pawn.slot)


@inner
def _queue(geometry: Geometry, place: int, game_number: int, pawn: Record, other: Record) -> None:
    line = sub(eye(other), eye(pawn))
    reach = max(length(line), 1e-6)
    ray = aim_ray(geometry, place, eye(pawn), scale(line, 1.0 / reach), reach)
    ray.label = (game_number * MAX_PLAYERS + pawn.slot) * MAX_PLAYERS + other.slot


@inner
def _trace_queued(games: Array, geometry: Geometry, count: int) -> None:
    cast_fan(geometry, count, True)
    for ray in geometry.scratch[0].fan[:count]:
        game = games[ray.label // MAX_PLAYERS**2]
        pawn, other = game.pawns[ray.label // MAX_PLAYERS % MAX_PLAYERS], game.pawns[ray.label % MAX_PLAYERS]
        blocked = ray.face != NO_FACE
        if blocked:
            pawn.player_blockers[other.slot] = ray.face
        else:
            blocked = distance_to_movers(game, vec(ray.start), vec(ray.direction), ray.nearest) < ray.nearest
        if geometry.has_one_sided:
            pawn.seen_slots &= ~(int(blocked) << other.slot)
        else:
            _hide_if(blocked, pawn, other)
