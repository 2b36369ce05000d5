import pytest

from gamebots_client.level.catalogue import FLAK_CANNON
from tests.sensors.test_sensors import Senses
from tests.support.rig import a_percept


@pytest.mark.parametrize(("armor", "wounded"), [(0, 0.6), (50, 0.35), (150, 0)])
def test_armor_makes_up_for_half_as_much_lost_health(armor, wounded):
    assert Senses("condition")(a_percept(health=40, armor=armor))["wounded"] == pytest.approx(wounded)


@pytest.mark.parametrize(("news", "signals"), [("hurt", (1, 0)), ("hit_wall", (0, 1))])
def test_a_blow_and_a_wall_each_raise_their_own_signal(news, signals):
    percepts = a_percept()
    percepts["news"][news] = True
    read = Senses("condition")(percepts)
    assert (read["just_hurt"], read["just_hit_wall"]) == signals


def test_ammo_for_a_weapon_that_the_bot_lacks_reads_as_none():
    percepts = a_percept()
    percepts[0].ammo[FLAK_CANNON, 0] = 10
    assert not any(Senses("ammo")(percepts).values())


def test_lava_and_water_each_raise_their_own_signal():
    assert dict(Senses("surroundings")(a_percept(volume_damage=20))) == {"in_lava": 1, "in_water": 0}
    assert dict(Senses("surroundings")(a_percept(in_water=True))) == {"in_lava": 0, "in_water": 1}
