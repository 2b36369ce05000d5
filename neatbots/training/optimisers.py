"""Builds the optimiser that a configuration asks for."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from evolution.genome import Closed
from evolution.network import compile_network
from evolution.optimiser import Genome, GenomeOptimiser
from evolution.registry import OPTIMISERS, BuiltInOptimiser, Search
from gamebots_client.documents.problems import suggest
from gamebots_client.kernels.records import Array
from gamebots_client.kernels.rng import derive_seed
from neatbots.errors import BadInput, with_plugin_hint
from neatbots.players.activation import Networks
from neatbots.runs.config.schema import Config
from neatbots.training.custom_optimiser import CustomOptimiser
from neatbots.training.genome_shape import GenomeShape

PROBES = 10  # A genome's behaviour is its outputs for this many random input vectors.


def make_optimiser(config: Config, closed: Closed | None = None) -> GenomeOptimiser:
    """Build the optimiser of one population. It gives no new links to the signals that are `closed`."""
    rules = config.population
    if rules.optimiser not in OPTIMISERS:
        hint = suggest(rules.optimiser, list(OPTIMISERS))
        raise BadInput(with_plugin_hint(f"there is no optimiser {rules.optimiser!r}; {hint}"))
    seed = derive_seed(config.seed, "neat")
    inputs, outputs = map(len, config.layout().names())
    behaviour = partial(behaviours, inputs, outputs) if rules.diversity else None
    search = Search(inputs, outputs, rules.size, seed, rules.genome, config.neat, config.genetic, behaviour, closed)
    entry = OPTIMISERS[rules.optimiser]
    if isinstance(entry, BuiltInOptimiser):
        return entry.build(search)
    return CustomOptimiser(rules.optimiser, entry, rules.options, search, GenomeShape.of(config))


def behaviours(inputs: int, outputs: int, genomes: Sequence[Genome], seed: int) -> Array:
    """Return a row for each genome, with its outputs for one sequence of random inputs joined end to end."""
    networks = Networks(len(genomes), inputs, outputs)
    for row, genome in enumerate(genomes):
        networks.load(row, compile_network(genome, inputs, outputs))
    probes = np.random.default_rng(seed).random((PROBES, inputs))
    answers = np.zeros((PROBES, len(genomes), outputs))
    for probe, answer in zip(probes, answers):
        networks.activate(np.tile(probe, (len(genomes), 1)), answer, np.arange(len(genomes)))
    return np.hstack(list(answers))
