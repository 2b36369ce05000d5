"""The compass: what it tells of the next step, and how it gets a bot away from where it sticks."""

import math

import pytest

from gamebots_client.level.catalogue import FLAK_CANNON, MINIGUN
from gamebots_client.level.navgraph import NavGraph, NavItem, NavLink, NavPoint, PointKind
from gamebots_client.play.match import Match
from neatbots.arenas.simulator import play_batch
from neatbots.players.bot_files import Bot
from neatbots.players.layout import Layout
from neatbots.runs.bot_lookup import find_bot
from sensors import Sensor, SensorBank
from tests.sensors.test_sensors import FULL_TURN_DEGREES
from tests.support.rig import ROW, a_percept, show_enemy

WAY = {"way": {"to": ["weapon"], "details": True, "pace": True}}


def compass(places, links, items, kinds=None, way=WAY):
    points = [NavPoint(str(n), (kinds or {}).get(n, PointKind.PATH), place) for n, place in enumerate(places)]
    graph = NavGraph(points, [NavLink(*link) for link in links], [NavItem("", kind, places[n], n) for kind, n in items])
    bank = SensorBank([Sensor.named(way)], graph, 1)

    def read(percepts=None, **fields):
        bank.read(a_percept(**fields) if percepts is None else percepts, ROW)
        signals = dict(zip([name.rpartition(".")[2] for name in bank.names], bank.signals[0]))
        return signals | {"degrees": signals["bearing"] * FULL_TURN_DEGREES}

    return read


def both_ways(*pairs):
    return [link for pair in pairs for link in (pair, pair[::-1])]


def fork():
    """A flak cannon lies ahead, and a minigun further off to the right."""
    places = [(0, 0, 0), (400, 0, 0), (800, 0, 0), (0, 1500, 0)]
    return compass(places, both_ways((0, 1), (1, 2), (0, 3)), [(FLAK_CANNON, 2), (MINIGUN, 3)])


def test_a_link_that_needs_a_jump_says_so_from_its_start_and_not_before():
    read = compass([(0, 0, 0), (400, 0, 0), (700, 0, 90)], [*both_ways((0, 1)), (1, 2, True), (2, 1)], [(MINIGUN, 2)])
    assert read(location=(200, 0, 0))["jump"] == 0
    signals = read(location=(350, 0, 0), nav_point=1, time=1.25)
    assert (signals["jump"], signals["rise"], signals["ahead"]) == pytest.approx((1, 0.3, 1))


def test_a_bot_is_stalled_after_half_a_second_without_headway_unless_it_is_in_the_air():
    read = fork()
    assert [read(time=1 + tick / 4)["stalled"] for tick in range(4)] == [0, 0, 0, 1]
    assert read(time=1.8, velocity=(0, 0, 100))["stalled"] == 0


def test_on_a_lift_it_says_so_and_points_at_the_exit():
    places, links = [(0, 0, 0), (300, 0, 0), (300, 250, 320)], both_ways((0, 1), (1, 2))
    read = compass(places, links, [(MINIGUN, 2)], {1: PointKind.LIFT_CENTRE})
    assert read()["lift"] == 0
    signals = read(location=(300, 0, 0), nav_point=1, time=1.7)
    assert (signals["lift"], signals["degrees"]) == pytest.approx((1, 90))


def test_the_pace_halts_a_bot_while_a_lift_carries_it_up_and_not_once_it_is_there():
    places, links = [(0, 0, 0), (300, 0, 0), (550, 0, 320)], both_ways((0, 1), (1, 2))
    read = compass(places, links, [(MINIGUN, 2)], {1: PointKind.LIFT_CENTRE})
    ride = [(0, 0, 0), (300, 0, 0), (300, 0, 200), (300, 0, 320)]
    paces = [read(location=place, nav_point=min(n, 1), time=1 + n / 2)["pace"] for n, place in enumerate(ride)]
    assert paces == [1, 0, 0, 1]


def test_the_pace_halts_a_bot_to_turn_round_but_never_in_a_fight():
    assert [fork()(yaw=yaw)["pace"] for yaw in (0, 1.5, 2, -3)] == [1, 1, 0, 0]
    show_enemy(percepts := a_percept(yaw=3), (-900, 0, 0))
    assert fork()(percepts)["pace"] == 1


def basin():
    """The bot is 200 UU below a walkway. A ledge that is only 80 UU up lies further off, to its right."""
    places = [(100, 0, 200), (0, 900, 80), (900, 0, 200)]
    return compass(places, both_ways((0, 1), (0, 2)), [(MINIGUN, 2)])


def test_a_bot_in_a_basin_is_sent_to_a_ledge_that_it_can_climb_and_told_to_jump_at_the_wall():
    read = basin()
    signals = read()
    assert (signals["degrees"], signals["jump"]) == pytest.approx((90, 0))
    percepts = a_percept(location=(0, 100, 0), time=1.25)
    percepts["news"]["hit_wall"] = True
    assert read(percepts)["jump"] == 1


def test_a_bot_that_has_failed_to_reach_every_point_is_still_pointed_somewhere():
    read = basin()
    ways = [read(time=1 + tick / 4) for tick in range(14)]
    assert all(math.hypot(way["ahead"], way["aside"]) == pytest.approx(1) for way in ways)


def test_a_bot_beside_a_nav_point_with_no_links_is_led_to_the_rest_of_the_graph():
    places = [(50, 0, 0), (0, 500, 0), (0, 1500, 0)]
    read = compass(places, both_ways((1, 2)), [], way="way")
    read()
    assert read(time=1.25)["degrees"] == pytest.approx(90)


def test_an_item_from_which_there_is_no_way_back_is_passed_over():
    places = [(0, 0, 0), (400, 0, -500), (0, 1500, 0)]
    read = compass(places, [(0, 1), *both_ways((0, 2))], [(FLAK_CANNON, 1), (MINIGUN, 2)])
    assert read()["degrees"] == pytest.approx(90)


def test_an_item_that_cannot_be_had_is_given_up_for_the_next():
    read = fork()
    for tick in range(8):
        signals = read(location=(800, 0, 0), nav_point=2, time=1 + tick / 4, yaw=math.pi)
    assert signals["weapon"] == pytest.approx(1500 / (1500 + 2300))


def test_a_link_that_a_bot_falls_from_twice_is_avoided_for_a_while():
    read, time = fork(), 1.0
    for _ in range(2):
        assert read(time=time)["degrees"] == pytest.approx(0)
        read(location=(200, 0, -400), time=time + 0.25)
        time += 0.5
    assert read(time=time, life=2)["degrees"] == pytest.approx(90)
    assert read(time=time + 50, life=3)["degrees"] == pytest.approx(0)


def test_a_confined_bot_is_pointed_every_way_in_turn():
    read = fork()
    ways = [read(time=1 + tick / 4) for tick in range(48)][16:]
    assert {(way["ahead"] > 0, way["aside"] > 0) for way in ways} == {(a, b) for a in (0, 1) for b in (0, 1)}


def test_a_fight_is_no_failure_and_only_the_way_itself_is_told_in_it():
    read = fork()
    for tick in range(30):
        show_enemy(percepts := a_percept(time=1 + tick / 4, yaw=math.pi / 2), (0, 900, 0))
        signals = read(percepts)
    assert (signals["bearing"], signals["stalled"], signals["aside"]) == pytest.approx((0, 0, -1))
    assert read(time=8.6)["degrees"] == pytest.approx(0)


def follower():
    """It runs, turns with the compass and jumps when told. Its links are set here only to test the compass."""
    goals = ["busy_place", "weapon"]
    motors = ["move", "turn", "double_jump", {"wishes": {"to": goals}}]
    layout = Layout(["constants", {"way": {"to": goals, "details": True}}], motors)
    inputs, outputs = layout.names()
    pairs = [("one", "forward"), ("way.bearing", "turn"), ("one", "wish.weapon")]
    pairs += [("way.jump", "double_jump"), ("way.stalled", "double_jump")]
    nodes = [[key, 0.0, "clamped", "sum"] for key in range(len(outputs))]
    links = [[-1 - inputs.index(source), outputs.index(target), 1.0, 1] for source, target in pairs]
    return Bot("follower", layout.describe({"kind": "neat", "recurrent": False, "nodes": nodes, "links": links}))


def alone(bot, level):
    results = play_batch([Match(level, seed, 120, (bot.seat(),)) for seed in range(12)])
    trapped, windows, visited = (
        sum(result.tallies[name][0] for result in results) for name in ("trapped_windows", "windows", "points_visited")
    )
    return trapped / windows, visited


def test_the_compass_leads_out_of_the_pits_and_gaps_that_hold_a_bot_with_no_jump():
    assert alone(follower(), "generated-1")[0] <= 0.02 < 0.1 < alone(find_bot("reflex-champion"), "generated-1")[0]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["DM-1on1-Albatross", "DM-Asbestos", "DM-Corrugation"])
def test_the_compass_leads_round_real_levels(shared, name):
    (trapped, visited), hunter = (alone(bot, str(shared / "maps" / name)) for bot in (follower(), find_bot("hunter")))
    assert trapped <= 0.05 and visited >= hunter[1] / 2
