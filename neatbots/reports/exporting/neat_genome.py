"""Converts a NEAT genome to neat-python's form, with the configuration file that the library needs to read it."""

import configparser
import io
from typing import Any

from evolution import neat_python
from evolution.optimiser import Genome
from evolution.rewiring import Names
from evolution.settings import NeatSettings

NODE_KEYS = ("key", "bias", "activation", "aggregation", "response")
SECTIONS = {
    "DefaultSpeciesSet": ("compatibility_threshold",),
    "DefaultStagnation": ("species_fitness_func", "max_stagnation", "species_elitism"),
    "DefaultReproduction": ("elitism", "survival_threshold", "min_species_size"),
}


def genome_data(genome: Genome, names: Names) -> dict[str, Any]:
    """Return the genome as JSON data, whose nodes and connections have the attribute names of neat-python's genes."""
    # A node's list omits its response if that is the default, so 1.0 is appended. `zip` drops it if it is spare.
    nodes = [dict(zip(NODE_KEYS, (*node, 1.0))) for node in genome["nodes"]]
    connections = [
        {"key": [source, target], "weight": weight, "enabled": bool(enabled), "innovation": number}
        for number, (source, target, weight, enabled) in enumerate(genome["links"], 1)
    ]
    return {"key": genome.get("id", 0), "nodes": nodes, "connections": connections, **names._asdict()}


def config_text(genome: Genome, names: Names, settings: NeatSettings, size: int) -> str:
    """Return the library's configuration file. It has no key for our own changes, such as `link_cost`."""
    values = {
        **{key: one.default for key, one in neat_python.parameters().items() if one.default is not None},
        "compatibility_threshold": settings.threshold,
        "species_fitness_func": "max",
        "species_elitism": 1,
        "max_stagnation": settings.stagnation,
        "elitism": settings.elites,
        "survival_threshold": settings.survival,
        **settings.genome_parameters(len(names.inputs), len(names.outputs)),
        "feed_forward": not genome["recurrent"],
        # We may add or delete several links in one child, and the library at most one.
        "conn_add_prob": min(settings.add_link_rate, 1),
        "conn_delete_prob": min(settings.delete_link_rate, 1),
    }
    parser = configparser.ConfigParser(interpolation=None)
    parser["NEAT"] = {
        "fitness_criterion": "max",
        "fitness_threshold": "0",  # The library asks for a threshold even where it is told to use none.
        "no_fitness_termination": "True",
        "pop_size": str(size),
        "reset_on_extinction": "False",
    }
    for section, keys in SECTIONS.items():
        parser[section] = {key: values.pop(key) for key in keys}
    parser["DefaultGenome"] = {key: value for key, value in values.items() if key in neat_python.genome_keys()}
    text = io.StringIO()
    parser.write(text)
    return text.getvalue()
