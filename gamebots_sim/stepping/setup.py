"""Creates the state of a new match from a level, and seats players in it."""

import functools
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from gamebots_client.kernels.records import Array, Record
from gamebots_client.kernels.vectors import ROTATOR_UNIT, ZERO
from gamebots_client.level.catalogue import PICKUP_NAMES, PICKUP_TABLE, PLAYER_SIGHT_COSINE, PLAYER_SIGHT_RANGE
from gamebots_client.level.navgraph import MAX_ITEMS, MAX_NAV_POINTS, PointKind
from gamebots_client.play.match import Conditions, Seat
from gamebots_client.play.modes import NO_TEAM, RED
from gamebots_sim.errors import MapError
from gamebots_sim.level import Level
from gamebots_sim.level_parts import Door, Lift
from gamebots_sim.state import player_rules
from gamebots_sim.state.game import GAME, MAX_FEATURES, MAX_LOADOUT, NEVER, NO_VOLUME, PAWN

USUAL = Conditions()
_WHOLE_PAWN = np.dtype((np.void, PAWN.itemsize))
LONG_AGO = -1e9  # As the time at which a mover last started.


class _Body(NamedTuple):
    """The fields of a Seat that decide its pawn, in a hashable form that serves as a cache key."""

    native: bool
    skill: float
    health: int
    leads: bool
    speed: float
    loadout: tuple[str, ...]


def check_limits(level: Level) -> None:
    """Check that a level can be played in a GAME record, whose tables have fixed sizes.

    Raises:
        MapError: The level has no player start, or has more of something than the tables hold.
    """
    starts = level.points_of(PointKind.START)
    if not starts:
        raise MapError(f"{level.name} has no player start")
    features = {kind: getattr(level, kind) for kind in ("pads", "teleporters", "volumes", "zones")}
    features["lifts and doors" if level.doors else "lifts"] = level.movers
    for kind, rows in {"starts": starts, **features, "items": level.items, "nav points": level.points}.items():
        most = {"items": MAX_ITEMS, "nav points": MAX_NAV_POINTS}.get(kind, MAX_FEATURES)
        if len(rows) > most:
            raise MapError(f"{level.name} has {len(rows)} {kind}; the simulator allows at most {most}")


def new_games(level: Level, seeds: list[int]) -> Array:
    """Return an array with a new, empty match on this level for each seed."""
    games = np.zeros(len(seeds), GAME)
    lay_out(games, level, seeds)
    return games


def lay_out(games: Array, level: Level, seeds: list[int]) -> None:
    """Write the level's starts, items and moving parts, and a seed each, into GAME records that are all zeros."""
    check_limits(level)
    games["rng_state"] = seeds
    games["friction"] = USUAL.friction
    games["last_start"] = -1
    games["jump_boost"] = games["fire_rate"] = 1.0
    games["gravity"] = level.gravity
    games["has_rare_features"] = any([level.doors, level.teleporters, level.volumes, level.splits])
    games["gravity_varies"] = any(volume.gravity not in (None, level.gravity) for volume in level.volumes)
    games["highest_kill_height"] = max(zone.kill_height for zone in level.zones)
    games["lift_count"] = len(level.lifts)
    for name, rows in _tables_of(level).items():
        column = games[name + "s"]
        column[:, : len(rows)] = np.array(rows, column.dtype)
        if name != "zone":  # Nothing loops over the zones.
            games[name + "_count"] = len(rows)


def _tables_of(level: Level) -> dict[str, list[Any]]:
    """Return the rows of a GAME record's tables that come from its level, with each row's fields in their order."""
    places = [point.location for point in level.points]
    exits = Counter(teleporter.point for teleporter in level.teleporters)
    return {
        "start": [
            (places[point], level.yaws.get(point, 0.0), level.start_teams.get(point, RED), 0.0)
            for point in level.points_of(PointKind.START)
        ],
        "item": [(kind, place, places[point], PICKUP_TABLE["first"][kind]) for _, kind, place, point in level.items],
        "mover": [_mover_row(mover) for mover in level.movers],
        "pad": [
            (places[pad.point], level.pad_velocity(pad), places[pad.target], pad.radius, pad.half_height)
            for pad in level.pads
        ],
        "teleporter": [
            (places[point], places[end], level.yaws.get(end, 0.0), radius, half_height, exits[point])
            for point, end, radius, half_height in sorted(level.teleporters)
        ],
        "volume": [
            (volume.low, volume.high, volume.damage, volume.water, level.gravity_in(volume), *faces)
            for volume, faces in zip(level.volumes, level.volume_faces)
        ],
        "zone": [(zone.kill_height, zone.soft) for zone in level.zones],
    }


def _mover_row(mover: Lift | Door) -> tuple[Any, ...]:
    shifts = np.subtract(mover.moved, mover.at_rest)
    timing = mover.travel, mover.wait, mover.delay, mover.eased
    trigger = mover.trigger if isinstance(mover, Door) else (ZERO, ZERO)
    return *mover.at_rest, 0.0, ZERO, LONG_AGO, *mover.at_rest, *shifts, *timing, *trigger


def set_conditions(game: Record, conditions: Conditions) -> None:
    """Apply the conditions that hold for the whole match. `seat_pawn` applies the running and turning speeds."""
    game["friction"], game["fire_rate"] = conditions.friction, conditions.fire_rate
    game["jump_boost"], game["weapon_stay"] = conditions.jump_height**0.5, conditions.weapon_stay
    game["friendly_fire"] = conditions.friendly_fire


def seat_pawn(game: Record, slot: int, seat: Seat, conditions: Conditions = USUAL) -> Record:
    """Put a new player in a slot, and return its pawn. The player spawns in the next step."""
    pawns = game["pawns"]
    body = _Body(seat.native, seat.skill, seat.health, seat.leads, seat.speed, tuple(seat.loadout))
    pawns.view(_WHOLE_PAWN)[slot] = _new_pawn(body, slot, conditions.run_speed, conditions.turn_rate)
    game["pawn_count"] = max(game["pawn_count"], slot + 1)
    return pawns[slot]


@functools.lru_cache(maxsize=64)
def _new_pawn(body: _Body, slot: int, run_speed: float, turn_rate: float) -> Record:
    """Return the bytes of a new pawn, which are much quicker to copy than to fill in field by field."""
    pawn = np.zeros(1, PAWN)
    pawn["slot"] = slot
    pawn["present"] = True
    pawn["team"] = NO_TEAM
    pawn["volume"] = NO_VOLUME
    pawn["controller"]["acquired_at"] = -NEVER
    rules = player_rules.native_bot(body.skill) if body.native else player_rules.REMOTE_BOT | {"speed": body.speed}
    fill(pawn["rules"], rules)
    fill(pawn["profile"], _profile_of(body) | {"sight_range": PLAYER_SIGHT_RANGE})
    pawn["rules"]["speed"] *= run_speed
    if not body.native:
        pawn["rules"]["yaw_rate"] = turn_rate * ROTATOR_UNIT
    loadout = [PICKUP_NAMES.index(name) for name in body.loadout[:MAX_LOADOUT]]
    pawn["profile"]["loadout"][0, : len(loadout)], pawn["profile"]["loadout_count"] = loadout, len(loadout)
    return pawn.view(_WHOLE_PAWN)[0]


def fill(target: Record, values: dict[str, Any]) -> None:
    """Set the fields of a record from a dictionary of names and values."""
    for name, value in values.items():
        target[name] = value


def _profile_of(body: _Body) -> dict[str, Any]:
    profile = {"takes_orders": True, "native": body.native, "skill": body.skill, "health": body.health}
    if not body.native:
        return profile | {"accuracy": 1.0, "leads": body.leads, "sight_cosine": PLAYER_SIGHT_COSINE}
    sight_cosine = 0.7 if body.skill < 2 else max(1 - 0.2 * body.skill, -0.2)
    return profile | {"leads": body.skill >= 4, "sight_cosine": sight_cosine}
