"""What a page needs to predict its own player's movement: the level's solids, the rules, and the body's exact state.

In `neatbots/pages/static`, `movement.js` repeats the simulator's movement from these, and `types.d.ts` describes them.
"""

import math
from collections.abc import Callable

import numpy as np

from gamebots_client.kernels.records import Array, Record
from gamebots_client.level import catalogue
from gamebots_sim.geometry.faces import WALKABLE_NORMAL_Z, has_area
from gamebots_sim.geometry.shortcuts import REACH
from gamebots_sim.host import controls
from gamebots_sim.level import Level
from gamebots_sim.movement import collision, motion
from gamebots_sim.state import rules
from gamebots_sim.stepping.setup import new_games

FAR_OFF = 1e9  # JSON has no infinity, so this many game seconds stands for it.
DECIMALS = 4

# The numbers that movement depends on. The page gets them from here, so that they are written only once.
CONSTANTS = {
    "radius": catalogue.BODY_RADIUS,
    "halfHeight": catalogue.BODY_HALF_HEIGHT,
    "crouchedHalfHeight": catalogue.CROUCHED_HALF_HEIGHT,
    "eyeHeight": catalogue.EYE_HEIGHT,
    "crouchedEyeHeight": catalogue.CROUCHED_EYE_HEIGHT,
    "runSpeed": catalogue.RUN_SPEED,
    "walkableNormal": WALKABLE_NORMAL_Z,
    "reach": REACH,
    "stride": collision.STRIDE,
    "skin": collision.SKIN,
    "airStep": collision.AIR_STEP,
    "pushes": collision.PUSHES,
    "brakedSpeed": motion.BRAKED_SPEED,
    "rounding": controls.ROUNDING,
    "lowestPitch": controls.LOWEST_PITCH,
    "highestPitch": controls.HIGHEST_PITCH,
    "longestStep": rules.MAX_STEP,
    "acceleration": rules.ACCELERATION,
    "walkFraction": rules.WALK_FRACTION,
    "airControl": rules.AIR_CONTROL,
    "terminalSpeed": rules.TERMINAL_SPEED,
    "stepHeight": rules.STEP_HEIGHT,
    "waterSpeed": rules.WATER_SPEED,
    "waterFriction": rules.WATER_FRICTION,
    "buoyancy": rules.BUOYANCY,
    "jumpSpeed": rules.JUMP_SPEED,
    "secondJumpSpeed": rules.NATIVE_SECOND_JUMP_SPEED,
    "apexSpeed": rules.APEX_SPEED,
    "dodgeSpeed": rules.DODGE_SPEED,
    "dodgeLift": rules.DODGE_LIFT,
    "doubleTap": rules.DOUBLE_TAP,
    "wallDodgeReach": rules.WALL_DODGE_REACH,
    "dodgeLandingShare": rules.DODGE_LANDING_SHARE,
    "dodgeRest": rules.DODGE_REST,
}
MOVER_FIELDS = (
    *("rest_low", "rest_high", "low_shift", "high_shift"),
    *("travel", "wait", "delay", "eased", "trigger_low", "trigger_high"),
)


def _rows(table: Array, fields: tuple[str, ...]) -> list[dict[str, object]]:
    return [{name: row[name].tolist() for name in fields} for row in table]


def physics_as_data(level: Level, pack: Callable[[Array], object]) -> dict[str, object]:
    """Return the constants of movement, and all of a level that a body can touch. `pack` encodes each mesh."""
    game = new_games(level, [0])[0]
    volumes = _rows(game["volumes"][: game["volume_count"]], ("low", "high", "water", "gravity"))
    for row, volume in zip(volumes, level.volumes):
        row["shape"] = pack(np.array(volume.shape))
    return {
        "constants": CONSTANTS,
        "triangles": pack(level.triangles[has_area(level.triangles)]),
        "gravity": level.gravity,
        "movers": _rows(game["movers"][: game["mover_count"]], MOVER_FIELDS),
        "lift_count": len(level.lifts),
        "pads": _rows(game["pads"][: game["pad_count"]], ("location", "velocity", "radius", "half_height")),
        "volumes": volumes,
    }


def _time(seconds: float) -> float:
    return round(float(seconds), 2 * DECIMALS) if math.isfinite(seconds) else math.copysign(FAR_OFF, seconds)


def body_as_data(game: Record, pawn: Record, keys: controls.Controls) -> dict[str, object]:
    """Return all that decides how a person's body moves in the next step, apart from the person's input."""
    leaps = pawn["leaps"]
    return {
        "time": _time(game["time"]),
        "place": pawn["location"].round(DECIMALS).tolist(),
        "velocity": pawn["velocity"].round(DECIMALS).tolist(),
        "yaw": float(pawn["yaw"]),
        "pitch": float(pawn["pitch"]),
        "keys": int(keys.last.keys),
        "grounded": bool(pawn["grounded"]),
        "crouched": bool(pawn["crouched"]),
        "lift": int(pawn["lift"]),
        "volume": int(pawn["volume"]),
        "submerged": bool(pawn["submerged"]),
        "fromWater": bool(leaps["from_water"]),
        "jumpedTwice": bool(leaps["jumped_twice"]),
        "isDodging": math.isinf(leaps["dodge_ready_at"]),
        "dodgeReadyAt": _time(leaps["dodge_ready_at"]),
        "tap": int(keys.tap),
        "tappedAt": _time(keys.tapped_at),
        "moversStartedAt": [_time(time) for time in game["movers"]["started_at"][: game["mover_count"]]],
        "speed": float(pawn["rules"]["speed"]),
        "leaps": not pawn["rules"]["no_leaps"],
        "friction": float(game["friction"]),
        "jumpBoost": float(game["jump_boost"]),
    }
