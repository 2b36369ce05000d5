"""Reads the parts of a level that have their own physics: its volumes, its gravity, and its zones' kill heights."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import vec
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level, Split, Volume, Zone
from gamebots_sim.maps import map_schema
from gamebots_sim.maps.level_files.actors import Contents, LevelActor
from gamebots_sim.maps.level_files.movers import box_round
from gamebots_sim.maps.level_files.shapes import NO_CHILD, Model
from gamebots_sim.maps.level_files.solids import Solids, joined
from gamebots_sim.state.game import MAX_FEATURES

ON_BOX = 0.02  # A corner within this many UU of a box's side lies on it.


def add_volumes(contents: Contents, level: Level, solids: Solids) -> None:
    """Give a level its gravity, and the volumes in which physics differs or that override one in which it does."""
    for outside in contents.all_of("DefaultPhysicsVolume"):
        level.gravity = max(_gravity_of(outside), map_schema.LEAST_GRAVITY)
    actors = sorted(contents.all_of("PhysicsVolume"), key=lambda actor: actor.properties.number("Priority"))
    for actor in actors:
        shape = solids.brush_of(actor)
        if len(shape) > map_schema.MAX_SHAPE_TRIANGLES:
            raise MapError(
                f"{level.name}'s {actor.name} has {len(shape):,} triangles, and a volume may have "
                f"{map_schema.MAX_SHAPE_TRIANGLES:,}"
            )
        if not len(shape := joined([actor.place(shape)])):
            continue
        volume = _volume(actor, shape)
        differs = volume.damage or volume.water or volume.gravity != level.gravity
        if differs or any(_overlap(volume, other) for other in level.volumes):
            level.volumes.append(volume)
        if len(level.volumes) > MAX_FEATURES:
            raise MapError(f"{level.name} has over {MAX_FEATURES} volumes, which is the most that are allowed")
    if currents := [actor.name for actor in actors if any(actor.properties.vector("ZoneVelocity"))]:
        level.guesses.append(f"the currents in these volumes are left out: {', '.join(currents)}")
    if contents.all_of("LadderVolume"):
        level.guesses.append("its ladders cannot be climbed")


def _gravity_of(actor: LevelActor) -> float:
    return float(np.clip(-actor.properties.vector("Gravity")[2], -map_schema.MOST_GRAVITY, map_schema.MOST_GRAVITY))


def _volume(actor: LevelActor, triangles: Array) -> Volume:
    properties = actor.properties
    low, high = box_round(triangles)
    damage = properties.number("DamagePerSec") if properties.flag("bPainCausing") else 0
    # For each triangle, whether it lies in each of the box's six sides.
    in_side = np.hstack([np.abs(triangles - corner).max(axis=1) < ON_BOX for corner in (low, high)])
    is_box = np.all(in_side.any(axis=1))
    return Volume(
        low,
        high,
        damage=int(np.clip(damage, map_schema.LEAST_DAMAGE, map_schema.MOST_DAMAGE)),
        water=properties.flag("bWaterVolume"),
        gravity=_gravity_of(actor),
        shape=() if is_box else tuple((vec(a), vec(b), vec(c)) for a, b, c in triangles.tolist()),
        name=actor.name,
    )


def _overlap(one: Volume, other: Volume) -> bool:
    return bool((np.minimum(one.high, other.high) > np.maximum(one.low, other.low)).all())


def add_zones(contents: Contents, level: Level) -> None:
    """Give a level its zones, with the tree of planes that tells them apart."""
    model = contents.model
    if len(model.zone_actors) > MAX_FEATURES:
        raise contents.library.level.damaged(f"it has over {MAX_FEATURES} zones")
    if not (level_infos := contents.all_of("LevelInfo")):
        raise contents.library.level.damaged("it has no LevelInfo")
    actors = [contents.actors.get(reference, level_infos[0]) for reference in model.zone_actors] or level_infos[:1]
    faced = model.zones()
    level.zones = [
        Zone(
            actor.properties.number("KillZ") if actor.is_a("ZoneInfo") else level_infos[0].properties.number("KillZ"),
            actor.properties.flag("bSoftKillZ"),
            box_round(model.triangles[faced == number]) if (faced == number).any() else None,
            actor.name,
        )
        for number, actor in enumerate(actors)
    ]
    if len(level.zones) > 1 and model.nodes:
        level.splits = _splits_of(model, len(level.zones), contents)


def _splits_of(model: Model, zone_count: int, contents: Contents) -> list[Split]:
    """Return a model's tree without the nodes that have one zone on both sides.

    Zone 0 is solid rock, where no body is, so a node with rock on one side is left out too.
    """
    order, seen = [0], {0}
    for number in order:  # The list grows as it is walked, and has each node after its parent.
        for child in model.nodes[number].children:
            if child == NO_CHILD:
                continue
            if child in seen or not 0 <= child < len(model.nodes):
                raise contents.library.level.damaged("the nodes of its model do not form a tree")
            seen.add(child)
            order.append(child)
    rock = -1
    kept: list[Split] = []  # With children before their parents, so the list is reversed at the end.
    stands_for: dict[int, int] = {}
    for number in reversed(order):
        node = model.nodes[number]
        back, front = (
            -1 - (zone if zone < zone_count else 0) if child == NO_CHILD else stands_for[child]
            for child, zone in zip(node.children, node.zones)
        )
        if back == front or rock in (back, front):
            stands_for[number] = front if back == rock else back
        else:
            stands_for[number] = len(kept)
            kept.append(Split(node.normal, node.distance, back, front))
    if stands_for[0] < 0:  # All open space is one zone.
        return [Split((0.0, 0.0, 1.0), 0.0, stands_for[0], stands_for[0])]

    def renumbered(side: int) -> int:
        return side if side < 0 else len(kept) - 1 - side

    return [split._replace(back=renumbered(split.back), front=renumbered(split.front)) for split in reversed(kept)]
