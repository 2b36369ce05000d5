"""Copies the state of many matches at once into plain arrays, for learners that may see the whole game."""

from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import AMMO_LIMITS
from gamebots_sim.level import Level

OF_PAWN = ("alive", "location", "velocity", "yaw", "pitch", "health", "armor", "score", "team")


class Worlds(NamedTuple):
    """The state of all of a session's matches. The first axis of every array is the match.

    Attributes:
        times: The game seconds since each match began.
        seats: Arrays by name, whose second axis is the seat: `alive`, `location`, `velocity`, `yaw`, `pitch`, `health`,
            `armor`, `score`, `team`, `firing`, `weapon`, `udamage` (the game seconds of double damage left) and `ammo`
            (each weapon's ammo as a share of its limit).
        has_shot: For each of the first few places in the list of projectiles, whether it holds a projectile.
        shot_places: The locations of those projectiles, in UU.
        shot_velocities: Their velocities, in UU per game second.
        item_waits: The game seconds until each item respawns, or 0 if it is there.
        lift_heights: How far each lift's platform is above its lowest position, in UU.
        flag_states: The `FlagState` of the red and of the blue flag.
        flag_places: Where those flags are, in UU.
        team_scores: The red and the blue team's scores.
    """

    times: Array
    seats: dict[str, Array]
    has_shot: Array
    shot_places: Array
    shot_velocities: Array
    item_waits: Array
    lift_heights: Array
    flag_states: Array
    flag_places: Array
    team_scores: Array


def take_worlds(games: Array, level: Level, periods: Array, seats: int, shots: int) -> Worlds:
    """Copy the state of these matches, with the first `seats` players and the first `shots` projectiles of each.

    `periods` has each match's tick length in game seconds. A player counts as firing if it fired within the last tick.
    """
    pawns, times, flights = games["pawns"][:, :seats], games["time"].copy(), games["projectiles"][:, :shots]
    arms, lifts = pawns["arms"], games["movers"][:, : len(level.lifts)]
    of_seats = {name: pawns[name].copy() for name in OF_PAWN} | {
        "udamage": np.maximum(pawns["udamage_until"] - times[:, None], 0.0),
        "firing": arms["fired_at"] > np.maximum(times - periods, 0.0)[:, None],
        "weapon": arms["weapon"].copy(),
        "ammo": (arms["owned"] != 0) * arms["ammo"][..., 0] / np.maximum(np.asarray(AMMO_LIMITS)[:, 0], 1),
    }
    return Worlds(
        times,
        of_seats,
        np.arange(shots) < games["projectile_count"][:, None],
        flights["location"].copy(),
        flights["velocity"].copy(),
        np.maximum(games["items"]["back_at"][:, : len(level.items)] - times[:, None], 0.0),
        lifts["high"][..., 2] - np.array([lift.low[2] for lift in level.lifts]),
        games["contest"]["team_flags"]["state"].copy(),
        games["contest"]["team_flags"]["location"].copy(),
        games["contest"]["team_scores"].copy(),
    )
