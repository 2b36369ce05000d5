"""The commands that a client sends, with a class for each.

A server has three ports: for bots, for control connections and for observers. It silently ignores a command that the
port does not know.
"""

from typing import ClassVar

from gamebots_client.protocol.codec import split_command
from gamebots_client.protocol.fields import Line, flag, integer, real, rotator, text, vector

SPLIT_FORMS = {"Location": ("x", "y", "z"), "Rotation": ("pitch", "yaw", "roll")}


class Command(Line):
    """A line from a client. Each subclass registers itself in `by_word`."""

    by_word: ClassVar[dict[str, type["Command"]]] = {}

    def __init_subclass__(cls, word: str = "") -> None:
        super().__init_subclass__(word)
        if word:
            Command.by_word[word] = cls


def parse_command(line: str) -> Command | None:
    """Parse a client's line as a real server does, or return None for a command that it does not know."""
    word, arguments = split_command(line)
    kind = Command.by_word.get(word)
    if kind is None:
        return None
    if kind is Configure:  # Only in CONF are the names case-sensitive, and only there does the last repeat win.
        return kind.from_raw(dict(arguments))
    given = {name.lower(): value for name, value in reversed(arguments)}
    for field in kind.fields.values():  # A vector or a rotator may also come as three attributes.
        parts = SPLIT_FORMS.get(field.name, ())
        if not given.get(field.name.lower()) and any(given.get(part) for part in parts):
            given[field.name.lower()] = ",".join(given.get(part) or "0" for part in parts)
    return kind.from_raw({f.name: given[f.name.lower()] for f in kind.fields.values() if given.get(f.name.lower())})


class Ready(Command, word="READY"):
    """Asks for the handshake, which describes the game and the level."""


class Password(Command, word="PASSWORD"):
    """Answers the server's request for its password."""

    password = text("Password")


class Ping(Command, word="PING"):
    """Asks for a PONG. The server answers in order, so the PONG also shows that earlier commands have been read."""


class Quit(Command, word="QUIT"):
    """Closes the connection, which removes its bot from the game."""


class Disconnect(Command, word="DISCONNECT"):
    """Closes a bot's connection, just as `Quit` does."""


class Init(Command, word="INIT"):
    """Creates the connection's bot, or on the observer port chooses the player to follow.

    With `auto_trace`, the server adds three rays of its own unless the bot already has some.
    """

    id = text("Id")  # The player that an observer is to follow.
    name = text("Name")
    team = integer("Team")
    desired_skill = real("DesiredSkill")
    desired_accuracy = real("DesiredAccuracy")
    should_lead_target = flag("ShouldLeadTarget")
    manual_spawn = flag("ManualSpawn")
    auto_trace = flag("AutoTrace")
    auto_pickup_off = flag("AutoPickupOff")
    location = vector("Location")
    rotation = rotator("Rotation")


class Configure(Command, word="CONF"):
    """Changes the settings of a bot or an observer.

    The server ignores it before INIT. A control connection names the bot by `id`.
    """

    id = text("Id")
    name = text("Name")
    auto_trace = flag("AutoTrace")
    manual_spawn = flag("ManualSpawn")
    invulnerable = flag("Invulnerable")
    speed_multiplier = real("SpeedMultiplier")
    rotation_rate = rotator("RotationRate")
    vision_time = real("VisionTime")
    synchronous_off = flag("SynchronousOff")
    sync_nav_points_off = flag("SyncNavPointsOff")
    auto_pickup_off = flag("AutoPickupOff")
    draw_trace_lines = flag("DrawTraceLines")
    show_focal_point = flag("ShowFocalPoint")
    show_debug = flag("ShowDebug")
    update_time = real("UpdateTime")  # This field and the rest are for observers.
    observe_game = flag("Game")
    observe_self = flag("Self")
    observe_sight = flag("See")
    observe_flags = flag("Special")
    observe_all = flag("All")
    observe_events = flag("Async")


class Move(Command, word="MOVE"):
    """Makes the bot run to `first_location`, and then to `second_location`.

    With no focus, the bot faces where it runs. `focus_target` also makes the server aim at that player.
    """

    first_location = vector("FirstLocation")
    second_location = vector("SecondLocation")
    focus_location = vector("FocusLocation")
    focus_target = text("FocusTarget")


class MoveForward(Command, word="CMOVE"):
    """Makes the bot run in the direction that it faces, until it is told otherwise."""


class Stop(Command, word="STOP"):
    """Stops the bot's movement. It does not release the trigger."""


class TurnTo(Command, word="TURNTO"):
    """Turns the bot to face a player, a rotation or a location."""

    target = text("Target")
    rotation = rotator("Rotation")
    location = vector("Location")


class Rotate(Command, word="ROTATE"):
    """Turns the bot by `amount` rotator units: in pitch if `axis` is Vertical, and otherwise in yaw."""

    amount = integer("Amount")
    axis = text("Axis")


class Jump(Command, word="JUMP"):
    """Makes the bot jump with the upward speed `force`. A double jump's second half comes after `delay` seconds."""

    double_jump = flag("DoubleJump")
    delay = real("Delay", 0.5)
    force = real("Force")


class Dodge(Command, word="DODGE"):
    """Makes the bot leap in a `direction` that is relative to where it faces."""

    direction = vector("Direction", fine=True)
    double = flag("Double")
    wall = flag("Wall")
    focus_point = vector("FocusPoint")


class SetCrouch(Command, word="SETCROUCH"):
    """Makes the bot crouch or stand up."""

    crouch = flag("Crouch")


class SetWalk(Command, word="SETWALK"):
    """Switches the bot between walking and running."""

    walk = flag("Walk")


class Shoot(Command, word="SHOOT"):
    """Holds the trigger until it is released, with secondary fire if `alt` is set.

    `target` makes the server aim at that player, and that aim lasts beyond this command.
    """

    location = vector("Location")
    target = text("Target")
    alt = flag("Alt")


class StopShoot(Command, word="STOPSHOOT"):
    """Releases the trigger."""


class ChangeWeapon(Command, word="CHANGEWEAPON"):
    """Switches weapon, which always releases the trigger.

    `id` is an inventory id from an AIN message of this life, or `Best`.
    """

    id = text("Id")


class AddRay(Command, word="ADDRAY"):
    """Adds a ray, relative to the bot's body, whose result then comes in every batch as an ATR message."""

    id = text("Id")
    direction = vector("Direction", fine=True)
    length = real("Length")
    fast_trace = flag("FastTrace")
    trace_actors = flag("TraceActors")
    floor_correction = flag("FloorCorrection")


class RemoveRay(Command, word="REMOVERAY"):
    """Removes a ray that ADDRAY added."""

    id = text("Id")


class Trace(Command, word="TRACE"):
    """Asks what a line between two points hits first. The answer is a TRC message with the same `id`."""

    id = text("Id")
    start = vector("From")
    end = vector("To")
    trace_actors = flag("TraceActors")


class FastTrace(Command, word="FTRACE"):
    """Asks only whether a line between two points is blocked. The answer is an FTR message with the same `id`."""

    id = text("Id")
    start = vector("From")
    end = vector("To")


class Respawn(Command, word="RESPAWN"):
    """Spawns a player again, first killing it if it is alive. A control connection names the player by `id`."""

    id = text("Id")
    start_location = vector("StartLocation")
    start_rotation = rotator("StartRotation")


class AddInventory(Command, word="ADDINV"):
    """Gives a bot the pickup whose class is `type`. A control connection names the bot by `id`."""

    id = text("Id")
    type = text("Type")


class ChangeAttribute(Command, word="CHATTR"):
    """Sets the bot's own health or adrenaline."""

    health = integer("Health")
    adrenaline = integer("Adrenaline")


class ChangePlayerAttribute(ChangeAttribute, word="CHATRR"):
    """Sets a bot's health or adrenaline from the control port, where the server spells the word CHATRR."""

    id = text("Id")


class Say(Command, word="MESSAGE"):
    """Sends a chat message: to everybody with `to_all`, to one player with `id`, or else to a team.

    Team chat goes to the team `team_index`, which is red if it is left out.
    """

    id = text("Id")
    to_all = flag("Global")
    text = text("Text")
    team_index = integer("TeamIndex")


class ChangeTeam(Command, word="CHANGETEAM"):
    """Moves a bot to another team. A control connection names the bot by `id`."""

    id = text("Id")
    team = integer("Team")


class AddBot(Command, word="ADDBOT"):
    """Adds a native bot, which is one of the game's own, from the control port."""

    name = text("Name")
    skill = real("Skill")
    team = integer("Team")
    start_location = vector("StartLocation")
    start_rotation = rotator("StartRotation")


class Kick(Command, word="KICK"):
    """Removes a bot from the game, from the control port."""

    id = text("Id")


class Kill(Command, word="KILL"):
    """Kills a player, from the control port."""

    id = text("Id")


class ChangeMap(Command, word="CHANGEMAP"):
    """Loads another map, which closes every connection.

    The server silently ignores it unless the name is exactly one that GETMAPS lists.
    """

    map_name = text("MapName")


class GetMaps(Command, word="GETMAPS"):
    """Asks for the server's maps, which come as IMAP messages followed by EMAP."""


class ConfigureGame(Command, word="CONFGAME"):
    """Changes the game's rules, or restarts the match. The server saves all but `restart` in its ini file."""

    restart = flag("Restart")
    weapon_stay = flag("WeaponStay")
    goal_score = integer("GoalScore")
    time_limit = integer("TimeLimit")


class SetGameSpeed(Command, word="SETGAMESPEED"):
    """Sets how fast game time passes, as a multiple of the normal speed."""

    speed = real("Speed")


class Pause(Command, word="PAUSE"):
    """Pauses or resumes the whole game, or only the bots."""

    pause_all = flag("PauseAll")
    pause_bots = flag("PauseBots")


class StartPlayers(Command, word="STARTPLRS"):
    """Starts the control port's batches, which report the chosen kinds of player wherever they are."""

    humans = flag("Humans")
    remote_bots = flag("GBBots")
    native_bots = flag("UnrealBots")


class EndPlayers(Command, word="ENDPLRS"):
    """Stops the batches that STARTPLRS or the handshake started."""


class GetPlayers(Command, word="GETPLRS"):
    """Asks for one list of the players."""


class GetNavPoints(Command, word="GETNAVS"):
    """Asks for the list of the level's nav points and their links."""


class GetItems(Command, word="GETINVS"):
    """Asks for the list of the level's items."""


class GetPath(Command, word="GETPATH"):
    """Asks for a path to a nav point or a location, which comes as SPTH, IPTH and EPTH messages."""

    id = text("Id")
    target = text("Target")
    location = vector("Location")


class CheckReach(Command, word="CHECKREACH"):
    """Asks whether the bot can get directly to a target or a location. The answer is an RCH message."""

    id = text("Id")
    target = text("Target")
    location = vector("Location")


class GetItemClass(Command, word="GETITC"):
    """Asks for the ITC message that describes a class of item."""

    type = text("Type")


class SetName(Command, word="SETNAME"):
    """Changes the bot's name."""

    name = text("Name")


class SetSkin(Command, word="SETSKIN"):
    """Changes the bot's appearance."""

    skin = text("Skin")


class Pick(Command, word="PICK"):
    """Picks up an item that the bot is touching, for a bot whose automatic pickup is off."""

    id = text("Id")


class Throw(Command, word="THROW"):
    """Drops the weapon that the bot holds."""


class SendControlMessage(Command, word="SENDCTRLMSG"):
    """Sends text, numbers and flags from the control port to one bot or to all, as a CTRLMSG message."""

    send_all = flag("SendAll")
    bot_id = text("BotId")
    type = text("Type")
    text1 = text("PS1")
    text2 = text("PS2")
    text3 = text("PS3")
    integer1 = integer("PI1")
    integer2 = integer("PI2")
    integer3 = integer("PI3")
    real1 = real("PF1")
    real2 = real("PF2")
    real3 = real("PF3")
    flag1 = flag("PB1")
    flag2 = flag("PB2")
    flag3 = flag("PB3")


class StartRecording(Command, word="REC"):
    """Starts the game's own demo recording, in a file on the server."""

    file_name = text("FileName")


class StopRecording(Command, word="STOPREC"):
    """Stops the game's own demo recording."""


class SetPassword(Command, word="SETPASS"):
    """Sets the password that later connections must give."""

    password = text("Password")


class SetLock(Command, word="SETLOCK"):
    """Closes the bot port or the control port to further connections, or opens it again."""

    bot_server = flag("BotServer")
    control_server = flag("ControlServer")


class Clear(Command, word="CLEAR"):
    """Removes every remote bot from the game."""


class ObserveSelf(Command, word="SELF"):
    """Asks for one report of the observed player's own state and inventory."""


class ObserveSight(Command, word="SEE"):
    """Asks for one report of what the observed player sees."""


class ObserveGame(Command, word="GAME"):
    """Asks, as an observer, for one report of the state of the game."""


class ObserveFlags(Command, word="SPECIAL"):
    """Asks for one report of the flags, as the observed player sees them."""


class ObserveAll(Command, word="ALL"):
    """Asks for the reports of SELF, SEE and GAME together."""


class StopObserving(Command, word="DISC"):
    """Stops following the observed player, and keeps the connection open."""
