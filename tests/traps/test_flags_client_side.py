"""The traps of capture the flag, as the client gets round them. What it hears is literal wire text."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client import FlagState, Match, ScriptedBot, Seat
from gamebots_client.errors import Refused
from gamebots_client.level.navgraph import PointKind
from gamebots_client.play.calls import call_text, read_call
from gamebots_client.play.flags import is_carrier
from gamebots_client.play.modes import BLUE, RED
from gamebots_client.play.percepts import NOBODY
from gamebots_client.play.roster import Roster
from gamebots_client.world.level_info import LevelInfo
from gamebots_client.world.view import WorldView
from neatbots.arenas.doctor.checks import Doctor
from tests.gamebots_client.world.test_world_view import SPAWN, parsed
from tests.support.rig import FLAG_RANGE, ROW
from tests.traps.test_client_side import Game

TO_BASE = "{Flags 1} {CollisionR 72} {CollisionH 100} {ForceDoubleJump True} {NeededJump 0.00,0.00,0.00}"
HANDSHAKE = f"""
NFO {{Gametype BotCTFGame}} {{BlueBaseLocation 3000.00,0.00,80.00}} {{RedBaseLocation -3000.00,0.00,80.00}}
NAV {{Id CTF-X.xBlueFlagBase0}} {{Location 3000.00,0.00,80.00}} {{Visible false}} {{JumpSpot True}}
INGP {{Id CTF-X.PathNode0}} {{Flags 1}}
NAV {{Id CTF-X.PathNode0}} {{Location 0.00,0.00,44.00}} {{Visible false}}
INGP {{Id CTF-X.xBlueFlagBase0}} {TO_BASE} {{OnlyTranslocator False}}
INGP {{Id CTF-X.xRedFlagBase1}} {TO_BASE} {{OnlyTranslocator False}}
NAV {{Id CTF-X.xRedFlagBase1}} {{Location -3000.00,0.00,80.00}} {{Visible false}} {{JumpSpot True}}
INGP {{Id CTF-X.PathNode0}} {{Flags 1}}
INGP {{Id CTF-X.xBlueFlagBase0}} {TO_BASE} {{OnlyTranslocator True}}
"""
OURS_HOME = "FLG {Id CTF-X.xRedFlag} {Team 0} {State home} {Visible False}"
OURS_HELD = "FLG {Id CTF-X.xRedFlag} {Team 0} {State Held} {Visible False}"
THEIRS_HOME = "FLG {Id CTF-X.xBlueFlag} {Team 1} {State home} {Visible False}"
THEIRS_HELD = "FLG {Id CTF-X.xBlueFlag} {Team 1} {State Held} {Visible False}"
SCRIPT = {"type": "ctf-script"}


def theirs_held_by(holder):
    return THEIRS_HELD.replace("{Visible False}", f"{{Visible True}} {{Location 80,-700,44}} {{Holder {holder}}}")


def red_score(score):
    return f"TES {{Id 0}} {{Team 0}} {{Score {score}}}"


class Fetcher(ScriptedBot):
    def think(self):
        self.go_to(self.own_base() if self.has_flag() else self.enemy_flag())


class RedBot:
    """A red bot that decides after each batch, so that its tally is kept."""

    def __init__(self, handshake=HANDSHAKE):
        self.info = LevelInfo(parsed(handshake))
        self.roster = Roster(self.info.graph, 1, Fetcher.player)
        self.roster.seat(0, {}, 0)
        self.percept, self.tally = self.roster.percepts[0], self.roster.tallies[0]
        self.ours, self.theirs = self.percept.team_flags
        self.view = WorldView(self.info.graph, self.percept, self.tally)
        self.time = 0.0
        self.hear("INITED {BotId CTF-X.Me}" + SPAWN)
        self.batch(OURS_HOME, THEIRS_HOME, times=8)

    def hear(self, text):
        for message in parsed(text):
            self.view.take(message)

    def batch(self, *lines, at="0,0,44", team=RED, times=1):
        for _ in range(times):
            self.time += 0.25
            me = f"SLF {{Location {at}}} {{Rotation 0,0,0}} {{Team {team}}} {{Health 100}}"
            self.hear("\n".join([f"BEG {{Time {self.time}}}", me, *lines, f"END {{Time {self.time}}}"]))
            self.roster.decide(ROW)


@pytest.fixture
def bot():
    return RedBot()


@pytest.mark.parametrize("spell", [str.lower, str.title, str.upper])
@pytest.mark.parametrize("state", [FlagState.HOME, FlagState.HELD, FlagState.DROPPED], ids=lambda state: state.name)
def test_01_a_state_is_read_in_any_case(bot, spell, state):
    bot.batch(OURS_HOME, THEIRS_HELD if state == FlagState.HOME else THEIRS_HOME)
    bot.batch(OURS_HOME, THEIRS_HOME.replace("home", spell(state.name)))
    assert bot.theirs.state == state


def test_02_neither_holder_none_nor_an_absent_holder_is_a_player(bot):
    dropped = (
        "FLG {Id CTF-X.xRedFlag} {Team 0} {State dropped} {Visible True} {Location 310.50,900.25,30.00} {Holder None}"
    )
    bot.batch(dropped, THEIRS_HELD)
    assert (bot.ours.holder, bot.theirs.holder, bot.view.player_id(0)) == (NOBODY, NOBODY, None)
    assert (bot.ours.location.tolist(), bot.ours.visible, bot.theirs.visible) == ([310.5, 900.25, 30], True, False)


def test_02_the_control_ports_forms_have_a_location_without_visible():
    home, held = parsed("""
        FLG {Id CTF-X.xRedFlag} {Team 0} {State home} {Location 0.00,3000.00,80.00}
        FLG {Id CTF-X.xBlueFlag} {Team 1} {State Held} {Location 80.00,-700.00,44.00} {Holder CTF-X.ObservedRemoteBot2}
    """)
    assert (home.location, home.has("visible"), home.has("holder")) == ((0, 3000, 80), False, False)
    assert (held.team, held.holder) == (BLUE, "CTF-X.ObservedRemoteBot2")


def test_03_a_remembered_place_lasts_while_the_state_does_and_no_longer(bot):
    bot.batch(OURS_HOME, theirs_held_by("CTF-X.Mate"))
    bot.batch(OURS_HOME, THEIRS_HELD)
    assert (bot.theirs.visible, bot.theirs.located, bot.theirs.location.tolist()) == (False, True, [80, -700, 44])
    bot.batch(OURS_HOME, THEIRS_HELD.replace("Held", "dropped"))
    assert (bot.theirs.located, bot.theirs.holder) == (False, NOBODY)
    bot.batch(OURS_HOME, THEIRS_HOME)
    assert (bot.theirs.located, bot.theirs.location.tolist()) == (True, [3000, 0, 80])


@pytest.mark.parametrize(("holder", "is_mine"), [("CTF-X.Me", True), ("CTF-X.Me2", False)])
def test_04_a_bot_is_the_carrier_if_the_holder_is_its_own_id(bot, holder, is_mine):
    bot.batch(OURS_HOME, theirs_held_by(holder))
    assert (bool(is_carrier(bot.percept)), bot.tally.takes, bot.tally.team_takes) == (is_mine, is_mine, 1)


def test_05_a_player_in_plr_is_not_known_to_carry_until_flg_shows_it(bot):
    foe = "PLR {Id CTF-X.Foe} {Location 0,900,44} {Team 1}"
    bot.batch(foe, OURS_HELD, THEIRS_HOME)
    assert (bot.percept.player_count, bot.ours.holder, bot.ours.located) == (1, NOBODY, False)
    bot.batch(foe, OURS_HELD.replace("False}", "True} {Location 0,900,44} {Holder CTF-X.Foe}"), THEIRS_HOME)
    bot.batch(foe, OURS_HELD, THEIRS_HOME)
    assert bot.ours.holder == bot.percept.players[0].id
    bot.hear("KIL {Id CTF-X.Foe} {Killer CTF-X.Me}")
    assert (bot.tally.carrier_frags, bot.ours.holder) == (1, NOBODY)


@pytest.mark.parametrize(("score", "captures", "recoveries"), [(0, 0, 1), (1, 1, 0)])
def test_06_held_then_home_is_a_capture_only_if_tes_says_so_even_four_batches_later(bot, score, captures, recoveries):
    bot.batch(OURS_HELD, THEIRS_HOME, times=4)
    bot.batch(OURS_HOME, THEIRS_HOME, times=4)
    assert (bot.tally.enemy_captures, bot.tally.recoveries) == (0, 0)
    bot.batch(f"TES {{Id 1}} {{Team 1}} {{Score {score}}}", OURS_HOME, THEIRS_HOME, times=4)
    assert (bot.tally.enemy_captures, bot.tally.recoveries) == (captures, recoveries)
    assert bot.tally.recovery_seconds == recoveries


def test_07_held_then_held_can_be_another_carrier(bot):
    bot.batch(OURS_HOME, theirs_held_by("CTF-X.Ann"))
    bot.batch(OURS_HOME, theirs_held_by("CTF-X.Bob"))
    assert (bot.view.player_id(bot.theirs.holder), bot.tally.team_takes) == ("CTF-X.Bob", 1)


def test_07_held_then_held_can_be_a_capture_and_a_new_take(bot):
    bot.batch(OURS_HOME, theirs_held_by("CTF-X.Me"))
    bot.batch(OURS_HOME, THEIRS_HELD)
    assert not is_carrier(bot.percept)
    bot.batch(red_score(1), OURS_HOME, THEIRS_HELD)
    assert (bot.tally.captures, bot.tally.team_captures, bot.tally.team_takes) == (1, 1, 2)


def test_08_a_score_has_the_awards_for_flags_and_a_kill_does_not_move_the_teams(bot):
    bot.hear("KIL {Id CTF-X.Foe} {Killer CTF-X.Me}")
    bot.batch(OURS_HOME, THEIRS_HOME)
    assert (bot.tally.score, bot.percept.team_scores.tolist()) == (1, [0, 0])
    bot.batch(
        "PLS {Id CTF-X.Me} {Score 16} {Deaths 0}", "PLS {Id CTF-X.Foe} {Score 4}", OURS_HOME, THEIRS_HOME, times=2
    )
    assert (bot.tally.score, bot.tally.frags) == (16, 1)


def test_08_a_teams_score_on_a_server_is_its_captures():
    game = Game(maps=(FLAG_RANGE,), mode="ctf")
    seats = Seat(SCRIPT, team=RED), Seat({"type": "ctf-idle"}, team=BLUE)
    result = game.run(game.controller.play(Match("CTF-Range", 1, 34, seats, mode="ctf")))
    assert (result.team_scores, result.winner, result.tallies["captures"].tolist()) == ((1, 0), RED, [1, 0])
    assert result.tallies["score"][0] == 15 + result.tallies["frags"][0]


def test_09_a_carrier_at_its_base_has_not_scored_while_its_own_flag_is_away(bot):
    bot.batch(OURS_HELD, theirs_held_by("CTF-X.Me"), at="-3000,0,44", times=20)
    assert (bot.tally.captures, bot.tally.team_captures, bool(is_carrier(bot.percept))) == (0, 0, True)


def test_10_and_16_our_bots_name_their_teams_never_turn_pickups_off_and_lift_the_goal():
    game = Game(maps=(FLAG_RANGE,), mode="ctf", goal_score=100)
    seats = Seat(SCRIPT, team=RED), Seat(SCRIPT, team=BLUE)
    game.run(game.controller.play(Match("range", 1, 5, seats, mode="ctf")))
    assert [line.partition("{Team ")[2][:2] for line in game.lines("INIT")] == ["0}", "1}"]
    assert b"AutoPickupOff True" not in game.data and not game.lines("PICK")
    assert game.lines("CONFGAME") == ["CONFGAME {GoalScore 1000000}"]


def test_11_a_base_is_reached_on_foot_though_it_is_listed_as_a_jump_spot(bot):
    graph = bot.info.graph
    assert [point.kind for point in graph.points] == [PointKind.PATH] * 3
    assert not graph.arrays.trips["jump"].any()
    bot.batch(OURS_HOME, THEIRS_HOME, at="2800,0,44")
    assert (bot.roster.orders[0].first.tolist(), bot.roster.orders[0].jump) == ([3000, 0, 80], 0)


@pytest.mark.parametrize("without", ["nothing", "RedBaseLocation", "FlagBase"])
def test_12_the_bases_are_found_in_either_order_with_any_number_by_id_or_by_nfo(without):
    assert RedBot(HANDSHAKE.replace(without, "Other")).info.graph.flag_bases == {RED: 2, BLUE: 0}


def test_13_the_translocator_is_no_weapon_and_no_pickup_and_its_links_are_closed(bot):
    bot.hear(SPAWN)
    bot.hear("""
        AIN {Id CTF-X.Translauncher} {Type XWeapons.Translauncher} {PickupType XWeapons.Transpickup}
        IPK {Id CTF-X.Transpickup9} {InventoryId CTF-X.Translauncher} {Type XWeapons.Transpickup} {Amount 0}
    """)
    assert (np.flatnonzero(bot.percept.owned).tolist(), bot.tally.weapon_pickups) == ([0, 1], 0)
    assert bot.info.graph.path(2, 0) == [2, 1, 0]


def test_14_a_bot_runs_onto_a_dropped_flag_and_not_only_to_its_nav_point(bot):
    dropped = (
        "FLG {Id CTF-X.xBlueFlag} {Team 1} {State dropped} {Visible True} {Location 55.00,210.00,30.00} {Holder None}"
    )
    bot.batch(OURS_HOME, dropped)
    assert bot.roster.orders[0].first.tolist() == [55, 210, 30]


def test_15_a_bot_that_holds_its_own_teams_flag_after_a_change_of_team_is_no_carrier(bot):
    bot.batch(OURS_HOME, theirs_held_by("CTF-X.Me"))
    bot.batch(OURS_HOME, theirs_held_by("CTF-X.Me"), team=BLUE, times=3)
    assert (bool(is_carrier(bot.percept)), bot.tally.captures) == (False, 0)
    assert bot.roster.orders[0].first[0] < 0  # It now goes for the red flag.


@pytest.mark.parametrize("line", ["FLG {Team 7} {State home}", "FLG {Team 1} {State Down}", "FLG {State Held}", "FLG"])
def test_a_flg_line_that_makes_no_sense_changes_nothing(bot, line):
    bot.batch(line)
    assert (bot.ours.state, bot.theirs.state) == (FlagState.HOME, FlagState.HOME)


@pytest.mark.parametrize(("served", "wanted"), [("ctf", "team"), ("team", "ctf")])
def test_a_server_of_the_other_team_game_is_refused(served, wanted):
    game = Game(maps=(FLAG_RANGE,), mode=served)
    with pytest.raises(Refused, match=f"give `mode={served}`"):
        game.run(game.controller.play(Match("CTF-Range", 1, 2, (Seat(SCRIPT),), mode=wanted)))


def test_the_doctor_names_the_game_and_counts_its_limit_in_captures():
    game = Game(maps=(FLAG_RANGE,), mode="ctf", goal_score=100)
    found = {}
    game.run(
        Doctor(game.network, game.address, lambda finding: found.update({finding.subject: finding.seen})).examine()
    )
    assert (found["game"], found["score limit"]) == (
        "BotCTFGame on CTF-Range, for `mode=ctf`",
        "100 captures for a team",
    )


@given(st.tuples(*[st.integers(-99999, 99999).map(float)] * 3), st.integers(0, 19**4 - 1))
def test_a_call_that_the_mock_relays_reads_back_as_it_was(place, packed):
    assert read_call(call_text(place, packed)) == (place, packed)
