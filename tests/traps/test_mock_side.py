"""The 29 traps of the GameBots2004 protocol, as the mock server sets them. Only literal wire text is used."""

import math
from itertools import pairwise

import pytest

from gamebots_client.protocol.codec import split_message
from gamebots_sim.mock_server.settings import STOCK
from tests.support.rig import Served, Wire

ALL_RAYS = [f"ADDRAY {{Id r{n}}} {{Direction 1,{n - 13},0}} {{Length 1000}}" for n in range(27)]


@pytest.fixture
def served():
    return Served()


def attributes(wire, word):
    return [split_message(line)[1] for line in wire.lines(word)]


def yaw(wire):
    return wire.vector("SLF", "Rotation")[1]


def test_01_a_line_feed_alone_ends_no_command(served):
    wire = served.wire()
    wire.transport.write(b"PING\n")
    assert wire.say() == []
    assert served.wire().say("PING") == ["PONG {Time 0.00}"]


def test_02_errors_are_silent(served):
    assert served.wire().say("NONSENSE", "MOVE {FirstLocation x}", "TRACE {Id 1}", "CHANGEMAP {MapName DM-Range}") == []


def test_03_a_stock_server_refuses_the_sixteenth_bot_in_its_greeting():
    served = Served(**STOCK)
    wires = [served.wire() for _ in range(16)]
    assert (wires[14].lines(), wires[14].state) == (["HELLO_BOT"], "open")
    assert (wires[15].lines(), wires[15].state) == (["HELLO_BOT {ServerFull True}"], "closed")


def test_04_the_backlog_is_five(served):
    served.network.latency = 0.01
    wires = [served.wire() for _ in range(7)]
    served.network.run_for(0.1)
    assert [wire.state for wire in wires] == ["open"] * 5 + ["refused"] * 2


def test_05_a_busy_port_is_silently_replaced_by_the_next():
    served = Served(**STOCK)
    served.server.stop()
    served.network.listenTCP(3001, None)
    served.server.start()
    assert [Wire(served.network, port).lines() for port in (3002, 3003)] == [
        ["HELLO_CONTROL_SERVER"],
        ["HELLO_OBSERVER"],
    ]


def test_06_a_stock_match_ends_at_25_frags_and_the_limit_cannot_be_turned_off():
    served = Served(**STOCK)
    served.control().say("CONFGAME {GoalScore 0}")
    bot = served.bot()
    served.server.host.members[0].pawn.score = 25
    assert bot.say(wait=0.1)[-1] == "FIN"
    assert (bot.say(wait=5), bot.state, served.wire().state) == ([], "open", "refused")
    bot.say(wait=40)
    assert bot.state == "closed"


def test_07_confch_precedes_inited_a_password_needs_no_second_ready_and_blocks_can_be_absent():
    wire = Served(password="x", omit_blocks=("MUT", "ITC", "NAV", "MOV", "INV")).wire()
    assert wire.say("PING", "READY") == ["PASSWORD {BlockedByIP 127.0.0.1:7777}"]
    wire.say("PASSWORD {Password x}", "INIT")
    assert wire.words() == ["PASSWDOK", "SHS", "NFO", "SPLR", "EPLR", "EHS", "CONFCH", "INITED"]


def test_08_conf_is_case_sensitive_and_one_switch_comes_back_inverted(served):
    bot = served.bot()
    bot.say("CONF {speedmultiplier 2} {SyncNavPointsOff True}")
    assert (bot.last("CONFCH")["SpeedMultiplier"], bot.last("CONFCH")["SyncNavpoints"]) == ("1.00", "False")


def test_09_conf_and_removeray_before_init_and_moves_before_the_spawn_are_dropped(served):
    wire = served.wire()
    assert wire.say(ALL_RAYS[0], "CONF {SpeedMultiplier 2}", "REMOVERAY {Id All}") == []
    wire.say("INIT {AutoTrace True}", "CMOVE", wait=1)
    assert (wire.last("CONFCH")["SpeedMultiplier"], wire.last("ATR")["Id"], wire.vector("SLF", "Velocity")) == (
        "1.00",
        "r0",
        [0, 0, 0],
    )


def test_10_there_is_no_dmove_move_wants_firstlocation_and_cmove_goes_where_it_faces(served):
    bot = served.bot()
    bot.say("DMOVE {Direction 1,0,0}", "MOVE {Location 500,0,44}", wait=1)
    assert bot.vector("SLF", "Location") == [0, 0, 44]
    bot.say("CMOVE", "TURNTO {Location 0,-90000,44}", wait=1.5)
    assert bot.vector("SLF", "Velocity") == pytest.approx([0, -440, 0], abs=2)


def test_11_movement_and_trigger_persist_and_a_bare_move_turns_the_bot(served):
    bot = served.bot()
    bot.say("MOVE {FirstLocation -2000,0,44}", wait=2)
    assert (yaw(bot), bot.vector("SLF", "Velocity")[0]) == pytest.approx((32768, -440), abs=1)
    bot.say("SHOOT {Location -3000,0,82}", "STOP", wait=1)
    assert (bot.last("SLF")["Shooting"], bot.last("SLF")["PrimaryAmmo"]) in [
        ("True", "93"),
        ("True", "94"),
        ("True", "95"),
    ]


def test_12_a_turn_aims_at_a_point_500_away_and_a_zero_rotation_at_the_origin(served):
    bot = served.bot(-1500, -200)
    bot.say("MOVE {FirstLocation 0,-200,44}", "ROTATE {Amount 100}", wait=3)
    assert yaw(bot) == pytest.approx(32768, abs=500)
    bot.say("TURNTO {Rotation 0,0,0}", wait=3)
    assert yaw(bot) == pytest.approx(16384, abs=900)


def test_13_positive_y_is_to_the_right_and_looking_down_is_a_large_pitch(served):
    bot = served.bot()
    bot.say("TURNTO {Location 0,500,0}", wait=2)
    pitch = bot.vector("SLF", "Rotation")[0]
    assert (yaw(bot), pitch > 60000, pitch % 257) == (16384, True, 0)


def test_14_a_bare_shoot_fires_at_the_stored_point_and_a_target_is_tracked_for_good(served):
    shooter, victim = served.bot(yaw=16384), served.bot(300, 0)
    shooter.say("TURNTO {Location 300,0,44}", "SHOOT", wait=1)
    assert shooter.last("HIT")["Id"] == victim.id
    shooter.say(f"SHOOT {{Target {victim.id}}}", "STOPSHOOT", wait=0.3)
    victim.say("MOVE {FirstLocation 0,-300,44}", wait=2)
    shooter.say("SHOOT", wait=0.7)
    assert (yaw(shooter), len(shooter.lines("HIT")) > 0) == (pytest.approx(49152, abs=900), True)


def test_15_a_shoot_in_the_refire_delay_is_lost_and_a_charge_waits_for_stopshoot(served):
    bot = served.bot()
    bot.say("SHOOT {Location 900,0,82}", wait=0.06)
    bot.say("STOPSHOOT", "SHOOT {Location 900,0,82}", wait=1)
    assert (bot.last("SLF")["Shooting"], bot.last("SLF")["PrimaryAmmo"]) == ("False", "99")
    bot.say("SHOOT {Location 2900,0,82} {Alt True}", wait=2)
    assert bot.lines("PRJ") == []
    bot.say("STOPSHOOT", wait=0.5)
    assert bot.last("PRJ")["Type"] == "XWeapons.Grenade"


def test_16_changeweapon_cuts_fire_and_wants_an_inventory_id(served):
    bot = served.bot()
    bot.say("SHOOT {Location 900,0,82}", "CHANGEWEAPON {Id XWeapons.ShieldGun}", "CHANGEWEAPON {Id 0}", wait=1)
    assert (bot.last("SLF")["Shooting"], bot.lines("CWP")) == ("True", [])
    bot.say("CHANGEWEAPON {Id DM-Range.AssaultRifle}", wait=1)
    assert bot.last("SLF")["Shooting"] == "False"
    bot.say("CHANGEWEAPON {Id DM-Range.ShieldGun}", wait=1)
    assert [word for word in bot.words() if word in ("WUP", "CWP")] == ["WUP", "CWP"]


def test_17_autotrace_at_init_adds_three_rays_unasked(served):
    bot = served.bot(init="{AutoTrace True}")
    assert [ray["Id"] for ray in attributes(bot, "ATR")[:3]] == ["StraightAhead", "45toLeft", "45toRight"]
    bot.say(*ALL_RAYS, wait=0.3)
    assert len({ray["Id"] for ray in attributes(bot, "ATR")}) == 30


def test_18_a_miss_and_a_fast_trace_have_junk_locations_and_floor_correction_ruins_a_tilted_ray(served):
    bot = served.bot(-500, 800)
    bot.say(
        "ADDRAY {Id miss} {Direction 1,0,0} {Length 100}",
        "ADDRAY {Id wall} {Direction 1,0,0} {Length 900}",
        "ADDRAY {Id fast} {Direction 0,0,-1} {Length 100} {FastTrace True}",
        "ADDRAY {Id down} {Direction 3,0,-4} {Length 100} {FloorCorrection True}",
        "CONF {AutoTrace True}",
        wait=0.3,
    )
    miss, wall, fast, down = attributes(bot, "ATR")[:4]
    assert (miss["Result"], miss["HitLocation"], miss["HitId"]) == ("False", "0.00,0.00,0.00", "None")
    assert (fast["Result"], fast["HitLocation"]) == ("True", wall["HitLocation"]) == ("True", "0.00,800.00,44.00")
    assert (down["Result"], down["To"]) == ("False", "-440.00,800.00,44.00")


def test_19_a_dead_or_paused_bot_gets_no_end(served):
    dead, living = served.bot(init="{ManualSpawn True}"), served.bot(500)
    served.control().say(f"KILL {{Id {dead.id}}}")
    assert dead.say(wait=1) in ([], dead.lines("DIE"))
    living.say("PAUSE {PauseAll True}", wait=1)
    assert living.words() == ["PAUSED", "NFO"]


def test_20_the_period_varies_time_is_the_maps_and_more_speed_gives_no_more_batches():
    served = Served(**STOCK)
    bot, control = served.bot(), served.control()
    bot.say(wait=11)
    times = [float(end["Time"]) for end in attributes(bot, "END")]
    assert (len({round(b - a, 1) for a, b in pairwise(times)}), times[-1] - times[0]) == (2, pytest.approx(11, abs=0.5))
    control.say("SETGAMESPEED {Speed 4}")
    bot.say(wait=11)
    assert len(bot.lines("END")) == pytest.approx(25 * 10 / 5, abs=1)
    control.say("CHANGEMAP {MapName DM-Range}", wait=10)
    assert float(served.bot().last("END")["Time"]) < 1


def test_21_only_batches_6_11_and_so_on_have_scores(served):
    bot = served.wire()
    bot.say("INIT", wait=3)
    assert [number for number, batch in enumerate(" ".join(bot.words()).split("BEG")) if "PLS" in batch] == [6, 11]


def test_22_kil_goes_to_all_hit_includes_oneself_and_overkill_but_not_a_native_bots_death(served):
    shooter, bystander, control = served.bot(-150), served.bot(2000, -500), served.control()
    shooter.say("ADDINV {Type XWeapons.SniperRiflePickup}", "CHANGEWEAPON {Id Best}", wait=1)
    control.say("ADDBOT {Name Foe} {Skill 1} {StartLocation 0,0,44}", wait=0.1)
    served.server.host.members[2].pawn.protected_until = 0
    shooter.say("SHOOT {Location 0,0,84}", wait=0.1)
    assert (shooter.last("KIL")["Killer"], bystander.last("KIL")["Killer"]) == (shooter.id, shooter.id)
    assert [hit for hit in attributes(shooter, "HIT") if hit["Id"] != shooter.id] == []
    bystander.say("ADDINV {Type XWeapons.RocketLauncherPickup}", "CHANGEWEAPON {Id Best}", "CHATTR {Health 1}", wait=1)
    bystander.say("SHOOT {Location 2001,-500,0}", wait=0.3)
    assert (bystander.last("HIT")["Id"], int(bystander.last("DAM")["Damage"]) > 50) == (bystander.id, True)


def test_23_a_spawn_sends_two_false_pickups_and_a_respawn_a_false_death(served):
    bot, other = served.bot(), served.bot(500)
    bot.say("RESPAWN", wait=0.06)
    assert bot.words()[:7] == ["DIE", "SPW", "AIN", "IPK", "AIN", "IPK", "CWP"]
    assert (bot.last("DIE")["Killer"], other.last("KIL")["Id"]) == ("None", bot.id)
    served.control().say("CONFGAME {Restart True}", wait=0.06)
    assert [word for word in bot.words() if word in ("GAMERESTART", "DIE", "KIL")][-4:] == [
        "GAMERESTART",
        "DIE",
        "KIL",
        "GAMERESTART",
    ]


def test_24_one_word_has_several_shapes(served):
    served.bot(200, -800)
    bot, control = served.wire(), served.wire(1)
    bot.say("READY", "PING", "INIT {Location -200,-800,44}", wait=0.1)
    listed, seen = attributes(bot, "PLR")[0], bot.last("PLR")
    assert ("Location" in listed, seen["Weapon"], bot.last("SLF")["Weapon"]) == (
        False,
        "XWeapons.AssaultRifle",
        "DM-Range.AssaultRifle",
    )
    assert (attributes(bot, "NAV")[0]["Visible"], bot.lines("PONG")[0][:10], control.say("PING")) == (
        "false",
        "PONG {Time",
        ["PONG"],
    )
    assert any(nav.keys() == {"Id", "Visible", "ItemSpawned"} for nav in attributes(bot, "NAV"))


def test_25_players_show_over_a_wider_angle_than_items_and_ones_own_shots_show_too(served):
    served.bot(-100, -700)
    bot = served.bot(0, 0)  # The player is 98 degrees to its left, and a flak cannon 90.
    assert len(bot.lines("PLR")) > 0
    assert not any("Flak" in item["Type"] and "Ammo" not in item["Type"] for item in attributes(bot, "INV"))
    bot.say("ADDINV {Type XWeapons.RocketLauncherPickup}", "CHANGEWEAPON {Id Best}", wait=1)
    bot.say("SHOOT {Location 3000,100,82}", wait=0.5)
    assert (bot.last("PRJ")["Type"], bot.lines("PLR")[-1:] != []) == ("XWeapons.RocketProj", True)


def test_26_batches_follow_fin_sockets_drop_later_and_all_settings_are_lost():
    served = Served(**STOCK)
    bot, waiting, control = served.bot(), served.wire(), served.control()
    control.say("ADDBOT", "SETGAMESPEED {Speed 2}", "CHANGEMAP {MapName DM-Range}", wait=2)
    words = bot.words()
    assert (words[words.index("MAPCHANGE") + 1], "END" in words[words.index("FIN") :], bot.state) == (
        "FIN",
        True,
        "open",
    )
    assert served.wire().state == "refused"
    control.say(wait=9)
    assert (bot.state, waiting.state, "FIN" in waiting.words()) == ("closed", "closed", False)
    assert (served.control().say("GETPLRS"), served.server.game_speed) == (["SPLR", "EPLR"], 1)


def test_27_a_map_name_in_the_wrong_case_gets_no_reply(served):
    control = served.control()
    assert control.say("CHANGEMAP {MapName dm-range}", "GETMAPS") == ["SMAP", "IMAP {Name DM-Range}", "EMAP"]


def test_28_the_control_connection_streams_from_ready_until_endplrs(served):
    control = served.wire(1)
    control.say("READY", wait=1.02)
    assert (len(control.lines("ALIVE")), len(control.lines("END"))) == (10, 10)
    control.say("ENDPLRS", wait=2.02)
    assert control.words() == ["ALIVE", "ALIVE"]


def test_29_a_batch_with_27_rays_is_about_6_kb(served):
    bot = served.bot(-1234, -321)
    bot.say(*ALL_RAYS, "CONF {AutoTrace True}", wait=5)
    assert math.isclose(len(bot.data) / len(bot.lines("END")), 6000, rel_tol=0.35)
