"""The page of weapons and pickups, whose numbers come from the tables that the simulator itself uses."""

from collections.abc import Iterator

from docgen import markdown
from docgen.markdown import code
from docgen.page import Page, fill
from gamebots_client.kernels.records import Record
from gamebots_client.level import catalogue
from gamebots_client.level.catalogue import Category, PickupFacts
from gamebots_sim.weapons.tables import FIRE_MODES, FLIGHTS, HAMMER_DAMAGE, Firing

PATH = "reference/weapons.md"


def pages() -> list[Page]:
    """Make the page."""
    body = fill(
        "weapons",
        weapons=markdown.table(
            ["Number", "Weapon", "Ammo that it comes with", "Most ammo", "Its ammo pack"], _weapon_rows()
        ),
        fire_modes=markdown.table(
            ["Weapon", "Fire", "Damage", "Seconds between shots", "How the shot travels"], _fire_mode_rows()
        ),
        pickups=markdown.table(["Pickup", "What it gives", "First appears after", "Reappears after"], _pickup_rows()),
    )
    return [Page(PATH, "gamebots_client/level/catalogue.py and gamebots_sim/weapons/tables.py", body)]


def _weapon_rows() -> Iterator[list[str]]:
    packs = {pickup.weapon: code(pickup.name) for pickup in catalogue.PICKUPS if pickup.category is Category.AMMO}
    for number, weapon in enumerate(catalogue.WEAPONS):
        yield [str(number), code(weapon.name), _ammo(*weapon.initial), _ammo(*weapon.limit), packs.get(number, "None")]


def _ammo(primary: int, grenades: int) -> str:
    return f"{primary} and {grenades} grenades" if grenades else str(primary)


def _fire_mode_rows() -> Iterator[list[str]]:
    for weapon, modes in zip(catalogue.WEAPONS, FIRE_MODES):
        for label, mode in zip(("Primary", "Secondary"), modes):
            if mode["firing"] in (Firing.NOTHING, Firing.SHIELD):
                continue
            fire = f"{label}, charged" if mode["charged"] else label
            yield [code(weapon.name), fire, _damage(mode), f"{mode['interval']:.2f}", _travel(mode)]


def _damage(mode: Record) -> str:
    if mode["firing"] == Firing.HAMMER:
        least, most = HAMMER_DAMAGE
        return f"{least:g} to {most:g}"
    if mode["firing"] == Firing.LAUNCH:
        damage = FLIGHTS[mode["projectile"]]["damage"]
        return f"{damage} for each of {mode['count']}" if mode["count"] > 1 else str(damage)
    if mode["head_damage"]:
        return f"{mode['damage']}, or {mode['head_damage']} to the head"
    if mode["damage_range"]:
        return f"{mode['damage']} to {mode['damage'] + mode['damage_range']}"
    return str(mode["damage"])


def _travel(mode: Record) -> str:
    if mode["firing"] != Firing.LAUNCH:
        return f"Hits at once, up to {mode['reach']:,.0f} UU away"
    flight = FLIGHTS[mode["projectile"]]
    text = f"{'Lobbed' if flight['lobbed'] else 'Flies'} at {flight['speed']:,.0f} UU/s"
    return f"{text}, with a splash of {flight['splash']:,.0f} UU" if flight["splash"] else text


def _pickup_rows() -> Iterator[list[str]]:
    for pickup in catalogue.PICKUPS:
        yield [code(pickup.name), _gift(pickup), f"{pickup.first:g} s", f"{pickup.respawn:g} s"]


def _gift(pickup: PickupFacts) -> str:
    gifts = {
        Category.WEAPON: "The weapon, with its ammo",
        Category.AMMO: f"Ammo: {_ammo(pickup.amount, pickup.second_amount)}",
        Category.HEALTH: f"{pickup.amount} health, up to {pickup.ceiling}",
        Category.ARMOR: f"{pickup.amount} armor",
        Category.UDAMAGE: f"Double damage for {pickup.amount} s",
        Category.ADRENALINE: f"{pickup.amount} adrenaline",
    }
    return gifts[pickup.category]
