import pytest

from neatbots.fitness import score
from tests.staged import a_result


def term(name, **counts):
    return score(a_result(**{key: [count] for key, count in counts.items()}), {name: 1})["fitness"][0]


def test_misses_are_firing_ticks_without_a_hit_however_many_blows_land():
    assert term("misses", firing_ticks=5, hitting_ticks=2, hits=18) == 3


def test_damage_without_a_kill_is_always_worth_less_than_a_frag():
    assert term("kill_damage", damage_since_frag=400) < term("kill_damage", frags=1) == 100


def test_health_over_100_does_not_pay_for_a_death():
    assert term("death_damage", deaths=1, health=199) == 100


@pytest.mark.parametrize(("deaths_seen", "won"), [(0, 0), (1, 1)])
def test_a_fight_in_which_nobody_died_is_not_won(deaths_seen, won):
    assert term("fight_won", fight_health=100, deaths_seen=deaths_seen) == won
