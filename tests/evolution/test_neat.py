import json
import math
import random
from itertools import pairwise
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from neat import DefaultGenome
from neat.species import Species

from evolution.breeding import Reproduction, Stagnation
from evolution.genome import NeatGenome
from evolution.neat_optimiser import NeatOptimiser
from evolution.network import compile_network
from evolution.rtneat import RealTimeNeat
from evolution.settings import NeatSettings

BUSY = {"first_links": 0.5, "add_node_rate": 0.4, "delete_node_rate": 0.1, "toggle_rate": 0.1, "add_link_rate": 1.5}


PLAIN = {"mixing": 0, "link_cost": 0, "elites": 0, "threshold": 3, "target_species": 4, "bias_deviation": 0.3}


def optimiser(size=18, seed=1, kind=NeatOptimiser, **settings):
    return kind(NeatSettings(**PLAIN | settings), 4, 3, size, seed)


def evolve(neat, generations, fitness=lambda genome: genome["id"] * 7919 % 101):
    for _ in range(generations):
        neat.tell([{"fitness": fitness(genome)} for genome in neat.ask()])
    return neat


def weight_sum(genome):
    return sum(link[2] for link in genome["links"])


def test_selection_raises_what_it_rewards():
    neat = optimiser(40, first_links=0.5)
    before = max(map(weight_sum, neat.ask()))
    assert min(map(weight_sum, evolve(neat, 30, weight_sum).ask())) > before


@given(st.integers(1, 6), st.booleans(), st.sampled_from([0, 0.5]))
def test_a_state_saved_as_json_goes_on_exactly_as_the_original(stop, recurrent, mixing):
    settings = BUSY | {"recurrent": recurrent, "mixing": mixing, "elites": 1, "threshold": 0.5, "link_cost": 0.3}
    settings |= {"archive_size": 3, "archive_rate": 0.2, "stagnation": 2}
    original, restored = evolve(optimiser(**settings), stop), optimiser(**settings)
    restored.restore(json.loads(json.dumps(original.state())))
    assert evolve(restored, 3).state() == evolve(original, 3).state()
    for genome in restored.ask():
        compile_network(genome, 4, 3)  # This raises for a loop that should not be there, or for a link to nowhere.


def test_the_global_random_state_is_neither_used_nor_changed():
    random.seed(1)
    before, first = random.getstate(), evolve(optimiser(), 3).state()
    assert random.getstate() == before
    random.seed(2)
    assert evolve(optimiser(), 3).state() == first != evolve(optimiser(seed=2), 3).state()


@given(st.integers(2, 20), st.integers(0, 25), st.sampled_from([0.01, 0.3, 3.0]), st.integers(0, 99))
def test_no_mix_of_species_and_noise_raises_or_changes_the_populations_size(size, elites, threshold, seed):
    neat, rng = (
        optimiser(size, seed, elites=elites, threshold=threshold, target_species=0, stagnation=1, first_links=0.5),
        random.Random(seed),
    )
    assert len(evolve(neat, 8, lambda genome: rng.choice([0, -5, rng.random()])).ask()) == size


def test_an_allocation_that_neat_python_gives_up_on_is_made_to_fit():
    assert Reproduction._adjust_spawn_exact(None, [14, 2, 2, 2], 18, 2) == [12, 2, 2, 2]


def test_a_link_disabled_in_one_parent_is_disabled_in_75_percent_of_children():
    config, disabled = optimiser(crossover_rate=1)._config.genome_config, 0
    parents = [NeatGenome.from_data({"id": 1, "nodes": [], "links": [[-1, 0, 1.0, enabled]]}) for enabled in (0, 1)]
    parents[0].fitness, parents[1].fitness = 1, 2
    random.seed(0)
    for _ in range(4000):
        child = NeatGenome(3)
        child.configure_crossover(*parents, config)
        disabled += not child.connections[-1, 0].enabled
    assert disabled / 4000 == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize("elites", [0, 2])
def test_only_elites_outlive_their_generation(elites):
    neat = evolve(optimiser(elites=elites, threshold=100, target_species=0), 1)
    ranked = sorted(neat.state()["genomes"], key=lambda genome: -genome["scores"]["fitness"])
    assert {genome["id"] for genome in neat.ask() if genome["id"] <= 18} == {genome["id"] for genome in ranked[:elites]}


def test_the_archive_keeps_the_newest_best_and_the_best_of_the_rest():
    neat = optimiser(archive_size=3)
    for best in (5, 9, 7, 8, 1):
        neat.tell([{"fitness": best * (place == 0)} for place, _ in enumerate(neat.ask())])
    assert [genome["scores"]["fitness"] for genome in neat.state()["archive"]] == [1, 9, 8]


def test_the_state_does_not_grow_with_the_generations():
    neat = optimiser(add_link_rate=0, add_node_rate=0, delete_link_rate=0, first_links=1)
    early = len(json.dumps(evolve(neat, 10).state()))
    assert len(json.dumps(evolve(neat, 100).state())) < 1.1 * early
    assert not neat._reproduction.ancestors


def test_rtneat_replaces_the_worst_of_those_old_enough_and_nobody_else():
    neat = optimiser(6, kind=RealTimeNeat, threshold=100)
    before = neat.ask()
    place, child = neat.replace_worst({0: 5.0, 2: -1.0, 3: 4.0})
    assert (place, child["id"]) == (2, 7)
    assert evolve(neat, 1).ask() == [*before[:2], child, *before[3:]]


def test_rtneat_raises_what_it_rewards():
    neat = optimiser(20, kind=RealTimeNeat, first_links=0.5)
    before = max(map(weight_sum, neat.ask()))
    for _ in range(400):
        neat.replace_worst(dict(enumerate(map(weight_sum, neat.ask()))))
    assert max(map(weight_sum, neat.ask())) > before + 2


@pytest.mark.parametrize(("mixing", "share"), [(0, 0), (0.5, 0.25)])
def test_only_mixing_joins_links_that_the_two_parents_found_apart(mixing, share):
    config, joined = optimiser(crossover_rate=1, mixing=mixing)._config.genome_config, 0
    nodes = [[0, 0.0, "tanh", "sum"]]
    parents = [NeatGenome.from_data({"id": 1, "nodes": nodes, "links": [[source, 0, 1.0, 1]]}) for source in (-1, -2)]
    parents[0].fitness, parents[1].fitness = 1, 2
    random.seed(0)
    for _ in range(2000):
        child = NeatGenome(3)
        child.configure_crossover(*parents, config)
        joined += len(child.connections) == 2
    assert joined / 2000 == pytest.approx(share, abs=0.03)


@given(st.permutations(range(18)), st.integers(1, 17))
def test_the_order_in_which_genomes_are_asked_for_changes_none_of_them(order, cut):
    whole, gradual = (evolve(optimiser(**BUSY, elites=1), 3) for _ in range(2))
    asked = gradual.ask_for(order[:cut]) + gradual.ask_for(order[cut:])
    assert asked == [whole.ask()[place] for place in order]
    for neat in (whole, gradual):
        neat.tell([{"fitness": place} for place in range(18)])
    assert gradual.state() == whole.state()


def test_two_children_never_get_the_same_key_for_a_new_node():
    neat, known = optimiser(**BUSY), set(range(3))
    for _ in range(6):
        new = [node[0] for genome in neat.ask() for node in genome["nodes"] if node[0] not in known]
        assert len(new) == len(set(new))
        known.update(new)
        evolve(neat, 1)
    assert len(known) > 20


@pytest.mark.parametrize("bias_deviation", [0, 0.3])
def test_the_genetic_distance_is_neat_pythons_plus_the_coefficient_for_each_unshared_node(bias_deviation):
    neat = evolve(optimiser(**BUSY, bias_deviation=bias_deviation, hidden_coefficient=10), 4)
    config = neat._config.genome_config
    for one, other in pairwise(map(NeatGenome.from_data, neat.ask())):
        expected = DefaultGenome.distance(one, other, config) + 10 * len(one.nodes.keys() ^ other.nodes.keys())
        assert one.distance(other, config) == pytest.approx(expected)


def survivors(progress):
    """Species 1 is always well ahead, but its fitness falls. That of species 2 keeps rising."""
    rules = SimpleNamespace(species_fitness_func="max", max_stagnation=3, species_elitism=0)
    stagnation = Stagnation(rules, None, room=9, relative=progress == "relative")
    species = {key: Species(key, 0) for key in (1, 2)}
    for generation in range(1, 6):
        for key, fitness in ((1, 100 - generation), (2, generation)):
            species[key].members = {key: SimpleNamespace(fitness=fitness)}
        verdicts = stagnation.update(SimpleNamespace(species=species), generation)
        assert all(math.isfinite(one.fitness_history[0]) for one in species.values())
    return [key for key, _, is_dropped in verdicts if not is_dropped]


def test_relative_progress_keeps_the_species_that_is_ahead_and_not_the_one_that_breaks_its_record():
    assert (survivors("relative"), survivors("record")) == ([1], [2])
