"""What the mock server offers beyond the traps: the rest of the commands, Pogamut's needs, and its limits."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.errors import Refused
from gamebots_client.net.observer import ObserverConnection
from gamebots_client.protocol.commands import Command
from gamebots_sim.mock_server.connections.connection import MAX_BACKLOG
from tests.support.rig import Served

# What Pogamut's lexer can read.
REAL = r"-?\d+\.?\d*"
FORMS = {
    r"-?\d{1,9}": "Health Armor SmallArmor Adrenaline PrimaryAmmo SecondaryAmmo Amount AmountSec Damage Team Flags CollisionR CollisionH Score Deaths",
    REAL: "Time Speed ImpactTime DamageRadius Distance UDamageTime",
    f"{REAL},{REAL},{REAL}": "Location Velocity Rotation Loc Vel Rot From To HitLocation HitNormal Normal Direction Origin",
    "True|False|false": "Visible Dropped Shooting Crouched Result ItemSpawned Spectator AltFiring Flaming",
    r"[\w.-]+": "Id BotId Killer Weapon HitId InventoryId Instigator",
}
FORM_OF = {name: form for form, names in FORMS.items() for name in names.split()}


@pytest.fixture
def served():
    return Served()


def assert_pogamut_can_read(wire):
    assert wire.data.count(b"\n") == wire.data.count(b"\r\n")
    for line in wire.lines():
        assert re.fullmatch(r"[A-Z_]+( \{\w+ [^{}]*\})*", line), line
        for name, value in re.findall(r"\{(\w+) ([^}]*)\}", line):
            assert re.fullmatch(FORM_OF.get(name, ".*"), value), line


def test_a_bots_handshake_has_all_that_pogamut_needs_and_nothing_between_ehs_and_inited():
    served = Served(maps=("DM-Foundry",))
    wire = served.wire()
    wire.transport.write(b"READY\r\nCONF {Name Early}\r\n")
    served.bot(0, 500)  # This bot's JOIN must not reach it.
    wire.transport.write(b"INIT {Name Hunter-1 [a: b]} {Team 255} {DesiredSkill 5}\r\n")
    served.network.run_for(0.2)
    lists = "SMUT EMUT SITC (ITC )+EITC SNAV (NAV SNGP (INGP )*ENGP )+ENAV SMOV (MOV )+EMOV SINV (INV )+EINV SPLR (PLR )*EPLR"
    assert re.match(
        f"HELLO_BOT SHS NFO {lists} EHS CONFCH INITED SPW AIN IPK AIN IPK CWP BEG SLF .*END UPD", " ".join(wire.words())
    )
    points = {line.split()[2] for line in wire.lines("NAV")}
    assert {line.split()[2] for line in wire.lines("INGP")} <= points
    assert wire.last("CONFCH")["Id"] == wire.last("INITED")["BotId"] + "_CONFCH"
    assert list(wire.last("CONFCH"))[:6] == ["Id", "BotId", "ManualSpawn", "AutoTrace", "Invulnerable", "Name"]
    assert wire.last("SLF")["Weapon"] == wire.last("CWP")["Id"]
    assert all("{PickupType " in line and "{ItemCategory " in line for line in wire.lines("ITC"))
    assert_pogamut_can_read(wire)


def test_all_that_a_fight_sends_is_in_forms_that_pogamut_can_read():
    served = Served(maps=("DM-Caldera",))
    bot, control = served.bot(1150, -1100, init="{AutoTrace True}"), served.wire(1)
    control.say("READY", *["ADDBOT {Skill 7}"] * 6)
    bot.say("CMOVE", "SHOOT {Location 0,0,50}", "ADDINV {Type XWeapons.RedeemerPickup}", wait=60)
    assert {"DAM", "DIE", "KIL", "PRJ", "HRN", "ITC", "PLS"} <= set(bot.words())
    assert_pogamut_can_read(bot)
    assert_pogamut_can_read(control)


@pytest.mark.parametrize("name", ["empty-bot", "hunter-bot", "raycasting-and-movement"])
def test_a_recorded_pogamut_bot_plays(shared, served, name):
    wire, moved = served.wire(), False
    for line in (shared / "pogamut-client" / f"{name}.txt").read_bytes().splitlines(keepends=True):
        wire.transport.write(line)
        served.network.run_for(0.1)
        moved |= any(member.pawn.velocity[:2].any() for member in served.server.host.members.values())
    words = wire.words()
    assert (words[words.index("EHS") :][:3], moved, wire.state) == (["EHS", "CONFCH", "INITED"], True, "closed")
    assert name != "raycasting-and-movement" or {"{Id frontRay}", "{Id left45Ray}", "{Id right90Ray}"} == {
        " ".join(line.split()[1:3]) for line in wire.lines("ATR")
    }
    assert_pogamut_can_read(wire)


@pytest.mark.parametrize(("name", "password"), [("control", ""), ("control-password", "x")])
def test_pogamuts_recorded_control_client_is_served(shared, name, password):
    served = Served(password=password)
    text = (shared / "pogamut-client" / f"{name}.txt").read_text().replace("DM-Stub2", "DM-Range")
    before, after = [
        session.split("\n") for session in text.replace("{Password }", "{Password x}").split("READY\n")[1:]
    ]
    first = served.wire(1)
    first.say("READY", *before, wait=1)
    opening = ["PASSWORD", "PASSWDOK"] * bool(password) + ["SHS", "NFO"]
    answers = [
        word for word in first.words() if word in ("EMAP", "JOIN", "PAUSED", "RESUMED", "PONG", "MAPCHANGE", "FIN")
    ]
    assert (first.words()[: len(opening)], first.state) == (opening, "closed")
    assert answers == ["EMAP", "EMAP", "JOIN", "PAUSED", "RESUMED", "PONG", "MAPCHANGE", "FIN"]
    second = served.wire(1)
    second.say("READY", *after, wait=0.2)
    assert (second.last("NFO")["Level"], second.words().count("EMAP"), second.words()[-1]) == ("DM-Range", 2, "END")


@pytest.mark.parametrize("port", [0, 1, 2])
def test_every_command_that_pogamut_has_is_taken_on_every_port(shared, served, port):
    for line in (shared / "pogamut-client" / "all-commands.txt").read_text().splitlines():
        wire = served.wire(port)
        if wire.state == "open":
            wire.say("INIT", wait=0.1)
            wire.say(line, "QUIT", wait=0.1)
        served.server.password, served.server.locked, served.server.paused = "", set(), False
    assert served.bot().lines("END")


VALUES = st.sampled_from(
    [
        "",
        "0",
        "-1",
        "1e308",
        "nan",
        "True",
        "x",
        "0,0,0",
        "1e9,0,0",
        "9e8,9e5,-9e5",
        "5,5",
        "All",
        "Best",
        "DM-Range.ObservedRemoteBot0",
    ]
)


@given(st.integers(0, 2), st.data())
def test_no_command_with_any_values_breaks_the_server(port, data):
    served = Served()
    witness, wire = served.bot(), served.wire(port)
    wire.say("INIT", wait=0.1)
    for word in data.draw(st.lists(st.sampled_from(sorted(Command.by_word)), max_size=12)):
        fields = Command.by_word[word].fields.values()
        wire.say(word + "".join(f" {{{field.name} {data.draw(VALUES)}}}" for field in fields), wait=0.1)
    assert not re.search(
        rb"[ ,]-?(nan|inf)[,}]",
        b"".join(line.encode() for line in witness.lines("SLF") + witness.lines("PLR") if "Name nan" not in line),
    )


def test_traces_paths_and_reach(served):
    bot = served.bot(-500, 800)
    assert bot.say("TRACE {Id t} {To 500,800,44}", "FTRACE {Id f} {From -500,0,44} {To 500,0,44}") == [
        "TRC {Id t} {From -500.00,800.00,44.00} {To 500.00,800.00,44.00} {Result True} {HitId DM-Range.LevelInfo0} "
        "{HitLocation 0.00,800.00,44.00} {HitNormal -1.00,-0.00,-0.00}",
        "FTR {Id f} {From -500.00,0.00,44.00} {To 500.00,0.00,44.00} {Result False}",
    ]
    bot.say("GETPATH {Id p} {Location 300,800,44}")
    assert re.fullmatch("SPTH (IPTH ){3,16}EPTH", " ".join(bot.words()))
    bot.say("CHECKREACH {Id a} {Location -500,0,44}", "CHECKREACH {Id b} {Location 300,1200,44}")
    assert ["{Reachable True}" in line for line in bot.lines("RCH")] == [True, False]


def test_pick_throw_chat_and_control_messages(served):
    bot, other = served.bot(0, -800, init="{AutoPickupOff True} {Name a}"), served.bot(900)
    assert "FlakCannon" not in bot.data.decode().replace("{Type XWeapons.FlakCannonPickup}", "")
    bot.say(
        "PICK {Id any}",
        "THROW",
        "MESSAGE {Text lost}",
        "MESSAGE {Global True} {Text hi {x}",
        "SENDCTRLMSG {SendAll True} {Type go} {PI1 3}",
        wait=0.06,
    )
    assert (bot.last("AIN")["Type"], bot.last("THROWN")["Id"], bot.last("CWP")["Type"]) == (
        "XWeapons.FlakCannon",
        "DM-Range.AssaultRifle",
        "XWeapons.FlakCannon",
    )
    assert ([line.rpartition("{Text ")[2] for line in other.lines("VMS")], other.lines("CTRLMSG")) == (
        ["hi _x}"],
        ["CTRLMSG {Type go} {PI1 3}"],
    )


def test_an_observer_follows_a_bot_with_exact_ammo_until_it_leaves(served):
    bot, observer = served.bot(init="{Name Ann}"), served.wire(2)
    observer.say("READY", "INIT {Name nobody}")
    assert observer.words() == ["SHS", "NFO", "SPLR", "PLR", "EPLR", "EHS", "UNKNOWN"]
    observer.say("INIT {Name ANN}", "CONF {UpdateTime 0.25}", wait=1.02)
    assert (len(observer.lines("END")), observer.last("MYINV")["CurrentAltAmmo"]) == (4, "4")
    bot.say("RESPAWN", "QUIT", wait=0.1)
    assert {"DIE", "LOST"} <= set(observer.words())


def test_our_observer_client_follows_a_bot_or_says_that_there_is_none(served):
    served.bot(init="{Name Ann}")
    run = served.network.run
    observer = run(ObserverConnection.open(served.network, served.address))
    assert [player.name for player in run(observer.handshake()).players] == ["Ann"]
    run(observer.follow("Ann"))
    with pytest.raises(Refused, match="no remote bot or human called 'Bob'"):
        run(observer.follow("Bob"))


def test_a_classroom_has_only_the_bot_port_and_no_cheats_or_pausing():
    served = Served(bot_port_only=True, cheats=False)
    bot = served.bot()
    bot.say(
        "CHATTR {Health 199}",
        "ADDINV {Type XPickups.ShieldPack}",
        "CONF {Invulnerable True}",
        "PAUSE {PauseAll True}",
        wait=0.5,
    )
    assert (bot.last("SLF")["Health"], bot.last("SLF")["Armor"], bot.last("CONFCH")["Invulnerable"]) == (
        "100",
        "0",
        "False",
    )
    assert (served.wire(1).state, served.wire(2).state) == ("refused", "refused")


def test_a_client_that_reads_nothing_or_never_ends_a_line_is_dropped_and_the_rest_play_on(served):
    deaf, endless, polite = served.bot(-500), served.bot(500), served.bot()
    served.server.bots()[0].pauseProducing()  # Twisted does this when a socket takes no more.
    deaf.say(*["GETNAVS"] * (MAX_BACKLOG // 40000))
    endless.transport.write(b"x" * 70000)
    polite.say(wait=0.5)
    assert (deaf.state, endless.state, len(polite.lines("END"))) == ("closed", "closed", 2)


@pytest.mark.parametrize(
    ("command", "answer", "count", "most_ahead"), [(b"PING", "PONG", 5000, 500), (b"READY", "EHS", 20, 3)]
)
def test_a_flood_of_commands_is_taken_in_turns_with_other_clients(served, command, answer, count, most_ahead):
    flood, polite, answered = served.wire(), served.wire(), []
    polite.dataReceived = lambda data: answered.append(len(flood.lines(answer)))
    flood.transport.write((command + b"\r\n") * count)
    polite.say("PING")
    assert (answered[0] < most_ahead, len(flood.lines(answer))) == (True, count)


@pytest.mark.parametrize(("delay", "pongs"), [(0, [1, 0]), (0.2, [0, 1])])
def test_a_ping_is_answered_as_late_as_an_order_is_obeyed(delay, pongs):
    bot = Served(order_delay=delay).bot()
    bot.say("PING", wait=0.1)
    soon = len(bot.lines("PONG"))
    bot.say(wait=0.2)
    assert [soon, len(bot.lines("PONG"))] == pongs
