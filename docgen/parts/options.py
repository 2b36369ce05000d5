"""The table of a sensor's or a motor's options, with the values that each takes."""

from typing import Any

import yaml

from docgen import markdown
from docgen.parts.docstrings import PartDocstring
from gamebots_client.play.parts import Part

_TYPE_NAMES = {"number": "number", "integer": "whole number", "string": "name"}
_BOUNDS = {"minimum": "at least", "exclusiveMinimum": "above", "maximum": "at most", "exclusiveMaximum": "below"}


def option_meanings(part: type[Part]) -> dict[str, str]:
    """Return the description of each of a part's options, from the nearest class whose docstring has one."""
    meanings = {}
    for base in reversed(part.__mro__):
        if issubclass(base, Part):
            meanings |= {entry.name: entry.meaning for entry in PartDocstring.of(base).entries("Attributes")}
    return meanings


def options_table(part: type[Part]) -> str:
    """Return the table of a part's options, or an empty string if it has none."""
    meanings = option_meanings(part)
    rows = [
        [markdown.code(name), allowed_values(schema), _default(schema), meanings[name]]
        for name, schema in part.model_json_schema()["properties"].items()
    ]
    return markdown.table(["Option", "Type", "Default", "Meaning"], rows)


def allowed_values(schema: dict[str, Any]) -> str:
    """Say in words which values an option's JSON schema allows."""
    if "enum" in schema:
        return "one of " + ", ".join(map(markdown.code, schema["enum"]))
    if "anyOf" in schema:  # Only a `PartSpec` has a choice of types.
        return "name, with or without options"
    if schema["type"] == "boolean":
        return "`true` or `false`"
    if schema["type"] == "array":
        least = f" of at least {schema['minItems']}" if schema.get("minItems", 0) > 1 else ""
        item = allowed_values(schema["items"])
        return f"list{least}, each {item}" if "enum" in schema["items"] else f"list{least}, each a {item}"
    name = _TYPE_NAMES[schema["type"]]
    if "minimum" in schema and "maximum" in schema:
        return f"{name} from {schema['minimum']:,g} to {schema['maximum']:,g}"
    bounds = [f"{words} {schema[key]:,g}" for key, words in _BOUNDS.items() if key in schema]
    return f"{name}, {' and '.join(bounds)}" if bounds else name


def _default(schema: dict[str, Any]) -> str:
    if "default" not in schema:
        return "required"
    # Inside a list, YAML writes a scalar on one line, without the marker that ends a document.
    listed = yaml.safe_dump([schema["default"]], default_flow_style=True, width=10**6)
    return markdown.code(listed.strip()[1:-1])
