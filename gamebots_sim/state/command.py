"""The Command: all that a player asks of its body and its weapon in one step of the physics.

The GameBots controller writes it from a bot's orders, and a person's keys and mouse can write it directly. A Command
of zeros lets the body coast, keeps its view and fires nothing.
"""

from gamebots_client.kernels.records import BOOL, INT, REAL, record
from gamebots_client.level.catalogue import WEAPON_COUNT

BEST_WEAPON = WEAPON_COUNT  # As a Command's weapon, this leaves the choice to the game.

COMMAND = record(
    # Only the direction of the two move axes matters. They follow the view, or X and Y with `world_axes`.
    forward=REAL,
    right=REAL,
    world_axes=BOOL,
    brake=BOOL,  # With both axes at zero, a body on the ground halts at once instead of sliding.
    # The view turns towards these angles, in radians, at the share `turn` of its yaw rate. Zero keeps the view.
    yaw=REAL,
    pitch=REAL,
    turn=REAL,
    snap=BOOL,  # The next shot goes along those angles, as it does when the server aims.
    seen_at=REAL,  # If this is not zero, instant shots meet the game as it was at that time.
    # These buttons are held.
    crouch=BOOL,
    walk=BOOL,
    primary=BOOL,
    secondary=BOOL,
    keep_trigger=BOOL,  # The trigger stays as it is, whatever the two fire buttons say.
    # These buttons act once, and are then let go.
    stop=BOOL,
    level_view=BOOL,
    jump=BOOL,
    double_jump=BOOL,
    jump_force=REAL,  # The speed of both halves together, in UU/s. Zero asks for all that the rules allow.
    jump_delay=REAL,  # The seconds between the two halves. Zero asks for the usual delay.
    dodge=BOOL,
    double_dodge=BOOL,
    dodge_angle=REAL,  # This is in radians from the body's facing.
    change_weapon=BOOL,
    weapon=INT,
)
