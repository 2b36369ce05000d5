"""Sensors of the bot itself: its health, armor, weapons and ammo, and what just happened to it. Also constants."""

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

HEALTH_SCALE = 200.0  # The thesis's round figure for the most health.
SUPER_ARMOR_SCALE = 100.0


class Constants(Sensor, name="constants"):
    """Three signals that never change.

    By default a network's nodes have no bias, and a link from one of these signals does that job. For example, a link
    from `one` to `forward` keeps the bot running.

    Signals:
        zero (0): Always 0.
        half (0.5): Always 0.5.
        one (1): Always 1.

    Origin:
        The thesis's system.
    """

    def signals(self) -> list[str]:
        """Return each constant's value as its name."""
        return ["zero", "half", "one"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which ignores the percepts."""
        return _read_constants


@kernel
def _read_constants(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        out[row, 0], out[row, 1], out[row, 2] = 0.0, 0.5, 1.0


class Vitals(Sensor, name="vitals"):
    """The bot's health and its two kinds of armor.

    Signals:
        health (0 to 1): Health divided by 200. A bot spawns with 100 health, which reads 0.5.
        small_armor (0 to 1): The armor that came from the small shield pack, divided by 50.
        super_armor (0 to 1): The rest of the armor, divided by 100.

    Origin:
        The thesis's system.
    """

    def signals(self) -> list[str]:
        """Return a name for health and one for each kind of armor."""
        return ["health", "small_armor", "super_armor"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
        return _read_vitals


@kernel
def _read_vitals(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        out[row, 0] = percept.health / HEALTH_SCALE
        out[row, 1] = percept.small_armor / MAX_SMALL_ARMOR
        out[row, 2] = min((percept.armor - percept.small_armor) / SUPER_ARMOR_SCALE, 1.0)


class ActiveWeapon(Sensor, name="active_weapon"):
    """Which weapon the bot is holding, with one signal for each of the 12 weapons.

    Signals:
        holding.WEAPON (0 or 1): Whether the bot is holding this weapon.

    Origin:
        The thesis's system.
    """

    def signals(self) -> list[str]:
        """Return a name for each weapon, in the catalogue's order."""
        return [f"holding.{name}" for name in WEAPON_NAMES]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
        return _read_active_weapon


@kernel
def _read_active_weapon(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        for weapon in range(WEAPON_COUNT):
            out[row, weapon] = weapon == percepts[row].weapon


class Ammo(Sensor, name="ammo"):
    """The ammo that the bot has for each fire mode of each weapon.

    Only the Assault Rifle has separate ammo (grenades) for its secondary mode. For the other weapons the secondary
    signal repeats the primary one, as in the thesis. Both are 0 for a weapon that the bot does not own.

    Signals:
        primary_ammo.WEAPON (0 to 1): The ammo for the primary mode, as a share of the most that a bot can carry.
        secondary_ammo.WEAPON (0 to 1): The same for the secondary mode.

    Origin:
        The thesis's system.
    """

    def signals(self) -> list[str]:
        """Return a name for each weapon's primary ammo, and then for each one's secondary ammo."""
        return [f"{mode}_ammo.{name}" for mode in ("primary", "secondary") for name in WEAPON_NAMES]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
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
    """The held weapon and its ammo, in just two signals.

    It is a compact alternative to the 36 signals of `active_weapon` and `ammo`, and leaves evolution fewer links to
    search.

    Signals:
        weapon (0 to 1): The weapon's position in the list of weapons, from 0 for the Shield Gun to 1 for the Ion
            Painter.
        weapon_ammo (0 to 1): The weapon's primary ammo, as a share of the most that a bot can carry.

    Origin:
        A proposal of the thesis.
    """

    def signals(self) -> list[str]:
        """Return the names of the weapon's number and of its ammo."""
        return ["weapon", "weapon_ammo"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
        return _read_weapon


@kernel
def _read_weapon(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        weapon = max(percept.weapon, 0)
        out[row, 0] = weapon / (WEAPON_COUNT - 1)
        out[row, 1] = min(percept.ammo[weapon, 0] / percept.ammo_limit[weapon, 0], 1.0)


class Condition(Sensor, name="condition"):
    """Four warnings that something is wrong with the bot.

    Each signal is at or near 0 when all is well, so a link from it disturbs the network only when it matters.

    Signals:
        wounded (0 to 1): The share of 100 health that is missing, where a point of armor counts as half a point of
            health.
        unarmed (0 to 1): 1 / (1 + n)², where n is the number of loaded guns. The two starting weapons, the Redeemer and
            the Ion Painter do not count, so it is 1 after spawning and 0.25 with one gun.
        just_hurt (0 or 1): Whether the bot took damage since the last tick.
        just_hit_wall (0 or 1): Whether the bot ran into a wall since the last tick.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return the names of the four warnings."""
        return ["wounded", "unarmed", "just_hurt", "just_hit_wall"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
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


class Surroundings(Sensor, name="surroundings"):
    """Whether the bot is in lava or in water.

    A bot that is hurt cannot tell lava from an enemy's fire without this sensor.

    Signals:
        in_lava (0 or 1): Whether the bot is in a volume that hurts, such as lava or slime.
        in_water (0 or 1): Whether the bot is swimming.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return a name for each kind of volume."""
        return ["in_lava", "in_water"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
        return _read_surroundings


@kernel
def _read_surroundings(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        out[row, 0] = percepts[row].volume_damage > 0
        out[row, 1] = percepts[row].in_water


class Arsenal(Sensor, name="arsenal"):
    """Which weapons the bot could fire, and whether it has double damage.

    Signals:
        loaded.WEAPON (0 or 1): Whether the bot owns this weapon and has primary ammo for it.
        double_damage (0 or 1): Whether the double damage pickup (`udamage`) is in effect.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return a name for each weapon, and then one for double damage."""
        return [*[f"loaded.{name}" for name in WEAPON_NAMES], "double_damage"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
        return _read_arsenal


@kernel
def _read_arsenal(percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        for weapon in range(WEAPON_COUNT):
            out[row, weapon] = is_loaded(percept, weapon)
        out[row, WEAPON_COUNT] = percept.udamage_until > percept.time
