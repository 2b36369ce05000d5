"""Lays a level out as a new match, and seats its players."""

from typing import Any

import numpy as np

from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ROTATOR_UNIT
from gamebots_client.level.catalogue import PICKUP_NAMES, PICKUP_TABLE
from gamebots_client.level.navgraph import PointKind
from gamebots_client.play.match import Conditions, Seat
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.state import rules
from gamebots_sim.state.game import GAME, MAX_FEATURES, MAX_LOADOUT, NEVER, PAWN

USUAL = Conditions()
LIFT_DEPTH = 1000.0  # UU of solid column under a lift's lowest position


def new_games(level: Level, seeds: list[int]) -> Array:
    games = np.zeros(len(seeds), GAME)
    games["rng_state"], games["friction"], games["last_start"] = seeds, USUAL.friction, -1
    games["jump_boost"] = games["fire_rate"] = 1.0
    places = [point.location for point in level.points]
    starts = [(places[point], level.yaws.get(point, 0.0)) for point in level.points_of(PointKind.START)]
    if not starts:
        raise MapError(f"{level.name} has no player start")
    lifts = [
        ((*low[:2], low[2] - LIFT_DEPTH), (*high[:2], low[2]), low[2], high[2], travel, wait, -1e9, 0.0)
        for _, low, high, travel, wait in level.lifts
    ]
    features: dict[str, list[Any]] = {
        "start": starts[:MAX_FEATURES],
        "lift": lifts,
        "pad": [(places[pad.point], level.pad_velocity(pad), places[pad.target]) for pad in level.pads],
        "teleporter": [(places[point], places[end], level.yaws.get(end, 0.0)) for point, end in level.teleporters],
        "volume": [tuple(volume) for volume in level.volumes],
        "item": [
            (item.pickup, item.location, places[item.point], PICKUP_TABLE["first"][item.pickup]) for item in level.items
        ],
    }
    for kind, rows in features.items():
        column = games[kind + "s"]
        if len(rows) > column.shape[1]:
            raise MapError(f"{level.name} has {len(rows)} {kind}s; the simulator takes {column.shape[1]}")
        column[:, : len(rows)] = np.array(rows, column.dtype)
        games[kind + "_count"] = len(rows)
    return games


def seat_pawn(game: Record, slot: int, seat: Seat, conditions: Conditions = USUAL) -> Record:
    """The player spawns in the next step."""
    game["pawns"][slot] = np.zeros((), PAWN)
    game["pawn_count"] = max(game["pawn_count"], slot + 1)
    pawn = game["pawns"][slot]
    pawn["slot"], pawn["present"], pawn["controller"]["acquired_at"] = slot, True, -NEVER
    profile = pawn["profile"]
    for name in ("native", "leads", "skill", "speed", "health"):
        profile[name] = getattr(seat, name)
    profile["accuracy"], profile["sight_cosine"] = 1.0, rules.PLAYER_SIGHT_COSINE
    profile["yaw_rate"], profile["pitch_rate"] = conditions.turn_rate * ROTATOR_UNIT, rules.PITCH_RATE * ROTATOR_UNIT
    loadout = [PICKUP_NAMES.index(name) for name in seat.loadout[:MAX_LOADOUT]]
    profile["loadout"][: len(loadout)], profile["loadout_count"] = loadout, len(loadout)
    if seat.native:
        _make_native(profile, seat.skill)
    profile["speed"] *= conditions.run_speed
    return pawn


def _make_native(profile: Record, skill: float) -> None:
    profile["accuracy"], profile["leads"] = 0.0, skill >= 4
    profile["yaw_rate"] = (30000 + 4000 * skill if skill < 4 else 7000 + 10000 * skill) * ROTATOR_UNIT
    profile["sight_cosine"] = 0.7 if skill < 2 else max(1 - 0.2 * skill, -0.2)
    profile["speed"] = 0.6 + 0.1 * skill if skill <= 3 else 1.0
