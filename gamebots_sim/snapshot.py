"""A copy of what a spectator would see of a game, for replays and pages. Taking one changes nothing in the game."""

from typing import Any, NamedTuple

import numpy as np

from gamebots_client.kernels.records import BOOL, INT, REAL, VECTOR, Array, Record, record
from gamebots_client.kernels.vectors import Vec, along, facing
from gamebots_client.level.catalogue import NO_WEAPON
from gamebots_client.play.modes import MODES
from gamebots_client.play.percepts import NOBODY
from gamebots_sim import probes
from gamebots_sim.geometry.tree import Geometry
from gamebots_sim.modes.gather import ENDINGS
from gamebots_sim.state.effects import KEPT_EFFECTS
from gamebots_sim.state.game import KEPT_KILLS, NO_MODE, eye
from gamebots_sim.weapons.tables import FIRE_MODES, LOCK_SECONDS, Firing

BEAM_LENGTH = 5000.0  # UU.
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
    "amplified": BOOL,  # The player has double damage.
    "protected": BOOL,  # The player has spawn protection.
}
POSE = record(**_POSE_FIELDS)  # One player at one moment. A replay's file has these columns, in this order.
POSE_WITH_VELOCITY = record(**_POSE_FIELDS, velocity=VECTOR)
_OF_PAWN = ("location", "velocity", "yaw", "pitch", "alive", "crouched", "grounded", "health", "score", "deaths")
FLIGHT = record(serial=INT, kind=INT, owner=INT, load=INT, location=VECTOR)
DROPPED = record(weapon=INT, location=VECTOR)


class Snapshot(NamedTuple):
    """What a spectator would see of a match at one moment. It is a copy, so it stays the same as the match goes on.

    Locations are in UU, and angles in radians. Players are named by their slot, which is their seat's index in the
    match.

    Attributes:
        time: The game seconds since the match began.
        poses: A structured array with a row for each seat. Its fields are `location`, `velocity`, `yaw`, `pitch`,
            `alive`, `health`, `weapon` (an index in the catalogue's `WEAPON_NAMES`, or -1), `score`, `deaths`,
            `crouched`, `grounded`, `firing` (it fired in the last tick), `shielding` (its Shield Gun is raised),
            `amplified` (it has double damage) and `protected` (it has spawn protection).
        beams: The lines of the shots that hit instantly, with one for each player that is firing such a weapon. The
            axes are shot, end (start or finish) and coordinate.
        projectiles: The locations of the projectiles, with a row for each.
        items: For each of the level's items, whether it is there to be picked up.
        kills: The latest 64 kills at most, oldest first. The fields are `time`, `killer` (-1 if the level was the
            cause), `victim`, `damage_type`, `life_seconds` (how long the victim had lived), `location` and
            `killer_location`.
        kill_count: The number of kills in the whole match so far.
        flights: The projectiles in more detail, each with its `serial` number, `kind`, `owner`, `load` (the strength of
            a charged shot) and `location`.
        drops: The dropped weapons, each with its `weapon` and `location`.
        lifts: The height of each lift's platform.
        effects: The latest 1,024 shots, hits, pickups and other effects, in a ring buffer. Read them with
            `effects_since`.
        effect_count: The number of effects in the whole match so far.
        game_status: The teams and their scores, or None in a game without teams.
        doors: How far each door is open, from 0 to 1.
    """

    time: float
    poses: Array
    beams: Array
    projectiles: Array
    items: Array
    kills: Array
    kill_count: int
    flights: Array
    drops: Array
    lifts: Array
    effects: Array
    effect_count: int
    game_status: "GameStatus | None" = None
    doors: Array = np.zeros(0)

    def effects_since(self, count: int) -> Array:
        """Return the effects that have happened since an earlier snapshot.

        Args:
            count: The earlier snapshot's `effect_count`, or 0 for the start of the match.

        Returns:
            The effects, oldest first. Only the latest 1,024 are kept.
        """
        return self.effects[np.arange(max(count, self.effect_count - KEPT_EFFECTS), self.effect_count) % KEPT_EFFECTS]

    def kills_since(self, earlier: "Snapshot") -> Array:
        """Return the kills that have happened since an earlier snapshot.

        Args:
            earlier: An earlier snapshot of the same match.

        Returns:
            Rows of `kills`, oldest first. Only the latest 64 are kept.
        """
        return self.kills[max(len(self.kills) - (self.kill_count - earlier.kill_count), 0) :]


class FlagStatus(NamedTuple):
    """One team's flag, in capture the flag.

    Attributes:
        state: Whether the flag is at home, held or dropped, as the number of a `FlagState`.
        holder: The slot of the player who carries it, or -1.
        location: Where its centre is, in UU. For a held flag, that is its carrier's centre.
    """

    state: int
    holder: int
    location: Vec


class GameStatus(NamedTuple):
    """The state of a game that has teams.

    Attributes:
        teams: Each seat's team: 0 for red and 1 for blue.
        roles: Each seat's role in Defend and Gather, as the number of a `Role`.
        team_scores: The scores of red and blue.
        energy: The energy that the team has gathered and not yet spent, in Defend and Gather.
        resources: The energy that is left in each of the level's resources, in Defend and Gather.
        ending: How a game of Defend and Gather ended, such as `enemies_killed`. It is empty until then.
        flags: The red and the blue flag, in capture the flag. Otherwise it is empty.
    """

    teams: list[int]
    roles: list[int]
    team_scores: list[int]
    energy: int
    resources: list[int]
    ending: str
    flags: tuple[FlagStatus, ...] = ()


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
        flags=tuple(map(_flag_status, state["team_flags"])) if game["has_flags"] else (),
    )


def _flag_status(flag: Record) -> FlagStatus:
    x, y, z = flag["location"].round(1).tolist()
    return FlagStatus(int(flag["state"]), int(flag["holder"]), (x, y, z))


class Kit(NamedTuple):
    """The part of a player's state that only that player is shown: its health, armor, weapons and ammo."""

    health: int
    armor: int
    amplified: float  # Game seconds of double damage left.
    next_weapon: int  # The weapon that it is switching to, or NO_WEAPON.
    owned: list[int]  # For each weapon, whether the player has it.
    ammo: list[list[int]]  # Indexed by weapon, and then by ammo pool.
    load: int  # The shots loaded so far in a fire mode that is being charged.
    quarry: int  # The slot that the Rocket Launcher is locked on, or NOBODY.


def take_kit(game: Record, pawn: Record) -> Kit:
    """Copy a player's health, armor, weapons and ammo out of the match."""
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
        game["movers"]["high"][: game["lift_count"], 2].copy(),
        game["effects"].view(np.uint8).copy().view(game["effects"].dtype),  # Bytes copy much faster than fields.
        int(game["effect_count"]),
        _game_status(game),
        game["movers"]["share"][game["lift_count"] : game["mover_count"]].copy(),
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
    """Trace a line from a player's eye, at this yaw and the player's own pitch, and return the PROBE."""
    probe = np.zeros(1, probes.PROBE)[0]
    probe["actors"] = True
    probe["start"] = eye(pawn)
    probe["end"] = along(eye(pawn), facing(yaw, pawn["pitch"]), BEAM_LENGTH)
    probes.probe_line(game, geometry, probe, int(pawn["slot"]))
    return probe


def _beam(game: Record, geometry: Geometry, pawn: Record) -> Array:
    probe = probe_ahead(game, geometry, pawn, pawn["arms"]["shot_yaw"])
    return np.array([probe["start"], probe["location"]])
