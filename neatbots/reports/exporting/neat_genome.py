"""A NEAT genome as neat-python holds it, with the configuration file that the library needs to read it."""

import configparser
import io
from typing import Any

from evolution import neat_python
from evolution.optimiser import Genome
from evolution.rewiring import Names
from evolution.settings import NeatSettings

SECTIONS = {
    "DefaultSpeciesSet": ("compatibility_threshold",),
    "DefaultStagnation": ("species_fitness_func", "max_stagnation", "species_elitism"),
    "DefaultReproduction": ("elitism", "survival_threshold", "min_species_size"),
}


def genome_data(genome: Genome, names: Names) -> dict[str, Any]:
    """The fields of its nodes and connections are the attributes of the library's genes."""
    nodes = [
        {
            "key": key,
            "bias": bias,
            "activation": activation,
            "aggregation": aggregation,
            "response": [*response, 1.0][0],
        }
        for key, bias, activation, aggregation, *response in genome["nodes"]
    ]
    connections = [
        {"key": [source, target], "weight": weight, "enabled": bool(enabled), "innovation": number}
        for number, (source, target, weight, enabled) in enumerate(genome["links"], 1)
    ]
    return {"key": genome.get("id", 0), "nodes": nodes, "connections": connections} | names._asdict()


def config_text(genome: Genome, names: Names, settings: NeatSettings, size: int) -> str:
    """The rates are those of `settings`. The library has no key for our own changes, such as `link_cost`."""
    keys = {key: one.default for key, one in neat_python.parameters().items() if one.default is not None}
    keys |= {"compatibility_threshold": settings.threshold, "species_fitness_func": "max", "species_elitism": 1}
    keys |= {"max_stagnation": settings.stagnation, "elitism": settings.elites, "survival_threshold": settings.survival}
    keys |= settings.genome_parameters(*map(len, names)) | {"feed_forward": not genome["recurrent"]}
    # We may add or delete several links in one child, and the library at most one.
    keys |= {"conn_add_prob": min(settings.add_link_rate, 1), "conn_delete_prob": min(settings.delete_link_rate, 1)}
    file = configparser.ConfigParser(interpolation=None)
    # The library asks for a threshold even where it is told to use none.
    ending = {"fitness_criterion": "max", "fitness_threshold": 0, "no_fitness_termination": True}
    sections = {"NEAT": ending | {"pop_size": size, "reset_on_extinction": False}}
    sections |= {section: {key: keys.pop(key) for key in own} for section, own in SECTIONS.items()}
    known = neat_python.genome_keys()
    file.read_dict(sections | {"DefaultGenome": {key: value for key, value in keys.items() if key in known}})
    file.write(text := io.StringIO())
    return text.getvalue()
