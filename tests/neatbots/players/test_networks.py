from types import SimpleNamespace

import neat
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution.genome import NeatGenome
from evolution.neat_optimiser import NeatOptimiser
from evolution.network import ACTIVATIONS, AGGREGATIONS, compile_network
from evolution.rewiring import Names, rewire
from evolution.settings import NeatSettings
from neatbots.players.activation import Networks

OLD = Names(list("abcde"), list("xyz"))


def grown(seed, **settings):
    """Genomes with hidden nodes, disabled links and loose ends."""
    settings = NeatSettings(
        bias_deviation=0.5,
        mixing=0,
        link_cost=0,
        first_links=0.4,
        add_node_rate=0.7,
        toggle_rate=0.1,
        add_link_rate=2.5,
        delete_link_rate=0.4,
        **settings,
    )
    optimiser = NeatOptimiser(settings, 5, 3, 4, seed)
    for _ in range(8):
        optimiser.tell([{"fitness": len(genome["nodes"])} for genome in optimiser.ask()])
    return optimiser.ask(), settings


def outputs_of(genomes, inputs, count=3):
    """[tick, genome, output]"""
    networks, out = Networks(len(genomes), inputs.shape[1], count), np.zeros((len(inputs), len(genomes), count))
    for row, genome in enumerate(genomes):
        networks.load(row, compile_network(genome, inputs.shape[1], count))
    for tick, signals in enumerate(inputs):
        networks.activate(np.tile(signals, (len(genomes), 1)), out[tick], np.arange(len(genomes)))
    return out


@pytest.mark.parametrize("recurrent", [False, True])
@pytest.mark.parametrize(
    ("activation", "aggregation"),
    [*[(name, "sum") for name in ACTIVATIONS], *[("tanh", name) for name in AGGREGATIONS]],
)
def test_compiled_networks_equal_neat_pythons_own(recurrent, activation, aggregation):
    genomes, settings = grown(3, recurrent=recurrent, activation=activation, aggregation=aggregation)
    inputs = np.random.default_rng(0).uniform(-1, 1, (4, 5))
    config = SimpleNamespace(genome_config=NeatGenome.parse_config(settings.genome_parameters(5, 3)))
    ours = outputs_of(genomes, inputs)
    assert max(len(genome["nodes"]) for genome in genomes) > 5
    for row, genome in enumerate(genomes):
        theirs = (neat.nn.RecurrentNetwork if recurrent else neat.nn.FeedForwardNetwork).create(
            NeatGenome.from_data(genome), config
        )
        assert ours[:, row] == pytest.approx(
            np.array([theirs.activate(list(signals)) for signals in inputs]), rel=1e-9, abs=1e-12
        )


@given(st.integers(0, 999), st.permutations("abcdefg"), st.permutations("xyzvw"), st.booleans())
def test_after_adding_and_shuffling_signals_every_old_output_is_unchanged(seed, inputs, outputs, recurrent):
    genomes, settings = grown(seed, recurrent=recurrent)
    signals = np.random.default_rng(seed).uniform(-1, 1, (3, 7))
    before = outputs_of(genomes, signals[:, [inputs.index(name) for name in OLD.inputs]])
    after = outputs_of([rewire(genome, OLD, Names(inputs, outputs), settings) for genome in genomes], signals, 5)
    assert np.array_equal(after[:, :, [outputs.index(name) for name in OLD.outputs]], before)


def test_removing_a_sensor_equals_holding_it_at_zero():
    genomes, settings = grown(1)
    signals = np.random.default_rng(0).uniform(-1, 1, (3, 5)) * (1, 0, 1, 1, 1)
    cut = [rewire(genome, OLD, Names(list("acde"), list("xz")), settings) for genome in genomes]
    assert outputs_of(cut, signals[:, [0, 2, 3, 4]], 2) == pytest.approx(outputs_of(genomes, signals)[:, :, [0, 2]])


@pytest.mark.parametrize(
    ("links", "complaint"), [([[-9, 0, 1.0, 1]], "no such node"), ([[1000, 0, 1.0, 1], [1000, 1000, 1.0, 1]], "loop")]
)
def test_a_genome_that_is_no_network_is_refused(links, complaint):
    nodes = [[key, 0.0, "tanh", "sum"] for key in (0, 1000)]
    with pytest.raises(ValueError, match=complaint):
        compile_network({"kind": "neat", "recurrent": False, "nodes": nodes, "links": links}, 2, 1)
