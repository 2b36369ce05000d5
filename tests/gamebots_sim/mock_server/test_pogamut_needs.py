"""What real Pogamut bots were found to need of a server, against the text that a real one sends."""

import json
import math
import re

import numpy as np
import pytest

from gamebots_client.level.navgraph import NavLink
from gamebots_client.protocol.messages import split_message
from gamebots_sim.host.host import Host
from gamebots_sim.maps.loading import load_level
from gamebots_sim.maps.map_file import level_as_data, level_from_data
from gamebots_sim.mock_server.serialise import handshake
from gamebots_sim.mock_server.settings import STOCK
from tests.gamebots_sim.mock_server.test_mock_server import assert_pogamut_can_read
from tests.support.rig import Served


def line_with(wire, word, text):
    (line,) = [line for line in wire.lines(word) if text in line]
    return line


def test_a_lifts_points_name_its_mover():
    wire = Served(maps=("DM-Caldera",)).wire()
    wire.say("READY")
    assert wire.last("MOV")["Id"] == "DM-Caldera.Mover0"
    assert line_with(wire, "NAV", "{LiftCenter").endswith(
        "{Visible false} {LiftCenter True} {Mover DM-Caldera.Mover0} {LiftOffset 0.00,0.00,0.00}"
    )
    exits = [line.partition("{Visible false} ")[2] for line in wire.lines("NAV") if "{LiftExit" in line]
    assert exits == ["{LiftExit True} {Mover DM-Caldera.Mover0} {LiftJumpExit False} {NoDoubleJump False}"] * 2


@pytest.mark.parametrize(("y", "centre", "mover"), [(1020, True, True), (850, True, False), (750, False, False)])
def test_a_lift_behind_the_bot_is_reported_when_near(y, centre, mover):
    bot = Served(maps=("DM-Caldera",)).bot(1150, y, yaw=49152)
    assert (any("LiftCenter" in line for line in bot.lines("NAV")), bool(bot.lines("MOV"))) == (centre, mover)


def test_a_jump_link_has_the_velocity_that_it_needs_and_other_links_have_none():
    level = level_from_data(level_as_data(load_level("DM-Box")))
    level.points[0] = level.points[0]._replace(location=(0, 0, 47))
    level.points[1] = level.points[1]._replace(location=(220, 0, 147))
    level.links = [NavLink(0, 1, True), NavLink(1, 0)]
    jump, walk = [line for line in handshake.nav_points(Host(level, 0, None)) if line.startswith("INGP")]
    # The 220 UU take half a second, in which a body that starts at 437.5 UU/s rises 100 UU.
    assert jump.endswith(
        "{Flags 9} {CollisionR 72} {CollisionH 100} {ForceDoubleJump True} {CalculatedGravityZ -950.00} {NeededJump 440.00,0.00,437.50}"
    )
    assert walk.endswith("{Flags 1} {CollisionR 72} {CollisionH 100}")


@pytest.mark.parametrize(
    ("weapon", "figures", "absent"),
    [
        ("RocketLauncher", "{PriSplashDamage True} {PriInstantHit False} {PriFireRate 0.90} {PriMaxRange 10800.00} {PriProjType XWeapons.RocketProj} {PriDamage 90.00} {PriSpeed 1350.00} {PriDamageRadius 220.00} {SecFireOnRelease True}", "PriDamageMin"),
        ("ShockRifle", "{PriInstantHit True} {PriSplashDamage False} {PriDamageMin 45} {PriDamageMax 45} {PriMaxRange 17000.00} {PriProjType None} {SecInstantHit False} {SecSplashDamage True} {SecDamage 45.00} {SecSpeed 1150.00}", "PriSpeed"),
        ("FlakCannon", "{PriDamage 13.00} {PriSpeed 2500.00} {SecTossed True} {SecDamage 90.00} {SecSpeed 1200.00} {SecTossZ 225.00}", "SecDamageMax"),
        ("LinkGun", "{PriAmmoPerFire 2} {PriSpeed 1000.00} {PriMaxSpeed 4000.00} {SecMaxRange 1100.00} {SecDamageMax 9}", "SecSpeed"),
        ("AssaultRifle", "{PriMaxAmount 200} {SecAmmoType XWeapons.GrenadeAmmo} {SecMaxAmount 8} {SecDamage 70.00}", "PriDamage"),
    ],
)  # fmt: skip
def test_an_item_class_has_its_weapons_figures(weapon, figures, absent):
    bot = Served().bot()
    line = bot.say(f"GETITC {{Type XWeapons.{weapon}Pickup}}")[1]
    assert [figure for figure in re.findall(r"\{.*?\}", figures) if figure not in line] == []
    assert absent not in split_message(line)[1]


def test_a_classrooms_control_port_takes_drawing_and_changes_and_reveals_nothing():
    served = Served(bot_port_only=True, drawing_port=True, cheats=False)
    bot, control = served.bot(init="{Name Ann}"), served.wire(1)
    control.say("READY", "GETMAPS", "STARTPLRS {Humans true} {GBBots true} {UnrealBots true}", wait=1.1)
    assert " ".join(control.words()) == "SHS NFO SPLR PLR EPLR EHS SMAP IMAP EMAP ALIVE"
    assert b"Location" not in control.data
    bot.data = b""
    harmful = (f"KICK {{Id {bot.id}}}", f"KILL {{Id {bot.id}}}", "PAUSE {PauseAll True}", "ADDBOT", "CLEAR", "GETPLRS")
    settings = (
        "CHANGEMAP {MapName DM-Range}",
        "CONFGAME {Restart True}",
        "SETGAMESPEED {Speed 4}",
        "SETPASS {Password x}",
    )
    control.say(
        "DRAWLINES {Vectors 0,0,0;100,0,0;} {Color 255.0,0.0,0.0} {ClearAll false}", *harmful, *settings, wait=1
    )
    assert (control.words(), control.state, served.wire(2).state) == (["ALIVE"], "open", "refused")
    assert (bot.words().count("END"), {"DIE", "JOIN", "PAUSED", "FIN"} & set(bot.words())) == (4, set())
    assert (served.server.game_speed, served.server.password) == (1, "")
    assert [served.wire(1).lines() for _ in range(30)] == [["HELLO_CONTROL_SERVER"]] * 30


def gets_through_like_pogamut(start, given_up_at):
    """Run at DM-Caldera's teleporter from `start` UU away, with an order for every UPD, as Pogamut's navigators do.

    Each sends its order, and then, within `given_up_at` UU of a teleporter, takes it as passed and heads for the next point.
    """
    entry, other_end, beyond = (2880, 0, 47), (0, 2480, 447), (0, 2100, 447)
    bot = Served(maps=("DM-Caldera",)).bot(entry[0] - start, 0)
    goal = entry
    for _ in range(40):
        here = bot.vector("UPD", "Loc")
        if math.dist(here, other_end) < 200:
            return True
        bot.say("MOVE {{FirstLocation {},{},{}}} {{SecondLocation {},{},{}}}".format(*goal, *beyond), wait=0.0501)
        if math.dist(here, entry) < given_up_at:
            goal = beyond
    return False


@pytest.mark.parametrize(("given_up_at", "gets_through"), [(200, False), (20, True)], ids=["nav graph", "mesh"])
def test_a_teleporter_is_missed_by_pogamuts_nav_graph_navigator_and_taken_by_its_mesh_one(given_up_at, gets_through):
    # Real Pogamut arrived in 0 of 18 trips by the nav graph, and in 18 of 18 by a mesh.
    assert {gets_through_like_pogamut(start, given_up_at) for start in (600, 607, 614)} == {gets_through}


def test_a_bot_waits_while_others_stand_on_every_start_and_its_server_says_so(caplog):
    served = Served(maps=("DM-Box",))
    first, second, third = (served.wire() for _ in range(3))
    for bot, name in ((first, "Ann"), (second, "Ben")):
        assert "SPW" in bot.say(f"INIT {{Name {name}}}", wait=0.2)
    assert "SPW" not in third.say("INIT {Name Cy}", wait=12)
    assert caplog.messages == [
        "Cy cannot spawn while others stand on all 2 starts of DM-Box. As in the real game, it waits until one moves"
    ]
    first.say("MOVE {FirstLocation 0,0,44}", wait=1.3)  # A blocked spawn is tried again each second.
    assert ("SPW" in third.words(), "DIE" in first.words() + second.words()) == (True, False)


@pytest.mark.parametrize(("name", "level"), [("hunter-DM-Foundry", "DM-Foundry"), ("duelbot-DM-TrainingDay", "")])
def test_a_pogamut_bot_that_was_recorded_on_the_mock_plays(shared, name, level):
    served = Served(maps=(level or str(shared / "maps" / "DM-TrainingDay"),))
    wire = served.wire()
    for line in (shared / "pogamut-client" / f"{name}.txt").read_bytes().splitlines(keepends=True):
        wire.transport.write(line)
        served.network.run_for(0.1)
    places = np.array([split_message(line)[1]["Location"].split(",") for line in wire.lines("SLF")], float)
    ammo = [int(split_message(line)[1]["PrimaryAmmo"]) for line in wire.lines("SLF")]
    assert (np.ptp(places[:, :2], axis=0).max() > 500, min(np.diff(ammo)) < 0, wire.state) == (True, True, "open")
    assert_pogamut_can_read(wire)


@pytest.mark.parametrize("settings", [{}, {"bot_port_only": True, "drawing_port": True}])
def test_a_pogamut_bots_recorded_drawing_is_served(shared, settings):
    wire = Served(**settings).wire(1)
    wire.say(*(shared / "pogamut-client" / "advduelbot-control.txt").read_text().splitlines(), "PING", wait=0.2)
    assert (wire.words()[0], "EMAP" in wire.words(), "PONG" in wire.words(), wire.state) == ("SHS", True, True, "open")
    assert_pogamut_can_read(wire)


def test_an_imported_levels_items_have_their_real_ids(shared):
    wire = Served(maps=(str(shared / "maps" / "DM-TrainingDay"),)).wire()
    wire.say("READY")
    kinds = {fields["Id"]: fields["Type"] for fields in (split_message(line)[1] for line in wire.lines("INV"))}
    real = json.loads((shared / "maps" / "DM-TrainingDay.nav.json").read_text())["item_ids"]
    assert sorted(kinds) == sorted(f"DM-TrainingDay.{name}" for name in real)
    assert kinds["DM-TrainingDay.HealthCharger11"] == "XPickups.HealthPack"
    assert kinds["DM-TrainingDay.FlakAmmoPickup5id12"] == "XWeapons.FlakAmmoPickup"


@pytest.mark.parametrize(
    ("weapon", "rate", "settings", "lost"),
    [("Minigun", 15, STOCK, 0.70), ("AssaultRifle", 6.25, STOCK, 0.27), ("Minigun", 15, {}, 0)],
)
def test_at_speed_4_and_20_ticks_a_second_a_stock_server_loses_shots(weapon, rate, settings, lost):
    served = Served(**settings | {"tick": 0.055})
    bot = served.bot()
    bot.say("ADDINV {Type XWeapons.MinigunPickup}", f"CHANGEWEAPON {{Id DM-Range.{weapon}}}", wait=1)
    served.control().say("SETGAMESPEED {Speed 4}")
    bot.say("SHOOT {Location 3000,0,82}", wait=2.3)
    times = [float(split_message(line)[1]["Time"]) for line in bot.lines("END")]
    ammo = [int(split_message(line)[1]["PrimaryAmmo"]) for line in bot.lines("SLF")]
    assert (ammo[1] - ammo[-1]) / (times[-1] - times[1]) / rate == pytest.approx(1 - lost, abs=0.02)


def test_a_change_of_weapon_during_a_charge_fires_it_and_goes_through():
    bot = Served().bot()
    bot.say("SHOOT {Location 3000,0,82} {Alt True}", wait=0.5)
    assert bot.say("CHANGEWEAPON {Id DM-Range.ShieldGun}")[0].startswith("WUP {Id DM-Range.AssaultRifle}")
    # Lowering waits for half of the grenade's 0.8125 s, and then takes 0.33 s.
    bot.say(wait=0.7)
    assert (bot.last("PRJ")["Type"], bot.lines("CWP")) == ("XWeapons.Grenade", [])
    bot.say(wait=0.15)
    assert bot.last("CWP")["Type"] == "XWeapons.ShieldGun"


def test_a_pickup_is_heard_once_within_range():
    served = Served()
    near, far = served.bot(500, -800), served.bot(2100, -800)
    near.data = far.data = b""
    taker = served.bot(0, -800)
    served.network.run_for(2)
    item = taker.last("IPK")["Id"]
    (heard,) = near.lines("HRP")
    assert re.fullmatch(
        rf"HRP \{{Source {item}\}} \{{Type XWeapons.FlakCannonPickup\}} \{{Rotation \d+,32768,0\}} \{{Distance 500.78\}}",
        heard,
    )
    assert (far.lines("HRP"), len(taker.lines("HRP"))) == ([], 1)
