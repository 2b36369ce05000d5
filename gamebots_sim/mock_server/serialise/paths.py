"""The answers to GETPATH and CHECKREACH."""

import math

from gamebots_client.kernels.vectors import Vec, vec
from gamebots_client.level.navgraph import nearest_point
from gamebots_client.protocol import commands, messages
from gamebots_sim.host.host import Host

LONGEST_PATH = 16  # Nav points in one answer. A longer route is cut short.
FURTHEST_REACH = 1200.0  # UU. An assumed value: CHECKREACH says no to anything further away.


def _destination(host: Host, command: commands.GetPath | commands.CheckReach) -> Vec | None:
    if not command.has("target"):
        return command.location if command.has("location") else None
    if player := host.find(command.target):
        return vec(player.pawn["location"])
    places = {point.id: point.location for point in host.level.points}
    return (places | {item.id: item.location for item in host.level.items}).get(command.target)


def path(host: Host, start: Vec, command: commands.GetPath) -> list[messages.Message]:
    """Answer GETPATH with the nav points on a route from `start`. An unknown destination gives an empty route."""
    graph = host.level.graph
    points = []
    if (end := _destination(host, command)) is not None:
        numbers = graph.path(nearest_point(graph.arrays, start, 0), nearest_point(graph.arrays, end, 0))
        for point in (graph.points[number] for number in numbers[:LONGEST_PATH]):
            points.append(messages.PathPoint(route_id=point.id, location=point.location))
    return [messages.PathStart(message_id=command.id), *points, messages.PathEnd()]


def reach(host: Host, start: Vec, command: commands.CheckReach) -> messages.Reachable:
    """Answer CHECKREACH by testing whether the simulator's body can run straight from `start` to the destination."""
    end = _destination(host, command)
    reachable = False
    if end is not None and math.dist(start, end) < FURTHEST_REACH:
        reachable = host.reach_tester.can_travel(start, end, False)
    return messages.Reachable(id=command.id, reachable=reachable, start=start, end=end)
