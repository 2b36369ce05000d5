"""Splits the time of the two main kernels between their jobs, for the profiler.

`perceive` both casts rays and sees, and `run_games` both moves bodies and fires weapons. Each is timed on copies of its
arguments, with and without one of its jobs, and the ratio gives that job's share.
"""

import time
from collections.abc import Callable
from typing import Any

from gamebots_client.kernels.records import Array
from gamebots_client.play.orders import Trigger
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.perception.perceiving import perceive
from gamebots_sim.state.game import NO_MODE
from gamebots_sim.stepping.step import run_games


def time_perception(with_rays: bool, games: Array, geometry: Geometry, due: Array, senses: Array, *out: Array) -> float:
    """Return the real seconds that `perceive` takes on copies of these arguments, with or without the rays.

    If nobody casts rays, the result is 1.0 either way, so that the rays get no share of the time.
    """
    if not senses["ray_count"].any():
        return 1.0
    senses = senses.copy()
    if not with_rays:
        senses["ray_count"] = 0
    return _time(perceive, games.copy(), geometry, due, senses, *[array.copy() for array in out])


def time_physics(with_weapons: bool, games: Array, geometry: Geometry, *others: Array) -> float:
    """Return the real seconds that `run_games` takes on copies of these arguments, with or without the weapons."""
    games, (safe_ground, seconds, orders, due) = games.copy(), others
    orders = orders.copy()
    if not with_weapons:
        games["projectile_count"], orders["trigger"] = 0, Trigger.RELEASE
        games["pawns"]["arms"]["trigger"] = games["pawns"]["arms"]["charging"] = NO_MODE
    return _time(run_games, games, geometry, safe_ground, seconds, orders, due)


def _time(function: Callable[..., Any], *arguments: Any) -> float:
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start
