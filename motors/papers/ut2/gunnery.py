"""UT^2's choice of weapon, and the filters that make its shooting like a human's."""

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import INT, Record, record
from gamebots_client.kernels.rng import draw, draw_between
from gamebots_client.kernels.vectors import Vec, along, length, offset, raised, vec
from gamebots_client.level.catalogue import (
    ASSAULT_RIFLE,
    BIO_RIFLE,
    FLAK_CANNON,
    LINK_GUN,
    ROCKET_LAUNCHER,
    SHOCK_RIFLE,
    WEAPON_COUNT,
    WEAPON_NAMES,
)
from gamebots_client.level.weapon_traits import AUTOMATIC_INTERVAL, TRAITS, is_sniping
from gamebots_client.play.orders import WEAPON_REQUEST, Trigger
from motors.papers.scripted_orders import PRIMARY, SECONDARY, shoot_at_player, shoot_at_point, take_up

CLOSE, LONG = 100.0, 2000.0  # In UU.
_LIKED = (  # The weapons in order of preference, at close, middle and long range.
    "minigun link_gun flak_cannon assault_rifle shock_rifle bio_rifle rocket_launcher lightning_gun sniper_rifle",
    "flak_cannon minigun link_gun rocket_launcher shock_rifle lightning_gun sniper_rifle bio_rifle assault_rifle",
    "lightning_gun sniper_rifle shock_rifle rocket_launcher minigun link_gun assault_rifle flak_cannon bio_rifle",
)
WEAPON_TABLE = np.array([[WEAPON_NAMES.index(name) for name in f"{names} redeemer".split()] for names in _LIKED])

RANGE_LIMITS = np.full((WEAPON_COUNT, 2), np.inf)  # In UU, by weapon and mode.
RANGE_LIMITS[FLAK_CANNON], RANGE_LIMITS[BIO_RIFLE] = (2000, 1400), (1200, 1200)
RANGE_LIMITS[LINK_GUN, SECONDARY], RANGE_LIMITS[ASSAULT_RIFLE, SECONDARY] = 1100, 1400
RELEASE_CHANCE, ROCKET_RELEASE_CHANCE = 0.25, 0.15  # The chance of letting a charge go, in each tick.
# The noise on an axis is at most this many UU, per UU of distance and UU/s of relative velocity on that axis.
NOISE = 1e-4
LEAD_SECONDS = 0.5  # A shot leads its target by at most this long.
FEET_DROP = 30.0  # In UU.
LOB_SHORTFALL = 0.15  # A lob falls short by at most this share of the distance.

# `held` is the last tick's Trigger, and `held_at` is the id of the enemy that it was pulled at.
GUNNER = record(rng_state=np.int64, request=WEAPON_REQUEST, held=INT, held_weapon=INT, held_at=INT)


@inner
def choose_weapon(gunner: Record, percept: Record, order: Record, distance: float) -> None:
    """Ask for the best loaded weapon for an enemy at this distance, in UU."""
    band = 1
    if distance < CLOSE:
        band = 0
    elif distance > LONG:
        band = 2
    take_up(gunner.request, percept, order, WEAPON_TABLE[band])


@inner
def shoot(gunner: Record, percept: Record, order: Record, enemy: Record, wanted: bool, mode: int) -> None:
    """Write the trigger and the aim for a shot at an enemy, with a person's habits and errors.

    `wanted` and `mode` are overridden in two cases. Automatic fire goes on for as long as the target stays the same,
    and a charging weapon is held until a random draw releases it.
    """
    weapon = max(percept.weapon, 0)
    if gunner.held >= Trigger.PRIMARY and gunner.held_weapon == weapon and gunner.held_at == enemy.id:
        held = gunner.held - Trigger.PRIMARY.value
        if TRAITS[weapon, held].charged:
            release_chance = ROCKET_RELEASE_CHANCE if weapon == ROCKET_LAUNCHER else RELEASE_CHANCE
            wanted = draw(gunner) >= release_chance
            mode = held
        elif TRAITS[weapon, held].interval <= AUTOMATIC_INTERVAL:
            wanted = True
            mode = held
    if is_sniping(weapon):
        mode = PRIMARY  # The other mode is a zoom.
    line = offset(percept.location, enemy.location)
    trait = TRAITS[weapon, mode]
    if not wanted or length(line) > RANGE_LIMITS[weapon, mode]:
        order.trigger = Trigger.RELEASE.value
    elif trait.lobbed:
        shoot_at_point(order, mode, along(vec(enemy.location), line, -LOB_SHORTFALL * draw(gunner)))
    elif weapon == ROCKET_LAUNCHER or (weapon == SHOCK_RIFLE and mode == SECONDARY):
        shoot_at_point(order, mode, raised(_ahead_of(gunner, enemy), -FEET_DROP if line[2] < 0 else 0.0))
    elif trait.speed == 0 and trait.interval > AUTOMATIC_INTERVAL:
        shoot_at_point(order, mode, noisy_aim(gunner, percept, enemy))
    else:
        shoot_at_player(order, mode, enemy)
    gunner.held_weapon = weapon
    gunner.held_at = enemy.id


@inner
def _ahead_of(gunner: Record, enemy: Record) -> Vec:
    x, y, z = vec(enemy.location)
    east, south, up = vec(enemy.velocity)
    return (
        x + east * LEAD_SECONDS * draw(gunner),
        y + south * LEAD_SECONDS * draw(gunner),
        z + up * LEAD_SECONDS * draw(gunner),
    )


@inner
def noisy_aim(gunner: Record, percept: Record, enemy: Record) -> Vec:
    """Return the enemy's location, with an error that grows with its distance and its speed relative to the bot."""
    most = NOISE * length(offset(percept.location, enemy.location))
    x, y, z = vec(enemy.location)
    east, south, up = offset(percept.velocity, enemy.velocity)
    return (
        x + east * draw_between(gunner, -most, most),
        y + south * draw_between(gunner, -most, most),
        z + up * draw_between(gunner, -most, most),
    )
