"""Sensors of the bot itself: constants, health, armor, weapons, ammo and what just happened to it."""

from gamebots_client.kernels.jit import kernel
from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import (
    ASSAULT_RIFLE,
    FULL_HEALTH,
    MAX_SMALL_ARMOR,
    REDEEMER,
    WEAPON_COUNT,
    WEAPON_NAMES,
)
from gamebots_client.play.percepts import is_loaded
from sensors.bank import Reader, Sensor, SensorBank

HEALTH_SCALE = 200.0  # This is the thesis's round figure for the most health.
SUPER_ARMOR_SCALE = 100.0


class Constants(Sensor, name="constants"):
    def signals(self) -> list[str]:
        return ["zero", "half", "one"]

    def reader(self, bank: SensorBank) -> Reader:
        return _read_constants


@kernel
def _read_constants(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        out[row, 0], out[row, 1], out[row, 2] = 0.0, 0.5, 1.0


class Vitals(Sensor, name="vitals"):
    def signals(self) -> list[str]:
        return ["health", "small_armor", "super_armor"]

    def reader(self, bank: SensorBank) -> Reader:
        return _read_vitals


@kernel
def _read_vitals(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        out[row, 0] = percept.health / HEALTH_SCALE
        out[row, 1] = percept.small_armor / MAX_SMALL_ARMOR
        out[row, 2] = min((percept.armor - percept.small_armor) / SUPER_ARMOR_SCALE, 1.0)


class ActiveWeapon(Sensor, name="active_weapon"):
    def signals(self) -> list[str]:
        return [f"holding.{name}" for name in WEAPON_NAMES]

    def reader(self, bank: SensorBank) -> Reader:
        return _read_active_weapon


@kernel
def _read_active_weapon(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        for weapon in range(WEAPON_COUNT):
            out[row, weapon] = weapon == percepts[row].weapon


class Ammo(Sensor, name="ammo"):
    """Where both modes share a pool the secondary repeats the primary, as in the thesis."""

    def signals(self) -> list[str]:
        return [f"{mode}_ammo.{name}" for mode in ("primary", "secondary") for name in WEAPON_NAMES]

    def reader(self, bank: SensorBank) -> Reader:
        return _read_ammo


@kernel
def _read_ammo(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        for weapon in range(WEAPON_COUNT):
            secondary_pool = 1 if weapon == ASSAULT_RIFLE else 0
            for mode, pool in enumerate((0, secondary_pool)):
                share = min(percept.ammo[weapon, pool] / percept.ammo_limit[weapon, pool], 1.0)
                out[row, mode * WEAPON_COUNT + weapon] = share if percept.owned[weapon] else 0.0


class Weapon(Sensor, name="weapon"):
    """The held weapon as one signal, and its ammo as another."""

    def signals(self) -> list[str]:
        return ["weapon", "weapon_ammo"]

    def reader(self, bank: SensorBank) -> Reader:
        return _read_weapon


@kernel
def _read_weapon(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        weapon = max(percept.weapon, 0)
        out[row, 0] = weapon / (WEAPON_COUNT - 1)
        out[row, 1] = min(percept.ammo[weapon, 0] / percept.ammo_limit[weapon, 0], 1.0)


class Condition(Sensor, name="condition"):
    """Each signal is near zero when all is well, so that it disturbs a network only when it matters."""

    def signals(self) -> list[str]:
        return ["wounded", "unarmed", "just_hurt", "just_hit_wall"]

    def reader(self, bank: SensorBank) -> Reader:
        return _read_condition


@kernel
def _read_condition(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        guns = 0
        for weapon in range(ASSAULT_RIFLE + 1, REDEEMER):
            if is_loaded(percept, weapon):
                guns += 1
        out[row, 0] = max(1.0 - (percept.health + percept.armor / 2) / FULL_HEALTH, 0.0)
        out[row, 1] = 1.0 / (1 + guns) ** 2
        out[row, 2] = percept.news.hurt
        out[row, 3] = percept.news.hit_wall


class Arsenal(Sensor, name="arsenal"):
    """For each weapon, 1 if the bot has it loaded. The last signal is 1 while its damage is doubled."""

    def signals(self) -> list[str]:
        return [*[f"loaded.{name}" for name in WEAPON_NAMES], "double_damage"]

    def reader(self, bank: SensorBank) -> Reader:
        return _read_arsenal


@kernel
def _read_arsenal(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        for weapon in range(WEAPON_COUNT):
            out[row, weapon] = is_loaded(percept, weapon)
        out[row, WEAPON_COUNT] = percept.udamage_until > percept.time
