"""Translates between the command line's flags and the API's arguments."""

import re
from collections.abc import Iterable
from typing import Any

from typer import Context

from gamebots_client.documents import yaml_text
from gamebots_client.documents.text import DocumentError
from neatbots.errors import BadInput

# The flags that are not simply their argument's name with dashes.
FLAGS = {
    "plugins": "--plugin",
    "programs": "--program",
    "servers": "--server",
    "maps": "--map",
    "settings": "--set",
    "start_from": "--from",
    "figure_format": "--format",
}
NAMED_ARGUMENT = re.compile(r"`([a-z_]+)=([^`\n]*)`")
# These options say how a result is printed, so the API does not take them.
PRINTING_OPTIONS = ("as_json", "table_file", "csv", "no_browser")


def given(context: Context, **settled: object) -> dict[str, Any]:
    """Return the options that the user typed, as keyword arguments for the API.

    Options that were not typed are left out, so that the API's own defaults apply. A value in `settled` replaces the
    typed one, for an option that the command has parsed itself.
    """
    arguments = {}
    for name, value in context.params.items():
        source = context.get_parameter_source(name)
        if source is not None and source.name == "COMMANDLINE" and name not in PRINTING_OPTIONS:
            arguments[name] = value
    if "workers" in context.params:  # A command uses every core unless told otherwise, and the API uses one.
        arguments.setdefault("workers", None)
    if arguments.pop("no_weapon_stay", False):
        if "weapon_stay" in arguments:
            raise BadInput("give --weapon-stay or --no-weapon-stay, not both")
        arguments["weapon_stay"] = False
    if "settings" in arguments:
        arguments["settings"] = parse_settings(arguments["settings"])
    return arguments | settled


def parse_settings(texts: Iterable[str]) -> list[tuple[str, Any]]:
    """Turn each KEY=VALUE of --set into a dotted key and a value. The value is written in YAML."""
    settings = []
    for text in texts:
        key, equals, value = text.partition("=")
        if not equals or not key.strip():
            raise BadInput(f"--set takes KEY=VALUE, such as session.seconds=60, not {text!r}")
        settings.append((key.strip(), parse_yaml(value, f"--set {key}")))
    return settings


def parse_yaml(text: str, flag: str) -> Any:
    """Parse a flag's value as YAML. Raise `BadInput`, naming the flag, if it is not valid."""
    try:
        return yaml_text.parse(text, flag)[0]
    except DocumentError as error:
        raise BadInput(str(error)) from None


def with_flags(message: str) -> str:
    """Reword a message of the API for the command line: `mode=team` becomes --mode team, and `blind=True` --blind."""

    def as_flag(found: re.Match[str]) -> str:
        name, value = found.groups()
        flag = FLAGS.get(name, "--" + name.replace("_", "-"))
        if value == "False":
            return "--no-" + flag.removeprefix("--")
        return flag if value in ("", "True") else f"{flag} {value}"

    return NAMED_ARGUMENT.sub(as_flag, message)
