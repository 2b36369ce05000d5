"""The whole state of one match, as one NumPy record, and the event log through which the rules report what happens.

Kernels cannot allocate memory, so every list is a table of fixed size with a count beside it. The simulator uses these
words throughout:

- `game` is the GAME record of one match.
- A `pawn` is the PAWN record of one player, which is Unreal's word for a player's body.
- A `slot` is a player's index in `game.pawns`.
- A `mover` is a lift or a door.
- A `drop` is a weapon that a player has dropped, and an `item` is a pickup that belongs to the level.
- A field whose name ends in `_at`, `_since` or `_until` is a time on the match's clock, in game seconds.
"""

from enum import IntEnum

import numpy as np

from gamebots_client.kernels.jit import inner
from gamebots_client.kernels.records import BOOL, FLAGS, INT, REAL, VECTOR, Record, record
from gamebots_client.kernels.vectors import Vec, put, raised, vec
from gamebots_client.level.catalogue import (
    BODY_HALF_HEIGHT,
    CROUCHED_EYE_HEIGHT,
    CROUCHED_HALF_HEIGHT,
    EYE_HEIGHT,
    WEAPON_COUNT,
)
from gamebots_client.level.navgraph import MAX_ITEMS
from gamebots_client.play.modes import NO_TEAM
from gamebots_client.play.percepts import MAX_PLAYERS, MAX_RESOURCES, NOBODY, RESOURCE
from gamebots_sim.state.command import COMMAND
from gamebots_sim.state.effects import EFFECT, KEPT_EFFECTS
from gamebots_sim.state.player_rules import PLAYER_RULES
from gamebots_sim.state.rules import MOMENT

MAX_PROJECTILES = 768
MAX_DROPS = 64
MAX_EVENTS = 2048  # The most events that the log can hold between two readings.
MAX_FEATURES = 64  # A level may have this many each of starts, movers, pads, teleporters, volumes and zones.
MAX_LOADOUT = 32  # Pickups that a player can be granted at each spawn.
KEPT_KILLS = 64
KEPT_SOUNDS = 64
NO_MODE = -1  # In place of a fire mode: no trigger is held, or nothing is charging.
NO_LIFT = -1
NO_VOLUME = -1
NEVER = np.inf  # As a time: the timer is not set.


class FocusKind(IntEnum):
    """What a body turns towards."""

    NOTHING = 0
    POINT = 1
    PLAYER = 2
    PATH = 3


# What kind of player this is. None of it changes when the player dies.
PROFILE = record(
    native=BOOL,
    person=BOOL,  # Whether a person is playing. Only the judging gun reads this.
    takes_orders=BOOL,  # Whether the GameBots controller writes its Commands.
    leads=BOOL,  # Whether the server aims its projectiles ahead of a moving target.
    skill=REAL,
    accuracy=REAL,
    sight_cosine=REAL,  # The cosine of the greatest angle from its view at which it sees players.
    sight_range=REAL,
    health=INT,  # Its health at each spawn.
    loadout_count=INT,
    loadout=(INT, MAX_LOADOUT),
)
# What the GameBots controller remembers from a bot's orders: where to move, what to face, and what to aim at.
CONTROLLER = record(
    movement=INT,  # A Movement. With TO, the bot runs to `first` and then to `second`.
    first=VECTOR,
    second=VECTOR,
    focus=INT,  # A FocusKind.
    focal_point=VECTOR,
    focus_player=INT,
    aim=INT,  # An Aim. KEEP means that shots go to the focal point.
    aim_point=VECTOR,
    aim_player=INT,
    acquired_at=REAL,  # When it began to aim at `aim_player`.
)

# The timers of a player's jumps and dodges.
LEAPS = record(
    second_jump_at=REAL,
    second_jump_speed=REAL,
    jumped_twice=BOOL,  # Whether it has used its second jump since it last landed.
    from_water=BOOL,  # Whether its latest jump was made while swimming.
    dodge_ready_at=REAL,
    second_dodge_at=REAL,
    dodge_angle=REAL,
)

# A player's weapons and ammo, and the state of the weapon in its hands.
ARMS = record(
    trigger=INT,  # The fire mode whose trigger is held, or NO_MODE.
    weapon=INT,
    next_weapon=INT,  # The weapon that it is switching to, or NO_WEAPON.
    lowered_at=REAL,
    ready_at=REAL,
    refire_at=REAL,
    fired_at=REAL,
    shot_yaw=REAL,  # The direction of the last shot, which need not be the direction that the body faces.
    charging=INT,  # The fire mode that is being charged, or NO_MODE.
    charging_since=REAL,
    load=INT,  # The rounds that have been loaded into the charged shot.
    spread=REAL,
    shield_up=BOOL,
    shield_tick_at=REAL,
    dual=BOOL,  # Whether it holds two Assault Rifles.
    quarry=INT,  # The slot that the Rocket Launcher has been aimed at since `quarry_since`, or NOBODY.
    quarry_since=REAL,
    linked_to=INT,  # The slot of the teammate that its Link Gun's beam is joined to, until `linked_until`.
    linked_until=REAL,
    owned=(FLAGS, WEAPON_COUNT),
    ammo=(INT, (WEAPON_COUNT, 2)),  # Indexed by weapon and ammo pool. The second pool is the Assault Rifle's grenades.
)
PAWN = record(
    slot=INT,
    team=INT,
    role=INT,
    present=BOOL,  # Whether a player, alive or dead, occupies this slot.
    alive=BOOL,
    grounded=BOOL,
    crouched=BOOL,
    held_at_ledge=BOOL,  # Whether walking or crouching kept it from going over an edge in its last move.
    location=VECTOR,
    velocity=VECTOR,
    yaw=REAL,
    pitch=REAL,
    lift=INT,  # The index of the mover that it stands on, or NO_LIFT.
    health=INT,
    armor=REAL,
    small_armor=REAL,  # The part of `armor` that came from the small shield pack.
    adrenaline=INT,
    udamage_until=REAL,  # When its double damage ends.
    protected_until=REAL,  # When its spawn protection ends.
    hurt_at=REAL,
    last_attacker=INT,
    score=INT,
    deaths=INT,
    spawned_at=REAL,
    respawn_at=REAL,
    awaits_fire=BOOL,  # Whether it must press fire before it respawns.
    has_start=BOOL,  # Whether its next spawn is at `location`, and not at one of the level's starts.
    awaits_loadout=BOOL,
    wall_notice_at=REAL,
    bump_notice_at=REAL,
    volume=INT,  # The index of the volume that it is in, or NO_VOLUME.
    swimming=BOOL,  # Whether its centre is in water.
    submerged=BOOL,  # Whether its eye is, too.
    breath_until=REAL,
    pain_at=REAL,
    zone=INT,  # The index of the zone that it is in. This is kept up only in a match that is watched.
    in_teleporter=BOOL,  # Set until it steps off the teleporter that it arrived at, so that it is not sent back.
    # While it is within `item_clearance` of `item_check_point`, it can touch only the items in `near_items`.
    item_check_point=VECTOR,
    item_clearance=REAL,
    near_item_count=INT,
    gaze=VECTOR,  # The unit vector along which it looked in the latest round of perception.
    seen_slots=np.int64,  # A bit for each slot: whether it saw that player then.
    judged=np.int64,  # A bit for each slot that it has judged with the judging gun.
    perceived_at=REAL,
    batches=INT,  # The number of batches that it has been given. They are counted only in a game with teams.
    trapped_checks=INT,  # The number of checks in a row that have found it in a place with no way out.
    controller=CONTROLLER,
    command=COMMAND,
    rules=PLAYER_RULES,
    leaps=LEAPS,
    arms=ARMS,
    profile=PROFILE,
    hears_again_at=(REAL, MAX_PLAYERS),
    player_blockers=(INT, MAX_PLAYERS),  # For each slot, the face that last hid that player, which is tested first.
    near_items=(np.uint16, MAX_ITEMS),
    item_blockers=(INT, MAX_ITEMS),  # The same for each item's spot.
    seen=(REAL, (MAX_PLAYERS, 3)),  # Where a person's screen showed each player, at the Command's `seen_at`.
)
PROJECTILE = record(
    kind=INT,
    serial=INT,
    owner=INT,
    gone=BOOL,
    resting=BOOL,
    bounced=BOOL,
    location=VECTOR,
    velocity=VECTOR,
    born_at=REAL,
    ends_at=REAL,
    load=INT,  # The strength of a bio glob, or of plasma from a linked Link Gun. It is otherwise 1.
    bounces=INT,  # The bounces that a flak chunk has left.
    pulses=INT,  # The blast pulses that a Redeemer's warhead has given since it went off.
    quarry=INT,  # The slot that a homing rocket follows, or NOBODY. It next steers at `steers_at`.
    steers_at=REAL,
)
# `spot` is the location of the item's nav point, and `back_at` is when the item respawns.
ITEM = record(pickup=INT, location=VECTOR, spot=VECTOR, back_at=REAL)
DROP = record(weapon=INT, serial=INT, resting=BOOL, ammo=(INT, 2), location=VECTOR, velocity=VECTOR, ends_at=REAL)
START = record(location=VECTOR, yaw=REAL, team=INT, luck=REAL)  # `luck` is work space for choosing a start.
# A mover is a solid box. A lift's is a column, whose top is its platform.
MOVER = record(
    low=VECTOR,  # The box's lowest corner at present.
    high=VECTOR,
    share=REAL,  # How far it is from its resting position (0) to its other position (1).
    velocity=VECTOR,  # That of its highest corner.
    started_at=REAL,
    rest_low=VECTOR,
    rest_high=VECTOR,
    low_shift=VECTOR,  # From the corner's resting position to its other one.
    high_shift=VECTOR,
    travel=REAL,
    wait=REAL,
    delay=REAL,
    eased=BOOL,
    trigger_low=VECTOR,  # The box in which a body opens a door.
    trigger_high=VECTOR,
)
PAD = record(location=VECTOR, velocity=VECTOR, target=VECTOR, radius=REAL, half_height=REAL)
# An entrance with several `exits` has that many records in a row.
TELEPORTER = record(location=VECTOR, exit=VECTOR, exit_yaw=REAL, radius=REAL, half_height=REAL, exits=INT)
# A volume that does not fill its box is enclosed by the geometry's faces from `first_face` up to `end_face`.
VOLUME = record(low=VECTOR, high=VECTOR, damage=INT, water=BOOL, gravity=REAL, first_face=INT, end_face=INT)
ZONE = record(kill_height=REAL, soft=BOOL)


class EventKind(IntEnum):
    """The kinds of event in the log, which decide what the fields of an EVENT record mean.

    In every kind, `slot` is the player to whom the event happened.
    """

    SPAWN = 0
    # `what` is the kind of pickup, and `place` is the item's index in the level. For a dropped weapon, `place` is -1
    # and `other` is its serial number. `first` is set if the player had no such weapon or ammo before.
    PICKUP = 1
    GRANT = 2  # A starting weapon, or an item that was given by a command. The fields are those of PICKUP.
    WEAPON_UP = 3  # `what` is the weapon, and the two amounts are its ammo.
    WEAPON_AWAY = 4  # The fields are those of WEAPON_UP.
    DAMAGE = 5  # `other` is the attacker, `what` is the damage type, and `amount` is the health lost.
    DEATH = 6  # `other` is the killer, and `what` is the damage type.
    WALL = 7  # `vector` is the wall's normal.
    BUMP = 8  # `other` is the player that was run into.
    LEDGE = 9  # `amount` is 1 if the player went over the edge, and 0 if it stopped there.
    LANDING = 10
    VOLUME = 11  # `what` is the index of the volume that the player is now in, or NO_VOLUME.
    VERDICT = 12  # `other` is the player who was judged, and `what` is 1 if the judge said "human".
    CALL = 13  # A call to teammates. `vector` is the place that it gives, and `amount` has the packed signals.
    GATHERED = 14  # `amount` is the energy that was gathered.
    SPENT = 15  # `amount` is the energy that was spent.
    ZONE = 16  # `what` is the index of the zone that the player is now in.


EVENT = record(
    kind=INT,
    slot=INT,
    other=INT,
    what=INT,
    place=INT,
    amount=INT,
    second_amount=INT,
    first=BOOL,
    fatal=BOOL,
    vector=VECTOR,
)

KILL = record(
    time=REAL,
    killer=INT,  # A slot, or NOBODY if the level was the cause.
    victim=INT,
    damage_type=INT,
    life_seconds=REAL,  # How long the victim had lived.
    location=VECTOR,
    killer_location=VECTOR,
)
# The sound of a pickup being taken. `place` is its number in the level, or -1 for a dropped weapon with this `serial`.
PICKUP_SOUND = record(time=REAL, taker=INT, pickup=INT, place=INT, serial=INT, location=VECTOR)

# One team's flag, in capture the flag.
GAME_FLAG = record(
    state=INT,  # A FlagState.
    holder=INT,  # A slot, or NOBODY.
    first_taker=INT,  # The slot that took it from its base, or NOBODY.
    carriers=np.int64,  # A bit for each slot that has carried it since it left home.
    resting=BOOL,
    due_at=REAL,  # When a dropped flag goes home, or when one that has come home can be touched.
    location=VECTOR,
    velocity=VECTOR,
    toss=VECTOR,  # The offset from its carrier at which a flag that has just been dropped starts, if there is room.
    base_location=VECTOR,
)

# The state that only games with teams have. The game's module in `gamebots_sim.modes` keeps it up to date.
CONTEST = record(
    team_scores=(INT, 2),
    scored_kills=INT,  # How many of the match's kills have been added to the teams' scores.
    cut_short=BOOL,
    ending=INT,
    energy=INT,
    pulse_at=REAL,
    resource_count=INT,
    resources=(RESOURCE, MAX_RESOURCES),
    team_flags=(GAME_FLAG, 2),
)

GAME = record(
    time=REAL,
    rng_state=np.int64,
    friction=REAL,
    gravity=REAL,  # Outside the volumes.
    has_rare_features=BOOL,  # Whether the level has doors, teleporters, volumes or zones. Most steps skip those.
    gravity_varies=BOOL,  # Whether any volume has another.
    highest_kill_height=REAL,  # Of all the zones.
    jump_boost=REAL,  # A factor on the upward speed of every jump.
    fire_rate=REAL,
    engine_tick=REAL,  # A weapon fires at most once in this many seconds, as on a server whose ticks are that long.
    trap_check_at=REAL,
    friendly_fire=REAL,
    mode=INT,  # The game's index in MODES.
    over=BOOL,  # Whether the game's own rules have ended the match. Its time then stands still.
    has_flags=BOOL,  # Whether each team has a flag, and spawns only at its own starts.
    spares_pickups=BOOL,  # Whether armor and health stay in place when the player who touches them would gain nothing.
    weapon_stay=BOOL,
    peaceful=BOOL,  # Set while the map is changing, when nobody can be hurt.
    judging=BOOL,  # Whether BotPrize's judging gun replaces the Link Gun. Other weapons then do less damage.
    watched=BOOL,  # Whether effects are kept.
    first_blood=BOOL,
    last_start=INT,
    first_shooter=INT,
    serial=INT,  # The last serial number that was given to a projectile or a dropped weapon.
    pawn_count=INT,  # The number of slots that have been used. Some of them may be empty again.
    projectile_count=INT,
    drop_count=INT,
    event_count=INT,
    kill_count=INT,  # All kills so far. `kills` is a ring buffer that keeps only the latest.
    sound_count=INT,  # Likewise for `sounds`.
    effect_count=np.int64,  # Likewise for `effects`.
    item_count=INT,
    start_count=INT,
    mover_count=INT,
    lift_count=INT,  # This many of the movers are lifts. They come first, and the rest are doors.
    pad_count=INT,
    teleporter_count=INT,
    volume_count=INT,
    pawns=(PAWN, MAX_PLAYERS),
    movers=(MOVER, MAX_FEATURES),
    pads=(PAD, MAX_FEATURES),
    teleporters=(TELEPORTER, MAX_FEATURES),
    volumes=(VOLUME, MAX_FEATURES),
    zones=(ZONE, MAX_FEATURES),
    starts=(START, MAX_FEATURES),
    items=(ITEM, MAX_ITEMS),
    listed_items=(np.uint16, MAX_ITEMS),  # Work space for perception.
    drops=(DROP, MAX_DROPS),
    projectiles=(PROJECTILE, MAX_PROJECTILES),
    kills=(KILL, KEPT_KILLS),
    sounds=(PICKUP_SOUND, KEPT_SOUNDS),
    effects=(EFFECT, KEPT_EFFECTS),
    events=(EVENT, MAX_EVENTS),
    contest=CONTEST,
)


@inner
def is_due(game: Record, time: float) -> bool:
    """Return whether the match's clock has reached this time, allowing for rounding in the sum of the steps."""
    return game.time + MOMENT >= time


@inner
def are_teammates(pawn: Record, other: Record) -> bool:
    """Return whether two different players are on the same team."""
    return pawn.team != NO_TEAM and pawn.team == other.team and pawn.slot != other.slot


@inner
def half_height_of(pawn: Record) -> float:
    """Return half of the body's height in UU, which is less when it crouches."""
    return CROUCHED_HALF_HEIGHT if pawn.crouched else BODY_HALF_HEIGHT


@inner
def eye(pawn: Record) -> Vec:
    """Return the location of the player's eye, from which it sees and shoots."""
    return raised(vec(pawn.location), CROUCHED_EYE_HEIGHT if pawn.crouched else EYE_HEIGHT)


@inner
def log(game: Record, kind: EventKind, pawn: Record) -> Record:
    """Add an event to the log, and return it so that the caller can fill in the rest.

    If the log is full, its last entry is overwritten.
    """
    event = game.events[min(game.event_count, MAX_EVENTS - 1)]
    game.event_count = min(game.event_count + 1, MAX_EVENTS)
    event.kind, event.slot, event.other, event.place = kind.value, pawn.slot, NOBODY, -1
    event.what = event.amount = event.second_amount = 0
    event.first = event.fatal = False
    put(event.vector, vec(pawn.location))
    return event
