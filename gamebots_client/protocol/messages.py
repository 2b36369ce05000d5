"""The messages that a server sends, with a class for each.

They come in three ways. The *handshake*, from SHS to EHS, describes the game and the level. A *batch*, from BEG to END,
says what a bot perceives, four times a game second. Events and answers to commands come as they happen.
"""

import re
from typing import Any, ClassVar

from gamebots_client.protocol.codec import split_message
from gamebots_client.protocol.fields import Line, flag, integer, real, rotator, text, vector


class _SplitOnDemand:
    """A descriptor that splits a message's line when an attribute is first read, since many lines are never read."""

    def __get__(self, message: "Message", owner: type | None = None) -> dict[str, str]:
        message.raw = raw = split_message(message.line)[1]
        return raw


class Message(Line):
    """A line from the server. Each subclass registers itself in `by_word`.

    A line whose word has no subclass, such as the marker at the start of a list, is an instance of this class itself.
    """

    by_word: ClassVar[dict[str, type["Message"]]] = {}
    line = ""  # The text as it was received. It is empty for a message that was built here.
    raw: Any = _SplitOnDemand()

    def __init_subclass__(cls, word: str = "") -> None:
        super().__init_subclass__(word)
        if word:
            Message.by_word[word] = cls


def parse_message(line: str) -> Message:
    """Wrap a server's line in the class for its word. Its attributes are parsed only when they are read."""
    word = line.partition(" ")[0]
    kind = Message.by_word.get(word, Message)
    message = kind.__new__(kind)
    message.line = line
    if kind is Message:
        vars(message)["word"] = word
    return message


class HelloBot(Message, word="HELLO_BOT"):
    """The greeting of the bot port, which says whether the server is full."""

    server_full = flag("ServerFull")


class HelloControl(Message, word="HELLO_CONTROL_SERVER"):
    """The greeting of the control port."""

    server_full = flag("ServerFull")


class HelloObserver(Message, word="HELLO_OBSERVER"):
    """The greeting of the observer port."""

    server_full = flag("ServerFull")


class PasswordWanted(Message, word="PASSWORD"):
    """The server's request for a password, which it sends in place of the handshake."""

    blocked_by_ip = text("BlockedByIP")


class PasswordAccepted(Message, word="PASSWDOK"):
    """The password was right. The handshake follows at once, without a second READY."""


class PasswordWrong(Message, word="PASSWDWRONG"):
    """The password was wrong."""


class HandshakeStart(Message, word="SHS"):
    """The first line of the handshake."""


class HandshakeEnd(Message, word="EHS"):
    """The last line of the handshake."""


class GameInfo(Message, word="NFO"):
    """The game's type, level, limits and state of pause.

    The limits differ by game. Deathmatch has a FragLimit, and its TimeLimit is the minutes that were set. A team game
    has a GoalTeamScore instead, and its TimeLimit is the real seconds that are left.
    """

    gametype = text("Gametype")
    weapon_stay = flag("WeaponStay")
    game_paused = flag("GamePaused")
    bots_paused = flag("BotsPaused")
    level = text("Level")
    frag_limit = integer("FragLimit")
    time_limit = integer("TimeLimit")
    goal_team_score = integer("GoalTeamScore")
    max_teams = integer("MaxTeams")
    max_team_size = integer("MaxTeamSize")
    red_base_location = vector("RedBaseLocation")
    blue_base_location = vector("BlueBaseLocation")

    @property
    def goal_score(self) -> int:
        """The player's or team's score that ends the match, or 0 if there is no such limit."""
        return self.goal_team_score or self.frag_limit

    @property
    def minutes(self) -> float:
        """The time limit in real minutes, or 0 if there is none. In a team game, this is the time that is left."""
        return self.time_limit / 60 if self.has("goal_team_score") else self.time_limit


class Mutator(Message, word="MUT"):
    """A mutator, which is a modification of the rules, that the server is running."""

    id = text("Id")
    name = text("Name")


class ItemClass(Message, word="ITC"):
    """The properties of one class of item, such as a weapon's damage and ammo limits.

    Fields that start with `pri_` describe a weapon's primary fire, and those with `sec_` its secondary fire. `damage`
    and the fields after it are given only for a fire mode that launches a projectile.
    """

    inventory_type = text("InventoryType")
    pickup_type = text("PickupType")
    item_category = text("ItemCategory")
    amount = integer("Amount")
    super_heal = flag("SuperHeal")
    melee = flag("Melee")
    sniping = flag("Sniping")
    uses_alt_ammo = flag("UsesAltAmmo")
    pri_splash_damage, sec_splash_damage = flag("PriSplashDamage"), flag("SecSplashDamage")
    pri_tossed, sec_tossed = flag("PriTossed"), flag("SecTossed")
    pri_lead_target, sec_lead_target = flag("PriLeadTarget"), flag("SecLeadTarget")
    pri_instant_hit, sec_instant_hit = flag("PriInstantHit"), flag("SecInstantHit")
    pri_fire_on_release, sec_fire_on_release = flag("PriFireOnRelease"), flag("SecFireOnRelease")
    pri_fire_rate, sec_fire_rate = real("PriFireRate"), real("SecFireRate")
    pri_ammo_per_fire, sec_ammo_per_fire = integer("PriAmmoPerFire"), integer("SecAmmoPerFire")
    pri_aim_error, sec_aim_error = real("PriAimError"), real("SecAimError")
    pri_spread, sec_spread = real("PriSpread"), real("SecSpread")
    pri_damage_min, sec_damage_min = integer("PriDamageMin"), integer("SecDamageMin")
    pri_damage_max, sec_damage_max = integer("PriDamageMax"), integer("SecDamageMax")
    pri_ammo_type, sec_ammo_type = text("PriAmmoType"), text("SecAmmoType")
    pri_initial_amount, sec_initial_amount = integer("PriInitialAmount"), integer("SecInitialAmount")
    pri_max_amount, sec_max_amount = integer("PriMaxAmount"), integer("SecMaxAmount")
    pri_max_range, sec_max_range = real("PriMaxRange"), real("SecMaxRange")
    pri_damage_type, sec_damage_type = text("PriDamageType"), text("SecDamageType")
    pri_proj_type, sec_proj_type = text("PriProjType"), text("SecProjType")
    pri_damage, sec_damage = real("PriDamage"), real("SecDamage")
    pri_speed, sec_speed = real("PriSpeed"), real("SecSpeed")
    pri_max_speed, sec_max_speed = real("PriMaxSpeed"), real("SecMaxSpeed")
    pri_life_span, sec_life_span = real("PriLifeSpan"), real("SecLifeSpan")
    pri_damage_radius, sec_damage_radius = real("PriDamageRadius"), real("SecDamageRadius")
    pri_toss_z, sec_toss_z = real("PriTossZ"), real("SecTossZ")


class NavPointInfo(Message, word="NAV"):
    """A nav point, with flags that say what is there.

    The handshake describes every point in full. In a batch, an item's point has only its id and whether the item is
    there.
    """

    id = text("Id")
    location = vector("Location")
    visible = flag("Visible")
    inv_spot = flag("InvSpot")
    item = text("Item")
    item_class = text("ItemClass")
    item_spawned = flag("ItemSpawned")
    player_start = flag("PlayerStart")
    team_number = integer("TeamNumber")
    door = flag("Door")
    lift_center = flag("LiftCenter")
    lift_exit = flag("LiftExit")
    mover = text("Mover")
    lift_offset = vector("LiftOffset")
    lift_jump_exit = flag("LiftJumpExit")
    no_double_jump = flag("NoDoubleJump")
    jump_spot = flag("JumpSpot")
    jump_pad = flag("JumpPad")
    teleporter = flag("Teleporter")


class NavLinkInfo(Message, word="INGP"):
    """A link to the nav point `id`, from the point in the preceding NAV message."""

    id = text("Id")
    flags = integer("Flags")
    collision_r = integer("CollisionR")
    collision_h = integer("CollisionH")
    force_double_jump = flag("ForceDoubleJump")
    calculated_gravity_z = real("CalculatedGravityZ")
    needed_jump = vector("NeededJump")
    only_translocator = flag("OnlyTranslocator")


class Mover(Message, word="MOV"):
    """A moving part of the level, such as a lift or a door."""

    id = text("Id")
    location = vector("Location")
    visible = flag("Visible")
    damage_trig = flag("DamageTrig")
    type = text("Type")
    is_moving = flag("IsMoving")
    velocity = vector("Velocity")
    move_time = real("MoveTime")
    open_time = real("OpenTime")
    state = text("State")
    base_pos = vector("BasePos")
    base_rot = rotator("BaseRot")
    delay_time = real("DelayTime")
    nav_point_marker = text("NavPointMarker")


class Item(Message, word="INV"):
    """An item: in the handshake one of the level's, and in a batch one that is in view."""

    id = text("Id")
    location = vector("Location")
    amount = integer("Amount")
    visible = flag("Visible")
    dropped = flag("Dropped")
    type = text("Type")
    nav_point_id = text("NavPointId")


class PlayerInView(Message, word="PLR"):
    """Another player: in a bot's batch one that is in view, and in the handshake or on the control port any.

    `weapon` is a class name here, whereas in SLF it is an inventory id.
    """

    id = text("Id")
    spectator = flag("Spectator")
    rotation = rotator("Rotation")
    location = vector("Location")
    velocity = vector("Velocity")
    name = text("Name")
    team = integer("Team")
    crouched = flag("Crouched")
    weapon = text("Weapon")
    firing = integer("Firing")


class Configured(Message, word="CONFCH"):
    """A bot's present settings, which the server sends after INIT and after each CONF."""

    id = text("Id")
    bot_id = text("BotId")
    manual_spawn = flag("ManualSpawn")
    auto_trace = flag("AutoTrace")
    invulnerable = flag("Invulnerable")
    name = text("Name")
    speed_multiplier = real("SpeedMultiplier")
    rotation_rate = rotator("RotationRate")
    vision_time = real("VisionTime")
    loc_update_multiplier = integer("LocUpdateMultiplier")
    show_debug = flag("ShowDebug")
    show_focal_point = flag("ShowFocalPoint")
    draw_trace_lines = flag("DrawTraceLines")
    synchronous_off = flag("SynchronousOff")
    auto_pickup_off = flag("AutoPickupOff")
    sync_navpoints = flag("SyncNavpoints")
    vision_fov = real("VisionFOV")


class Inited(Message, word="INITED"):
    """The answer to INIT: the bot's id, and the constants of its health, armor and movement."""

    bot_id = text("BotId")
    health_start = integer("HealthStart")
    health_full = integer("HealthFull")
    health_max = integer("HealthMax")
    adrenaline_start = integer("AdrenalineStart")
    adrenaline_max = integer("AdrenalineMax")
    shield_strength_start = integer("ShieldStrengthStart")
    shield_strength_max = integer("ShieldStrengthMax")
    max_multi_jump = integer("MaxMultiJump")
    damage_scaling = real("DamageScaling")
    ground_speed = real("GroundSpeed")
    water_speed = real("WaterSpeed")
    air_speed = real("AirSpeed")
    ladder_speed = real("LadderSpeed")
    accel_rate = real("AccelRate")
    jump_z = real("JumpZ")
    multi_jump_boost = integer("MultiJumpBoost")
    max_fall_speed = real("MaxFallSpeed")
    dodge_speed_factor = real("DodgeSpeedFactor")
    dodge_speed_z = real("DodgeSpeedZ")
    air_control = real("AirControl")


class BatchBegin(Message, word="BEG"):
    """The first line of a batch, with the game time."""

    time = real("Time")


class BatchEnd(Message, word="END"):
    """The last line of a batch, with the game time."""

    time = real("Time")


class Score(Message, word="PLS"):
    """One player's score and deaths."""

    id = text("Id")
    score = integer("Score")
    deaths = integer("Deaths")


class TeamScore(Message, word="TES"):
    """One team's score."""

    id = text("Id")
    team = integer("Team")
    score = integer("Score")


class FlagInfo(Message, word="FLG"):
    """One team's flag, in capture the flag. Every batch has both.

    `team` is the flag's owner, and `state` is `home`, `held` or `dropped`, in any case. A bot gets `location` and
    `holder` only while the flag is `visible`, and `holder` is "None" unless it is held. A control connection gets no
    `visible`, always gets `location`, and gets `holder` only while the flag is held.
    """

    id = text("Id")
    team = integer("Team", -1)
    state = text("State")
    visible = flag("Visible")
    location = vector("Location")
    holder = text("Holder")


class TeamChanged(Message, word="TEAMCHANGE"):
    """The answer to CHANGETEAM. Only the copy that goes to a control connection has an `id`."""

    id = text("Id")
    success = flag("Success")
    desired_team = integer("DesiredTeam")


class Self(Message, word="SLF"):
    """The bot's own state in a batch: its position, health, weapon and so on."""

    id = text("Id")
    bot_id = text("BotId")
    vehicle = flag("Vehicle")
    location = vector("Location")
    rotation = rotator("Rotation")
    velocity = vector("Velocity")
    name = text("Name")
    team = integer("Team")
    health = integer("Health")
    weapon = text("Weapon")
    shooting = flag("Shooting")
    armor = integer("Armor")
    small_armor = integer("SmallArmor")
    adrenaline = integer("Adrenaline")
    crouched = flag("Crouched")
    walking = flag("Walking")
    floor_location = vector("FloorLocation")
    floor_normal = vector("FloorNormal")
    combo = text("Combo")
    udamage_time = real("UDamageTime")
    primary_ammo = integer("PrimaryAmmo")
    secondary_ammo = integer("SecondaryAmmo")
    alt_firing = flag("AltFiring")


class Projectile(Message, word="PRJ"):
    """A projectile in view, which may be the bot's own."""

    id = text("Id")
    impact_time = real("ImpactTime")
    direction = vector("Direction")
    speed = real("Speed")
    velocity = vector("Velocity")
    location = vector("Location")
    origin = vector("Origin")
    damage_radius = real("DamageRadius")
    type = text("Type")


class Noise(Message, word="HRN"):
    """A noise that the bot heard, with its direction and its distance."""

    source = text("Source")
    type = text("Type")
    rotation = rotator("Rotation")
    distance = real("Distance")


class PickupNoise(Noise, word="HRP"):
    """The noise of somebody picking up an item, whose class is `type`."""


# Most lines on the wire are rays, nearly always in exactly this form, so one match replaces the general parser. The
# groups are Id, From, Result, HitLocation and HitId.
USUAL_RAY = re.compile(
    r"ATR \{Id ([^}]*)\} \{From ([^}]*)\} \{To [^}]*\} \{FastTrace False\} \{FloorCorrection False\} "
    r"\{Result (True|False)\} \{HitNormal [^}]*\} \{HitLocation ([^}]*)\} \{TraceActors False\} \{HitId ([^}]*)\}"
)


class RayResult(Message, word="ATR"):
    """What one of the bot's rays hit, in a batch. The hit's location and normal are junk unless `result` is set."""

    id = text("Id")
    start = vector("From")
    end = vector("To")
    fast_trace = flag("FastTrace")
    floor_correction = flag("FloorCorrection")
    result = flag("Result")
    hit_normal = vector("HitNormal")
    hit_location = vector("HitLocation")
    trace_actors = flag("TraceActors")
    hit_id = text("HitId")


class Update(Message, word="UPD"):
    """The bot's location, rotation and velocity, sent between batches."""

    location = vector("Loc")
    rotation = rotator("Rot")
    velocity = vector("Vel")


class Spawned(Message, word="SPW"):
    """The bot has begun a life."""


class _DamageReport(Message):
    damage_type = text("DamageType")
    flaming = flag("Flaming")
    caused_by_world = flag("CausedByWorld")
    direct_damage = flag("DirectDamage")
    bullet_hit = flag("BulletHit")
    vehicle_hit = flag("VehicleHit")


class Damaged(_DamageReport, word="DAM"):
    """The bot was hurt."""

    damage = integer("Damage")
    instigator = text("Instigator")


class Hit(_DamageReport, word="HIT"):
    """The bot hurt the player `id`, which may be the bot itself."""

    id = text("Id")
    damage = integer("Damage")
    weapon_name = text("WeaponName")


class Died(_DamageReport, word="DIE"):
    """The bot died."""

    killer = text("Killer")
    death_string = text("DeathString")


class Killed(_DamageReport, word="KIL"):
    """Another player died, whoever caused it."""

    id = text("Id")
    killed_pawn = text("KilledPawn")
    killer = text("Killer")
    death_string = text("DeathString")


class InventoryAdded(Message, word="AIN"):
    """The bot gained a weapon or a kind of ammo that it did not have. `id` is what CHANGEWEAPON takes."""

    id = text("Id")
    type = text("Type")
    pickup_type = text("PickupType")


class PickedUp(Message, word="IPK"):
    """The bot picked up an item, or was given one."""

    id = text("Id")
    inventory_id = text("InventoryId")
    location = vector("Location")
    amount = integer("Amount")
    dropped = flag("Dropped")
    type = text("Type")
    amount_sec = integer("AmountSec")


class WeaponChanged(Message, word="CWP"):
    """The bot has taken up a weapon, which has this much ammo."""

    id = text("Id")
    primary_ammo = integer("PrimaryAmmo")
    secondary_ammo = integer("SecondaryAmmo")
    type = text("Type")


class WeaponPutAway(Message, word="WUP"):
    """The ammo left in the weapon that the bot is putting away."""

    id = text("Id")
    primary_ammo = integer("PrimaryAmmo")
    inventory_type = text("InventoryType")
    secondary_ammo = integer("SecondaryAmmo")


class WallHit(Message, word="WAL"):
    """The bot ran into a wall."""

    id = text("Id")
    normal = vector("Normal")
    location = vector("Location")


class Bumped(Message, word="BMP"):
    """The bot bumped into another player or an object."""

    id = text("Id")
    location = vector("Location")


class AtLedge(Message, word="FAL"):
    """The bot reached a ledge, and either fell or, if it was walking, stopped."""

    fell = flag("Fell")
    location = vector("Location")


class Landed(Message, word="LAND"):
    """The bot landed after a jump or a fall."""

    hit_normal = vector("HitNormal")


class VolumeChanged(Message, word="VCH"):
    """The bot entered a volume, which is a region of the level with its own physics, such as water or lava."""

    id = text("Id")
    zone_velocity = vector("ZoneVelocity")
    zone_gravity = vector("ZoneGravity")
    ground_friction = real("GroundFriction")
    fluid_friction = real("FluidFriction")
    terminal_velocity = real("TerminalVelocity")
    water_volume = flag("WaterVolume")
    pain_causing = flag("PainCausing")
    destructive = flag("Destructive")
    damage_per_sec = real("DamagePerSec")
    damage_type = text("DamageType")
    no_inventory = flag("NoInventory")
    move_projectiles = flag("MoveProjectiles")
    neutral_zone = flag("NeutralZone")


class ZoneChanged(Message, word="ZCB"):
    """The bot entered another zone, which is a part of the level such as a room."""

    id = text("Id")


class Chat(Message, word="VMS"):
    """A chat message to everybody."""

    id = text("Id")
    name = text("Name")
    control_server = flag("ControlServer")
    text = text("Text")


class PrivateChat(Chat, word="VMT"):
    """A chat message to the bot's team, or to the bot alone, in which case its text starts with `Private:`."""


class Joined(Message, word="JOIN"):
    """A player joined the game."""

    id = text("Id")
    name = text("Name")


class Left(Message, word="LEFT"):
    """A player left the game."""

    id = text("Id")
    name = text("Name")


class Paused(Message, word="PAUSED"):
    """The game, or every bot in it, was paused."""


class Resumed(Message, word="RESUMED"):
    """The game was resumed after a pause."""


class GameRestart(Message, word="GAMERESTART"):
    """A restart of the match has started, or has finished."""

    started = flag("Started")
    finished = flag("Finished")


class MapChange(Message, word="MAPCHANGE"):
    """The server is about to load another map, and will close every connection."""

    map_name = text("MapName")


class Finished(Message, word="FIN"):
    """The match or the connection is over. The socket may nevertheless stay open, and more batches may follow."""


class Alive(Message, word="ALIVE"):
    """The control port's heartbeat, with the game time."""

    time = real("Time")


class Pong(Message, word="PONG"):
    """The answer to PING. On the bot port it has the game time."""

    time = real("Time")


class MapName(Message, word="IMAP"):
    """One map in the answer to GETMAPS."""

    name = text("Name")


class MapListEnd(Message, word="EMAP"):
    """The end of the answer to GETMAPS."""


class TraceResult(Message, word="TRC"):
    """The answer to TRACE. If `result` is set, the line hit something at `hit_location`."""

    id = text("Id")
    start = vector("From")
    end = vector("To")
    result = flag("Result")
    hit_id = text("HitId")
    hit_location = vector("HitLocation")
    hit_normal = vector("HitNormal")


class FastTraceResult(Message, word="FTR"):
    """The answer to FTRACE. `result` is set if the line is blocked."""

    id = text("Id")
    start = vector("From")
    end = vector("To")
    result = flag("Result")


class PathStart(Message, word="SPTH"):
    """The start of the answer to GETPATH."""

    message_id = text("MessageId")


class PathPoint(Message, word="IPTH"):
    """One nav point in the answer to GETPATH."""

    route_id = text("RouteId")
    location = vector("Location")


class PathEnd(Message, word="EPTH"):
    """The end of the answer to GETPATH."""


class Reachable(Message, word="RCH"):
    """The answer to CHECKREACH."""

    id = text("Id")
    reachable = flag("Reachable")
    start = vector("From")
    end = vector("To")


class Thrown(Message, word="THROWN"):
    """The bot dropped its weapon, in answer to THROW."""

    id = text("Id")


class ControlMessage(Message, word="CTRLMSG"):
    """A message that a control connection sent to the bot with SENDCTRLMSG."""

    type = text("Type")


class Inventory(Message, word="MYINV"):
    """One weapon of an observed player, with its exact ammo. Only an observer gets this message."""

    id = text("Id")
    type = text("Type")
    current_ammo = integer("CurrentAmmo")
    current_alt_ammo = integer("CurrentAltAmmo")
