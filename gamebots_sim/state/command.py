"""The Command: all that a player asks of its body and its weapon in one step of the physics.

The GameBots controller writes it from a bot's orders, and a person's keys and mouse can write it directly. A Command
of zeros lets the body coast, keeps its view and fires nothing.
"""

from gamebots_client.kernels.records import BOOL, INT, REAL, record
from gamebots_client.level.catalogue import WEAPON_COUNT

BEST_WEAPON = WEAPON_COUNT  # As a Command's `weapon`, this value lets the game choose the best one.

COMMAND = record(
    # The two move axes. Only their direction matters. They are relative to the view, or are the level's x and y if
    # `world_axes` is set.
    forward=REAL,
    right=REAL,
    up=REAL,  # A third axis, on the same scale, which only a swimming body heeds.
    world_axes=BOOL,
    brake=BOOL,  # With both axes at zero, a body on the ground halts at once instead of sliding.
    # The view turns towards these angles, in radians. `turn` is the share of the player's yaw rate to use, and zero
    # leaves the view as it is.
    yaw=REAL,
    pitch=REAL,
    turn=REAL,
    snap=BOOL,  # The next shot goes along those angles even if the view has not reached them, as when the server aims.
    seen_at=REAL,  # If not zero, hitscan shots are traced against the players as they were at this game time.
    # Buttons that stay held.
    crouch=BOOL,
    walk=BOOL,
    primary=BOOL,
    secondary=BOOL,
    keep_trigger=BOOL,  # The trigger stays as it is, whatever the two fire buttons say.
    # Buttons that act once, and are then cleared.
    stop=BOOL,
    level_view=BOOL,
    jump=BOOL,
    double_jump=BOOL,
    jump_force=REAL,  # The upward speeds of both jumps of a double jump, summed, in UU/s. Zero means the most allowed.
    jump_delay=REAL,  # Game seconds between the two jumps of a double jump. Zero means the default.
    dodge=BOOL,
    double_dodge=BOOL,
    dodge_angle=REAL,  # Radians from the direction that the body faces.
    change_weapon=BOOL,
    weapon=INT,
)
