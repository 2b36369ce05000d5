"""The rules that differ between remote bots, native bots and people, as a record of values for each player.

A remote bot is steered through GameBots, and a native bot is one of the game's own. The code for movement and weapons
reads these values, and never asks which kind of player it is dealing with.
"""

from typing import Any

import numpy as np

from gamebots_client.kernels.records import BOOL, REAL, record
from gamebots_client.kernels.vectors import ROTATOR_UNIT
from gamebots_client.level.catalogue import YAW_RATE
from gamebots_sim.state import rules

PLAYER_RULES = record(
    speed=REAL,  # A factor on the running speed.
    yaw_rate=REAL,  # The limits on turning, here and in the next field, are in radians per game second.
    pitch_rate=REAL,
    second_jump_speed=REAL,  # The upward speed of the second jump of a double jump, in UU/s.
    slides=BOOL,  # When told to stop, the body slides to a halt as a person's does, and does not stop dead.
    jumps_crouched=BOOL,
    lift_jump=BOOL,  # A jump from a moving lift gains the lift's speed.
    apex_jump=BOOL,  # A second press of jump near the top of a jump gives a second jump.
    air_dodge=BOOL,
    wall_dodge=BOOL,  # The player can dodge in the air by pushing off a wall.
    standing_dodge=BOOL,  # The player cannot dodge while crouched.
    dodge_drifts=BOOL,  # A dodge keeps the part of the velocity that is at right angles to it.
    dodge_lands=BOOL,  # A dodge lasts until the landing, which brakes it. Otherwise dodges are a fixed time apart.
    safe_landing=REAL,  # A landing faster than this many UU/s hurts.
    respawn_delay=(REAL, 2),  # The least and the most game seconds. The delay is drawn between them.
    fire_to_respawn=BOOL,
    spawn_protection=REAL,  # Game seconds after a spawn in which other players do no damage. Firing ends it.
    silent_death=BOOL,  # Whoever deals this player the fatal blow is not told of that hit.
    loaded_only=BOOL,  # The player cannot switch to a weapon that has no ammo.
    keeps_charge=BOOL,  # A change of weapon waits until a charged shot has been released.
    timed_grenades=BOOL,  # A grenade goes faster the longer it is held.
    rocket_lock=BOOL,  # The Rocket Launcher can lock on to a player, and its rockets then home in.
    invulnerable=BOOL,
    manual_spawn=BOOL,
    no_pickups=BOOL,
    no_leaps=BOOL,
    unarmed=BOOL,
)

REMOTE_BOT: dict[str, Any] = {
    "speed": 1.0,
    "yaw_rate": YAW_RATE * ROTATOR_UNIT,
    "pitch_rate": rules.PITCH_RATE * ROTATOR_UNIT,
    "second_jump_speed": rules.SECOND_JUMP_SPEED,
    "jumps_crouched": True,
    "air_dodge": True,
    "safe_landing": np.inf,  # Assumed: falling does not hurt a remote bot.
}


UNLIMITED = 1e9
HUMAN: dict[str, Any] = {
    "speed": 1.0,
    "yaw_rate": UNLIMITED,
    "pitch_rate": UNLIMITED,
    "second_jump_speed": rules.NATIVE_SECOND_JUMP_SPEED,
    "safe_landing": rules.HUMAN_SAFE_LANDING,
    "respawn_delay": rules.HUMAN_RESPAWN_DELAY,
    "spawn_protection": rules.NATIVE_SPAWN_PROTECTION,
    **dict.fromkeys(("lift_jump", "apex_jump", "wall_dodge", "standing_dodge", "dodge_drifts", "dodge_lands"), True),
    **dict.fromkeys(("fire_to_respawn", "silent_death"), True),
    **dict.fromkeys(("loaded_only", "keeps_charge", "timed_grenades", "rocket_lock"), True),
}

# In a blind match everybody has these, so that no rule tells a person from a bot.
BLIND: dict[str, Any] = (
    dict.fromkeys(PLAYER_RULES.names or (), 0)
    | HUMAN
    | {"slides": True, "fire_to_respawn": False, "respawn_delay": rules.BLIND_RESPAWN_DELAY}
)


def native_bot(skill: float) -> dict[str, Any]:
    """Return the rule values of one of the game's own bots. Its skill, from 0 to 7, sets how fast it runs and turns."""
    return {
        "speed": 0.6 + 0.1 * skill if skill <= 3 else 1.0,
        "yaw_rate": (30000 + 4000 * skill if skill < 4 else 7000 + 10000 * skill) * ROTATOR_UNIT,
        "pitch_rate": rules.PITCH_RATE * ROTATOR_UNIT,
        "second_jump_speed": rules.NATIVE_SECOND_JUMP_SPEED,
        "lift_jump": True,
        "safe_landing": rules.NATIVE_SAFE_LANDING,
        "respawn_delay": rules.NATIVE_RESPAWN_DELAY,
        "spawn_protection": rules.NATIVE_SPAWN_PROTECTION,
        "silent_death": True,
    }
