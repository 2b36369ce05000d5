"""A copy of what a spectator would see of a game, for replays and pages. Taking one changes nothing in the game."""

from typing import Any, NamedTuple

import numpy as np

from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import along, facing
from gamebots_client.level.catalogue import NO_WEAPON
from gamebots_client.play.modes import MODES
from gamebots_client.play.percepts import NOBODY
from gamebots_sim import probes
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.modes.gather import ENDINGS
from gamebots_sim.state.effects import KEPT_EFFECTS
from gamebots_sim.state.game import KEPT_KILLS, NO_MODE, eye
from gamebots_sim.weapons.tables import FIRE_MODES, LOCK_SECONDS, Firing

BEAM_LENGTH = 5000.0  # This is in UU.
_POSE_FIELDS = {
    "location": VECTOR,
    "yaw": REAL,
    "alive": BOOL,
    "firing": BOOL,
    "health": INT,
    "weapon": INT,
    "score": INT,
    "deaths": INT,
    "pitch": REAL,
    "crouched": BOOL,
    "grounded": BOOL,
    "shielding": BOOL,
    "amplified": BOOL,  # It has double damage.
    "protected": BOOL,  # It has spawn protection.
}
POSE = record(**_POSE_FIELDS)  # One player at one moment. A replay's file has these columns, in this order.
POSE_WITH_VELOCITY = record(**_POSE_FIELDS, velocity=VECTOR)
_OF_PAWN = ("location", "velocity", "yaw", "pitch", "alive", "crouched", "grounded", "health", "score", "deaths")
FLIGHT = record(serial=INT, kind=INT, owner=INT, load=INT, location=VECTOR)
DROPPED = record(weapon=INT, location=VECTOR)


class Snapshot(NamedTuple):
    """What a spectator would see of a game at one moment."""

    time: float
    poses: Array  # There is a POSE_WITH_VELOCITY for each seat.
    beams: Array  # These are the hitscan shots, as [shot, end, axis].
    projectiles: Array  # These are locations, as [shot, axis].
    items: Array  # This says of each item of the level whether it is there.
    kills: Array  # These are the newest KILL records, the oldest of them first.
    kill_count: int  # This counts all kills so far.
    flights: Array  # There is a FLIGHT for each projectile.
    drops: Array  # There is a DROPPED for each weapon that lies about.
    lifts: Array  # This is the height of each lift's platform.
    effects: Array  # These are the newest EFFECT records, in a ring.
    effect_count: int
    game_status: "GameStatus | None" = None  # Only a game with teams has one.

    def effects_since(self, count: int) -> Array:
        """Return the effects since the snapshot whose `effect_count` was `count`."""
        return self.effects[np.arange(max(count, self.effect_count - KEPT_EFFECTS), self.effect_count) % KEPT_EFFECTS]

    def kills_since(self, earlier: "Snapshot") -> Array:
        return self.kills[max(len(self.kills) - (self.kill_count - earlier.kill_count), 0) :]


class GameStatus(NamedTuple):
    """How a game with teams stands. The last three belong to Defend and Gather."""

    teams: list[int]  # This and the next are by seat.
    roles: list[int]
    team_scores: list[int]
    energy: int
    resources: list[int]  # Each of the level's resources has this much left.
    ending: str  # This is empty until the game has ended.


def _game_status(game: Record) -> GameStatus | None:
    if not list(MODES.values())[game["mode"]].has_teams:
        return None
    pawns = game["pawns"][: game["pawn_count"]]
    state = game["contest"]
    return GameStatus(
        teams=pawns["team"].tolist(),
        roles=pawns["role"].tolist(),
        team_scores=state["team_scores"].tolist(),
        energy=int(state["energy"]),
        resources=state["resources"]["left"][: state["resource_count"]].tolist(),
        ending=ENDINGS[state["ending"]] if game["over"] else "",
    )


class Kit(NamedTuple):
    """What a player knows of itself, and others cannot see."""

    health: int
    armor: int
    amplified: float  # Double damage lasts this many more seconds.
    next_weapon: int  # It is changing to this one, or to NO_WEAPON.
    owned: list[int]
    ammo: list[list[int]]  # The axes are [weapon, pool].
    load: int  # A mode that is being charged holds this many shots.
    quarry: int  # The Rocket Launcher is locked on this slot, or on NOBODY.


def take_kit(game: Record, pawn: Record) -> Kit:
    arms = pawn["arms"]
    time = float(game["time"])
    return Kit(
        max(int(pawn["health"]), 0),
        int(pawn["armor"]),
        round(max(float(pawn["udamage_until"]) - time, 0.0), 1),
        int(arms["next_weapon"]),
        arms["owned"].tolist(),
        arms["ammo"].tolist(),
        0 if arms["charging"] == NO_MODE else int(arms["load"]),
        int(arms["quarry"]) if time >= arms["quarry_since"] + LOCK_SECONDS else NOBODY,
    )


def take_snapshot(game: Record, geometry: Geometry, period: float) -> Snapshot:
    """Copy what can be seen of a game. A player counts as firing if it fired within the last `period` seconds."""
    pawns = game["pawns"][: game["pawn_count"]]
    time = float(game["time"])
    kill_count = int(game["kill_count"])
    poses = np.zeros(len(pawns), POSE_WITH_VELOCITY)
    for name in _OF_PAWN:
        poses[name] = pawns[name]
    poses["weapon"] = np.where(pawns["rules"]["unarmed"], NO_WEAPON, pawns["arms"]["weapon"])
    poses["firing"] = pawns["arms"]["fired_at"] > time - period
    poses["shielding"] = pawns["arms"]["shield_up"]
    poses["amplified"] = pawns["udamage_until"] > time
    poses["protected"] = pawns["protected_until"] > time
    flights = game["projectiles"][: game["projectile_count"]]
    drops = game["drops"][: game["drop_count"]]
    beams = [_beam(game, geometry, pawn) for pawn in pawns[poses["firing"] & poses["alive"]] if _is_hitscan(pawn)]
    return Snapshot(
        time,
        poses,
        np.array(beams).reshape(-1, 2, 3),
        flights["location"].copy(),
        game["items"]["back_at"][: game["item_count"]] <= time,
        game["kills"][np.arange(max(kill_count - KEPT_KILLS, 0), kill_count) % KEPT_KILLS],
        kill_count,
        narrowed(flights, FLIGHT),
        narrowed(drops[drops["ends_at"] > time], DROPPED),
        game["lifts"]["high"][: game["lift_count"], 2].copy(),
        game["effects"].view(np.uint8).copy().view(game["effects"].dtype),  # Bytes copy much faster than fields.
        int(game["effect_count"]),
        _game_status(game),
    )


def narrowed(rows: Array, kind: np.dtype[Any]) -> Array:
    """Return a copy of the rows with only the fields of `kind`."""
    narrow = np.zeros(len(rows), kind)
    for name in kind.names or ():
        narrow[name] = rows[name]
    return narrow


def _is_hitscan(pawn: Record) -> bool:
    return bool(FIRE_MODES["firing"][pawn["arms"]["weapon"], max(pawn["arms"]["trigger"], 0)] == Firing.HITSCAN)


def probe_ahead(game: Record, geometry: Geometry, pawn: Record, yaw: float) -> Record:
    """Return the PROBE of a line from the player's eye, at its pitch."""
    probe = np.zeros(1, probes.PROBE)[0]
    probe["actors"] = True
    probe["start"] = eye(pawn)
    probe["end"] = along(eye(pawn), facing(yaw, pawn["pitch"]), BEAM_LENGTH)
    probes.probe_line(game, geometry, probe, int(pawn["slot"]))
    return probe


def _beam(game: Record, geometry: Geometry, pawn: Record) -> Array:
    probe = probe_ahead(game, geometry, pawn, pawn["arms"]["shot_yaw"])
    return np.array([probe["start"], probe["location"]])
