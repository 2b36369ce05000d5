"""Compatibility with neat-python: its configuration keys, the way that it parses their values, and its reporters."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, runtime_checkable

import neat
from neat.config import ConfigParameter
from neat.reporting import BaseReporter

from evolution.randomness import own_randomness

_GENES = {"node_gene_type": neat.genes.DefaultNodeGene, "connection_gene_type": neat.genes.DefaultConnectionGene}
_MUTATION_KEYS = ("max_value", "mutate_rate", "mutate_power", "replace_rate")
# neat-python's keys that have no setting of ours, and so are passed on through `NeatSettings.neat_python`.
PASSED_ON = (
    *[f"{name}_{key}" for name in ("activation", "aggregation") for key in ("default", "options", "mutate_rate")],
    *[f"{name}_{key}" for name in ("weight", "bias", "response") for key in ("init_mean", "init_type", "min_value")],
    *[f"{name}_{key}" for name in ("bias", "response") for key in _MUTATION_KEYS],
    *("response_init_stdev", "enabled_default", "enabled_rate_to_true_add", "enabled_rate_to_false_add"),
    *("initial_connection", "single_structural_mutation", "structural_mutation_surer"),
    *("species_fitness_func", "species_elitism", "min_species_size"),
)

CHOICES = {
    "species_fitness_func": list(neat.math_util.stat_functions),
    "initial_connection": ["partial", "partial_nodirect", "fs_neat", "fs_neat_nohidden", "fs_neat_hidden"],
}
ENABLED_DEFAULTS = ("1", "on", "yes", "true", "0", "off", "no", "false", "random", "none")


@runtime_checkable
class CallsReporters(Protocol):
    """An optimiser that has neat-python's genomes and species to show to its reporters."""

    def call_reporters(self, reporters: Sequence[BaseReporter], state: dict[str, Any]) -> None:
        """Tell the reporters of the scored generation in `state`, and of the one that is bred from it."""


def _blank_genome_config() -> Any:
    """Build a genome configuration of dummy values, since neat-python lists some keys only on a built one."""
    genome = [parameter for gene in _GENES.values() for parameter in gene.get_config_params()]
    blank = {one.name: "0" for one in genome if one.default is None} | {"feed_forward": "true"}
    blank |= dict.fromkeys(("num_inputs", "num_outputs", "num_hidden"), "0")
    blank |= {f"{part}_{change}_prob": "0" for part in ("conn", "node") for change in ("add", "delete")}
    blank |= {f"compatibility_{part}_coefficient": "0" for part in ("disjoint", "weight")}
    return neat.genome.DefaultGenomeConfig(blank | _GENES)


def genome_keys() -> list[str]:
    """Return the keys of neat-python's section [DefaultGenome]."""
    return [one.name for one in _blank_genome_config()._params]


@functools.cache
def parameters() -> dict[str, Any]:
    """Return neat-python's parameter object for each key, which knows the key's type and default."""
    sections = [
        _blank_genome_config(),
        neat.DefaultReproduction.parse_config({}),
        neat.DefaultStagnation.parse_config({}),
        neat.DefaultSpeciesSet.parse_config({"compatibility_threshold": "1"}),
    ]
    listed = [one for section in sections for one in section._params]
    return {one.name: one for one in (*listed, ConfigParameter("pop_size", int))}


def interpret(key: str, text: str) -> Any:
    """Parse a key's value as neat-python does. Raise ValueError, naming the type wanted, if that fails."""
    parameter = parameters()[key]
    try:
        return parameter.interpret({key: text})
    except RuntimeError:
        wanted = {bool: "True or False", int: "a whole number", float: "a number with a decimal point"}
        raise ValueError(f"{key} should be {wanted[parameter.value_type]}, not {text!r:.60}") from None


def check(passed_on: Mapping[str, Any], genome_parameters: dict[str, Any]) -> None:
    """Raise ValueError for any setting that neat-python would refuse, whether at once or in the middle of a run."""
    for key, given in passed_on.items():
        if key not in PASSED_ON:
            raise ValueError(f"neat_python takes no key {key!r}; choose from {', '.join(PASSED_ON)}")
        value = interpret(key, str(given))
        if isinstance(value, float) and not abs(value) < 1e9:
            raise ValueError(f"{key} should be a number of ordinary size, not {given!r}")
    for key, choices in CHOICES.items():
        if key in passed_on and passed_on[key] not in choices:
            raise ValueError(f"{key} should be one of {', '.join(choices)}, not {passed_on[key]!r:.60}")
    for name in ("weight", "bias", "response"):
        if float(genome_parameters[f"{name}_min_value"]) > float(genome_parameters[f"{name}_max_value"]):
            raise ValueError(f"{name}_min_value is above {name}_max_value")
    if str(passed_on.get("enabled_default", "true")).lower() not in ENABLED_DEFAULTS:
        raise ValueError(f"enabled_default should be True, False or random, not {passed_on['enabled_default']!r:.60}")
    try:
        config = neat.genome.DefaultGenomeConfig(genome_parameters | _GENES)
        with own_randomness(0, "check"):
            for attribute in (one for gene in _GENES.values() for one in gene._gene_attributes):
                attribute.init_value(config)
    except RuntimeError as error:
        raise ValueError(f"neat-python refuses its settings: {error}") from None
