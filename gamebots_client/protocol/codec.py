"""Bytes to lines, and lines to a word with attributes. The two directions have different rules."""

import re

from gamebots_client.errors import ProtocolError

MAX_LINE_BYTES = 65536  # The longest real line, a weapon's ITC, is under 3,000 bytes.
MAX_COMMAND_ARGUMENTS = 32
ENCODING = "latin-1"

_MESSAGE_ATTRIBUTE = re.compile(r"\{([^ {}]+) ([^}]*)\}")
_COMMAND_ARGUMENT = re.compile(r"\{(?=([^ ]*) ([^}]*))")


class LineBuffer:
    """Reassembles lines. A line ends at CR, and one LF after that is dropped; a bare LF ends nothing."""

    def __init__(self) -> None:
        self._partial = ""

    def feed(self, data: bytes) -> list[str]:
        *lines, self._partial = (self._partial + data.decode(ENCODING)).split("\r")
        if len(self._partial) > MAX_LINE_BYTES:
            self._partial = ""
            raise ProtocolError(f"a line is longer than {MAX_LINE_BYTES} bytes")
        return [line.removeprefix("\n") for line in lines]


def split_message(line: str) -> tuple[str, dict[str, str]]:
    """Read a server's line. If a name repeats, as a player's name can make it do, the first counts."""
    word, _, rest = line.partition(" ")
    pairs = _MESSAGE_ATTRIBUTE.findall(rest)
    attributes = dict(pairs)
    return word, attributes if len(attributes) == len(pairs) else dict(reversed(pairs))


def split_command(line: str) -> tuple[str, list[tuple[str, str]]]:
    """Read a client's line as the server does: the word in any case, and every `{` starts an argument."""
    word, _, rest = line.partition(" ")
    arguments = []
    for name, value in _COMMAND_ARGUMENT.findall(rest)[:MAX_COMMAND_ARGUMENTS]:
        if "}" in name:  # A `{Flag}` without a space hides all that follows.
            break
        arguments.append((name, value))
    return word.upper(), arguments


def join_line(word: str, attributes: dict[str, str]) -> str:
    return " ".join([word, *[f"{{{name} {value}}}" for name, value in attributes.items()]])


def encode(lines: list[str]) -> bytes:
    return "".join([line + "\r\n" for line in lines]).encode(ENCODING, "replace")
