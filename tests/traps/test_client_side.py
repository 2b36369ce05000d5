"""The 29 traps of the GameBots2004 protocol, as the client gets round them."""

import random
from dataclasses import replace

import pytest

from evolution.neat_optimiser import NeatOptimiser
from gamebots_client.errors import ProtocolError, Refused, ServerFull, TimedOut
from gamebots_client.level.catalogue import SHOCK_RIFLE
from gamebots_client.net.control import ControlConnection
from gamebots_client.play.match import Match, Seat
from gamebots_client.play.orders import Aim, Focus, Movement, Trigger
from gamebots_client.play.percepts import Needs, Ray
from gamebots_client.play.tallies import pickups
from gamebots_sim.mock_server.settings import STOCK
from neatbots.players.composite import CompositePlayer
from server_controller import ServerController
from tests.gamebots_client.world.test_world_view import Bot, batch, written
from tests.support.configs import load_config
from tests.support.rig import RANGE, Served

HUNTER, RANDOM = Seat({"type": "hunter"}, skill=5), Seat({"type": "random"})
THESIS = load_config(preset="thesis")
NETWORKS = [
    Seat(THESIS.layout().describe(genome), loadout=("shock_rifle",))
    for genome in NeatOptimiser(THESIS.neat, 151, 22, 8, 2).ask()
]


class Game(Served):
    """Keeps every line that the server gets."""

    def __init__(self, players=CompositePlayer, reset="changemap", game_speed=1.0, **settings):
        super().__init__(**{"maps": ("DM-Cloister", RANGE)} | settings)
        self.controller = ServerController(self.network, self.address, players, reset, game_speed)
        self.data, self.run = b"", self.network.run
        self.network.split = self._note

    def _note(self, data):
        self.data += data
        return [data]

    def play(self, *seats, seconds=5, map_name="DM-Cloister"):
        return self.run(self.controller.play(Match(map_name, 1, seconds, seats)))

    def open(self, *seats):
        return self.run(self.controller.open(Match("DM-Cloister", 1, 600, seats)))

    def lines(self, *words):
        return [line for line in self.data.decode("latin-1").split("\r\n") if line.partition(" ")[0] in words]


@pytest.fixture(scope="module")
def thesis():
    game = Game()
    game.result = game.play(*NETWORKS, seconds=20)
    return game


def test_01_every_command_ends_in_cr_lf(thesis):
    assert thesis.data.count(b"\n") == thesis.data.count(b"\r\n") == thesis.data.count(b"\r") > 1000


def test_02_a_reply_that_never_comes_ends_in_a_message_naming_the_port_and_the_stage():
    game = Game()
    control = game.run(ControlConnection.open(game.network, game.address))
    with pytest.raises(
        TimedOut, match=r"127\.0\.0\.1:3001 did not send confirmation of the change to DM-None within 20 s"
    ):
        game.run(control.change_map("DM-None"))


def test_03_a_full_server_is_noticed_with_how_many_it_took():
    with pytest.raises(ServerFull) as full:
        Game(**STOCK).play(*[RANDOM] * 18)
    assert full.value.room == 15


def test_04_31_bots_get_in_past_a_backlog_of_five():
    game = Game()
    game.network.latency = 0.02
    assert len(game.play(*[RANDOM] * 31, seconds=1).tallies) == 31


def test_05_ports_that_shift_at_a_map_change_are_followed(caplog):
    game = Game(**STOCK)
    game.run(game.controller.connect())
    # The port is not yet free again.
    game.network.callLater(6, game.network.listenTCP, 3001, game.network._factories[3002])
    assert game.play(HUNTER).tallies["distance"] > 0
    assert (game.controller.address.control_port, "other ports" in caplog.text) == (3002, True)


def test_06_a_score_limit_is_raised_before_it_can_end_a_match():
    game = Game(goal_score=1)
    assert game.play(HUNTER, HUNTER, seconds=40).tallies["frags"].max() > 1
    assert game.lines("CONFGAME") == ["CONFGAME {GoalScore 1000000}"]


def test_07_one_ready_does_with_a_password_and_only_the_nav_block_is_needed():
    game = Game(password="x", omit_blocks=("MUT", "ITC", "MOV", "INV", "PLR"), reset="restart")
    assert (game.play(HUNTER).tallies["distance"] > 0, len(game.lines("READY"))) == (True, 2)
    with pytest.raises(ProtocolError, match="bExportNavPoints=True"):
        Game(omit_blocks=("NAV",)).play(HUNTER)


def test_08_conf_is_spelled_so_that_it_takes_effect():
    game = Game()
    game.play(replace(RANDOM, speed=1.5), seconds=1)
    assert "{SpeedMultiplier 1.50}" in game.lines("CONFCH")[-1]


def test_09_conf_follows_init_and_moves_follow_the_spawn():
    game = Game()
    game.play(RANDOM, seconds=1)
    assert [line.split()[0] for line in game.lines("CONF", "INIT", "SPW", "MOVE")[:4]] == [
        "INIT",
        "CONF",
        "SPW",
        "MOVE",
    ]


def test_10_a_strafe_is_a_move_to_a_first_location(thesis):
    assert all(line.startswith("MOVE {FirstLocation ") for line in thesis.lines("MOVE", "DMOVE", "CMOVE"))
    assert thesis.result.tallies["distance"].max() > 1000


def test_11_every_tick_restates_the_focus_and_the_trigger(thesis):
    assert all("FocusLocation" in line for line in thesis.lines("MOVE"))
    assert len(thesis.lines("MOVE", "TURNTO")) == len(thesis.lines("SHOOT", "STOPSHOOT")) > 500


def test_12_turns_go_by_a_far_location_and_never_by_a_rotation(thesis):
    assert (
        written(movement=Movement.STOP, focus=Focus.POINT, focus_point=(3000, 0, 82))[1]
        == "TURNTO {Location 3000.00,0.00,82.00}"
    )
    assert not [line for line in thesis.lines("ROTATE", "TURNTO") if "Location" not in line]


@pytest.mark.parametrize("rotation", ["65279,16384,0", "-257,-49152,0", "65279.0,81920.0,0.0"])
def test_13_right_is_positive_and_down_negative_however_a_rotator_is_printed(rotation):
    bot = Bot()
    bot.hear(batch().replace("65278,49152,0", rotation))
    assert (bot.percept.yaw, bot.percept.pitch) == pytest.approx((1.5708, -0.0246), abs=1e-4)


def test_14_an_evolved_bot_always_shoots_at_a_point_and_never_names_a_target(thesis):
    assert all(line.startswith("SHOOT {Location ") for line in thesis.lines("SHOOT"))
    assert (b"{Target " in thesis.data, b"{FocusTarget " in thesis.data) == (False, False)


class Scripted:
    """Holds the trigger, but lets go of it for one tick in four."""

    def __init__(self, graph, size, trigger=Trigger.PRIMARY):
        self.trigger = trigger

    def seat(self, row, description, seed):
        self.ticks = 0
        return Needs(rays=(Ray(0, -1.5707963, 100), Ray(0, 1.5707963, 100)))

    def act(self, percepts, orders, rows):
        self.ticks += 1
        order, self.rays = orders[0], percepts[0].rays[:2].copy()
        order.trigger, order.aim, order.aim_point = (
            self.trigger if self.ticks % 4 else Trigger.RELEASE,
            Aim.POINT,
            (0, 900, 1500),
        )


def test_15_shoot_is_repeated_and_a_release_launches_a_charge():
    game = Game(lambda graph, size: Scripted(graph, size, Trigger.SECONDARY))
    assert game.play(RANDOM, seconds=10, map_name="DM-Range").tallies["shots"] == 4  # These are all of its grenades.


def test_16_a_weapon_is_asked_for_once_by_its_inventory_id(thesis):
    asked = thesis.lines("CHANGEWEAPON")
    assert all(line.startswith("CHANGEWEAPON {Id DM-Cloister.") for line in asked)
    assert 0 < len(asked) <= len(thesis.lines("WUP")) + 3


def test_17_rays_are_added_before_init_so_that_there_are_just_27(thesis):
    assert len(thesis.lines("ATR")) == 27 * len(thesis.lines("SLF"))


def test_18_rays_are_plain_traces_and_a_miss_reads_as_the_rays_length():
    game = Game(Scripted)
    session = game.open(RANDOM)
    game.run(session.advance(1))
    assert list(session.percepts[0].rays[:2]) == [44, 100]
    assert all(
        line.endswith("{FastTrace False} {TraceActors False} {FloorCorrection False}") for line in game.lines("ADDRAY")
    )


def test_19_a_bot_that_stays_dead_holds_nobody_up():
    game = Game()
    session = game.open(HUNTER, HUNTER)
    dead = game.server.bots()[0].member
    game.control().say(f"CONF {{Id {dead.id}}} {{ManualSpawn True}}", f"KILL {{Id {dead.id}}}")
    game.run(session.advance(10))
    assert list(session.result().tallies["seconds"]) == pytest.approx([0, 10], abs=0.5)


@pytest.mark.parametrize(
    ("speed", "tick", "warned"),
    [(1, 0.044, False), (2, 0.033, False), (5, 0.011, False), (12, 0.044, False), (1, 0.4, True)],
)
def test_20_sessions_go_by_game_time_and_keep_their_decision_rate_or_warn(caplog, speed, tick, warned):
    game = Game(game_speed=speed, **STOCK | {"tick": tick})
    for _ in range(2):
        game.data = b""
        assert game.play(RANDOM, seconds=20).tallies["seconds"] == pytest.approx(20, abs=2 if warned else 1)
    assert ("react late" in caplog.text, len(game.lines("MOVE")) == pytest.approx(80, rel=0.2)) == (warned, not warned)
    game.run(game.controller.close())
    assert game.server.game_speed == 1


def test_21_a_native_bots_score_comes_from_the_control_connection():
    game = Game()
    tallies = game.play(RANDOM, Seat({"type": "native", "skill": 7}, native=True), seconds=40).tallies
    assert (tallies["score"][1] > 0, len(game.lines("STARTPLRS"))) == (True, 2)


def test_22_a_kill_counts_by_the_id_from_inited_and_is_a_hit_even_without_hit():
    bot = Bot()
    bot.hear("KIL {Id DM-X.GBxBot1} {Killer SELF_DM-X.Me}\nHIT {Id DM-X.Me} {Damage 50}")
    assert (bot.tally.frags, bot.tally.hits, bot.percept.news.hit_enemy) == (0, 0, False)
    bot.hear("KIL {Id DM-X.GBxBot1} {Killer DM-X.Me}")
    assert (bot.tally.frags, bot.percept.news.hit_enemy) == (1, True)


def test_23_spawns_and_restarts_count_as_neither_pickups_nor_deaths():
    game = Game(Scripted, reset="restart")
    tallies = game.play(replace(RANDOM, loadout=("minigun",)), seconds=2, map_name="DM-Cloister").tallies
    assert (len(game.lines("DIE")), len(game.lines("IPK")), tallies["deaths"], pickups(tallies)) == (1, 6, 0, 0)


def test_24_each_shape_of_a_word_is_read_by_name():
    bot = Bot()
    bot.hear(
        batch(
            "PLR {Id DM-X.A} {Spectator False} {Name no place}",
            "PLR {Firing 1} {Emote x} {Weapon xweapons.shockrifle} {Location 1.123456 2 3} {Id DM-X.B} {Name }",
            "NAV {Id DM-X.Lift} {Location 0,0,0} {Visible true}",
            "INV {Id DM-X.Odd} {Dropped true} {Type Mod.Unknown}",
            "FLG {Id x}",
        )
    )
    seen = bot.percept.players[0]
    assert (bot.percept.player_count, seen.weapon, list(seen.location), bot.percept.drops.count) == (
        1,
        SHOCK_RIFLE,
        [1.123456, 2, 3],
        0,
    )


def test_25_what_a_batch_leaves_out_is_gone():
    bot = Bot()
    bot.hear(batch("PLR {Id DM-X.A} {Location 9,9,9}", "PRJ {Location 5,5,5} {Type XWeapons.RocketProj}"))
    assert (bot.percept.player_count, bot.percept.projectiles.count) == (1, 1)
    bot.hear(batch(time=13))
    assert (bot.percept.player_count, bot.percept.projectiles.count) == (0, 0)


def test_26_after_a_slow_map_change_the_speed_the_natives_and_the_rays_are_back():
    game = Game(game_speed=2, **STOCK | {"tick": 0.025})
    for _ in range(2):
        game.open(NETWORKS[0], Seat({"type": "native", "skill": 3}, native=True))
        assert (game.server.game_speed, len(game.server.host.members), len(game.server.bots()[0]._ray_ids)) == (
            2,
            2,
            27,
        )
    assert game.server.loads == 3


def test_27_a_map_is_asked_for_as_the_server_spells_it_or_not_at_all():
    game = Game()
    game.play(RANDOM, seconds=1, map_name="dm-range")
    with pytest.raises(Refused, match="has no map"):
        game.play(RANDOM, map_name="DM-Deck17")
    assert game.lines("CHANGEMAP") == ["CHANGEMAP {MapName DM-Range}"]


def test_28_the_control_stream_is_turned_off(thesis):
    assert len(thesis.lines("ALIVE")) < 25


def test_29_split_and_bunched_batches_lose_no_event_and_only_the_newest_is_answered():
    game, rng = Game(), random.Random(0)
    game.network.split = lambda data: [data[: (cut := rng.randrange(len(data)))], data[cut:]]
    session = game.open(HUNTER, HUNTER)
    link, decisions = game.server.bots()[0], []
    flush, link.flush = link.flush, lambda: round(game.server.host.time / 0.05) % 20 or flush()
    session.listen(lambda percepts, orders, rows: decisions.extend(rows))
    game.run(session.advance(60))
    game.run(session.advance(0.3))
    assert (decisions.count(0), decisions.count(1)) == (pytest.approx(60, abs=5), pytest.approx(240, abs=15))
    assert session.result().tallies["deaths"][0] == pytest.approx(link.member.pawn.deaths, abs=1)
    assert (link.member.pawn.deaths > 1, session.result().late_ticks > 0) == (True, False)
