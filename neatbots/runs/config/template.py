"""Writes a configuration as a YAML file to edit, with each key under a comment that says what it means."""

import textwrap
from collections.abc import Iterator
from typing import Any

import yaml
from pydantic import BaseModel

from neatbots.runs.config.schema import Config

WIDTH = 110
HEADING = """# A neatbots configuration. Delete what you do not change: a key that is left out has this preset's value.
preset: {}
"""


def commented(config: Config, preset: str) -> str:
    """Return the text that `neatbots init` writes: every key of `config`, which was made from `preset`."""
    return HEADING.format(preset) + "\n".join(_section(config, "")) + "\n"


def _section(section: BaseModel, indent: str) -> Iterator[str]:
    values = section.model_dump(mode="json")
    for key, field in type(section).model_fields.items():
        value = getattr(section, key)
        nested = isinstance(value, BaseModel)
        about = field.description or (type(value).__doc__ if nested else None) or ""
        if not indent:
            yield ""
        yield from (f"{indent}# {line}" for line in textwrap.wrap(" ".join(about.split()), WIDTH - len(f"{indent}# ")))
        if nested:
            yield f"{indent}{key}:"
            yield from _section(value, indent + "  ")
        else:
            yield textwrap.indent(_entry(key, values[key], one_line=bool(indent)), indent)


def _entry(key: str, value: Any, one_line: bool) -> str:
    if one_line or not value or not isinstance(value, list | dict):
        return f"{key}: {_inline(value)}"
    if isinstance(value, dict):
        return f"{key}:" + "".join(f"\n  {name}: {_inline(part)}" for name, part in value.items())
    return f"{key}:" + "".join(f"\n  - {_inline(part)}" for part in value)


def _inline(data: Any) -> str:
    listed = yaml.safe_dump([data], default_flow_style=True, width=10**6, allow_unicode=True, sort_keys=False)
    return listed.strip()[1:-1]
