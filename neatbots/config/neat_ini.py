"""Reads the NEAT settings from a neat-python configuration file."""

import configparser
import logging
from pathlib import Path
from typing import Any

from neatbots.config.yaml_text import read_file
from neatbots.errors import BadInput

log = logging.getLogger(__name__)

# This gives our key for each of neat-python's, whatever section it is in.
KEYS = {
    "activation_default": "activation",
    "aggregation_default": "aggregation",
    "num_hidden": "first_hidden",
    "weight_init_stdev": "weight_deviation",
    "bias_init_stdev": "bias_deviation",
    "weight_max_value": "weight_limit",
    "weight_mutate_rate": "mutate_rate",
    "weight_mutate_power": "mutate_power",
    "weight_replace_rate": "replace_rate",
    "enabled_mutate_rate": "toggle_rate",
    "conn_add_prob": "add_link_rate",
    "conn_delete_prob": "delete_link_rate",
    "node_add_prob": "add_node_rate",
    "node_delete_prob": "delete_node_rate",
    "survival_threshold": "survival",
    "elitism": "elites",
    "compatibility_threshold": "threshold",
    "compatibility_disjoint_coefficient": "disjoint_coefficient",
    "compatibility_weight_coefficient": "weight_coefficient",
    "max_stagnation": "stagnation",
}
# What neat-python always does, where we have a choice.
IMPLIED = {
    "proportional": False,
    "crossover_rate": 1,
    "blend_rate": 0,
    "mixing": 0,
    "max_links": 0,
    "link_cost": 0,
    "target_species": 0,
    "elites": 0,
}
READ_APART = ("pop_size", "feed_forward", "initial_connection")
# These come from the sensors and motors, or have no place in a run of fixed length.
BESIDE_THE_POINT = (
    "num_inputs",
    "num_outputs",
    "fitness_criterion",
    "fitness_threshold",
    "no_fitness_termination",
    "reset_on_extinction",
)


def read_neat_ini(path: Path) -> dict[str, Any]:
    """Returns a configuration's `neat`, and its `population` if the file gives a size."""
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_string(read_file(path), str(path))
    except configparser.Error as error:
        raise BadInput(f"{path} is not a neat-python configuration: {' '.join(str(error).split())}") from None
    given = {key: value for section in parser.sections() for key, value in parser[section].items()}
    if not given.keys() & KEYS.keys():
        raise BadInput(f"{path} has none of neat-python's settings")
    neat: dict[str, Any] = IMPLIED | {ours: given[theirs] for theirs, ours in KEYS.items() if theirs in given}
    if "feed_forward" in given:
        neat["recurrent"] = given["feed_forward"].lower() in ("false", "no", "off", "0")
    if "initial_connection" in given:
        kind, _, share = given["initial_connection"].partition(" ")
        neat["feature_selective"] = kind.startswith("fs_neat")
        neat["first_links"] = share.strip() if kind.startswith("partial") else float(kind.startswith("full"))
    if unused := sorted(given.keys() - {*KEYS, *READ_APART, *BESIDE_THE_POINT}):
        log.info("Not taken from %s: %s.", path, ", ".join(unused))
    return {"neat": neat} | ({"population": {"size": given["pop_size"]}} if "pop_size" in given else {})
