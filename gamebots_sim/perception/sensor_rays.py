"""Casts the rays that bots' sensors have asked for. The rays of several bots go together in one fan."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import cos_and_sin, vec
from gamebots_client.play.percepts import MAX_RAYS
from gamebots_sim.geometry.fans import aim_ray, cast_fan
from gamebots_sim.geometry.tree import FAN_SIZE, Geometry
from gamebots_sim.state.tracing import distance_to_movers, is_near_mover


@inner
def cast_sensor_rays(games: Array, geometry: Geometry, due: Array, senses: Array, percepts: Array) -> None:
    """Fill in the `rays` of each living player whose row is marked in `due`."""
    row = queued = 0
    for game in games:
        for pawn in game.pawns[: game.pawn_count]:
            if senses[row].ray_count and pawn.alive and due[row] and not game.over:
                if queued + senses[row].ray_count > FAN_SIZE:
                    _cast_queued(geometry, queued, percepts)
                    queued = 0
                _queue_rays(game, geometry, queued, pawn, senses[row], row)
                queued += senses[row].ray_count
            row += 1
    _cast_queued(geometry, queued, percepts)


@inner
def _queue_rays(game: Record, geometry: Geometry, first: int, pawn: Record, senses: Record, row: int) -> None:
    (cos, sin), start = cos_and_sin(pawn.yaw), vec(pawn.location)
    near_mover = is_near_mover(game, start, senses.longest_ray)
    for number in range(senses.ray_count):
        wanted = senses.rays[number]
        x, y, z = vec(wanted.direction)
        direction = (x * cos - y * sin, x * sin + y * cos, z)
        reach = distance_to_movers(game, start, direction, wanted.length) if near_mover else wanted.length
        ray = aim_ray(geometry, first + number, start, direction, reach)
        ray.label = row * MAX_RAYS + wanted.place


@inner
def _cast_queued(geometry: Geometry, count: int, percepts: Array) -> None:
    cast_fan(geometry, count, False)
    for ray in geometry.scratch[0].fan[:count]:
        percepts[ray.label // MAX_RAYS].rays[ray.label % MAX_RAYS] = ray.nearest
