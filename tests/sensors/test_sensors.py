import math
from collections import Counter

import pytest

from gamebots_client.level.catalogue import ASSAULT_RIFLE, FLAK_CANNON, HEALTH_PACK
from gamebots_client.level.navgraph import NavGraph, NavItem, NavLink, NavPoint, PointKind
from sensors import Sensor, SensorBank
from tests.support.configs import load_config
from tests.support.rig import ROW, a_percept, show_enemy

FULL_TURN_DEGREES = 60000 / 65536 * 360 / 4
# A flak cannon lies round a corner to the right, and a health pack straight ahead.
PLACES = [(0, 0, 0), (0, 1000, 0), (2000, 1000, 0), (500, 0, 0)]
GRAPH = NavGraph(
    [NavPoint(str(number), PointKind.PATH, place) for number, place in enumerate(PLACES)],
    [NavLink(a, b) for pair in ((0, 1), (1, 2), (0, 3)) for a, b in (pair, pair[::-1])],
    [NavItem("flak", FLAK_CANNON, PLACES[2], 2), NavItem("health", HEALTH_PACK, PLACES[3], 3)],
)


class Senses:
    def __init__(self, *specs, motors=()):
        self.bank = SensorBank([Sensor.named(spec) for spec in specs], GRAPH, 1, motors)

    def __call__(self, percepts):
        self.bank.read(percepts, ROW)
        return dict(zip(self.bank.names, self.bank.signals[0]))


def test_the_thesis_has_the_151_sensors_of_its_table_1():
    senses = Senses(*load_config(preset="thesis").sensors)
    kinds = Counter(name.partition(".")[0] for name in senses.bank.names)
    singles = dict.fromkeys(("zero", "half", "one", "health", "small_armor", "super_armor"), 1)
    groups = {
        "ray": 27,
        "arc": 30,
        "direction": 26,
        "nearness": 26,
        "holding": 12,
        "primary_ammo": 12,
        "secondary_ammo": 12,
    }
    assert kinds == singles | groups
    assert (kinds.total(), len(senses.bank.needs.rays)) == (151, 27)


def test_vitals_weapons_and_ammo_are_shares_of_their_limits():
    percepts = a_percept(armor=125, small_armor=50)
    percepts[0].owned[[ASSAULT_RIFLE, FLAK_CANNON]] = 1
    percepts[0].ammo[[ASSAULT_RIFLE, FLAK_CANNON]] = [(50, 4), (7, 0)]
    signals = Senses("constants", "vitals", "active_weapon", "ammo", "weapon", "condition")(percepts)
    assert {name: value for name, value in signals.items() if value} == pytest.approx(
        {"half": 0.5, "one": 1, "health": 0.5, "small_armor": 1, "super_armor": 0.75, "holding.assault_rifle": 1}
        | {
            "primary_ammo.assault_rifle": 0.25,
            "secondary_ammo.assault_rifle": 0.5,
            "weapon": 1 / 11,
            "weapon_ammo": 0.25,
        }
        | {"primary_ammo.flak_cannon": 0.2, "secondary_ammo.flak_cannon": 0.2, "unarmed": 0.25}
    )


def test_a_ray_reads_high_when_near_and_an_area_averages_rays_that_are_cast_once():
    senses = Senses(
        {"terrain_rays": {"yaws": [0], "pitches": [0]}}, {"terrain_areas": {"yaws": [0], "pitches": [0]}}, "rear_rays"
    )
    percepts = a_percept()
    percepts[0].rays[:6] = [100, 1000, 700, 0, 0, 0]
    assert [round(math.degrees(ray.yaw)) for ray in senses.bank.needs.rays] == [0, -20, 20, -135, 180, 135]
    assert (senses(percepts)["ray.0.0"], senses(percepts)["area.0"]) == pytest.approx((0.9, 0.4))


def test_an_arc_reports_its_nearest_enemy_and_bleeds_only_when_asked():
    percepts = a_percept(yaw=math.pi / 2)
    for place in ((0, 2500, 0), (0, 4000, 0), (1000, 0, 0)):
        show_enemy(percepts, place)
    lit = {name: value for name, value in Senses("enemy_arcs")(percepts).items() if value}
    assert lit == pytest.approx({"arc.centre.mid": 0.75, "arc.focus": 0.75, "arc.far_left.mid": 0.96})
    assert Senses({"enemy_arcs": {"bleed": 15}})(percepts)["arc.right.mid"] == pytest.approx(0.75 / 2)


def test_the_target_is_given_in_the_motors_units_and_kept_until_another_is_much_nearer():
    senses, percepts = Senses("target"), a_percept()
    assert not any(senses(percepts).values())
    show_enemy(percepts, (800 * math.cos(0.5), 800 * math.sin(0.5), 38), (-440 * math.sin(0.5), 440 * math.cos(0.5), 0))
    bearing, drift = (math.degrees(angle) / FULL_TURN_DEGREES for angle in (0.5, 110 / 800))
    assert list(senses(percepts).values()) == pytest.approx([1, bearing, 0, 0, drift, 0])
    show_enemy(percepts, (700, 0, 38))
    assert senses(percepts)["target.bearing"] == pytest.approx(bearing)
    percepts[0].players[1].location[0] = 300
    assert senses(percepts)["target.bearing"] == 0


def test_a_pickup_is_pointed_to_by_the_second_point_of_its_path_until_it_is_seen_gone():
    senses, percepts = (
        Senses("pickup_paths", {"smoothed": {"of": {"pickup_paths": {"bearing": "signed"}}}}),
        a_percept(yaw=math.pi),
    )
    signals = senses(percepts)
    assert (signals["direction.flak_cannon"], signals["nearness.flak_cannon"]) == pytest.approx((0.75, 1 - 0.3**2))
    assert (signals["smoothed.bearing.flak_cannon"], signals["nearness.minigun"]) == (-1, 0)
    percepts[0].item_back_at[0] = 30
    assert senses(percepts)["nearness.flak_cannon"] == 0


def test_the_way_follows_the_highest_wish_that_it_can_serve_and_rests_in_combat():
    senses = Senses({"way": {"to": ["weapon", "health", "enemy"]}}, motors=["wish.weapon", "wish.health", "wish.enemy"])
    senses.bank.motor_signals[0, :3] = (0.1, 0.5, 0.9)
    assert senses(a_percept())["way.bearing"] == pytest.approx(90 / FULL_TURN_DEGREES)
    wounded = a_percept(health=50, life=2)
    assert senses(wounded) == pytest.approx(
        {"way.bearing": 0, "goal.weapon": 1 / 3, "goal.health": 0.75, "goal.enemy": 0}
    )
    show_enemy(wounded, (0, 900, 0))
    assert senses(wounded)["way.bearing"] == 0
    wounded[0].player_count = 0
    assert senses(wounded)["way.bearing"] == pytest.approx(90 / FULL_TURN_DEGREES)


@pytest.mark.parametrize("ticks", [1, 8])
def test_smoothing_and_decay_go_by_game_time_not_by_ticks(ticks):
    senses = Senses({"smoothed": {"of": "vitals", "half_life": 1}}, {"decaying": {"of": "vitals", "half_life": 2}})
    senses(a_percept(health=180))
    for tick in range(1, ticks + 1):
        signals = senses(a_percept(health=20, time=1 + 2 * tick / ticks))
    assert (signals["smoothed.health"], signals["decaying.health"]) == pytest.approx((0.1 + 0.8 / 4, 0.45))


def test_feedback_repeats_the_last_outputs_and_state_fades_until_death():
    senses = Senses({"feedback": {"motors": ["turn"]}}, {"state": {"count": 1}}, motors=["turn", "state.0"])
    senses.bank.motor_signals[0, :2] = (-0.3, 0.8)
    assert senses(a_percept()) == {"last.turn": -0.3, "state.0": 0.8}
    senses.bank.motor_signals[0, :2] = 0
    assert senses(a_percept(time=5)) == {"last.turn": 0, "state.0": 0.4}
    assert senses(a_percept(time=5.25, life=2))["state.0"] == 0


def test_the_scent_of_a_place_halves_in_its_half_life():
    senses = Senses("scent")
    senses(a_percept(location=PLACES[3], nav_point=3))
    assert senses(a_percept(time=21))["scent.ahead"] == 0.5


@pytest.mark.parametrize(
    ("spec", "complaint"),
    [
        ("enemy_arc", "did you mean 'enemy_arcs'"),
        ({"terrain_rays": {"lenght": 5}}, "option 'lenght': no such option; did you mean 'length'"),
        ({"pickup_paths": {"pickups": ["rockets_ammo"]}}, "did you mean 'rocket_ammo'"),
        ({"feedback": {"motors": ["turn"]}}, "which no motor has"),
        ({"terrain_rays": {"yaws": list(range(30))}}, "90 rays; the limit is 64"),
    ],
)
def test_a_wrong_sensor_is_explained(spec, complaint):
    with pytest.raises(ValueError, match=complaint):
        Senses(spec)
