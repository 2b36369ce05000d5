"""Moves a loose thing that falls under gravity and slides down walls: a dropped weapon or a dropped flag."""

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import Record
from gamebots_client.kernels.vectors import ZERO, along, dot, length, put, raised, scale, sub, unit, vec
from gamebots_sim.geometry.faces import WALKABLE_NORMAL_Z
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state.regions import gravity_at
from gamebots_sim.state.tracing import trace

CLEARANCE = 10.0  # The thing's centre keeps this many UU from what it meets.


@inner
def let_fall(game: Record, geometry: Geometry, thing: Record, seconds: float) -> bool:
    """Move a record's `location` and `velocity` on by `seconds`, and return whether it has landed on a floor."""
    velocity = raised(vec(thing.velocity), -gravity_at(game, geometry, vec(thing.location)) * seconds)
    direction, reach = unit(velocity), length(velocity) * seconds + CLEARANCE
    distance, normal = trace(game, geometry, vec(thing.location), direction, reach)
    put(thing.location, along(vec(thing.location), direction, max(distance - CLEARANCE, 0.0)))
    has_landed = distance < reach and normal[2] >= WALKABLE_NORMAL_Z
    if has_landed:
        velocity = ZERO
    elif distance < reach:
        velocity = sub(velocity, scale(normal, dot(velocity, normal)))
    put(thing.velocity, velocity)
    return has_landed
