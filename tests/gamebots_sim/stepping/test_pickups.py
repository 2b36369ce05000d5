import pytest

from gamebots_client.level.catalogue import ASSAULT_RIFLE, FLAK_CANNON
from gamebots_sim import probes


def test_a_health_pack_is_refused_at_full_health_and_returns_after_30_seconds(field):
    pawn = field.put(-1000, -800)
    pawn.health = 40
    field.run(0.1)
    assert pawn.health == 65
    assert field.until(lambda: pawn.health == 90, 40) == pytest.approx(30, abs=0.11)
    field.run(31)
    assert pawn.health == 100


def test_a_super_shield_first_appears_after_30_seconds_and_then_each_60(field):
    pawn = field.put(1000, -800)
    assert field.until(lambda: pawn.armor == 100, 40) == pytest.approx(29.9, abs=0.06)
    assert field.until(lambda: pawn.armor == 150, 70) == pytest.approx(60, abs=0.06)


@pytest.mark.parametrize(("away", "taken"), [(60, True), (62, False)])
def test_a_weapon_is_taken_when_the_cylinders_overlap_and_is_not_switched_to(field, away, taken):
    pawn = field.put(away, -800)
    assert (bool(pawn.arms.owned[FLAK_CANNON]), pawn.arms.weapon) == (taken, ASSAULT_RIFLE)


def test_ammo_taken_before_its_weapon_is_kept(field):
    pawn = field.put(2000, -800)
    field.move(pawn, 0, -800)
    field.run(6)
    assert pawn.arms.ammo[FLAK_CANNON, 0] == 10 + 15


def test_under_weapon_stay_a_weapon_serves_everyone_once(field):
    field.game.weapon_stay = True
    pawns = field.put(-30, -800), field.put(30, -800)
    field.run(40)
    assert [pawn.arms.ammo[FLAK_CANNON, 0] for pawn in pawns] == [15, 15]


def test_limits_of_stacking(field):
    pawn = field.put()
    field.give(pawn, "shield", "shield", "mini_health", "assault_ammo", "assault_ammo", "assault_ammo")
    assert (pawn.armor, pawn.health, list(pawn.arms.ammo[ASSAULT_RIFLE])) == (50, 105, [200, 8])
    field.give(pawn, "super_shield", "super_shield", "super_health", "health", "assault_rifle")
    assert (pawn.armor, pawn.small_armor, pawn.health, pawn.arms.ammo[ASSAULT_RIFLE, 0]) == (150, 50, 199, 300)


def test_a_dead_players_weapon_is_thrown_ahead_with_its_ammo_and_fades(field):
    victim = field.put()
    field.arm(victim, "flak_cannon")
    victim.arms.ammo[FLAK_CANNON, 0] = 7
    probes.execute(field.game, int(victim.slot))
    field.run(1)
    x, y, _ = field.game.drops[0].location
    assert 200 < x < 350
    assert field.put(x, y).arms.ammo[FLAK_CANNON, 0] == 7
    probes.execute(field.game, int(victim.slot))
    assert field.until(lambda: field.game.drop_count == 0) == pytest.approx(9.5, abs=0.3)


def test_a_player_respawns_at_once_and_away_from_a_watcher(field):
    field.put(-1500, 0)
    pawn = field.put(0, 0)
    probes.execute(field.game, int(pawn.slot))
    assert field.until(lambda: pawn.alive) == pytest.approx(0.05)
    assert (pawn.location[0], pawn.health, pawn.score, pawn.deaths) == (2000, 100, -1, 1)
