"""Sensors for Defend and Gather, the team game of Qualls and Russomanno's paper."""

import math
from functools import partial

from gamebots_client.behaviours.gathering import nearest_resource
from gamebots_client.kernels.jit import inner, kernel
from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import length, offset
from gamebots_client.level.catalogue import FULL_HEALTH
from gamebots_client.level.navgraph import Nav
from gamebots_client.play.percepts import NOBODY, Ray, bearing_to, nearest_player
from sensors.bank import Reader, Sensor, SensorBank

NEAR = 300.0  # A nearness is one half at this many UU.
AMPLE_ENERGY = 25.0  # About the energy that it takes to kill one enemy.
WALL_RANGE = 150.0
DIAGONAL = 0.38  # An enemy is on a side if the cosine of its angle from that side's direction is above this.
SIDES = {"up": 0.0, "down": math.pi, "left": -math.pi / 2, "right": math.pi / 2}


class Gathering(Sensor, name="gathering"):
    """The state of a game of Defend and Gather: energy, resources, threats and wounds.

    In that game, collectors gather energy from resources, and a protector spends it on fighting the enemies.
    docs/reference/games.md has the rules.

    Signals:
        energy.any (0 or 1): Whether the team has any energy.
        energy.level (0 to 1): The team's energy divided by 25, which is about what it takes to kill one enemy.
        resource.any (0 or 1): Whether a resource that can be reached has anything left.
        resource.near (0 to 1): 300 / (300 + the path length in UU) to the nearest such resource, or 0 with none.
        threat.seen (0 or 1): Whether an enemy is in view.
        threat.near (0 to 1): 300 / (300 + the distance in UU) to the nearest enemy in view, or 0 with none.
        threat.several (0 or 1): Whether more than one enemy is in view.
        threat.chasing (0 or 1): Whether some enemy in view is at least as near to the bot as to any teammate in view.
            Enemies chase whoever is nearest.
        wounds (0 to 1): The share of the bot's 100 health that is missing.

    Origin:
        Ours.
    """

    def signals(self) -> list[str]:
        """Return the names of the signals for energy, resources, threats and wounds."""
        threats = [f"threat.{name}" for name in ("seen", "near", "several", "chasing")]
        return ["energy.any", "energy.level", "resource.any", "resource.near", *threats, "wounds"]

    def reader(self, bank: SensorBank) -> Reader:
        """Return the reader, which measures paths on the level's nav graph."""
        return partial(_read_gathering, bank.nav)


@kernel
def _read_gathering(nav: Nav, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        resource, far = nearest_resource(nav, percept)
        enemy = nearest_player(percept)
        out[row, 0] = percept.energy > 0
        out[row, 1] = min(percept.energy / AMPLE_ENERGY, 1.0)
        out[row, 2] = resource != NOBODY
        out[row, 3] = NEAR / (NEAR + far)
        far = math.inf if enemy == NOBODY else length(offset(percept.location, percept.players[enemy].location))
        out[row, 4] = enemy != NOBODY
        out[row, 5] = NEAR / (NEAR + far)
        out[row, 6] = percept.player_count > 1
        out[row, 7] = _is_chased(percept)
        out[row, 8] = 1.0 - percept.health / FULL_HEALTH


@inner
def _is_chased(percept: Record) -> bool:
    """Return whether an enemy in view has no visible teammate nearer to it than the bot, and so would chase the bot."""
    for enemy in percept.players[: percept.player_count]:
        own = length(offset(enemy.location, percept.location))
        is_nearest = True
        for teammate in percept.teammates[: percept.teammate_count]:
            if length(offset(enemy.location, teammate.location)) < own:
                is_nearest = False
        if is_nearest:
            return True
    return False


class FourSides(Sensor, name="four_sides"):
    """Whether there is a wall, and whether there is an enemy, on each of four sides.

    These are the paper's eight inputs. Its game is seen from above, so here "up" means the way that the bot faces. A
    wall counts within 150 UU. An enemy on a diagonal counts for both of its sides.

    Signals:
        wall_up (0 or 1): A wall ahead.
        wall_down (0 or 1): A wall behind.
        wall_left (0 or 1): A wall to the left.
        wall_right (0 or 1): A wall to the right.
        enemy_up (0 or 1): An enemy in view ahead.
        enemy_down (0 or 1): An enemy in view behind.
        enemy_left (0 or 1): An enemy in view to the left.
        enemy_right (0 or 1): An enemy in view to the right.

    Origin:
        The Defend and Gather paper.
    """

    def signals(self) -> list[str]:
        """Return a name for a wall on each side, and then for an enemy on each side."""
        return [f"{what}_{side}" for what in ("wall", "enemy") for side in SIDES]

    def reader(self, bank: SensorBank) -> Reader:
        """Ask for a level ray on each side, and return the reader."""
        return partial(_read_four_sides, bank.need_rays([Ray(yaw, 0.0, WALL_RANGE) for yaw in SIDES.values()]))


@kernel
def _read_four_sides(rays: Array, percepts: Array, rows: Array, out: Array) -> None:
    for row in rows:
        percept = percepts[row]
        for side in range(len(rays)):
            out[row, side] = percept.rays[rays[side]] < WALL_RANGE - 1
            out[row, 4 + side] = 0.0
        for enemy in percept.players[: percept.player_count]:
            bearing = bearing_to(percept, offset(percept.location, enemy.location))
            ahead = math.cos(bearing)
            aside = math.sin(bearing)
            for side, part in enumerate((ahead, -ahead, -aside, aside)):
                if part > DIAGONAL:
                    out[row, 4 + side] = 1.0
