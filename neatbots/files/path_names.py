"""Puts names in place of paths, so that results that are passed on say nothing of their author's folders."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path, PurePath, PureWindowsPath
from typing import Any

from gamebots_client.documents import yaml_text
from gamebots_client.documents.text import DocumentError

# Text under these keys names a map, a bot or another file, whether or not that is on this machine.
MAP_KEYS = ("map", "maps", "other_maps", "source")
BOT_KEYS = (
    *("bot", "bots", "player", "partners", "against", "tested_against", "opponents", "allies"),
    *("start_from", "subject", "run", "runs"),
)
FILE_KEYS = ("file", "files", "config", "configs", "neat", "people", "plugins", "submission", "traces")
ASSIGNMENT_KEYS = ("settings", "vary")  # Their texts are KEY=VALUE.
COMMAND_KEYS = ("programs",)  # Their texts are command lines.
SEPARATOR = re.compile(r"[/\\]")
WORD = re.compile(r""""[^"]*"|'[^']*'|[^\s="']+""")

Noter = Callable[[tuple[str, ...], str], None]


def name_of(path: str | PurePath) -> str:
    """Return the last part of a path from any system. A champion goes by its run, and the home folder by ~."""
    if os.path.normpath(path) == os.path.expanduser("~"):
        return "~"
    parts = PureWindowsPath(path)
    return (parts.parent.name if parts.name == "champion.json" else "") or parts.name or "."


def without_paths(data: Any, keys: tuple[str, ...] = (), note: Noter | None = None) -> Any:
    """Return nested data with a name in place of each path, among its values and its keys.

    `keys` lead to the data from the top. `note` is called for each text as it was, with the keys that lead to it.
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
        if name in result:  # Two folders may hold runs of one name.
            name = f"{name} ({len(result) + 1})"
        result[name] = without_paths(value, (*keys, str(key)), note)
    return result


def _assignment_without_paths(text: str) -> str:
    """The value is YAML, and for a sweep it is a list without its brackets."""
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
    """Say where an output is: by the way to it from the working folder, or by its name if it lies elsewhere."""
    place = Path(path)
    if not place.is_absolute():
        return str(place)
    here = Path.cwd()
    # The way down from a folder above the home folder would have the user's name in it.
    if place.is_relative_to(here) and here not in Path(os.path.expanduser("~")).parents:
        return str(place.relative_to(here))
    return place.name
