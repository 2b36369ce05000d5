"""Reads a level's items: the pickups that lie loose, and those that appear above a base."""

import math

from gamebots_client.kernels.vectors import raised
from gamebots_client.level.catalogue import PICKUPS
from gamebots_client.level.navgraph import MAX_ITEMS, NavItem
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level, as_on_wire
from gamebots_sim.maps.level_files.actors import Contents, LevelActor, plain
from gamebots_sim.maps.level_files.packages import NOTHING

PICKUP_BY_CLASS = {pickup.class_name.partition(".")[2].lower(): number for number, pickup in enumerate(PICKUPS)}
GIVEN_BY_BASE = {
    "HealthCharger": "HealthPack",
    "ShieldCharger": "ShieldPack",
    "SuperHealthCharger": "SuperHealthPack",
    "SuperShieldCharger": "SuperShieldPack",
    "UDamageCharger": "UDamagePack",
    "WildcardBase": "HealthPack",
}


def is_item(actor: LevelActor) -> bool:
    """Return whether an actor is a pickup or a base for one, whether or not the simulator has that pickup."""
    is_known = actor.is_a("Pickup") or actor.is_a("xPickUpBase") or actor.class_name.lower() in PICKUP_BY_CLASS
    return is_known or actor.properties.has("MyMarker")


def add_items(contents: Contents, level: Level, numbers: dict[int, int]) -> None:
    """Add the items to a level that has its nav points, whose indices `numbers` gives by their actors' references."""
    actors = [actor for actor in contents.actors.values() if is_item(actor) and actor.reference not in numbers]
    if len(actors) > MAX_ITEMS:
        raise MapError(f"{level.name} has {len(actors)} items; the simulator allows at most {MAX_ITEMS}")
    unknown = set()
    loose = 0
    for actor in actors:
        class_name = _pickup_class(contents, actor)
        if class_name.lower() not in PICKUP_BY_CLASS:
            unknown.add(class_name)
            continue
        name = actor.name
        if not actor.is_a("xPickUpBase"):  # GameBots adds a serial number to the name of a loose pickup.
            name, loose = f"{name}id{loose}", loose + 1
        place = as_on_wire(raised(actor.location, actor.properties.number("SpawnHeight")))
        spot = numbers.get(actor.properties.reference("MyMarker"))
        if spot is None:
            spot = min(numbers.values(), key=lambda point: math.dist(level.points[point].location, place))
        level.items.append(NavItem(f"{level.name}.{name}", PICKUP_BY_CLASS[class_name.lower()], place, spot))
    if unknown:
        level.guesses.append(f"its items of these unknown classes are left out: {', '.join(sorted(unknown))}")
    if contents.all_of("WildcardBase"):
        level.guesses.append("each base that gives one of several items always gives the first")


def _pickup_class(contents: Contents, actor: LevelActor) -> str:
    """Return the class of the pickup that an actor is, or gives."""
    for name, ending in (("WeaponType", "Pickup"), ("PickupClasses", ""), ("PowerUp", "")):
        if (reference := actor.properties.reference(name)) != NOTHING:
            return plain(contents.library.level.entry(reference).name) + ending
    return next((given for base, given in GIVEN_BY_BASE.items() if actor.is_a(base)), actor.class_name)
