"""The optimiser that a configuration asks for."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from evolution.genome import Closed
from evolution.network import compile_network
from evolution.optimiser import Genome, Optimiser
from evolution.registry import Search
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from neatbots.players.activation import Networks
from neatbots.runs.config.schema import Config

PROBES = 10  # A behaviour is the answer to this many random input vectors.


def make_optimiser(config: Config, closed: Closed | None = None) -> Optimiser:
    rules, seed = config.population, derive_seed(config.seed, "neat")
    inputs, outputs = map(len, config.layout().names())
    behaviour = partial(behaviours, inputs, outputs) if rules.diversity else None
    return rules.kind.build(
        Search(inputs, outputs, rules.size, seed, rules.genome, config.neat, config.genetic, behaviour, closed)
    )


def behaviours(inputs: int, outputs: int, genomes: Sequence[Genome], seed: int) -> Array:
    """Returns each genome's outputs, end to end, for one run of random inputs."""
    networks, rows, answers = Networks(len(genomes), inputs, outputs), np.arange(len(genomes)), []
    for row, genome in enumerate(genomes):
        networks.load(row, compile_network(genome, inputs, outputs))
    for probe in np.random.default_rng(seed).random((PROBES, inputs)):
        answers.append(np.zeros((len(genomes), outputs)))
        networks.activate(np.tile(probe, (len(genomes), 1)), answers[-1], rows)
    return np.hstack(answers)
