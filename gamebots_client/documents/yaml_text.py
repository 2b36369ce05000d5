"""Parses hand-written YAML, forgiving common slips, and records each key's line for use in error messages."""

import math
import re
from typing import Any

import yaml

from gamebots_client.documents.text import DocumentError

MAX_FILE_BYTES = 2**20
MAX_VALUES = 100_000  # Values are counted with the aliases expanded.

# Text copied from a web page has no-break spaces where YAML needs plain ones.
_NO_BREAK_LAYOUT = re.compile(r"(?:^|(?<=[:,-]))[ \xa0]+", re.M)

KeyPath = tuple[str | int, ...]


def parse(text: str, source: str) -> tuple[Any, dict[KeyPath, int]]:
    """Parse YAML text.

    Args:
        text: The document.
        source: What to call the document in an error, such as its path.

    Returns:
        The data, and the line number of every key and list entry, keyed by the path to it.

    Raises:
        DocumentError: If the text is not valid YAML, repeats a key, or is too large or too deeply nested.
    """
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
        written, reason = "".join(text.splitlines()[line - 1 : line]), error.problem
        if "\t" in written:
            reason = "YAML takes spaces here, not tabs"
        elif written.startswith("```"):
            reason = "this is a code fence from Markdown; delete it, and the one at the end"
        raise DocumentError(f"{source}, line {line}: {reason}") from None
    except RecursionError:
        raise DocumentError(f"{source} is nested too deeply, or refers to itself") from None
    except DocumentError:
        raise
    except (yaml.YAMLError, ValueError, TypeError, AttributeError, KeyError) as error:
        # PyYAML raises the last four types for values such as a date that does not exist.
        raise DocumentError(f"{source} is not YAML text: {str(error).splitlines()[0]}") from None


def _index(node: yaml.Node, path: KeyPath, lines: dict[KeyPath, int], source: str) -> None:
    if len(lines) > MAX_VALUES:
        raise DocumentError(f"{source} expands to over {MAX_VALUES} values")
    entries: list[tuple[str | int, yaml.Node, yaml.Node]] = []
    if isinstance(node, yaml.MappingNode):
        entries = [(str(key.value), key, value) for key, value in node.value]
    elif isinstance(node, yaml.SequenceNode):
        entries = [(number, value, value) for number, value in enumerate(node.value)]
    for name, key, value in entries:
        line = key.start_mark.line + 1
        if (*path, name) in lines:
            raise DocumentError(
                f"{source}, line {line}: {name!r} is already set on line {lines[*path, name]}; keep one"
            )
        lines[*path, name] = line
        _index(value, (*path, name), lines, source)


def as_flow(data: list[Any]) -> str:
    """Serialise a list as YAML on one line."""
    return yaml.safe_dump(data, default_flow_style=True, allow_unicode=True, sort_keys=False, width=math.inf).strip()


def line_of(path: KeyPath, lines: dict[KeyPath, int]) -> int | None:
    """Return the line number of a key, or of its nearest parent that is in the text, or None if there is none."""
    return next((lines[path[:depth]] for depth in range(len(path), 0, -1) if path[:depth] in lines), None)
