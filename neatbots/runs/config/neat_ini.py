"""Reads the NEAT settings from a neat-python configuration file, with the meaning that they have to that library."""

import configparser
import logging
from pathlib import Path
from typing import Any

from neat.genome import DefaultGenomeConfig
from pydantic import ValidationError

from evolution import neat_python
from evolution.settings import NeatSettings
from gamebots_client.documents.problems import first_problem
from gamebots_client.documents.text import read_text
from gamebots_client.documents.yaml_text import MAX_FILE_BYTES
from neatbots.errors import BadInput
from neatbots.runs.config.sections import PopulationSettings

log = logging.getLogger(__name__)

# Maps each of neat-python's keys, in whatever section it is, to our key under `neat`.
KEYS = {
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
# neat-python has no keys for these settings of ours, and always behaves as these values say.
IMPLIED = {
    "proportional": False,
    "crossover_rate": 1,
    "blend_rate": 0,
    "mixing": 0,
    "max_links": 0,
    "link_cost": 0,
    "target_species": 0,
    "feature_selective": False,
}
# If the file lacks one of these keys, it takes neat-python's default, which differs from ours.
DEFAULTED = ("initial_connection", "survival_threshold", "elitism", "max_stagnation", "species_fitness_func")
SIZE_KEYS = ("num_inputs", "num_outputs")  # These come from the sensors and motors.
# These keys say when neat-python stops or starts again. They are ignored, because our runs have a fixed length.
ENDING_KEYS = ("fitness_criterion", "fitness_threshold", "no_fitness_termination", "reset_on_extinction")
# neat-python names a section after the class that reads it: DefaultGenome, or a user's subclass such as LanderGenome.
SECTION_KINDS = ("genome", "reproduction", "stagnation", "speciesset")
LARGEST_CHANCE = 2.0  # To neat-python every chance from 1 up means "always". One above this is a percentage.
OLD_SECTIONS = {"phenotype", "genetic", "genotype compatibility"}

CASELESS = {"enabled_default", "structural_mutation_surer", "weight_init_type", "bias_init_type", "response_init_type"}


def read_neat_ini(path: Path) -> dict[str, Any]:
    """Return the section `neat` that a neat-python file stands for, and `population` if the file gives a size.

    Raises:
        BadInput: If the file is not a neat-python configuration, or one of its values is wrong.
        DocumentError: If the file cannot be read.
    """
    given = _read_keys(path)
    known = {*KEYS, *neat_python.PASSED_ON, "feed_forward", "pop_size"}
    if not given.keys() & known:
        raise BadInput(f"{path} has none of neat-python's settings")
    try:
        values = {key: neat_python.parameters()[key].default for key in DEFAULTED}
        values |= {key: neat_python.interpret(key, text) for key, text in given.items() if key in known}
        size = {"size": values["pop_size"]} if "pop_size" in values else {}
        neat = _as_settings(values)
        NeatSettings.model_validate(neat)
        PopulationSettings.model_validate(size)
    except ValidationError as error:
        problem = first_problem(error)
        theirs = {ours: key for key, ours in KEYS.items()} | {"size": "pop_size"}
        theirs |= {name: f"{name}_default" for name in ("activation", "aggregation")}
        place = tuple(theirs.get(str(key), key) for key in problem.place)
        raise BadInput(f"{path}: {problem._replace(place=place)}") from None
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from None
    if unused := sorted(given.keys() - known - {*SIZE_KEYS, *ENDING_KEYS}):
        log.info("Not taken from %s: %s.", path, ", ".join(unused))
    return {"neat": neat} | ({"population": size} if size else {})


def _read_keys(path: Path) -> dict[str, str]:
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=("#", ";"))
    try:
        parser.read_file(read_text(path, MAX_FILE_BYTES).splitlines(), str(path))
    except configparser.Error as error:
        raise BadInput(f"{path} is not a neat-python configuration: {' '.join(str(error).split())}") from None
    old = sorted(OLD_SECTIONS.intersection(parser.sections()))
    if old and not parser.has_section("DefaultGenome"):
        raise BadInput(
            f"{path} is in neat-python's format from before version 0.9, with a section [{old[0]}]. "
            "Write it again with the sections [NEAT] and [DefaultGenome]"
        )
    given: dict[str, str] = {}
    sections = _own_sections(parser, path)
    if foreign := [f"[{name}]" for name in parser.sections() if name not in sections]:
        log.info("Not read from %s: %s.", path, ", ".join(foreign))
    for section in sections:
        for key, value in parser[section].items():
            text = " ".join(value.split())
            if given.setdefault(key, text) != text:
                raise BadInput(f"{path} sets {key} to both {given[key]!r:.60} and {text!r:.60}; keep one")
    return given


def _own_sections(parser: configparser.ConfigParser, path: Path) -> list[str]:
    """Return the sections that neat-python would read. The file may hold other tools' sections as well."""
    names = parser.sections()
    own = [name for name in names if name.lower() == "neat"]
    for kind in SECTION_KINDS:
        found = [name for name in names if name.lower() == f"default{kind}"]
        found = found or [name for name in names if name.lower().endswith(kind)]
        if not found and kind == "genome":  # Every run has a genome's section, whatever its class is called.
            found = [name for name in names if {"num_inputs", "conn_add_prob"} <= set(parser[name])]
        if len(found) > 1:
            raise BadInput(f"{path} has both [{found[0]}] and [{found[1]}], and neat-python reads only one; keep that")
        own += found
    return own


def _as_settings(values: dict[str, Any]) -> dict[str, Any]:
    for key, value in values.items():
        if key.endswith(("_rate", "_prob")):
            if value > LARGEST_CHANCE:
                raise ValueError(f"{key} is a chance from 0 to 1, not {value:g}; for {value:g}%, write {value / 100:g}")
            values[key] = min(value, 1.0)
    for key in values.keys() & CASELESS:
        values[key] = values[key].lower()
    neat = IMPLIED | {ours: values[theirs] for theirs, ours in KEYS.items() if theirs in values}
    passed_on = {key: value for key, value in values.items() if key in neat_python.PASSED_ON}
    if "feed_forward" in values:
        neat["recurrent"] = not values["feed_forward"]
    neat["first_links"], wiring = _first_links(passed_on.pop("initial_connection"), values.get("num_hidden", 0))
    if wiring:
        passed_on["initial_connection"] = wiring
    for name in ("activation", "aggregation"):
        _take_function(name, neat, passed_on)
    return neat | {"neat_python": passed_on}


def _first_links(text: str, hidden: int) -> tuple[float, str | None]:
    """Return the share of possible links that a first genome has, and neat-python's name for its wiring.

    The name is None if our own way of wiring a first genome does the same.
    """
    kind, *share = text.split() or [""]
    partial = kind.startswith("partial")
    wirings = DefaultGenomeConfig.allowed_connectivity
    if kind not in wirings or len(share) != (1 if partial else 0):
        forms = [f"{name} SHARE" if name.startswith("partial") else name for name in wirings]
        raise ValueError(f"initial_connection should be one of {', '.join(forms)}, not {text!r:.60}")
    if kind == "unconnected" or kind.startswith("fs_neat"):
        return 0.0, None if kind == "unconnected" else kind
    try:
        fraction = float(share[0]) if partial else 1.0
    except ValueError:
        fraction = -1.0
    if not 0 <= fraction <= 1:
        raise ValueError(f"the share in initial_connection should be a number from 0 to 1, not {share[0]!r:.60}")
    return fraction, None if kind.endswith("_direct") or not hidden else "partial_nodirect"


def _take_function(name: str, neat: dict[str, Any], passed_on: dict[str, Any]) -> None:
    """Move the choice of activation or aggregation into our own key, unless it is drawn at random or mutates.

    A choice that varies stays in `passed_on`, for neat-python to handle.
    """
    default = passed_on.pop(f"{name}_default", "random")
    rate = passed_on.pop(f"{name}_mutate_rate", 0.0)
    drawn = default in ("random", "none")
    options = [one for one in passed_on.pop(f"{name}_options", []) if one] or ([] if drawn else [default])
    if not drawn and default not in options:
        raise ValueError(f"{name}_default is {default!r:.60}, which is not among {name}_options: {' '.join(options)}")
    if options:
        neat[name] = options[0] if drawn else default
    if len(set(options)) > 1 and (drawn or rate > 0):
        passed_on |= {f"{name}_default": default, f"{name}_options": " ".join(options), f"{name}_mutate_rate": rate}
