import math
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neatbots.fitness import TERMS, score
from neatbots.training.evaluators import _rates
from neatbots.training.population import Population
from neatbots.training.trainer import load_opponents
from tests.support.configs import load_config
from tests.support.staged import StagedArena, a_result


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


@pytest.fixture
def waste(monkeypatch):
    """Shots for each hit, which is NaN or infinite for a bot that never hits."""
    monkeypatch.setitem(TERMS, "waste", lambda result: result.tallies["shots"] / result.tallies["hits"])


@given(
    st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=5),
    st.sampled_from([math.nan, math.inf, -math.inf, 1.7e308, -1.7e308]),
    st.sampled_from([-50, -0.5, 0.5, 50]),
)
def test_a_term_that_gives_no_number_scores_below_every_number_whatever_its_weight(numbers, gap, weight):
    with patch.dict(TERMS, mine=lambda result: [gap, *numbers]):
        fitness = score(a_result(frags=[0] * (1 + len(numbers))), {"mine": weight})["fitness"]
    assert np.isfinite(fitness).all()
    assert fitness[0] < fitness[1:].min()


@pytest.mark.parametrize("search", ["neat", "nsga2", "ga"])
@pytest.mark.parametrize("weight", [-1, 1])
def test_a_genome_with_no_number_ranks_below_those_of_other_matches(waste, search, weight):
    def outcome(match):
        number = match.seats[0].player["genome"]["id"]
        return {"shots": [number * 10], "hits": [number % 2]}

    settings = [f"population.optimiser={search}", "population.size=6", "session={genomes: 1, opponents: []}"]
    config = load_config(preset="reflex", settings=[*settings, "validation.every=0"])
    config = config.model_copy(update={"fitness": {"waste": weight}})
    population = Population(config, load_opponents(config)[0], StagedArena(outcome))
    for _ in range(2):
        population.play_generation()
        has_number = [genome["id"] % 2 for genome in population.ranked]
        assert set(has_number) == {0, 1} and has_number == sorted(has_number, reverse=True)


def test_in_a_continuous_match_no_number_is_worse_than_a_younger_genomes_rate(waste):
    result = a_result(shots=[0, 30], hits=[0, 1])
    rates = _rates(result, np.zeros_like(result.tallies), np.array([600.0, 20.0]), {"waste": -1})
    assert rates["fitness"][0] < rates["fitness"][1] == -90
