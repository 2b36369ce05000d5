"""The numbers of every fire mode, projectile and kind of damage. Lengths are in UU and times in game seconds."""

import math
from enum import IntEnum
from typing import Any

import numpy as np

from gamebots_client.kernels.records import BOOL, INT, REAL, record, table
from gamebots_client.level import catalogue

PRIMARY, SECONDARY = 0, 1

DamageType = IntEnum(
    "DamageType",
    "ShieldImpact AssaultBullet AssaultGrenade BioGlob ShockBeam ShockBall ShockCombo LinkPlasma LinkShaft "
    "MinigunBullet MinigunAlt FlakChunk FlakShell Rocket SniperShot SniperHeadShot Redeemer ClassicSniper "
    "ClassicHeadshot Fell FellLava Crushed Suicided Verdict Drowned",
    start=0,
)


def damage_class(damage_type: int) -> str:
    """Return the class name by which the protocol reports a DamageType, such as `XWeapons.DamTypeRocket`."""
    name = DamageType(damage_type).name
    if damage_type >= DamageType.Fell:
        return f"Engine.{name}"
    return f"{'UTClassic' if name.startswith('Classic') else 'XWeapons'}.DamType{name}"


class Firing(IntEnum):
    """What a fire mode does when its trigger is pulled."""

    NOTHING = 0  # A zoom, or an Ion Painter with no satellite.
    HITSCAN = 1  # A shot that hits at once.
    LAUNCH = 2  # A projectile.
    HAMMER = 3  # The Shield Gun's blow.
    SHIELD = 4  # The Shield Gun's shield.


MODE = record(
    firing=INT,
    interval=REAL,  # The time between two shots.
    cost=INT,  # The ammo that a shot uses.
    pool=INT,  # Which of the weapon's two ammo pools it uses.
    aim_error=REAL,  # Rotator units, before the factors for skill and motion.
    spin_up=REAL,  # The time from the pull of the trigger to the first shot.
    # A charged mode fires when the trigger is released, or after `max_hold`. It loads another round every `load_time`.
    charged=BOOL,
    load_time=REAL,
    max_load=INT,
    max_hold=REAL,
    # For hitscan modes.
    damage_type=INT,
    damage=INT,
    damage_range=INT,  # Half of the time, a random whole number up to this is added to the damage.
    head_type=INT,
    head_damage=INT,
    spread=REAL,
    spread_growth=REAL,
    spread_limit=REAL,
    reach=REAL,
    momentum=REAL,
    # For modes that launch projectiles.
    projectile=INT,
    count=INT,
)


def _mode(firing: Firing, interval: float, **rest: Any) -> dict[str, Any]:
    usual = {"cost": 1, "aim_error": 600, "max_hold": np.inf, "max_load": 1}
    return {"firing": firing, "interval": interval, **usual, **rest}


def _hitscan(damage_type: DamageType, damage: int, interval: float, reach: float, **rest: Any) -> dict[str, Any]:
    return _mode(Firing.HITSCAN, interval, damage_type=damage_type, damage=damage, reach=reach, **rest)


def _launch(projectile: int, interval: float, count: int = 1, **rest: Any) -> dict[str, Any]:
    return _mode(Firing.LAUNCH, interval, projectile=projectile, count=count, **rest)


_IDLE = _mode(Firing.NOTHING, 0.0, cost=0)
# Indexed by weapon, in the catalogue's order, and then by PRIMARY or SECONDARY.
# fmt: off
FIRE_MODES = table(MODE, [
    _mode(Firing.HAMMER, 0.6, cost=0, charged=True, reach=112),
    _mode(Firing.SHIELD, 0.0, cost=15),
    _hitscan(DamageType.AssaultBullet, 7, 0.16, 10000, spread=0.02, spread_growth=0.02, spread_limit=0.12,
             aim_error=800),
    _launch(catalogue.GRENADE, 0.8125, pool=1, charged=True),
    _launch(catalogue.BIO_GLOB, 0.33),
    _launch(catalogue.BIO_GLOB, 0.33, charged=True, load_time=0.25, max_load=10),
    _hitscan(DamageType.ShockBeam, 45, 0.7, 17000, momentum=60000, aim_error=700),
    _launch(catalogue.SHOCK_BALL, 0.6),
    _launch(catalogue.LINK_PLASMA, 0.2, cost=2),
    _hitscan(DamageType.LinkShaft, 9, 0.12, 1100, momentum=2000),
    _hitscan(DamageType.MinigunBullet, 7, 1 / 15, 10000, damage_range=1, spread=0.08, spin_up=0.27, aim_error=900),
    _hitscan(DamageType.MinigunAlt, 14, 0.2, 10000, damage_range=2, spread=0.03, spin_up=0.15, aim_error=900),
    _launch(catalogue.FLAK_CHUNK, 0.8947, count=9),
    _launch(catalogue.FLAK_SHELL, 1.11),
    _launch(catalogue.ROCKET, 0.9),
    _launch(catalogue.ROCKET, 0.95, charged=True, load_time=0.95, max_load=3, max_hold=2.3),
    _hitscan(DamageType.SniperShot, 70, 1.6, 17000, momentum=1, head_type=DamageType.SniperHeadShot, head_damage=140,
             aim_error=850),
    _IDLE,
    _hitscan(DamageType.ClassicSniper, 60, 1.33, 17000, momentum=1, head_type=DamageType.ClassicHeadshot,
             head_damage=120, aim_error=850),
    _IDLE,
    _launch(catalogue.WARHEAD, 1.0),
    _launch(catalogue.WARHEAD, 1.0),
    _IDLE,
    _IDLE,
]).reshape(-1, 2)
# The judging gun's two modes are identical to an onlooker. Its interval and its reach are assumed.
JUDGING_MODES = table(MODE, [_hitscan(DamageType.Verdict, 0, 1.0, 17000, cost=0)] * 2)
VERDICT_POINTS = 10
JUDGING_DAMAGE = 0.4  # In a match with the judging gun, other weapons do this share of their damage.

FLIGHT = record(
    damage_type=INT, damage=INT, speed=REAL, lobbed=BOOL, splash=REAL, momentum=REAL, life=REAL, width=REAL, muzzle=REAL
)
# A row for each kind of projectile, in the catalogue's order. `splash` is the blast's radius, and `muzzle` is how far
# from the eye it starts. A grenade's life counts from its first bounce, and a glob's from its landing.
FLIGHTS = np.array([
    (DamageType.AssaultGrenade, 70, 1600, True, 220, 75000, 2.0, 0, 22),
    (DamageType.BioGlob, 39, 2000, True, 120, 40000, 2.25, 2, 22),
    (DamageType.ShockBall, 45, 1150, False, 150, 70000, 10, 10, 22),
    (DamageType.LinkPlasma, 30, 1000, False, 0, 0, 3, 0, 22),
    (DamageType.FlakChunk, 13, 2500, False, 0, 10000, 2.7, 0, 22),
    (DamageType.FlakShell, 90, 1200, True, 220, 75000, 6, 0, 22),
    (DamageType.Rocket, 90, 1350, False, 220, 50000, 8, 0, 22),
    (DamageType.Redeemer, 250, 1000, False, 2000, 200000, 20, 24, 100),
], FLIGHT)
# fmt: on

# The times to lower and to raise each weapon, and the share of the last shot's interval that must pass before lowering.
HANDLING = table(record(down=REAL, up=REAL, settle=REAL), [{"down": 0.33, "up": 0.33, "settle": 0.5}] * len(FIRE_MODES))
HANDLING[catalogue.LIGHTNING_GUN] = (0.33, 0.36, 0.25)
HANDLING[catalogue.SNIPER_RIFLE] = (0.58, 0.6, 0.5)
HANDLING[catalogue.REDEEMER] = (0.45, 0.675, 0.5)

# The order of preference for `CHANGEWEAPON {Id Best}`, and for when a weapon runs out of ammo. It is assumed.
BEST_FIRST = (
    catalogue.FLAK_CANNON,
    catalogue.ROCKET_LAUNCHER,
    catalogue.MINIGUN,
    catalogue.LIGHTNING_GUN,
    catalogue.SNIPER_RIFLE,
    catalogue.LINK_GUN,
    catalogue.SHOCK_RIFLE,
    catalogue.BIO_RIFLE,
    catalogue.ASSAULT_RIFLE,
    catalogue.REDEEMER,
)

HAMMER_DAMAGE = (40.0, 150.0)
HAMMER_MOMENTUM = (65000.0, 100000.0)
HAMMER_CHARGE = (0.4, 2.5)  # Damage and momentum rise from their least to their most between these times of charging.
HAMMER_RECOIL = (8.0, 0.3)  # Striking the level costs the holder the first number plus the second times the damage.
SHIELD_TICK = 0.2  # A unit of charge is spent or regained in this many seconds.
SHIELD_COSINE = 0.37  # The shield covers directions whose cosine with the view is above this.
SHIELD_MOST_BLOCKED = 100
SHIELD_DAMAGE_PER_CHARGE = 2
SHIELD_KNOCKBACK = 1.25
SHIELD_FALL_BLOCK = 20
DUAL_INTERVAL = 0.088  # The time between shots with two Assault Rifles.
SPREAD_RESET = 0.5  # After a pause this long, a weapon's spread is back at its least.
HEAD_RADIUS = 9.0
HEAD_BELOW_TOP = 4.0  # Assumed. It puts the head of a standing player 40 UU above the body's centre.
ARC_COUNT, ARC_REACH, ARC_DAMAGE = 3, 300.0, 35  # The Lightning Gun's secondary arcs.
GRENADE_BOUNCE = (0.5, 0.8)  # A grenade keeps these shares of its speed along the normal and across it.
GRENADE_REST_SPEED = 20.0
GLOB_DAMAGE = (20, 19)  # A bio glob's damage is the first number plus the second times its load.
GLOB_REST_RADIUS = 10.0  # A resting glob's radius is this times the square root of its load.
GLOB_MOST_MERGED = 5
GLOB_KEPT = (2, 4)  # The range of the load that a glob keeps when it lands. The rest scatters.
GLOB_FUSE = 0.15
GLOB_SCATTER_SPEED = 300.0  # Assumed.
LOB_LIFE = 20.0  # A grenade or glob that never lands is assumed to last this long.
BALL_GROWN_AFTER, BALL_GROWN_WIDTH = 0.4, 20.0
COMBO_DAMAGE, COMBO_SPLASH, COMBO_MOMENTUM, COMBO_COST = 200, 275.0, 150000.0, 3
PLASMA_ACCELERATION, PLASMA_TOP_SPEED = 3000.0, 4000.0
CHUNK_SPREAD = 700  # Rotator units.
CHUNK_BOUNCE = 0.65
CHUNK_FADE_AFTER, CHUNK_FADE_RATE, CHUNK_LEAST_DAMAGE = 1.0, 5.0, 5.0
CHUNK_HARMLESS_SPEED = 200.0
SHELL_TOSS = 225.0
SHELL_CHUNKS, SHELL_SCATTER = 6, 16000  # The scatter is in rotator units.
ROCKET_FAN = 1000  # Rotator units between the rockets of a salvo that fans out.
ROCKET_SPIRAL_CHANCE, ROCKET_SPIRAL_RADIUS = 0.65, 8.0  # The radius is assumed.
LOCK_COSINE, LOCK_SECONDS, LOCK_RANGE = math.cos(math.radians(5)), 1.5, 8000.0
HOMING_SHARE, HOMING_INTERVAL = 0.5, 0.1  # At this interval, a rocket adds this share of its speed towards its quarry.
GRENADE_THROW = (850.0, 750.0)  # A person's grenade has the first speed, and gains the second in each second held.
PULSE_TIMES = (0.0, 0.5, 0.7, 0.9, 1.1, 1.3)  # When a warhead's blast pulses come, and below, how far each reaches.
PULSE_RADII = (250.0, 600.0, 950.0, 1300.0, 1650.0, 2000.0)
DIRECT_HIT_FLOOR = 25 / 69  # The least share of a blast that the player who was hit directly takes.
