"""All of a match as one vector, for a centralised critic. No player could know this much."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import FULL_HEALTH, RUN_SPEED, WEAPON_COUNT, WEAPON_NAMES
from gamebots_client.play.flags import FlagState
from gamebots_client.play.modes import BLUE, TEAM_NAMES
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from neatbots.rl.agents import SIGNAL_LIMIT
from neatbots.rl.episodes import Episodes

OF_SEAT = ("alive", "x", "y", "z", "vx", "vy", "vz", "yaw_cos", "yaw_sin", "pitch", "health", "armor", "udamage")
OF_SEAT_LAST = ("firing", "score", "blue")
OF_SHOT = ("there", "x", "y", "z", "vx", "vy", "vz")
OF_FLAG = ("held", "dropped", "x", "y", "z", "team_score")
SHOTS = 8  # The state has this many projectiles.
SCORE_UNIT, WAIT_UNIT, SHOT_SPEED_UNIT, LIFT_UNIT = 20.0, 30.0, 2000.0, 1000.0


class WholeState:
    """Encodes a whole match as a vector of fixed length, whose columns are listed in `names`.

    The vector has room for the items and lifts of whichever of the environment's maps has the most.
    """

    def __init__(self, episodes: Episodes) -> None:
        levels = [load_level(name) for name in episodes.maps]
        self._seats = episodes.seats
        self._seconds = episodes.config.session.seconds
        self._items = max(len(one.items) for one in levels)
        self._lifts = max(len(one.lifts) for one in levels)
        of_seat = (*OF_SEAT, *OF_SEAT_LAST, *[f"{what}.{name}" for what in ("holds", "ammo") for name in WEAPON_NAMES])
        self.names = [
            "time",
            *[f"seat{seat}.{name}" for seat in range(self._seats) for name in of_seat],
            *[f"shot{shot}.{name}" for shot in range(SHOTS) for name in OF_SHOT],
            *[f"item{item}.back_in" for item in range(self._items)],
            *[f"lift{lift}.height" for lift in range(self._lifts)],
        ]
        self._has_flags = episodes.config.game.has_flags
        if self._has_flags:
            self.names += [f"{team}_flag.{name}" for team in TEAM_NAMES for name in OF_FLAG]

    def of(self, session: SimSession) -> Array:
        """Return a row for each match. Positions are from the level's middle, in halves of its longest side."""
        world = session.worlds(self._seats, SHOTS)
        places = session.level.graph.arrays.points["location"]
        middle = (places.min(axis=0) + places.max(axis=0)) / 2
        reach = max(np.ptp(places, axis=0).max() / 2, 1.0)
        seats = world.seats
        count = len(world.times)
        of_seats = [
            seats["alive"],
            (seats["location"] - middle) / reach,
            seats["velocity"] / RUN_SPEED,
            np.cos(seats["yaw"]),
            np.sin(seats["yaw"]),
            seats["pitch"],
            np.maximum(seats["health"], 0) / FULL_HEALTH,
            seats["armor"] / FULL_HEALTH,
            seats["udamage"] / WAIT_UNIT,
            seats["firing"],
            seats["score"] / SCORE_UNIT,
            seats["team"] == BLUE,
            seats["weapon"][..., None] == np.arange(WEAPON_COUNT),
            seats["ammo"],
        ]
        shots = [world.has_shot, (world.shot_places - middle) / reach, world.shot_velocities / SHOT_SPEED_UNIT]
        parts = [
            world.times[:, None] / self._seconds,
            np.dstack(of_seats).reshape(count, -1),
            np.where(world.has_shot[..., None], np.dstack(shots), 0.0).reshape(count, -1),
            np.pad(world.item_waits / WAIT_UNIT, ((0, 0), (0, self._items - world.item_waits.shape[1]))),
            np.pad(world.lift_heights / LIFT_UNIT, ((0, 0), (0, self._lifts - world.lift_heights.shape[1]))),
        ]
        if self._has_flags:
            states = [world.flag_states == state for state in (FlagState.HELD, FlagState.DROPPED)]
            flags = [*states, (world.flag_places - middle) / reach, world.team_scores / SCORE_UNIT]
            parts.append(np.dstack(flags).reshape(count, -1))
        return np.clip(np.hstack(parts), -SIGNAL_LIMIT, SIGNAL_LIMIT).astype(np.float32)
