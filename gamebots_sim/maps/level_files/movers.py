"""Turns a level's movers into lifts and doors. The simulator moves each as a box, between its first and last key."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import Vec, add, sub, vec
from gamebots_client.level.navgraph import NO_POINT
from gamebots_sim.errors import MapError
from gamebots_sim.geometry.faces import floors_and_walls
from gamebots_sim.level import Door, Level, Lift
from gamebots_sim.level_parts import Box
from gamebots_sim.maps.level_files.actors import Contents, LevelActor
from gamebots_sim.maps.level_files.solids import Solids
from gamebots_sim.maps.map_schema import LONGEST_WAIT
from gamebots_sim.state.game import MAX_FEATURES
from gamebots_sim.state.rules import MAX_STEP, STEP_HEIGHT

MOST_KEYS = 24
LIFT_STATE, BUMP_STATE = "standopentimed", "bumpopentimed"
TRIGGERED_STATES = ("triggeropentimed", "triggercontrol", "triggertoggle")
BUMP_REACH = 2.0  # A body that is stopped by a door is within this many UU of it.
LEVEL_WITHIN = 8.0  # Faces of a lift whose heights differ by less than this many UU belong to one platform.


def add_movers(contents: Contents, level: Level, numbers: dict[int, int], solids: Solids) -> set[int]:
    """Add the lifts and doors to a level that has its nav points.

    Args:
        contents: The level file's contents.
        level: The level.
        numbers: The index of each nav point, by its actor's reference.
        solids: The source of the movers' shapes.

    Returns:
        The references of the movers that were dealt with. Any others stand still, as part of the level's walls.
    """
    centres = {one.properties.reference("MyLift"): numbers[one.reference] for one in contents.all_of("LiftCenter")}
    doorways = {one.properties.reference("MyDoor"): numbers[one.reference] for one in contents.all_of("Door")}
    triggers: dict[str, list[LevelActor]] = {}
    for trigger in contents.all_of("Trigger"):
        triggers.setdefault(trigger.properties.name("Event"), []).append(trigger)
    triggers.pop("", None)
    moving, still, simplified = set(), [], []
    for actor in contents.all_of("Mover"):
        properties = actor.properties
        if not (properties.flag("bCollideActors") and properties.flag("bBlockActors") and _moves(actor)):
            continue
        state = properties.name("InitialState")
        own_triggers = triggers.get(properties.name("Tag"), []) if state in TRIGGERED_STATES else []
        is_lift = state == LIFT_STATE or actor.reference in centres
        if not (is_lift or state == BUMP_STATE or own_triggers):
            still.append(actor.name)
            continue
        if len(level.movers) == MAX_FEATURES:
            raise MapError(f"{level.name} has over {MAX_FEATURES} lifts and doors, which is the most that are allowed")
        moving.add(actor.reference)
        shape = solids.shape_of(actor).for_bodies
        if not len(shape):
            continue
        if is_lift:
            level.lifts.append(_lift(actor, shape, centres.get(actor.reference, NO_POINT), level))
        else:
            level.doors.append(_door(actor, shape, own_triggers, doorways.get(actor.reference, NO_POINT)))
        if _last_key(actor) > 1 or any(properties.rotator("KeyRot", _last_key(actor))) or state == "triggertoggle":
            simplified.append(actor.name)
    if still:
        level.guesses.append(f"these movers stand still, since no player starts them: {', '.join(still)}")
    if simplified:
        level.guesses.append(f"these movers go straight to their last position and back: {', '.join(simplified)}")
    return moving


def _last_key(actor: LevelActor) -> int:
    return int(np.clip(actor.properties.number("NumKeys"), 1, MOST_KEYS)) - 1


def _pose(actor: LevelActor, key: int) -> tuple[Vec, Vec]:
    """Return a mover's location and rotation at a key."""
    properties = actor.properties
    location = add(properties.vector("BasePos"), properties.vector("KeyPos", key))
    return location, add(properties.rotator("BaseRot"), properties.rotator("KeyRot", key))


def _moves(actor: LevelActor) -> bool:
    return _pose(actor, 0) != _pose(actor, _last_key(actor))


def _timing(actor: LevelActor) -> tuple[float, float, float, bool]:
    """Return a mover's seconds of travel, of waiting and of delay, and whether it eases."""
    number = actor.properties.number
    # A mover in this state closes as soon as its trigger is left.
    wait = 0.0 if actor.properties.name("InitialState") == "triggercontrol" else number("StayOpenTime")
    seconds = [max(number("MoveTime") * _last_key(actor), MAX_STEP), wait, number("DelayTime")]
    travel, wait, delay = np.clip(seconds, 0.0, LONGEST_WAIT).round(4).tolist()
    return travel, wait, delay, number("MoverGlideType") == 1


def box_round(points: Array) -> Box:
    """Return the lowest and the highest corner of the box round some points, or round the corners of triangles."""
    points = points.reshape(-1, 3).round(2)
    return vec(points.min(axis=0).tolist()), vec(points.max(axis=0).tolist())


def _lift(actor: LevelActor, shape: Array, point: int, level: Level) -> Lift:
    start, end = _pose(actor, 0), _pose(actor, _last_key(actor))
    triangles = actor.place(shape, *start)
    highest = np.inf
    if point != NO_POINT:  # A lift is saved at any key, and its centre with it.
        highest = level.points[point].location[2] + start[0][2] - actor.location[2]
    low, high = box_round(_platform(triangles, highest))
    x, y, rise = sub(end[0], start[0])
    heights = sorted((high[2], high[2] + rise))
    depth = max(high[2] - float(triangles[..., 2].min()), STEP_HEIGHT)
    swept = (low[0], low[1], heights[0]), (high[0], high[1], heights[1])
    travel, wait, delay, eased = _timing(actor)
    return Lift(
        point, *swept, travel, wait, delay, eased, descends=rise < 0, drift=(x, y), depth=depth, name=actor.name
    )


def _platform(triangles: Array, highest: float) -> Array:
    """Return the triangles of a lift that a player stands on, leaving out its railings, roof and underside.

    They are the highest level part below `highest` that has at least half the area of the largest.
    """
    floors = floors_and_walls(triangles)[0]
    floors = floors[floors[..., 2].max(axis=1) < highest]
    if not len(floors):
        return triangles
    heights = floors[..., 2].max(axis=1)
    areas = np.abs(np.cross(floors[:, 1] - floors[:, 0], floors[:, 2] - floors[:, 0])[:, 2])
    layers = np.unique((heights.max() - heights) // LEVEL_WITHIN, return_inverse=True)[1]  # The highest is the first.
    totals = np.bincount(layers, areas)
    platform: Array = floors[layers == np.argmax(totals >= totals.max() / 2)]
    return platform


def _door(actor: LevelActor, shape: Array, triggers: list[LevelActor], point: int) -> Door:
    closed, opened = (box_round(actor.place(shape, *_pose(actor, key))) for key in (0, _last_key(actor)))
    # The doorway itself counts too, since a door that closes on a player opens again.
    corners = [np.subtract(closed[0], BUMP_REACH), np.add(closed[1], BUMP_REACH)]
    for trigger in triggers:
        radius, half_height = trigger.properties.collision_size()
        corners += [trigger.location + side * np.array([radius, radius, half_height]) for side in (-1, 1)]
    return Door(closed, opened, box_round(np.array(corners)), *_timing(actor), point=point, name=actor.name)
