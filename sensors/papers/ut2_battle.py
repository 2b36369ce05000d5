"""UT^2's sensors of a fight: enemies by pie slice, what is happening, and the weapon in hand."""

import math
from functools import partial

import numpy as np

from gamebots_client.behaviours import threats
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import DEGREE, along, dot, facing, flat_length, length, offset, sub, vec
from gamebots_client.level.catalogue import BODY_HALF_HEIGHT, BODY_RADIUS, WEAPON_COUNT
from gamebots_client.level.weapon_traits import TRAITS, is_sniping
from gamebots_client.play.behaviour_stats import STILL_SPEED
from gamebots_client.play.percepts import NOBODY, Ray, bearing_to, eye_of
from sensors.bank import Reader, Sensor, SensorBank

SLICE_EDGES = np.array([0.0, 5.625, 22.5, 45.0, 90.0, 180.0])  # In degrees from the facing, to each side.
SLICE_REACH = 3000.0  # In UU.
LEDGE_RAYS = [Ray(math.radians(yaw), math.radians(-45), 1000.0) for yaw in (0, 90, 180, -90)]
LEDGE_DEPTH = 200.0  # In UU. A longer ray means a ledge. On a level floor, such a ray is 62 UU long.


class PieSlices(Sensor, name="pie_slices"):
    """The nearness of enemies in each of ten slices around the bot.

    The slices are narrow in front, where aiming needs precision, and wide behind. Their edges lie 5.625, 22.5, 45, 90
    and 180 degrees to each side of the bot's facing. Only enemies in view count.

    Signals:
        slice.left.EDGE (0 to 1): 1 - distance / 3,000 UU for the nearest enemy in the slice that ends EDGE degrees to
            the left, as in `slice.left.22.5`. It is 0 with none.
        slice.right.EDGE (0 to 1): The same on the right.

    Origin:
        UT^2.
    """

    def signals(self) -> list[str]:
        """Return a name for each slice on the left, from front to back, and then on the right."""
        return [f"slice.{side}.{edge:g}" for side in ("left", "right") for edge in SLICE_EDGES[1:]]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which needs no memory or costly percepts."""
        return _read_slices


@kernel
def _read_slices(percepts: Array, rows: Array, out: Array) -> None:
    per_side = len(SLICE_EDGES) - 1
    for row in rows:
        percept = percepts[row]
        out[row, :] = 0.0
        for enemy in percept.players[: percept.player_count]:
            line = offset(percept.location, enemy.location)
            bearing = bearing_to(percept, line) / DEGREE
            number = 0
            while number < per_side - 1 and abs(bearing) > SLICE_EDGES[number + 1]:
                number += 1
            if bearing >= 0:
                number += per_side
            out[row, number] = max(out[row, number], 1.0 - length(line) / SLICE_REACH)


class Battle(Sensor, name="battle"):
    """Seven yes-or-no facts about the present fight.

    Signals:
        crosshair (0 or 1): Whether the bot's line of view passes through an enemy.
        being_hurt (0 or 1): Whether the bot took damage since the last tick.
        moving (0 or 1): Whether the bot is moving at more than 40 UU/s.
        shooting (0 or 1): Whether the bot is firing.
        hitting (0 or 1): Whether the bot hit an enemy since the last tick.
        on_ledge (0 or 1): Whether there is a drop beside the bot: one of four rays, cast 45 degrees below level,
            travels more than 200 UU.
        foe_shooting (0 or 1): Whether the bot's opponent is firing. The opponent is the enemy that the bot has wounded,
            or else its attacker, or else the nearest one in view.

    Origin:
        UT^2.
    """

    def signals(self) -> list[str]:
        """Return the names of the seven facts."""
        return ["crosshair", "being_hurt", "moving", "shooting", "hitting", "on_ledge", "foe_shooting"]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask for the rays that find ledges, and return the reader, which remembers each bot's opponent."""
        return partial(_read_battle, bank.memory(threats.FOE), bank.need_rays(LEDGE_RAYS))


@kernel
def _read_battle(foes: Array, ledge_rays: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        on_ledge = False
        foe = threats.choose_foe(foes[row], percept)
        for ray in ledge_rays:
            if percept.rays[ray] > LEDGE_DEPTH:
                on_ledge = True
        out[row, 0] = _has_in_crosshair(percept)
        out[row, 1] = percept.news.hurt
        out[row, 2] = length(vec(percept.velocity)) > STILL_SPEED
        out[row, 3] = percept.shooting
        out[row, 4] = percept.news.hit_enemy
        out[row, 5] = on_ledge
        out[row, 6] = foe != NOBODY and percept.players[foe].firing > 0


@inner
def _has_in_crosshair(percept: Record) -> bool:
    eye = eye_of(percept)
    view = facing(percept.yaw, percept.pitch)
    for enemy in percept.players[: percept.player_count]:
        ahead = dot(sub(vec(enemy.location), eye), view)
        miss = sub(along(eye, view, ahead), vec(enemy.location))
        if ahead > 0 and flat_length(miss) < BODY_RADIUS and abs(miss[2]) < BODY_HALF_HEIGHT:
            return True
    return False


class WeaponTraits(Sensor, name="weapon_traits"):
    """What the held weapon is like, so that a network can treat similar weapons alike.

    Each rate, start-up time and damage is a share of the greatest that any weapon has. A mode that fires nothing, such
    as a zoom, reads 0.

    Signals:
        sniping (0 or 1): Whether the weapon is the Lightning Gun or the Sniper Rifle.
        splash (0 or 1): Whether either of its modes does splash damage.
        rate.fire (0 to 1): The primary mode's rate of fire.
        rate.alt_fire (0 to 1): The secondary mode's rate of fire.
        start_up.fire (0 to 1): The time that the primary mode takes to charge or spin up.
        start_up.alt_fire (0 to 1): The same for the secondary mode.
        damage.fire (0 to 1): The damage of one fully charged primary shot.
        damage.alt_fire (0 to 1): The same for the secondary mode.

    Origin:
        UT^2.
    """

    def signals(self) -> list[str]:
        """Return two names for the weapon as a whole, and then one for each measure of each mode."""
        measures = [f"{measure}.{mode}" for measure in ("rate", "start_up", "damage") for mode in ("fire", "alt_fire")]
        return ["sniping", "splash", *measures]

    def reader(self, bank: SensorBank) -> Reader:
        """Work out every weapon's signals in advance, and return a reader that looks up the held one's."""
        rates = np.divide(1, TRAITS["interval"], out=np.zeros(TRAITS.shape), where=TRAITS["interval"] > 0)
        shares = [measure / measure.max() for measure in (rates, TRAITS["start_up"], TRAITS["damage"])]
        traits = np.column_stack([[*map(is_sniping, range(WEAPON_COUNT))], TRAITS["splash"].any(axis=1), *shares])

        def read(percepts: Array, rows: Array, out: Array) -> None:
            # With no weapon the index is -1, which picks the Ion Painter's row. That row is all zeros.
            out[rows, :] = traits[percepts["weapon"][rows]]

        return read
