"""Replaces paths with bare names, so that results that are shared reveal nothing about their author's folders."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

from gamebots_client.documents import yaml_text
from gamebots_client.documents.text import DocumentError

# Text under these keys names a map, a bot or another file, and is treated as a path even if no such file exists here.
MAP_KEYS = ("map", "maps", "other_maps", "duel_map", "source")
BOT_KEYS = (
    *("bot", "bots", "player", "partners", "against", "tested_against", "opponents", "duel_opponents", "allies"),
    *("start_from", "subject", "run", "runs"),
)
FILE_KEYS = ("file", "files", "config", "configs", "neat", "people", "plugins", "submission", "traces")
ASSIGNMENT_KEYS = ("settings", "vary")  # Their values are of the form KEY=VALUE.
COMMAND_KEYS = ("programs",)  # Their values are command lines.
SEPARATOR = re.compile(r"[/\\]")
WORD = re.compile(r""""[^"]*"|'[^']*'|[^\s="']+""")

Noter = Callable[[tuple[str, ...], str], None]


def name_of(path: str | PurePath) -> str:
    """Return the last part of a Windows or POSIX path.

    A `champion.json` is named after its run's folder instead, and the home folder is `~`.
    """
    if os.path.normpath(path) == os.path.expanduser("~"):
        return "~"
    parts = PureWindowsPath(path)
    return (parts.parent.name if parts.name == "champion.json" else "") or parts.name or "."


def without_paths(data: Any, keys: tuple[str, ...] = (), note: Noter | None = None) -> Any:
    """Return a copy of nested data with each path, among both its values and its keys, replaced by its name.

    Args:
        data: Dictionaries, lists and plain values.
        keys: The keys that lead to `data` from the top. The last one decides whether a string counts as a path.
        note: Called with the keys and the original text of each string that is met.
    """
    if isinstance(data, Mapping):
        return _mapping_without_paths(data, keys, note)
    if isinstance(data, list | tuple):
        return [without_paths(value, keys, note) for value in data]
    if isinstance(data, PurePath):
        data = str(data)
    elif not isinstance(data, str):
        return data
    if note:
        note(keys, data)
    key = keys[-1] if keys else ""
    if not SEPARATOR.search(data):
        return data
    if key in ASSIGNMENT_KEYS:
        return _assignment_without_paths(data)
    if key in COMMAND_KEYS:
        return WORD.sub(lambda word: without_paths(word[0].strip("\"'"), ("file",)), data)
    return name_of(data) if key in (*MAP_KEYS, *BOT_KEYS, *FILE_KEYS) or _is_path(data) else data


def _is_path(text: str) -> bool:
    return re.match(r"/|\\\\|~[/\\]|\.\.?[/\\]|[A-Za-z]:[/\\]", text) is not None or os.path.exists(text)


def _mapping_without_paths(data: Mapping[Any, Any], keys: tuple[str, ...], note: Noter | None) -> dict[Any, Any]:
    result: dict[Any, Any] = {}
    for key, value in data.items():
        name = without_paths(key, keys, note)
        if name in result:  # Runs in different folders may have the same name.
            name = f"{name} ({len(result) + 1})"
        result[name] = without_paths(value, (*keys, str(key)), note)
    return result


def _assignment_without_paths(text: str) -> str:
    """Replace the paths in a KEY=VALUE setting. The value is YAML, or for a sweep a YAML list without its brackets."""
    key, _, listed = text.partition("=")
    try:
        values = yaml_text.parse(f"[{listed}]", key)[0]
    except DocumentError:
        values = [listed]
    if "," in listed and "[" not in listed and os.path.exists(listed):  # The commas are in the path itself.
        values = [listed]
    names = without_paths(values, tuple(key.strip().split(".")))
    return f"{key}={yaml_text.as_flow(names)[1:-1]}"


def output_place(path: str | Path) -> str:
    """Return an output's path relative to the working folder, or only its name if it lies elsewhere."""
    place = Path(path)
    if not place.is_absolute():
        return str(place)
    here = Path.cwd()
    # A path relative to a folder above the home folder would contain the user's name.
    if place.is_relative_to(here) and here not in Path(os.path.expanduser("~")).parents:
        return str(place.relative_to(here))
    return place.name
