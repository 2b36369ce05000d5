"""Records the raw traffic of every connection to a file, and reads such a file back.

The file has one JSON value per line. After the header, each is `[seconds, connection, port, direction, text]`. The port
is "bot", "control" or "observer", and the direction is ">" for text that we sent or "<" for text that we received.
Received text is stored in the same pieces in which it arrived.
"""

import json
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gamebots_client.errors import ProtocolError
from gamebots_client.protocol.codec import ENCODING, encode
from gamebots_client.protocol.commands import Command

HEADER = {"format": "neatbots traffic", "version": 1}
"""The first line of a file, as JSON. There is only this one version."""
SECRET_WORDS = ("PASSWORD", "SETPASS")
MAX_LINE = 2**22


class Piece(NamedTuple):
    """One piece of the raw traffic with a server, as it is saved when a command is asked to record that traffic.

    The file is JSON lines. Its first line is a header, and each other line is one piece: a list of these fields, in
    this order. `gamebots_client.replay.replay` runs such a file through the client again.
    """

    seconds: float
    """The real seconds since the recording began."""
    connection: int
    """The connection's number, counted from 0 in the order in which they were opened."""
    port: str
    """Which of the server's ports the connection is to: `bot`, `control` or `observer`."""
    direction: str
    """`>` for text that the client sent, and `<` for text that it received."""
    text: str
    """The text. Received text keeps the pieces in which it arrived. A password is left out."""


class _Recorder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.numbers = count()
        self._start = time.monotonic()
        self.file = path.open("x", encoding="ascii", buffering=1)
        self.file.write(json.dumps(HEADER) + "\n")

    def write(self, connection: int, port: str, direction: str, data: bytes) -> None:
        piece = Piece(round(time.monotonic() - self._start, 4), connection, port, direction, data.decode(ENCODING))
        try:
            if _recorder is self:
                self.file.write(json.dumps(piece) + "\n")
        except OSError as error:  # A full disk should not end the match.
            logging.getLogger(__name__).warning("the recording in %s ends here: %s", self.path, error.strerror)
            stop_recording()


class Tap:
    """Writes one connection's traffic to the recording."""

    def __init__(self, recorder: _Recorder, port: str) -> None:
        self._recorder = recorder
        self._source = next(recorder.numbers), port

    def sent(self, lines: Sequence[Command]) -> None:
        """Record commands that were sent. A command that carries a password is recorded as its word alone."""
        shown = [line.word if line.word in SECRET_WORDS else str(line) for line in lines]
        self._recorder.write(*self._source, ">", encode(shown))

    def received(self, data: bytes) -> None:
        """Record bytes exactly as they arrived."""
        self._recorder.write(*self._source, "<", data)


_recorder: _Recorder | None = None


def start_recording(path: Path) -> None:
    """Record to `path` every connection that is opened after this call.

    Raises:
        OSError: If the file cannot be created. An existing file is never overwritten.
    """
    global _recorder
    if _recorder is None or _recorder.path != path:
        stop_recording()
        _recorder = _Recorder(path)


def stop_recording() -> None:
    """Stop recording and close the file, if a recording is in progress."""
    global _recorder
    recorder, _recorder = _recorder, None
    if recorder is not None:
        with suppress(OSError):
            recorder.file.close()


def tap(port: str) -> Tap | None:
    """Return a `Tap` for a connection to this kind of port, or None if nothing is being recorded."""
    return Tap(_recorder, port) if _recorder else None


def read_traffic(path: Path) -> Iterator[Piece]:
    """Yield the pieces of a traffic file. A truncated last line, as a killed process leaves, is skipped.

    Raises:
        ProtocolError: If the file is not a traffic recording, or a line of it is damaged.
    """
    with path.open(encoding="ascii", errors="replace") as file:
        if file.readline(MAX_LINE).strip() != json.dumps(HEADER):
            raise ProtocolError(f"{path} is not a recording of traffic that this neatbots can read")
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 2):
            if not line.endswith("\n") and len(line) < MAX_LINE:
                return
            try:
                seconds, connection, port, direction, text = json.loads(line)
                text.encode(ENCODING)  # Raises for characters that no server can have sent.
                piece = Piece(float(seconds), int(connection), str(port), str(direction), text)
            except (ValueError, TypeError, AttributeError):
                raise ProtocolError(f"{path}, line {number}, is damaged") from None
            yield piece
