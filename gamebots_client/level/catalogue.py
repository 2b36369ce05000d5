"""The game's weapons, pickups and projectiles, by number and by class name, and the size and speed of a body."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import INT, REAL, record, table

BODY_RADIUS = 25.0  # In Unreal units (UU), like every length.
BODY_HALF_HEIGHT = 44.0
CROUCHED_HALF_HEIGHT = 29.0
EYE_HEIGHT = 38.0  # The eye is this far above the body's centre.
CROUCHED_EYE_HEIGHT = 19.0
RUN_SPEED = 440.0  # In UU/s.
DODGE_INTERVAL = 1.0  # A bot may dodge once in this many seconds.
YAW_RATE = 60000  # In rotator units per second.
BATCH_PERIOD = 0.25  # In game seconds.
SCORES_EVERY = 5  # A bot is told the scores once in this many batches, so it learns of a capture up to that late.
TIME_DILATION = 1.1  # This many game seconds pass in a real second, at game speed 1.
PLAYER_SIGHT_RANGE = 12000.0
PLAYER_SIGHT_COSINE = -0.3  # A remote bot sees players up to 107 degrees from where it looks.
HEARING_RANGE = 2000.0  # Gunfire and pickups are assumed to be heard this far.
NOISE_INTERVAL = 1.0  # A bot hears one source at most once in this many seconds.
FULL_HEALTH = 100
MAX_HEALTH = 199
MAX_ARMOR = 150
MAX_SMALL_ARMOR = 50


class WeaponFacts(NamedTuple):
    """The names and the ammo of one weapon.

    Each amount is a pair: the primary ammo, and the secondary ammo if that has a pool of its own.

    Attributes:
        name: Our name for the weapon.
        class_name: The game's class for the weapon.
        ammo_class: The game's class for its ammo.
        initial: The ammo that comes with the weapon.
        limit: The most ammo that a player can carry.
        pack: The ammo that an ammo pickup gives.
    """

    name: str
    class_name: str
    ammo_class: str
    initial: tuple[int, int]
    limit: tuple[int, int]
    pack: tuple[int, int]


WEAPONS = (
    WeaponFacts("shield_gun", "XWeapons.ShieldGun", "XWeapons.ShieldAmmo", (100, 0), (100, 0), (0, 0)),
    WeaponFacts("assault_rifle", "XWeapons.AssaultRifle", "XWeapons.AssaultAmmo", (100, 4), (200, 8), (50, 4)),
    WeaponFacts("bio_rifle", "XWeapons.BioRifle", "XWeapons.BioAmmo", (20, 0), (50, 0), (20, 0)),
    WeaponFacts("shock_rifle", "XWeapons.ShockRifle", "XWeapons.ShockAmmo", (20, 0), (50, 0), (10, 0)),
    WeaponFacts("link_gun", "XWeapons.LinkGun", "XWeapons.LinkAmmo", (70, 0), (220, 0), (50, 0)),
    WeaponFacts("minigun", "XWeapons.Minigun", "XWeapons.MinigunAmmo", (150, 0), (300, 0), (50, 0)),
    WeaponFacts("flak_cannon", "XWeapons.FlakCannon", "XWeapons.FlakAmmo", (15, 0), (35, 0), (10, 0)),
    WeaponFacts("rocket_launcher", "XWeapons.RocketLauncher", "XWeapons.RocketAmmo", (12, 0), (30, 0), (9, 0)),
    WeaponFacts("lightning_gun", "XWeapons.SniperRifle", "XWeapons.SniperAmmo", (15, 0), (40, 0), (10, 0)),
    WeaponFacts(
        "sniper_rifle", "UTClassic.ClassicSniperRifle", "UTClassic.ClassicSniperAmmo", (15, 0), (35, 0), (10, 0)
    ),
    WeaponFacts("redeemer", "XWeapons.Redeemer", "XWeapons.RedeemerAmmo", (1, 0), (1, 0), (0, 0)),
    WeaponFacts("ion_painter", "XWeapons.Painter", "XWeapons.BallAmmo", (1, 0), (1, 0), (0, 0)),
)
WEAPON_COUNT = len(WEAPONS)
WEAPON_NAMES = tuple(weapon.name for weapon in WEAPONS)
NO_WEAPON = -1
SHIELD_GUN, ASSAULT_RIFLE, BIO_RIFLE, SHOCK_RIFLE, LINK_GUN, MINIGUN = range(6)
FLAK_CANNON, ROCKET_LAUNCHER, LIGHTNING_GUN, SNIPER_RIFLE, REDEEMER, ION_PAINTER = range(6, 12)
STARTING_WEAPONS = (ASSAULT_RIFLE, SHIELD_GUN)
AMMO_LIMITS = np.array([weapon.limit for weapon in WEAPONS], INT)


class Category(IntEnum):
    """The broad kinds of pickup. UDAMAGE is double damage."""

    WEAPON = 0
    AMMO = 1
    HEALTH = 2
    ARMOR = 3
    UDAMAGE = 4
    ADRENALINE = 5


class PickupFacts(NamedTuple):
    """What one kind of pickup gives, and how it behaves.

    Attributes:
        name: Our name for the pickup.
        class_name: The game's class for it.
        category: Its broad kind.
        amount: The ammo, health, armor or adrenaline that it gives, or the seconds of double damage.
        respawn: The game seconds until it reappears after being taken.
        first: The game seconds from the start of a match until it first appears.
        radius: The radius of the cylinder that a player must touch to take it, in UU.
        half_height: Half the height of that cylinder, in UU.
        weapon: The number of the weapon that it gives or supplies, or NO_WEAPON.
        second_amount: The secondary ammo that it gives.
        ceiling: The most that a health pickup raises health to.
    """

    name: str
    class_name: str
    category: Category
    amount: int
    respawn: float = 30.0
    first: float = 0.0
    radius: float = 32.0
    half_height: float = 23.0
    weapon: int = NO_WEAPON
    second_amount: int = 0
    ceiling: int = 0


def _weapon_pickup(number: int) -> PickupFacts:
    weapon = WEAPONS[number]
    respawn, first = (120.0, 30.0) if number in (REDEEMER, ION_PAINTER) else (30.0, 0.0)
    amount, second = weapon.initial
    class_name = weapon.class_name + "Pickup"
    return PickupFacts(weapon.name, class_name, Category.WEAPON, amount, respawn, first, 36.0, 30.0, number, second)


def _ammo_pickup(number: int) -> PickupFacts:
    weapon = WEAPONS[number]
    name = weapon.name.split("_")[0] + "_ammo"
    amount, second = weapon.pack
    return PickupFacts(name, weapon.ammo_class + "Pickup", Category.AMMO, amount, 30.0, 0.0, 22.0, 20.0, number, second)


# The weapons come first, so a weapon's pickup has the same number as the weapon.
PICKUPS = (
    *[_weapon_pickup(number) for number in range(WEAPON_COUNT)],
    *[_ammo_pickup(number) for number, weapon in enumerate(WEAPONS) if weapon.pack[0]],
    PickupFacts("health", "XPickups.HealthPack", Category.HEALTH, 25, ceiling=FULL_HEALTH),
    PickupFacts("mini_health", "XPickups.MiniHealthPack", Category.HEALTH, 5, radius=24.0, ceiling=MAX_HEALTH),
    PickupFacts("super_health", "XPickups.SuperHealthPack", Category.HEALTH, 100, 60.0, 30.0, 42.0, ceiling=MAX_HEALTH),
    PickupFacts("shield", "XPickups.ShieldPack", Category.ARMOR, 50, 30.0, 30.0),
    PickupFacts("super_shield", "XPickups.SuperShieldPack", Category.ARMOR, 100, 60.0, 30.0),
    PickupFacts("udamage", "XPickups.UDamagePack", Category.UDAMAGE, 30, 90.0, 30.0),
    PickupFacts("adrenaline", "XPickups.AdrenalinePickup", Category.ADRENALINE, 2),
)
PICKUP_NAMES = tuple(pickup.name for pickup in PICKUPS)
HEALTH_PACK = PICKUP_NAMES.index("health")
SHIELD_PACK = PICKUP_NAMES.index("shield")

_PICKUP_ROW = record(
    category=INT,
    amount=INT,
    respawn=REAL,
    first=REAL,
    radius=REAL,
    half_height=REAL,
    weapon=INT,
    second_amount=INT,
    ceiling=INT,
)
# PICKUPS as an array, which kernels can read.
PICKUP_TABLE = table(
    _PICKUP_ROW, [{name: getattr(pickup, name) for name in _PICKUP_ROW.names or ()} for pickup in PICKUPS]
)

PROJECTILE_CLASSES = tuple(
    "XWeapons." + name
    for name in (
        "Grenade", "BioGlob", "ShockProjectile", "LinkProjectile",
        "FlakChunk", "FlakShell", "RocketProj", "RedeemerProjectile",
    )
)  # fmt: skip
GRENADE, BIO_GLOB, SHOCK_BALL, LINK_PLASMA, FLAK_CHUNK, FLAK_SHELL, ROCKET, WARHEAD = range(8)

# The game itself spells some classes in more than one way, so case is ignored.
_WEAPON_BY_CLASS = {weapon.class_name.lower(): number for number, weapon in enumerate(WEAPONS)}
_WEAPON_BY_OBJECT = {name.partition(".")[2]: number for name, number in _WEAPON_BY_CLASS.items()}
_PICKUP_BY_CLASS = {pickup.class_name.lower(): number for number, pickup in enumerate(PICKUPS)}
_PROJECTILE_BY_CLASS = {name.lower(): number for number, name in enumerate(PROJECTILE_CLASSES)}


def weapon_of(class_name: str) -> int:
    """Return the number of the weapon with this class name, or -1 if there is none."""
    return _WEAPON_BY_CLASS.get(class_name.lower(), -1)


def pickup_of(class_name: str) -> int:
    """Return the number of the pickup with this class name, or -1 if there is none."""
    return _PICKUP_BY_CLASS.get(class_name.lower(), -1)


def projectile_of(class_name: str) -> int:
    """Return the number of the projectile with this class name, or -1 if there is none."""
    return _PROJECTILE_BY_CLASS.get(class_name.lower(), -1)


def weapon_named(name: str) -> int:
    """Return a weapon's number from its class name or from an inventory id, or -1 if it is unknown.

    An observer is given inventory ids, such as DM-X.FlakCannon2, where a bot is given class names.
    """
    number = weapon_of(name)
    return number if number >= 0 else _WEAPON_BY_OBJECT.get(name.rpartition(".")[2].rstrip("0123456789").lower(), -1)
