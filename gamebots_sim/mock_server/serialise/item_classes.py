"""Builds the ITC message, which gives the figures of one kind of pickup. Some bots choose their weapons by them."""

from typing import Any

from gamebots_client.kernels.records import Record
from gamebots_client.level import catalogue
from gamebots_client.level.catalogue import ASSAULT_RIFLE, PICKUPS, PROJECTILE_CLASSES, SHIELD_GUN, WEAPONS, Category
from gamebots_client.protocol import messages
from gamebots_sim.weapons import tables
from gamebots_sim.weapons.tables import FIRE_MODES, FLIGHTS, PRIMARY, SECONDARY, DamageType, Firing, damage_class

CATEGORY_NAMES = {kind: kind.name.title() for kind in Category} | {Category.UDAMAGE: "Other"}


def inventory_class(pickup: int) -> str:
    """Return the class name of the weapon or ammo that a pickup gives, or "None" for any other pickup."""
    return PICKUPS[pickup].class_name.removesuffix("Pickup") if PICKUPS[pickup].weapon >= 0 else "None"


def item_class(pickup: int) -> messages.ItemClass:
    """Build the ITC message of one kind of pickup. Figures that the simulator does not have are left out."""
    facts = PICKUPS[pickup]
    values: dict[str, Any] = {
        "inventory_type": inventory_class(pickup),
        "pickup_type": facts.class_name,
        "item_category": CATEGORY_NAMES[facts.category],
    }
    if facts.category == Category.WEAPON:
        values |= {
            "melee": pickup == SHIELD_GUN,
            "sniping": FIRE_MODES["head_damage"][pickup, PRIMARY] > 0,
            "uses_alt_ammo": pickup == ASSAULT_RIFLE,
        }
        for prefix, number in (("pri", PRIMARY), ("sec", SECONDARY)):
            mode = FIRE_MODES[pickup, number]
            values |= _prefixed(prefix, _firing(mode) | _ammo(pickup, mode) | _projectile(mode))
    elif facts.category == Category.AMMO:
        mode = FIRE_MODES[facts.weapon, PRIMARY]
        values |= {"amount": facts.amount} | _prefixed("pri", _ammo(facts.weapon, mode) | _projectile(mode))
    elif facts.category != Category.UDAMAGE:
        super_heal = facts.ceiling > catalogue.FULL_HEALTH if facts.category == Category.HEALTH else None
        values |= {"amount": facts.amount, "super_heal": super_heal}
    return messages.ItemClass(**values)


def _prefixed(prefix: str, values: dict[str, Any]) -> dict[str, Any]:
    return {f"{prefix}_{name}": value for name, value in values.items()}


def _firing(mode: Record) -> dict[str, Any]:
    launches, flight = mode.firing == Firing.LAUNCH, FLIGHTS[mode.projectile]
    values = {
        "splash_damage": launches and flight["splash"] > 0,
        "tossed": launches and flight["lobbed"],
        "lead_target": launches,
        "instant_hit": mode.firing in (Firing.HITSCAN, Firing.HAMMER),
        "fire_on_release": mode.charged,
        "fire_rate": mode.interval,
        "ammo_per_fire": mode.cost,
        "aim_error": mode.aim_error,
        "spread": mode.spread,
    }
    if mode.firing == Firing.HITSCAN:
        return values | {"damage_min": mode.damage, "damage_max": mode.damage + mode.damage_range}
    if mode.firing == Firing.HAMMER:
        return values | dict(zip(("damage_min", "damage_max"), tables.HAMMER_DAMAGE))
    return values


def _ammo(weapon: int, mode: Record) -> dict[str, Any]:
    facts, flight = WEAPONS[weapon], FLIGHTS[mode.projectile]
    reach = _top_speed(mode.projectile) * flight["life"] if mode.firing == Firing.LAUNCH else mode.reach
    damage_types = {
        Firing.HITSCAN: mode.damage_type,
        Firing.HAMMER: DamageType.ShieldImpact,
        Firing.LAUNCH: flight["damage_type"],
    }
    return {
        "ammo_type": "XWeapons.GrenadeAmmo" if mode.pool else facts.ammo_class,
        "initial_amount": facts.initial[mode.pool],
        "max_amount": facts.limit[mode.pool],
        "max_range": reach,
        "damage_type": damage_class(damage_types[mode.firing]) if mode.firing in damage_types else None,
    }


def _projectile(mode: Record) -> dict[str, Any]:
    if mode.firing != Firing.LAUNCH:
        return {"proj_type": "None"}
    flight = FLIGHTS[mode.projectile]
    return {
        "proj_type": PROJECTILE_CLASSES[mode.projectile],
        "damage": flight["damage"],
        "speed": flight["speed"],
        "max_speed": _top_speed(mode.projectile),
        "life_span": flight["life"],
        "damage_radius": flight["splash"],
        "toss_z": tables.SHELL_TOSS if mode.projectile == catalogue.FLAK_SHELL else 0.0,
    }


def _top_speed(projectile: int) -> float:
    return tables.PLASMA_TOP_SPEED if projectile == catalogue.LINK_PLASMA else float(FLIGHTS["speed"][projectile])
