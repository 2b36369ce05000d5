import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from evolution import dense
from evolution.fixed import as_graph
from evolution.network import compile_network
from evolution.rewiring import Names, widen
from neatbots.evaluation.dependence import dependence
from neatbots.players.activation import Networks
from neatbots.players.dense_layers import DenseLayers

OLD, NEW = Names(list("abcde"), list("xy")), Names(list("fedcgba"), list("zyx"))
BASE = {
    "kind": "neat",
    "id": 3,
    "recurrent": False,
    "nodes": [[0, 0.1, "tanh", "sum"], [1, 0.0, "clamped", "sum"], [1000, 0.0, "sigmoid", "sum"]],
    "links": [[-1, 1000, 0.7, 1], [1000, 0, -0.5, 1], [-3, 1, 2.0, 1], [-5, 1, 9.0, 0]],
}


def answers(genomes, signals, outputs):
    size, inputs = signals.shape
    networks, layers = Networks(size, inputs, outputs), DenseLayers(size, inputs, outputs)
    for row, genome in enumerate(genomes):
        networks.load(row, compile_network(genome.get("base", genome), inputs, outputs))
        layers.load(row, genome)
    networks.activate(signals, out := np.zeros((size, outputs)), np.arange(size))
    layers.add_to(signals, out, np.arange(size))
    return out


def a_dense(seed, hidden):
    weights = np.random.default_rng(seed).normal(0, 0.4, dense.weight_count((5, *hidden, 2)))
    return {"kind": "dense", "id": 0, "base": BASE, "hidden": hidden, "weights": dense.pack(weights)}


@given(st.integers(0, 999), st.lists(st.integers(1, 19), min_size=1, max_size=3))
def test_each_row_adds_its_own_layers_to_its_base_as_numpy_and_as_a_neat_graph_do(seed, hidden):
    genomes, signals = (
        [a_dense(seed, hidden), BASE, a_dense(seed + 1, [3])],
        np.random.default_rng(seed).normal(size=(3, 5)),
    )
    expected = answers([BASE] * 3, signals, 2)
    for row in (0, 2):
        parts = dense.split(dense.weights_of(genomes[row], 5, 2), dense.widths_of(genomes[row], 5, 2))
        expected[row] += dense.forward(parts, signals[row])
    assert answers(genomes, signals, 2) == pytest.approx(expected, abs=1e-4)
    assert answers([as_graph(one, 5, 2) for one in genomes], signals, 2) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "genome", [BASE, a_dense(0, [4, 3]), {"kind": "layers", "id": 0, "hidden": [1], "genes": [0.3, -1, 2, 0, 1, 1, -2]}]
)
def test_a_widened_genome_answers_as_it_did_and_its_new_outputs_are_zero(genome):
    signals, wide = np.random.default_rng(0).normal(size=(1, 7)), widen(genome, OLD, NEW, [6], np.random.default_rng(0))
    ((x, y),) = answers([genome], signals[:, [NEW.inputs.index(name) for name in OLD.inputs]].copy(), 2)
    assert answers([wide], signals, 3)[0] == pytest.approx([0, y, x], abs=1e-5)


@pytest.mark.parametrize(
    ("weights", "complaint"),
    [
        ("no base64!", "not base64"),
        ("AAAA", "not base64"),
        (dense.pack([1.0]), "has 1 weights"),
        (dense.pack([np.nan] * 20), "finite"),
    ],
)
def test_weights_that_cannot_be_used_are_explained(weights, complaint):
    with pytest.raises(ValueError, match=complaint):
        dense.weights_of(a_dense(0, [1]) | {"weights": weights}, 5, 2)


def test_dependence_finds_the_inputs_that_each_output_reads():
    weights = np.zeros(dense.weight_count((5, 1, 2)))
    dense.split(weights, (5, 1, 2)).direct[3, 0] = 1
    genome, seen = a_dense(0, [1]) | {"weights": dense.pack(weights)}, np.random.default_rng(0).random((5000, 5))
    changes = dependence(genome, seen, 2)
    assert np.argwhere(changes > 0).tolist() == [[0, 0], [2, 1], [3, 0]]
    assert changes[3, 0] == pytest.approx(1 / 3, abs=0.04)  # Two uniform draws differ by a third on average.
