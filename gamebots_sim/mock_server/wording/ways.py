"""The answers to GETPATH and CHECKREACH."""

import math

from gamebots_client.kernels.vectors import Vec, vec
from gamebots_client.protocol import commands, messages
from gamebots_client.world.navgraph import nearest_point
from gamebots_sim.mock_server.world import World

LONGEST_PATH = 16
FURTHEST_REACH = 1200.0  # UU (assumed)


def _destination(world: World, command: commands.GetPath | commands.CheckReach) -> Vec | None:
    if not command.has("target"):
        return command.location if command.has("location") else None
    if player := world.find(command.target):
        return vec(player.pawn["location"])
    places = {point.id: point.location for point in world.level.points}
    return (places | {item.id: item.location for item in world.level.items}).get(command.target)


def path(world: World, start: Vec, command: commands.GetPath) -> list[messages.Message]:
    graph, end = world.level.graph, _destination(world, command)
    numbers = (
        [] if end is None else graph.path(nearest_point(graph.arrays, start, 0), nearest_point(graph.arrays, end, 0))
    )
    points = [
        messages.PathPoint(route_id=graph.points[n].id, location=graph.points[n].location)
        for n in numbers[:LONGEST_PATH]
    ]
    return [messages.PathStart(message_id=command.id), *points, messages.PathEnd()]


def reach(world: World, start: Vec, command: commands.CheckReach) -> messages.Reachable:
    end = _destination(world, command)
    reachable = (
        end is not None and math.dist(start, end) < FURTHEST_REACH and world.surveyor.can_travel(start, end, False)
    )
    return messages.Reachable(id=command.id, reachable=reachable, start=start, end=end)
