"""The game's constants for bodies and senses. Lengths are in Unreal units (UU), and times are in game seconds.

A value that is marked as assumed depends on the engine's native code, which is not published.
docs/reference/assumptions.md lists those values.
"""

import math

from gamebots_client.kernels.vectors import DEGREE

MAX_STEP = 0.05  # The longest step of the physics.
MOMENT = 1e-6  # Sums of steps are not exact, so a timer counts as due this much early.

ACCELERATION = 2048.0
WALK_FRACTION = 0.4  # The share of the running speed at which a body walks or moves crouched.
AIR_CONTROL = 0.35  # The share of the acceleration that a body has in the air.
GRAVITY = 950.0  # Unless a level or a volume has another.
TERMINAL_SPEED = 2500.0
STEP_HEIGHT = 35.0
MASS = 100.0
PITCH_RATE = 3072  # Rotator units per second. A full turn has 65,536 of them.
KILL_Z = -10000.0  # A body that falls below this height dies, unless its zone has another.
SOFT_KILL_DEPTH = 2000.0  # In a zone with a soft kill height, a body in the air may fall this much further.

WATER_SPEED = 220.0
WATER_FRICTION = 2.4  # The share of its velocity that a swimming body loses in a second.
BUOYANCY = 0.99  # The share of a body's weight that water bears.
BREATH = 20.0  # How long a player can keep its head under water unhurt.
DROWNING_DAMAGE, DROWNING_INTERVAL = 5, 2.0

JUMP_SPEED = 340.0
SECOND_JUMP_SPEED = 415.0
SECOND_JUMP_DELAY = 0.5
NATIVE_SECOND_JUMP_SPEED = 365.0
DODGE_SPEED = 660.0
DODGE_LIFT = 210.0  # The upward speed of a dodge.
SECOND_DODGE_DELAY = 0.4
DODGE_FOCUS_DISTANCE = 1200.0
TURN_FOCUS_DISTANCE = 500.0  # ROTATE, CMOVE and TURNTO with a rotation put the focal point this far away.
NATIVE_SAFE_LANDING = 1320.0  # The fastest landing, in UU/s, that does no damage.
HUMAN_SAFE_LANDING = 1200.0
APEX_SPEED = 100.0  # A person can jump a second time while rising or falling more slowly than this.
DOUBLE_TAP = 0.25  # Two presses of a direction key within this time make a dodge.
WALL_DODGE_REACH = 32.0  # The greatest distance from the body's side to the wall that it dodges off.
DODGE_LANDING_SHARE = 0.1  # The landing after a person's dodge cuts the speed to this share.
DODGE_REST = 0.35  # The time from that landing until the person can dodge again.
STOMP_BOUNCE = 244.0  # The upward speed with which a body bounces off another's head.
STOMP_SPEED_PER_DAMAGE = 400.0  # Landing on a player does one point of damage, and one more for each such speed.

WALL_NOTICE_COSINE = 0.5  # Assumed: a wall is reported when it is run into within 60 degrees of head on.
NOTICE_INTERVAL = 0.5  # At least this long passes between two reports of a wall, or of a bump.

VIEW_RANGE = 5000.0  # Items and projectiles are seen this far.
VIEW_COSINE = math.cos(42.5 * DEGREE)  # Items and projectiles are seen within this angle of the view.
ALL_ROUND_RANGE = 300.0  # Within this distance they are seen in every direction.
ITEM_SPOT_RANGE = 120.0  # An item spot this near is reported even through a wall.
LIFT_SPOT_RANGE = 500.0  # A lift's centre is reported this near, even unseen.

NATIVE_RESPAWN_DELAY = (0.45, 1.45)
NATIVE_SPAWN_PROTECTION = 2.0
HUMAN_RESPAWN_DELAY = 1.0
BLIND_RESPAWN_DELAY = (1.0, 2.5)  # Assumed.
SPAWN_RETRY = 1.0  # A player whose start is occupied tries again after this long.
MAX_ADRENALINE = 100
KILL_ADRENALINE, FIRST_BLOOD_ADRENALINE, SUICIDE_ADRENALINE = 5, 10, -2
TEAM_KILL_ADRENALINE = -5
FLAG_GAME_KILL_ADRENALINE = 2  # In capture the flag, this replaces KILL_ADRENALINE.
TEAM_KNOCK = 0.3  # A weapon pushes a teammate by this share of its momentum, even with friendly fire off.

PAD_RADIUS, PAD_HALF_HEIGHT = 40.0, 43.0
TELEPORTER_RADIUS, TELEPORTER_HALF_HEIGHT = 40.0, 43.0  # Assumed to be a nav point's size, as a pad's is.
DROP_SPEED, DROP_LIFT = 500.0, 200.0  # The forward and upward speeds of a dropped weapon.
DROP_LIFE = 9.0  # A dropped weapon lasts this long from its landing, including the time in which it fades.

FLAG_HALF_HEIGHT = 30.0  # A dropped flag's centre also rests this far above the floor.
FLAG_SETTLING = 0.05  # A flag that has come home can be touched after this long.
FLAG_TOSS_BEHIND, FLAG_TOSS_UP = 50.0, 22.0  # Where a dropped flag starts, from its carrier's centre.
FLAG_TOSS_SPEED = 400.0  # It gets up to this speed in a random direction, besides half of its carrier's velocity.
FLAG_TOSS_FACTORS = (0.2, 1.2)  # That sum is multiplied by a random number between these.
CARRIER_KILL_POINTS, CARRIER_KILL_ADRENALINE = 2, 10  # These are in addition to those of any kill.
# Killing an enemy who aims at one's own carrier, within this angle and distance, earns these points in addition.
THREAT_COSINE, THREAT_RANGE, THREAT_KILL_POINTS = math.cos(14 * DEGREE), 4000.0, 1
CAPTURE_POINTS, CAPTURE_ADRENALINE, FIRST_TAKE_POINTS = 5, 25, 5
ASSIST_POINTS, MOST_ASSIST_POINTS = 20, 5  # A flag's carriers share the first, and each gets from 1 to the second.
RETURN_ADRENALINE = 5
NEAR_BASE = 1024.0
# For a return near the flag's own base, elsewhere in its own half, in the enemy's half, and near the enemy's base.
RETURN_POINTS = (0, 3, 5, 12)
