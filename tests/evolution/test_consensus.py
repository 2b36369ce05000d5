import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution.consensus import consensus_of
from evolution.network import compile_network
from tests.evolution.test_neat import BUSY, evolve, optimiser


def genome(*links, hidden=(), bias=0.0, recurrent=False):
    nodes = [[key, bias, "clamped", "sum"] for key in (0, *hidden)]
    return {"kind": "neat", "id": 7, "recurrent": recurrent, "nodes": nodes, "links": [list(link) for link in links]}


def test_a_common_link_gets_its_mean_over_all_parents_and_a_rare_or_disabled_one_is_left_out():
    parents = [
        genome((-1, 0, 1.0, 1), (-2, 0, 2.0, 1), (-3, 0, 8.0, 1), bias=0.4),
        genome((-1, 0, 2.0, 1), (-2, 0, 4.0, 1), (-3, 0, 8.0, 0)),
        genome((-1, 0, 3.0, 1), (-1, 1000, 1.0, 1), (1000, 0, 1.0, 1), hidden=[1000]),
        genome((-1, 0, 4.0, 1)),
    ]
    assert consensus_of(parents) == genome((-1, 0, 2.5, 1), (-2, 0, 1.5, 1), bias=0.1) | {"id": 0}


@pytest.mark.parametrize(("recurrent", "links"), [(False, 1), (True, 2)])
def test_parents_that_link_two_nodes_in_opposite_ways_give_a_loop_only_if_they_are_recurrent(recurrent, links):
    forth, back = (genome((*ends, 1.0, 1), hidden=ends, recurrent=recurrent) for ends in ((1000, 1001), (1001, 1000)))
    kept = consensus_of([back, forth, forth])["links"]
    assert (len(kept), kept[0][:2]) == (links, [1000, 1001])


@given(st.integers(0, 99), st.booleans())
def test_each_species_has_a_consensus_that_is_a_valid_network(seed, recurrent):
    neat = evolve(optimiser(seed=seed, recurrent=recurrent, threshold=1, survival=0.6, **BUSY), 5)
    consensuses = neat.consensuses()
    assert len(consensuses) == len(neat.state()["species"])
    assert all(compile_network(one, 4, 3).recurrent == recurrent for one in consensuses)


def test_the_species_with_the_fittest_parents_comes_first():
    neat = optimiser(threshold=0.2, first_links=1, survival=0.01)
    genomes = neat.ask()
    neat.tell([{"fitness": place == 11} for place in range(len(genomes))])
    assert len(neat.consensuses()) > 1
    assert sorted(neat.consensuses()[0]["links"]) == sorted(genomes[11]["links"])
