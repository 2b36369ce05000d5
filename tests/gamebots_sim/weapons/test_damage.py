"""Knockback, splash and what a death brings. The expected values follow from the game's constants."""

import pytest

from gamebots_sim import probes
from gamebots_sim.weapons.damage import knock
from tests.support.rig import STEP

LAVA = (500, 1200, 44)


def shoot_at(field, shooter, victim):
    """One bullet of the Assault Rifle, which does 7 and pushes nobody."""
    field.tap(shooter, victim.location.copy())
    field.run(0.2)


@pytest.mark.parametrize(("own", "share"), [(False, 1), (True, 0.6)])
def test_a_players_own_blast_pushes_it_with_60_percent_of_the_force(field, own, share):
    pawn = field.put()
    knock(pawn, (50000.0, 0.0, 0.0), own)
    assert list(pawn.velocity) == pytest.approx([500 * share, 0, 200 * share])


@pytest.mark.parametrize(("rising", "gain"), [(370, 500), (390, 250)])
def test_an_upward_push_is_halved_for_a_body_rising_faster_than_380(field, rising, gain):
    pawn = field.put(z=500)
    pawn.velocity = (0, 0, rising)
    knock(pawn, (0.0, 0.0, 50000.0), False)
    assert pawn.velocity[2] == pytest.approx(rising + gain)


@pytest.mark.parametrize(("items", "damage"), [((), 45), (("udamage",), 90)])
def test_splash_hurts_the_shooter_in_full_and_double_damage_doubles_that(field, items, damage):
    shooter = field.put(-135, 1000)
    field.arm(shooter, "rocket_launcher")
    field.give(shooter, *items)
    field.tap(shooter, (0, 1000, 44))
    field.run(0.25)
    assert 100 - shooter.health == pytest.approx(damage, abs=2)


def test_the_push_of_a_blast_fades_with_distance_as_its_damage_does(field):
    shooter, victim = field.put(-800, 1000), field.put(-81, 1108)  # It is 135 from the blast, which halves both.
    field.arm(shooter, "rocket_launcher")
    field.tap(shooter, (0, 1000, 44))
    field.until(lambda: victim.health < 100)
    assert victim.velocity[2] == pytest.approx(0.4 * 50000 / 2 / 100, abs=3)


def test_a_death_in_lava_is_a_kill_for_the_last_attacker(field):
    shooter, victim = field.put(-100, 0), field.put()
    shoot_at(field, shooter, victim)
    victim.location = LAVA
    field.until(lambda: victim.deaths)
    assert (shooter.score, victim.score) == (1, 0)


def test_a_native_bot_that_lands_forgets_its_last_attacker(field):
    shooter, victim = field.put(-100, 0), field.put(native=True)
    field.run(2)
    shoot_at(field, shooter, victim)
    assert victim.health == 93
    victim.location, victim.grounded = (0, 0, 100), False
    field.until(lambda: victim.grounded)
    victim.location = LAVA
    field.until(lambda: victim.deaths)
    assert (shooter.score, victim.score) == (0, -1)


def test_a_kill_gives_5_adrenaline_first_blood_10_more_and_a_suicide_takes_2(field):
    shooter, levels = field.put(-100, 0), []
    for _ in range(2):
        victim = field.put()
        victim.health = 1
        shoot_at(field, shooter, victim)
        levels.append(shooter.adrenaline)
    probes.execute(field.game, int(shooter.slot))
    assert [*levels, shooter.adrenaline] == [15, 20, 18]


@pytest.mark.parametrize(("weapon", "drops"), [("minigun", 1), ("shield_gun", 0)])
def test_a_dying_player_drops_its_weapon_unless_that_is_the_shield_gun(field, weapon, drops):
    pawn = field.put()
    field.arm(pawn, weapon)
    probes.execute(field.game, int(pawn.slot))
    field.run(STEP)
    assert field.game.drop_count == drops
