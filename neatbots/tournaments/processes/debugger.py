"""Python's debugger for a script's process. The process has no terminal, so its parent prints and reads for it."""

import io
import pdb
from functools import cache
from multiprocessing.connection import Connection
from typing import IO, cast

from neatbots.tournaments.processes.messages import DETACHED, PROMPT, QUIT, TEXT


class _Terminal(io.TextIOBase):
    def __init__(self, parent: Connection) -> None:
        self._parent = parent

    def write(self, text: str) -> int:
        self._parent.send_bytes(TEXT + text.encode(errors="replace"))
        return len(text)

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        self._parent.send_bytes(PROMPT + b"(Pdb) ")
        return self._parent.recv_bytes().decode()


class _Debugger(pdb.Pdb):
    def __init__(self, parent: Connection) -> None:
        terminal = cast(IO[str], _Terminal(parent))
        super().__init__(stdin=terminal, stdout=terminal, nosigint=True)
        self.prompt = ""  # The parent's input() shows it, so that editing the line does not wipe it out.
        self._parent = parent

    def set_continue(self) -> None:
        super().set_continue()
        if not self.breaks:
            self._parent.send_bytes(DETACHED)

    def set_quit(self) -> None:
        self._parent.send_bytes(QUIT)
        self._parent.recv_bytes()  # The parent answers by ending this process.


@cache
def debugger_on(parent: Connection) -> pdb.Pdb:
    """Return the one debugger of this process, which keeps its breakpoints and displays from stop to stop."""
    return _Debugger(parent)
