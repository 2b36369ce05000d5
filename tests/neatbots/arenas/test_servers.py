"""Faults, several servers, the doctor and recordings, on a fake clock."""

import json
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.fidelity.faulty_server import HARMLESS, SPOILING, TIMEOUTS, FaultyServer
from gamebots_client.errors import ProtocolError, ServerFull, Unreachable
from gamebots_client.net import traffic
from gamebots_client.net.address import Address
from gamebots_client.play.match import EXTERNAL, Match, Result, Seat
from gamebots_client.play.tallies import new_tallies
from gamebots_client.replay import replay
from gamebots_sim.maps.loading import load_level
from gamebots_sim.mock_server.connections.bot import MockBotConnection
from gamebots_sim.mock_server.settings import STOCK, MockSettings
from gamebots_sim.session import SimSession
from neatbots.arenas.arena import open_arena
from neatbots.arenas.caching import CachingArena
from neatbots.arenas.doctor.checks import Doctor
from neatbots.arenas.doctor.measuring import EXPECTED
from neatbots.arenas.running_mock import running_mock
from neatbots.arenas.server_pool import ServerPool
from neatbots.arenas.simulator import SimArena
from neatbots.players.composite import CompositePlayer
from neatbots.runs.config.schema import Config
from neatbots.training import levels
from neatbots.training.scheduling import Schedule
from neatbots.training.trainer import UNFINISHED
from server_controller import ServerController
from tests.neatbots.training.test_trainer import run
from tests.support.fake_network import FakeNetwork
from tests.support.rig import FIXTURES, RANGE, Served

MATCH = Match("DM-Cloister", 1, 10, (Seat({"type": "hunter"}, skill=5),) * 3)


def pool_of(network, *servers):
    return ServerPool(
        network, [ServerController(network, server.address, CompositePlayer, timeouts=TIMEOUTS) for server in servers]
    )


@pytest.mark.parametrize("fault", SPOILING + HARMLESS)
def test_a_fault_never_spoils_a_result(fault):
    network, results = FakeNetwork(), []
    server = FaultyServer(network, [fault], 3)
    server.start()
    pool = pool_of(network, server)
    network.run(pool.play([MATCH] * 2, lambda number, result: results.append((server.spoiled, result))))
    assert (server.suffered[fault], pool.health[pool.controllers[0]]["spoiled"] > 0) == (1, fault in SPOILING)
    assert [(spoiled, result.tallies["seconds"].min() > 7) for spoiled, result in results] == [(False, True)] * 2


def test_a_server_that_is_not_up_yet_is_waited_for_but_not_for_ever(caplog):
    network = FakeNetwork()
    server = FaultyServer(network, [], 3)
    with pytest.raises(Unreachable, match=r"control port 127\.0\.0\.1:3001: nothing answers\. Is the server running"):
        network.run(pool_of(network, server).connect())
    assert (20 < network.seconds() < 60, caplog.text.count("Trying again")) == (True, 1)
    network.callLater(10, server.start)
    assert network.run(pool_of(network, server).connect()).level == "DM-Cloister"


def test_two_servers_share_the_matches_and_one_finishes_them_when_the_other_goes():
    network, done = FakeNetwork(), []
    servers = [FaultyServer(network, [], 3, port=port) for port in (3000, 4000)]
    for server in servers:
        server.start()
    network.callLater(15, servers[0].stop)
    network.run(pool_of(network, *servers).play([MATCH] * 5, lambda number, result: done.append(number)))
    assert (sorted(done), network.seconds() < 45) == ([0, 1, 2, 3, 4], True)


def test_orders_that_arrive_after_the_next_batch_are_counted():
    served = Served(maps=("DM-Cloister",))
    served.network.latency = 0.2
    assert (
        served.network.run(ServerController(served.network, served.address, CompositePlayer).play(MATCH)).late_ticks
        > 100
    )


class AsIfServer(SimArena):
    simulated, room, played, stop_after = False, 32, 0, None

    def play(self, matches):
        for number, match in enumerate(matches):
            if len(match.seats) > self.room:
                full = ServerFull("it takes no more bots")
                full.room = self.room
                raise full
            if self.played == self.stop_after:
                raise KeyboardInterrupt
            self.played += 1
            yield number, next(super().play([match]))[1]


@pytest.fixture
def arena(monkeypatch):
    arena = AsIfServer(1)
    monkeypatch.setattr(levels, "open_arena", lambda *_, **__: arena)
    return arena


@pytest.mark.slow
def test_a_full_server_means_smaller_matches_with_a_warning(arena, tmp_path, caplog):
    arena.room = 4
    assert len(run(tmp_path, 2, "session={genomes: 8, opponents: [hunter, hunter]}").stats) == 2
    assert (arena.played, caplog.text.count("matches have 2 genomes")) == (8, 1)


@pytest.mark.slow
def test_finished_matches_of_an_unfinished_generation_are_not_played_again(arena, tmp_path):
    arena.stop_after = 5
    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "stopped", 2, "session.genomes=2")
    arena.stop_after = None
    resumed = run(tmp_path / "stopped", 2, "session.genomes=2")
    assert (arena.played, (tmp_path / "stopped" / UNFINISHED).exists()) == (8, False)
    assert resumed.stats == run(tmp_path / "whole", 2, "session.genomes=2").stats


@given(st.lists(st.tuples(st.integers(-99, 2**31 - 1), st.floats(0, 1e9)), min_size=1, max_size=4), st.integers(0, 400))
def test_saved_results_come_back_exactly_or_are_played_again(tmp_path, rows, cut):
    def through_cache(tallies):
        server = SimpleNamespace(simulated=False, play=lambda matches: [(0, Result(tallies, 7, 2))])
        ((_, result),) = CachingArena(server, folder).play([replace(MATCH, seats=MATCH.seats[:1] * len(rows))])
        return result.tallies.tolist()

    folder = Path(tempfile.mkdtemp(dir=tmp_path))
    first, second = new_tallies(len(rows)), new_tallies(len(rows))
    first["score"], first["distance"] = zip(*rows)
    second["deaths"] = 1
    assert through_cache(first) == through_cache(second) == first.tolist()
    (file,) = folder.iterdir()
    file.write_bytes(file.read_bytes()[:cut])
    assert through_cache(second) == second.tolist()


def examine(served, address=None):
    findings = []
    measured = served.network.run(Doctor(served.network, address or served.address, findings.append).examine())
    return {finding.subject: finding for finding in findings}, measured


def test_the_doctor_finds_a_good_server_well_and_its_game_equal_to_the_simulators():
    served = Served(maps=("DM-Foundry",), password="x")
    findings, measured = examine(served)
    assert (findings["weapon stay"].seen, findings["dropped client"].seen) == ("off", "noticed")
    assert [finding for finding in findings.values() if finding.advice] == []
    assert measured.values == pytest.approx(EXPECTED, rel=0.02)
    assert (served.network.seconds() < 60, served.server.connections) == (True, [])


def test_the_doctor_says_what_to_change_on_a_stock_server_and_changes_nothing():
    served = Served(**STOCK)
    findings, _ = examine(served)
    assert "can run console commands" in findings.pop("password").advice
    advice = {subject: finding.advice.split()[1] for subject, finding in findings.items() if finding.advice}
    assert advice == {"score limit": "?GoalScore=0", "time limit": "?TimeLimit=0", "player limit": "?MaxPlayers=32"}
    assert (findings["player limit"].seen, served.server.ini["goal_score"]) == ("room for 15 bots", 25)
    findings, measured = examine(served, Address.parse("127.0.0.1:3001"))
    assert (findings["control port"].fatal, "is the control port" in findings["bot port"].advice, measured) == (
        True,
        True,
        None,
    )


def test_a_jump_is_not_measured_under_the_low_ceiling_where_a_run_ended(tmp_path):
    rooms = {
        "start": {"x": [-60, 60], "y": [-60, 60], "z": [0, 400]},
        "cellar": {"x": [-2000, 2000], "y": [-2000, 2000], "z": [0, 100]},
    }
    plan = {"version": 1, "name": "DM-Cellar", "rooms": rooms, "starts": [[0, 0, 0, 0]]}
    (tmp_path / "cellar.yaml").write_text(json.dumps(plan))
    measured = examine(Served(maps=(str(tmp_path / "cellar.yaml"),)))[1]
    assert measured.values["jump_height"] == pytest.approx(60.8, abs=1)


def test_a_game_that_differs_is_measured_as_a_configuration_that_training_takes():
    served = Served()
    served.server.host.game.fire_rate, served.server.host.game.jump_boost = 0.8, 1.1
    variation = Config.model_validate(examine(served)[1].as_configuration()).variation
    assert (variation.fire_rate[0], variation.jump_height[0], variation.run_speed[0]) == pytest.approx(
        (0.8, 1.21, 1), abs=0.02
    )


def test_the_doctor_finds_a_slow_tick_an_old_level_and_a_dropped_client_that_stays(monkeypatch):
    monkeypatch.setattr(MockBotConnection, "connectionLost", lambda *_: None)
    served = Served(**STOCK)
    served.server.game_speed, served.server.host.game["time"] = 4, 33 * 3600
    findings, _ = examine(served)
    assert findings["tick rate"].seen.startswith("too low for game speed 4: a tick lasts 0.18")
    assert "NetServerMaxTickRate=88" in findings["tick rate"].advice
    assert (findings["level's age"].seen, bool(findings["level's age"].advice)) == ("33.0 game hours", True)
    assert (findings["dropped client"].seen, served.server.host.members) == ("not noticed in 5 s", {})


def test_a_servers_weapon_stay_is_measured_and_the_simulator_then_has_it():
    config = Config.model_validate(examine(Served(weapon_stay=True))[1].as_configuration())
    flak = [item.location[:2] for item in load_level(RANGE).items].index((0, -800))
    for told, stays in ((config, True), (Config(), False)):
        told.session.opponents = []
        match = Schedule(told, 1, {None: RANGE}, None).match([])
        session = SimSession(load_level(RANGE), [replace(match, seats=(Seat(EXTERNAL),))], CompositePlayer)
        pawn = session.games[0].pawns[0]
        pawn.has_start, pawn.location = True, (0, -800, 44)
        session.advance(1)
        assert (session.result().tallies["weapon_pickups"][0], session.snapshot().items[flak]) == (1, stays)


@pytest.mark.parametrize(("speed", "tick", "played_at"), [(4, 0.055, 1), (4, 0.02, 2.5), (4, 0.0125, 4), (1, 0.055, 1)])
def test_no_match_is_played_at_a_speed_that_the_tick_rate_cannot_carry(caplog, speed, tick, played_at):
    served = Served(maps=("DM-Cloister",), tick=tick)
    served.network.run(ServerController(served.network, served.address, CompositePlayer, game_speed=speed).open(MATCH))
    assert served.server.game_speed == pytest.approx(played_at, abs=0.11)
    assert ("NetServerMaxTickRate=88" in caplog.text) == (played_at != speed)


def test_a_server_that_falls_behind_after_its_trial_is_warned_of(caplog):
    served = Served(maps=("DM-Cloister",), tick=0.0125)
    controller = ServerController(served.network, served.address, CompositePlayer, game_speed=4)
    session = served.network.run(controller.open(MATCH))
    served.server.settings = replace(served.server.settings, tick=0.055)
    served.network.run(session.advance(10))
    assert "loses 70% of its shots. Set NetServerMaxTickRate=88" in caplog.text


@pytest.mark.parametrize(("hours", "loads"), [(1, 1), (2, 2)])
def test_restarts_give_way_to_a_map_change_before_the_levels_clock_grows_coarse(hours, loads):
    served = Served(maps=("DM-Cloister",))
    served.server.host.game["time"] = hours * 3600
    served.network.run(ServerController(served.network, served.address, CompositePlayer, "restart").play(MATCH))
    assert served.server.loads == loads


@pytest.mark.parametrize(("share", "warned"), [(0.9, True), (1.0, False)])
def test_a_match_too_long_for_the_levels_clock_is_warned_of(monkeypatch, share, warned):
    served, warnings = Served(maps=("DM-Cloister",)), []
    monkeypatch.setattr("server_controller.LONGEST_MATCH", share * MATCH.seconds)
    monkeypatch.setattr("server_controller.warn_once", warnings.append)
    served.network.run(ServerController(served.network, served.address, CompositePlayer).play(MATCH))
    assert any("clock loses precision" in warning for warning in warnings) == warned


def test_a_recording_has_no_password_and_replays_to_the_same_tallies(tmp_path):
    served = Served(maps=("DM-Cloister",), password="hunter2")
    match = replace(MATCH, seconds=30, seats=(replace(MATCH.seats[0], loadout=("minigun",)),) * 3)
    traffic.start_recording(tmp_path / "traffic.jsonl")
    try:
        tallies = served.network.run(
            ServerController(served.network, served.address, CompositePlayer).play(match)
        ).tallies
    finally:
        traffic.stop_recording()
    assert "hunter2" not in (tmp_path / "traffic.jsonl").read_text()
    views = replay(tmp_path / "traffic.jsonl")
    for name in ("frags", "deaths", "damage_dealt", "weapon_pickups"):
        assert [view.tally[name] for view in views.values()] == tallies[name].tolist()
    assert tallies["frags"].sum() > 0


def test_a_recording_in_format_1_replays():
    places = []
    replay(FIXTURES / "traffic-v1.jsonl", lambda connection, percept: places.append(percept.location.tolist()))
    assert places == [[0, 0, 44], [110, 0, 44]]


@given(st.text(max_size=30) | st.lists(st.integers() | st.text(max_size=4), max_size=6).map(json.dumps))
def test_any_line_of_a_recording_is_read_or_refused(tmp_path, line):
    (tmp_path / "t").write_bytes((json.dumps(traffic.HEADER) + "\n" + line + "\n").encode("utf-8", "replace"))
    try:
        assert all(isinstance(piece.text, str) for piece in traffic.read_traffic(tmp_path / "t"))
    except ProtocolError as error:
        assert "line" in str(error)


def test_an_arena_of_servers_plays_an_empty_list_of_matches():
    with running_mock(MockSettings((RANGE,), port=0)) as server, closing(open_arena([server.address], [], 1)) as arena:
        assert list(arena.play([])) == []
