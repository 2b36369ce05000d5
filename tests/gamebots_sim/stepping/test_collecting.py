import pytest

from gamebots_client.level.catalogue import FLAK_CANNON
from tests.support.rig import STEP


def test_a_health_pack_is_left_lying_at_exactly_100_health(field):
    pawn = field.put(-1000, -800)
    field.run(0.25)
    pawn.health = 50
    field.run(STEP)
    assert pawn.health == 75


def test_ammo_is_left_lying_by_a_player_who_has_the_limit(field):
    pawn = field.put(2000, -600)
    field.give(pawn, "flak_cannon", "flak_ammo", "flak_ammo")
    field.move(pawn, 2000, -800)
    field.run(1)
    pawn.arms.ammo[FLAK_CANNON, 0] = 0
    field.run(STEP)
    assert pawn.arms.ammo[FLAK_CANNON, 0] == 10


def test_a_second_double_damage_restarts_the_30_seconds(field):
    pawn = field.put()
    field.give(pawn, "udamage")
    field.run(1)
    field.give(pawn, "udamage")
    assert pawn.udamage_until == pytest.approx(field.host.time + 30)
