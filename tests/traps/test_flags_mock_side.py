"""The traps of capture the flag, as the mock server sets them. Only literal wire text is used."""

import gzip
import math
from dataclasses import asdict

import pytest

import neatbots
from gamebots_client.play.match import Seat
from gamebots_sim.errors import MapError
from gamebots_sim.host.host import Control
from gamebots_sim.mock_server.settings import MockSettings, as_stock
from tests.support.rig import FLAG_RANGE, RANGE, Served

RED_HOME = (
    "FLG {Id CTF-Range.xRedFlag} {Team 0} {State home} {Visible True} {Location -2000.00,0.00,85.00} {Holder None}"
)
BACK = 32768  # Half a turn.


def serve(**settings):
    return Served(**{"maps": (FLAG_RANGE,), "mode": "ctf"} | settings)


@pytest.fixture
def served():
    return serve()


def red(served, x, y=0, yaw=0, init=""):
    return served.bot(x, y, yaw, f"{{Team 0}} {init}")


def blue(served, x, y=0, yaw=0):
    return served.bot(x, y, yaw, "{Team 1}")


def flags(wire):
    """The red and the blue flag's lines in the next batch."""
    wire.say(wait=0.3)
    return wire.lines("FLG")[-2:]


def states(wire):
    return [line.partition("{State ")[2].partition("}")[0] for line in flags(wire)]


def run_to(wire, x, y=0, wait=2.0):
    wire.say(f"MOVE {{FirstLocation {x},{y},44}}", wait=wait)


def watching(served):
    control = served.wire(1)
    control.say("READY", wait=0.2)
    return control


def team_scores(control):
    control.say(wait=0.2)
    return [line.partition("{Score ")[2].rstrip("}") for line in control.lines("TES")[-2:]]


def test_the_handshake_names_the_game_and_both_bases_and_has_no_flg():
    wire = serve(goal_score=100, time_limit=20, weapon_stay=True).wire()
    wire.say("READY")
    assert wire.lines("NFO") == [
        "NFO {Gametype BotCTFGame} {WeaponStay True} {GamePaused False} {BotsPaused False} {Level CTF-Range} "
        "{GoalTeamScore 100} {TimeLimit 1200} {MaxTeams 2} {MaxTeamSize 32} {RedBaseLocation -2000.00,0.00,85.00} "
        "{BlueBaseLocation 2000.00,0.00,85.00}"
    ]
    assert not wire.lines("FLG")


def test_every_batch_has_two_flg_lines_after_the_nav_points_and_before_the_rays(served):
    wire = red(served, 0, 700, BACK // 2, "{AutoTrace True}")
    wire.say(wait=1.0)
    assert " ".join(wire.words()).count(" NAV FLG FLG ATR ") == len(wire.lines("BEG")) == len(wire.lines("FLG")) / 2 > 0


def test_01_the_three_states_have_their_real_spellings(served):
    onlooker, carrier = blue(served, 1200), red(served, 2000)
    assert states(onlooker) == ["home", "Held"]
    run_to(carrier, 1700)
    carrier.say("RESPAWN")
    assert states(onlooker) == ["home", "dropped"]


def test_02_a_bot_and_a_control_connection_each_get_two_forms(served):
    control, carrier = watching(served), red(served, 2000, yaw=BACK)
    held = f"{{State Held}} %s{{Location 2000.00,0.00,44.00}} {{Holder {carrier.id}}}"
    assert flags(carrier) == [RED_HOME, "FLG {Id CTF-Range.xBlueFlag} {Team 1} " + held % "{Visible True} "]
    assert flags(control) == [
        "FLG {Id CTF-Range.xRedFlag} {Team 0} {State home} {Location -2000.00,0.00,85.00}",
        "FLG {Id CTF-Range.xBlueFlag} {Team 1} " + held % "",
    ]
    assert " TES TES FLG FLG PLR END " in " ".join(control.words())


def test_03_an_unseen_flag_has_a_line_with_its_state_and_nothing_more(served):
    hidden, _ = blue(served, 1200, 1200), red(served, 2000)
    assert flags(hidden) == [
        "FLG {Id CTF-Range.xRedFlag} {Team 0} {State home} {Visible False}",
        "FLG {Id CTF-Range.xBlueFlag} {Team 1} {State Held} {Visible False}",
    ]


def test_04_only_the_holder_in_flg_tells_a_bot_that_it_has_the_flag(served):
    carrier = red(served, 1700)
    before = set(carrier.last("SLF"))
    run_to(carrier, 2000)
    assert carrier.last("FLG")["Holder"] == carrier.id
    assert set(carrier.last("SLF")) == before and not {"IPK", "AIN", "TCH", "INV"} & set(carrier.words())


@pytest.mark.parametrize(("degrees", "visible"), [(40, "True"), (45, "False"), (100, "False")])
def test_05_a_carrier_can_be_in_plr_while_flg_hides_it(served, degrees, visible):
    carrier, onlooker = red(served, 2000), blue(served, 1000, yaw=round(degrees * BACK / 180))
    onlooker.say(wait=0.3)
    assert (onlooker.last("PLR")["Id"], onlooker.last("FLG")["Visible"]) == (carrier.id, visible)


def test_05_a_flag_nearer_than_300_is_seen_all_round(served):
    assert "{Visible True}" in flags(blue(served, 1750, yaw=BACK))[1]
    assert "{Visible False}" in flags(blue(served, 1650, yaw=BACK))[1]


def test_06_a_flag_that_falls_into_lava_goes_from_held_to_home_with_no_capture(served):
    control, onlooker, carrier = watching(served), blue(served, 1200, 1200), red(served, 2000)
    onlooker.say()
    run_to(carrier, 0, -1300, wait=15)
    seen = [line for line in onlooker.lines("FLG") if "{Team 1}" in line]
    assert "Held" in seen[0] and "home" in seen[-1] and sum("dropped" in line for line in seen) <= 1
    assert team_scores(control) == ["0", "0"]


def test_06_a_capture_shows_in_flg_at_once_and_in_tes_only_with_the_next_fifth_batch(served):
    carrier = red(served, 2000)
    run_to(carrier, -2000, wait=13)
    lines = carrier.lines()
    home = next(place for place, line in enumerate(lines) if "{Team 1} {State home}" in line)
    scored = lines.index("TES {Id 0} {Team 0} {Score 1}")
    assert 0 <= sum(line.startswith("BEG") for line in lines[home:scored]) <= 5


def test_07_held_followed_by_held_can_hide_a_capture_and_a_new_take(served):
    first = red(served, 2000)
    run_to(first, 1000)
    second = red(served, 2000)
    second.say()
    run_to(first, -2000, wait=9)
    blue_flag = [line for line in second.lines("FLG") if "{Team 1}" in line]
    assert all("{State Held}" in line for line in blue_flag) and f"{{Holder {second.id}}}" in blue_flag[-1]
    assert second.lines("TES")[-2] == "TES {Id 0} {Team 0} {Score 1}"


def test_08_a_lone_run_earns_15_and_a_kill_does_not_move_tes(served):
    control, runner = watching(served), red(served, 2000)
    run_to(runner, -2000, wait=12)
    assert runner.last("PLS")["Score"] == "15"
    blue(served, -1850)
    runner.say("SHOOT {Location -1850,0,44}", wait=8)
    assert runner.lines("KIL") and f"PLS {{Id {runner.id}}} {{Score 16}} {{Deaths 0}}" in runner.lines("PLS")
    assert team_scores(control) == ["1", "0"]


def test_09_two_carriers_who_wait_at_their_bases_never_score(served):
    control, one, other = watching(served), red(served, 2000), blue(served, -2000)
    for wire, x, y in ((one, -2000, 300), (other, 2000, -300), (one, -2000, 0), (other, 2000, 0)):
        run_to(wire, x, y, wait=11 if y else 2)
    one.say(wait=40)
    assert math.dist(one.vector("SLF", "Location"), (-2000, 0, 44)) < 60
    assert (states(one), team_scores(control)) == (["Held", "Held"], ["0", "0"])


def test_10_autopickupoff_stops_a_take_and_pick_does_not_help(served):
    wire = red(served, 2000, init="{AutoPickupOff True}")
    wire.say("PICK {Id CTF-Range.xBlueFlag}", wait=0.3)
    assert states(wire) == ["home", "home"]
    wire.say("CONF {AutoPickupOff False}")
    assert states(wire) == ["home", "Held"]
    wire.say("CONF {AutoPickupOff True}")
    run_to(wire, -2000, wait=12)
    assert states(wire) == ["home", "Held"]


def test_11_a_base_is_a_high_jump_spot_and_every_link_to_it_asks_for_a_double_jump(served):
    wire = served.wire()
    wire.say("READY")
    base = "NAV {Id CTF-Range.xRedFlagBase0} {Location -2000.00,0.00,85.00} {Visible false} {JumpSpot True}"
    assert base in wire.lines("NAV")
    links = [line for line in wire.lines("INGP") if "xRedFlagBase0" in line]
    assert links and all("{Flags 1} " in line and "{ForceDoubleJump True}" in line for line in links)
    assert not any(
        "ForceDoubleJump" in line for line in wire.lines("INGP") if "FlagBase" not in line and "{Flags 1}" in line
    )


def test_12_a_bases_id_keeps_its_class_whatever_its_number(tmp_path):
    file = neatbots.import_map(FLAG_RANGE, out=tmp_path / "CTF-Range.map").file
    file.write_bytes(gzip.compress(gzip.decompress(file.read_bytes()).replace(b"xRedFlagBase0", b"xRedFlagBase1")))
    wire = serve(maps=(str(file),)).wire()
    wire.say("READY")
    ids = [line.split()[2] for line in wire.lines("NAV") if "FlagBase" in line]
    assert sorted(ids) == ["CTF-Range.xBlueFlagBase0}", "CTF-Range.xRedFlagBase1}"]
    assert "CTF" in wire.last("NFO")["Gametype"]


def test_13_a_stock_server_reports_the_translocator_as_a_third_weapon_with_no_ammo():
    stock = serve(**asdict(as_stock(MockSettings((FLAG_RANGE,), mode="ctf"))))
    wire = red(stock, 0)
    assert wire.lines("AIN")[2] == (
        "AIN {Id CTF-Range.Translauncher} {Type XWeapons.Translauncher} {PickupType XWeapons.Transpickup}"
    )
    assert len(wire.lines("IPK")) == 3 and wire.last("IPK")["Amount"] == "0"
    assert len(red(serve(), 0).lines("AIN")) == 2


@pytest.mark.parametrize(("gap", "state"), [(70, "Held"), (76, "home")])
def test_14_a_flag_at_home_is_touched_within_73(served, gap, state):
    assert states(red(served, 2000 - gap))[1] == state


@pytest.mark.parametrize(("gap", "state"), [(46, "Held"), (52, "dropped")])
def test_14_a_dropped_flag_lands_away_from_the_death_and_is_touched_within_49(served, gap, state):
    control, carrier = watching(served), red(served, 2000)
    run_to(carrier, 1000, wait=3.5)
    died_at = carrier.vector("SLF", "Location")
    carrier.say("RESPAWN", wait=2)
    x, y, z = control.vector("FLG", "Location")
    assert math.dist((x, y), died_at[:2]) > 10 and z == 30
    assert states(red(served, x + gap, y))[1] == state


def test_15_a_carrier_who_changes_team_holds_its_own_teams_flag(served):
    wire = red(served, 2000)
    wire.say("CHANGETEAM {Team 1}", wait=1.0)
    assert (wire.last("SLF")["Team"], wire.last("FLG")["Team"], wire.last("FLG")["Holder"]) == ("1", "1", wire.id)


def test_16_a_bot_with_no_team_is_red_and_the_shipped_goal_is_100_captures():
    wire = serve(**asdict(as_stock(MockSettings((FLAG_RANGE,), mode="ctf")))).wire()
    wire.say("READY")
    assert (wire.last("NFO")["GoalTeamScore"], wire.last("NFO")["TimeLimit"]) == ("100", "1200")
    wire.say("INIT", wait=0.5)
    assert wire.last("SLF")["Team"] == "0" and wire.vector("SLF", "Location")[0] < 0


def test_a_capture_that_reaches_the_goal_ends_the_match():
    runner = red(serve(goal_score=1), 2000)
    run_to(runner, -2000, wait=11)
    assert "FIN" in runner.words()


def test_a_restart_sends_both_flags_home(served):
    control, carrier = served.control(), red(served, 2000)
    control.say("CONFGAME {Restart True}", wait=0.3)
    assert states(carrier) == ["home", "home"]


def test_an_observer_gets_the_bots_form_unless_it_turns_that_off_and_can_ask_for_it(served):
    red(served, 0, yaw=BACK, init="{Name Ann}")
    observer = served.wire(2)
    observer.say("READY", "INIT {Name Ann}", wait=1.2)
    assert observer.lines("FLG")[0] == RED_HOME
    assert not [line for line in observer.say("CONF {Special False}", wait=1.2) if line.startswith("FLG")]
    assert observer.say("SPECIAL")[:2] == ["SFLG", RED_HOME] and observer.words()[3] == "EFLG"


def test_a_level_without_flags_is_refused_before_the_server_starts():
    with pytest.raises(MapError, match="DM-Range is not a level for capture the flag"):
        serve(maps=(FLAG_RANGE, RANGE))


def test_a_team_that_the_server_plays_exchanges_calls_with_a_remote_teammate():
    served = serve()
    resident = served.server.add_player(Seat({"type": "ctf-script"}, "Ann", team=0), Control.PLAYER)
    mate, enemy = red(served, 0), blue(served, 1200, 1200)
    mate.say("MESSAGE {Text nb 10 -21 44 9 0 0 0} {TeamIndex 0}", wait=0.6)
    assert mate.last("VMT")["Id"] == resident.id
    mark, x, *_ = mate.last("VMT")["Text"].split()
    assert (mark, int(x)) == ("nb", pytest.approx(resident.pawn["location"][0], abs=150))
    assert not enemy.lines("VMT")
    heard = served.server.host._simulation.roster.percepts[resident.slot].calls[0]
    assert heard.location.tolist() == [10, -21, 44]
