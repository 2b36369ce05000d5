"""Reads YAML as people and their editors really write it, and remembers each key's line."""

import codecs
import re
from pathlib import Path
from typing import Any

import yaml

from neatbots.errors import BadInput

MAX_FILE_BYTES = 2**20
MAX_VALUES = 100_000  # Values are counted with the aliases expanded.

# Text copied from a web page has no-break spaces where YAML needs plain ones.
_NO_BREAK_LAYOUT = re.compile(r"(?:^|(?<=[:,-]))[ \xa0]+", re.M)

KeyPath = tuple[str | int, ...]


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    if len(data) > MAX_FILE_BYTES:
        raise BadInput(f"{path} is over the limit of {MAX_FILE_BYTES >> 20} MB for a configuration")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    if b"\0" in data[:4]:
        return data.decode("utf-16-be" if data[0] == 0 else "utf-16-le", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def parse(text: str, source: str) -> tuple[Any, dict[KeyPath, int]]:
    """The data, and the line of every key and list entry."""
    lines: dict[KeyPath, int] = {}
    try:
        loader = yaml.SafeLoader(_NO_BREAK_LAYOUT.sub(lambda found: " " * len(found[0]), text))
        root = loader.get_single_node()
        if root is None:
            return None, lines
        _index(root, (), lines, source)
        return loader.construct_document(root), lines
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        tab = "\t" in "".join(text.splitlines()[line - 1 : line])
        raise BadInput(
            f"{source}, line {line}: {'YAML takes spaces here, not tabs' if tab else error.problem}"
        ) from None
    except RecursionError:
        raise BadInput(f"{source} is nested too deeply, or refers to itself") from None
    except (yaml.YAMLError, ValueError) as error:
        raise BadInput(f"{source} is not YAML text: {str(error).splitlines()[0]}") from None


def _index(node: yaml.Node, path: KeyPath, lines: dict[KeyPath, int], source: str) -> None:
    if len(lines) > MAX_VALUES:
        raise BadInput(f"{source} expands to over {MAX_VALUES} values")
    entries: list[tuple[str | int, yaml.Node, yaml.Node]] = []
    if isinstance(node, yaml.MappingNode):
        entries = [(str(key.value), key, value) for key, value in node.value]
    elif isinstance(node, yaml.SequenceNode):
        entries = [(number, value, value) for number, value in enumerate(node.value)]
    for name, key, value in entries:
        line = key.start_mark.line + 1
        if (*path, name) in lines:
            raise BadInput(f"{source}, line {line}: {name!r} is already set on line {lines[*path, name]}; keep one")
        lines[*path, name] = line
        _index(value, (*path, name), lines, source)
