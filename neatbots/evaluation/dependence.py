"""How much each output of a network depends on each input, in the situations that its bot has met."""

import numpy as np

from evolution.dense import DENSE
from evolution.network import compile_network
from evolution.optimiser import Genome
from gamebots_client.kernels.records import Array
from neatbots.players.activation import Networks
from neatbots.players.dense_layers import DenseLayers

SITUATIONS = 400


def dependence(genome: Genome, seen: Array, outputs: int) -> Array:
    """Return how far each output moves on average when one input is swapped for its value at another moment.

    `seen` has a row of input signals for each moment of play. The result is indexed as `[input, output]`. A recurrent
    network is activated only twice from rest, so the effect of longer memory does not show.
    """
    rng = np.random.default_rng(0)
    inputs = seen.shape[1]
    sample, others = (seen[rng.integers(len(seen), size=SITUATIONS)].astype(float) for _ in range(2))
    network = compile_network(genome["base"] if genome["kind"] == DENSE else genome, inputs, outputs)
    networks = Networks(SITUATIONS, inputs, outputs)
    layers = DenseLayers(SITUATIONS, inputs, outputs)
    rows = np.arange(SITUATIONS)

    def load() -> None:
        for row in range(SITUATIONS):
            networks.load(row, network)

    def answer(signals: Array) -> Array:
        answers = np.zeros((SITUATIONS, outputs))
        if network.recurrent:
            load()
            networks.activate(signals, answers, rows)
        networks.activate(signals, answers, rows)
        layers.add_to(signals, answers, rows)
        return answers

    load()
    for row in range(SITUATIONS):
        layers.load(row, genome)
    usual = answer(sample)
    swapped = (np.where(np.arange(inputs) == column, others, sample) for column in range(inputs))
    return np.array([np.abs(answer(signals) - usual).mean(axis=0) for signals in swapped])
