"""A copy of what a spectator would see of a game, for replays and pages. Taking one changes nothing in the game."""

from typing import NamedTuple

import numpy as np

from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import along, facing
from gamebots_sim import probes
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.state.game import KEPT_KILLS, eye
from gamebots_sim.weapons.tables import MODES, Firing

BEAM_LENGTH = 5000.0  # This is in UU.
_OF_PAWN = {
    "location": VECTOR,
    "velocity": VECTOR,
    "yaw": REAL,
    "pitch": REAL,
    "alive": BOOL,
    "crouched": BOOL,
    "health": INT,
    "score": INT,
    "deaths": INT,
}
POSE = record(**_OF_PAWN, weapon=INT, firing=BOOL)


class Snapshot(NamedTuple):
    time: float
    poses: Array  # There is a POSE for each seat.
    beams: Array  # These are the hitscan shots, as [shot, end, axis].
    projectiles: Array  # These are locations, as [shot, axis].
    items: Array  # This says of each item of the level whether it is there.
    kills: Array  # These are the newest KILL records, the oldest of them first.
    kill_count: int  # This counts all kills so far.

    def kills_since(self, earlier: "Snapshot") -> Array:
        return self.kills[max(len(self.kills) - (self.kill_count - earlier.kill_count), 0) :]


def take_snapshot(game: Record, geometry: Geometry, period: float) -> Snapshot:
    """A player counts as firing if it fired within the last `period` seconds."""
    pawns, time, kill_count = game["pawns"][: game["pawn_count"]], float(game["time"]), int(game["kill_count"])
    poses = np.zeros(len(pawns), POSE)
    for name in _OF_PAWN:
        poses[name] = pawns[name]
    poses["weapon"], poses["firing"] = pawns["arms"]["weapon"], pawns["arms"]["fired_at"] > time - period
    beams = [_beam(game, geometry, pawn) for pawn in pawns[poses["firing"] & poses["alive"]] if _is_hitscan(pawn)]
    return Snapshot(
        time,
        poses,
        np.array(beams).reshape(-1, 2, 3),
        game["projectiles"]["location"][: game["projectile_count"]].copy(),
        game["items"]["back_at"][: game["item_count"]] <= time,
        game["kills"][np.arange(max(kill_count - KEPT_KILLS, 0), kill_count) % KEPT_KILLS],
        kill_count,
    )


def _is_hitscan(pawn: Record) -> bool:
    return bool(MODES["firing"][pawn["arms"]["weapon"], max(pawn["arms"]["trigger"], 0)] == Firing.HITSCAN)


def _beam(game: Record, geometry: Geometry, pawn: Record) -> Array:
    probe = np.zeros(1, probes.PROBE)[0]
    probe["start"], probe["actors"] = eye(pawn), True
    probe["end"] = along(eye(pawn), facing(pawn["arms"]["shot_yaw"], pawn["pitch"]), BEAM_LENGTH)
    probes.probe_line(game, geometry, probe, int(pawn["slot"]))
    return np.array([probe["start"], probe["location"]])
