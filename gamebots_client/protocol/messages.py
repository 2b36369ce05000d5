"""What a server sends, as typed messages."""

import re
from typing import Any, ClassVar

from gamebots_client.protocol.codec import split_message
from gamebots_client.protocol.fields import Line, flag, integer, real, rotator, text, vector


class _SplitOnDemand:
    """A line is split when an attribute is first read, and many never are."""

    def __get__(self, message: "Message", owner: type | None = None) -> dict[str, str]:
        message.raw = raw = split_message(message.line)[1]
        return raw


class Message(Line):
    """A line from the server. One whose word has no class of its own, such as a list's marker, is just this."""

    by_word: ClassVar[dict[str, type["Message"]]] = {}
    line = ""  # This is the line as it came, if it came from a server.
    raw: Any = _SplitOnDemand()

    def __init_subclass__(cls, word: str = "") -> None:
        super().__init_subclass__(word)
        if word:
            Message.by_word[word] = cls


def parse_message(line: str) -> Message:
    word = line.partition(" ")[0]
    kind = Message.by_word.get(word, Message)
    message = kind.__new__(kind)
    message.line = line
    if kind is Message:
        vars(message)["word"] = word
    return message


class HelloBot(Message, word="HELLO_BOT"):
    server_full = flag("ServerFull")


class HelloControl(Message, word="HELLO_CONTROL_SERVER"):
    server_full = flag("ServerFull")


class HelloObserver(Message, word="HELLO_OBSERVER"):
    server_full = flag("ServerFull")


class PasswordWanted(Message, word="PASSWORD"):
    blocked_by_ip = text("BlockedByIP")


class PasswordAccepted(Message, word="PASSWDOK"):
    """The handshake follows at once, with no second READY."""


class PasswordWrong(Message, word="PASSWDWRONG"):
    pass


class HandshakeStart(Message, word="SHS"):
    pass


class HandshakeEnd(Message, word="EHS"):
    pass


class GameInfo(Message, word="NFO"):
    """A team game has no FragLimit, and its TimeLimit is the real seconds left, where deathmatch's is minutes set."""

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

    @property
    def goal_score(self) -> int:
        """A player's or a team's score that ends the match, or 0."""
        return self.goal_team_score or self.frag_limit

    @property
    def minutes(self) -> float:
        """The match ends after this many real minutes at most, unless it is 0."""
        return self.time_limit / 60 if self.has("goal_team_score") else self.time_limit


class Mutator(Message, word="MUT"):
    id = text("Id")
    name = text("Name")


class ItemClass(Message, word="ITC"):
    """A weapon has each of the `pri_` figures again as `sec_`. Only a projectile has `damage` and those after it."""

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
    """In a batch an item spot has only its id and whether the item is there."""

    id = text("Id")
    location = vector("Location")
    visible = flag("Visible")
    inv_spot = flag("InvSpot")
    item = text("Item")
    item_class = text("ItemClass")
    item_spawned = flag("ItemSpawned")
    player_start = flag("PlayerStart")
    team_number = integer("TeamNumber")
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
    """A link from the NAV before it."""

    id = text("Id")
    flags = integer("Flags")
    collision_r = integer("CollisionR")
    collision_h = integer("CollisionH")
    force_double_jump = flag("ForceDoubleJump")
    calculated_gravity_z = real("CalculatedGravityZ")
    needed_jump = vector("NeededJump")
    only_translocator = flag("OnlyTranslocator")


class Mover(Message, word="MOV"):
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
    id = text("Id")
    location = vector("Location")
    amount = integer("Amount")
    visible = flag("Visible")
    dropped = flag("Dropped")
    type = text("Type")
    nav_point_id = text("NavPointId")


class PlayerInView(Message, word="PLR"):
    """Weapon is a class here, where SLF has an inventory id."""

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
    time = real("Time")


class BatchEnd(Message, word="END"):
    time = real("Time")


class Score(Message, word="PLS"):
    id = text("Id")
    score = integer("Score")
    deaths = integer("Deaths")


class TeamScore(Message, word="TES"):
    id = text("Id")
    team = integer("Team")
    score = integer("Score")


class TeamChanged(Message, word="TEAMCHANGE"):
    """Only a control connection's copy has an id."""

    id = text("Id")
    success = flag("Success")
    desired_team = integer("DesiredTeam")


class Self(Message, word="SLF"):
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
    """Any projectile in view, the bot's own included."""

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
    source = text("Source")
    type = text("Type")
    rotation = rotator("Rotation")
    distance = real("Distance")


class PickupNoise(Noise, word="HRP"):
    pass


# Most of all lines are rays, and nearly always in this form. Its groups are Id, From, Result, HitLocation and HitId.
USUAL_RAY = re.compile(
    r"ATR \{Id ([^}]*)\} \{From ([^}]*)\} \{To [^}]*\} \{FastTrace False\} \{FloorCorrection False\} "
    r"\{Result (True|False)\} \{HitNormal [^}]*\} \{HitLocation ([^}]*)\} \{TraceActors False\} \{HitId ([^}]*)\}"
)


class RayResult(Message, word="ATR"):
    """The hit's location and normal are junk unless `result` is set."""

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
    location = vector("Loc")
    rotation = rotator("Rot")
    velocity = vector("Vel")


class Spawned(Message, word="SPW"):
    pass


class _DamageReport(Message):
    damage_type = text("DamageType")
    flaming = flag("Flaming")
    caused_by_world = flag("CausedByWorld")
    direct_damage = flag("DirectDamage")
    bullet_hit = flag("BulletHit")
    vehicle_hit = flag("VehicleHit")


class Damaged(_DamageReport, word="DAM"):
    damage = integer("Damage")
    instigator = text("Instigator")


class Hit(_DamageReport, word="HIT"):
    """The bot hurt a player, who may be itself."""

    id = text("Id")
    damage = integer("Damage")
    weapon_name = text("WeaponName")


class Died(_DamageReport, word="DIE"):
    killer = text("Killer")
    death_string = text("DeathString")


class Killed(_DamageReport, word="KIL"):
    """Any other player's death, whoever caused it."""

    id = text("Id")
    killed_pawn = text("KilledPawn")
    killer = text("Killer")
    death_string = text("DeathString")


class InventoryAdded(Message, word="AIN"):
    id = text("Id")
    type = text("Type")
    pickup_type = text("PickupType")


class PickedUp(Message, word="IPK"):
    id = text("Id")
    inventory_id = text("InventoryId")
    location = vector("Location")
    amount = integer("Amount")
    dropped = flag("Dropped")
    type = text("Type")
    amount_sec = integer("AmountSec")


class WeaponChanged(Message, word="CWP"):
    id = text("Id")
    primary_ammo = integer("PrimaryAmmo")
    secondary_ammo = integer("SecondaryAmmo")
    type = text("Type")


class WeaponPutAway(Message, word="WUP"):
    id = text("Id")
    primary_ammo = integer("PrimaryAmmo")
    inventory_type = text("InventoryType")
    secondary_ammo = integer("SecondaryAmmo")


class WallHit(Message, word="WAL"):
    id = text("Id")
    normal = vector("Normal")
    location = vector("Location")


class Bumped(Message, word="BMP"):
    id = text("Id")
    location = vector("Location")


class AtLedge(Message, word="FAL"):
    fell = flag("Fell")
    location = vector("Location")


class Landed(Message, word="LAND"):
    hit_normal = vector("HitNormal")


class VolumeChanged(Message, word="VCH"):
    id = text("Id")
    pain_causing = flag("PainCausing")
    damage_per_sec = real("DamagePerSec")
    damage_type = text("DamageType")


class Chat(Message, word="VMS"):
    id = text("Id")
    name = text("Name")
    control_server = flag("ControlServer")
    text = text("Text")


class PrivateChat(Chat, word="VMT"):
    """This is also team chat. The text of private chat starts with `Private:`."""


class Joined(Message, word="JOIN"):
    id = text("Id")
    name = text("Name")


class Left(Message, word="LEFT"):
    id = text("Id")
    name = text("Name")


class Paused(Message, word="PAUSED"):
    pass


class Resumed(Message, word="RESUMED"):
    pass


class GameRestart(Message, word="GAMERESTART"):
    started = flag("Started")
    finished = flag("Finished")


class MapChange(Message, word="MAPCHANGE"):
    map_name = text("MapName")


class Finished(Message, word="FIN"):
    """The match or the connection is over. The socket may stay open, and batches may follow."""


class Alive(Message, word="ALIVE"):
    time = real("Time")


class Pong(Message, word="PONG"):
    time = real("Time")


class MapName(Message, word="IMAP"):
    name = text("Name")


class MapListEnd(Message, word="EMAP"):
    pass


class TraceResult(Message, word="TRC"):
    id = text("Id")
    start = vector("From")
    end = vector("To")
    result = flag("Result")
    hit_id = text("HitId")
    hit_location = vector("HitLocation")
    hit_normal = vector("HitNormal")


class FastTraceResult(Message, word="FTR"):
    """`result` means blocked."""

    id = text("Id")
    start = vector("From")
    end = vector("To")
    result = flag("Result")


class PathStart(Message, word="SPTH"):
    message_id = text("MessageId")


class PathPoint(Message, word="IPTH"):
    route_id = text("RouteId")
    location = vector("Location")


class PathEnd(Message, word="EPTH"):
    pass


class Reachable(Message, word="RCH"):
    id = text("Id")
    reachable = flag("Reachable")
    start = vector("From")
    end = vector("To")


class Thrown(Message, word="THROWN"):
    id = text("Id")


class ControlMessage(Message, word="CTRLMSG"):
    type = text("Type")


class Inventory(Message, word="MYINV"):
    """Exact counts, which only an observer gets."""

    id = text("Id")
    type = text("Type")
    current_ammo = integer("CurrentAmmo")
    current_alt_ammo = integer("CurrentAltAmmo")
