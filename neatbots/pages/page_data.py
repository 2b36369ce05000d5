"""Converts levels, games and networks' signals to the JSON that the 3D pages load.

`static/types.d.ts` describes the same shapes for the browser's code.
"""

import base64
import functools
import math

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.level.catalogue import PICKUPS, PLAYER_SIGHT_COSINE, PROJECTILE_CLASSES, WEAPON_NAMES
from gamebots_client.level.navgraph import PointKind
from gamebots_client.play.modes import DEATHMATCH, MODES, Mode, ModeName
from gamebots_sim.geometry.faces import has_area
from gamebots_sim.host.physics_data import physics_as_data
from gamebots_sim.level import POINT_HEIGHT, Level
from gamebots_sim.state.effects import EffectKind
from gamebots_sim.weapons.tables import FIRE_MODES, DamageType
from neatbots.arenas.mapping.surfaces import floors_of, kind_of, walls_of
from neatbots.pages.lighting import LightGrid, bake_light
from neatbots.pages.looks import look_as_data
from neatbots.recordings.replays import palette
from neatbots.recordings.replays.frame_data import FLAGS, compact
from neatbots.recordings.replays.replay import Replay, SignalNames
from neatbots.terminal_text import harmless
from sensors.enemies import ARCS

# What the kill list calls each damage type. The first key with which the type's name begins is used.
CAUSE_BY_START = {
    "ShieldImpact": "shield gun",
    "AssaultGrenade": "grenade",
    "Assault": "assault rifle",
    "Bio": "bio rifle",
    "ShockCombo": "shock combo",
    "Shock": "shock rifle",
    "Link": "link gun",
    "Minigun": "minigun",
    "Flak": "flak cannon",
    "Rocket": "rocket",
    "SniperHeadShot": "lightning headshot",
    "Sniper": "lightning gun",
    "ClassicHeadshot": "sniper headshot",
    "Classic": "sniper rifle",
    "Redeemer": "redeemer",
    "FellLava": "lava",
    "Fell": "fall",
    "Crushed": "stomp",
    "Verdict": "verdict",
    "Drowned": "drowning",
}
CAUSES = [
    next((cause for start, cause in CAUSE_BY_START.items() if kind.name.startswith(start)), "") for kind in DamageType
]
# The tables by which a page turns the numbers in frames into names.
FACTS = {
    "flags": FLAGS,
    "colours": palette.PLAYERS,
    "teamColours": palette.TEAMS,
    "weapons": WEAPON_NAMES,
    "secondPools": FIRE_MODES["pool"][:, 1].tolist(),
    "pickups": [{"name": one.name, "category": one.category.name.lower(), "weapon": one.weapon} for one in PICKUPS],
    "projectiles": [name.partition(".")[2] for name in PROJECTILE_CLASSES],
    "damageTypes": [kind.name for kind in DamageType],
    "causes": CAUSES,
    "effects": [kind.name.lower() for kind in EffectKind],
}


def in_base_64(array: Array, kind: str) -> str:
    """Return an array's values, as numbers of this NumPy type, in base 64."""
    return base64.b64encode(np.ascontiguousarray(array, kind).tobytes()).decode()


def _cutaway(level: Level) -> Array:
    """Return the floors and walls, without ceilings, each wound so that its front faces the players."""
    floors = floors_of(level).copy()
    downward = np.cross(floors[:, 1] - floors[:, 0], floors[:, 2] - floors[:, 0])[:, 2] < 0
    floors[downward] = floors[downward, ::-1]
    return np.concatenate([floors, walls_of(level)])


def _traits_of(mode: Mode) -> dict[str, object]:
    """Return the traits of a game that a page needs. In a game with roles, players have no weapons and one life."""
    return {
        "name": mode.name,
        "title": mode.title,
        "hasRivalTeams": mode.has_rival_teams,
        "hasOwnEnemies": mode.has_own_enemies,
        "hasFlags": mode.has_flags,
        "hasEnergy": bool(mode.roles),
        "hasWeapons": not mode.roles,
        "hasRespawns": not mode.roles,
    }


def level_json(level: Level, mode: ModeName = DEATHMATCH, *, cutaway: bool = False) -> str:
    """Return a level as JSON, with the traits of the game that is played on it.

    The first call for a level is slow, because it bakes the lighting. With `cutaway`, the JSON also has a copy of the
    level without ceilings, for cameras that look in from outside.
    """
    return compact({**_level_as_data(level, cutaway), "facts": {**FACTS, "mode": _traits_of(MODES[mode])}})


@functools.lru_cache(maxsize=16)
def _level_as_data(level: Level, cutaway: bool) -> dict[str, object]:
    """Describe and light a level. A level that has only a nav graph is drawn as its links, in place of triangles."""
    places = level.graph.arrays.points["location"]
    visible = level.visible_triangles
    solid = len(visible) > 0
    grid = bake_light(level) if solid else LightGrid(np.zeros(3), 1.0, np.full((1, 1, 1, 3), 0.6))
    starts = level.points_of(PointKind.START) or [0]
    gates = dict.fromkeys(teleporter.point for teleporter in level.teleporters)
    return {
        "name": harmless(level.name),
        "triangles": in_base_64(visible[has_area(visible)] if solid else np.zeros(0), "<f4"),
        "cutaway": in_base_64(_cutaway(level) if solid and cutaway else np.zeros(0), "<f4"),
        "links": [] if solid else (places[[link[:2] for link in level.links]] - (0, 0, POINT_HEIGHT)).tolist(),
        "light": {
            "low": grid.low.tolist(),
            "cell": grid.cell,
            "size": grid.light.shape[:3],
            "values": in_base_64(np.rint(255 * grid.light.transpose(2, 1, 0, 3)), "u1"),
        },
        "look": look_as_data(level),
        "low": places.min(axis=0).tolist(),
        "high": places.max(axis=0).tolist(),
        "start": {"place": places[starts[0]].tolist(), "yaw": level.yaws.get(starts[0], 0.0)},
        "items": [{"pickup": item.pickup, "place": item.location} for item in level.items],
        "lifts": [
            {"low": lift.low, "high": lift.high, "descends": lift.descends, "drift": lift.drift} for lift in level.lifts
        ],
        "doors": [{"closed": door.at_rest, "open": door.moved} for door in level.doors],
        "pads": [{"place": places[pad.point].tolist(), "velocity": level.pad_velocity(pad)} for pad in level.pads],
        "teleporters": [{"place": places[point].tolist(), "yaw": _facing_of(level, point)} for point in gates],
        "volumes": [
            {"low": one.low, "high": one.high, "kind": kind} for one in level.volumes if (kind := kind_of(level, one))
        ],
        "pits": [box for zone in level.zones if (box := zone.deadly_box)],
        "hasDeepLava": level.is_imported,
        "resources": level.resources,
        "bases": [places[point].tolist() for _, point in sorted(level.flag_bases.items())],
    }


@functools.lru_cache(maxsize=16)
def physics_json(level: Level) -> str:
    """Return what a page needs of a level to predict its own player's movement, as JSON."""
    return compact(physics_as_data(level, lambda mesh: in_base_64(mesh, "<f4")))


def _facing_of(level: Level, point: int) -> float:
    """Return a teleporter's yaw. One that has no yaw of its own faces the middle of the level."""
    places = level.graph.arrays.points["location"]
    x, y, _ = places.mean(axis=0) - places[point]
    return level.yaws.get(point, math.atan2(y, x))


def signals_json(replay: Replay, seat: int) -> str:
    """Return one seat's network signals in each frame as JSON, with the directions of its rays and arcs in degrees."""
    names = replay.signal_names.get(seat, SignalNames([], [], []))
    arc_names = [name.removeprefix("arc.") for name in names.sensors]
    data = {
        "sight": math.degrees(math.acos(PLAYER_SIGHT_COSINE)),
        "sensors": names.sensors,
        "motors": names.motors,
        "rays": [[math.degrees(ray.yaw), math.degrees(ray.pitch)] for ray in names.rays],
        "arcs": [[place, *ARCS[name]] for place, name in enumerate(arc_names) if name in ARCS],
        "signals": [frame.signals[seat].round(2).tolist() for frame in replay.frames if seat in frame.signals],
    }
    return compact(data)
