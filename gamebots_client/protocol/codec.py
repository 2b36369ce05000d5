"""Splits bytes into lines, and a line into its word and attributes. Messages and commands follow different rules."""

import re

from gamebots_client.errors import ProtocolError

MAX_LINE_BYTES = 65536  # The longest real line, a weapon's ITC, is under 3,000 bytes.
MAX_COMMAND_ARGUMENTS = 32
ENCODING = "latin-1"

_MESSAGE_ATTRIBUTE = re.compile(r"\{([^ {}]+) ([^}]*)\}")
_COMMAND_ARGUMENT = re.compile(r"\{(?=([^ ]*) ([^}]*))")


class LineBuffer:
    """Reassembles lines from a stream of bytes.

    A line ends at CR, and one LF after that is dropped. An LF by itself does not end a line.
    """

    def __init__(self) -> None:
        self._partial = ""

    def feed(self, data: bytes) -> list[str]:
        """Add received bytes, and return the lines that they complete.

        Raises:
            ProtocolError: If an unfinished line grows beyond MAX_LINE_BYTES.
        """
        *lines, self._partial = (self._partial + data.decode(ENCODING)).split("\r")
        if len(self._partial) > MAX_LINE_BYTES:
            self._partial = ""
            raise ProtocolError(f"a line is longer than {MAX_LINE_BYTES} bytes")
        return [line.removeprefix("\n") for line in lines]


def split_message(line: str) -> tuple[str, dict[str, str]]:
    """Split a server's line into its word and its attributes.

    If an attribute repeats, which a player's name with braces in it can cause, the first value counts.
    """
    word, _, rest = line.partition(" ")
    pairs = _MESSAGE_ATTRIBUTE.findall(rest)
    attributes = dict(pairs)
    return word, attributes if len(attributes) == len(pairs) else dict(reversed(pairs))


def split_command(line: str) -> tuple[str, list[tuple[str, str]]]:
    """Split a client's line into its word, in upper case, and its arguments, as a real server does.

    A server accepts the word in any case, and takes every `{` for the start of an argument, even inside a value.
    """
    word, _, rest = line.partition(" ")
    arguments = []
    for name, value in _COMMAND_ARGUMENT.findall(rest)[:MAX_COMMAND_ARGUMENTS]:
        if "}" in name:  # A `{Flag}` without a space hides all that follows.
            break
        arguments.append((name, value))
    return word.upper(), arguments


def join_line(word: str, attributes: dict[str, str]) -> str:
    """Format a word and its attributes as one line, without a line ending."""
    return " ".join([word, *[f"{{{name} {value}}}" for name, value in attributes.items()]])


def encode(lines: list[str]) -> bytes:
    """Encode lines for the wire, each ending in CR LF. A character outside Latin-1 becomes a question mark."""
    return "".join([line + "\r\n" for line in lines]).encode(ENCODING, "replace")
