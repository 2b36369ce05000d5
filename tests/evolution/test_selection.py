"""Who is chosen to breed. The expected shares follow from each method's definition."""

import numpy as np
import pytest

from evolution import pareto
from evolution.genetic import GeneticAlgorithm
from evolution.neat_optimiser import NeatOptimiser
from evolution.nsga2 import Nsga2
from evolution.rtneat import RealTimeNeat
from evolution.settings import GeneticSettings, NeatSettings

SIZE = 2000
UNVARIED = dict.fromkeys(("mutate_rate", "replace_rate", "add_link_rate", "delete_link_rate", "add_node_rate"), 0)


class Matchmaker:
    """A breeder that keeps the ids of the couples that it is given."""

    def create(self):
        return {}

    def breed(self, couples, living):
        self.couples = np.array([(better["id"], other["id"]) for better, other in couples])
        return [{} for _ in couples]


def couples_of(fitness, **settings):
    """Ids count from 1, and `fitness` is a function of them."""
    breeder = Matchmaker()
    search = GeneticAlgorithm(GeneticSettings(elites=0, **settings), breeder, SIZE, 0)
    search.tell([{"fitness": fitness(genome["id"])} for genome in search.ask()])
    search.ask()
    return breeder.couples


def test_a_tournament_of_four_takes_15_of_16_parents_from_the_better_half():
    assert (couples_of(float, selection="tournament") > SIZE / 2).mean() == pytest.approx(15 / 16, abs=0.02)


def test_roulette_measures_negative_fitness_from_the_lowest():
    parents = couples_of(lambda number: (-5, -4, -3, -2)[number % 4]) % 4
    assert [(parents == kind).mean() for kind in range(4)] == pytest.approx([0, 1 / 6, 2 / 6, 3 / 6], abs=0.03)


def test_the_fitter_parent_comes_first_in_a_couple():
    couples = couples_of(float)
    assert (couples[:, 0] >= couples[:, 1]).all()


def test_nsga2_takes_3_of_4_parents_from_the_better_half():
    breeder = Matchmaker()
    search = Nsga2(breeder, SIZE, 0)
    search.tell([{"fitness": genome["id"]} for genome in search.ask()])
    search.ask()
    assert (breeder.couples > SIZE / 2).mean() == pytest.approx(3 / 4, abs=0.03)


def test_a_term_with_no_weight_is_no_objective():
    assert pareto.objectives_of([{"a": 2, "b": 3, "c": 5}], {"a": 7, "b": 0, "c": -2}).tolist() == [[2, -5]]


def test_of_two_that_score_alike_the_genome_with_fewer_links_goes_on():
    neat = NeatOptimiser(NeatSettings(first_links=1, link_cost=0.5, elites=1), 3, 1, 2, 0)
    full = neat.ask()[0]
    neat = NeatOptimiser(neat.settings, 3, 1, 2, 0)
    neat.start_from([full, full | {"links": full["links"][:1]}])
    _, lean = neat.ask()
    neat.tell([{"fitness": 10}] * 2)
    assert lean in neat.ask()


@pytest.mark.parametrize(("threshold", "rises"), [(0.02, True), (50, False)])
def test_the_threshold_rises_with_too_many_species_and_falls_with_too_few(threshold, rises):
    neat = NeatOptimiser(NeatSettings(first_links=0.5, threshold=threshold, target_species=3), 4, 3, 12, 0)
    neat.tell([{"fitness": 0} for _ in neat.ask()])
    assert (neat.state()["threshold"] > threshold) == rises


def test_rtneat_breeds_from_the_best_of_a_species():
    neat = RealTimeNeat(NeatSettings(first_links=1, survival=0.25, **UNVARIED), 4, 3, 5, 0)
    best = neat.ask()[2]
    _, child = neat.replace_worst({0: 1.0, 1: 2.0, 2: 9.0, 3: 3.0, 4: 4.0})
    assert child["links"] == best["links"]
