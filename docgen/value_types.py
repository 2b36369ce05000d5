"""Puts the type, the limits and the default of a validated value into words, from its model's JSON Schema."""

import re
from collections.abc import Mapping
from typing import Any

import yaml
from pydantic import TypeAdapter

from docgen.markdown import code, either
from gamebots_client.play.parts import PartSpec

Schema = Mapping[str, Any]
# A limit from here up only guards against overflow, and would be noise to a reader.
LARGEST_SHOWN_LIMIT = 1e9
# A sensor or a motor is given as its name, or as a mapping from its name to its options.
NAME_OR_OPTIONS = TypeAdapter(PartSpec).json_schema()["anyOf"]
NOUNS = {
    "integer": ("integer", "integers"),
    "number": ("number", "numbers"),
    "string": ("string", "strings"),
    "boolean": ("boolean", "booleans"),
    "null": ("null", "nulls"),
    "array": ("list", "lists"),
    "object": ("mapping", "mappings"),
}


def describe(schema: Schema, models: Mapping[str, str], *, plural: bool = False) -> str:
    """Return a phrase for the values that a schema allows, such as "list of at most 16 integers from 1 to 200".

    Args:
        schema: The JSON Schema of one field.
        models: The phrase, usually a link, for each model that the schema may refer to, by the name of its class.
        plural: Whether the phrase is for several such values.
    """
    if "$ref" in schema:
        return models[schema["$ref"].rpartition("/")[2]]
    if "const" in schema:
        return literal(schema["const"])
    if "enum" in schema:
        return either([*map(literal, schema["enum"])])
    if schema.get("anyOf") == NAME_OR_OPTIONS:
        return "names, with or without options" if plural else "name, with or without options"
    if alternatives := schema.get("anyOf") or schema.get("oneOf"):
        phrases = [describe(one, models, plural=plural) for one in alternatives]
        is_long = any(re.search(" (from|of|or) ", one) for one in phrases)
        return ", or ".join(phrases) if is_long else either(phrases)
    if "type" not in schema:
        return "any values" if plural else "any value"
    singular, several = NOUNS[schema["type"]]
    noun = several if plural else singular
    return " ".join(filter(None, [noun, _qualifier(schema, models)]))


def literal(value: object) -> str:
    """Return a value as inline code, in the YAML or JSON that a user would write for it."""
    listed = yaml.safe_dump([_without_needless_decimals(value)], default_flow_style=True, width=10**6, sort_keys=False)
    return code(listed.strip()[1:-1])


def limits(low: float | None, high: float | None, *, above: bool = False, below: bool = False) -> str:
    """Return a phrase for a range, or an empty string if it has no ends.

    Args:
        low: The lower end, or None if there is none.
        high: The upper end, or None if there is none.
        above: Whether the lower end is itself outside the range.
        below: Whether the upper end is itself outside the range.
    """
    if low is not None and high is not None and not (above or below):
        return f"from {_number(low)} to {_number(high)}"
    ends = []
    if low is not None:
        ends.append(f"above {_number(low)}" if above else f"at least {_number(low)}")
    if high is not None:
        ends.append(f"below {_number(high)}" if below else f"at most {_number(high)}")
    return " and ".join(ends)


def _number(value: float) -> str:
    return f"{int(value):,}" if value == int(value) else f"{value:g}"


def _without_needless_decimals(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_needless_decimals(inner) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_without_needless_decimals(inner) for inner in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _qualifier(schema: Schema, models: Mapping[str, str]) -> str:
    if schema["type"] in ("integer", "number"):
        phrase = _range(schema)
        return f"of {phrase}" if phrase.startswith("at ") else phrase
    if schema["type"] == "array":
        return _list_contents(schema, models)
    if schema["type"] == "object":
        return _mapping_contents(schema, models)
    return f"that matches {code(schema['pattern'])}" if "pattern" in schema else ""


def _range(schema: Schema) -> str:
    def shown(key: str) -> float | None:
        limit: float | None = schema.get(key)
        return limit if limit is not None and abs(limit) < LARGEST_SHOWN_LIMIT else None

    low, high = shown("minimum"), shown("maximum")
    above, below = shown("exclusiveMinimum"), shown("exclusiveMaximum")
    if schema["type"] == "integer":
        return limits(low if above is None else above + 1, high if below is None else below - 1)
    return limits(
        low if above is None else above,
        high if below is None else below,
        above=above is not None,
        below=below is not None,
    )


def _count(least: int | None, most: int | None) -> str:
    if least and most:
        return _number(least) if least == most else f"{_number(least)} to {_number(most)}"
    if most:
        return f"at most {_number(most)}"
    return f"{_number(least)} or more" if least else ""


def _is_named(schema: Schema) -> bool:
    """Return whether a schema's phrase is a name or a choice, which has no plural."""
    return bool(schema.keys() & {"$ref", "enum", "oneOf"})


def _counted(count: str, schema: Schema, models: Mapping[str, str]) -> str:
    phrase = describe(schema, models, plural=True)
    if _is_named(schema):
        return f"{count} values, each {phrase}".lstrip()
    return f"{count} {phrase}".lstrip()


def _list_contents(schema: Schema, models: Mapping[str, str]) -> str:
    if places := schema.get("prefixItems"):
        if all(one == places[0] for one in places):
            return f"of {_counted(str(len(places)), places[0], models)}"
        return ""  # Each place has its own meaning, which the field's description gives.
    return f"of {_counted(_count(schema.get('minItems'), schema.get('maxItems')), schema['items'], models)}"


def _mapping_contents(schema: Schema, models: Mapping[str, str]) -> str:
    values = schema.get("additionalProperties") or next(iter(schema.get("patternProperties", {}).values()), None)
    if not isinstance(values, dict):
        return ""
    names = f"{_count(schema.get('minProperties'), schema.get('maxProperties'))} keys".lstrip()
    if _is_named(values):
        return f"of {names}, each to {describe(values, models)}"
    return f"of {names} to {describe(values, models, plural=True)}"
