"""Makes text from users and servers safe to put on a terminal, or in a table, a figure or a page."""

import re
from typing import Any

_UNSAFE = re.compile(
    "["
    r"\x00-\x08\x0b-\x1f\x7f-\x9f"  # The control characters, except for the tab and the line feed.
    r"\u2028\u2029"  # These break a line in some programs and not in others.
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u206f"  # These change the order or the shape of the text after them.
    r"\ud800-\udfff\ufffe\uffff"  # XML forbids these. A file name that is not in UTF-8 has such surrogates.
    "]"
)


def harmless(text: object) -> str:
    """Return text with "?" for each character that could restyle a screen, reorder a line or corrupt a file."""
    return _UNSAFE.sub("?", str(text))


def harmless_data(data: Any) -> Any:
    """Return nested dictionaries and lists with `harmless` applied to all the text in them, keys included."""
    if isinstance(data, str):
        return harmless(data)
    if isinstance(data, dict):
        return {harmless_data(key): harmless_data(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [harmless_data(value) for value in data]
    return data
