import json
import math
import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution import pareto
from evolution.breeders import FlatBreeder, NeatBreeder
from evolution.genetic import GeneticAlgorithm
from evolution.network import compile_network
from evolution.nsga2 import Nsga2
from evolution.settings import GeneticSettings, NeatSettings
from neatbots.players.activation import Networks
from neatbots.training.optimisers import behaviours
from tests.support.rig import ROW

SETTINGS = GeneticSettings(mutate_rate=0.02, hidden=[3])
BREEDERS = {
    "table": lambda: FlatBreeder("table", SETTINGS, 3, 6),
    "layers": lambda: FlatBreeder("layers", SETTINGS, 3, 6),
    "neat": lambda: NeatBreeder(NeatSettings(first_links=0.3, add_node_rate=0.5), 3, 6),
}


def outputs_of(genome, inputs, count):
    networks, outputs = Networks(1, len(inputs), count), np.zeros((1, count))
    networks.load(0, compile_network(genome, len(inputs), count))
    networks.activate(np.array([inputs], float), outputs, ROW)
    return outputs[0]


@given(st.lists(st.integers(0, 1), min_size=48, max_size=48))
def test_a_table_gives_the_six_bits_of_its_condition_in_the_order_of_the_papers_table_1(genes):
    for condition, walls in enumerate(product((0, 1), repeat=3)):
        bits = outputs_of({"kind": "table", "id": 1, "genes": genes}, walls, 6)
        assert bits.tolist() == genes[6 * condition : 6 * condition + 6]


def test_layers_are_fully_linked_node_by_node():
    genes, inputs = np.random.default_rng(0).normal(0, 0.3, 2 * 3 + 3 * 4), [0.5, -1.0]
    wanted = genes[6:].reshape(4, 3) @ np.tanh(2.5 * genes[:6].reshape(3, 2) @ inputs)
    genome = {"kind": "layers", "id": 1, "hidden": [3], "genes": genes.tolist()}
    assert outputs_of(genome, inputs, 4) == pytest.approx(wanted)
    with pytest.raises(ValueError, match="does not have the 21 genes"):
        compile_network(genome, 3, 4)


def test_a_child_is_the_head_of_one_parent_and_the_tail_of_the_other():
    random.seed(0)
    parents = ({"genes": [0] * 48}, {"genes": [1] * 48})
    children = FlatBreeder("table", GeneticSettings(mutate_rate=0), 3, 6).breed([parents] * 50, parents)
    assert {np.abs(np.diff(child["genes"])).sum() for child in children} == {1}


def test_the_genetic_algorithm_keeps_its_elites_and_climbs():
    search, best = GeneticAlgorithm(SETTINGS, BREEDERS["table"](), 40, 0), []
    for _ in range(40):
        genomes = search.ask()
        assert len(genomes) == 40 and genomes[: len(best)] == best
        search.tell([{"fitness": sum(genome["genes"]) ** 4} for genome in genomes])
        best = sorted(genomes, key=lambda genome: -sum(genome["genes"]))[:4]
    assert sum(best[0]["genes"]) >= 44  # A random table has 24.


def test_roulette_draws_parents_in_proportion_to_their_fitness():
    settings = GeneticSettings(elites=0, crossover_rate=1, mutate_rate=0)
    search = GeneticAlgorithm(settings, FlatBreeder("table", settings, 1, 1), 4000, 0)
    search.tell([{"fitness": 1 + 2 * genome["genes"][0]} for genome in search.ask()])
    assert np.mean([genome["genes"][0] for genome in search.ask()]) == pytest.approx(0.75, abs=0.03)


def scores_of(genomes):
    return [{"fitness": row[0], "a": row[0], "b": row[1]} for row in behaviours(3, 6, genomes, 0)[:, :2].tolist()]


@pytest.mark.parametrize("kind", BREEDERS)
@pytest.mark.parametrize("method", ["ga", "nsga2"])
def test_a_search_restored_from_its_json_goes_on_as_if_left_alone(kind, method):
    def fresh():
        breeder = BREEDERS[kind]()
        return GeneticAlgorithm(SETTINGS, breeder, 8, 5) if method == "ga" else Nsga2(breeder, 8, 5)

    alone, resumed = fresh(), fresh()
    for _ in range(5):
        for search in (alone, resumed):
            search.tell(scores_of(search.ask()), {"a": 1, "b": -1})
        state, resumed = json.loads(json.dumps(resumed.state())), fresh()
        assert state == alone.state()
        resumed.restore(state)


def test_nsga2_orders_by_front_and_then_by_crowding():
    points = np.array([(1, 1), (0, 10), (10, 0), (1, 9), (6, 6), (0, 0)], float)
    assert pareto.best_first(points) == [1, 2, 4, 3, 0, 5]
    assert pareto.crowding(points[1:5]).tolist() == pytest.approx([math.inf, math.inf, 0.6 + 0.4, 0.9 + 0.9])


@given(st.lists(st.tuples(*[st.integers(0, 4)] * 3), min_size=1, max_size=20))
def test_the_front_is_what_nothing_dominates(rows):
    points = np.array(rows, float)
    dominated = [((points >= point).all(axis=1) & (points > point).any(axis=1)).any() for point in points]
    assert (~pareto.on_front(points)).tolist() == dominated


def test_indicators_are_of_sets_normalised_together():
    worse, better = pareto.indicators([np.array([(0.0, 0.0)]), np.array([(10.0, 0.0), (0.0, 4.0)])])
    assert worse == pytest.approx((0.1 * 0.1, 1, 2))
    assert better == pytest.approx((2 * 1.1 * 0.1 - 0.1 * 0.1, 0, 1))


def test_nsga2_selects_among_parents_and_children_and_a_negative_weight_minimises():
    search = Nsga2(BREEDERS["table"](), 10, 0)
    for generation in range(30):
        genomes = search.ask()
        assert len(genomes) == (20 if generation else 10)
        halves = [{"a": sum(genome["genes"][:24]), "b": sum(genome["genes"][24:])} for genome in genomes]
        search.tell(halves, {"a": 1, "b": -3})
    assert max(half["a"] - half["b"] for half in halves) >= 16  # Random genomes would give 0.


def test_behavioural_diversity_saves_the_odd_one_out():
    def odd_last(genomes, seed):
        return np.arange(len(genomes))[:, None] // (len(genomes) - 1)

    for behaviour, saved in ((None, False), (odd_last, True)):
        search = Nsga2(BREEDERS["table"](), 4, 0, behaviour)
        for _ in range(2):
            genomes = search.ask()
            search.tell([{"a": -place} for place in range(len(genomes))], {"a": 1})
        assert (genomes[-1]["id"] in search.state()["parents"]) == saved


def test_a_feature_selective_start_gives_each_output_one_input():
    random.seed(0)
    genome = NeatBreeder(NeatSettings(feature_selective=True), 57, 9).create()
    assert Counter(link[1] for link in genome["links"]) == dict.fromkeys(range(9), 1)
    assert len({link[0] for link in genome["links"]}) > 4
