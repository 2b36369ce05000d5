"""A person's pawn, steered by keys, against the reference's figures for a human."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamebots_client.level.catalogue import PICKUP_NAMES, WEAPON_NAMES
from gamebots_client.play.match import EXTERNAL, Seat
from gamebots_sim import probes
from gamebots_sim.host.controls import Key, PersonInput
from gamebots_sim.host.host import Control, Host
from gamebots_sim.maps.loading import load_level
from gamebots_sim.perception.perceiving import is_hit_reported
from gamebots_sim.state.effects import EffectKind
from gamebots_sim.state.game import EventKind
from tests.support.rig import RANGE

STEP = 1 / 60
NOTHING = Key(0)


class Person:
    def __init__(self, x=-500.0, y=0.0, z=44.0, yaw=0.0, host=None):
        self.host = host or Host(load_level(RANGE), 1, None)
        self.member = self.host.join(Seat(EXTERNAL), Control.PERSON)
        self.pawn, self.controls, self.aim = self.member.pawn, self.member.controls, (math.radians(yaw), 0.0)
        self.pawn.has_start, self.pawn.location, self.pawn.yaw = True, (x, y, z), self.aim[0]
        self.hold(NOTHING, 3 * STEP)

    def press(self, keys, **more):
        self.controls.give(PersonInput(keys, *self.aim, view=self.controls.view, **more))
        self.host.step(STEP)

    def hold(self, keys, seconds):
        for _ in range(round(seconds / STEP)):
            self.press(keys)

    def until(self, done, keys=NOTHING):
        """Returns the places on the way."""
        path = []
        while not done():
            assert len(path) < 600
            self.press(keys)
            path.append(self.pawn.location.copy())
        return np.array(path)

    def land(self, keys=NOTHING):
        return self.until(lambda: self.pawn.grounded, keys)

    def double_tap(self, key, gap=0.1, held=NOTHING):
        self.press(key | held)
        self.hold(held, gap - STEP)
        self.press(key | held)

    def arm(self, name):
        probes.grant(self.host.game, self.member.slot, PICKUP_NAMES.index(name))
        self.press(NOTHING, weapon=WEAPON_NAMES.index(name))
        self.hold(NOTHING, 1.5)

    def dummy(self, x, y):
        member = self.host.join(Seat(EXTERNAL), Control.COMMANDS)
        member.pawn.has_start, member.pawn.location, member.pawn.yaw = True, (x, y, 44), math.pi
        self.hold(NOTHING, 3 * STEP)
        return member.pawn

    @property
    def speed(self):
        return math.hypot(*self.pawn.velocity[:2])


@pytest.fixture
def person():
    return Person()


def test_it_runs_at_440_and_stops_in_24_uu(person):
    person.hold(Key.FORWARD | Key.RIGHT, 0.5)
    assert person.speed == pytest.approx(440)
    start, path = person.pawn.location.copy(), person.until(lambda: person.speed == 0)
    assert len(path) * STEP == pytest.approx(0.23, abs=0.03)
    assert np.linalg.norm(path[-1] - start) == pytest.approx(24, abs=4)


def test_a_jump_is_60_8_high_and_a_held_key_gives_only_one(person):
    floor = person.pawn.location[2]
    person.press(Key.JUMP)
    path = person.land(Key.JUMP)
    assert path[:, 2].max() - floor == pytest.approx(60.8, abs=1)
    assert len(path) * STEP == pytest.approx(0.72, abs=0.04)
    person.hold(Key.JUMP, 0.2)
    assert person.pawn.grounded


@pytest.mark.parametrize(("delay", "height"), [(0.38, 130), (0.1, 60.8), (0.55, 60.8)])
def test_a_second_press_jumps_again_only_near_the_top(person, delay, height):
    floor = person.pawn.location[2]
    person.press(Key.JUMP)
    heights = []
    for step in range(1, 70):
        person.press(Key.JUMP if step == round(delay / STEP) else NOTHING)
        heights.append(person.pawn.location[2] - floor)
    assert max(heights) == pytest.approx(height, abs=2)


def test_there_is_no_third_jump(person):
    floor = person.pawn.location[2]
    for _ in range(3):
        person.press(Key.JUMP)
        person.hold(NOTHING, 0.36)
    assert person.land()[:, 2].max() - floor < 132


def test_nobody_jumps_or_dodges_while_crouched(person):
    person.hold(Key.CROUCH, 0.2)
    person.press(Key.CROUCH | Key.JUMP)
    assert person.pawn.grounded
    person.double_tap(Key.LEFT, held=Key.CROUCH)
    assert person.pawn.grounded


def test_a_dodge_goes_292_uu_and_its_landing_leaves_a_tenth_of_the_speed(person):
    person.press(Key.RIGHT)
    person.hold(NOTHING, 0.15)
    start = person.pawn.location.copy()
    person.press(Key.RIGHT)
    assert person.pawn.velocity[1] == pytest.approx(660)
    path = person.land() - start
    assert path[:, 2].max() == pytest.approx(23.2, abs=1)
    assert path[-1, 1] == pytest.approx(292, abs=14)
    assert person.speed == pytest.approx(66, abs=1)


@pytest.mark.parametrize(("gap", "dodges"), [(0.25, True), (0.3, False)])
def test_two_taps_are_a_dodge_within_a_quarter_of_a_second(person, gap, dodges):
    person.double_tap(Key.BACK, gap)
    assert person.pawn.grounded != dodges


@pytest.mark.parametrize(("rest", "dodges"), [(0.15, False), (0.3, True)])
def test_the_next_dodge_needs_0_35_s_on_the_ground(person, rest, dodges):
    person.double_tap(Key.LEFT)
    person.land()
    person.hold(NOTHING, rest)
    person.double_tap(Key.RIGHT)
    assert person.pawn.grounded != dodges


def test_a_dodge_keeps_the_speed_across_it(person):
    person.hold(Key.FORWARD, 0.5)
    person.double_tap(Key.RIGHT, held=Key.FORWARD)
    assert person.pawn.velocity[0] > 400 and person.pawn.velocity[1] > 640


@pytest.mark.parametrize(("gap", "dodges"), [(20, True), (45, False)])
def test_in_the_air_a_dodge_needs_a_wall_within_32_uu(gap, dodges):
    person = Person(y=-1000 + 25 + gap)
    person.press(Key.JUMP)
    person.double_tap(Key.RIGHT)
    assert (person.speed > 600) == dodges


@pytest.mark.parametrize(("drop", "damage"), [(750, 0), (1500, 40)])
def test_a_fall_hurts_from_1200_uu_a_second(person, drop, damage):
    person.hold(NOTHING, 2)
    person.pawn.location[2] += drop
    person.pawn.grounded = False
    person.land()
    assert 100 - person.pawn.health == pytest.approx(damage, abs=1)


def test_a_jump_from_a_rising_lift_gains_its_speed():
    person = Person(2100, 1300)
    person.until(lambda: person.pawn.location[2] > 150)
    before = person.pawn.location[2]
    person.press(NOTHING)
    rise = (person.pawn.location[2] - before) / STEP
    person.press(Key.JUMP)
    assert rise > 100 and person.pawn.velocity[2] == pytest.approx(340 + rise - 950 * STEP, abs=10)


def test_it_turns_at_once_and_looks_no_further_down_than_its_feet(person):
    person.aim = 3.0, -2.0
    person.press(NOTHING)
    assert (person.pawn.yaw, person.pawn.pitch) == pytest.approx((3.0, -math.pi / 2))


def test_spawn_protection_lasts_two_seconds_or_until_it_fires(person):
    def is_protected(one):
        return one.host.snapshot().poses["protected"][0]

    person.hold(NOTHING, 1.9)
    assert is_protected(person)
    person.hold(NOTHING, 0.1)
    assert not is_protected(person)
    (eager := Person()).hold(Key.FIRE, 1)
    assert not is_protected(eager)


def test_it_respawns_on_a_new_press_of_fire_and_no_sooner_than_a_second(person):
    person.hold(Key.FIRE, 0.1)
    probes.execute(person.host.game, 0)
    person.hold(Key.FIRE, 3)
    assert not person.pawn.alive
    person.press(NOTHING)
    person.press(Key.FIRE)
    assert person.pawn.alive
    probes.execute(person.host.game, 0)
    person.hold(NOTHING, 0.1)
    assert len(person.until(lambda: person.pawn.alive, Key.FIRE)) * STEP == pytest.approx(0.9, abs=0.03)


def test_an_empty_weapon_cannot_be_chosen(person):
    shock = WEAPON_NAMES.index("shock_rifle")
    probes.grant(person.host.game, 0, PICKUP_NAMES.index("shock_rifle"))
    person.pawn.arms.ammo[shock] = 0
    person.press(NOTHING, weapon=shock)
    assert person.pawn.arms.next_weapon != shock


def test_a_change_of_weapon_waits_for_a_charge_to_be_released(person):
    person.arm("bio_rifle")
    person.hold(Key.ALT_FIRE, 0.5)
    person.press(Key.ALT_FIRE, weapon=0)
    person.hold(Key.ALT_FIRE, 1)
    assert WEAPON_NAMES[person.pawn.arms.weapon] == "bio_rifle" and not len(person.host.snapshot().flights)
    person.hold(NOTHING, 1)
    assert person.pawn.arms.weapon == 0


@pytest.mark.parametrize(("held", "speed"), [(STEP, 850), (1.5, 1600)])
def test_a_grenade_goes_faster_the_longer_it_is_held(person, held, speed):
    person.hold(NOTHING, 1)
    person.hold(Key.ALT_FIRE, held)
    person.press(NOTHING)
    assert person.host.game.projectiles[0].velocity[0] == pytest.approx(speed, abs=30)


@pytest.mark.parametrize(("aimed_for", "homes"), [(0.5, False), (2, True)])
def test_rockets_follow_a_target_on_which_the_aim_was_held(person, aimed_for, homes):
    person.arm("rocket_launcher")
    target = person.dummy(1500, -100)
    person.hold(NOTHING, aimed_for)
    person.press(Key.FIRE)
    person.hold(NOTHING, 2.5)
    assert (target.health < 100 or target.deaths > 0) == homes


@pytest.mark.parametrize(("lag", "told", "hits"), [(0.2, True, True), (0.2, False, False), (0.6, True, False)])
def test_a_shot_meets_a_runner_where_the_screen_showed_it_up_to_a_limit(person, lag, told, hits):
    person.arm("shock_rifle")
    runner = person.dummy(500, 400)
    runner.command.right = 1
    person.until(lambda: runner.location[1] < 4)
    seen_at = person.host.time
    person.hold(NOTHING, lag)
    person.press(Key.FIRE, **{"others_at": seen_at, "self_at": person.host.time} if told else {})
    assert runner.health == (55 if hits else 100)
    assert runner.location[1] < -80
    shown = person.host.snapshot().effects_since(0)
    assert (EffectKind.HIT in shown["kind"]) == hits and EffectKind.BEAM in shown["kind"]


def test_a_click_between_two_steps_still_fires(person):
    person.arm("shock_rifle")
    target = person.dummy(500, 0)
    for keys, yaw in [(NOTHING, 1.0), (Key.FIRE, 0.0), (NOTHING, 2.0), (NOTHING, 2.5)]:
        person.controls.give(PersonInput(keys, yaw, view=person.controls.view))
    for _ in range(3):
        person.host.step(STEP)
    assert target.health == 55 and person.pawn.yaw == pytest.approx(2.5)


def test_the_view_is_the_teleporters_until_the_page_has_heard_of_it():
    person = Person(900, 1300)
    view = person.controls.view
    person.aim = 0.1, 0.0
    person.until(lambda: person.pawn.location[0] < 0, Key.FORWARD)
    person.controls.give(PersonInput(NOTHING, 2.0, view=view))
    person.host.step(STEP)
    assert person.controls.view == view + 1 and person.pawn.yaw == pytest.approx(0)


def test_the_killer_of_a_person_is_told_of_no_fatal_hit(person):

    events = []
    person.host.listeners.append(events.extend)
    killer = person.dummy(-300, 0)
    killer.command.primary = True
    person.until(lambda: not person.pawn.alive)
    blows = [event for event in events if event["kind"] == EventKind.DAMAGE]
    assert [is_hit_reported(person.host.game, blow) for blow in blows[-2:]] == [True, False]


ANGLES, TIMES = st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)
MOVES = st.sampled_from([Key(bits) for bits in range(Key.CROUCH)])


@given(st.lists(st.lists(st.tuples(MOVES, ANGLES, ANGLES, TIMES), max_size=12), max_size=40))
def test_no_stream_of_inputs_moves_a_player_faster_than_a_running_dodge(bursts):
    person = Person()
    for burst in bursts:
        for keys, yaw, pitch, time in burst:
            person.controls.give(PersonInput(keys, yaw, pitch, view=person.controls.view, others_at=time, self_at=time))
        before = person.pawn.location.copy()
        person.host.step(STEP)
        assert math.dist(before[:2], person.pawn.location[:2]) <= 1.01 * math.hypot(660, 440) * STEP
