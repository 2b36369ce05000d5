"""The optimiser that a configuration asks for."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from evolution.breeders import Breeder, FlatBreeder, NeatBreeder
from evolution.genetic import GeneticAlgorithm
from evolution.neat_optimiser import NeatOptimiser
from evolution.network import compile_network
from evolution.nsga2 import Nsga2
from evolution.optimiser import Genome, Optimiser
from evolution.rtneat import RealTimeNeat
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from neatbots.config.schema import Config
from neatbots.players.activation import Networks

PROBES = 10  # random input vectors in a behaviour


def make_optimiser(config: Config) -> Optimiser:
    rules, seed = config.population, derive_seed(config.seed, "neat")
    inputs, outputs = map(len, config.layout().names())
    if rules.optimiser in ("neat", "rtneat"):
        kind = NeatOptimiser if rules.optimiser == "neat" else RealTimeNeat
        return kind(config.neat, inputs, outputs, rules.size, seed)
    breeder: Breeder = (
        NeatBreeder(config.neat, inputs, outputs)
        if rules.genome == "neat"
        else FlatBreeder(rules.genome, config.genetic, inputs, outputs)
    )
    if rules.optimiser == "ga":
        return GeneticAlgorithm(config.genetic, breeder, rules.size, seed)
    return Nsga2(breeder, rules.size, seed, partial(behaviours, inputs, outputs) if rules.diversity else None)


def behaviours(inputs: int, outputs: int, genomes: Sequence[Genome], seed: int) -> Array:
    """Each genome's outputs, end to end, for one run of random inputs."""
    networks, rows, answers = Networks(len(genomes), inputs, outputs), np.arange(len(genomes)), []
    for row, genome in enumerate(genomes):
        networks.load(row, compile_network(genome, inputs, outputs))
    for probe in np.random.default_rng(seed).random((PROBES, inputs)):
        answers.append(np.zeros((len(genomes), outputs)))
        networks.activate(np.tile(probe, (len(genomes), 1)), answers[-1], rows)
    return np.hstack(answers)
