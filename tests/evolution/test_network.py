import random

import numpy as np
import pytest

from evolution.fixed import as_graph, gene_count
from evolution.network import compile_network
from neatbots.players.activation import Networks


@pytest.mark.parametrize("hidden", [[], [1], [5, 2]])
def test_layers_compiled_directly_give_exactly_the_outputs_of_their_graph(hidden):
    rng, networks, outputs = random.Random(0), Networks(2, 4, 3), np.zeros((2, 3))
    genes = [rng.choice([0, 1, 1]) * rng.gauss(0, 1) for _ in range(gene_count("layers", 4, 3, hidden))]
    genome = {"kind": "layers", "id": 1, "hidden": hidden, "genes": genes}
    for row, form in enumerate([genome, as_graph(genome, 4, 3)]):
        networks.load(row, compile_network(form, 4, 3))
    networks.activate(np.tile([0.3, -0.7, 0.1, 0.9], (2, 1)), outputs, np.arange(2))
    assert outputs[0].any()
    assert outputs[0].tolist() == outputs[1].tolist()
