import math

import numpy as np
import pytest

from gamebots_client.level import catalogue
from gamebots_client.level.catalogue import FLAK_CANNON, LIGHTNING_GUN, MINIGUN, ROCKET, ROCKET_LAUNCHER, SHIELD_GUN
from gamebots_client.play.match import Match, Seat
from gamebots_client.play.orders import Aim, Leap, Movement, Switch, Trigger
from gamebots_sim.maps.loading import load_level
from gamebots_sim.session import SimSession
from motors.papers.dodge import LENGTHS
from neatbots.errors import BadInput
from neatbots.players.composite import CompositePlayer
from neatbots.runs.bot_lookup import find_bot
from tests.motors.test_motors import Body
from tests.support.configs import load_config
from tests.support.rig import Range, a_percept, show_enemy, show_shot

SHOOT = {"battle.shoot": 1}


def armed(*weapons, enemy=None, velocity=(0, 0, 0), **fields):
    """It holds the first. On the test graph, a Flak Cannon lies to its right, and health 500 ahead."""
    percepts = a_percept(weapon=weapons[0], **fields)
    percepts["owned"][0, [SHIELD_GUN, *weapons]], percepts["ammo"][0, [SHIELD_GUN, *weapons]] = 1, 200
    if enemy:
        show_enemy(percepts, enemy, velocity)
    return percepts


def heading(order):
    return round(math.degrees(math.atan2(order.first[1], order.first[0])))


def test_a_scripted_bot_cannot_share_its_body_with_another_motor():
    with pytest.raises(BadInput, match="cannot be combined"):
        load_config(settings=["motors=[ut2, turn]", "sensors=[constants]"])


@pytest.mark.parametrize(
    ("move", "degrees"),
    [("advance", 45), ("retreat", -135), ("strafe_left", -45), ("strafe_right", 135), ("goto_item", 90)],
)
def test_ut2_moves_relative_to_its_foe_and_watches_it(move, degrees):
    order = Body("ut2")({f"battle.{move}": 1, "battle.jump": 0.1}, armed(MINIGUN, enemy=(400, 400, 0)))
    assert (heading(order), order.jump, order.focus_player, order.trigger) == (degrees, Leap.SINGLE, 0, Trigger.RELEASE)


def test_ut2_neither_jumps_in_place_nor_closes_in_with_rockets_nor_goes_to_an_unwanted_item():
    order = Body("ut2")({"battle.stand_still": 1, "battle.jump": 1}, armed(MINIGUN, enemy=(400, 0, 0)))
    assert (order.movement, order.jump) == (Movement.STOP, Leap.NONE)
    bids = {"battle.advance": 1, "battle.goto_item": 0.9, "battle.retreat": 0.5}
    assert heading(Body("ut2")(bids, armed(ROCKET_LAUNCHER, FLAK_CANNON, enemy=(400, 0, 0)))) == 180
    assert heading(Body("ut2")(bids, armed(ROCKET_LAUNCHER, FLAK_CANNON, enemy=(900, 0, 0)))) == 0


def test_ut2s_modules_take_the_tick_in_their_order():
    retreat, percepts = {"battle.retreat": 1}, armed(MINIGUN, enemy=(400, 400, 0))
    assert heading(Body("ut2")(retreat, percepts)) == -135  # The battle module is in charge.
    percepts["health"] = 30
    order = Body("ut2")(retreat, percepts)
    assert (heading(order), order.trigger) == (0, Trigger.PRIMARY)  # It goes for an important item, firing as it goes.
    percepts[0].drops.count, percepts[0].drops.nearest[0].location = 1, (100, -100, 0)
    body = Body("ut2")
    assert heading(body(retreat, percepts)) == -45  # It goes for a dropped weapon.
    percepts["time"], percepts["news"]["hit_wall"] = 2.0, True
    assert heading(body(retreat, percepts)) == 135  # Being stuck, it backs off the wall.


def test_ut2_chases_a_lost_foe_for_a_while_and_then_gets_items():
    body = Body("ut2")
    body({"battle.stand_still": 1}, armed(MINIGUN, enemy=(500, 0, 0)))
    assert heading(body({}, armed(MINIGUN, time=1.25))) == 0
    assert heading(body({}, armed(MINIGUN, time=9, location=(0, 50, 0)))) == 90


@pytest.mark.parametrize(("distance", "degrees", "trigger"), [(200, 0, Trigger.PRIMARY), (900, 180, Trigger.SECONDARY)])
def test_with_no_gun_ut2_rushes_a_near_foe_and_backs_from_another_behind_its_shield(distance, degrees, trigger):
    order = Body("ut2")({}, armed(SHIELD_GUN, enemy=(distance, 0, 0)))
    assert (heading(order), order.trigger) == (degrees, trigger)


@pytest.mark.parametrize(("distance", "weapon"), [(90, MINIGUN), (800, FLAK_CANNON), (2500, LIGHTNING_GUN)])
def test_ut2_takes_its_weapon_by_range(distance, weapon):
    order = Body("ut2")({}, armed(1, MINIGUN, FLAK_CANNON, LIGHTNING_GUN, enemy=(distance, 0, 0)))
    assert (order.change_weapon, order.weapon) == (True, weapon)


def aims(weapon, signals=SHOOT, **scene):
    body, percepts = Body("ut2"), armed(weapon, **scene)
    return np.array([body(signals, percepts).aim_point for _ in range(200)]) - scene["enemy"]


def test_ut2s_aim_is_noisy_by_distance_and_relative_velocity_on_each_axis():
    assert not aims(LIGHTNING_GUN, enemy=(1000, 0, 0)).any()
    near, far = (aims(LIGHTNING_GUN, enemy=(x, 0, 0), velocity=(0, 400, 0)).std(axis=0) for x in (500, 1000))
    assert near[1] > 0 and far == pytest.approx((0, 2 * near[1], 0))


def test_ut2_leads_rockets_drops_them_from_above_and_lobs_short():
    rockets = aims(ROCKET_LAUNCHER, enemy=(1000, 0, -100), velocity=(0, 400, 0))
    assert (rockets[:, 1] > 0).all() and (rockets[:, 2] < 0).all()
    assert (aims(catalogue.BIO_RIFLE, enemy=(800, 0, 0))[:, 0] < 0).all()
    assert Body("ut2")(SHOOT, armed(FLAK_CANNON, enemy=(2500, 0, 0))).trigger == Trigger.RELEASE


def test_ut2_keeps_up_a_burst_but_not_a_single_shot():
    for weapon, trigger in ((MINIGUN, Trigger.PRIMARY), (LIGHTNING_GUN, Trigger.RELEASE)):
        body, percepts = Body("ut2"), armed(weapon, enemy=(800, 0, 0))
        assert [body(signals, percepts).trigger for signals in (SHOOT, {})] == [Trigger.PRIMARY, trigger]


@pytest.mark.parametrize(("weapon", "rng_state"), [(catalogue.BIO_RIFLE, 0.25), (ROCKET_LAUNCHER, 0.15)])
def test_ut2_lets_a_charge_go_by_chance(weapon, rng_state):
    body, percepts = Body("ut2"), armed(weapon, enemy=(800, 0, 0))
    held = [body(SHOOT | {"battle.alt_mode": 1}, percepts).trigger == Trigger.SECONDARY for _ in range(3000)]
    assert held.count(False) / held.count(True) == pytest.approx(rng_state, abs=0.03)


@pytest.mark.parametrize(("theirs", "distance", "degrees"), [(FLAK_CANNON, 500, 180), (LIGHTNING_GUN, 500, 0)])
def test_the_dodger_backs_from_a_melee_weapon_and_closes_on_a_ranged_one(theirs, distance, degrees):
    percepts = armed(ROCKET_LAUNCHER, enemy=(distance, 0, 0), velocity=(0, 270, 0))
    percepts[0].players[0].weapon = theirs
    order = Body("dodger")({}, percepts)
    assert (heading(order), order.aim) == (degrees, Aim.POINT)
    assert order.aim_point[1] == pytest.approx(270 * (500 / 1350 + 0.125))


def test_outgunned_the_dodger_runs_for_a_weapon_that_will_be_back_by_then():
    for back_at, movement in ((5, Movement.TO), (25, Movement.STOP)):  # It is 6.8 s away.
        percepts = armed(1, enemy=(500, 0, 0))
        percepts[0].players[0].weapon, percepts["item_back_at"][0, 0] = MINIGUN, back_at
        assert Body("dodger")({}, percepts).movement == movement


def test_a_dodge_is_in_eighths_of_a_turn_from_the_shots_course_and_the_control_makes_none():
    percepts, bits = armed(MINIGUN), {"dodge.direction.2": 1, "dodge.length.2": 1}
    show_shot(percepts, ROCKET, (900, 0, 0), (-1350, 0, 0))
    order = Body("dodger")(bits, percepts)
    assert (heading(order), order.dodge, order.dodge_angle) == (-90, Leap.SINGLE, pytest.approx(-math.pi / 2))
    assert Body({"dodger": {"dodging": False}})(bits, percepts).dodge == Leap.NONE


def test_the_eight_lengths_fall_from_a_double_dodge_to_a_step():
    lengths = []
    for leap, seconds, walk in LENGTHS.tolist():
        hall = Range()
        pawn = hall.put()
        hall.move(pawn, 2500, 0, dodge=leap, walk=Switch.ON if walk else Switch.OFF)
        hall.run(seconds)
        hall.order(pawn, movement=Movement.STOP)
        hall.run(1.5)
        lengths.append(pawn.location[0])
    assert lengths[0] > 579 and lengths[-1] < 60 and (np.diff(lengths) < -20).all()


def test_the_coach_stands_and_keeps_firing_and_its_student_only_dodges():
    layout = load_config(preset="dodge").layout()
    student = Seat(layout.describe({"kind": "table", "id": 1, "genes": [0, 1, 0, 0, 1, 1] * 8}))
    session = SimSession(load_level("box"), [Match("box", 1, 90, (student, find_bot("coach").seat()))], CompositePlayer)
    session.advance(90)
    ours, coach = session.result().tallies
    assert ours["shots"] == 0 and ours["distance"] > 3000
    assert coach["shots"] > 60 and coach["still_seconds"] > 80  # It could fire 100.


@pytest.mark.parametrize(
    ("action", "degrees", "walk"),
    [("close", 0, 1), ("charge", 0, 0), ("backup", 180, 1), ("retreat", 180, 0), ("zig", 45, 0), ("zag", -45, 0)],
)
def test_a_duelist_attacks_as_it_moves(action, degrees, walk):
    order = Body("duelist")({f"action.{action}": 1}, armed(FLAK_CANNON, 1, enemy=(300, 0, 0)))
    assert (heading(order), order.walk == Switch.ON, order.trigger) == (degrees, walk, Trigger.PRIMARY)


@pytest.mark.parametrize(
    ("character", "action", "distance", "weapon"),
    [
        ("ogre", "charge", 300, FLAK_CANNON),
        ("ogre", "charge", 900, catalogue.ASSAULT_RIFLE),
        ("ogre", "hold", 300, SHIELD_GUN),
        ("wizard", "charge", 300, catalogue.LINK_GUN),
        ("wizard", "special", 300, ROCKET_LAUNCHER),
        ("bird", "charge", 900, SHIELD_GUN),
    ],
)
def test_each_character_has_its_own_arms(character, action, distance, weapon):
    percepts = armed(MINIGUN, 1, FLAK_CANNON, ROCKET_LAUNCHER, catalogue.LINK_GUN, enemy=(distance, 0, 0))
    order = Body({"duelist": {"character": character}})({f"action.{action}": 1}, percepts)
    assert (order.change_weapon, order.weapon) == (True, weapon)
