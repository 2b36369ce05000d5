"""Expected values are from the rules reference: its tables of fire modes and its check values."""

import numpy as np
import pytest

from gamebots_client.level import catalogue
from gamebots_client.play.orders import Aim, Trigger
from gamebots_sim.weapons.damage import absorb
from tests.support.rig import STEP, Range

ONE_STEP = 1.01 * STEP
ARMORS = ((), ("shield",), ("super_shield",), ("shield", "super_shield"))


def duel(field, weapon, distance=300, health=100):
    shooter, victim = field.put(-distance, 0), field.put(0, 0, yaw=180)
    field.arm(shooter, weapon)
    victim.health = health
    return shooter, victim


def wear(field, armor, damage):
    """Health and armor after each hit, until death."""
    pawn = field.put(len(field.host.members) * 100, 0)
    field.give(pawn, *armor)
    health, trace = 100, []
    while health > 0:
        health -= absorb(pawn, damage)
        trace.append((health, pawn.armor))
    return trace


@pytest.mark.parametrize(
    ("damage", "hits"),
    [
        *[(7, [15, 23, 31, 38]), (9, [12, 18, 23, 29]), (30, [4, 5, 7, 9]), (39, [3, 4, 6, 7])],
        *[(45, [3, 4, 5, 6]), (60, [2, 3, 4, 5]), (70, [2, 3, 3, 4]), (90, [2, 2, 3, 3])],
    ],
)
def test_hits_to_kill_through_each_armor(field, damage, hits):
    assert [len(wear(field, armor, damage)) for armor in ARMORS] == hits


def test_armor_traces(field):
    assert wear(field, ARMORS[2], 45)[:-1] == [(89, 66.25), (78, 32.5), (66, 0), (21, 0)]
    assert wear(field, ARMORS[1], 45)[:-1] == [(78, 27.5), (56, 5), (16, 0)]
    assert wear(field, ARMORS[3], 90)[:-1] == [(90, 70), (20, 50)]


@pytest.mark.parametrize(
    ("weapon", "alt", "damage", "hits", "seconds"),
    [
        ("link_gun", True, 9, 12, 1.32),
        ("link_gun", False, 30, 4, 0.6),
        ("shock_rifle", False, 45, 3, 1.4),
        ("sniper_rifle", False, 60, 2, 1.33),
        ("lightning_gun", False, 70, 2, 1.6),
        ("bio_rifle", False, 39, 3, 0.66),
        ("rocket_launcher", False, 90, 2, 0.9),
        (None, False, 7, 15, 2.24),
    ],
)
def test_time_from_first_hit_to_death(field, weapon, alt, damage, hits, seconds):
    # The victim has its back to the wall.
    victim, shooter = field.put(2974.9, 0), field.put(2974.9 - (150 if weapon is None else 300), 0)
    if weapon:
        field.arm(shooter, weapon)
    field.shoot(shooter, (2975, 0, 44), alt)
    field.until(lambda: victim.deaths)
    times, damages = zip(*field.blows(victim))
    assert (len(damages), times[-1] - times[0]) == (hits, pytest.approx(seconds, abs=ONE_STEP))
    assert damages == pytest.approx([damage] * hits, abs=1 if weapon in ("bio_rifle", "rocket_launcher") else 0)
    assert shooter.score == 1


@pytest.mark.parametrize(("alt", "shots", "mean"), [(False, (10 - 0.27) * 15, 7.25), (True, (10 - 0.15) / 0.2, 14.5)])
def test_the_miniguns_rate_and_mean_damage(field, alt, shots, mean):
    shooter, victim = duel(field, "minigun", 100, health=10000)
    field.shoot(shooter, (0, 0, 44), alt)
    field.run(10)
    damages = [damage for _, damage in field.blows(victim)]
    assert (len(damages), np.mean(damages)) == (pytest.approx(shots, abs=1), pytest.approx(mean, abs=0.3))


@pytest.mark.parametrize(("weapon", "seconds"), [("rocket_launcher", 0.741), ("link_gun", 0.549)])
def test_a_projectiles_time_over_1000_units(field, weapon, seconds):
    shooter, victim = duel(field, weapon, 1047)
    field.tap(shooter, (0, 0, 70))
    assert field.until(lambda: victim.health < 100) == pytest.approx(seconds, abs=ONE_STEP)


def test_a_rocket_135_units_away_does_45_and_a_wall_blocks_it(field):
    # Sides of 81 and 108 make a distance of 135.
    shooter, near, behind = field.put(-800, 1000), field.put(-82, 1108), field.put(60, 1000)
    field.arm(shooter, "rocket_launcher")
    field.tap(shooter, (0, 1000, 44))
    field.run(1)
    assert (100 - near.health, behind.health) == (pytest.approx(45, abs=1), 100)


def test_a_level_shock_beam_throws_a_walking_victim(field):
    shooter, victim = duel(field, "shock_rifle")
    field.tap(shooter, (0, 0, 82))
    assert list(victim.velocity) == pytest.approx([600, 0, 240], abs=2)


@pytest.mark.parametrize(("weapon", "damage"), [("lightning_gun", 140), ("sniper_rifle", 120)])
def test_a_headshot_doubles_the_damage(field, weapon, damage):
    shooter, victim = duel(field, weapon)
    field.tap(shooter, (0, 0, 84))
    assert field.blows(victim)[0][1] == damage


def test_a_bot_with_its_back_or_side_to_a_wall_can_be_hit(field):
    shooter, victim = field.put(-300, 700, yaw=45), field.put(-100, 1000)
    field.move(victim, 500, 1000)
    field.arm(shooter, "shock_rifle")
    field.tap(shooter, victim.location.copy())
    assert victim.health == 55


def test_flak_at_point_blank_lands_nine_chunks_and_its_shell_lands_on_the_point(field):
    shooter, victim = duel(field, "flak_cannon", 150, health=1000)
    field.tap(shooter, (0, 0, 44))
    field.run(1)
    assert [damage for _, damage in field.blows(victim)] == [13] * 9
    far = field.put(1000, -500)
    field.tap(shooter, (1000, -500, 44), alt=True)
    field.run(1.5)
    assert field.blows(far)[0][1] >= 80


def test_a_shock_combo_does_200_and_costs_five_ammo(field):
    shooter, victim = duel(field, "shock_rifle", 900, health=1000)
    victim.location = (-100, 80, 44)
    field.tap(shooter, (0, 0, 82), alt=True)
    field.run(0.6)
    field.tap(shooter, (0, 0, 82))
    assert 120 < field.blows(victim)[0][1] < 200
    assert shooter.arms.ammo[catalogue.SHOCK_RIFLE, 0] == 15


@pytest.mark.parametrize(("hold", "rockets"), [(0.5, 1), (1.2, 2), (2.0, 3)])
def test_rockets_load_while_the_trigger_is_held(field, hold, rockets):
    shooter, _ = duel(field, "rocket_launcher", 2000)
    field.shoot(shooter, (0, 0, 44), alt=True)
    field.run(hold)
    assert field.game.projectile_count == 0
    field.release(shooter)
    field.run(STEP)
    assert (field.game.projectile_count, shooter.arms.ammo[catalogue.ROCKET_LAUNCHER, 0]) == (rockets, 12 - rockets)


def test_a_full_bio_load_does_210_for_ten_ammo(field):
    shooter, victim = duel(field, "bio_rifle", 600, health=1000)
    field.shoot(shooter, (0, 0, 75), alt=True)
    field.run(3)
    field.release(shooter)
    field.run(1)
    assert field.blows(victim)[0][1] == pytest.approx(210, abs=10)
    assert shooter.arms.ammo[catalogue.BIO_RIFLE, 0] == 10


def test_a_glob_lies_in_wait_and_a_grenade_goes_off_two_seconds_after_bouncing(field):
    shooter, victim = duel(field, "bio_rifle", 600)
    field.tap(shooter, (-150, 0, 0))
    field.run(0.5)
    field.move(victim, -150, 0)
    assert field.until(lambda: victim.health < 100) < 1
    thrower = field.put(0, -400, yaw=0)
    field.tap(thrower, (300, -400, 0), alt=True)
    field.run(STEP)
    assert field.until(lambda: field.game.projectile_count == 0) == pytest.approx(2.2, abs=0.1)


def test_the_redeemer_kills_through_armor_in_widening_pulses(field):
    shooter, near, far = field.put(-2900, 0), field.put(0, 0), field.put(1400, 0)
    field.give(near, "super_shield")
    field.arm(shooter, "redeemer")
    field.tap(shooter, (0, 0, 44))
    field.run(5)
    assert field.blows(near)[0][1] == pytest.approx(250 * (1 - 24 / 250), abs=1)  # It goes off 24 units from the body.
    assert field.blows(far)[0][0] - field.blows(near)[0][0] == pytest.approx(1.1, abs=ONE_STEP)


def test_a_charged_shield_gun_goes_off_on_contact_and_hurts_its_user_against_a_wall(field):
    shooter, victim = duel(field, "shield_gun", 400, health=1000)
    field.shoot(shooter, (3000, 0, 82))
    field.run(2.6)
    field.move(shooter, 0, 0)
    field.until(lambda: victim.health < 1000)
    assert victim.health == 850
    jumper = field.put(-60, 1000)
    field.arm(jumper, "shield_gun")
    field.tap(jumper, (3000, 1000, 82))
    field.run(STEP)
    assert jumper.health == 80


def test_a_raised_shield_blocks_at_one_charge_per_two_damage_and_reflects_a_beam(field):
    shooter, victim = duel(field, "shock_rifle")
    field.arm(victim, "shield_gun")
    field.shoot(victim, (-300, 0, 82), alt=True)
    field.run(STEP)
    field.tap(shooter, (0, 0, 82))
    assert (victim.health, victim.arms.ammo[catalogue.SHIELD_GUN, 0], shooter.health) == (100, 100 - 15 - 22, 55)


def test_double_damage_lasts_30_seconds(field):
    shooter, victim = duel(field, "sniper_rifle", health=1000)
    field.give(shooter, "udamage")
    for wait in (29, 2):
        field.run(wait)
        field.tap(shooter, victim.location.copy())
    assert [damage for _, damage in field.blows(victim)] == [120, 60]


def test_a_switch_takes_two_thirds_of_a_second_and_an_empty_weapon_is_put_away(field):
    shooter = field.put()
    field.give(shooter, "shock_rifle")
    shooter.arms.ammo[catalogue.SHOCK_RIFLE, 0] = 1
    field.order(shooter, change_weapon=True, weapon=catalogue.SHOCK_RIFLE)
    seconds = field.until(
        lambda: field.shoot(shooter, (500, 0, 82)) or shooter.arms.ammo[catalogue.SHOCK_RIFLE, 0] == 0
    )
    assert seconds == pytest.approx(0.66, abs=ONE_STEP)
    field.run(1)
    assert shooter.arms.weapon == catalogue.ASSAULT_RIFLE


def test_a_shot_is_clamped_to_45_degrees_from_the_view(field):
    shooter = field.put()
    shooter.rules.yaw_rate = 0
    field.tap(shooter, (0, 900, 82))
    assert np.degrees([shooter.arms.shot_yaw, shooter.yaw]) == pytest.approx([45, 0])


@pytest.mark.parametrize(("skill", "bound"), [(7, 700 * 0.26 * 0.2), (5, 700 * 1.02 * 0.4)])
def test_the_error_of_a_standing_shot_is_bounded_by_skill(skill, bound):
    field = Range()
    shooter, victim = field.put(-2000, 0, skill=skill), field.put(0, 0)
    victim.rules.invulnerable, errors = True, []
    field.arm(shooter, "shock_rifle")
    for _ in range(60):
        shooter.arms.ammo[catalogue.SHOCK_RIFLE, 0] = 20
        field.order(shooter, trigger=Trigger.PRIMARY, aim=Aim.PLAYER, aim_player=victim.slot)
        field.run(STEP)
        errors.append(abs(shooter.arms.shot_yaw) / (2 * np.pi) * 65536)
        field.release(shooter)
        field.run(0.7)
    assert 0.7 * bound < max(errors) <= bound


def test_only_a_native_bot_is_protected_at_its_spawn(field):
    shooter = field.put(-300, 0)
    field.arm(shooter, "link_gun")
    victim = field.put(native=True)
    field.shoot(shooter, (0, 0, 44), alt=True)
    assert field.until(lambda: victim.health < 100) == pytest.approx(2, abs=0.2)
