"""The rule values in which kinds of player differ. Movement and weapons read these, and never ask who is playing."""

from typing import Any

import numpy as np

from gamebots_client.kernels.records import BOOL, REAL, record
from gamebots_client.kernels.vectors import ROTATOR_UNIT
from gamebots_client.level.catalogue import YAW_RATE
from gamebots_sim.state import rules

PLAYER_RULES = record(
    speed=REAL,  # This multiplies the running speed.
    yaw_rate=REAL,  # Both turn limits are in radians per second.
    pitch_rate=REAL,
    second_jump_speed=REAL,
    jumps_crouched=BOOL,
    lift_jump=BOOL,  # A jump from a moving lift gains the lift's speed.
    air_dodge=BOOL,
    safe_landing=REAL,  # A landing faster than this many UU/s hurts.
    respawn_delay=(REAL, 2),  # The delay is drawn between these two numbers of seconds.
    spawn_protection=REAL,
    invulnerable=BOOL,
    manual_spawn=BOOL,
    no_pickups=BOOL,
)

REMOTE_BOT: dict[str, Any] = {
    "speed": 1.0,
    "yaw_rate": YAW_RATE * ROTATOR_UNIT,
    "pitch_rate": rules.PITCH_RATE * ROTATOR_UNIT,
    "second_jump_speed": rules.SECOND_JUMP_SPEED,
    "jumps_crouched": True,
    "air_dodge": True,
    "safe_landing": np.inf,  # It is assumed that falling does not hurt a remote bot.
}


def native_bot(skill: float) -> dict[str, Any]:
    return {
        "speed": 0.6 + 0.1 * skill if skill <= 3 else 1.0,
        "yaw_rate": (30000 + 4000 * skill if skill < 4 else 7000 + 10000 * skill) * ROTATOR_UNIT,
        "pitch_rate": rules.PITCH_RATE * ROTATOR_UNIT,
        "second_jump_speed": rules.NATIVE_SECOND_JUMP_SPEED,
        "lift_jump": True,
        "safe_landing": rules.NATIVE_SAFE_LANDING,
        "respawn_delay": rules.NATIVE_RESPAWN_DELAY,
        "spawn_protection": rules.NATIVE_SPAWN_PROTECTION,
    }
