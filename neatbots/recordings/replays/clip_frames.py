"""Turns a clip's poses into frames. Shots and jumps are inferred from the poses, alike for people and for bots."""

import numpy as np

from gamebots_client.kernels.records import Array
from gamebots_client.kernels.vectors import along, facing, raised
from gamebots_client.level.catalogue import EYE_HEIGHT
from gamebots_client.play.percepts import NOBODY
from gamebots_sim.level import Level
from gamebots_sim.snapshot import POSE
from gamebots_sim.state.effects import EFFECT, EffectKind
from gamebots_sim.weapons.tables import DamageType
from neatbots.recordings.humanness.features import FALLING, wrapped
from neatbots.recordings.replays.frames import UNKNOWN, Frame

TRACER = 700.0  # A shot is drawn as a line of this many UU along the view, since poses do not say where it went.


def _effects(now: Array, before: Array) -> Array:
    found: list[tuple[object, ...]] = []
    time = float(now["time"][0])
    for slot, pose in enumerate(now):
        eye = raised(tuple(pose["location"]), EYE_HEIGHT - 12)
        if pose["firing"] and pose["alive"]:
            end = along(eye, facing(pose["yaw"], pose["pitch"]), TRACER)
            found.append((time, EffectKind.SHOT, slot, NOBODY, max(pose["weapon"], 0), 0, eye, eye))
            found.append((time, EffectKind.BEAM, slot, NOBODY, DamageType.AssaultBullet, 0, eye, end))
        if pose["deaths"] > before["deaths"][slot]:
            place = before["location"][slot]
            found.append((time, EffectKind.KILL, NOBODY, slot, UNKNOWN, 0, place, place))
    return np.array(found, EFFECT)


def frames_of(poses: Array, level: Level) -> list[Frame]:
    """Turn poses, as [tick, player], into frames that carry no name, score or count of earlier deaths."""
    # A recording has fewer decimals than the simulator, so both are rounded to hide which is which.
    poses = poses.copy()
    poses["location"] = poses["location"].round()
    poses["pitch"] = poses["pitch"].round(2)
    poses["yaw"] = wrapped(poses["yaw"]).round(2)
    falling = np.diff(poses["location"][..., 2], 2, axis=0, prepend=np.nan, append=np.nan) < FALLING[1]
    names = ["?"] * poses.shape[1]
    items = np.ones(len(level.items), bool)
    frames = []
    for tick, now in enumerate(poses):
        shown = np.zeros(len(now), POSE)
        for name in ("location", "yaw", "pitch", "alive", "crouched", "firing", "weapon"):
            shown[name] = now[name]
        shown["health"] = UNKNOWN
        shown["grounded"] = ~falling[tick]
        shown["deaths"] = now["deaths"] - poses["deaths"][0]
        effects = _effects(now, poses[max(tick - 1, 0)])
        frames.append(Frame(float(now["time"][0]), names, shown, items=items, effects=effects))
    return frames
